// Integral images.
#include "binding.h"

// As in cv2, CV_8U means the default too.
static fov_depth arg_sum_depth(py_call *call, const char *name, fov_depth fallback)
{
    const int depth = arg_cv_depth(call, name);
    return depth > 0 ? (fov_depth)depth : fallback;
}

static fov_depth default_sum_depth(const operand *src)
{
    return src->image.depth == FOV_U8 ? FOV_S32 : FOV_F64;
}

static bool output_sum(py_call *call, operand *sum, const operand *src, fov_depth depth)
{
    const fov_image *image = &src->image;
    if (image->width == INT32_MAX || image->height == INT32_MAX)
        return fail(call, PyExc_ValueError, "src: its integral would have an axis of 2^31");
    return output_sized(call, sum, (size_2d){image->width + 1, image->height + 1}, image->channels,
                        depth);
}

BINDING(integral, "src, sum=None, sdepth=-1",
        "The sum of src above and left of each corner of its pixels.\n\n"
        "It is int32, which wraps, for uint8, and otherwise float64, unless sdepth says otherwise.")
{
    const operand *src = arg_input(call, "src");
    operand *sum = arg_output(call, "sum");
    const fov_depth depth = arg_sum_depth(call, "sdepth", default_sum_depth(src));
    if (!args_end(call) || !output_sum(call, sum, src, depth))
        return NULL;
    RUN(call, fov_integral(call->queue, &src->image, &sum->image, NULL));
    return result(sum);
}

BINDING(integral2, "src, sum=None, sqsum=None, sdepth=-1, sqdepth=-1",
        "The integrals of src and of its squares, which are float64 unless sqdepth says otherwise.")
{
    const operand *src = arg_input(call, "src");
    operand *sum = arg_output(call, "sum");
    operand *sqsum = arg_output(call, "sqsum");
    const fov_depth depth = arg_sum_depth(call, "sdepth", default_sum_depth(src));
    const fov_depth square_depth = arg_sum_depth(call, "sqdepth", FOV_F64);
    if (!args_end(call) || !output_sum(call, sum, src, depth) ||
        !output_sum(call, sqsum, src, square_depth))
        return NULL;
    RUN(call, fov_integral(call->queue, &src->image, &sum->image, &sqsum->image));
    return PyTuple_Pack(2, sum->object, sqsum->object);
}
