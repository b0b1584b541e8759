#include "ops/resize/resize.h"

#include "ops/images.h"

static fov_status check_scale(double scale, const char *name)
{
    if (!(scale >= 0) || isinf(scale))
        return FAIL(FOV_ERR_ARGUMENT, "%s: is %g, but must be positive or 0", name, scale);
    return FOV_OK;
}

static fov_status check_scale_fits(double scale, const char *name, int inputs, int outputs)
{
    if (scale > 0 && rint(inputs * scale) != outputs)
        return FAIL(FOV_ERR_SHAPE, "dst: %s of %g makes %d pixels into %.0f, not %d", name, scale,
                    inputs, rint(inputs * scale), outputs);
    return FOV_OK;
}

fov_status fov_resize_check_params(const fov_resize_params *options)
{
    if ((unsigned)options->interpolation > FOV_INTER_LANCZOS4)
        return FAIL(FOV_ERR_ARGUMENT, "interpolation: %d is not an interpolation",
                    (int)options->interpolation);
    TRY(check_scale(options->scale_x, "scale_x"));
    return check_scale(options->scale_y, "scale_y");
}

fov_status fov_resize_check_depth(const fov_image *src, const char *name,
                                  fov_interpolation interpolation)
{
    return is_nearest(interpolation) ? FOV_OK : fov_check_depth(src, name, USUAL_DEPTHS);
}

fov_status fov_resize_check_source(const fov_queue *queue, const fov_image *src, const char *name,
                                   int width, int height, const fov_resize_params *options)
{
    TRY(fov_check_length(src->width, src->height, src->channels, name));
    TRY(fov_check_length(width, height, src->channels, "dst"));
    TRY(fov_resize_check_depth(src, name, options->interpolation));
    if (src->depth == FOV_F64 && !is_nearest(options->interpolation))
        TRY(fov_device_require_f64(fov_queue_device(queue), name));
    TRY(check_scale_fits(options->scale_x, "scale_x", src->width, width));
    return check_scale_fits(options->scale_y, "scale_y", src->height, height);
}

fov_status fov_resize(fov_queue *queue, const fov_image *src, const fov_image *dst,
                      const fov_resize_params *params)
{
    fov_resize_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    TRY(fov_resize_check_params(&options));
    TRY(fov_check_input(queue, src, "src"));
    TRY(fov_check_output(queue, dst, "dst"));
    TRY(fov_resize_check_source(queue, src, "src", dst->width, dst->height, &options));
    TRY(fov_check_all_but_size(dst, src));
    TRY(fov_check_apart_or_same(dst, "dst", src, "src"));
    if (src->width == dst->width && src->height == dst->height)
        return fov_copy(queue, src, dst);

    const resize_plan plan = fov_resize_plan(src, (resize_span){dst->width, 0, dst->width},
                                             (resize_span){dst->height, 0, dst->height}, &options);
    return fov_queue_is_cpu(queue) ? fov_resize_cpu(&plan, dst) : fov_resize_gpu(queue, &plan, dst);
}
