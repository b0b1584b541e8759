#include "tools/cascade/cells/planes_gpu.h"

#include "tools/cascade/cells/taps.h"

#include <foveal/resize.h>

#include <stdlib.h>

extern const gpu_source fov_cascade_cells_source;

#define CELLS_KERNEL(entry) (&(gpu_kernel){&fov_cascade_cells_source, entry})

static fov_status create_halvings(cell_planes *planes)
{
    const cascade_plan *plan = planes->setup.plan;
    int64_t bytes = 0;
    for (int i = 0; i < plan->halvings; i++) {
        fov_image *halving = &planes->halvings[i];
        *halving =
            fov_image_wrap(NULL, halved(plan->width, i), halved(plan->height, i), 4, FOV_U8, 0);
        halving->offset = bytes;
        halving->batch_stride = halving->row_stride * halving->height;
        bytes += ROUND_UP(halving->batch_stride * planes->setup.batch, 256);
    }
    TRY(fov_buffer_create(planes->setup.queue->device, (size_t)bytes, &planes->colours));
    for (int i = 0; i < plan->halvings; i++)
        planes->halvings[i].buffer = planes->colours;
    return FOV_OK;
}

// Gives how many there are, and writes them unless `tiles` is NULL.
static int list_tiles(const cascade_plan *plan, uint32_t *tiles)
{
    int count = 0;
    for (int i = 0; i < plan->level_count; i++)
        for (int y = 0; y * TILE_Y < plan->levels[i].cells_y + 2 * plan->pad_y; y++)
            for (int x = 0; x * TILE_X < plan->levels[i].cells_x + 2 * plan->pad_x; x++, count++)
                if (tiles)
                    tiles[count] = PACK_TILE(i, x, y);
    return count;
}

static fov_status upload_tiles(cell_planes *planes)
{
    uint32_t *tiles;
    TRY(ALLOCATE(tiles, list_tiles(planes->setup.plan, NULL)));
    planes->tile_count = list_tiles(planes->setup.plan, tiles);
    const fov_status status = upload_table(
        planes->setup.queue, tiles, (size_t)planes->tile_count * sizeof *tiles, &planes->tiles);
    free(tiles);
    return status;
}

static fov_status upload_taps(cell_planes *planes, const level_place *places, int count)
{
    const cascade_plan *plan = planes->setup.plan;
    cell_tap *taps;
    TRY(ALLOCATE(taps, count));
    fov_status status = FOV_OK;
    for (int i = 0; i < plan->level_count && status == FOV_OK; i++) {
        status = fov_level_taps(plan, i, false, taps + places[i].across);
        if (status == FOV_OK)
            status = fov_level_taps(plan, i, true, taps + places[i].down);
    }
    if (status == FOV_OK)
        status =
            upload_table(planes->setup.queue, taps, (size_t)count * sizeof *taps, &planes->taps);
    free(taps);
    return status;
}

fov_status fov_planes_create(const search_setup *setup, cell_planes *planes, level_place *places)
{
    const cascade_plan *plan = setup->plan;
    cell_layout *layout = &planes->layout;
    planes->setup = *setup;
    *layout = (cell_layout){.pad_x = plan->pad_x, .pad_y = plan->pad_y};
    TRY(create_halvings(planes));
    int taps = 0;
    for (int i = 0; i < plan->level_count; i++) {
        const cascade_level *level = &plan->levels[i];
        const fov_image *source = &planes->halvings[level->halving];
        places[i] = (level_place){.source = source->offset / 4,
                                  .source_size = source->batch_stride / 4,
                                  .cells = layout->cells,
                                  .planes = layout->planes,
                                  .source_width = source->width,
                                  .across = taps,
                                  .down = taps + tap_count(level->cells_x),
                                  .pitch = ROUND_UP(level->cells_x + 2 * plan->pad_x, TILE_X)};
        taps = places[i].down + tap_count(level->cells_y);
        layout->cells += level->cells_x * level->cells_y;
        layout->planes += (int64_t)places[i].pitch * PLANES * (level->cells_y + 2 * plan->pad_y);
    }
    fov_device *device = setup->queue->device;
    const size_t cells = (size_t)(layout->cells * setup->batch);
    TRY(fov_buffer_create(device, cells * (COLOURS + BINS) * sizeof(uint16_t), &planes->sums));
    TRY(fov_buffer_create(device, cells * CHANNELS, &planes->channels));
    TRY(fov_buffer_create(device, (size_t)(layout->planes * setup->batch), &planes->planes));
    TRY(upload_tiles(planes));
    return upload_taps(planes, places, taps);
}

void fov_planes_free(cell_planes *planes)
{
    fov_buffer **buffers[] = {&planes->tiles, &planes->taps,     &planes->colours,
                              &planes->sums,  &planes->channels, &planes->planes};
    for (int i = 0; i < COUNT_OF(buffers); i++)
        fov_buffer_release(buffers[i]);
}

fov_status fov_planes_build(const cell_planes *planes, const search_job *job, fov_buffer *levels,
                            fov_buffer *places)
{
    fov_queue *queue = planes->setup.queue;
    const int batch = job->images.batch;
    const gpu_pixels pixels = describe_pixels(job);
    const fov_grid whole = tiles_over(pixels.width, pixels.height, batch);
    TRY(GPU_LAUNCH(queue, CELLS_KERNEL("convert_colours"), &whole, GPU_BUFFER(job->images.buffer),
                   GPU_VALUE(pixels), GPU_BUFFER(planes->colours)));
    for (int i = 1; i < planes->setup.plan->halvings; i++) {
        fov_image larger = planes->halvings[i - 1], smaller = planes->halvings[i];
        larger.batch = smaller.batch = batch;
        TRY(fov_resize(queue, &larger, &smaller, NULL));
    }

    const fov_grid grid = {{planes->tile_count, 1, batch}, {TILE_X, TILE_Y}};
#define LAUNCH_ON_TILES(entry, ...)                                                                \
    GPU_LAUNCH(queue, CELLS_KERNEL(entry), &grid, GPU_BUFFER(planes->tiles), GPU_BUFFER(levels),   \
               GPU_BUFFER(places), GPU_VALUE(planes->layout), __VA_ARGS__)
    TRY(LAUNCH_ON_TILES("sum_cells", GPU_BUFFER(planes->colours), GPU_BUFFER(planes->taps),
                        GPU_BUFFER(planes->sums)));
    TRY(LAUNCH_ON_TILES("finish_channels", GPU_BUFFER(planes->sums), GPU_BUFFER(planes->channels)));
    return LAUNCH_ON_TILES("filter_planes", GPU_BUFFER(planes->channels),
                           GPU_BUFFER(planes->planes));
}
