#include "io/table/number.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static size_t prefix(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) ? 0 : strlen(start);
}

// The length of a separator of thousands here, with its three digits after it.
static size_t group_separator(const char *text, char mark)
{
    // Then come the no-break space, its narrow form, and the Swiss apostrophe.
    const char *const separators[] = {
        mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < sizeof separators / sizeof *separators; i++) {
        const size_t length = prefix(text, separators[i]);
        if (length && strspn(text + length, DIGITS) == 3)
            return length;
    }
    return 0;
}

// Respells the number for strtod, which also knows forms that we refuse, such as 0x10.
static bool read_with(const char *text, char mark, double *value)
{
    char plain[128], *to = plain;
    text += strspn(text, " ");
    if (strlen(text) >= sizeof plain)
        return false;
    const size_t minus = prefix(text, "-") + prefix(text, "\u2212");
    if (minus)
        *to++ = '-';
    text += minus + prefix(text, "+");

    // No image has 100,000 pixels along a side, so 123.456 has no thousands.
    const size_t leading = strspn(text, DIGITS);
    to = mempcpy(to, text, leading);
    const bool may_group = leading >= 1 && leading <= 2 && text[0] != '0';
    text += leading;
    const size_t separator = may_group ? group_separator(text, mark) : 0;
    if (separator) {
        to = mempcpy(to, text + separator, 3);
        text += separator + 3;
    }
    if (*text == mark) {
        *to++ = '.';
        text++;
    } else if (separator && *text && *text != ' ') {
        return false;
    }
    const size_t rest = strspn(text, DIGITS "eE+-");
    *(char *)mempcpy(to, text, rest) = '\0';
    char *end;
    *value = strtod(plain, &end);
    return end != plain && !*end && !text[rest + strspn(text + rest, " ")] && isfinite(*value);
}

unsigned io_number_mark(const char *text)
{
    double value;
    if (!strpbrk(text, ".,"))
        return 0;
    const bool point = read_with(text, '.', &value), comma = read_with(text, ',', &value);
    return point == comma ? 0 : point ? IO_DECIMAL_POINT : IO_DECIMAL_COMMA;
}

io_number_reading io_number_read(const char *text, unsigned marks, double *value)
{
    double with_comma;
    const bool point = read_with(text, '.', value), comma = read_with(text, ',', &with_comma);
    if (!point && !comma)
        return IO_NUMBER_INVALID;
    if (comma && (!point || marks == IO_DECIMAL_COMMA))
        *value = with_comma;
    const bool settled = !comma || *value == with_comma || marks == IO_DECIMAL_POINT;
    return settled ? IO_NUMBER_READ : IO_NUMBER_AMBIGUOUS;
}
