// What the tests of layout share.
#ifndef FOV_TESTS_LAYOUT_PIXELS_H
#define FOV_TESTS_LAYOUT_PIXELS_H

#include "harness/harness.h"

#include <string.h>

// A depth of each size: the operations know no more of it.
#define EACH_SIZE (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_F16) | DEPTH_BIT(FOV_F32) | DEPTH_BIT(FOV_F64))

static inline uint8_t *pixel_at(const fov_image *image, int index, int x, int y)
{
    return fov_row(image, index, y) + x * fov_pixel_bytes(image);
}

#define FOR_EACH_PIXEL(image, index, x, y)                                                         \
    for (int index = 0; index < (image).batch; index++)                                            \
        for (int y = 0; y < (image).height; y++)                                                   \
            for (int x = 0; x < (image).width; x++)

// Any bits at all, signalling NaNs too.
static inline fov_image random_bytes(test_case *t, shape size, fov_depth depth)
{
    fov_image image = host_image(size, depth);
    size.width *= (int)depth_bytes(depth);
    image.host = random_image(t, size, FOV_U8).host;
    return image;
}

// `expected` is packed.
#define expect_bytes(t, got, expected) expect_bytes_at(__FILE__, __LINE__, t, got, expected)
static inline void expect_bytes_at(const char *file, int line, test_case *t, const fov_image *got,
                                   const fov_image *expected)
{
    const fov_image result = fetch(t, got);
    if (t->compile_only || !memcmp(result.host, expected->host, (size_t)fov_image_bytes(got)))
        return;
    FOR_EACH_PIXEL(result, index, x, y)
    if (memcmp(pixel_at(&result, index, x, y), pixel_at(expected, index, x, y),
               (size_t)fov_pixel_bytes(got)) != 0)
        fail_at(file, line, "pixel (%d, %d) of image %d of %dx%dx%d %s is wrong", x, y, index,
                got->width, got->height, got->channels, fov_depth_name(got->depth));
}

// Wide enough for whole vectors and tiles more often than random_shape, and now and then a multiple
// of 32, which aligned views need.
static inline shape random_layout_shape(test_case *t, int max_channels)
{
    shape size = random_shape(t, max_channels);
    if (size.width <= 70) {
        size.width *= random_int(t, 1, 4);
        size.height *= random_int(t, 1, 5);
    } else {
        size.width /= size.channels;
    }
    if (random_int(t, 0, 3) == 0)
        size.width = ROUND_UP(size.width, 32);
    return size;
}

static inline void release_image(void *image)
{
    fov_image_release(image);
}

// Without gaps, and at the start of a buffer.
static inline fov_image packed_of(test_case *t, const fov_image *pixels)
{
    fov_image *image = scratch(sizeof *image);
    REQUIRE_OK(fov_image_create_batch(t->device, pixels->width, pixels->height, pixels->channels,
                                      pixels->depth, pixels->batch, image));
    defer(release_image, image);
    REQUIRE_OK(fov_copy(t->queue, pixels, image));
    return *image;
}

// Every third round's views are packed, which lets kernels do without shifts.
static inline fov_image view_of(test_case *t, const fov_image *pixels)
{
    return t->round % 3 == 2 ? packed_of(t, pixels) : roi_of(t, pixels);
}

static inline fov_image output_view(test_case *t, shape size, fov_depth depth)
{
    const fov_image noise = random_bytes(t, size, depth);
    return view_of(t, &noise);
}

#endif
