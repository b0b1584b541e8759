// Addressing the pixels of a view that has passed its checks.
#ifndef FOV_CORE_IMAGE_H
#define FOV_CORE_IMAGE_H

#include "core/buffer.h"

#include <foveal/image.h>

#define FOV_DEPTH_COUNT (FOV_F16 + 1)

// As fov_depth_size, for a depth that has been checked. Folds away if that is a constant.
static inline int64_t depth_bytes(fov_depth depth)
{
    static const uint8_t bytes[FOV_DEPTH_COUNT] = {1, 1, 2, 2, 4, 4, 8, 2};
    return bytes[depth];
}

static inline bool fov_depth_is_float(fov_depth depth)
{
    return depth >= FOV_F32;
}

static inline bool fov_image_on_host(const fov_image *image)
{
    return !image->buffer || fov_device_is_cpu(image->buffer->device);
}

static inline int64_t fov_pixel_bytes(const fov_image *image)
{
    return image->channels * depth_bytes(image->depth);
}

static inline int64_t fov_row_bytes(const fov_image *image)
{
    return image->width * fov_pixel_bytes(image);
}

// Of the pixels alone, in the whole batch.
static inline int64_t fov_image_bytes(const fov_image *image)
{
    return fov_row_bytes(image) * image->height * image->batch;
}

static inline bool fov_rows_are_packed(const fov_image *image)
{
    return image->height == 1 || image->row_stride == fov_row_bytes(image);
}

// Row y of image `index` of a batch in host memory.
static inline uint8_t *fov_row(const fov_image *image, int64_t index, int64_t y)
{
    uint8_t *base = image->buffer ? image->buffer->memory : image->host;
    return base + (image->offset + index * image->batch_stride + y * image->row_stride);
}

// New images of a view's shape and depth, without gaps, on the queue's device.
static inline fov_status fov_image_create_like(fov_queue *queue, const fov_image *model,
                                               fov_image *image)
{
    return fov_image_create_batch(fov_queue_device(queue), model->width, model->height,
                                  model->channels, model->depth, model->batch, image);
}

// The first pixel's address, as far as alignment and overlap go: an opaque handle counts as 0.
static inline uint64_t fov_image_address(const fov_image *image)
{
    const void *base = image->host;
    if (image->buffer)
        base = image->buffer->device->backend->memory_is_address ? image->buffer->memory : NULL;
    return (uintptr_t)base + (uint64_t)image->offset;
}

#endif
