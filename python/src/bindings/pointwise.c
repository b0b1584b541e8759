// Operations on each element by itself.
#include "binding.h"

BINDING(convert, "src, dtype, alpha=1.0, beta=0.0, dst=None",
        "saturate(src * alpha + beta) as dtype: OpenCV's convertTo.\n\n"
        "Integers round half to even, and NaN becomes 0. dst may be src.")
{
    const operand *src = arg_input(call, "src");
    const fov_depth depth = arg_dtype(call, "dtype");
    const double alpha = arg_double(call, "alpha", 1);
    const double beta = arg_double(call, "beta", 0);
    operand *dst = arg_output(call, "dst");
    if (!args_end(call) || !output_like(call, dst, src, depth))
        return NULL;

    RUN(call, fov_convert(call->queue, &src->image, alpha, beta, &dst->image, NULL));
    return result(dst);
}
