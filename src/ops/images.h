// What several families of operations ask about their images before they start.
#ifndef FOV_OPS_IMAGES_H
#define FOV_OPS_IMAGES_H

#include "core/check.h"

// Those that OpenCV blends, filters and integrates.
#define USUAL_DEPTHS                                                                               \
    (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_U16) | DEPTH_BIT(FOV_S16) | DEPTH_BIT(FOV_F32) |            \
     DEPTH_BIT(FOV_F64))

// Rows, and elements in a row. Offsets within a row then fit in 32 bits, margins included.
#define MAX_LENGTH (1 << 26)
fov_status fov_check_length(int width, int height, int channels, const char *name);

// dst has src's depth, channels and batch, whatever its size.
fov_status fov_check_all_but_size(const fov_image *dst, const fov_image *src);

// A packed copy to read from, for a call in place that reads around the pixel that it writes.
fov_status fov_image_clone(fov_queue *queue, const fov_image *src, fov_image *copy);

// Its lowest set bit is the alignment of every row, in the whole batch.
static inline uint64_t fov_row_places(const fov_image *image)
{
    return fov_image_address(image) | (uint64_t)image->row_stride |
           (image->batch > 1 ? (uint64_t)image->batch_stride : 0);
}

// Depths of one size share a kernel that only moves their bits.
static inline fov_depth fov_depth_for_bits(fov_depth depth)
{
    static const fov_depth of_size[] = {[1] = FOV_U8, [2] = FOV_U16, [4] = FOV_S32, [8] = FOV_F64};
    return of_size[depth_bytes(depth)];
}

#endif
