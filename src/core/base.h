// Failing with a message, reading option structs, and small arithmetic.
#ifndef FOV_CORE_BASE_H
#define FOV_CORE_BASE_H

#include <foveal/base.h>

#define FOV_MESSAGE_SIZE 1024

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#define ROUND_UP(a, b) (CEIL_DIV(a, b) * (b))

// Returns from the calling function if the call fails.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const fov_status tried = (call);                                                           \
        if (tried != FOV_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

// Sets the thread's message and gives status. The message may quote fov_last_error().
#define FAIL(status, ...) (fov_set_error(__VA_ARGS__), (status))

__attribute__((format(printf, 1, 2))) void fov_set_error(const char *format, ...);

// Copies the caller's options, which may be NULL or from another release, over defaults of zero.
fov_status fov_read_params(const void *given, void *params, size_t size);

#endif
