#include "blocks.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HEADER_BYTES = 64,  // Holds the length, and keeps the pixels on a cache line.
    HUGE_PAGE_BYTES = 2 << 20,
    MIN_STEP_BYTES = 64 << 10,  // A multiple of every page size.
    MAX_SPARE_BLOCKS = 16,
    MAX_SPARE_BYTES = 256 << 20,
};

typedef struct header {
    size_t length;  // With the header. A large one is a mapping, and a small one is from malloc.
} header;

static header *spares[MAX_SPARE_BLOCKS];  // Oldest first.
static int spare_count;
static size_t spare_bytes;

// Rounds up by at most an eighth, so that near sizes share blocks.
static size_t size_class(size_t bytes)
{
    size_t step = MIN_STEP_BYTES;
    while (step <= bytes / 16)
        step *= 2;
    return (bytes + step - 1) / step * step;
}

static header *take_spare(int index)
{
    header *taken = spares[index];
    spare_count--;
    spare_bytes -= taken->length;
    for (int i = index; i < spare_count; i++)
        spares[i] = spares[i + 1];
    return taken;
}

static void unmap(header *block)
{
    munmap(block, block->length);
}

// Only an aligned range gets huge pages, so this maps too much and trims both ends.
static header *map_aligned(size_t length)
{
    char *start = mmap(NULL, length + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    const size_t before = -(uintptr_t)start % HUGE_PAGE_BYTES;
    if (before)
        munmap(start, before);
    munmap(start + before + length, HUGE_PAGE_BYTES - before);
    madvise(start + before, length, MADV_HUGEPAGE);
    return (header *)(void *)(start + before);
}

static header *allocate_large(size_t length)
{
    for (int i = spare_count - 1; i >= 0; i--)
        if (spares[i]->length == length)
            return take_spare(i);
    header *block = map_aligned(length);
    if (block)
        return block;
    while (spare_count > 0)
        unmap(take_spare(0));
    return map_aligned(length);
}

void *block_allocate(size_t bytes)
{
    if (bytes > SIZE_MAX / 2)
        return NULL;
    size_t length = bytes + HEADER_BYTES;
    if (length >= LARGE_BLOCK_BYTES)
        length = size_class(length);
    header *block = length >= LARGE_BLOCK_BYTES ? allocate_large(length) : malloc(length);
    if (!block)
        return NULL;
    block->length = length;
    return (char *)block + HEADER_BYTES;
}

static header *header_of(void *block)
{
    return (header *)(void *)((char *)block - HEADER_BYTES);
}

void *block_resize(void *block, size_t bytes)
{
    void *resized = block_allocate(bytes);
    if (resized && block) {
        const size_t held = header_of(block)->length - HEADER_BYTES;
        memcpy(resized, block, held < bytes ? held : bytes);
        block_free(block);
    }
    return resized;
}

void block_free(void *block)
{
    if (!block)
        return;
    header *freed = header_of(block);
    if (freed->length < LARGE_BLOCK_BYTES) {
        free(freed);
    } else if (freed->length > MAX_SPARE_BYTES) {
        unmap(freed);
    } else {
        while (spare_count == MAX_SPARE_BLOCKS || spare_bytes + freed->length > MAX_SPARE_BYTES)
            unmap(take_spare(0));
        spares[spare_count++] = freed;
        spare_bytes += freed->length;
    }
}
