// What reduce.kernel and its launcher agree on.
#ifndef FOV_POINTWISE_REDUCE_LAUNCH_H
#define FOV_POINTWISE_REDUCE_LAUNCH_H

#include "pointwise/reduce/recipe.h"

#define REDUCE_THREADS(has_shuffle) ((has_shuffle) ? 512 : 256)
#define MAX_PARTS 1024  // Of the whole batch, where groups share images.

// Where groups hand in their tallies: in four words each, of which each has 32 bits and a flag.
#define MAILBOX_WORDS (MAX_PARTS * TALLIES * 4)

// Each row is cut into chunks from its first pixel, whatever its address. Threads take an image's
// chunks in turn, so the order of additions does not depend on where the pixels lie.
typedef struct reduce_layout {
    gpu_view dst;
    int64_t padded_width;        // Of the walk, in whole chunks.
    uint32_t row_chunks;         // Or the number of threads, if that is less.
    uint32_t step_x, step_y;     // From a thread's chunk to its next.
    int32_t image_width, parts;  // The groups that share an image.
} reduce_layout;

#endif
