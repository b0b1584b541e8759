// Operations that reduce an image to a few numbers.
#ifndef FOVEAL_REDUCE_H
#define FOVEAL_REDUCE_H

#include <foveal/image.h>

typedef enum fov_reduction {
    // dst has a's channels, of which there may be 4 at most. An empty mask gives zeros.
    FOV_REDUCE_SUM,           // One pixel.
    FOV_REDUCE_MEAN,          // One pixel.
    FOV_REDUCE_MEAN_STD_DEV,  // Two: the mean, and the deviation over N.

    // The rest pool any number of channels, and dst has one.
    FOV_REDUCE_COUNT_NON_ZERO,
    // Six: the least and the greatest element, then x and y of the first pixel in row order that
    // holds each. NaN is skipped. If nothing is left, they are 0, 0 and four of -1.
    FOV_REDUCE_MIN_MAX,
    FOV_REDUCE_DOT,  // Needs b.

    // Of a, or with b of a - b, which neither wraps nor saturates. The last two take u8, and count
    // the bits, or pairs of bits, that are set in a or that differ from b.
    FOV_REDUCE_NORM_INF,
    FOV_REDUCE_NORM_L1,
    FOV_REDUCE_NORM_L2,
    FOV_REDUCE_NORM_L2SQR,
    FOV_REDUCE_NORM_HAMMING,
    FOV_REDUCE_NORM_HAMMING2,

    // The norm of a - b over that of b plus DBL_EPSILON. They need b.
    FOV_REDUCE_RELATIVE_INF,
    FOV_REDUCE_RELATIVE_L1,
    FOV_REDUCE_RELATIVE_L2,
    FOV_REDUCE_RELATIVE_L2SQR,
} fov_reduction;

// The sum of each of src's 1 to 4 channels, as cv::sum.
// dst is one f64 pixel with src's channels and batch count. In host memory it is complete when the
// call returns; on the queue's device nothing waits.
// Integers are added exactly and rounded once. Floats are added in f64 (in f32 on a device without
// doubles), in an order that differs between devices but never between runs or thread counts.
FOV_API fov_status fov_sum(fov_queue *queue, const fov_image *src, const fov_image *dst);

#endif
