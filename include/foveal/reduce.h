// Operations that reduce an image to a few numbers, and those that need such numbers first.
//
// dst is one row of f64 for each image of the batch. In host memory it is complete when the call
// returns; on the queue's device nothing waits. params may be NULL.
// Integers are added exactly and rounded once. Floats are added in f64 (in f32 on a device without
// doubles), in an order that differs between devices but never between runs or thread counts.
#ifndef FOVEAL_REDUCE_H
#define FOVEAL_REDUCE_H

#include <foveal/image.h>

typedef enum fov_reduction {
    // dst has a's channels, of which there may be 4 at most. fov_reduce also finds the deviation of
    // more, slowly. An empty mask gives zeros.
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

typedef struct fov_reduce_params {
    size_t size;            // Set by FOV_PARAMS.
    const fov_image *mask;  // u8, one channel. Pixels where it is 0 are left out.
} fov_reduce_params;

// b is NULL, or has a's shape and depth.
FOV_API fov_status fov_reduce(fov_queue *queue, fov_reduction kind, const fov_image *a,
                              const fov_image *b, const fov_image *dst,
                              const fov_reduce_params *params);

// The width and channels of dst, for an image with this many channels.
FOV_API fov_status fov_reduction_shape(fov_reduction kind, int channels, int *dst_width,
                                       int *dst_channels);

// fov_reduce with FOV_REDUCE_SUM, as cv::sum.
FOV_API fov_status fov_sum(fov_queue *queue, const fov_image *src, const fov_image *dst,
                           const fov_reduce_params *params);

// These wait for the queue.

// A threshold for each image of the batch, as THRESH_OTSU (u8 or u16) and THRESH_TRIANGLE (u8)
// choose it. src has one channel.
FOV_API fov_status fov_otsu_level(fov_queue *queue, const fov_image *src, double *levels,
                                  const fov_reduce_params *params);
FOV_API fov_status fov_triangle_level(fov_queue *queue, const fov_image *src, double *levels,
                                      const fov_reduce_params *params);

// Scales each image of the batch as cv::normalize. With FOV_REDUCE_MIN_MAX its range becomes that
// between alpha and beta; with FOV_REDUCE_NORM_INF, _L1 or _L2 that norm becomes alpha. dst is as
// for fov_convert, and is kept outside the mask.
FOV_API fov_status fov_normalize(fov_queue *queue, const fov_image *src, fov_reduction kind,
                                 double alpha, double beta, const fov_image *dst,
                                 const fov_reduce_params *params);

#endif
