#include "gpu/kernel.h"
#include "ops/integral/integral.h"

extern const gpu_source fov_integral_source;

enum {
    WIDEST_SLICE = 4,
    MOST_BANDS_WITHOUT_TABLE = 12,  // Adding up that many again costs less than two launches.
    MOST_TILES_WITHOUT_TABLE = 32,  // So does adding up more, in so few tiles.
    SCAN_THREADS = 32,              // Small groups spread a row's few threads over the device.
};

static fov_status make_table(fov_queue *queue, gpu_kernel kernel, const integral_shape *shape,
                             const fov_image *src, fov_buffer *table)
{
    const int64_t elements = (int64_t)src->width * src->channels;
    const gpu_view view = fov_gpu_view(src);
    const uint32_t images = (uint32_t)MIN_OF(src->batch, GPU_MAX_GROUPS);
    const fov_grid bands = {{(uint32_t)CEIL_DIV(elements, INTEGRAL_THREADS),
                             (uint32_t)MIN_OF(shape->bands - 1, GPU_MAX_GROUPS), images},
                            {INTEGRAL_THREADS, 1}};
    kernel.entry = "total_bands";
    TRY(GPU_LAUNCH(queue, &kernel, &bands, GPU_VALUE(*shape), GPU_BUFFER(src->buffer),
                   GPU_VALUE(view), GPU_BUFFER(table)));

    const fov_grid columns = {{(uint32_t)CEIL_DIV(elements, SCAN_THREADS), 1, images},
                              {SCAN_THREADS, 1}};
    kernel.entry = "scan_bands";
    return GPU_LAUNCH(queue, &kernel, &columns, GPU_VALUE(*shape), GPU_BUFFER(table));
}

// `table` is NULL where none is needed.
static fov_status launch(fov_queue *queue, const integral_plan *plan, const integral_shape *shape,
                         fov_buffer *table)
{
    const fov_image *src = plan->src, *dst = plan->dst;
    const int slice = MIN_OF(src->channels, WIDEST_SLICE);
    const gpu_kernel kernel = {&fov_integral_source,
                               "integrate",
                               {{"SOURCE", src->depth},
                                {"SUM", dst->depth},
                                {"SQUARES", plan->squares},
                                {"SLICE", slice},
                                {"HAS_TABLE", table != NULL}}};
    if (table)
        TRY(make_table(queue, kernel, shape, src, table));

    const fov_grid grid = {{(uint32_t)shape->bands, (uint32_t)CEIL_DIV(src->channels, slice),
                            (uint32_t)MIN_OF(src->batch, GPU_MAX_GROUPS)},
                           {INTEGRAL_THREADS, 1}};
    const gpu_view src_view = fov_gpu_view(src), dst_view = fov_gpu_view(dst);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(*shape), GPU_BUFFER(src->buffer),
                      GPU_VALUE(src_view), GPU_BUFFER(table ? table : src->buffer),
                      GPU_BUFFER(dst->buffer), GPU_VALUE(dst_view));
}

fov_status fov_integral_gpu(fov_queue *queue, const integral_plan *plan)
{
    const fov_image *src = plan->src;
    const int bands = (int)CEIL_DIV((int64_t)src->height, BAND_ROWS);
    const integral_shape shape = {src->width, src->height, src->channels, src->batch, bands};
    const int64_t tiles =
        CEIL_DIV((int64_t)src->width * src->channels, INTEGRAL_THREADS) * bands * src->batch;
    if (bands <= MOST_BANDS_WITHOUT_TABLE || tiles <= MOST_TILES_WITHOUT_TABLE)
        return launch(queue, plan, &shape, NULL);

    const int64_t rows = (int64_t)(bands - 1) * src->batch;
    fov_buffer *table;
    TRY(fov_buffer_create(queue->device, (size_t)(rows * src->width * fov_pixel_bytes(plan->dst)),
                          &table));
    const fov_status status = launch(queue, plan, &shape, table);
    fov_buffer_release(&table);
    return status;
}
