#include "io/table/name.h"

#include "io/failure.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// The length of a UTF-8 character that XML allows and that terminals do not obey, or 0.
static int character_length(const unsigned char *bytes)
{
    if (bytes[0] < 0x80)
        return (bytes[0] >= ' ' && bytes[0] != 0x7f) || strchr("\t\n\r", bytes[0]);
    const int length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    uint32_t code = bytes[0] & 0x7f >> length;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    const bool is_mark = code == 0xfeff || code == 0xfffe || code == 0xffff;
    return code < least[length] || code > 0x10ffff || is_surrogate || is_mark ? 0 : length;
}

bool io_name_is_text(const char *name)
{
    for (int length; *name; name += length) {
        length = character_length((const unsigned char *)name);
        TRY(length);
    }
    return true;
}

char *io_name_as_text(const char *name)
{
    char *text = malloc(3 * strlen(name) + 1), *to = text;
    if (!text) {
        io_set_failure("out of memory for a file name");
        return NULL;
    }
    for (const unsigned char *from = (const unsigned char *)name; *from;) {
        const int length = character_length(from);
        to = length ? mempcpy(to, from, (size_t)length) : to + sprintf(to, "%%%02X", *from);
        from += length ? length : 1;
    }
    *to = '\0';
    return text;
}

void io_write_csv_name(FILE *stream, const char *text)
{
    const char *quote = strpbrk(text, "\",;\t\r\n \xa0") ? "\"" : "";
    fprintf(stream, "%s%s", quote, strspn(text, "=+-@ \t\r\n") ? "./" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quote, stream);
}

void io_write_json_string(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            fprintf(stream, "\\u%04x", *text);
        else
            fprintf(stream, strchr("\"\\", *text) ? "\\%c" : "%c", *text);
    fputc('"', stream);
}

void io_write_xml_text(FILE *stream, const char *text)
{
    for (; *text; text++)
        fprintf(stream, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
}
