// What several families of operations do with their images before they start.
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

#endif
