// The checks that entry points make of their images. Each message starts with `name`.
#ifndef FOV_CORE_CHECK_H
#define FOV_CORE_CHECK_H

#include "core/image.h"
#include "core/queue.h"

#define DEPTH_BIT(depth) (1U << (depth))
#define FOV_ANY_DEPTH (DEPTH_BIT(FOV_DEPTH_COUNT) - 1)

// The sizes, channel count and depth make sense.
fov_status fov_check_format(const fov_image *image, const char *name);

// That, and the view is aligned to its elements and lies inside its buffer.
fov_status fov_check_view(const fov_image *image, const char *name);

// That, and it is on the queue's device.
fov_status fov_check_input(const fov_queue *queue, const fov_image *image, const char *name);

// That, and no two of its pixels share memory.
fov_status fov_check_output(const fov_queue *queue, const fov_image *image, const char *name);

// As the last two, for an image that may be in host memory too because the call transfers it.
fov_status fov_check_upload(const fov_queue *queue, const fov_image *image, const char *name);
fov_status fov_check_download(const fov_queue *queue, const fov_image *image, const char *name);

fov_status fov_check_depth(const fov_image *image, const char *name, unsigned depth_bits);

fov_status fov_check_shape(const fov_image *image, const char *name, int width, int height,
                           int channels, int batch);

static inline fov_status fov_check_same_shape(const fov_image *image, const char *name,
                                              const fov_image *model)
{
    return fov_check_shape(image, name, model->width, model->height, model->channels, model->batch);
}

// Whether each element of one view lies exactly on the same element of the other.
bool fov_same_elements(const fov_image *a, const fov_image *b);

// The output shares no memory with the input.
fov_status fov_check_apart(const fov_image *output, const char *name, const fov_image *input,
                           const char *input_name);

// That, or it is the input: what a pointwise operation allows.
static inline fov_status fov_check_apart_or_same(const fov_image *output, const char *name,
                                                 const fov_image *input, const char *input_name)
{
    return fov_same_elements(output, input) ? FOV_OK
                                            : fov_check_apart(output, name, input, input_name);
}

#endif
