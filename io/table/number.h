// Numbers in a table, with either decimal mark and perhaps with their thousands set apart.
#ifndef FOV_IO_TABLE_NUMBER_H
#define FOV_IO_TABLE_NUMBER_H

// A set of these says what a file uses.
typedef enum io_decimal_mark {
    IO_DECIMAL_POINT = 1,
    IO_DECIMAL_COMMA = 2,
} io_decimal_mark;

typedef enum io_number_reading {
    IO_NUMBER_READ,
    IO_NUMBER_INVALID,    // Or not finite.
    IO_NUMBER_AMBIGUOUS,  // Such as 1,234 in a file that has both marks or neither.
} io_number_reading;

// The mark that this number proves, or 0.
unsigned io_number_mark(const char *text);

io_number_reading io_number_read(const char *text, unsigned marks, double *value);

#endif
