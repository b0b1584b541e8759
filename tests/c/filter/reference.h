// What the tests of filters and pyramids share: a bordered image as plain arithmetic, and layouts.
#ifndef FOV_TESTS_FILTER_REFERENCE_H
#define FOV_TESTS_FILTER_REFERENCE_H

#include "harness/harness.h"

#include <math.h>
#include <stdlib.h>

#define FILTERED_DEPTHS                                                                            \
    (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_U16) | DEPTH_BIT(FOV_S16) | DEPTH_BIT(FOV_F32) |            \
     DEPTH_BIT(FOV_F64))

// Folds one step at a time. Gives -1 for the constant.
static inline int fold(int at, int length, fov_border border)
{
    while (at < 0 || at >= length) {
        const int shared = border == FOV_BORDER_REFLECT_101;
        if (border == FOV_BORDER_CONSTANT)
            return -1;
        if (border == FOV_BORDER_REPLICATE || length == 1)
            at = at < 0 ? 0 : length - 1;
        else if (border == FOV_BORDER_WRAP)
            at += at < 0 ? length : -length;
        else
            at = at < 0 ? shared - 1 - at : 2 * length - 1 - shared - at;
    }
    return at;
}

typedef struct place {
    int index, y, x, channel;
} place;

static inline place place_of(const fov_image *image, int64_t element)
{
    const int64_t pixel = element / image->channels, row = pixel / image->width;
    return (place){(int)(row / image->height), (int)(row % image->height),
                   (int)(pixel % image->width), (int)(element % image->channels)};
}

static inline double element_at(const fov_image *image, place at)
{
    return get_element(image, (((int64_t)at.index * image->height + at.y) * image->width + at.x) *
                                      image->channels +
                                  at.channel);
}

static inline double bordered(const fov_image *image, place at, fov_border border, double constant)
{
    at.x = fold(at.x, image->width, border);
    at.y = fold(at.y, image->height, border);
    return at.x < 0 || at.y < 0 ? constant : element_at(image, at);
}

// Every third round has several tiles and strips, and every other one the aligned rows that GPUs
// have kernels of their own for.
static inline shape filtered_shape(test_case *t)
{
    static const int channels[] = {1, 3, 4, 1, 3, 2, 5};
    shape size = random_shape(t, 1);
    size.channels = channels[random_int(t, 0, COUNT_OF(channels) - 1)];
    if (t->round % 3 == 0)
        size = (shape){random_int(t, 520, 700) / size.channels, random_int(t, 34, 40),
                       size.channels, 1};
    size.width = t->round % 2 ? size.width : ROUND_UP(size.width, 16);
    return size;
}

static inline fov_image aligned_or_not(test_case *t, const fov_image *pixels)
{
    return t->round % 2 ? roi_of(t, pixels) : aligned_roi_of(t, pixels);
}

// Each round is another kernel, so a slow compiler gets one round of u8 and one of f32.
static inline bool is_spared(const test_case *t, int for_bytes, int for_floats)
{
    return wants_few_kernels(t) && t->round != (t->depth == FOV_U8    ? for_bytes
                                                : t->depth == FOV_F32 ? for_floats
                                                                      : -1);
}

#endif
