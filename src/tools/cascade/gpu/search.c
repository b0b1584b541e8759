// A search on a GPU. Nothing comes back but the boxes that are kept, with the counts before them.
#include "tools/cascade/cells/planes_gpu.h"
#include "tools/cascade/rects/rects.h"

#include <stdlib.h>

enum {
    // Trees for a lone thread. OpenCV's models reject later than ours.
    FIRST_CELL_TREES = 16,
    FIRST_RECT_TREES = 64,
    GROUPS_PER_UNIT = 32,
    MIN_CAPACITY = 4096,
    WINDOWS_PER_SLOT = 16,  // At first. The lists grow if more windows survive.
    EXPECTED_HITS = 256,    // These come back with the counts, which saves a second wait.
};

extern const gpu_source fov_cascade_scan_source, fov_cascade_suppress_source;

typedef struct gpu_search {
    search_setup setup;
    bool has_rects;
    cell_planes cells;
    rect_features rects;
    fov_buffer *levels, *places, *trees;

    int capacity;  // Of an image's lists.
    fov_buffer *survivors, *hits, *results;
    int32_t *fetched;  // The start of the results.
} gpu_search;

static size_t counts_bytes(const gpu_search *search)
{
    return COUNTS((size_t)search->setup.batch) * sizeof(int32_t);
}

static fov_status move_results(const gpu_search *search, bool up, size_t offset, size_t row_bytes,
                               int rows, void *host)
{
    const fov_image here = fov_image_wrap(host, (int)row_bytes, rows, 1, FOV_U8, 0);
    fov_image there = here;
    there.buffer = search->results;
    there.offset = (int64_t)offset;
    return fov_copy(search->setup.queue, up ? &here : &there, up ? &there : &here);
}

static void free_lists(gpu_search *search)
{
    search->capacity = 0;
    fov_buffer_release(&search->survivors);
    fov_buffer_release(&search->hits);
    fov_buffer_release(&search->results);
}

static fov_status make_lists(gpu_search *search, int capacity)
{
    fov_device *device = search->setup.queue->device;
    const size_t slots = (size_t)capacity * (size_t)search->setup.batch;
    free_lists(search);
    TRY(fov_buffer_create(device, slots * sizeof(survivor), &search->survivors));
    TRY(fov_buffer_create(device, slots * sizeof(cascade_hit), &search->hits));
    TRY(fov_buffer_create(device, counts_bytes(search) + slots * sizeof(cascade_hit),
                          &search->results));
    search->capacity = capacity;
    memset(search->fetched, 0, counts_bytes(search));
    return move_results(search, true, 0, counts_bytes(search), 1, search->fetched);
}

static fov_status create(const search_setup *setup, void **state)
{
    gpu_search *search;
    TRY(ALLOCATE(search, 1));
    *state = search;
    search->setup = *setup;
    search->has_rects = setup->model->info.kind == FOV_CASCADE_INTEGRAL;
    fov_queue *queue = setup->queue;
    const size_t levels = (size_t)setup->plan->level_count;
    level_place places[MAX_LEVELS];
    if (search->has_rects) {
        TRY(fov_rects_create(setup, &search->rects));
        for (size_t i = 0; i < levels; i++)
            places[i] = (level_place){.pitch = search->rects.sums.width};
        TRY(upload_table(queue, search->rects.trees,
                         (size_t)search->rects.tree_count * sizeof(rect_tree), &search->trees));
    } else {
        TRY(fov_planes_create(setup, &search->cells, places));
        TRY(upload_table(queue, setup->model->trees,
                         (size_t)setup->model->info.trees * sizeof(cell_tree), &search->trees));
    }
    TRY(upload_table(queue, setup->plan->levels, levels * sizeof(cascade_level), &search->levels));
    TRY(upload_table(queue, places, levels * sizeof *places, &search->places));
    return ALLOCATE(search->fetched,
                    (counts_bytes(search) + EXPECTED_HITS * sizeof(cascade_hit)) / 4);
}

static void destroy(void *state)
{
    gpu_search *search = state;
    fov_planes_free(&search->cells);
    fov_rects_free(&search->rects);
    fov_buffer_release(&search->levels);
    fov_buffer_release(&search->places);
    fov_buffer_release(&search->trees);
    free_lists(search);
    free(search->fetched);
    free(search);
}

static fov_status scan(const gpu_search *search, const search_job *job)
{
    fov_queue *queue = search->setup.queue;
    const cascade_plan *plan = search->setup.plan;
    const fov_image *sums = &search->rects.sums;
    const scan_shape shape = {.roi = job->roi ? fov_gpu_view(job->roi) : (gpu_view){0},
                              .features = search->has_rects ? CHANNELS * sums->batch_stride / 4
                                                            : search->cells.layout.planes,
                              .roi_width = job->roi ? job->roi->width : 0,
                              .roi_height = job->roi ? job->roi->height : 0,
                              .level_count = plan->level_count,
                              .windows = plan->windows,
                              .first_trees =
                                  search->has_rects ? FIRST_RECT_TREES : FIRST_CELL_TREES,
                              .capacity = search->capacity,
                              .least_score = job->least_score,
                              .first_index = job->first_index,
                              .batch = search->setup.batch,
                              .suppress = job->suppress};
    const int batch = job->images.batch;
    const int warps = MAX_OF(GROUPS_PER_UNIT * queue->device->info.compute_units / batch, 1);
    const fov_grid by_window = {{CEIL_DIV(plan->windows, TILE_THREADS), 1, batch},
                                {TILE_THREADS, 1}};
    const fov_grid by_survivor = {{warps, 1, batch}, {RUN, 1}};
    const fov_grid by_image = {{1, 1, batch}, {TILE_THREADS, 1}};
    fov_buffer *features = search->has_rects ? sums->buffer : search->cells.planes;

#define LAUNCH_SCAN(entry, grid, last)                                                             \
    GPU_LAUNCH(queue,                                                                              \
               (&(gpu_kernel){&fov_cascade_scan_source, entry, {{"RECTS", search->has_rects}}}),   \
               grid, GPU_BUFFER(search->levels), GPU_BUFFER(search->places), GPU_VALUE(shape),     \
               GPU_BUFFER(search->trees), GPU_BUFFER(features), GPU_BUFFER(search->results),       \
               GPU_BUFFER(search->survivors), GPU_BUFFER(last))
    TRY(LAUNCH_SCAN("scan_first_trees", &by_window, job->roi ? job->roi->buffer : features));
    TRY(LAUNCH_SCAN("scan_other_trees", &by_survivor, search->hits));
    return GPU_LAUNCH(queue, (&(gpu_kernel){&fov_cascade_suppress_source, "suppress_hits"}),
                      &by_image, GPU_VALUE(shape), GPU_BUFFER(search->hits),
                      GPU_BUFFER(search->results));
}

// Scans again, with longer lists, if any survivor found no room.
static fov_status scan_all(gpu_search *search, const search_job *job)
{
    const int windows = search->setup.plan->windows;
    if (search->capacity == 0)
        TRY(make_lists(search, MAX_OF(windows / WINDOWS_PER_SLOT, MIN_CAPACITY)));
    for (;;) {
        TRY(scan(search, job));
        TRY(move_results(search, false, 0,
                         counts_bytes(search) + EXPECTED_HITS * sizeof(cascade_hit), 1,
                         search->fetched));
        int most = 0;
        for (int i = 0; i < job->images.batch; i++)
            most = MAX_OF(most, search->fetched[SURVIVOR_COUNT(i)]);
        if (most <= search->capacity || search->capacity >= windows)
            return FOV_OK;
        TRY(make_lists(search, (int)MIN_OF(most + most / 2LL, windows)));
    }
}

static fov_status find(gpu_search *search, const search_job *job, hit_list *hits, int64_t *accepted)
{
    TRY(search->has_rects ? fov_rects_build(&search->rects, job)
                          : fov_planes_build(&search->cells, job, search->levels, search->places));
    TRY(scan_all(search, job));
    for (int i = 0; i < job->images.batch; i++)
        *accepted += search->fetched[HIT_COUNT(i)];

    const int kept = search->fetched[KEPT_COUNT];
    if (kept == 0)
        return FOV_OK;
    if (!fov_hits_reserve(hits, kept))
        return FOV_ERR_MEMORY;
    cascade_hit *to = hits->items + hits->count;
    if (kept > EXPECTED_HITS)
        TRY(move_results(search, false, counts_bytes(search), sizeof *to, kept, to));
    else
        memcpy(to, (char *)search->fetched + counts_bytes(search), (size_t)kept * sizeof *to);
    hits->count += kept;
    return FOV_OK;
}

// The counts are cleared for the next job while the caller has the boxes.
static fov_status run(void *state, const search_job *job, hit_list *hits, int64_t *accepted)
{
    gpu_search *search = state;
    const int counts = COUNTS(search->setup.batch);
    const fov_grid one = {{1, 1, 1}, {TILE_THREADS, 1}};
    fov_status status = find(search, job, hits, accepted);
    if (status == FOV_OK)
        status = GPU_LAUNCH(search->setup.queue,
                            (&(gpu_kernel){&fov_cascade_suppress_source, "clear_counts"}), &one,
                            GPU_BUFFER(search->results), GPU_VALUE(counts));
    if (status != FOV_OK)
        free_lists(search);
    return status;
}

const search_engine fov_search_on_gpu = {create, run, destroy};
