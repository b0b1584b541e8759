#include "core/threads.h"
#include "tools/cascade/cells/pyramid.h"
#include "tools/cascade/train/trainer.h"

#include <stdlib.h>

enum {
    MARGIN_CELLS = 4,  // Around an object's window: as far as its features reach.
    MAX_CROP_SCALE = 8,
    NEW_NEGATIVES = 5000,
    MAX_NEGATIVES = 10000,
    // From one background, unless there are too few of those.
    RANDOM_EACH = 6,
    MINED_EACH = 25,
    MAX_AT_ONCE = 64,
};

static fov_status make_room(sample_list *list)
{
    if (list->count < list->capacity)
        return FOV_OK;
    const int capacity = 2 * list->capacity + 32;
    uint8_t **grown = realloc(list->windows, (size_t)capacity * sizeof *grown);
    if (!grown)
        return FAIL(FOV_ERR_MEMORY, "out of memory for samples");
    list->windows = grown;
    list->capacity = capacity;
    return FOV_OK;
}

static fov_status add_window(const fov_trainer *trainer, const cell_pyramid *pyramid, int window,
                             sample_list *list)
{
    TRY(make_room(list));
    TRY(ALLOCATE(list->windows[list->count], trainer->features));
    fov_cell_pyramid_window(pyramid, window, list->windows[list->count++]);
    return FOV_OK;
}

void fov_samples_cut(sample_list *list, int count)
{
    while (list->count > count)
        free(list->windows[--list->count]);
}

void fov_samples_free(sample_list *list)
{
    fov_samples_cut(list, 0);
    free(list->windows);
    *list = (sample_list){0};
}

// Every step-th pixel from a corner on. It may reach past the image, whose edges then repeat.
typedef struct region {
    int64_t left, top, step;
    int width, height;
    bool mirrored;
} region;

static int64_t clamp_far(int64_t index, int count)
{
    return MIN_OF(MAX_OF(index, 0), count - 1);
}

static fov_status build_region(const fov_trainer *trainer, const fov_image *image, region part,
                               cell_pyramid *pyramid)
{
    fov_image copy;
    const int channels = image->channels;
    TRY(fov_image_create(NULL, part.width, part.height, channels, FOV_U8, &copy));
    for (int y = 0; y < part.height; y++) {
        const uint8_t *row = fov_row(image, 0, clamp_far(part.top + y * part.step, image->height));
        uint8_t *out = fov_row(&copy, 0, y);
        for (int x = 0; x < part.width; x++) {
            const int64_t from = part.left + (part.mirrored ? part.width - 1 - x : x) * part.step;
            const uint8_t *pixel = row + clamp_far(from, image->width) * channels;
            for (int c = 0; c < channels; c++)
                *out++ = pixel[c];
        }
    }
    const fov_status status = fov_cell_pyramid_build(pyramid, &copy, trainer->params.order);
    fov_image_release(&copy);
    return status;
}

// The object's surroundings become an image of one level, made as the detector's levels are.
fov_status fov_samples_of_object(fov_trainer *trainer, const fov_image *image, fov_box box)
{
    const fov_cascade_info *shape = &trainer->shape;
    const int cells_x = window_columns(shape) + 2 * MARGIN_CELLS;
    const int cells_y = window_rows(shape) + 2 * MARGIN_CELLS;
    const double scale = box.height / shape->object_height;
    region part = {.step = (int64_t)fmax(scale / MAX_CROP_SCALE, 1)};
    part.width = (int)fmax(rint(CELL * cells_x * scale / (double)part.step), 1);
    part.height = (int)fmax(rint(CELL * cells_y * scale / (double)part.step), 1);
    part.left = llrint(box.x + (box.width - (double)(part.width * part.step)) / 2);
    part.top = llrint(box.y + (box.height - (double)(part.height * part.step)) / 2);
    int halving = 0;
    while (halved(part.height, halving + 1) >= CELL * cells_y)
        halving++;

    cascade_plan *plan;
    TRY(ALLOCATE(plan, 1));
    fov_plan_start(shape, part.width, part.height, plan);
    fov_plan_add_cells(shape, cells_x, cells_y, halving, plan);
    const int window =
        (MARGIN_CELLS + plan->pad_y) * plan->levels[0].columns + MARGIN_CELLS + plan->pad_x;
    cell_pyramid *pyramid;
    fov_status status = fov_cell_pyramid_create(plan, NULL, &pyramid);
    for (int side = 0; side <= !trainer->params.no_mirror && status == FOV_OK; side++) {
        part.mirrored = side;
        status = build_region(trainer, image, part, pyramid);
        if (status == FOV_OK)
            status = add_window(trainer, pyramid, window, &trainer->positives);
    }
    fov_cell_pyramid_destroy(pyramid);
    free(plan);
    return status;
}

// One background, or its mirror image, and what it gave.
typedef struct quarry {
    int view;  // Twice the background's number, and 1 more if it is mirrored.
    uint64_t random_state;
    cascade_plan plan;
    sample_list found;
    fov_status status;
} quarry;

typedef struct mine {
    const fov_trainer *trainer;
    const fov_cascade *model;
    int each;
    quarry quarries[MAX_AT_ONCE];
} mine;

static fov_status take_windows(const mine *job, quarry *place, cell_pyramid *pyramid)
{
    if (!job->model) {
        for (int i = 0; i < MIN_OF(job->each, place->plan.windows); i++)
            TRY(add_window(job->trainer, pyramid,
                           random_below(&place->random_state, place->plan.windows), &place->found));
        return FOV_OK;
    }
    hit_list hits = {0};
    fov_status status =
        fov_cell_pyramid_scan(pyramid, &(search_job){.least_score = -INT32_MAX}, &hits);
    fov_hits_sort(&hits, 0);
    if (status == FOV_OK)
        status = fov_hits_suppress(&hits, 0);
    for (int i = 0; i < MIN_OF(job->each, hits.count) && status == FOV_OK; i++)
        status = add_window(job->trainer, pyramid, hits.items[i].window, &place->found);
    free(hits.items);
    return status;
}

// Backgrounds are searched from twice their size down, which gives four times the windows.
static fov_status dig(const mine *job, quarry *place)
{
    const fov_trainer *trainer = job->trainer;
    const fov_image *image = &trainer->backgrounds[place->view / 2];
    const plan_request request = {image->width, image->height, trainer->shape.object_height / 2};
    TRY(fov_plan_cells(job->model ? &job->model->info : &trainer->shape, &request, &place->plan));
    if (place->plan.level_count == 0)
        return FOV_OK;
    cell_pyramid *pyramid;
    TRY(fov_cell_pyramid_create(&place->plan, job->model, &pyramid));
    const region whole = {0, 0, 1, image->width, image->height, place->view % 2};
    fov_status status = build_region(trainer, image, whole, pyramid);
    if (status == FOV_OK)
        status = take_windows(job, place, pyramid);
    fov_cell_pyramid_destroy(pyramid);
    return status;
}

static void dig_task(void *context, int index)
{
    mine *job = context;
    job->quarries[index].status = dig(job, &job->quarries[index]);
}

// Moves windows over until `to` has `most`, and frees the rest.
static fov_status move_windows(sample_list *from, sample_list *to, int most)
{
    fov_status status = FOV_OK;
    for (int i = 0; i < from->count && to->count < most && status == FOV_OK; i++) {
        status = make_room(to);
        if (status == FOV_OK) {
            to->windows[to->count++] = from->windows[i];
            from->windows[i] = NULL;
        }
    }
    fov_samples_free(from);
    return status;
}

// Threads take whole backgrounds, and their windows are kept in the backgrounds' order.
static fov_status search_views(fov_trainer *trainer, mine *job, const int *views, int count,
                               sample_list *found)
{
    const uint64_t seed = (uint64_t)random_below(&trainer->random_state, INT32_MAX) << 32;
    const int threads = fov_cpu_threads();
    fov_status status = FOV_OK;
    for (int done = 0; done < count && status == FOV_OK;) {
        const int now = MIN_OF(MIN_OF(8 * threads, MAX_AT_ONCE), count - done);
        for (int i = 0; i < now; i++, done++) {
            job->quarries[i].view = views[done];
            job->quarries[i].random_state = seed + (uint64_t)done;
        }
        fov_parallel_for(now, dig_task, job);
        for (int i = 0; i < now; i++)
            if (move_windows(&job->quarries[i].found, found, NEW_NEGATIVES) != FOV_OK ||
                job->quarries[i].status != FOV_OK)
                status = FAIL(FOV_ERR_MEMORY, "out of memory while searching the backgrounds");
        if (found->count == NEW_NEGATIVES)
            done = count;
        const int earlier = trainer->progress.negatives - trainer->progress.new_negatives;
        trainer->progress.new_negatives = found->count;
        trainer->progress.negatives = MIN_OF(earlier + found->count, MAX_NEGATIVES);
        const int images = trainer->background_count;
        if (status == FOV_OK)
            status = report_progress(trainer, (int)((int64_t)done * images / count), images);
    }
    return status;
}

static void drop_at_random(fov_trainer *trainer, sample_list *list, int keep)
{
    while (list->count > keep) {
        const int gone = random_below(&trainer->random_state, list->count);
        free(list->windows[gone]);
        list->windows[gone] = list->windows[--list->count];
    }
}

fov_status fov_samples_mine(fov_trainer *trainer, const fov_cascade *model, sample_list *negatives)
{
    // With no_mirror, a mirrored background could show the object.
    const int stride = trainer->params.no_mirror ? 2 : 1;
    const int count = 2 * trainer->background_count / stride;
    int *views = NULL;
    mine *job = NULL;
    sample_list found = {0};
    fov_status status = ALLOCATE(views, count);
    if (status == FOV_OK)
        status = ALLOCATE(job, 1);
    if (status == FOV_OK && count > 0) {
        for (int i = 0; i < count; i++) {
            const int other = random_below(&trainer->random_state, i + 1);
            views[i] = views[other];
            views[other] = i * stride;
        }
        job->trainer = trainer;
        job->model = model;
        job->each = MAX_OF(model ? MINED_EACH : RANDOM_EACH, CEIL_DIV(NEW_NEGATIVES, count));
        status = search_views(trainer, job, views, count, &found);
    }
    drop_at_random(trainer, negatives, MAX_NEGATIVES - found.count);
    const fov_status moved = move_windows(&found, negatives, MAX_NEGATIVES);
    free(views);
    free(job);
    return status != FOV_OK ? status : moved;
}
