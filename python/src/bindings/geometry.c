// Operations that resample an image.
#include "bindings/geometry.h"

#include <math.h>

const choice interpolations[] = {
    {"INTER_LINEAR", FOV_INTER_LINEAR, .cv_constant = 1},
    {"INTER_NEAREST", FOV_INTER_NEAREST, .cv_constant = 0},
    {"INTER_NEAREST_EXACT", FOV_INTER_NEAREST_EXACT, .cv_constant = 6},
    {"INTER_CUBIC", FOV_INTER_CUBIC, .cv_constant = 2},
    {"INTER_AREA", FOV_INTER_AREA, .cv_constant = 3},
    {"INTER_LANCZOS4", FOV_INTER_LANCZOS4, .cv_constant = 4},
    {0},
};

// Rounds half to even, as cv2. Gives 0 for a length that no image can have.
static int scaled_length(int length, double factor)
{
    const double scaled = rint(length * factor);
    return scaled >= 1 && scaled <= INT32_MAX ? (int)scaled : 0;
}

BINDING(resize, "src, dsize, dst=None, fx=0.0, fy=0.0, interpolation=1",
        "src resampled to dsize, which is (width, height).\n\n"
        "If dsize is None or (0, 0), src is scaled by fx and fy instead.")
{
    fov_resize_params params = {.size = sizeof params};
    const operand *src = arg_input(call, "src");
    size_2d size = arg_size(call, "dsize");
    operand *dst = arg_output(call, "dst");
    const double fx = arg_double(call, "fx", 0);
    const double fy = arg_double(call, "fy", 0);
    params.interpolation = arg_cv_choice(call, "interpolation", interpolations);
    if (!args_end(call))
        return NULL;

    if (is_empty(size)) {
        size = (size_2d){scaled_length(src->image.width, fx), scaled_length(src->image.height, fy)};
        params.scale_x = fx;
        params.scale_y = fy;
    }
    if (is_empty(size))
        return fail(call, PyExc_ValueError, "dsize: is empty, and fx and fy give no size either");
    if (!output_sized(call, dst, size, src->image.channels, src->image.depth))
        return NULL;

    RUN(call, fov_resize(call->queue, &src->image, &dst->image, &params));
    return result(dst);
}
