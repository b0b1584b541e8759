// Operations that sample an image at mapped positions.
//
// A position is in src's pixels, whose centres are at whole numbers. The border takes part in
// interpolation, and its pattern goes on for 2^30 pixels: a position beyond that counts as the last
// one there, and NaN as -2^30. With the default border, which is CONSTANT, both give border_value.
// TRANSPARENT keeps dst wherever the position is outside src.
//
// Every device gives the same bits, and only blending f64 needs doubles. As in OpenCV 5.0,
// positions are snapped to 1/32 pixel for LANCZOS4, for fixed-point maps, and for LINEAR unless src
// is u8, u16 or f32 with 1, 3 or 4 channels.
//
// dst may be src, which costs a copy, but may not otherwise overlap it or a map. params may be
// NULL. Each call returns FOV_ERR_DEPTH for another or unequal depth, FOV_ERR_SHAPE if channels,
// batches or maps do not fit, and FOV_ERR_UNSUPPORTED for a side of over 2^24 pixels or a row of
// over 2^26 elements. On a GPU, a queue's first LANCZOS4 waits to upload its weights.
//
// Depths: u8, u16, s16, f32, f64; all with NEAREST.
// OpenCV: Exact.
// Differs: TRANSPARENT never blends dst in. OpenCV does.
// Differs: Sides may pass 32767 pixels, and CUBIC and LANCZOS4 take over 4 channels. OpenCV refuses
//     both.
// Differs: CUBIC repeats a border's pattern as far as the others do, and keeps f64's fractions near
//     an edge.
#ifndef FOVEAL_WARP_H
#define FOVEAL_WARP_H

#include <foveal/border.h>
#include <foveal/resize.h>

typedef struct fov_remap_params {
    size_t size;  // Set by FOV_PARAMS.
    // NEAREST rounds half to even, and AREA means LINEAR. NEAREST_EXACT is refused.
    fov_interpolation interpolation;
    fov_border border;
    double border_value[FOV_BORDER_VALUE_COUNT];
    bool relative;  // The maps hold each pixel's displacement, as optical flow does.
} fov_remap_params;

// Samples src at the positions in maps of dst's size, as cv::remap. A map's batch is dst's, or 1 to
// serve every image. The forms are:
//   map1             map2
//   f32 x            f32 y
//   f32 (x, y)       NULL
//   s16 (x, y)       u16 or s16: 32 * y's fraction + x's, each in 32nds. NULL for no fractions.
// With NEAREST, OpenCV goes to the next pixel when such a fraction is *under* a half, and so does
// this: make maps for NEAREST without fractions.
// Python: cv.remap
// OpenCV: Exact, but close for CUBIC of s16, f64 or 2 channels, and in src's last row and column
//     for snapped LINEAR with TRANSPARENT.
FOV_API fov_status fov_remap(fov_queue *queue, const fov_image *src, const fov_image *map1,
                             const fov_image *map2, const fov_image *dst,
                             const fov_remap_params *params);

// Turns maps of one of those forms into the form that dst1 and dst2 have, as cv::convertMaps. s16
// saturates, and takes NaN as -32768. Without dst2 it holds a float position rounded, or a
// fixed-point one's whole part. No dst may overlap another image.
// Python: cv.convertMaps
// Depths: s16, f32 to s16, f32.
FOV_API fov_status fov_convert_maps(fov_queue *queue, const fov_image *map1, const fov_image *map2,
                                    const fov_image *dst1, const fov_image *dst2);

typedef struct fov_warp_params {
    size_t size;                      // Set by FOV_PARAMS.
    fov_interpolation interpolation;  // As for fov_remap.
    fov_border border;
    double border_value[FOV_BORDER_VALUE_COUNT];
    bool inverse;  // The matrix takes dst's positions to src's, and not src's to dst's.
} fov_warp_params;

// As cv::warpAffine and cv::warpPerspective. Matrices are 2x3 and 3x3, row by row, in host memory.
// One that has no inverse is taken to have one of zeros.
// Python: cv.warpAffine, cv.warpPerspective
// OpenCV: As fov_remap, but under one position in 10^4 is snapped or rounded the other way, and
//     OpenCV finds the last 31 positions of a row with other roundings.
// Differs: In Python a dsize of (0, 0) is an error, where cv2 takes src's size. None means src's
//     size.
FOV_API fov_status fov_warp_affine(fov_queue *queue, const fov_image *src, const double matrix[6],
                                   const fov_image *dst, const fov_warp_params *params);
FOV_API fov_status fov_warp_perspective(fov_queue *queue, const fov_image *src,
                                        const double matrix[9], const fov_image *dst,
                                        const fov_warp_params *params);

// Turns anticlockwise, as seen with y pointing down, and scales, about (x, y).
// As cv::getRotationMatrix2D.
// Python: cv.getRotationMatrix2D
FOV_API fov_status fov_rotation_matrix(double x, double y, double degrees, double scale,
                                       double matrix[6]);

// As cv::invertAffineTransform: zeros if there is no inverse. inverse may be matrix.
// Python: cv.invertAffineTransform
FOV_API fov_status fov_invert_affine(const double matrix[6], double inverse[6]);

// The matrix that takes three or four points (x, y) to as many others, as cv::getAffineTransform
// and cv::getPerspectiveTransform. Its last element is 1 unless that must be 0. Returns
// FOV_ERR_ARGUMENT if a point is not finite, or if three points of `from` are on a line, or for a
// perspective three of `to`.
// Python: cv.getAffineTransform, cv.getPerspectiveTransform
// OpenCV: Affine 1e-9. Perspective 1e-3, because OpenCV rounds its equations to f32.
FOV_API fov_status fov_affine_from_points(const double from[6], const double to[6],
                                          double matrix[6]);
FOV_API fov_status fov_perspective_from_points(const double from[8], const double to[8],
                                               double matrix[9]);

#endif
