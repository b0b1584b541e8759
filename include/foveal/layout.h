// Operations that move pixels and change none.
//
// f64 needs no doubles on the device. Outputs have src's depth, channels and batch unless that is
// said otherwise, and may overlap no other image unless that is. Each returns FOV_ERR_SHAPE or
// FOV_ERR_DEPTH for an output that does not fit.
//
// Depths: all.
// OpenCV: Exact.
#ifndef FOVEAL_LAYOUT_H
#define FOVEAL_LAYOUT_H

#include <foveal/border.h>

// Not numbered as OpenCV's flip codes, which are 1, 0 and -1.
typedef enum fov_flip_axes {
    FOV_FLIP_HORIZONTAL = 1,  // Left and right trade places.
    FOV_FLIP_VERTICAL = 2,    // Top and bottom do.
    FOV_FLIP_BOTH = 3,
} fov_flip_axes;

// As cv::flip. dst may be src.
// Python: cv.flip
FOV_API fov_status fov_flip(fov_queue *queue, const fov_image *src, fov_flip_axes axes,
                            const fov_image *dst);

// dst(x, y) = src(y, x), as cv::transpose. dst may be src if that is square.
// Python: cv.transpose
FOV_API fov_status fov_transpose(fov_queue *queue, const fov_image *src, const fov_image *dst);

// Numbered as OpenCV's.
typedef enum fov_rotation {
    FOV_ROTATE_90_CLOCKWISE,
    FOV_ROTATE_180,
    FOV_ROTATE_90_COUNTERCLOCKWISE,
} fov_rotation;

// As cv::rotate. dst may be src if they have the same size.
// Python: cv.rotate
FOV_API fov_status fov_rotate(fov_queue *queue, const fov_image *src, fov_rotation rotation,
                              const fov_image *dst);

// Fills dst with copies of src, from the top left, as cv::repeat. dst may have any size: the last
// copies are cut to fit.
// Python: cv.repeat
FOV_API fov_status fov_repeat(fov_queue *queue, const fov_image *src, const fov_image *dst);

typedef struct fov_copy_make_border_params {
    size_t size;        // Set by FOV_PARAMS.
    fov_border border;  // The default is FOV_BORDER_CONSTANT.
    double border_value[FOV_BORDER_VALUE_COUNT];
} fov_copy_make_border_params;

// Puts src in dst with its corner at (left, top) and a border all around, as cv::copyMakeBorder.
// src must fit there; the border may be wider than src. params may be NULL.
// Python: cv.copyMakeBorder
// Differs: Border values may be unequal for more than four channels, which OpenCV refuses.
FOV_API fov_status fov_copy_make_border(fov_queue *queue, const fov_image *src, int left, int top,
                                        const fov_image *dst,
                                        const fov_copy_make_border_params *params);

// Deals src's channels out to an array of images of its size, in order, as cv::split. A part may
// have several channels, and together they have as many as src.
// Python: cv.split
FOV_API fov_status fov_split(fov_queue *queue, const fov_image *src, const fov_image *parts,
                             int count);

// The reverse, as cv::merge. The parts may overlap each other.
// Python: cv.merge
FOV_API fov_status fov_merge(fov_queue *queue, const fov_image *parts, int count,
                             const fov_image *dst);

#endif
