#include "gpu/kernel.h"
#include "gpu/tables.h"
#include "ops/resize/resize.h"

extern const gpu_source fov_resize_source;

enum {
    GROUP_WIDTH = 32,
    GROUP_HEIGHT = RESIZE_THREADS / GROUP_WIDTH,
    MOST_ROWS = 16,
    GROUPS_PER_UNIT = 16,  // Enough to fill the device.
};

// Picking only moves bits, so depths of one size share a kernel.
static int kernel_depth(const resize_plan *plan)
{
    static const fov_depth of_size[] = {[1] = FOV_U8, [2] = FOV_U16, [4] = FOV_S32, [8] = FOV_F64};
    return plan->method == METHOD_PICK ? of_size[depth_bytes(plan->src->depth)] : plan->src->depth;
}

static fov_status launch(fov_queue *queue, const resize_plan *plan, fov_buffer *x_table,
                         fov_buffer *y_table)
{
    const resize_shape *shape = &plan->shape;
    const bool averages = axis_averages(&plan->x) || axis_averages(&plan->y);
    const gpu_kernel kernel = {&fov_resize_source,
                               "resize",
                               {{"DEPTH", kernel_depth(plan)},
                                {"METHOD", plan->method},
                                {"TAPS", averages ? 0 : shape->taps_x}}};

    // A thread's rows share their sums across, so it takes as many as leave the device busy.
    const int64_t across = CEIL_DIV(shape->dst_width * shape->channels, GROUP_WIDTH * RESIZE_LANES);
    const int64_t groups = across * CEIL_DIV(shape->dst_height, GROUP_HEIGHT) * shape->batch;
    const int64_t spare = groups / (queue->device->info.compute_units * GROUPS_PER_UNIT);
    const int32_t rows = (int32_t)MAX_OF(1, MIN_OF(spare, MOST_ROWS));
    const int down = CEIL_DIV(shape->dst_height, GROUP_HEIGHT * rows);
    const fov_grid grid = {{(uint32_t)across, (uint32_t)MIN_OF(down, GPU_MAX_GROUPS),
                            (uint32_t)MIN_OF(shape->batch, GPU_MAX_GROUPS)},
                           {GROUP_WIDTH, GROUP_HEIGHT}};

    const gpu_view src_view = fov_gpu_view(plan->src), dst_view = fov_gpu_view(plan->dst);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(*shape), GPU_VALUE(rows),
                      GPU_BUFFER(x_table), GPU_BUFFER(y_table), GPU_BUFFER(plan->src->buffer),
                      GPU_VALUE(src_view), GPU_BUFFER(plan->dst->buffer), GPU_VALUE(dst_view));
}

fov_status fov_resize_gpu(fov_queue *queue, const resize_plan *plan)
{
    fov_buffer *x_table = NULL, *y_table = NULL;
    fov_status status = fov_gpu_table(queue, fov_axis_table, &plan->x, sizeof plan->x, &x_table);
    if (status == FOV_OK)
        status = fov_gpu_table(queue, fov_axis_table, &plan->y, sizeof plan->y, &y_table);
    if (status == FOV_OK)
        status = launch(queue, plan, x_table, y_table);
    fov_buffer_release(&x_table);
    fov_buffer_release(&y_table);
    return status;
}
