#include "pointwise/sum.h"

#include "core/check.h"
#include "gpu/plan.h"

#include <foveal/reduce.h>

extern const gpu_source fov_sum_source;

enum {
    GROUPS_PER_UNIT = 8  // Enough to fill the device, and few enough for one group to add up.
};

// Each group leaves its sums in `parts`, and a second launch adds those in a fixed order.
static fov_status sum_on_device(fov_queue *queue, const fov_image *src, const fov_image *dst)
{
    gpu_plan plan = fov_gpu_plan(queue->device, VIEWS(src), SPAN_OF_PIXELS);
    uint32_t *groups = plan.grid.groups;
    const uint32_t wanted = (uint32_t)queue->device->info.compute_units * GROUPS_PER_UNIT;
    groups[1] = MIN_OF(groups[1], CEIL_DIV(wanted, groups[0]));
    const int32_t part_count = (int32_t)(groups[0] * groups[1]);

    fov_image parts;
    TRY(fov_image_create_batch(queue->device, part_count, 1, src->channels, FOV_F64, src->batch,
                               &parts));
    gpu_kernel kernel = {&fov_sum_source,
                         "sum_parts",
                         {{"SRC", src->depth}, {"CHANNELS", src->channels}, {"LANES", plan.lanes}}};
    fov_status status =
        GPU_LAUNCH(queue, &kernel, &plan.grid, GPU_VALUE(plan.span), GPU_BUFFER(src->buffer),
                   GPU_VALUE(plan.views[0]), GPU_BUFFER(parts.buffer));
    if (status == FOV_OK) {
        kernel.entry = "sum_finish";
        const fov_grid grid = {{(uint32_t)src->batch, 1, 1}, {SPAN_THREADS, 1}};
        const gpu_view dst_view = fov_gpu_view(dst);
        status = GPU_LAUNCH(queue, &kernel, &grid, GPU_BUFFER(parts.buffer), GPU_VALUE(part_count),
                            GPU_BUFFER(dst->buffer), GPU_VALUE(dst_view));
    }
    fov_image_release(&parts);
    return status;
}

static fov_status sum_gpu(fov_queue *queue, const fov_image *src, const fov_image *dst)
{
    if (src->depth == FOV_F64)
        TRY(fov_device_require_f64(queue->device, "src"));
    if (!fov_image_on_host(dst))
        return sum_on_device(queue, src, dst);

    fov_image sums;
    TRY(fov_image_create_batch(queue->device, 1, 1, src->channels, FOV_F64, src->batch, &sums));
    fov_status status = sum_on_device(queue, src, &sums);
    if (status == FOV_OK)
        status = fov_copy(queue, &sums, dst);
    fov_image_release(&sums);
    return status;
}

fov_status fov_sum(fov_queue *queue, const fov_image *src, const fov_image *dst)
{
    TRY(fov_check_input(queue, src, "src"));
    if (src->channels > SUM_MAX_CHANNELS)
        return FAIL(FOV_ERR_SHAPE, "src: has %d channels, but at most %d can be summed",
                    src->channels, SUM_MAX_CHANNELS);
    TRY(fov_check_download(queue, dst, "dst"));
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(FOV_F64)));
    TRY(fov_check_shape(dst, "dst", 1, 1, src->channels, src->batch));
    TRY(fov_check_apart(dst, "dst", src, "src"));

    if (!fov_queue_is_cpu(queue))
        return sum_gpu(queue, src, dst);
    for (int index = 0; index < src->batch; index++) {
        fov_image image;
        TRY(fov_image_select(src, index, &image));
        ISA_PICK(fov_sum_cpu)(&image, (double *)fov_row(dst, index, 0));
    }
    return FOV_OK;
}
