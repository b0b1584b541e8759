// An output that is written through stdio, and staged unless it is standard output.
#ifndef FOV_IO_TEXT_FILE_H
#define FOV_IO_TEXT_FILE_H

#include "io/staging.h"

#include <stdio.h>

// All zero stands for an output that was not asked for, on which each call does nothing.
typedef struct io_text_file {
    FILE *stream;
    const char *name;
    io_staging *staging;
} io_text_file;

// "-" is standard output. `path` must outlive the file. Close it even if this fails.
bool io_text_file_open(const char *path, bool replace, io_text_file *file);

// Fails if any write so far has.
bool io_text_file_flush(io_text_file *file);

// Whether what is written can still be taken back, and cutting the file back to an earlier size.
bool io_text_file_is_staged(const io_text_file *file);
bool io_text_file_truncate(io_text_file *file, off_t size);

// Two steps, so that a command can complete all of its outputs before it publishes any.
bool io_text_file_finish(io_text_file *file);
bool io_text_file_publish(io_text_file *file);

// Discards a file that is not published.
void io_text_file_close(io_text_file *file);

#endif
