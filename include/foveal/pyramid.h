// Gaussian pyramids, with the same bits on every device.
//
// src and dst have one channel count, batch count and depth. They may not overlap. Each returns
// FOV_ERR_SHAPE for a size that it cannot make, and FOV_ERR_UNSUPPORTED for over 2^26 rows or
// elements in a row, or for f64 on a device without doubles.
//
// Depths: u8, u16, s16, f32, f64.
// OpenCV: Exact, floats too.
#ifndef FOVEAL_PYRAMID_H
#define FOVEAL_PYRAMID_H

#include <foveal/border.h>

typedef struct fov_pyramid_params {
    size_t size;        // Set by FOV_PARAMS.
    fov_border border;  // The default is REFLECT_101. It cannot be constant.
} fov_pyramid_params;

// Blurs by [1 4 6 4 1] / 16 each way and keeps the even pixels. A side of n becomes (n + 1) / 2, or
// any d for which 2d is within 2 of n; as in OpenCV, a column that would lie beyond src is
// centred on its last one. params may be NULL.
// Python: cv.pyrDown
FOV_API fov_status fov_pyramid_down(fov_queue *queue, const fov_image *src, const fov_image *dst,
                                    const fov_pyramid_params *params);

// Puts zeros between the pixels and blurs likewise. A side of n becomes 2n, 2n - 1 or 2n + 1.
// Python: cv.pyrUp
FOV_API fov_status fov_pyramid_up(fov_queue *queue, const fov_image *src, const fov_image *dst);

// fov_pyramid_down from src to the first of `count` levels, and from each to the next.
// Python: cv.buildPyramid
FOV_API fov_status fov_pyramid_build(fov_queue *queue, const fov_image *src,
                                     const fov_image *levels, int count,
                                     const fov_pyramid_params *params);

#endif
