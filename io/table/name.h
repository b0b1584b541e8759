// File names inside text. A name may hold any bytes, and must not turn into markup or a formula.
#ifndef FOV_IO_TABLE_NAME_H
#define FOV_IO_TABLE_NAME_H

#include <stdbool.h>
#include <stdio.h>

// A new string, to be freed, in which bytes that are not UTF-8, and control characters but for tabs
// and line breaks, are spelled like %E9. Doing it twice changes nothing. NULL on failure.
char *io_name_as_text(const char *name);

// Whether that would leave the name as it is.
bool io_name_is_text(const char *name);

// These take such text.

// A field, quoted if need be. "./" goes before a name that a spreadsheet would take for a formula:
// that still names the same file.
void io_write_csv_name(FILE *stream, const char *text);
// With its quotes.
void io_write_json_string(FILE *stream, const char *text);
void io_write_xml_text(FILE *stream, const char *text);

#endif
