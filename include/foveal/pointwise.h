// Operations on each element by itself.
#ifndef FOVEAL_POINTWISE_H
#define FOVEAL_POINTWISE_H

#include <foveal/image.h>

// dst = saturate(src * alpha + beta) in dst's depth, as cv::Mat::convertTo. Integers round half to
// even, and NaN becomes 0. It is one fused multiply-add: in f64 if either side is f64 or both are
// s32, else in f32. Same bits on every device.
// dst may be src, with any depth of the same size, but may not overlap it otherwise.
// Returns FOV_ERR_SHAPE if the shapes differ, and FOV_ERR_UNSUPPORTED for f64 work on a device
// without doubles.
FOV_API fov_status fov_convert(fov_queue *queue, const fov_image *src, const fov_image *dst,
                               double alpha, double beta);

#endif
