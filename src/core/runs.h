// Walking views of one shape on the CPU as runs of adjacent pixels, as long as their gaps allow.
#ifndef FOV_CORE_RUNS_H
#define FOV_CORE_RUNS_H

#include "core/image.h"

#define FOV_MAX_RUN_VIEWS 12

typedef struct fov_views {
    int count;
    const fov_image *of[FOV_MAX_RUN_VIEWS];
} fov_views;

#define VIEWS(...) (&(fov_views){COUNT_OF(((const fov_image *[]){__VA_ARGS__})), {__VA_ARGS__}})

// starts[i] is where the run begins in view i.
typedef void fov_run_fn(void *context, uint8_t *const *starts, int64_t pixels);

// Visits pixels first to end - 1, counted in row order through the batch, on this thread.
void fov_visit_runs(const fov_views *views, int64_t first, int64_t end, fov_run_fn *visit,
                    void *context);

// Shares the pixels out among as many threads as pay.
typedef void fov_part_fn(void *context, int64_t first, int64_t end);
void fov_parallel_pixels(const fov_views *views, fov_part_fn *visit, void *context);

// Both of those together.
void fov_parallel_runs(const fov_views *views, fov_run_fn *visit, void *context);

#endif
