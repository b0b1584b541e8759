// Dense optical flow.
#include "flow.h"

#include <float.h>

BINDING(flow_dis, "a, b, order='bgr', dst=None",
        "The float32 field (height, width, 2), x then y, with a(p) = b(p + flow(p)).\n\n"
        "By Dense Inverse Search. a and b are uint8, of one shape, with 1, 3 or 4 channels.")
{
    static const char *const renamed[] = {"from", "a", "to", "b", "flow", "dst", NULL};
    call->renamed = renamed;

    fov_flow_dis_params params = {.size = sizeof params};
    const operand *a = arg_input(call, "a");
    const operand *b = arg_input(call, "b");
    params.order = arg_order(call, "order");
    operand *dst = arg_output(call, "dst");
    const size_2d size = {a->image.width, a->image.height};
    if (!args_end(call) || !output_sized(call, dst, size, 2, FOV_F32))
        return NULL;

    RUN(call, fov_flow_dis(call->queue, &a->image, &b->image, &dst->image, &params));
    return result(dst);
}

enum {
    CV_USE_INITIAL_FLOW = 4,
    CV_FARNEBACK_GAUSSIAN = 256,
};

int arg_count_from(py_call *call, const char *name, int least)
{
    const int count = arg_at_least(call, name, least);
    return count ? count : FOV_EXACTLY_ZERO;
}

fov_flow_farneback_params arg_farneback(py_call *call)
{
    fov_flow_farneback_params params = {.size = sizeof params};
    params.pyr_scale = arg_double(call, "pyr_scale");
    params.levels = arg_count_from(call, "levels", 0);
    params.winsize = arg_count_from(call, "winsize", 1);
    params.iterations = arg_count_from(call, "iterations", 0);
    params.poly_n = arg_count_from(call, "poly_n", 1);
    params.poly_sigma = arg_double(call, "poly_sigma");
    const int flags = arg_int(call, "flags");
    if (!call->failed && flags & ~(CV_USE_INITIAL_FLOW | CV_FARNEBACK_GAUSSIAN))
        fail(call, PyExc_ValueError,
             "flags: %d is not of OPTFLOW_USE_INITIAL_FLOW and OPTFLOW_FARNEBACK_GAUSSIAN", flags);
    params.use_initial_flow = flags & CV_USE_INITIAL_FLOW;
    params.gaussian = flags & CV_FARNEBACK_GAUSSIAN;
    // What cv2 makes of these zeros.
    if (params.pyr_scale == 0)
        params.levels = FOV_EXACTLY_ZERO;
    if (params.poly_sigma < FLT_EPSILON)
        params.poly_sigma = 0.3 * params.poly_n;
    return params;
}

BINDING(calcOpticalFlowFarneback,
        "prev, next, flow, pyr_scale, levels, winsize, iterations, poly_n, poly_sigma, flags",
        "The float32 field (height, width, 2), x then y, with prev(p) = next(p + flow(p)).")
{
    static const char *const renamed[] = {"from", "prev", "to", "next", NULL};
    call->renamed = renamed;

    const operand *prev = arg_input(call, "prev");
    const operand *next = arg_input(call, "next");
    operand *flow = arg_output(call, "flow");
    const fov_flow_farneback_params params = arg_farneback(call);
    if (!args_end(call))
        return NULL;
    if (params.use_initial_flow && !flow->object)
        return fail(call, PyExc_ValueError, "flow: is None, but OPTFLOW_USE_INITIAL_FLOW is set");
    if (!output_sized(call, flow, (size_2d){prev->image.width, prev->image.height}, 2, FOV_F32))
        return NULL;

    RUN(call, fov_flow_farneback(call->queue, &prev->image, &next->image, &flow->image, &params));
    return result(flow);
}
