// Gaussian pyramids.
#include "binding.h"

static PyObject *resample(py_call *call, bool goes_up)
{
    const fov_image *src = &arg_input(call, "src")->image;
    operand *dst = arg_output(call, "dst");
    size_2d size = arg_optional_size(call, "dstsize");
    const fov_pyramid_params params = {sizeof params, arg_border(call, "borderType")};
    if (!args_end(call))
        return NULL;
    if (goes_up && params.border != FOV_BORDER_DEFAULT && params.border != FOV_BORDER_REFLECT_101)
        return fail(call, PyExc_ValueError, "borderType: must be BORDER_DEFAULT");

    if (size.width == 0 && size.height == 0)
        size = goes_up ? (size_2d){(int)(2U * src->width), (int)(2U * src->height)}
                       : (size_2d){src->width - src->width / 2, src->height - src->height / 2};
    if (size.width < 1 || size.height < 1)
        return fail(call, PyExc_ValueError, "dstsize: %dx%d is empty", size.width, size.height);
    if (!output_sized(call, dst, size, src->channels, src->depth))
        return NULL;
    call->renamed =
        (const char *const[]){"border", "borderType", "dst", dst->is_new ? "dstsize" : "dst", NULL};
    RUN(call, goes_up ? fov_pyramid_up(call->queue, src, &dst->image)
                      : fov_pyramid_down(call->queue, src, &dst->image, &params));
    return result(dst);
}

BINDING(pyrDown, "src, dst=None, dstsize=(0, 0), borderType=4", "src blurred and halved.")
{
    return resample(call, false);
}

BINDING(pyrUp, "src, dst=None, dstsize=(0, 0), borderType=4", "src doubled and blurred.")
{
    return resample(call, true);
}
