#include "ops/integral/integral.h"

#include "ops/images.h"

#include <foveal/integral.h>

static unsigned sum_depths(fov_depth source)
{
    return DEPTH_BIT(FOV_F64) | (source == FOV_U8 || source == FOV_F32 ? DEPTH_BIT(FOV_F32) : 0) |
           (source == FOV_U8 ? DEPTH_BIT(FOV_S32) : 0);
}

static fov_status check_sum(const fov_queue *queue, const fov_image *src, const fov_image *sum,
                            const char *name)
{
    if (!sum)
        return FOV_OK;
    TRY(fov_check_output(queue, sum, name));
    TRY(fov_check_depth(sum, name, sum_depths(src->depth)));
    if (sum->depth == FOV_F64)
        TRY(fov_device_require_f64(fov_queue_device(queue), name));
    TRY(fov_check_shape(sum, name, src->width + 1, src->height + 1, src->channels, src->batch));
    return fov_check_apart(sum, name, src, "src");
}

static fov_status run(fov_queue *queue, const integral_plan *plan)
{
    if (!plan->dst)
        return FOV_OK;
    return fov_queue_is_cpu(queue) ? ISA_PICK(fov_integral_cpu)(plan)
                                   : fov_integral_gpu(queue, plan);
}

fov_status fov_integral(fov_queue *queue, const fov_image *src, const fov_image *sum,
                        const fov_image *sqsum)
{
    TRY(fov_check_input(queue, src, "src"));
    TRY(fov_check_depth(src, "src", USUAL_DEPTHS));
    if (src->width == INT32_MAX || src->height == INT32_MAX)
        return FAIL(FOV_ERR_SHAPE, "src: is too large for an image to be a pixel larger");
    if (!sum && !sqsum)
        return FAIL(FOV_ERR_ARGUMENT, "sum: is NULL, and so is sqsum");
    TRY(check_sum(queue, src, sum, "sum"));
    TRY(check_sum(queue, src, sqsum, "sqsum"));
    if (sum && sqsum)
        TRY(fov_check_apart(sqsum, "sqsum", sum, "sum"));

    const int64_t bytes = fov_image_bytes(src) + (sum ? fov_image_bytes(sum) : 0) +
                          (sqsum ? fov_image_bytes(sqsum) : 0);
    TRY(run(queue, &(integral_plan){src, sum, false, bytes}));
    return run(queue, &(integral_plan){src, sqsum, true, bytes});
}
