// From photographs to the input of a network.
#ifndef FOVEAL_PREPROCESS_H
#define FOVEAL_PREPROCESS_H

#include <foveal/resize.h>

// How an image comes to dst's size.
typedef enum fov_fit {
    FOV_FIT_STRETCH,
    // Resized in proportion until it covers dst, or to `shorter_side`, and cut about its centre.
    // Sizes and places are rounded as by torchvision's Resize and CenterCrop.
    FOV_FIT_CENTER_CROP,
    // Resized in proportion until it just fits, and centred on padding. Its size is rounded half to
    // even, and an odd pixel of padding goes right or below.
    FOV_FIT_LETTERBOX,
} fov_fit;

// A part of an image. All zeros means the whole.
typedef struct fov_crop {
    int32_t x, y, width, height;
} fov_crop;

// The point (x, y) of an image, before any crop, lands at (x * scale_x + offset_x, y * scale_y +
// offset_y) of dst. Whole numbers are the corners of pixels, as they are for boxes.
typedef struct fov_fit_mapping {
    double scale_x, scale_y, offset_x, offset_y;
} fov_fit_mapping;

typedef struct fov_preprocess_params {
    size_t size;  // Set by FOV_PARAMS.
    fov_fit fit;
    fov_interpolation interpolation;  // FOV_INTER_AREA is the one that does not alias.
    int shorter_side;                 // Only for FOV_FIT_CENTER_CROP.
    bool swap_rb;               // The first and third of three or four channels change places.
    double padding[4];          // A pixel of the images: in their range and their order.
    double scale;               // 0 means 1.
    double mean[4], std[4];     // In dst's order. A std of 0 means 1.
    const fov_crop *crops;      // NULL, or one for each image.
    fov_fit_mapping *mappings;  // NULL, or room for one for each image.
} fov_preprocess_params;

// Crops and fits each image, and writes (pixel * scale - mean) / std as planes, in one pass.
// The result is that of fov_resize and then those three steps in f32, with the same bits on every
// device.
//
// The `count` views may differ in size and may be batches; they have one depth. dst has one
// channel. Its batch is the planes of each image in turn, so without gaps it is NCHW. An image has
// as many planes as channels, 1 to 4; or else there are three planes, which repeat a grey image and
// leave alpha out.
//
// On a GPU, new sizes compile nothing and the host does not wait for the queue. There is one launch
// for each 65535 images. OpenCL must name every buffer, so it takes one for each 64 buffers.
//
// dst may not overlap an image. params may be NULL. Returns FOV_ERR_SHAPE if the channels do not
// suit dst's batch, FOV_ERR_DEPTH for other or unequal depths, and FOV_ERR_UNSUPPORTED past
// fov_resize's limits.
// Python: foveal.preprocess
// Depths: u8, u16, s16, f32 to f32, f16.
// OpenCV: As fov_resize.
FOV_API fov_status fov_preprocess(fov_queue *queue, const fov_image *images, int count,
                                  const fov_image *dst, const fov_preprocess_params *params);

#endif
