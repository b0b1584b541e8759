// Operations that resample an image.
#ifndef FOVEAL_GEOMETRY_H
#define FOVEAL_GEOMETRY_H

#include <foveal/image.h>

typedef enum fov_interpolation {
    FOV_INTER_LINEAR,
    FOV_INTER_NEAREST,
    FOV_INTER_NEAREST_EXACT,
    FOV_INTER_CUBIC,
    FOV_INTER_AREA,
    FOV_INTER_LANCZOS4,
} fov_interpolation;

typedef struct fov_resize_params {
    size_t size;  // Set by FOV_PARAMS.
    fov_interpolation interpolation;
    double scale_x, scale_y;  // OpenCV's fx and fy. 0 means the ratio of the two sizes.
} fov_resize_params;

// Resamples src to dst's size, as cv::resize. Same bits on every device. params may be NULL.
FOV_API fov_status fov_resize(fov_queue *queue, const fov_image *src, const fov_image *dst,
                              const fov_resize_params *params);

#endif
