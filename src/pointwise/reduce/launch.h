// What reduce.kernel and its launcher agree on.
#ifndef FOV_POINTWISE_REDUCE_LAUNCH_H
#define FOV_POINTWISE_REDUCE_LAUNCH_H

#include "gpu/dialect.h"

#define REDUCE_THREADS 256
#define MAX_TICKETS 2048  // One for each image that several groups share.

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
