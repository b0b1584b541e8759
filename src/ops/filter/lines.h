// Reading stretches of an image's rows with their borders, and writing them, on the CPU.
#ifndef FOV_OPS_FILTER_LINES_H
#define FOV_OPS_FILTER_LINES_H

#include "core/isa.h"
#include "core/streaming.h"
#include "ops/border.h"

typedef struct bordered_image {
    const fov_image *image;
    fov_border before, after;  // Left and above; right and below.
    const void *constant;      // A pixel, if a border is one.
} bordered_image;

// Row y, which may lie outside the image. NULL if it is all constant.
static inline const uint8_t *bordered_row_of(const bordered_image *source, int index, int y)
{
    y = border_index(y, source->image->height, y < 0 ? source->before : source->after);
    return y == NO_PIXEL ? NULL : fov_row(source->image, index, y);
}

typedef struct line_moves {
    // Copies `count` pixels of such a row, from x on, which may lie outside too.
    void (*pad)(const bordered_image *source, const uint8_t *row, int x, int count, uint8_t *to);
    // Copies whole rows from y on, `pitch` bytes apart, each with so many pixels before and after.
    void (*pad_rows)(const bordered_image *source, int index, int y, int rows, int before,
                     int after, uint8_t *to, int64_t pitch);
    // Writes some of a row of dst, unless it was made in place. A fence must follow streaming.
    void (*put)(const fov_image *dst, bool streams, uint8_t *to, const uint8_t *from,
                int64_t bytes);
} line_moves;

ISA_DECLARE(const line_moves, fov_line_moves);

#endif
