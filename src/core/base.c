#include "core/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[FOV_MESSAGE_SIZE];

void fov_set_error(const char *format, ...)
{
    char message[FOV_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    // Compiler logs and users' text must not break the promise of one line.
    for (char *c = message; *c; c++)
        if (*c == '\n' || *c == '\r')
            *c = ' ';
    memcpy(last_error, message, strlen(message) + 1);
}

const char *fov_last_error(void)
{
    return last_error;
}

const char *fov_version(void)
{
    return FOV_VERSION;
}

fov_status fov_read_params(const void *given, void *params, size_t size)
{
    enum {
        MAX_PARAMS_SIZE = 4096
    };
    memset(params, 0, size);
    if (!given)
        return FOV_OK;

    const size_t given_size = *(const size_t *)given;
    if (given_size < sizeof(size_t) || given_size > MAX_PARAMS_SIZE)
        return FAIL(FOV_ERR_ARGUMENT, "params: size is %zu; set it with FOV_PARAMS", given_size);
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i])
            return FAIL(FOV_ERR_UNSUPPORTED, "params: sets an option that Foveal %s lacks",
                        FOV_VERSION);
    memcpy(params, given, MIN_OF(size, given_size));
    return FOV_OK;
}
