#include "ops/resize/resize.h"

#include "core/check.h"

#include <foveal/geometry.h>

#include <float.h>

#define BLENDED_DEPTHS                                                                             \
    (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_U16) | DEPTH_BIT(FOV_S16) | DEPTH_BIT(FOV_F32) |            \
     DEPTH_BIT(FOV_F64))

// Offsets within a row then fit in 32 bits, margins included.
#define MAX_LENGTH (1 << 26)

static bool is_nearest(fov_interpolation interpolation)
{
    return interpolation == FOV_INTER_NEAREST || interpolation == FOV_INTER_NEAREST_EXACT;
}

static fov_status check_length(const fov_image *image, const char *name)
{
    if ((int64_t)image->width * image->channels > MAX_LENGTH || image->height > MAX_LENGTH)
        return FAIL(FOV_ERR_UNSUPPORTED, "%s: has over 2^26 rows, or elements in a row", name);
    return FOV_OK;
}

static fov_status check_scale(double scale, const char *name, int inputs, int outputs)
{
    if (!(scale >= 0) || isinf(scale))
        return FAIL(FOV_ERR_ARGUMENT, "params: %s is %g, but must be positive or 0", name, scale);
    if (scale > 0 && rint(inputs * scale) != outputs)
        return FAIL(FOV_ERR_SHAPE, "dst: %s of %g makes %d pixels into %.0f, not %d", name, scale,
                    inputs, rint(inputs * scale), outputs);
    return FOV_OK;
}

static fov_status check(const fov_queue *queue, const fov_image *src, const fov_image *dst,
                        const fov_resize_params *options)
{
    if ((unsigned)options->interpolation > FOV_INTER_LANCZOS4)
        return FAIL(FOV_ERR_ARGUMENT, "params: %d is not an interpolation",
                    (int)options->interpolation);
    TRY(fov_check_input(queue, src, "src"));
    TRY(fov_check_output(queue, dst, "dst"));
    TRY(check_length(src, "src"));
    TRY(check_length(dst, "dst"));
    if (!is_nearest(options->interpolation)) {
        TRY(fov_check_depth(src, "src", BLENDED_DEPTHS));
        if (src->depth == FOV_F64)
            TRY(fov_device_require_f64(fov_queue_device(queue), "src"));
    }
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(src->depth)));
    TRY(fov_check_shape(dst, "dst", dst->width, dst->height, src->channels, src->batch));
    TRY(check_scale(options->scale_x, "scale_x", src->width, dst->width));
    TRY(check_scale(options->scale_y, "scale_y", src->height, dst->height));
    return fov_check_apart_or_same(dst, "dst", src, "src");
}

static resize_axis axis_between(int inputs, int outputs, double scale)
{
    return (resize_axis){scale > 0 ? scale : (double)outputs / inputs, inputs, outputs};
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
    const int channels = plan->src->channels;
    return halves(plan) && !fov_depth_is_float(plan->src->depth) && channels != 2 && channels <= 4;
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
    if (rounds_ties_up(plan) && plan->src->depth == FOV_U8 &&
        2 * plan->x.outputs <= plan->x.inputs && 2 * plan->y.outputs <= plan->y.inputs)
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
    if (plan->src->depth != FOV_U8 || axis_averages(&plan->x) || axis_averages(&plan->y))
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
                          .channels = plan->src->channels,
                          .batch = plan->src->batch,
                          .taps_x = x->taps,
                          .taps_y = y->taps,
                          .gain = 1,
                          .whole_width = x->outputs,
                          .whole_height = y->outputs};
    if (x->filter == FILTER_BLOCK) {
        shape.gain = 1 / ((float)x->taps * (float)y->taps);
        shape.bias = rounds_ties_up(plan) ? 0.125F : 0;  // Half the gap between two means.
        shape.whole_width = MIN_OF(x->outputs, x->inputs / x->taps);
        shape.whole_height = MIN_OF(y->outputs, y->inputs / y->taps);
    }
    return shape;
}

static resize_plan make_plan(const fov_image *src, const fov_image *dst,
                             const fov_resize_params *options)
{
    resize_plan plan = {src, dst, .x = axis_between(src->width, dst->width, options->scale_x),
                        .y = axis_between(src->height, dst->height, options->scale_y)};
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

fov_status fov_resize(fov_queue *queue, const fov_image *src, const fov_image *dst,
                      const fov_resize_params *params)
{
    fov_resize_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    TRY(check(queue, src, dst, &options));
    if (src->width == dst->width && src->height == dst->height)
        return fov_copy(queue, src, dst);

    const resize_plan plan = make_plan(src, dst, &options);
    return fov_queue_is_cpu(queue) ? ISA_PICK(fov_resize_cpu)(&plan) : fov_resize_gpu(queue, &plan);
}
