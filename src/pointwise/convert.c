#include "pointwise/convert.h"

#include "core/check.h"
#include "gpu/plan.h"

#include <foveal/pointwise.h>

extern const gpu_source fov_convert_source;

static fov_status convert_gpu(fov_queue *queue, const convert_job *job)
{
    const gpu_plan plan = fov_gpu_plan(queue->device, VIEWS(job->src, job->dst), SPAN_OF_ELEMENTS);
    const gpu_kernel kernel = {&fov_convert_source,
                               "convert",
                               {{"SRC", job->src->depth},
                                {"DST", job->dst->depth},
                                {"WORK", job->in_f64 ? FOV_F64 : FOV_F32},
                                {"LANES", plan.lanes}}};
    const float alpha = (float)job->alpha, beta = (float)job->beta;
    return GPU_LAUNCH(queue, &kernel, &plan.grid, GPU_VALUE(plan.span),
                      GPU_BUFFER(job->src->buffer), GPU_VALUE(plan.views[0]),
                      GPU_BUFFER(job->dst->buffer), GPU_VALUE(plan.views[1]),
                      job->in_f64 ? GPU_VALUE(job->alpha) : GPU_VALUE(alpha),
                      job->in_f64 ? GPU_VALUE(job->beta) : GPU_VALUE(beta));
}

fov_status fov_convert(fov_queue *queue, const fov_image *src, const fov_image *dst, double alpha,
                       double beta)
{
    TRY(fov_check_input(queue, src, "src"));
    TRY(fov_check_output(queue, dst, "dst"));
    TRY(fov_check_same_shape(dst, "dst", src));
    TRY(fov_check_apart_or_same(dst, "dst", src, "src"));

    const bool unscaled = alpha == 1 && beta == 0;
    if (unscaled && src->depth == dst->depth)
        return fov_copy(queue, src, dst);

    const convert_job job = {
        .src = src,
        .dst = dst,
        .alpha = alpha,
        .beta = unscaled ? -0.0 : beta,  // Adding +0 would turn -0 into +0.
        .in_f64 = src->depth == FOV_F64 || dst->depth == FOV_F64 ||
                  (src->depth == FOV_S32 && dst->depth == FOV_S32),
    };
    if (job.in_f64)
        TRY(fov_device_require_f64(fov_queue_device(queue), src->depth == FOV_F64 ? "src" : "dst"));

    if (!fov_queue_is_cpu(queue))
        return convert_gpu(queue, &job);
    ISA_PICK(fov_convert_cpu)(&job);
    return FOV_OK;
}
