// The steps of BTV-L1 super-resolution (Farsiu et al., 2004), as OpenCV's superres module takes
// them. With fov_remap and fov_gaussian_blur they make up FOV_SUPERRES_OPENCV, which fuses them.
//
// Images have one batch count. Same bits on every device, NaN's payload aside. The output may not
// overlap an input unless a function says so. Each returns FOV_ERR_DEPTH for another depth,
// FOV_ERR_SHAPE if sizes or channels do not fit, and FOV_ERR_UNSUPPORTED for over 2^24 rows or
// elements in a row.
//
// Depths: f32.
// OpenCV: Not in cv2, so it is held against arithmetic.
#ifndef FOVEAL_BTV_H
#define FOVEAL_BTV_H

#include <foveal/image.h>

#define FOV_BTV_MAX_KERNEL_SIZE 31

// map(p) = p + s * flow enlarged by FOV_INTER_CUBIC, for fov_remap. Both have two channels, x then
// y, and map is a whole number s of times flow's size, which may be 1.
// Python: foveal.motion_map
FOV_API fov_status fov_motion_map(fov_queue *queue, const fov_image *flow, const fov_image *map);

// dst(s * p) = src(p), and the rest is 0. dst is a whole number s of times src's size.
// Python: foveal.upscale_with_zeros
FOV_API fov_status fov_upscale_with_zeros(fov_queue *queue, const fov_image *src,
                                          const fov_image *dst);

// 1 where a > b, -1 where a < b, and otherwise 0. dst may be a or b.
// Python: foveal.sign_of_difference
FOV_API fov_status fov_sign_of_difference(fov_queue *queue, const fov_image *a, const fov_image *b,
                                          const fov_image *dst);

// The gradient of each channel's bilateral total variation. With r = (kernel_size - 1) / 2 and
// d = (l, m), it is the sum over m = 0..r and l = -m..r (which is lopsided, as in OpenCV) of
//     alpha^(m + |l|) * (sign(src(p) - src(p + d)) + sign(src(p) - src(p - d)))
// and 0 within r pixels of an edge. kernel_size is 1 to FOV_BTV_MAX_KERNEL_SIZE, and alpha 0 to 1.
// Python: foveal.btv_gradient
FOV_API fov_status fov_btv_gradient(fov_queue *queue, const fov_image *src, int kernel_size,
                                    double alpha, const fov_image *dst);

#endif
