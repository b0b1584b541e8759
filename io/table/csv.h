// The rows of a table, as programs and spreadsheets save them.
#ifndef FOV_IO_TABLE_CSV_H
#define FOV_IO_TABLE_CSV_H

#include <stdbool.h>
#include <stddef.h>

enum {
    IO_CSV_MAX_BYTES = 128 << 20,
    IO_CSV_MAX_LINES = 4000000,
    IO_CSV_MAX_ROW_BYTES = 64 << 10,
    IO_CSV_MAX_FIELDS = 1024,
    IO_CSV_MAX_TITLE_LINES = 100,
};

typedef struct io_csv io_csv;

typedef struct io_csv_column {
    const char *name;  // In lower case. NULL for one that is not wanted.
    bool required;
} io_csv_column;

// Finds the header, which is the first line to name all required columns, and with it the
// separator. The text is UTF-8, or UTF-16 with a byte-order mark. `name` is for messages; it, the
// bytes and the columns must outlive the table. Close it even if this fails.
bool io_csv_open(const char *name, const void *bytes, size_t size, const io_csv_column *columns,
                 int column_count, io_csv **csv);

// Clears the handle, which may be NULL.
void io_csv_close(io_csv **csv);

char io_csv_separator(const io_csv *csv);
bool io_csv_has(const io_csv *csv, int column);

// Moves to the next row that is neither blank nor the header again. *line is where it starts,
// counted from 1, or 0 at the end.
bool io_csv_next(io_csv *csv, int *line);
void io_csv_rewind(io_csv *csv);

// Of the current row, without quotes or padding. "" if the row or the table lacks it.
const char *io_csv_field(const io_csv *csv, int column);

#endif
