#include "cli/calc/names.h"

#include "io/failure.h"
#include "io/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

int calc_name_length(const char *text)
{
    int length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return isdigit((unsigned char)text[0]) ? 0 : length;
}

bool calc_is_definition(const char *argument)
{
    const int length = calc_name_length(argument);
    return length && argument[length] == '=' && argument[length + 1] != '=';
}

calc_name *calc_find_name(calc_names *names, const char *name, int length)
{
    for (int i = 0; i < names->count; i++)
        if (names->all[i].length == length && !strncmp(names->all[i].name, name, length))
            return &names->all[i];
    return NULL;
}

// Counts the numbers of "1", "1,2,3" or "[1, 2, 3]". Anything else gives 0, and is a file's name.
// The command never calls setlocale, so the decimal mark is always a point.
static int read_numbers(const char *text, double numbers[FOV_MAX_SCALAR])
{
    const char *closing = *text == '[' ? "]" : *text == '(' ? ")" : "";
    text += strlen(closing);
    for (int count = 0;; text++) {
        char *end;
        numbers[count++ % FOV_MAX_SCALAR] = strtod(text, &end);
        if (end == text)
            return 0;
        text = end + strspn(end, " ");
        if (*text != ',')
            return strcmp(text, closing) ? 0 : count;
    }
}

static bool add_file(calc_names *names, calc_name *added, const char *path)
{
    if (names->file_count == CALC_MAX_FILES)
        return FAIL("%s: an expression takes at most %d files", added->name, CALC_MAX_FILES);
    for (int i = 0; io_path_is_pipe(path) && i < names->file_count; i++)
        if (io_path_is_pipe(names->files[i]->path))
            return FAIL("%s and %s: only one input can be standard input", names->files[i]->name,
                        added->name);
    added->path = path;
    added->file = names->file_count;
    names->files[names->file_count++] = added;
    return true;
}

bool calc_define(calc_names *names, const char *argument)
{
    if (!calc_is_definition(argument))
        return FAIL("'%s' is not NAME=VALUE; quote the expression, and put -o before the output",
                    argument);
    const int length = calc_name_length(argument);
    const char *value = argument + length + 1;
    const calc_name *earlier = calc_find_name(names, argument, length);
    if (earlier)
        return FAIL("'%.*s' is defined twice: %s and %s", length, argument, earlier->name,
                    argument);
    if (!*value)
        return FAIL("%s needs a number, r,g,b or a file after it", argument);
    if (names->count == CALC_MAX_NAMES)
        return FAIL("%s: an expression takes at most %d names", argument, CALC_MAX_NAMES);

    calc_name *added = &names->all[names->count++];
    *added = (calc_name){argument, length, .constant = FOV_CONSTANT(0)};
    const int count = added->constant.channels = read_numbers(value, added->constant.numbers);
    if (count == 0)
        return add_file(names, added, value);
    return count == 1 || count == 3 ||
           FAIL("%s has %d numbers, but a constant is one, or three for r,g,b%s", argument, count,
                count == 2 ? "; write a fraction with a point, as in 0.3" : "");
}

bool calc_check_all_used(const calc_names *names)
{
    for (const calc_name *name = names->all; name < names->all + names->count; name++)
        if (!name->used)
            return FAIL("%s: the expression does not use '%.*s'", name->name, name->length,
                        name->name);
    return true;
}
