// Operations that reduce an image to a few numbers, and those that need such numbers first.
//
// dst is one row of f64 for each image of the batch. In host memory it is complete when the call
// returns; on the queue's device nothing waits. params may be NULL.
// Integers are added exactly and rounded once. Floats are added in f64 (in f32 on a device without
// doubles), in an order that differs between devices but never between runs or thread counts.
//
// Depths: all to f64.
// OpenCV: Exact.
// Devices: Sums of floats may differ.
#ifndef FOVEAL_REDUCE_H
#define FOVEAL_REDUCE_H

#include <foveal/image.h>

typedef enum fov_reduction {
    // One pixel with a's channels, of which there may be 4 at most. An empty mask gives zeros.
    // Python: cv.sumElems, cv.mean
    // OpenCV: Sums: exact, but f64 2e-14. Means: integers 2e-16, f32 1e-7, f64 2e-15.
    // Differs: Sums of s32, and of over 2^31 elements, are exact. OpenCV wraps.
    FOV_REDUCE_SUM,
    FOV_REDUCE_MEAN,

    // Two such pixels: the mean, and the deviation over N. fov_reduce also takes over 4 channels,
    // slowly.
    // Python: cv.meanStdDev
    // OpenCV: 1e-15.
    FOV_REDUCE_MEAN_STD_DEV,

    // This and all that follow pool any number of channels, and dst has one.
    // Python: cv.countNonZero
    // Devices: Same bits.
    FOV_REDUCE_COUNT_NON_ZERO,

    // Six: the least and the greatest element, then x and y of the first pixel in row order that
    // holds each. If there is none, they are 0, 0 and four of -1.
    // Python: cv.minMaxLoc, cv.minMaxIdx
    // Devices: Same bits.
    // Differs: NaN is skipped. OpenCV may return it.
    FOV_REDUCE_MIN_MAX,

    // The sum of a * b.
    // Python: foveal.dot
    // OpenCV: Not in cv2, so it is held against arithmetic.
    FOV_REDUCE_DOT,

    // Of a, or with b of a - b, which neither wraps nor saturates.
    // Python: cv.norm
    // OpenCV: Integers 2e-16, f32 7e-8, f64 2e-15.
    // Differs: L2 norms of an s16 difference are exact. OpenCV's are off by up to 2e-4.
    FOV_REDUCE_NORM_INF,
    FOV_REDUCE_NORM_L1,
    FOV_REDUCE_NORM_L2,
    FOV_REDUCE_NORM_L2SQR,

    // The bits, or pairs of bits, that are set in a or that differ from b.
    // Python: cv.norm
    // Depths: u8 to f64.
    // Devices: Same bits.
    // Differs: Any value but 0 in a Hamming norm's mask selects. OpenCV ands the mask's bits.
    FOV_REDUCE_NORM_HAMMING,
    FOV_REDUCE_NORM_HAMMING2,

    // The norm of a - b over that of b plus DBL_EPSILON. They need b.
    // Python: cv.norm
    // OpenCV: As the norms.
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
// Python: cv.sumElems
// OpenCV: As FOV_REDUCE_SUM.
FOV_API fov_status fov_sum(fov_queue *queue, const fov_image *src, const fov_image *dst,
                           const fov_reduce_params *params);

// These wait for the queue.

// A threshold for each image of the batch, as THRESH_OTSU chooses it. src has one channel.
// Python: cv.threshold
// Depths: u8, u16.
// Devices: Same bits.
FOV_API fov_status fov_otsu_level(fov_queue *queue, const fov_image *src, double *levels,
                                  const fov_reduce_params *params);

// The same for THRESH_TRIANGLE.
// Python: cv.threshold
// Depths: u8.
// Devices: Same bits.
FOV_API fov_status fov_triangle_level(fov_queue *queue, const fov_image *src, double *levels,
                                      const fov_reduce_params *params);

// Scales each image of the batch as cv::normalize. With FOV_REDUCE_MIN_MAX its range becomes that
// between alpha and beta; with FOV_REDUCE_NORM_INF, _L1 or _L2 that norm becomes alpha. dst is as
// for fov_convert, and is kept outside the mask.
// Python: cv.normalize
// Depths: all to all.
// OpenCV: Integers exact, f32 1e-7, f64 1e-15.
FOV_API fov_status fov_normalize(fov_queue *queue, const fov_image *src, fov_reduction kind,
                                 double alpha, double beta, const fov_image *dst,
                                 const fov_reduce_params *params);

#endif
