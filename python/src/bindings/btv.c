// The steps of BTV-L1 super-resolution.
#include "binding.h"

static bool output_enlarged(py_call *call, operand *dst, const operand *src, int scale)
{
    if (scale < 1 || src->image.width > INT_MAX / scale || src->image.height > INT_MAX / scale) {
        fail(call, PyExc_ValueError, "scale: %d is under 1, or too large for this image", scale);
        return false;
    }
    operand model = {.image = src->image, .axes = src->axes < 2 ? 2 : src->axes};
    model.image.width *= scale;
    model.image.height *= scale;
    return output_like(call, dst, &model, FOV_F32);
}

BINDING(motion_map, "flow, scale=1, dst=None",
        "The map p + scale * flow(p) for cv.remap, with the float32 flow enlarged by bicubic.")
{
    static const char *const renamed[] = {"map", "dst", NULL};
    call->renamed = renamed;

    const operand *flow = arg_input(call, "flow");
    const int scale = arg_int_or(call, "scale", 1);
    operand *dst = arg_output(call, "dst");
    if (!args_end(call) || !output_enlarged(call, dst, flow, scale))
        return NULL;
    RUN(call, fov_motion_map(call->queue, &flow->image, &dst->image));
    return result(dst);
}

BINDING(upscale_with_zeros, "src, scale, dst=None",
        "A float32 image with src at [::scale, ::scale], and zeros between.")
{
    const operand *src = arg_input(call, "src");
    const int scale = arg_int(call, "scale");
    operand *dst = arg_output(call, "dst");
    if (!args_end(call) || !output_enlarged(call, dst, src, scale))
        return NULL;
    RUN(call, fov_upscale_with_zeros(call->queue, &src->image, &dst->image));
    return result(dst);
}

BINDING(sign_of_difference, "a, b, dst=None",
        "1 where a > b, -1 where a < b, and otherwise 0, in float32.")
{
    const operand *a = arg_input(call, "a");
    const operand *b = arg_input(call, "b");
    operand *dst = arg_output(call, "dst");
    if (!args_end(call) || !output_like(call, dst, a, FOV_F32))
        return NULL;
    RUN(call, fov_sign_of_difference(call->queue, &a->image, &b->image, &dst->image));
    return result(dst);
}

BINDING(btv_gradient, "src, kernel_size=7, alpha=0.7, dst=None",
        "The gradient of each float32 channel's bilateral total variation, as OpenCV takes it.")
{
    const operand *src = arg_input(call, "src");
    const int kernel_size = arg_int_or(call, "kernel_size", 7);
    const double alpha = arg_double_or(call, "alpha", 0.7);
    operand *dst = arg_output(call, "dst");
    if (!args_end(call) || !output_like(call, dst, src, FOV_F32))
        return NULL;
    RUN(call, fov_btv_gradient(call->queue, &src->image, kernel_size, alpha, &dst->image));
    return result(dst);
}
