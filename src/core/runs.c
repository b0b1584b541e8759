#include "core/runs.h"

#include "core/streaming.h"
#include "core/threads.h"

enum {
    TASK_ALIGNMENT = 64  // Pixels, so that threads share no cache line of an aligned image.
};

typedef struct parts_job {
    fov_part_fn *visit;
    void *context;
    int64_t pixels;
    int tasks;
} parts_job;

void fov_visit_runs(const fov_views *views, int64_t first, int64_t end, fov_run_fn *visit,
                    void *context)
{
    const int64_t width = views->of[0]->width, area = width * views->of[0]->height;
    int64_t longest = area;
    for (int i = 0; i < views->count; i++)
        if (!fov_rows_are_packed(views->of[i]))
            longest = width;

    int64_t index = first / area, y = first % area / width, x = first % width;
    while (first < end) {
        uint8_t *starts[FOV_MAX_RUN_VIEWS];
        for (int i = 0; i < views->count; i++)
            starts[i] = fov_row(views->of[i], index, y) + x * fov_pixel_bytes(views->of[i]);
        const int64_t pixels = MIN_OF(longest - (longest < area ? 0 : y * width) - x, end - first);
        for (int i = 0; longest < area && i < views->count; i++)
            prefetch_later_ends(starts[i], pixels * fov_pixel_bytes(views->of[i]),
                                views->of[i]->row_stride);
        visit(context, starts, pixels);
        first += pixels;
        x = 0;
        if (longest == area || ++y == views->of[0]->height)
            index++, y = 0;
    }
}

static int64_t task_start(const parts_job *job, int index)
{
    const int64_t start = ROUND_UP(fov_part_start(job->pixels, job->tasks, index), TASK_ALIGNMENT);
    return MIN_OF(start, job->pixels);
}

static void run_task(void *context, int index)
{
    const parts_job *job = context;
    job->visit(job->context, task_start(job, index), task_start(job, index + 1));
}

void fov_parallel_pixels(const fov_views *views, fov_part_fn *visit, void *context)
{
    const fov_image *shape = views->of[0];
    int64_t bytes = 0;
    for (int i = 0; i < views->count; i++)
        bytes += fov_image_bytes(views->of[i]);
    parts_job job = {visit, context, (int64_t)shape->width * shape->height * shape->batch,
                     fov_parallel_tasks(bytes)};
    fov_parallel_for(job.tasks, run_task, &job);
}

typedef struct runs_job {
    const fov_views *views;
    fov_run_fn *visit;
    void *context;
} runs_job;

static void visit_part(void *context, int64_t first, int64_t end)
{
    const runs_job *job = context;
    fov_visit_runs(job->views, first, end, job->visit, job->context);
}

void fov_parallel_runs(const fov_views *views, fov_run_fn *visit, void *context)
{
    fov_parallel_pixels(views, visit_part, &(runs_job){views, visit, context});
}
