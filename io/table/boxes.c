#include "io/table/boxes.h"

#include "io/failure.h"
#include "io/table/csv.h"
#include "io/table/number.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum column {
    IMAGE,
    X,
    Y,
    WIDTH,
    HEIGHT,
    SCORE,
    IGNORE,
    FRAME,
    COLUMN_COUNT,
} column;

typedef struct parser {
    const char *name;
    io_csv_column columns[COLUMN_COUNT];
    io_csv *csv;
    int line;
    unsigned marks;
} parser;

static bool refuse(const parser *table, column which, const char *why)
{
    return FAIL("%s:%d: %s '%.40s' %s", table->name, table->line, table->columns[which].name,
                io_csv_field(table->csv, which), why);
}

static bool read_number(const parser *table, column which, double *value)
{
    const char *text = io_csv_field(table->csv, which);
    if (!text[0])
        return FAIL("%s:%d: %s is missing", table->name, table->line, table->columns[which].name);
    switch (io_number_read(text, table->marks, value)) {
    case IO_NUMBER_READ: return true;
    case IO_NUMBER_INVALID: return refuse(table, which, "is not a finite number");
    default:
        return refuse(table, which,
                      "may have decimals or thousands; save the file with one decimal mark and no "
                      "thousands separator, or add a fourth decimal");
    }
}

static bool read_coordinate(const parser *table, column which, double *value)
{
    TRY(read_number(table, which, value));
    if (fabs(*value) > IO_BOX_MAX_COORDINATE)
        return refuse(table, which, "is over a million pixels");
    return which < WIDTH || *value > 0 || refuse(table, which, "must be more than 0");
}

static bool read_ignore(const parser *table, bool *ignore)
{
    const char *text = io_csv_field(table->csv, IGNORE);
    *ignore = !strcasecmp(text, "true") || !strcasecmp(text, "yes");
    if (*ignore || !text[0] || !strcasecmp(text, "false") || !strcasecmp(text, "no"))
        return true;
    double number;
    if (io_number_read(text, table->marks, &number) == IO_NUMBER_INVALID)
        return refuse(table, IGNORE, "must be 0 or 1");
    *ignore = number != 0;
    return true;
}

static bool read_frame(const parser *table, int *frame)
{
    double number = 0;
    if (io_csv_field(table->csv, FRAME)[0])
        TRY(read_number(table, FRAME, &number));
    if (number < 0 || number > INT_MAX || number != floor(number))
        return refuse(table, FRAME, "must be a whole number from 0");
    *frame = (int)number;
    return true;
}

static bool read_box(const parser *table, io_box *box)
{
    const char *image = io_csv_field(table->csv, IMAGE);
    if (!image[0])
        return FAIL("%s:%d: image is missing", table->name, table->line);
    *box = (io_box){.image = strdup(image), .line = table->line, .is_empty = true};
    if (!box->image)
        return OUT_OF_MEMORY("a table");
    TRY(read_frame(table, &box->frame));
    for (column which = X; which <= SCORE; which++)
        box->is_empty &= !io_csv_field(table->csv, which)[0];
    if (box->is_empty)
        return true;
    TRY(read_coordinate(table, X, &box->x) && read_coordinate(table, Y, &box->y));
    TRY(read_coordinate(table, WIDTH, &box->width) && read_coordinate(table, HEIGHT, &box->height));
    if (io_csv_has(table->csv, SCORE))
        TRY(read_number(table, SCORE, &box->score));
    return read_ignore(table, &box->ignore);
}

// The other numbers of a file tell what 1,234 means in it.
static bool survey(parser *table, size_t *rows)
{
    for (*rows = 0;; ++*rows) {
        TRY(io_csv_next(table->csv, &table->line));
        if (!table->line)
            break;
        for (column which = X; which <= SCORE; which++)
            table->marks |= io_number_mark(io_csv_field(table->csv, which));
    }
    // Where the comma is the decimal mark, spreadsheets separate fields by something else.
    if (!table->marks && io_csv_separator(table->csv) == ',')
        table->marks = IO_DECIMAL_POINT;
    io_csv_rewind(table->csv);
    return true;
}

static bool read_boxes(parser *table, io_boxes *boxes)
{
    size_t rows;
    TRY(survey(table, &rows));
    boxes->has_frames = io_csv_has(table->csv, FRAME);
    boxes->rows = calloc(rows + 1, sizeof *boxes->rows);
    if (!boxes->rows)
        return OUT_OF_MEMORY("a table");
    while (boxes->count < rows)
        TRY(io_csv_next(table->csv, &table->line) && read_box(table, &boxes->rows[boxes->count++]));
    return true;
}

bool io_boxes_parse(const char *name, const void *bytes, size_t size, unsigned columns,
                    io_boxes *boxes)
{
    *boxes = (io_boxes){0};
    parser table = {
        name,
        {{"image", true}, {"x", true}, {"y", true}, {"width", true}, {"height", true}},
    };
    if (columns & IO_BOX_SCORE)
        table.columns[SCORE] = (io_csv_column){"score", true};
    if (columns & IO_BOX_IGNORE)
        table.columns[IGNORE].name = "ignore";
    if (columns & IO_BOX_FRAME)
        table.columns[FRAME].name = "frame";
    const bool parsed = io_csv_open(name, bytes, size, table.columns, COLUMN_COUNT, &table.csv) &&
                        read_boxes(&table, boxes);
    io_csv_close(&table.csv);
    return parsed;
}

bool io_boxes_load(const char *path, unsigned columns, io_boxes *boxes)
{
    *boxes = (io_boxes){0};
    const bool is_pipe = !strcmp(path, "-");
    const char *name = is_pipe ? "standard input" : path;
    FILE *file = is_pipe ? stdin : fopen(path, "rb");
    if (!file)
        return CANNOT_READ(name, strerror(errno));
    // A pipe's size is not known, and pages that are not touched cost nothing.
    const size_t room = (size_t)IO_CSV_MAX_BYTES + 1;
    char *bytes = malloc(room);
    const size_t size = bytes ? fread(bytes, 1, room, file) : 0;
    const bool loaded = bytes && !ferror(file) ? io_boxes_parse(name, bytes, size, columns, boxes)
                                               : CANNOT_READ(name, strerror(errno));
    free(bytes);
    if (!is_pipe)
        fclose(file);
    return loaded;
}

void io_boxes_release(io_boxes *boxes)
{
    for (size_t i = 0; i < boxes->count; i++)
        free(boxes->rows[i].image);
    free(boxes->rows);
    *boxes = (io_boxes){0};
}
