#include "gpu/kernel.h"
#include "gpu/tables.h"
#include "ops/images.h"
#include "ops/warp/warp.h"

#include <stdlib.h>
#include <string.h>

extern const gpu_source fov_maps_source, fov_tile_source, fov_warp_source;

// What a thread takes, and the shape of its group. See warp.kernel.
typedef struct thread_layout {
    int channels, run, rows, group_width, group_height;
} thread_layout;

// Runs of four make whole words of bytes. Otherwise neighbouring threads take neighbouring pixels.
static thread_layout choose_layout(const warp_plan *plan, bool in_tiles)
{
    const fov_image *src = plan->src;
    const int channels = src->channels <= 4 ? src->channels : 0, taps = TAPS_OF(plan->filter);
    if (taps > 4)
        return (thread_layout){channels, 1, 1, 32, 4};
    if (depth_bytes(src->depth) == 1 && channels % 4)
        return (thread_layout){channels, 4, 1, 16, in_tiles ? 8 : 16};
    const bool is_heavy = taps > 2 || (in_tiles && fov_pixel_bytes(src) > 4);
    // A long row of threads crosses many rows of a turned image, and waits for each line of them.
    const int width =
        !in_tiles && !plan->maps.first && fov_pixel_bytes(src) > 4 && channels ? 16 : 32;
    return (thread_layout){channels, 1, is_heavy ? 2 : 4, width, 128 / width};
}

static int kernel_depth(const warp_plan *plan)
{
    return plan->filter == FILTER_PICK ? fov_depth_for_bits(plan->src->depth) : plan->src->depth;
}

static warp_inside inside_of(const warp_plan *plan, thread_layout layout)
{
    const fov_image *src = plan->src;
    if (!has_short_offsets(src))
        return (warp_inside){ROUNDER + 1, ROUNDER};

    // Bytes are read in aligned words, which must not pass the ends of a row.
    const int taps = TAPS_OF(plan->filter), before = TAPS_BEFORE(plan->filter);
    const bool in_words = depth_bytes(src->depth) == 1 && layout.channels * taps > 2;
    const int margin = in_words ? CEIL_DIV(6, layout.channels) : 0, most = (1 << 22) - 1;
    return (warp_inside){ROUNDER + (float)(before + margin),
                         ROUNDER + (float)MIN_OF(src->width - taps + before - margin, most),
                         ROUNDER + (float)before,
                         ROUNDER + (float)MIN_OF(src->height - taps + before, most)};
}

static gpu_view view_from(const fov_image *image, int64_t index)
{
    return (gpu_view){image->offset + index * image->batch_stride, image->row_stride,
                      image->batch_stride};
}

static bool has_rows_on_words(const fov_image *image)
{
    return fov_row_places(image) % 4 == 0;
}

// The kernels' ALIGNED. Only bytes are moved as words.
static bool is_aligned(const warp_plan *plan)
{
    const fov_image *src = plan->src;
    return depth_bytes(src->depth) > 1 || src->channels > 4 ||
           (has_rows_on_words(plan->dst) &&
            (src->channels == 4 ? has_rows_on_words(src) : src->row_stride % 4 == 0));
}

static gpu_kernel kernel_for(const warp_plan *plan, const gpu_source *source, const char *entry,
                             thread_layout layout)
{
    return (gpu_kernel){source,
                        entry,
                        {{"DEPTH", kernel_depth(plan)},
                         {"FILTER", plan->filter},
                         {"MAPPING", plan->maps.mapping},
                         {"ON_GRID", plan->on_grid},
                         {"ALIGNED", is_aligned(plan)},
                         {"CHANNELS", layout.channels},
                         {"RUN", layout.run},
                         {"ROWS", layout.rows},
                         {"GROUP_WIDTH", layout.group_width},
                         {"GROUP_HEIGHT", layout.group_height}}};
}

static fov_status launch_tiles(fov_queue *queue, const warp_plan *plan, warp_tile tile,
                               fov_buffer *table)
{
    const fov_image *src = plan->src, *dst = plan->dst;
    const thread_layout layout = choose_layout(plan, true);
    const int width = layout.group_width * layout.run, height = layout.group_height * layout.rows;
    const gpu_kernel kernel = kernel_for(plan, &fov_tile_source, "warp_tiles", layout);
    const fov_grid grid = {{(uint32_t)CEIL_DIV(dst->width, width),
                            (uint32_t)CEIL_DIV(dst->height, height * tile.passes),
                            (uint32_t)dst->batch},
                           {(uint32_t)layout.group_width, (uint32_t)layout.group_height}};
    const gpu_view src_view = fov_gpu_view(src), dst_view = fov_gpu_view(dst);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(plan->job), GPU_VALUE(tile),
                      GPU_BUFFER(table), GPU_BUFFER(src->buffer), GPU_VALUE(src_view),
                      GPU_BUFFER(dst->buffer), GPU_VALUE(dst_view));
}

static fov_status launch_anywhere(fov_queue *queue, const warp_plan *plan, fov_buffer *table)
{
    const thread_layout layout = choose_layout(plan, false);
    const gpu_kernel kernel = kernel_for(plan, &fov_warp_source, "warp", layout);
    const fov_image *src = plan->src, *dst = plan->dst;
    const fov_image *map1 = plan->maps.first ? plan->maps.first : src;
    const fov_image *map2 = plan->maps.second ? plan->maps.second : map1;
    const warp_inside inside = inside_of(plan, layout);

    // A row that is not aligned starts with part of a run.
    const bool is_skewed = !is_aligned(plan);
    const int threads = layout.channels
                            ? CEIL_DIV(dst->width + is_skewed * (layout.run - 1), layout.run)
                            : dst->width * dst->channels;
    const int tile_height = layout.group_height * layout.rows;
    for (int64_t index = 0; index < dst->batch; index += GPU_MAX_GROUPS) {
        for (int32_t top = 0; top < dst->height; top += GPU_MAX_GROUPS * tile_height) {
            const fov_grid grid = {
                {(uint32_t)CEIL_DIV(threads, layout.group_width),
                 (uint32_t)MIN_OF(CEIL_DIV(dst->height - top, tile_height), GPU_MAX_GROUPS),
                 (uint32_t)MIN_OF(dst->batch - index, GPU_MAX_GROUPS)},
                {(uint32_t)layout.group_width, (uint32_t)layout.group_height}};
            const gpu_view views[] = {view_from(src, index), view_from(dst, index),
                                      view_from(map1, index), view_from(map2, index)};
            TRY(GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(plan->job), GPU_VALUE(inside),
                           GPU_VALUE(top), GPU_BUFFER(table), GPU_BUFFER(src->buffer),
                           GPU_VALUE(views[0]), GPU_BUFFER(dst->buffer), GPU_VALUE(views[1]),
                           GPU_BUFFER(map1->buffer), GPU_VALUE(views[2]), GPU_BUFFER(map2->buffer),
                           GPU_VALUE(views[3])));
        }
    }
    return FOV_OK;
}

// A kernel that reads no table takes any buffer for it.
static fov_status launch(fov_queue *queue, const warp_plan *plan, fov_buffer *table)
{
    const thread_layout layout = choose_layout(plan, true);
    const int width = layout.group_width * layout.run, height = layout.group_height * layout.rows;
    warp_tile tile;
    if (is_aligned(plan) && CEIL_DIV(plan->dst->height, height) <= GPU_MAX_GROUPS &&
        plan->dst->batch <= GPU_MAX_GROUPS &&
        fov_plan_tiles(queue->device, plan, width, height, &tile))
        return launch_tiles(queue, plan, tile, table);
    return launch_anywhere(queue, plan, table);
}

static fov_status copy_weights(const void *key, fov_bytes *table)
{
    (void)key;
    table->size = TABLE_FLOATS * sizeof(float);
    table->data = malloc(table->size);
    if (!table->data)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a warp's weights");
    memcpy(table->data, fov_lanczos4_table(), table->size);
    return FOV_OK;
}

fov_status fov_warp_gpu(fov_queue *queue, const warp_plan *plan)
{
    if (plan->filter != FILTER_GRID_LANCZOS4)
        return launch(queue, plan, plan->src->buffer);
    fov_buffer *table = NULL;
    TRY(fov_gpu_table(queue, copy_weights, &plan->filter, sizeof plan->filter, &table));
    const fov_status status = launch(queue, plan, table);
    fov_buffer_release(&table);
    return status;
}

fov_status fov_convert_maps_gpu(fov_queue *queue, const warp_maps *from, const warp_maps *to)
{
    const gpu_kernel kernel = {
        &fov_maps_source, "convert_maps", {{"FROM", from->mapping}, {"TO", to->mapping}}};
    const fov_image *map1 = from->first, *map2 = from->second ? from->second : map1;
    const fov_image *dst1 = to->first, *dst2 = to->second ? to->second : dst1;
    const fov_grid grid = {{(uint32_t)CEIL_DIV(map1->width, WARP_THREADS),
                            (uint32_t)MIN_OF(CEIL_DIV(map1->height, MAP_ROWS), GPU_MAX_GROUPS),
                            (uint32_t)MIN_OF(map1->batch, GPU_MAX_GROUPS)},
                           {WARP_THREADS, 1}};
    const gpu_view views[] = {fov_gpu_view(map1), fov_gpu_view(map2), fov_gpu_view(dst1),
                              fov_gpu_view(dst2)};
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(map1->width), GPU_VALUE(map1->height),
                      GPU_VALUE(map1->batch), GPU_BUFFER(map1->buffer), GPU_VALUE(views[0]),
                      GPU_BUFFER(map2->buffer), GPU_VALUE(views[1]), GPU_BUFFER(dst1->buffer),
                      GPU_VALUE(views[2]), GPU_BUFFER(dst2->buffer), GPU_VALUE(views[3]));
}
