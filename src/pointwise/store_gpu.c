#include "pointwise/run.h"
#include "pointwise/source.h"

extern const gpu_source fov_store_source;

fov_status fov_store_gpu(fov_queue *queue, const program_job *job)
{
    const walk_unit unit = fov_ignores_channels(job->program) ? WALK_ELEMENTS : WALK_PIXELS;
    const fov_views views = fov_job_views(job);
    walk_plan plan;
    fov_gpu_plan_walk(queue->device, &views, unit, &plan);
    gpu_kernel kernel = {
        NULL,
        "store_program",
        {{"LANES", plan.lanes}, {"CHUNKS", plan.chunks}, {"SKEWED", plan.walk.guard > 0}}};
    TRY(fov_program_source(job->program, unit, &fov_store_source, &kernel.source));

    fov_kernel_arg args[FOV_MAX_KERNEL_ARGS];
    int count = fov_program_arguments(job, &plan, views.count, args);
    for (int i = 0; i < job->program->outline.output_count; i++)
        args[count++] = GPU_BUFFER(job->outputs[i]->buffer);
    return fov_gpu_launch(queue, &kernel, &plan.grid, args, count);
}
