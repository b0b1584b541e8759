// Host memory for results. Faulting in fresh pages can take longer than the operation that fills
// them, so large blocks lie on huge pages and a few are kept for reuse.
// The GIL guards the pool, which makes it safe across fork.
#ifndef FOV_PYTHON_BLOCKS_H
#define FOV_PYTHON_BLOCKS_H

#include <stddef.h>

enum {
    LARGE_BLOCK_BYTES = 1 << 20  // malloc recycles smaller ones well.
};

// Uninitialised, or NULL. Raises nothing.
void *block_allocate(size_t bytes);

// As realloc.
void *block_resize(void *block, size_t bytes);

// block may be NULL.
void block_free(void *block);

#endif
