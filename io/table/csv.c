#include "io/table/csv.h"

#include "io/failure.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define UTF8_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct cursor {
    const char *at;
    int line;
} cursor;

struct io_csv {
    const char *name;
    const io_csv_column *columns;
    int column_count;
    char *decoded;  // If the file was UTF-16.
    const char *end;
    cursor next, body;
    const char *row_start;
    char separator;
    int header_fields;
    int field_count;
    size_t used;  // Of `row`.
    const char *fields[IO_CSV_MAX_FIELDS];
    char row[IO_CSV_MAX_ROW_BYTES];
    int places[];  // Each column's field, or -1.
};

static bool comes(const io_csv *csv, const char *text)
{
    const size_t length = strlen(text);
    return (size_t)(csv->end - csv->next.at) >= length && !memcmp(csv->next.at, text, length);
}

static bool skip(io_csv *csv, const char *text)
{
    const bool found = comes(csv, text);
    csv->next.at += found ? strlen(text) : 0;
    return found;
}

static bool skip_line_end(io_csv *csv)
{
    const bool found = skip(csv, "\r\n") || skip(csv, "\n") || skip(csv, "\r");
    csv->next.line += found;
    return found;
}

static bool at_line_end(const io_csv *csv)
{
    return csv->next.at == csv->end || *csv->next.at == '\n' || *csv->next.at == '\r';
}

static bool at_field_end(const io_csv *csv)
{
    return at_line_end(csv) || *csv->next.at == csv->separator;
}

// Padding counts, or a row could take any time to read.
static bool row_is_full(const io_csv *csv)
{
    return csv->next.at - csv->row_start >= IO_CSV_MAX_ROW_BYTES;
}

// Files that were joined have a byte-order mark in the middle, and DOS ends one with Ctrl-Z.
static bool skip_blank(io_csv *csv)
{
    return !at_field_end(csv) && !row_is_full(csv) &&
           (skip(csv, " ") || skip(csv, "\t") || skip(csv, NO_BREAK_SPACE) ||
            skip(csv, UTF8_MARK) || skip(csv, "\x1a"));
}

static void keep(io_csv *csv, const char *from, size_t length)
{
    if (csv->used + length < sizeof csv->row)
        memcpy(csv->row + csv->used, from, length);
    csv->used += length;
}

// These three return what is wrong, or NULL.
static const char *read_quoted(io_csv *csv)
{
    while (csv->next.at < csv->end && !row_is_full(csv)) {
        if (skip(csv, "\"") && !comes(csv, "\"")) {
            while (skip_blank(csv))
                ;
            return at_field_end(csv) || row_is_full(csv) ? NULL : "text follows a closing quote";
        }
        const char *from = csv->next.at;
        if (!skip_line_end(csv))
            csv->next.at++;
        keep(csv, from, (size_t)(csv->next.at - from));
    }
    return "a quote is not closed";
}

static const char *read_field(io_csv *csv)
{
    while (skip_blank(csv))
        ;
    if (skip(csv, "\""))
        return read_quoted(csv);
    const char *from = csv->next.at, *to = from;
    while (!at_field_end(csv) && !row_is_full(csv))
        if (!skip_blank(csv))
            to = ++csv->next.at;
    keep(csv, from, (size_t)(to - from));
    return NULL;
}

static const char *read_row(io_csv *csv)
{
    csv->used = 0;
    csv->row_start = csv->next.at;
    for (csv->field_count = 0; csv->field_count < IO_CSV_MAX_FIELDS; csv->next.at++) {
        const char *field = csv->row + csv->used, *fault = read_field(csv);
        if (fault || row_is_full(csv))
            return fault ? fault : "the row is over 64 KB";
        csv->row[csv->used++] = '\0';
        csv->fields[csv->field_count++] = field;
        if (at_line_end(csv)) {
            skip_line_end(csv);
            return NULL;
        }
    }
    return "the row has over 1024 fields";
}

static int find_field(const io_csv *csv, const char *name, int from)
{
    for (int i = from; name && i < csv->field_count; i++)
        if (!strcasecmp(csv->fields[i], name))
            return i;
    return -1;
}

// The line that comes nearest to a header so far.
typedef struct candidate {
    int line, found;
    const char *lacks;
} candidate;

static bool try_header(io_csv *csv, cursor start, char separator, candidate *best)
{
    csv->next = start;
    csv->separator = separator;
    if (read_row(csv))
        return false;
    candidate this = {start.line};
    for (int i = 0; i < csv->column_count; i++) {
        csv->places[i] = find_field(csv, csv->columns[i].name, 0);
        this.found += csv->places[i] >= 0;
        if (csv->places[i] < 0 && csv->columns[i].required && !this.lacks)
            this.lacks = csv->columns[i].name;
    }
    if (this.found > best->found || !this.lacks)
        *best = this;
    return !this.lacks;
}

static bool adopt_header(io_csv *csv, int line)
{
    for (int i = 0; i < csv->column_count; i++)
        if (csv->places[i] >= 0 && find_field(csv, csv->columns[i].name, csv->places[i] + 1) >= 0)
            return FAIL("%s:%d: the header has two columns named '%s'", csv->name, line,
                        csv->columns[i].name);
    csv->header_fields = csv->field_count;
    csv->body = csv->next;
    return true;
}

static bool lacks_header(const io_csv *csv, candidate best)
{
    char wanted[128] = "";
    for (int i = 0; i < csv->column_count; i++)
        if (csv->columns[i].required)
            snprintf(wanted + strlen(wanted), sizeof wanted - strlen(wanted), "%s%s",
                     wanted[0] ? "," : "", csv->columns[i].name);
    if (best.found)
        return FAIL("%s:%d: the header lacks the column '%s'; it needs %s", csv->name, best.line,
                    best.lacks, wanted);
    return FAIL("%s: has no header in its first %d lines; it needs %s", csv->name,
                IO_CSV_MAX_TITLE_LINES, wanted);
}

static bool find_header(io_csv *csv)
{
    char separators[] = ",;\t|";
    skip(csv, UTF8_MARK);
    if (csv->end - csv->next.at > 4 && !strncasecmp(csv->next.at, "sep=", 4))
        separators[3] = csv->next.at[4];
    candidate best = {0};
    while (csv->next.at < csv->end && csv->next.line <= IO_CSV_MAX_TITLE_LINES) {
        const cursor start = csv->next;
        for (const char *separator = separators; *separator; separator++)
            if (try_header(csv, start, *separator, &best))
                return adopt_header(csv, start.line);
        for (csv->next = start; !at_line_end(csv);)  // A title need not pair its quotes.
            csv->next.at++;
        skip_line_end(csv);
    }
    return lacks_header(csv, best);
}

static bool decode_utf16(io_csv *csv)
{
    char *from = (char *)csv->next.at;
    size_t left = (size_t)(csv->end - from), room = left / 2 * 3;
    char *to = csv->decoded = malloc(room);
    iconv_t converter = to ? iconv_open("UTF-8", "UTF-16") : (iconv_t)-1;
    if (converter == (iconv_t)-1)
        return FAIL("%s: cannot convert UTF-16: %s", csv->name, strerror(errno));
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    csv->next.at = csv->decoded;
    csv->end = to;
    return !left || FAIL("%s: is truncated or damaged UTF-16", csv->name);
}

// Stops counting once it is past the limit.
static bool has_too_many(const io_csv *csv, char line_end)
{
    const char *at = csv->next.at;
    for (int count = 0; (at = memchr(at, line_end, (size_t)(csv->end - at))); at++)
        if (++count > IO_CSV_MAX_LINES)
            return true;
    return false;
}

bool io_csv_open(const char *name, const void *bytes, size_t size, const io_csv_column *columns,
                 int column_count, io_csv **csv)
{
    io_csv *created = *csv = calloc(1, sizeof *created + (size_t)column_count * sizeof(int));
    if (!created)
        return OUT_OF_MEMORY("a table");
    if (!size)
        return FAIL("%s: is empty", name);
    if (size > IO_CSV_MAX_BYTES)
        return FAIL("%s: is over %d MB", name, IO_CSV_MAX_BYTES >> 20);
    created->name = name;
    created->columns = columns;
    created->column_count = column_count;
    created->next = (cursor){bytes, 1};
    created->end = created->next.at + size;
    if (comes(created, "\xff\xfe") || comes(created, "\xfe\xff"))
        TRY(decode_utf16(created));
    if (memchr(created->next.at, 0, (size_t)(created->end - created->next.at)))
        return FAIL("%s: is not text; save it as CSV in UTF-8", name);
    if (has_too_many(created, '\n') || has_too_many(created, '\r'))
        return FAIL("%s: has over %d lines", name, IO_CSV_MAX_LINES);
    return find_header(created);
}

void io_csv_close(io_csv **csv)
{
    if (*csv)
        free((*csv)->decoded);
    free(*csv);
    *csv = NULL;
}

char io_csv_separator(const io_csv *csv)
{
    return csv->separator;
}

bool io_csv_has(const io_csv *csv, int column)
{
    return csv->places[column] >= 0;
}

const char *io_csv_field(const io_csv *csv, int column)
{
    const int place = csv->places[column];
    return place >= 0 && place < csv->field_count ? csv->fields[place] : "";
}

static bool repeats_header(const io_csv *csv)
{
    for (int i = 0; i < csv->column_count; i++)
        if (io_csv_has(csv, i) && strcasecmp(io_csv_field(csv, i), csv->columns[i].name) != 0)
            return false;
    return true;
}

bool io_csv_next(io_csv *csv, int *line)
{
    while (csv->next.at < csv->end) {
        *line = csv->next.line;
        const char *fault = read_row(csv);
        if (fault)
            return FAIL("%s:%d: %s", csv->name, *line, fault);
        while (csv->field_count && !csv->fields[csv->field_count - 1][0])
            csv->field_count--;
        if (csv->field_count > csv->header_fields)
            return FAIL("%s:%d: has %d fields, but the header has %d; put quotes around a name or "
                        "number that holds the separator",
                        csv->name, *line, csv->field_count, csv->header_fields);
        if (csv->field_count && !repeats_header(csv))
            return true;
    }
    *line = 0;
    return true;
}

void io_csv_rewind(io_csv *csv)
{
    csv->next = csv->body;
}
