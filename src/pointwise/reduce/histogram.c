#include "pointwise/reduce/histogram.h"

#include "core/runs.h"
#include "core/threads.h"
#include "gpu/kernel.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

extern const gpu_source fov_histogram_source;

enum {
    BYTE_BINS = 256,
    COPIES = 8,  // Of a u8 histogram, so that equal neighbours do not wait for each other's count.
    MOST_AT_ONCE = INT32_MAX,  // Pixels, for counts of 32 bits.
    GROUP_THREADS = 256,
    GROUPS_PER_UNIT = 4,
};

typedef struct histogram_job {
    fov_views views;
    int bins, tasks;
    int64_t *counts;
    pthread_mutex_t lock;  // Of the counts.
    atomic_bool out_of_memory;
} histogram_job;

typedef struct histogram_task {
    const histogram_job *job;
    uint32_t *counts;
} histogram_task;

static void count_bytes(void *context, uint8_t *const *starts, int64_t pixels)
{
    const histogram_task *task = context;
    const uint8_t *src = starts[0], *mask = task->job->views.count > 1 ? starts[1] : NULL;
    uint32_t *counts = task->counts;
    int64_t at = 0;
    for (; !mask && at + COPIES <= pixels; at += COPIES) {
        uint32_t words[COPIES / 4];
        memcpy(words, src + at, sizeof words);
        for (int i = 0; i < COPIES; i++)
            counts[i * BYTE_BINS + (words[i / 4] >> i % 4 * 8 & 255)]++;
    }
    for (; at < pixels; at++)
        counts[(at & (COPIES - 1)) * BYTE_BINS + src[at]] += !mask || mask[at];
}

static void count_words(void *context, uint8_t *const *starts, int64_t pixels)
{
    const histogram_task *task = context;
    const uint16_t *src = (const uint16_t *)starts[0];
    const uint8_t *mask = task->job->views.count > 1 ? starts[1] : NULL;
    for (int64_t at = 0; at < pixels; at++)
        task->counts[src[at]] += !mask || mask[at];
}

static void count_part(void *context, int index)
{
    histogram_job *job = context;
    const int copies = job->bins == BYTE_BINS ? COPIES : 1;
    const int64_t pixels = (int64_t)job->views.of[0]->width * job->views.of[0]->height;
    histogram_task task = {job, calloc((size_t)copies * (size_t)job->bins, sizeof(uint32_t))};
    if (!task.counts) {
        job->out_of_memory = true;
        return;
    }
    fov_visit_runs(&job->views, fov_part_start(pixels, job->tasks, index),
                   fov_part_start(pixels, job->tasks, index + 1),
                   copies > 1 ? count_bytes : count_words, &task);
    for (int copy = 1; copy < copies; copy++)
        for (int bin = 0; bin < BYTE_BINS; bin++)
            task.counts[bin] += task.counts[copy * BYTE_BINS + bin];
    pthread_mutex_lock(&job->lock);
    for (int bin = 0, bins = job->bins; bin < bins; bin++)
        job->counts[bin] += task.counts[bin];
    pthread_mutex_unlock(&job->lock);
    free(task.counts);
}

static fov_status count_on_cpu(const fov_image *src, const fov_image *mask, int64_t *counts)
{
    histogram_job job = {
        {mask ? 2 : 1, {src, mask}}, bins_of(src), .lock = PTHREAD_MUTEX_INITIALIZER};
    job.counts = counts;
    // A task must be worth the merging of its bins.
    const int64_t bytes = fov_image_bytes(src), worthwhile = bytes / (64 * (int64_t)job.bins) + 1;
    job.tasks = (int)MIN_OF(fov_parallel_tasks(16 * bytes), worthwhile);
    fov_parallel_for(job.tasks, count_part, &job);
    return job.out_of_memory ? FAIL(FOV_ERR_MEMORY, "out of memory for a histogram") : FOV_OK;
}

static fov_status launch_count(fov_queue *queue, const fov_image *src, const fov_image *mask,
                               const fov_image *bins)
{
    gpu_kernel kernel = {
        &fov_histogram_source, "clear_bins", {{"SRC", src->depth}, {"HAS_MASK", mask != NULL}}};
    fov_grid grid = {{(uint32_t)bins->width / GROUP_THREADS, 1, 1}, {GROUP_THREADS, 1}};
    TRY(GPU_LAUNCH(queue, &kernel, &grid, GPU_BUFFER(bins->buffer)));

    const fov_image *second = mask ? mask : src;
    const gpu_view src_view = fov_gpu_view(src), mask_view = fov_gpu_view(second);
    const int groups = queue->device->info.compute_units * GROUPS_PER_UNIT;
    kernel.entry = "count_values";
    grid.groups[1] = (uint32_t)MIN_OF(src->height, groups);
    grid.groups[0] =
        (uint32_t)MIN_OF(groups / (int)grid.groups[1], (src->width - 1) / GROUP_THREADS + 1);
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_BUFFER(src->buffer), GPU_VALUE(src_view),
                      GPU_BUFFER(second->buffer), GPU_VALUE(mask_view), GPU_VALUE(src->width),
                      GPU_VALUE(src->height), GPU_BUFFER(bins->buffer));
}

static fov_status count_on_gpu(fov_queue *queue, const fov_image *src, const fov_image *mask,
                               int64_t *counts)
{
    fov_image bins = {0}, fetched = {0};
    fov_status status = fov_image_create(queue->device, bins_of(src), 1, 1, FOV_S32, &bins);
    if (status == FOV_OK)
        status = fov_image_create(NULL, bins.width, 1, 1, FOV_S32, &fetched);
    if (status == FOV_OK)
        status = launch_count(queue, src, mask, &bins);
    if (status == FOV_OK)
        status = fov_copy(queue, &bins, &fetched);
    for (int bin = 0; status == FOV_OK && bin < bins.width; bin++)
        counts[bin] += ((const int32_t *)fov_row(&fetched, 0, 0))[bin];
    fov_image_release(&fetched);
    fov_image_release(&bins);
    return status;
}

fov_status fov_histogram(fov_queue *queue, const fov_image *src, const fov_image *mask,
                         int64_t *counts)
{
    memset(counts, 0, sizeof *counts * (size_t)bins_of(src));
    for (int y = 0, rows; y < src->height; y += rows) {
        rows = MIN_OF(src->height - y, MOST_AT_ONCE / src->width);
        fov_image band, band_of_mask;
        TRY(fov_image_crop(src, 0, y, src->width, rows, &band));
        if (mask)
            TRY(fov_image_crop(mask, 0, y, src->width, rows, &band_of_mask));
        const fov_image *selected = mask ? &band_of_mask : NULL;
        TRY(fov_queue_is_cpu(queue) ? count_on_cpu(&band, selected, counts)
                                    : count_on_gpu(queue, &band, selected, counts));
    }
    return FOV_OK;
}
