// What the tests of colour share, such as each space's textbook formulas, in doubles.
#ifndef FOV_TESTS_COLOR_REFERENCE_H
#define FOV_TESTS_COLOR_REFERENCE_H

#include "harness/harness.h"

// Whether the target is a device's twin without shuffles or doubles. These kernels use neither, so
// compiling them all again would show nothing.
static inline bool is_lesser_twin(const test_case *t)
{
    fov_device *whole;
    return !t->compile_only && fov_device_get(t->device->name, &whole) == FOV_OK &&
           whole != t->device;
}

// Of a host image, for formats other than video.
fov_image ref_convert_color(const fov_image *src, fov_color from, fov_color to, int channels);

#endif
