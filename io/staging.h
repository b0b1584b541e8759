// Output that appears whole or not at all. It is written in a hidden folder beside its destination
// and renamed from there, which serves one file and a sequence alike.
#ifndef FOV_IO_STAGING_H
#define FOV_IO_STAGING_H

#include <stdbool.h>

typedef struct io_staging io_staging;

// Makes SIGINT, SIGTERM and SIGHUP discard all staged output before they end the process, and turns
// SIGPIPE and SIGXFSZ into write errors. Call once, before any thread starts.
bool io_staging_handle_signals(void);

// Fails if the destination exists and may not be replaced. `path` must outlive the staging.
// A device or named pipe cannot be staged, and is written directly.
bool io_staging_open(const char *path, bool replace, io_staging **staging);

// Whether it is written directly, so that nothing can be taken back.
bool io_staging_is_direct(const io_staging *staging);

// Where to write.
const char *io_staging_path(const io_staging *staging);

// Moves what was written to the destination.
bool io_staging_publish(io_staging *staging);

// Discards whatever is not published and clears the handle, which may be NULL.
void io_staging_close(io_staging **staging);

#endif
