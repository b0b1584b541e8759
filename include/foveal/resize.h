// Resizing, and the interpolations that it shares with warps.
#ifndef FOVEAL_RESIZE_H
#define FOVEAL_RESIZE_H

#include <foveal/image.h>

// As OpenCV's of the same names, but numbered so that the default is 0.
typedef enum fov_interpolation {
    FOV_INTER_LINEAR,
    FOV_INTER_NEAREST,        // The pixel under the output's top left corner.
    FOV_INTER_NEAREST_EXACT,  // The pixel under its centre.
    FOV_INTER_CUBIC,          // 4x4 taps, a = -0.75.
    FOV_INTER_AREA,           // The mean of what the output covers: the one that does not alias.
    FOV_INTER_LANCZOS4,       // 8x8 taps.
} fov_interpolation;

typedef struct fov_resize_params {
    size_t size;  // Set by FOV_PARAMS.
    fov_interpolation interpolation;
    // OpenCV's fx and fy. 0 means the ratio of the two sizes. Otherwise dst's size must be src's
    // times the scale, rounded half to even.
    double scale_x, scale_y;
} fov_resize_params;

// Resamples src to dst's size, as cv::resize, repeating the view's edges. Equal sizes make a copy.
// Same bits on every device.
//
// On a GPU, new sizes upload their weights without waiting for the queue.
// dst may not overlap src. params may be NULL. Returns FOV_ERR_DEPTH for another or unequal depth,
// FOV_ERR_SHAPE if channels, batches or a scale do not fit, and FOV_ERR_UNSUPPORTED for over 2^26
// rows or elements in a row, or for blending f64 on a device without doubles.
// Python: cv.resize
// Depths: u8, u16, s16, f32, f64; all with NEAREST or NEAREST_EXACT.
// OpenCV: Exact, but close for CUBIC, for LINEAR that halves floats, for AREA where whole factors
//     shrink floats, or 16 bits by over 256 in area, and for LANCZOS4 in the last 7 elements of an
//     s16 or f32 row. That is without IPP, which moves OpenCV's own CUBIC, and its LINEAR for
//     depths other than u8.
// Differs: AREA keeps weights under 0.001, and averages one axis while the other grows. OpenCV does
//     neither.
// Differs: An infinity or NaN does not spread through a weight of 0.
FOV_API fov_status fov_resize(fov_queue *queue, const fov_image *src, const fov_image *dst,
                              const fov_resize_params *params);

#endif
