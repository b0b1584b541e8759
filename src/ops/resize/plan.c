// Chooses each axis's filter and the method of summing, as OpenCV does.
#include "ops/resize/resize.h"

#include <float.h>

static resize_axis axis_between(int inputs, resize_span span, double scale)
{
    return (resize_axis){scale > 0 ? scale : (double)span.length / inputs, inputs, span.count,
                         span.first, span.length};
}

static bool has_whole_step(const resize_axis *axis)
{
    return axis_step(axis) >= 1 && fabs(axis_step(axis) - rint(axis_step(axis))) < DBL_EPSILON;
}

static bool halves(const resize_plan *plan)
{
    return axis_step(&plan->x) == 2 && axis_step(&plan->y) == 2;
}

// OpenCV rounds a halved integer image's ties up for these channel counts, and else to even.
static bool rounds_ties_up(const resize_plan *plan)
{
    const int channels = plan->src.channels;
    return halves(plan) && !fov_depth_is_float(plan->src.depth) && channels != 2 && channels <= 4;
}

static axis_filter choose_filter(const resize_plan *plan, const resize_axis *axis,
                                 fov_interpolation interpolation)
{
    switch (interpolation) {
    case FOV_INTER_NEAREST: return FILTER_NEAREST;
    case FOV_INTER_NEAREST_EXACT: return FILTER_NEAREST_EXACT;
    case FOV_INTER_CUBIC: return FILTER_CUBIC;
    case FOV_INTER_LANCZOS4: return FILTER_LANCZOS4;
    default: break;
    }
    if (interpolation == FOV_INTER_LINEAR && !halves(plan))
        return FILTER_LINEAR;
    // Fixed point then gives the same answer as blocks, sooner.
    if (rounds_ties_up(plan) && plan->src.depth == FOV_U8 && 2 * plan->x.length <= plan->x.inputs &&
        2 * plan->y.length <= plan->y.inputs)
        return FILTER_HALVE;
    if (has_whole_step(&plan->x) && has_whole_step(&plan->y))
        return FILTER_BLOCK;
    // Each axis decides for itself. OpenCV stops averaging on both as soon as one grows.
    return axis_step(axis) > 1 ? FILTER_AREA_SHRINK : FILTER_AREA_GROW;
}

static int choose_method(const resize_plan *plan, fov_interpolation interpolation)
{
    if (is_nearest(interpolation))
        return METHOD_PICK;
    if (plan->src.depth != FOV_U8 || plan_averages(plan))
        return METHOD_FLOAT;
    return plan->x.taps == 2 ? METHOD_LINEAR : METHOD_FIXED;
}

static resize_shape describe_shape(const resize_plan *plan)
{
    const resize_axis *x = &plan->x, *y = &plan->y;
    resize_shape shape = {.src_width = x->inputs,
                          .src_height = y->inputs,
                          .dst_width = x->outputs,
                          .dst_height = y->outputs,
                          .channels = plan->src.channels,
                          .batch = plan->src.batch,
                          .taps_x = x->taps,
                          .taps_y = y->taps,
                          .gain = 1,
                          .whole_width = x->outputs,
                          .whole_height = y->outputs};
    if (x->filter == FILTER_BLOCK) {
        shape.gain = 1 / ((float)x->taps * (float)y->taps);
        shape.bias = rounds_ties_up(plan) ? 0.125F : 0;  // Half the gap between two means.
        shape.whole_width = MIN_OF(x->outputs, x->inputs / x->taps - x->skipped);
        shape.whole_height = MIN_OF(y->outputs, y->inputs / y->taps - y->skipped);
    }
    return shape;
}

resize_plan fov_resize_plan(const fov_image *src, resize_span across, resize_span down,
                            const fov_resize_params *options)
{
    static const fov_resize_params copying = {.interpolation = FOV_INTER_NEAREST};
    if (across.length == src->width && down.length == src->height)
        options = &copying;
    resize_plan plan = {*src, .x = axis_between(src->width, across, options->scale_x),
                        .y = axis_between(src->height, down, options->scale_y)};
    plan.y.is_vertical = true;
    plan.x.filter = choose_filter(&plan, &plan.x, options->interpolation);
    plan.y.filter = choose_filter(&plan, &plan.y, options->interpolation);
    plan.x.taps = fov_axis_taps(&plan.x);
    plan.y.taps = fov_axis_taps(&plan.y);
    plan.method = choose_method(&plan, options->interpolation);
    plan.x.fixed_point = plan.y.fixed_point =
        plan.method == METHOD_LINEAR || plan.method == METHOD_FIXED;
    plan.shape = describe_shape(&plan);
    return plan;
}
