// Chebyshev iteration converges as fast as conjugate gradients here, and needs no sums over the
// canvas, whose order would differ between devices.
#include "tools/superres/descent.h"

#include "tools/superres/step_tile.h"

extern const gpu_source fov_step_source;

#define SLOWEST_MODE 0.003  // The least eigenvalue that a round aims at; the greatest is 1.

// In rows. Bands overlap by two blurs, so a thread has a second only if both are tall.
#define LEAST_BAND 32
#define TALL_BAND 256

descent fov_descent_plan(stage_runner *runner, const window *w)
{
    if (!fov_queue_is_cpu(runner->queue))
        return (descent){0};
    const int threads = fov_cpu_threads();
    const int wanted =
        threads > 1 && w->canvas_height >= 2 * threads * TALL_BAND ? 2 * threads : threads;
    const int bands = MIN_OF(wanted, CEIL_DIV(w->canvas_height, LEAST_BAND));
    return (descent){
        bands, fov_stage_layers(runner, DESCENT_TILE + 2 * DESCENT_HALO, DESCENT_LINES, bands)};
}

static fov_status step_on_gpu(const stage_runner *runner, const window *w, const stage_taps *camera)
{
    const gpu_kernel kernel = {&fov_step_source, "take_step", {{"RADIUS", camera->radius}}};
    const fov_grid grid = {{(uint32_t)CEIL_DIV(w->canvas_width, STEP_WIDTH),
                            (uint32_t)CEIL_DIV(w->canvas_height, STEP_HEIGHT(camera->radius)), 1},
                           {STEP_THREADS, 1}};
    return GPU_LAUNCH(runner->queue, &kernel, &grid, GPU_BUFFER(runner->arena), GPU_VALUE(*w),
                      GPU_VALUE(*camera));
}

static void take_step(const descent *plan, stage_runner *runner, const window *w,
                      const stage_taps *camera)
{
    if (fov_queue_is_cpu(runner->queue))
        ISA_PICK(fov_step_cpu)(plan, (site){runner->arena->memory}, w, camera);
    else if (runner->status == FOV_OK)
        runner->status = step_on_gpu(runner, w, camera);
}

void fov_descend(const descent *plan, stage_runner *runner, window *w, const stage_taps *camera,
                 int steps)
{
    const double centre = (1 + SLOWEST_MODE) / 2, half_width = (1 - SLOWEST_MODE) / 2;
    double ratio = half_width / centre;
    for (int step = 0; step < steps; step++) {
        if (step == 0) {
            w->momentum = 0;
            w->step_length = (float)(1 / centre);
        } else {
            const double next = 1 / (2 * centre / half_width - ratio);
            w->momentum = (float)(next * ratio);
            w->step_length = (float)(2 * next / half_width);
            ratio = next;
        }
        take_step(plan, runner, w, camera);
        swap_planes(&w->estimate, &w->previous_estimate);
    }
}
