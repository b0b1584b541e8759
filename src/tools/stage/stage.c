#include "tools/stage/stage.h"

#include "core/threads.h"

#include <foveal/filter.h>

#include <string.h>

extern const gpu_source fov_clear_source;

plane fov_stage_layers(stage_runner *runner, int width, int height, int layers)
{
    const int32_t stride = ROUND_UP(width, PLANE_ALIGNMENT);
    const int32_t guard = stride + PLANE_ALIGNMENT;
    const plane added = {runner->arena_size + guard, stride, stride * height + 2 * guard};
    runner->arena_size += (int64_t)layers * added.layer_size;
    return added;
}

plane fov_stage_plane(stage_runner *runner, int width, int height)
{
    return layer_of(fov_stage_layers(runner, width, height, 1), 0);
}

typedef struct clear_job {
    float *arena;
    int64_t size;
    int tasks;
} clear_job;

static void clear_part(void *context, int task)
{
    const clear_job *job = context;
    const int64_t first = fov_part_start(job->size, job->tasks, task);
    const int64_t end = fov_part_start(job->size, job->tasks, task + 1);
    memset(job->arena + first, 0, (size_t)(end - first) * sizeof(float));
}

fov_status fov_stage_open(stage_runner *runner)
{
    const int64_t bytes = runner->arena_size * (int64_t)sizeof(float);
    TRY(fov_buffer_create(fov_queue_device(runner->queue), (size_t)bytes, &runner->arena));
    if (fov_queue_is_cpu(runner->queue)) {
        clear_job job = {runner->arena->memory, runner->arena_size, fov_parallel_tasks(bytes)};
        fov_parallel_for(job.tasks, clear_part, &job);
        return FOV_OK;
    }
    const gpu_kernel kernel = {&fov_clear_source, "clear_arena"};
    const fov_grid grid = {{16 * (uint32_t)runner->queue->device->info.compute_units, 1, 1},
                           {256, 1}};
    return GPU_LAUNCH(runner->queue, &kernel, &grid, GPU_BUFFER(runner->arena),
                      GPU_VALUE(runner->arena_size));
}

void fov_stage_close(stage_runner *runner)
{
    fov_buffer_release(&runner->arena);
}

picture fov_stage_picture(stage_runner *runner, const fov_image *image, fov_channel_order order)
{
    runner->image = *image;
    return (picture){image->offset, image->row_stride, image->channels, order == FOV_ORDER_RGB};
}

void fov_stage_read(stage_runner *runner, plane from, stage_domain domain, void *to)
{
    if (runner->status != FOV_OK)
        return;
    const int64_t size = sizeof(float);
    fov_image copy = fov_image_wrap(to, domain.width, domain.height, 1, FOV_S32, 0);
    copy.batch = domain.layers;
    copy.batch_stride = copy.row_stride * domain.height;
    fov_image view = copy;
    view.host = NULL;
    view.buffer = runner->arena;
    view.offset = from.start * size;
    view.row_stride = from.stride * size;
    view.batch_stride = from.layer_size * size;
    runner->status = fov_copy(runner->queue, &view, &copy);
}

stage_taps fov_stage_normalised(const double *weights, int radius)
{
    double sum = weights[0];
    for (int i = 1; i <= radius; i++)
        sum += 2 * weights[i];
    stage_taps taps = {radius};
    for (int i = 0; i <= radius; i++)
        taps.at[i] = (float)(weights[i] / sum);
    return taps;
}

stage_taps fov_stage_gaussian(double sigma, int radius)
{
    double weights[2 * STAGE_MAX_RADIUS + 1] = {0};
    (void)fov_gaussian_weights(2 * radius + 1, sigma, weights);  // Refuses no size that fits here.
    return fov_stage_normalised(weights + radius, radius);
}

static fov_status run_gpu(const stage_runner *runner, const stage *which, stage_domain domain,
                          const void *args, const stage_taps *taps)
{
    gpu_kernel kernel = {which->source, which->name};
    int width = GROUP_WIDTH, height = which->kind == STAGE_ITEM ? ITEM_GROUP_HEIGHT : GROUP_HEIGHT;
    fov_grid grid = {.threads = {GROUP_WIDTH, (uint32_t)height}};
    if (taps) {
        width = TILE_WIDTH(which->planes, taps->radius);
        height = TILE_HEIGHT(which->planes);
        if (which->sigma == 0)
            kernel.defines[0] = (gpu_define){"RADIUS", taps->radius};
    }
    grid.groups[0] = (uint32_t)CEIL_DIV(domain.width, width);
    grid.groups[1] = (uint32_t)CEIL_DIV(domain.height, height);
    grid.groups[2] = (uint32_t)domain.layers;

    const fov_kernel_arg all[] = {
        GPU_BUFFER(runner->arena),
        GPU_BUFFER(runner->image.buffer ? runner->image.buffer : runner->arena),
        GPU_VALUE(domain),
        {.value = args, .size = which->args_size},
        {.value = taps, .size = sizeof *taps},
    };
    return fov_gpu_launch(runner->queue, &kernel, &grid, all, COUNT_OF(all) - !taps);
}

void fov_stage_run(stage_runner *runner, const stage *which, stage_domain domain, const void *args,
                   const stage_taps *taps)
{
    if (runner->status != FOV_OK)
        return;
    stage_taps gaussian;
    if (which->sigma > 0) {
        gaussian = fov_stage_gaussian(which->sigma, which->radius);
        taps = &gaussian;
    }
    if (fov_queue_is_cpu(runner->queue)) {
        const fov_image *image = &runner->image;
        const site memory = {runner->arena->memory,
                             image->buffer ? image->buffer->memory : image->host};
        ISA_PICK(fov_stage_run_cpu)(which, memory, domain, args, taps);
    } else {
        runner->status = run_gpu(runner, which, domain, args, taps);
    }
    runner->image = (fov_image){0};
}
