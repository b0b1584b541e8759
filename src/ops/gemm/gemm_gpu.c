#include "gpu/kernel.h"
#include "ops/gemm/gemm.h"

extern const gpu_source fov_gemm_source;

fov_status fov_gemm_gpu(fov_queue *queue, const gemm_plan *plan)
{
    const gemm_shape *shape = &plan->shape;
    const gpu_kernel kernel = {&fov_gemm_source,
                               "gemm",
                               {{"DEPTH", plan->dst->depth},
                                {"COMPLEX", shape->is_complex},
                                {"A_ALONG", !plan->options.transpose_a},
                                {"B_ALONG", plan->options.transpose_b}}};
    const float singles[] = {(float)plan->alpha, (float)plan->beta};
    const bool is_single = plan->dst->depth == FOV_F32;
    const int64_t tiles =
        (int64_t)CEIL_DIV(shape->rows, GEMM_TILE) * CEIL_DIV(shape->columns, GEMM_TILE);
    for (int32_t first = 0, count; first < shape->batch; first += count) {
        count = MIN_OF(shape->batch - first, GPU_MAX_GROUPS);
        const fov_grid grid = {{(uint32_t)tiles, (uint32_t)count, 1}, {GEMM_THREADS, 1}};
        TRY(GPU_LAUNCH(
            queue, &kernel, &grid, GPU_BUFFER(plan->a->buffer), GPU_BUFFER(plan->b->buffer),
            GPU_BUFFER((plan->c ? plan->c : plan->dst)->buffer), GPU_BUFFER(plan->dst->buffer),
            GPU_VALUE(*shape), is_single ? GPU_VALUE(singles[0]) : GPU_VALUE(plan->alpha),
            is_single ? GPU_VALUE(singles[1]) : GPU_VALUE(plan->beta), GPU_VALUE(first)));
    }
    return FOV_OK;
}
