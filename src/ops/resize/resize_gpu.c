#include "gpu/kernel.h"
#include "gpu/tables.h"
#include "ops/images.h"
#include "ops/resize/resize.h"

extern const gpu_source fov_halve_source, fov_resize_alone_source, fov_resize_tile_source;

enum {
    GROUPS_PER_UNIT = 8,  // Enough to fill the device.
    FEWEST_ROWS = 8,
    EXACT_POSITIONS = 1 << 22,  // Below this, rounding to f32 moves one by under a quarter.
};

static int kernel_depth(const resize_plan *plan)
{
    return plan->method == METHOD_PICK ? fov_depth_for_bits(plan->src.depth) : plan->src.depth;
}

// Averages round theirs up, so that few kernels serve all sizes.
static int kernel_taps(const resize_plan *plan)
{
    const int taps = MAX_OF(plan->x.taps, plan->y.taps);
    if (!plan_averages(plan))
        return taps;
    const bool is_common = plan->src.depth == FOV_U8 || plan->src.depth == FOV_F32;
    if (!is_common || taps > MOST_FIXED_TAPS || has_cut_blocks(&plan->shape))
        return 0;
    return taps <= 2 ? 2 : taps <= 4 ? 4 : MOST_FIXED_TAPS;
}

// As many rows as the slots can serve, unless that leaves part of the device idle.
static resize_tiling plan_tiles(const fov_device *device, const resize_plan *plan, int taps,
                                int slots, int64_t columns)
{
    const double sharing = floor((slots - taps - 1.5) / axis_step(&plan->y)) + 1;
    const bool apart =
        axis_step(&plan->y) >= taps || sharing * taps <= slots || plan->y.inputs > EXACT_POSITIONS;
    const int most = apart ? slots / taps : (int)MIN_OF(sharing, TILE_MOST_ROWS);
    const int64_t spare = columns * plan->y.outputs * plan->src.batch /
                          ((int64_t)device->info.compute_units * GROUPS_PER_UNIT);
    return (resize_tiling){0, (int32_t)MIN_OF(most, MAX_OF(spare, FEWEST_ROWS)), apart};
}

// With slots, a group makes a tile. Without, each thread works alone on so many rows.
typedef struct schedule {
    int taps, group, slots, rows;
} schedule;

static schedule choose_schedule(const resize_plan *plan)
{
    const int taps = kernel_taps(plan), channels = plan->src.channels;
    const int64_t size = depth_bytes(plan->src.depth);
    const bool is_colour = channels == 3 || channels == 4;
    const int group = size == 1 && (channels == 1 || is_colour) ? channels : 0;
    if (taps == 0)
        return (schedule){taps, group, 0, 1};
    // A tile pays where outputs share input rows, or a thread alone would store single bytes.
    const bool shares_rows = 2 * axis_step(&plan->y) < taps + 1;
    const int alone = size == 4 && is_colour ? channels : group;
    if (taps == 1 && (alone != group || (!shares_rows && group != 1)))
        return (schedule){taps, alone, 0, 4};
    if (taps <= 4 && !shares_rows && (group != 1 || taps == 4))
        return (schedule){taps, alone, 0, alone > 1 ? 1 : 2};
    if (size == 8)
        return (schedule){taps, group, 24};
    if (taps <= 2)
        return (schedule){taps, group, 32};
    return (schedule){taps, group, size == 1 && taps == 4 ? 32 : 48};
}

static fov_status launch(fov_queue *queue, const resize_plan *plan, const fov_image *dst,
                         fov_buffer *x_table, fov_buffer *y_table)
{
    const resize_shape *shape = &plan->shape;
    const schedule chosen = choose_schedule(plan);
    const gpu_kernel kernel = {
        chosen.slots ? &fov_resize_tile_source : &fov_resize_alone_source,
        "resize",
        {{"DEPTH", kernel_depth(plan)},
         {"METHOD", plan->method},
         {"AVERAGES", plan_averages(plan)},
         {"TAPS", chosen.taps},
         {"GROUP", chosen.group},
         chosen.slots ? (gpu_define){"SLOTS", chosen.slots} : (gpu_define){"ROWS", chosen.rows}}};

    const int across = TILE_COLUMNS(chosen.group);
    const int columns = CEIL_DIV(dst->width * (chosen.group ? 1 : dst->channels), across);
    resize_tiling tiling = {.rows = ALONE_THREADS / across * chosen.rows};
    if (chosen.slots)
        tiling = plan_tiles(queue->device, plan, chosen.taps, chosen.slots, columns);
    // Exact, because a row has at most 2^26 elements.
    tiling.channels_shift = 26 + 32 - (uint32_t)__builtin_clz((unsigned)dst->channels);
    tiling.per_channels = (uint32_t)CEIL_DIV(INT64_C(1) << tiling.channels_shift, dst->channels);

    const int tiles = CEIL_DIV(dst->height, tiling.rows);
    for (int64_t index = 0; index < dst->batch; index += GPU_MAX_GROUPS) {
        gpu_view src_view = fov_gpu_view(&plan->src), dst_view = fov_gpu_view(dst);
        src_view.offset += index * src_view.batch_stride;
        dst_view.offset += index * dst_view.batch_stride;
        for (tiling.first_tile = 0; tiling.first_tile < tiles;
             tiling.first_tile += GPU_MAX_GROUPS) {
            const fov_grid grid = {{(uint32_t)columns,
                                    (uint32_t)MIN_OF(tiles - tiling.first_tile, GPU_MAX_GROUPS),
                                    (uint32_t)MIN_OF(dst->batch - index, GPU_MAX_GROUPS)},
                                   {chosen.slots ? TILE_THREADS : (uint32_t)across,
                                    chosen.slots ? 1 : ALONE_THREADS / (uint32_t)across}};
            TRY(GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(*shape), GPU_VALUE(tiling),
                           GPU_BUFFER(x_table), GPU_BUFFER(y_table), GPU_BUFFER(plan->src.buffer),
                           GPU_VALUE(src_view), GPU_BUFFER(dst->buffer), GPU_VALUE(dst_view)));
        }
    }
    return FOV_OK;
}

// Every row suits the widest access that divides this many bytes.
static bool rows_align(const fov_image *image, int bytes)
{
    return fov_row_places(image) % (uint64_t)((bytes | 16) & -(bytes | 16)) == 0;
}

// As many as fill whole words, and at least 16 bytes of input. 0 if halve.kernel cannot do it.
static int pixels_to_halve(const resize_plan *plan, const fov_image *dst)
{
    const int pixel = (int)fov_pixel_bytes(dst);
    if (!plan_halves(plan) || MAX_OF(dst->height, dst->batch) > GPU_MAX_GROUPS)
        return 0;
    const int pixels = pixel == 3 ? 4 : CEIL_DIV(8, pixel), bytes = pixels * pixel;
    const bool fits =
        dst->width % pixels == 0 && rows_align(&plan->src, 2 * bytes) && rows_align(dst, bytes);
    return fits ? pixels : 0;
}

static fov_status halve(fov_queue *queue, const resize_plan *plan, const fov_image *dst, int pixels)
{
    const gpu_kernel kernel = {
        &fov_halve_source,
        "halve",
        {{"DEPTH", dst->depth}, {"CHANNELS", dst->channels}, {"PIXELS", pixels}}};
    const int across = HALVE_THREADS / 2, down = 2;
    const fov_grid grid = {{(uint32_t)CEIL_DIV(dst->width / pixels, across),
                            (uint32_t)CEIL_DIV(dst->height, down * HALVE_ROWS),
                            (uint32_t)dst->batch},
                           {(uint32_t)across, (uint32_t)down}};
    const gpu_view src_view = fov_gpu_view(&plan->src), dst_view = fov_gpu_view(dst);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(plan->shape), GPU_BUFFER(plan->src.buffer),
                      GPU_VALUE(src_view), GPU_BUFFER(dst->buffer), GPU_VALUE(dst_view));
}

static bool has_word_pixels(const fov_image *image)
{
    return depth_bytes(image->depth) < 4 && fov_pixel_bytes(image) % 4 == 0 && rows_align(image, 4);
}

static void view_as_words(fov_image *image)
{
    image->channels = (int32_t)(fov_pixel_bytes(image) / 4);
    image->depth = FOV_S32;
}

fov_status fov_resize_gpu(fov_queue *queue, const resize_plan *asked, const fov_image *result)
{
    const int pixels = pixels_to_halve(asked, result);
    if (pixels)
        return halve(queue, asked, result, pixels);

    resize_plan plan = *asked;
    fov_image dst = *result;
    if (plan.method == METHOD_PICK && has_word_pixels(&plan.src) && has_word_pixels(&dst)) {
        view_as_words(&plan.src);
        view_as_words(&dst);
        plan.shape.channels = dst.channels;
    }
    fov_buffer *x_table = NULL, *y_table = NULL;
    fov_status status = fov_gpu_table(queue, fov_axis_table, &plan.x, sizeof plan.x, &x_table);
    if (status == FOV_OK)
        status = fov_gpu_table(queue, fov_axis_table, &plan.y, sizeof plan.y, &y_table);
    if (status == FOV_OK)
        status = launch(queue, &plan, &dst, x_table, y_table);
    fov_buffer_release(&x_table);
    fov_buffer_release(&y_table);
    return status;
}
