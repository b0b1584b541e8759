#include "ops/filter/stages.h"

#include <math.h>
#include <stdlib.h>

static filter_stage *add_stage(const filter_plan *plan, filter_stages *stages, tap_loop *loop,
                               int rows)
{
    filter_stage *stage = &stages->of[stages->count++];
    *stage = (filter_stage){loop, stages->tap_count, .lag = stage[-1].lag + rows - 1, .kept = 1,
                            .planes = 1};
    stage->depth = plan->number;
    stage->start = fov_filter_start(plan, false);
    return stage;
}

// Gives the last stage a tap at x and y of its window.
static void add_tap(const filter_plan *plan, filter_stages *stages, int from, int x, int y,
                    double weight)
{
    filter_stage *stage = &stages->of[stages->count - 1], *source = &stages->of[from];
    const int age = stage->lag - source->lag - y;
    const int64_t offset = (int64_t)x * plan->src->channels * depth_bytes(source->depth);
    source->kept = MAX_OF(source->kept, age + 1);
    stages->weights[stages->tap_count] = fov_filter_number(plan->number, weight);
    stages->taps[stages->tap_count++] = (stage_tap){from, age, offset};
    stage->tap_count++;
}

static void add_runs(const filter_plan *plan, filter_stages *stages, tap_loop *loop,
                     const filter_window *window, int run)
{
    const int from = stages->count - 1, taps = window->width * window->height;
    const int across = window->width > 1, down = !across;
    add_stage(plan, stages, loop, down ? run : 1);
    for (int i = 0; i < run; i++)
        add_tap(plan, stages, from, across * i, down * i, 1);

    add_stage(plan, stages, loop, down ? taps - run + 1 : 1);
    int at = 0;
    for (; at + run <= taps; at += run)
        add_tap(plan, stages, from + 1, across * at, down * at, 1);
    for (; at < taps; at++)
        add_tap(plan, stages, from, across * at, down * at, 1);
}

// Whether a total with one more row in it is still exact, or wraps.
static bool may_run_on(const filter_plan *plan)
{
    const double taps = (double)plan_width(plan) * (plan_height(plan) + 1);
    const double largest = ldexp(taps, 8 * (int)depth_bytes(plan->src->depth));
    return plan->kind == KIND_SUM && !plan_rounds(plan) &&
           (!fov_depth_is_float(plan->number) ||
            largest <= (plan->number == FOV_F32 ? 0x1p24 : 0x1p53));
}

// Adds the row that enters a column of equal taps to its own total, and takes away the one that
// left.
static void add_running_sum(const filter_plan *plan, filter_stages *stages, tap_loop *loop,
                            int height)
{
    const int from = stages->count - 1;
    add_stage(plan, stages, loop, 1)->runs_over = height;
    add_tap(plan, stages, from, 0, 0, 1);
    add_tap(plan, stages, from + 1, 0, 0, 1);
    add_tap(plan, stages, from, 0, -height, -1);
    add_stage(plan, stages, loop, height);
    add_tap(plan, stages, from + 1, 0, height - 1, 1);
}

static void add_window(const filter_plan *plan, filter_stages *stages, tap_loop *loop,
                       const filter_window *window)
{
    const int run = fov_run_length(plan, window), from = stages->count - 1;
    if (run > 1 && window->height > 1 && may_run_on(plan)) {
        add_running_sum(plan, stages, loop, window->height);
        return;
    }
    if (run > 1) {
        add_runs(plan, stages, loop, window, run);
        return;
    }
    add_stage(plan, stages, loop, window->height);
    for (int i = 0; i < window->width * window->height; i++)
        if (window_weight(window, i) != 0)
            add_tap(plan, stages, from, i % window->width, i / window->width,
                    window_weight(window, i));
}

// For the windows that are quickest when read whole, straight from the source. Else NULL.
static tap_loop *loop_of_nine(const filter_plan *plan, const filter_loops *loops)
{
    if (plan_width(plan) != 3 || plan_height(plan) != 3)
        return NULL;
    if (plan->kind == KIND_MEDIAN)
        return loops->of_kind[KIND_MEDIAN][plan->number];
    // Only a Gaussian has both weights and a divisor, and so is symmetric.
    const double *across = plan->windows[0].weights, *down = plan->windows[1].weights;
    const bool is_binomial = plan->src->depth == FOV_U8 && plan->divisor && across &&
                             across[1] == 2 * across[0] && down[1] == 2 * down[0];
    return is_binomial ? loops->smallest_gaussian : NULL;
}

static void widen_for_taps(filter_stages *stages)
{
    for (int i = stages->count - 1; i > 0; i--) {
        const filter_stage *stage = &stages->of[i];
        for (int tap = stage->first_tap; tap < stage->first_tap + stage->tap_count; tap++) {
            filter_stage *source = &stages->of[stages->taps[tap].stage];
            const int64_t reach = stages->taps[tap].offset / depth_bytes(source->depth);
            source->beyond = MAX_OF(source->beyond, stage->beyond + ROUND_UP(reach, BLOCK));
        }
    }
}

static void add_windows(const filter_plan *plan, const filter_loops *loops, filter_stages *stages)
{
    const fov_depth depth = plan->src->depth;
    const filter_window *first = plan->windows;
    const bool doubles_size =
        plan->kind == KIND_SUM && (depth == FOV_U8 ? depth_bytes(plan->number) == 2
                                                   : depth == FOV_U16 && plan->number == FOV_F32);
    // Widening at every tap costs less than a stage of its own, unless there are many.
    const bool reads_source = doubles_size && fov_run_length(plan, first) == 1 &&
                              (depth == FOV_U8 || first->width * first->height <= 5);
    stages->of[0].depth = reads_source ? depth : plan->number;
    for (int i = 0; i < plan->window_count; i++)
        add_window(plan, stages, loops->of_kind[plan->kind][plan->number], &plan->windows[i]);

    filter_stage *last = &stages->of[stages->count - 1];
    last->start = fov_filter_start(plan, true);
    if (reads_source)
        stages->of[1].loop = loops->sum_of_source[depth];
    if (doubles_size && plan->divisor) {
        last->loop = plan_widens(plan) ? loops->sum_widely : loops->sum_and_divide[depth];
        last->depth = depth;
    }
    if (plan_widens(plan))
        stages->of[1].start.u16 = 1 << 15;
    if (plan->kind == KIND_MEDIAN) {
        stages->of[1].loop = loops->sort[plan->number];
        stages->of[1].planes = plan_width(plan);
    }
}

fov_status fov_plan_stages(const filter_plan *plan, const filter_loops *loops,
                           filter_stages *stages)
{
    const size_t most = (size_t)MAX_OF(plan_taps(plan), 9);
    *stages =
        (filter_stages){.count = 1, .of = {{.depth = plan->src->depth, .kept = 1, .planes = 1}}};
    stages->taps = calloc(most, sizeof *stages->taps + sizeof *stages->weights);
    if (!stages->taps)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a filter's taps");
    stages->weights = (any_number *)(stages->taps + most);

    tap_loop *whole = loop_of_nine(plan, loops);
    if (whole) {
        add_window(plan, stages, whole,
                   &(filter_window){3, 3, (const double[9]){1, 1, 1, 1, 1, 1, 1, 1, 1}});
        stages->of[1].depth = plan->src->depth;
    } else {
        add_windows(plan, loops, stages);
    }
    widen_for_taps(stages);
    return FOV_OK;
}
