#include "ops/filter/stages.h"

#include <math.h>
#include <stdlib.h>

static filter_stage *add_stage(const filter_plan *plan, filter_stages *stages, tap_loop *loop,
                               int rows)
{
    filter_stage *stage = &stages->of[stages->count++];
    *stage = (filter_stage){loop,
                            {0, stages->weights + stages->tap_count, fov_filter_start(plan, false)},
                            stages->tap_count,
                            plan->number,
                            stage[-1].lag + rows - 1,
                            .kept = 1,
                            .planes = 1};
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
    stage->taps.count++;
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
        for (int tap = stage->first_tap; tap < stage->first_tap + stage->taps.count; tap++) {
            filter_stage *source = &stages->of[stages->taps[tap].stage];
            const int64_t reach = stages->taps[tap].offset / depth_bytes(source->depth);
            source->reach = MAX_OF(source->reach, stage->reach + reach);
            source->beyond = MAX_OF(source->beyond, stage->beyond + ROUND_UP(reach, BLOCK));
        }
    }
}

// Gives each tap of the stage's first half the weight of its like in the second too.
static void pair_weights(filter_stages *stages, const filter_stage *stage, int bits)
{
    any_number *weights = stages->weights + stage->first_tap;
    const int count = stage->taps.count;
    for (int i = 0; i < count / 2; i++)
        weights[i].s32 =
            (weights[i].s32 & ((1 << bits) - 1)) + weights[i + (count + 1) / 2].s32 * (1 << bits);
}

// Whether each such pair's weights are bytes, and its sum fits in a signed 16 bits.
static bool may_pair_bytes(const line_taps *taps)
{
    for (int i = 0; i < taps->count / 2; i++) {
        const int64_t a = taps->weights[i].s32, b = taps->weights[i + (taps->count + 1) / 2].s32;
        if (MAX_OF(llabs(a), llabs(b)) > INT8_MAX || llabs(a + b) > INT16_MAX / UINT8_MAX)
            return false;
    }
    return true;
}

// Rounds the divisor's inverse to 16 bits. Where that is downwards, adding 1 to the sum makes up
// for it; either way the quotient of every 16-bit sum is exact.
static void plan_division(uint32_t divisor, line_taps *taps)
{
    taps->shift = 31 - __builtin_clz(divisor - 1);
    const uint32_t one = 1U << (16 + taps->shift), inverse = (one + divisor / 2) / divisor;
    taps->start.u16 += inverse * divisor < one;
    taps->scale.u16 = (uint16_t)inverse;
}

// Lets the last stage write dst's elements, if there is a loop for that.
static void finish_in_last_stage(const filter_plan *plan, const filter_loops *loops,
                                 filter_stages *stages)
{
    filter_stage *last = &stages->of[stages->count - 1];
    const fov_depth depth = plan->dst->depth;
    const bool halves = depth_bytes(plan->number) == 2 * depth_bytes(depth);
    if (plan_widens(plan)) {
        last->loop = loops->sum_widely;
        stages->of[1].taps.start.u16 = 1 << 15;
        last->taps.start.s32 += 256 << 15;
        pair_weights(stages, last, 16);
    } else if (plan->divisor && plan->number == FOV_U16) {
        last->loop = loops->sum_to_result[FOV_U8];
        plan_division((uint32_t)plan->divisor, &last->taps);
    } else if (halves && (plan->divisor || depth == FOV_F32)) {
        last->loop = loops->sum_to_result[depth];
    } else if (plan->number == FOV_F32 && depth == FOV_U8) {
        last->loop = loops->round_to_bytes;
    } else {
        return;
    }
    if (fov_depth_is_float(plan->number)) {
        last->taps.scale =
            fov_filter_number(plan->number, plan->divisor ? 1 / plan->divisor : plan->scale);
        last->taps.delta = fov_filter_number(plan->number, plan_scales(plan) ? plan->delta : -0.0);
    }
    last->depth = depth;
    stages->must_finish = false;
}

// Widening at every tap costs less than a stage of its own, unless there are many.
static bool reads_source(const filter_plan *plan)
{
    const fov_depth depth = plan->src->depth;
    const int taps = plan->windows->width * plan->windows->height;
    if (plan->kind != KIND_SUM || fov_run_length(plan, plan->windows) > 1)
        return false;
    return depth == FOV_U8    ? depth_bytes(plan->number) == 2
           : depth == FOV_U16 ? plan->number == FOV_F32 && taps <= 5
                              : depth == FOV_F32 && plan->number == FOV_F64;
}

static void add_windows(const filter_plan *plan, const filter_loops *loops, filter_stages *stages)
{
    const fov_depth depth = plan->src->depth;
    const bool widens_taps = reads_source(plan);
    stages->of[0].depth = widens_taps ? depth : plan->number;
    for (int i = 0; i < plan->window_count; i++)
        add_window(plan, stages, loops->of_kind[plan->kind][plan->number], &plan->windows[i]);

    filter_stage *first = &stages->of[1], *last = &stages->of[stages->count - 1];
    last->taps.start = fov_filter_start(plan, true);
    if (widens_taps && depth == FOV_U8 && may_pair_bytes(&first->taps)) {
        first->loop = loops->sum_of_byte_pairs;
        pair_weights(stages, first, 8);
    } else if (widens_taps) {
        first->loop = loops->sum_of_source[depth];
    } else if (plan->kind == KIND_MEDIAN) {
        first->loop = loops->sort[plan->number];
        first->planes = plan_width(plan);
    }
    stages->must_finish = plan->number != plan->dst->depth || plan_scales(plan);
    if (!widens_taps || last != first)
        finish_in_last_stage(plan, loops, stages);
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
