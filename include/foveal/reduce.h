// Operations that reduce an image to a few numbers.
#ifndef FOVEAL_REDUCE_H
#define FOVEAL_REDUCE_H

#include <foveal/image.h>

// The sum of each of src's 1 to 4 channels, as cv::sum.
// dst is one f64 pixel with src's channels and batch count. In host memory it is complete when the
// call returns; on the queue's device nothing waits.
// Integers are added exactly and rounded once. Floats are added in f64 (in f32 on a device without
// doubles), in an order that differs between devices but never between runs or thread counts.
FOV_API fov_status fov_sum(fov_queue *queue, const fov_image *src, const fov_image *dst);

#endif
