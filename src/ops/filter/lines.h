// Reading stretches of an image's rows with their borders, and writing them, on the CPU.
#ifndef FOV_OPS_FILTER_LINES_H
#define FOV_OPS_FILTER_LINES_H

#include "core/image.h"
#include "ops/border.h"
#include "pointwise/loops.h"

#define CACHE_LINE 64

typedef struct bordered_image {
    const fov_image *image;
    fov_border before, after;  // Left and above; right and below.
    const void *constant;      // A pixel, if a border is one.
} bordered_image;

// Row y, which may lie outside the image. NULL if it is all constant.
const uint8_t *fov_bordered_row(const bordered_image *source, int index, int y);

// Copies `count` pixels of such a row, from x on, which may lie outside too.
void fov_pad_line(const bordered_image *source, const uint8_t *row, int x, int count, uint8_t *to);

// count is a multiple of BLOCK.
static inline void convert_line(fov_depth from, fov_depth to, void *out, const void *in,
                                int64_t count)
{
    ISA_PICK(fov_moving_loops)->cast[from][to](out, &(loop_arguments){{in}}, count);
}

// Writes past the caches. The moving loops' fence must follow.
void fov_stream_line(uint8_t *to, const uint8_t *from, int64_t bytes);

// Memory for each of some tasks, in whole cache lines. The caller frees it.
fov_status fov_task_memory(int tasks, int64_t *bytes_each, uint8_t **memory);

#endif
