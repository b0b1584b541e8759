#include "tools/cascade/cells/pyramid.h"

#include "core/threads.h"

#include <foveal/resize.h>

#include <stdlib.h>

enum {
    PIECE_OUTPUTS = 8,
    SLACK = 512,  // Vectors may read this far past the last row.
    MIN_BAND = 24,
    MAX_BAND = 128,
};

// The colours and channels share one buffer, so that a large image gets large pages.
static fov_status create_images(cell_pyramid *pyramid)
{
    const cascade_plan *plan = pyramid->plan;
    int64_t bytes = 0;
    for (int i = 0; i < plan->halvings; i++) {
        const int width = halved(plan->width, i), height = halved(plan->height, i);
        fov_image *planes = &pyramid->halvings[i];
        *planes = fov_image_wrap(NULL, width, height, 1, FOV_U8, ROUND_UP(width, 64));
        planes->offset = bytes;
        planes->batch = COLOURS;
        planes->batch_stride = planes->row_stride * height;
        bytes += COLOURS * planes->batch_stride + SLACK;
    }
    for (int i = 0; i < plan->level_count; i++) {
        pyramid_level *level = &pyramid->levels[i];
        level->offset = bytes;
        level->pitch = plan->levels[i].cells_x + 2 * (plan->pad_x + 1) + WIDEST_LANES;
        bytes += (int64_t)level->pitch * CHANNELS * plan->levels[i].cells_y + SLACK;
    }
    TRY(fov_buffer_create(NULL, (size_t)bytes, &pyramid->memory));
    for (int i = 0; i < plan->halvings; i++)
        pyramid->halvings[i].buffer = pyramid->memory;
    return FOV_OK;
}

static fov_status pair_taps(const cell_tap *taps, int count, row_taps *row)
{
    const int pieces = CEIL_DIV(count, PIECE_OUTPUTS) + WIDEST_LANES;
    TRY(ALLOCATE(row->starts, pieces * 17));
    for (int half = 0; half < 2; half++) {
        row->picks[half] = row->starts + pieces * (1 + 8 * half);
        row->weights[half] = row->picks[half] + pieces * 4;
    }
    for (int i = 0; i < count; i++) {
        const int piece = i / PIECE_OUTPUTS, half = i / 4 % 2, lane = 4 * piece + i % 4;
        const int start = row->starts[piece] = taps[piece * PIECE_OUTPUTS].first;
        row->picks[half][lane] =
            (taps[i].first - start) | (taps[i].second - start) << 16 | (int32_t)0x80008000;
        row->weights[half][lane] = taps[i].first_weight | taps[i].second_weight << 16;
    }
    return FOV_OK;
}

static fov_status create_level(cell_pyramid *pyramid, int index)
{
    const cascade_plan *plan = pyramid->plan;
    const cascade_level *size = &plan->levels[index];
    pyramid_level *level = &pyramid->levels[index];
    TRY(ALLOCATE(level->down, tap_count(MAX_OF(size->cells_x, size->cells_y))));
    TRY(fov_level_taps(plan, index, false, level->down));
    TRY(pair_taps(level->down, tap_count(size->cells_x), &level->across));
    return fov_level_taps(plan, index, true, level->down);
}

// Cuts each level into near-equal tiles of at most this size, or only counts them.
static int cut_levels(const cascade_plan *plan, bool of_cells, int most_x, int most_y,
                      level_tile *tiles)
{
    int count = 0;
    for (int i = 0; i < plan->level_count; i++) {
        const cascade_level *level = &plan->levels[i];
        const int width = of_cells ? level->cells_x : level->columns;
        const int height = of_cells ? level->cells_y : level->rows;
        const int even_x = ROUND_UP(CEIL_DIV(width, CEIL_DIV(width, most_x)), WIDEST_LANES);
        const int step_x = of_cells ? even_x : most_x;
        const int step_y = CEIL_DIV(height, CEIL_DIV(height, most_y));
        for (int y = 0; y < height; y += step_y)
            for (int x = 0; x < width; x += step_x, count++)
                if (tiles)
                    tiles[count] = (level_tile){i, x, y, MIN_OF(step_x, width - x),
                                                MIN_OF(step_y, height - y)};
    }
    return count;
}

static fov_status list_tiles(const cascade_plan *plan, bool of_cells, int most_x, int most_y,
                             tile_list *list)
{
    TRY(ALLOCATE(list->tiles, cut_levels(plan, of_cells, most_x, most_y, NULL)));
    list->count = cut_levels(plan, of_cells, most_x, most_y, list->tiles);
    return FOV_OK;
}

// Tiles that read the same rows of the same halving follow each other, and find them in the cache.
static int by_source_row(const void *first, const void *second, void *levels)
{
    const level_tile *a = first, *b = second;
    const cascade_level *p = (cascade_level *)levels + a->level;
    const cascade_level *q = (cascade_level *)levels + b->level;
    const int lower = a->y * q->cells_y - b->y * p->cells_y;
    return p->halving != q->halving ? p->halving - q->halving
           : lower                  ? lower
           : p != q                 ? a->level - b->level
                                    : a->x - b->x;
}

static fov_status place_trees(cell_pyramid *pyramid, const fov_cascade *model)
{
    TRY(ALLOCATE(pyramid->trees, model->info.trees));
    for (int t = 0; t < model->info.trees; t++) {
        const cell_tree *from = &model->trees[t];
        scan_tree *tree = &pyramid->trees[t];
        for (int i = 0; i < CELL_NODES; i++) {
            const int node = (int)from->nodes[i];
            tree->offsets[i] = NODE_LINE(node) * pyramid->scan_pitch + NODE_COLUMN(node);
            tree->thresholds[i] = (int8_t)(NODE_THRESHOLD(node) - 128);
        }
        memcpy(tree->leaves, from->leaves, CELL_LEAVES);
        tree->rejection = from->rejection;
        tree->short_rejection = (int16_t)MIN_OF(MAX_OF(from->rejection, INT16_MIN), INT16_MAX);
    }
    return FOV_OK;
}

static fov_status fill(cell_pyramid *pyramid, const fov_cascade *model)
{
    const cascade_plan *plan = pyramid->plan;
    TRY(create_images(pyramid));
    int64_t cells = 0;
    for (int i = 0; i < plan->level_count; i++) {
        TRY(create_level(pyramid, i));
        cells += plan->levels[i].cells_x * plan->levels[i].cells_y;
    }
    // Tiles repeat some of their neighbours' work, so they are as tall as the threads allow.
    const int64_t share = cells / TILE_CELLS / (2 * fov_cpu_threads());
    const int band = (int)MIN_OF(MAX_OF(share, MIN_BAND), MAX_BAND);
    TRY(list_tiles(plan, true, TILE_CELLS, band, &pyramid->cell_tiles));
    qsort_r(pyramid->cell_tiles.tiles, (size_t)pyramid->cell_tiles.count, sizeof(level_tile),
            by_source_row, (void *)plan->levels);
    pyramid->builders.scratch_bytes = sizeof(tile_rows);
    if (!model)
        return FOV_OK;

    TRY(list_tiles(plan, false, SCAN_COLUMNS, MIN_OF(band, SCAN_ROWS), &pyramid->window_tiles));
    pyramid->scan_pitch = ROUND_UP(SCAN_COLUMNS + plan->columns - 1, 16);
    const size_t planes = (size_t)(SCAN_ROWS + plan->rows - 1) * PLANES * pyramid->scan_pitch;
    pyramid->scanners.scratch_bytes = planes;
    return place_trees(pyramid, model);
}

fov_status fov_cell_pyramid_create(const cascade_plan *plan, const fov_cascade *model,
                                   cell_pyramid **pyramid)
{
    TRY(ALLOCATE(*pyramid, 1));
    (*pyramid)->plan = plan;
    const fov_status status = fill(*pyramid, model);
    if (status != FOV_OK) {
        fov_cell_pyramid_destroy(*pyramid);
        *pyramid = NULL;
    }
    return status;
}

void fov_cell_pyramid_destroy(cell_pyramid *pyramid)
{
    if (!pyramid)
        return;
    fov_buffer_release(&pyramid->memory);
    for (int i = 0; i < MAX_LEVELS; i++) {
        free(pyramid->levels[i].across.starts);
        free(pyramid->levels[i].down);
    }
    free(pyramid->cell_tiles.tiles);
    free(pyramid->window_tiles.tiles);
    free(pyramid->trees);
    fov_crew_free(&pyramid->builders);
    fov_crew_free(&pyramid->scanners);
    free(pyramid);
}

typedef struct pyramid_pass {
    const cell_pyramid *pyramid;
    const search_job *job;
    int bands;
} pyramid_pass;

static void colour_band(void *context, int band)
{
    const pyramid_pass *pass = context;
    const fov_image *image = &pass->job->images, *planes = pass->pyramid->halvings;
    colour_row_fn *colour_row = ISA_PICK(fov_colour_row);
    const int64_t end = fov_part_start(image->height, pass->bands, band + 1);
    for (int64_t y = fov_part_start(image->height, pass->bands, band); y < end; y++) {
        uint8_t *const rows[] = {fov_row(planes, 0, y), fov_row(planes, 1, y),
                                 fov_row(planes, 2, y)};
        colour_row(fov_row(image, 0, y), image->channels, pass->job->order == FOV_ORDER_RGB,
                   image->width, rows);
    }
}

static void channels_task(const void *context, worker *self, int task)
{
    const cell_pyramid *pyramid = context;
    ISA_PICK(fov_channels_tile)(pyramid, pyramid->cell_tiles.tiles[task], self->scratch);
}

fov_status fov_cell_pyramid_build(cell_pyramid *pyramid, const fov_image *image,
                                  fov_channel_order order)
{
    const search_job job = {*image, .order = order};
    pyramid_pass pass = {pyramid, &job, fov_parallel_tasks(8LL * image->width * image->height)};
    fov_parallel_for(pass.bands, colour_band, &pass);
    for (int i = 1; i < pyramid->plan->halvings; i++)
        TRY(fov_resize(NULL, &pyramid->halvings[i - 1], &pyramid->halvings[i], NULL));
    return fov_crew_run(&pyramid->builders, pyramid->cell_tiles.count, channels_task, pyramid,
                        NULL);
}

static void scan_task(const void *context, worker *self, int task)
{
    const pyramid_pass *pass = context;
    const tile_list *list = &pass->pyramid->window_tiles;
    ISA_PICK(fov_scan_tile)(pass->pyramid, pass->job, list->tiles[task], self);
}

fov_status fov_cell_pyramid_scan(cell_pyramid *pyramid, const search_job *job, hit_list *hits)
{
    const pyramid_pass pass = {pyramid, job};
    return fov_crew_run(&pyramid->scanners, pyramid->window_tiles.count, scan_task, &pass, hits);
}

void fov_cell_pyramid_window(const cell_pyramid *pyramid, int window, uint8_t *features)
{
    const cascade_plan *plan = pyramid->plan;
    const int index = level_of_window(plan->levels, plan->level_count, window);
    const cascade_level *level = &plan->levels[index];
    const int left = (window - level->first_window) % level->columns - plan->pad_x;
    const int top = (window - level->first_window) / level->columns - plan->pad_y;
    const int columns = plan->columns, area = columns * plan->rows;
    for (int channel = 0; channel < CHANNELS; channel++) {
        for (int y = 0; y < plan->rows; y++) {
            const uint8_t *a = channel_row(pyramid, index, top + y - 1, channel) + left - 1;
            const uint8_t *b = channel_row(pyramid, index, top + y, channel) + left - 1;
            const uint8_t *c = channel_row(pyramid, index, top + y + 1, channel) + left - 1;
            uint8_t *out = features + channel * FILTERS * area + y * columns;
            for (int x = 0; x < columns; x++, a++, b++, c++) {
                const int cells[] = {a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]};
                for (int filter = 0; filter < FILTERS; filter++)
                    out[filter * area + x] = (uint8_t)filter_cells(filter, cells);
            }
        }
    }
}

static fov_status create(const search_setup *setup, void **state)
{
    cell_pyramid *pyramid;
    TRY(fov_cell_pyramid_create(setup->plan, setup->model, &pyramid));
    *state = pyramid;
    return FOV_OK;
}

static fov_status run(void *state, const search_job *job, hit_list *hits, int64_t *accepted)
{
    const int64_t earlier = hits->count;
    TRY(fov_cell_pyramid_build(state, &job->images, job->order));
    TRY(fov_cell_pyramid_scan(state, job, hits));
    *accepted += hits->count - earlier;
    return FOV_OK;
}

static void destroy(void *state)
{
    fov_cell_pyramid_destroy(state);
}

const search_engine fov_cells_on_cpu = {create, run, destroy};
