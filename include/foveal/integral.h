// Integral images, from which the sum over any rectangle takes four look-ups.
#ifndef FOVEAL_INTEGRAL_H
#define FOVEAL_INTEGRAL_H

#include <foveal/image.h>

// sum(x, y) = the sum of src above row y and left of column x, for each channel, as cv::integral.
// sqsum is the same of src's squares. Either may be NULL. Each is a pixel wider and higher than
// src, starts with a row and a column of zeros, and has a depth of its own. s32 wraps, so a
// rectangle's sum is still right if it fits. Same bits on every device.
//
// No two of the images may overlap. Returns FOV_ERR_DEPTH for other depths, FOV_ERR_SHAPE if sizes,
// channels or batches do not fit, and FOV_ERR_UNSUPPORTED for f64 on a device without doubles.
// Python: cv.integral, cv.integral2
// Depths: u8 to s32, f32, f64; f32 to f32, f64; u16, s16, f64 to f64.
// OpenCV: Exact for s32, and for integers' sums up to 2^24 in f32 and 2^53 in f64. Other sums are
//     added in another order, and are within 16 roundings.
FOV_API fov_status fov_integral(fov_queue *queue, const fov_image *src, const fov_image *sum,
                                const fov_image *sqsum);

#endif
