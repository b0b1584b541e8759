#include "tools/cascade/rects/rects.h"

#include "tools/cascade/gpu/buffers.h"
#include "tools/cascade/rects/lanes.h"

#include <foveal/integral.h>
#include <foveal/resize.h>

#include <stdlib.h>

enum {
    ROWS_PER_TASK = 8,
    SLACK_SUMS = 16,  // A vector may read this far past the last.
};

extern const gpu_source fov_cascade_rects_source;

// Gradients weaken as an object shrinks: Dollar's power law (BMVC 2010).
static float gradient_factor(float ratio)
{
    const float gain = ratio < 1 ? 0.89F * (float)pow(ratio, 1.099 / M_LN2) : 1;
    return gain / (ratio * ratio);
}

// The last window's rectangle must end inside the image, whatever the rounding.
static int rescale(int value, float ratio, int most)
{
    const int64_t scaled = ((int64_t)(65536 * ratio) * value + 32768) >> 16;
    return (int)MIN_OF(scaled, most);
}

static rect_node fit_node(const fov_image *sums, const cascade_level *level, float factor,
                          fov_cascade_feature feature, float threshold)
{
    const int most_x = sums->width - level->columns, most_y = sums->height - level->rows;
    const int left = rescale(feature.x, level->ratio, most_x);
    const int top = rescale(feature.y, level->ratio, most_y);
    const int width = rescale(feature.x + feature.width, level->ratio, most_x) - left;
    const int height = rescale(feature.y + feature.height, level->ratio, most_y) - top;
    const float area = (float)(feature.width * feature.height), scaled = (float)(width * height);
    const float weight = feature.channel < RECT_COLOURS ? factor : 1;
    const float least = scaled > 0 ? threshold * weight * scaled / area : threshold / area;
    return (rect_node){(feature.channel * sums->height + top) * sums->width + left, width,
                       height * sums->width, (int32_t)fmin(fmax(ceilf(least), 0), INT32_MAX) - 1};
}

static fov_status fit_trees(rect_features *features)
{
    const cascade_plan *plan = features->setup.plan;
    const cascade_level *last = &plan->levels[plan->level_count - 1];
    features->tree_count = last->first_tree + last->tree_count;
    TRY(ALLOCATE(features->trees, features->tree_count));
    for (const cascade_level *level = plan->levels; level <= last; level++) {
        const float factor = gradient_factor(level->ratio);
        for (int t = 0; t < level->tree_count; t++) {
            const octave_tree *from = &features->setup.model->octaves[level->octave].trees[t];
            rect_tree *tree = &features->trees[level->first_tree + t];
            for (int i = 0; i < RECT_NODES; i++)
                tree->nodes[i] = fit_node(&features->sums, level, factor, from->features[i],
                                          from->thresholds[i]);
            memcpy(tree->leaves, from->leaves, sizeof tree->leaves);
            tree->rejection = from->rejection;
        }
    }
    return FOV_OK;
}

fov_status fov_rects_create(const search_setup *setup, rect_features *features)
{
    fov_device *device = fov_queue_device(setup->queue);
    const int width = setup->plan->width / CELL, height = setup->plan->height / CELL;
    features->setup = *setup;
    features->team.scratch_bytes =
        sizeof(int32_t) * RECT_SCRATCH_ROWS * (size_t)(CELL * width + RECT_ROW_SLACK);
    TRY(fov_image_create_batch(device, width, CHANNELS * height, 1, FOV_U8, setup->batch,
                               &features->channels));
    const int64_t row = (width + 1) * (int64_t)sizeof(int32_t), plane = row * (height + 1);
    features->sums = (fov_image){.row_stride = row,
                                 .batch_stride = plane,
                                 .width = width + 1,
                                 .height = height + 1,
                                 .channels = 1,
                                 .batch = CHANNELS * setup->batch,
                                 .depth = FOV_S32};
    const size_t bytes = (size_t)(plane * features->sums.batch), slack = 4 * SLACK_SUMS;
    TRY(fov_buffer_create(device, bytes + slack, &features->sums.buffer));

    for (int i = 0; i < COUNT_OF(features->linear); i++) {
        const double value = i / 255.0;
        features->linear[i] =
            (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    if (fov_queue_is_cpu(setup->queue))
        memset((char *)features->sums.buffer->memory + bytes, 0, slack);
    else
        TRY(upload_table(setup->queue, features->linear, sizeof features->linear,
                         &features->linear_there));
    return fit_trees(features);
}

void fov_rects_free(rect_features *features)
{
    fov_image_release(&features->enlarged);
    fov_image_release(&features->channels);
    fov_image_release(&features->sums);
    fov_buffer_release(&features->linear_there);
    free(features->trees);
    fov_crew_free(&features->team);
}

typedef struct rect_pass {
    const rect_features *features;
    const search_job *job;
    int first_task[MAX_LEVELS + 1];  // Of each level's scan.
} rect_pass;

static void cells_task(const void *context, worker *self, int y)
{
    const rect_pass *pass = context;
    ISA_PICK(fov_rect_cells_row)(pass->features, pass->job, y, self->scratch);
}

static fov_status make_channels(rect_features *features, search_job job)
{
    fov_queue *queue = features->setup.queue;
    const cascade_plan *plan = features->setup.plan;
    if (plan->width != job.images.width || plan->height != job.images.height) {
        if (features->enlarged.channels != job.images.channels) {
            fov_image_release(&features->enlarged);
            TRY(fov_image_create_batch(fov_queue_device(queue), plan->width, plan->height,
                                       job.images.channels, FOV_U8, features->setup.batch,
                                       &features->enlarged));
        }
        fov_image enlarged = features->enlarged;
        enlarged.batch = job.images.batch;
        TRY(fov_resize(queue, &job.images, &enlarged, NULL));
        job.images = enlarged;
    }
    const int width = plan->width / CELL, height = plan->height / CELL;
    if (fov_queue_is_cpu(queue))
        return fov_crew_run(&features->team, height, cells_task, &(rect_pass){features, &job},
                            NULL);

    const gpu_pixels pixels = describe_pixels(&job);
    const fov_grid grid = tiles_over(width, height, job.images.batch);
    return GPU_LAUNCH(queue, (&(gpu_kernel){&fov_cascade_rects_source, "shrink_channels"}), &grid,
                      GPU_BUFFER(job.images.buffer), GPU_VALUE(pixels),
                      GPU_BUFFER(features->linear_there), GPU_BUFFER(features->channels.buffer));
}

fov_status fov_rects_build(rect_features *features, const search_job *job)
{
    fov_queue *queue = features->setup.queue;
    fov_image planes = features->channels, sums = features->sums;
    planes.batch = job->images.batch;
    TRY(job->channels ? fov_copy(queue, job->channels, &planes) : make_channels(features, *job));
    planes.height /= CHANNELS;
    planes.batch_stride = planes.height * planes.row_stride;
    planes.batch = sums.batch = CHANNELS * job->images.batch;
    return fov_integral(queue, &planes, &sums, NULL);
}

static fov_status create(const search_setup *setup, void **state)
{
    rect_features *features;
    TRY(ALLOCATE(features, 1));
    *state = features;
    return fov_rects_create(setup, features);
}

static void scan_task(const void *context, worker *self, int task)
{
    const rect_pass *pass = context;
    int index = 0;
    while (pass->first_task[index + 1] <= task)
        index++;
    const cascade_level *level = &pass->features->setup.plan->levels[index];
    const int first = (task - pass->first_task[index]) * ROWS_PER_TASK;
    for (int y = first; y < MIN_OF(first + ROWS_PER_TASK, level->rows); y++)
        ISA_PICK(fov_rect_scan_row)(pass->features, pass->job, level, y, &self->hits);
}

static fov_status run(void *state, const search_job *job, hit_list *hits, int64_t *accepted)
{
    rect_features *features = state;
    const cascade_plan *plan = features->setup.plan;
    TRY(fov_rects_build(features, job));
    rect_pass pass = {features, job};
    for (int i = 0; i < plan->level_count; i++)
        pass.first_task[i + 1] = pass.first_task[i] + CEIL_DIV(plan->levels[i].rows, ROWS_PER_TASK);
    const int64_t earlier = hits->count;
    TRY(fov_crew_run(&features->team, pass.first_task[plan->level_count], scan_task, &pass, hits));
    *accepted += hits->count - earlier;
    return FOV_OK;
}

static void destroy(void *state)
{
    fov_rects_free(state);
    free(state);
}

const search_engine fov_rects_on_cpu = {create, run, destroy};
