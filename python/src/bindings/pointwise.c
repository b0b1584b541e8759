// Operations on each element by itself. A line gives cv2's name, the library's operation, what
// scalars mean (term.h), any further rules (step.h), the signature and the docstring.
#include "step.h"
#include "trace.h"

// clang-format off
POINTWISE(add, add, NUMBER_FILLS, 0, "src1, src2, dst=None, mask=None, dtype=-1",
          "src1 + src2, saturated. int32 wraps.")
POINTWISE(subtract, subtract, NUMBER_FILLS, 0, "src1, src2, dst=None, mask=None, dtype=-1",
          "src1 - src2, saturated. int32 wraps.")
POINTWISE(multiply, multiply, NUMBER_FILLS, 0, "src1, src2, dst=None, scale=1.0, dtype=-1",
          "scale * src1 * src2, saturated.")
POINTWISE(absdiff, absdiff, NUMBER_FILLS, 0, "src1, src2, dst=None", "abs(src1 - src2), saturated.")
POINTWISE(min, min, SINGLETON_FILLS, 0, "src1, src2, dst=None", "The lesser of src1 and src2.")
POINTWISE(max, max, SINGLETON_FILLS, 0, "src1, src2, dst=None", "The greater of src1 and src2.")

POINTWISE(addWeighted, add_weighted, SINGLETON_FILLS, 0,
          "src1, alpha, src2, beta, gamma, dst=None, dtype=-1",
          "src1 * alpha + src2 * beta + gamma, saturated.")
POINTWISE(scaleAdd, scale_add, NO_SCALARS, 0, "src1, alpha, src2, dst=None",
          "src1 * alpha + src2, saturated.")
POINTWISE(blendLinear, blend_linear, NO_SCALARS, ENDS_IN_WEIGHTS,
          "src1, src2, weights1, weights2, dst=None",
          "(src1 * weights1 + src2 * weights2) / (weights1 + weights2 + 1e-5), for any dtype.")
POINTWISE(convertScaleAbs, scale_abs, NO_SCALARS, GIVES_U8, "src, dst=None, alpha=1.0, beta=0.0",
          "abs(src * alpha + beta), saturated to uint8.")

POINTWISE(accumulate, accumulate, NO_SCALARS, ACCUMULATES, "src, dst, mask=None", "dst += src.")
POINTWISE(accumulateSquare, accumulate_square, NO_SCALARS, ACCUMULATES, "src, dst, mask=None",
          "dst += src * src.")
POINTWISE(accumulateProduct, accumulate_product, NO_SCALARS, ACCUMULATES,
          "src1, src2, dst, mask=None", "dst += src1 * src2.")
POINTWISE(accumulateWeighted, accumulate_weighted, NO_SCALARS, ACCUMULATES,
          "src, dst, alpha, mask=None", "dst = (1 - alpha) * dst + alpha * src.")

POINTWISE(copyTo, assign, NO_SCALARS, 0, "src, mask, dst=None",
          "Copies src to dst where mask is not 0, or everywhere if it is None.")
POINTWISE(bitwise_not, bitwise_not, NO_SCALARS, 0, "src, dst=None, mask=None",
          "~src, on the elements' bits.")
POINTWISE(bitwise_and, bitwise_and, SINGLETON_FILLS, 0, "src1, src2, dst=None, mask=None",
          "src1 & src2, on the elements' bits.")
POINTWISE(bitwise_or, bitwise_or, SINGLETON_FILLS, 0, "src1, src2, dst=None, mask=None",
          "src1 | src2, on the elements' bits.")
POINTWISE(bitwise_xor, bitwise_xor, SINGLETON_FILLS, 0, "src1, src2, dst=None, mask=None",
          "src1 ^ src2, on the elements' bits.")
POINTWISE(inRange, in_range, SINGLETON_FILLS, FIRST_IS_IMAGE | GIVES_U8 | GIVES_ONE_CHANNEL,
          "src, lowerb, upperb, dst=None",
          "255 where lowerb <= src <= upperb in all channels, and 0 elsewhere.")

POINTWISE(exp, exp, NO_SCALARS, FLOATS_ONLY, "src, dst=None", "e to the power of src.")
POINTWISE(log, log, NO_SCALARS, FLOATS_ONLY, "src, dst=None", "The natural logarithm of src.")
POINTWISE(sqrt, sqrt, NO_SCALARS, FLOATS_ONLY, "src, dst=None", "The square root of src.")
POINTWISE(pow, pow, NO_SCALARS, 0, "src, power, dst=None", "src to this power, saturated.")
POINTWISE(magnitude, magnitude, NO_SCALARS, FLOATS_ONLY, "x, y, magnitude=None",
          "sqrt(x * x + y * y), without overflow on the way.")
POINTWISE(phase, phase, NO_SCALARS, FLOATS_ONLY, "x, y, angle=None, angleInDegrees=False",
          "The angle of (x, y), from 0 to just under a full turn.")
// clang-format on

BINDING(divide, "src1=None, src2=None, dst=None, scale=1.0, dtype=-1",
        "src1 * scale / src2, saturated, or without src1 scale / src2.\n\n"
        "Where src2 is 0, an integer result is 0.")
{
    static recipe own = {"divide", NUMBER_FILLS};
    step asked;
    start_step(&asked, &own);
    PyObject *dividend = arg_optional(call, "src1"), *one = NULL;
    PyObject *divisor = arg_required(call, "src2");
    asked.dst = arg_optional(call, "dst");
    asked.numbers[0] = arg_double_or(call, "scale", 1);
    asked.depth = arg_cv_depth(call, "dtype");
    if (!args_end(call))
        return NULL;
    if (!dividend && call->positional_count > 0)
        return fail_for_type(call, "src1", Py_None, "an image or a scalar");
    if (!dividend)
        dividend = one = PyLong_FromLong(1);
    add_term(&asked, "src1", dividend);
    add_term(&asked, "src2", divisor);
    PyObject *quotient = dividend ? run_step(call, &asked) : NULL;
    Py_XDECREF(one);
    return quotient;
}

BINDING(compare, "src1, src2, cmpop, dst=None",
        "255 in each channel where the comparison, such as CMP_GT, holds, and 0 elsewhere.")
{
    static recipe by_constant[] = {
        {"equal", FIRST_FILLS, GIVES_U8},         {"greater", FIRST_FILLS, GIVES_U8},
        {"greater_equal", FIRST_FILLS, GIVES_U8}, {"less", FIRST_FILLS, GIVES_U8},
        {"less_equal", FIRST_FILLS, GIVES_U8},    {"not_equal", FIRST_FILLS, GIVES_U8},
    };
    PyObject *src1 = arg_required(call, "src1");
    PyObject *src2 = arg_required(call, "src2");
    const int comparison = arg_int(call, "cmpop");
    PyObject *dst = arg_optional(call, "dst");
    if (!args_end(call))
        return NULL;
    if (comparison < 0 || comparison >= COUNT_OF(by_constant))
        return fail(call, PyExc_ValueError, "cmpop: %d is none of the CMP_ constants", comparison);

    step asked;
    start_step(&asked, &by_constant[comparison]);
    add_term(&asked, "src1", src1);
    add_term(&asked, "src2", src2);
    asked.dst = dst;
    return run_step(call, &asked);
}

BINDING(convert, "src, dtype, alpha=1.0, beta=0.0, dst=None",
        "saturate(src * alpha + beta) as dtype: OpenCV's convertTo.\n\n"
        "Integers round half to even, and NaN becomes 0. dst may be src.")
{
    static recipe own = {"convert", NO_SCALARS, KEEPS_AXES};
    step asked;
    start_step(&asked, &own);
    add_term(&asked, "src", arg_required(call, "src"));
    asked.depth = (int)arg_dtype(call, "dtype");
    asked.numbers[0] = arg_double_or(call, "alpha", 1);
    asked.numbers[1] = arg_double_or(call, "beta", 0);
    asked.dst = arg_optional(call, "dst");
    return args_end(call) ? run_step(call, &asked) : NULL;
}

BINDING(set_to, "dst, value, mask=None",
        "Fills dst where mask is not 0, and returns it: OpenCV's setTo.\n\n"
        "value is a number for all channels, or a tuple with one for each.")
{
    static recipe own = {"assign", NUMBER_FILLS};
    step asked;
    start_step(&asked, &own);
    term dst = {"dst", arg_required(call, "dst")};
    add_term(&asked, "value", arg_required(call, "value"));
    asked.mask.given = arg_optional(call, "mask");
    if (!args_end(call) || !read_term(call, &dst) ||
        !read_term_beside(call, asked.terms, &dst, own.scalars) || !read_term(call, &asked.mask))
        return NULL;
    if (asked.terms[0].kind != TERM_SCALAR)
        return fail(call, PyExc_TypeError, "value: must be a number, or one for each channel");
    asked.dst = dst.given;
    asked.depth = (int)dst.form.depth;
    return finish_step(call, &asked, &dst);
}

BINDING(LUT, "src, lut, dst=None",
        "lut[src]. lut has 256 entries for 8-bit src and 65536 for 16-bit, which is read as "
        "unsigned.")
{
    static const char *const renamed[] = {"table", "lut", "dst", "dst", NULL};
    call->renamed = renamed;
    term src = {"src", arg_required(call, "src")}, lut = {"lut", arg_required(call, "lut")};
    PyObject *given_dst = arg_optional(call, "dst");
    if (!args_end(call) || !read_term(call, &src))
        return NULL;
    if (src.kind == TERM_TRACED || is_traced(lut.given) || (given_dst && is_traced(given_dst)))
        return trace_lookup(call, &src, &lut, given_dst);

    fov_image table;
    if (!read_table(call, lut.name, lut.given, &table))
        return NULL;
    operand *dst = to_output(call, "dst", given_dst);
    if (call->failed || !output_as_cv2(call, dst, src.pixels, src.form.channels, table.depth))
        return NULL;
    RUN_OVER(call, &dst->image,
             fov_lookup(call->queue, &src.pixels->image, &table, &dst->image, NULL));
    return result(dst);
}
