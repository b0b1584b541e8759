#ifndef FOV_POINTWISE_REDUCE_HISTOGRAM_H
#define FOV_POINTWISE_REDUCE_HISTOGRAM_H

#include "core/image.h"
#include "core/queue.h"

static inline int bins_of(const fov_image *src)
{
    return src->depth == FOV_U8 ? 1 << 8 : 1 << 16;
}

// Counts each value of one u8 or u16 image with one channel, into host memory. mask may be NULL.
fov_status fov_histogram(fov_queue *queue, const fov_image *src, const fov_image *mask,
                         int64_t *counts);

#endif
