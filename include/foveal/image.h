// Images: views of pixels in a buffer or in the caller's memory.
#ifndef FOVEAL_IMAGE_H
#define FOVEAL_IMAGE_H

#include <foveal/buffer.h>

// Numbered as OpenCV's depths.
typedef enum fov_depth {
    FOV_U8,
    FOV_S8,
    FOV_U16,
    FOV_S16,
    FOV_S32,
    FOV_F32,
    FOV_F64,
    FOV_F16,
} fov_depth;

// Which of the first three channels is red. A fourth is alpha.
typedef enum fov_channel_order {
    FOV_ORDER_BGR,  // As OpenCV.
    FOV_ORDER_RGB,
} fov_channel_order;

#define FOV_MAX_CHANNELS 512

// A view of `batch` images with interleaved channels. Copying the struct copies no pixels and takes
// no reference. No operation reads or writes outside the view that it is given.
// Offsets and strides are in bytes and multiples of the element size; strides may be negative.
typedef struct fov_image {
    fov_buffer *buffer;  // NULL for the caller's own host memory, at `host`.
    void *host;          // Used only without a buffer.
    int64_t offset;      // From the start of the buffer, or from `host`, to the first pixel.
    int64_t row_stride;
    int64_t batch_stride;
    int32_t width, height, channels, batch;  // Each at least 1.
    fov_depth depth;
} fov_image;

// 0 and "?" for a value that is no depth.
FOV_API size_t fov_depth_size(fov_depth depth);
FOV_API const char *fov_depth_name(fov_depth depth);

// A view of the caller's host memory. A row_stride of 0 means rows without gaps.
FOV_API fov_image fov_image_wrap(void *pixels, int width, int height, int channels, fov_depth depth,
                                 int64_t row_stride);

// New uninitialised images without gaps, in a buffer whose reference the caller drops with
// fov_image_release. A NULL device is the CPU.
FOV_API fov_status fov_image_create(fov_device *device, int width, int height, int channels,
                                    fov_depth depth, fov_image *image);
FOV_API fov_status fov_image_create_batch(fov_device *device, int width, int height, int channels,
                                          fov_depth depth, int batch, fov_image *image);

// Drops the reference to the image's buffer, if any, and zeroes the struct.
FOV_API void fov_image_release(fov_image *image);

// Views of a rectangle of every image in the batch, and of one image. view may be image.
FOV_API fov_status fov_image_crop(const fov_image *image, int x, int y, int width, int height,
                                  fov_image *view);
FOV_API fov_status fov_image_select(const fov_image *image, int index, fov_image *view);

FOV_API fov_device *fov_image_device(const fov_image *image);

// The address of the first pixel, or NULL if the image is not in host memory.
FOV_API void *fov_image_pixels(const fov_image *image);

// Copies between views of one shape and depth, each in host memory or on the queue's device: this
// is upload and download too. Host memory is done with when the call returns.
FOV_API fov_status fov_copy(fov_queue *queue, const fov_image *src, const fov_image *dst);

#endif
