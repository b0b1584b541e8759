// How the command fails. Functions return false, and the first cause, from whichever thread, is
// kept for the user: the later ones are only its consequences.
#ifndef FOV_IO_FAILURE_H
#define FOV_IO_FAILURE_H

#include <limits.h>
#include <stdbool.h>

// Empty until something fails.
typedef struct io_cause {
    char text[2 * PATH_MAX + 256];
} io_cause;

// Records a cause and gives false.
#define FAIL(...) (io_set_failure(__VA_ARGS__), false)

#define CANNOT_READ(name, why) FAIL("%s: cannot read: %s", name, why)
#define CANNOT_WRITE(name, why) FAIL("%s: cannot write: %s", name, why)
#define OUT_OF_MEMORY(what) (io_note_shortage(), FAIL("out of memory for %s", what))

// Returns from the calling function if the call fails.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        if (!(call))                                                                               \
            return false;                                                                          \
    } while (0)

__attribute__((format(printf, 1, 2))) void io_set_failure(const char *format, ...);

// One line on standard error, about a result that may not be what the user meant.
__attribute__((format(printf, 1, 2))) void io_warn(const char *format, ...);

// For work that may fail without ending the command: empties `cause`, and keeps this thread's first
// failure there instead, until it is called with NULL.
void io_divert_failure(io_cause *cause);

// Whether memory has run out. The arguments are then not at fault, whichever step failed.
void io_note_shortage(void);
bool io_had_shortage(void);

// Adds two lines to the failure: the text, or some of it, and a caret under this byte.
void io_point_failure_at(const char *text, int offset);

// Those lines, or "".
const char *io_failure_place(void);

// One line, or NULL if nothing has failed.
const char *io_failure(void);

#endif
