#include "io/failure.h"

#include <ctype.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum {
    SHOWN_BEFORE_CARET = 80,
    SHOWN_IN_ALL = 120,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static io_cause first;
static atomic_bool had_shortage;
static _Thread_local io_cause *diverted;
static char place[4 * SHOWN_IN_ALL];  // Only the main thread uses it.

static void blank_controls(char *text)
{
    for (char *c = text; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = ' ';
}

void io_set_failure(const char *format, ...)
{
    pthread_mutex_lock(&lock);
    io_cause *cause = diverted ? diverted : &first;
    if (!cause->text[0]) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(cause->text, sizeof cause->text, format, arguments);
        va_end(arguments);
        blank_controls(cause->text);  // File names may hold line breaks.
    }
    pthread_mutex_unlock(&lock);
}

void io_warn(const char *format, ...)
{
    io_cause warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.text, sizeof warning.text, format, arguments);
    va_end(arguments);
    blank_controls(warning.text);
    fprintf(stderr, "foveal: warning: %s\n", warning.text);
}

void io_divert_failure(io_cause *cause)
{
    if (cause)
        cause->text[0] = '\0';
    diverted = cause;
}

void io_note_shortage(void)
{
    had_shortage = true;
}

bool io_had_shortage(void)
{
    return had_shortage;
}

void io_point_failure_at(const char *text, int offset)
{
    const bool from_start = offset <= SHOWN_BEFORE_CARET || strlen(text) <= SHOWN_IN_ALL;
    const int skipped = from_start ? 0 : offset - SHOWN_BEFORE_CARET;
    const char *rest = text + skipped, *before = skipped ? "..." : "";
    int length = (int)strnlen(rest, SHOWN_IN_ALL);
    while (length > 0 && (rest[length] & 0xc0) == 0x80)  // Inside a UTF-8 character.
        length--;
    char shown[SHOWN_IN_ALL + 1];
    snprintf(shown, sizeof shown, "%.*s", length, rest);
    blank_controls(shown);
    snprintf(place, sizeof place, "  %s%s%s\n  %*s^\n", before, shown, rest[length] ? "..." : "",
             (int)strlen(before) + offset - skipped, "");
}

const char *io_failure_place(void)
{
    return place;
}

const char *io_failure(void)
{
    pthread_mutex_lock(&lock);
    const char *failure = first.text[0] ? first.text : NULL;
    pthread_mutex_unlock(&lock);
    return failure;
}
