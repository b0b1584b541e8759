#include "io/failure.h"

#include <ctype.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char message[2 * PATH_MAX + 256];

void io_set_failure(const char *format, ...)
{
    pthread_mutex_lock(&lock);
    if (!message[0]) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        // File names may hold line breaks.
        for (char *c = message; *c; c++)
            if (iscntrl((unsigned char)*c))
                *c = ' ';
    }
    pthread_mutex_unlock(&lock);
}

const char *io_failure(void)
{
    pthread_mutex_lock(&lock);
    const char *failure = message[0] ? message : NULL;
    pthread_mutex_unlock(&lock);
    return failure;
}
