// Reading stretches of an image's rows with their borders, and writing them, on the CPU.
#ifndef FOV_OPS_FILTER_LINES_H
#define FOV_OPS_FILTER_LINES_H

#include "core/streaming.h"
#include "ops/border.h"
#include "pointwise/loops.h"

typedef struct bordered_image {
    const fov_image *image;
    fov_border before, after;  // Left and above; right and below.
    const void *constant;      // A pixel, if a border is one.
} bordered_image;

// Row y, which may lie outside the image. NULL if it is all constant.
const uint8_t *fov_bordered_row(const bordered_image *source, int index, int y);

// Copies `count` pixels of such a row, from x on, which may lie outside too.
void fov_pad_line(const bordered_image *source, const uint8_t *row, int x, int count, uint8_t *to);

// Copies whole rows from y on, `pitch` bytes apart, each with so many pixels before and after it.
void fov_pad_lines(const bordered_image *source, int index, int y, int rows, int before, int after,
                   uint8_t *to, int64_t pitch);

// count is a multiple of BLOCK.
static inline void convert_line(fov_depth from, fov_depth to, void *out, const void *in,
                                int64_t count)
{
    ISA_PICK(fov_moving_loops)->cast[from][to](out, &(loop_arguments){{in}}, count);
}

// Writes some of a row of dst past the caches. The moving loops' fence must follow.
static inline void stream_line(const fov_image *dst, uint8_t *to, const uint8_t *from,
                               int64_t bytes)
{
    prefetch_later_ends(to, bytes, dst->row_stride);
    ISA_PICK(fov_moving_loops)->stream(to, from, bytes);
}

// Memory for each of some tasks, in whole cache lines. The caller frees it.
fov_status fov_task_memory(int tasks, int64_t *bytes_each, uint8_t **memory);

#endif
