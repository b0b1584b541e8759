// Resizing.
#include "bindings/resize.h"

#include "trace.h"

const choice interpolations[] = {
    {"INTER_LINEAR", FOV_INTER_LINEAR, .cv_constant = 1},
    {"INTER_NEAREST", FOV_INTER_NEAREST, .cv_constant = 0},
    {"INTER_NEAREST_EXACT", FOV_INTER_NEAREST_EXACT, .cv_constant = 6},
    {"INTER_CUBIC", FOV_INTER_CUBIC, .cv_constant = 2},
    {"INTER_AREA", FOV_INTER_AREA, .cv_constant = 3},
    {"INTER_LANCZOS4", FOV_INTER_LANCZOS4, .cv_constant = 4},
    {0},
};

BINDING(resize, "src, dsize, dst=None, fx=0.0, fy=0.0, interpolation=1",
        "src resampled to dsize, which is (width, height).\n\n"
        "If dsize is None or (0, 0), src is scaled by fx and fy instead.")
{
    term src = {"src", arg_required(call, "src")};
    read_term(call, &src);
    resizing how = {arg_size(call, "dsize"), {sizeof how.params}};
    PyObject *given_dst = arg_optional(call, "dst");
    const double fx = arg_double_or(call, "fx", 0);
    const double fy = arg_double_or(call, "fy", 0);
    how.params.interpolation = arg_cv_choice(call, "interpolation", interpolations);
    if (!args_end(call))
        return NULL;

    const bool by_scales = is_empty(how.size);
    if (by_scales)
        how = (resizing){.params = {sizeof how.params, how.params.interpolation, fx, fy}};
    const bool is_fused = src.kind == TERM_TRACED || (given_dst && is_traced(given_dst));
    const size_2d size = is_fused ? how.size : resized_size(&how, &src.pixels->image);
    if (is_fused ? by_scales && !(fx > 0 && fy > 0) : is_empty(size))
        return fail(call, PyExc_ValueError, "dsize: is empty, and fx and fy give no size either");
    if (is_fused)
        return trace_resize(call, &src, &how, given_dst);

    const fov_image *pixels = &src.pixels->image;
    operand *dst = to_output(call, "dst", given_dst);
    if (call->failed || !output_sized(call, dst, size, pixels->channels, pixels->depth))
        return NULL;
    RUN(call, fov_resize(call->queue, pixels, &dst->image, &how.params));
    return result(dst);
}
