#include "harness/scarcity.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_BLOCKS = 1 << 14
};

static atomic_int requests, refused, first_refused, last_refused = -1;

static atomic_bool is_watching;
static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks[MAX_BLOCKS];
static int block_count;

void refuse_requests(int first, int last)
{
    requests = refused = 0;
    first_refused = first;
    last_refused = last;
}

void grant_all_requests(void)
{
    last_refused = -1;
}

int requests_refused(void)
{
    return refused;
}

void watch_blocks(void)
{
    block_count = 0;
    is_watching = true;
}

int blocks_left(void)
{
    is_watching = false;
    return block_count;
}

// Reads are relaxed, lest they order threads and so hide races from ThreadSanitizer.
static bool refuses(void)
{
    if (atomic_load_explicit(&last_refused, memory_order_relaxed) < 0)
        return false;
    const int request = requests++;
    if (request < first_refused || request > last_refused)
        return false;
    refused++;
    errno = ENOMEM;
    return true;
}

// Forgets one block and notes another. Either may be NULL.
static void *replace(const void *gone, void *block)
{
    if (!atomic_load_explicit(&is_watching, memory_order_relaxed))
        return block;
    pthread_mutex_lock(&blocks_lock);
    for (int i = block_count - 1; gone && i >= 0; i--) {
        if (blocks[i] == gone) {
            blocks[i] = blocks[--block_count];
            break;
        }
    }
    if (block && block_count == MAX_BLOCKS)
        abort();
    if (block)
        blocks[block_count++] = block;
    pthread_mutex_unlock(&blocks_lock);
    return block;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
#define WRAP(result, name, parameters)                                                             \
    result __real_##name parameters;                                                               \
    result __wrap_##name parameters;                                                               \
    result __wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return refuses() ? NULL : replace(NULL, __real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return refuses() ? NULL : replace(NULL, __real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return refuses() ? NULL : replace(NULL, __real_aligned_alloc(alignment, size));
}

WRAP(int, posix_memalign, (void **block, size_t alignment, size_t size))
{
    const int error = refuses() ? ENOMEM : __real_posix_memalign(block, alignment, size);
    replace(NULL, error ? NULL : *block);
    return error;
}

WRAP(void *, realloc, (void *block, size_t size))
{
    if (refuses())
        return NULL;
    replace(block, NULL);
    return replace(NULL, __real_realloc(block, size));
}

WRAP(void, free, (void *block))
{
    replace(block, NULL);
    __real_free(block);
}

WRAP(int, asprintf, (char **text, const char *format, ...))
{
    va_list arguments;
    va_start(arguments, format);
    const int length = refuses() ? -1 : vasprintf(text, format, arguments);
    va_end(arguments);
    replace(NULL, length < 0 ? NULL : *text);
    return length;
}

WRAP(FILE *, open_memstream, (char **text, size_t *size))
{
    return refuses() ? NULL : __real_open_memstream(text, size);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *context))
{
    return refuses() ? EAGAIN : __real_pthread_create(thread, attributes, run, context);
}
// NOLINTEND(bugprone-reserved-identifier)
