#include "ops/filter/filter.h"

#include "ops/images.h"

#include <math.h>

enum {
    COST_OF_A_STAGE = 3,    // In taps.
    LONGEST_FLOAT_SUM = 16  // That is taken tap by tap.
};

fov_status fov_check_filter_images(const fov_queue *queue, const fov_image *src,
                                   const fov_image *dst, unsigned src_depths)
{
    TRY(fov_check_input(queue, src, "src"));
    TRY(fov_check_output(queue, dst, "dst"));
    TRY(fov_check_depth(src, "src", src_depths));
    TRY(fov_check_length(src->width, src->height, src->channels, "src"));
    return fov_check_length(dst->width, dst->height, dst->channels, "dst");
}

fov_status fov_check_window(int width, int height, bool has_every_tap)
{
    if (MIN_OF(width, height) < 1 || MAX_OF(width, height) > FOV_FILTER_MAX_SIDE)
        return FAIL(FOV_ERR_ARGUMENT, "size: is %dx%d, but a window's sides must be 1 to %d", width,
                    height, FOV_FILTER_MAX_SIDE);
    if (has_every_tap && width * height > FOV_FILTER_MAX_AREA)
        return FAIL(FOV_ERR_ARGUMENT, "size: is %dx%d, but such a window has at most %d pixels",
                    width, height, FOV_FILTER_MAX_AREA);
    return FOV_OK;
}

fov_status fov_settle_anchor(const int *given, int width, int height, int *x, int *y)
{
    *x = given && given[0] != -1 ? given[0] : width / 2;
    *y = given && given[1] != -1 ? given[1] : height / 2;
    if (*x < 0 || *x >= width || *y < 0 || *y >= height)
        return FAIL(FOV_ERR_ARGUMENT, "anchor: (%d, %d) is outside a window of %dx%d", *x, *y,
                    width, height);
    return FOV_OK;
}

typedef struct range {
    double low, high;
} range;

// Of the window's sum over values in a range. It is endless if a weight has a fraction.
static range range_of_sum(const filter_window *window, range values)
{
    const int count = window->width * window->height;
    double rising = window->weights ? 0 : count, falling = 0;
    for (int i = 0; window->weights && i < count; i++) {
        const double weight = window->weights[i];
        if (weight != rint(weight))
            return (range){-INFINITY, INFINITY};
        *(weight > 0 ? &rising : &falling) += weight;
    }
    return (range){rising * values.low + falling * values.high,
                   rising * values.high + falling * values.low};
}

fov_depth fov_sum_depth(const filter_plan *plan)
{
    const fov_depth from = plan->src->depth;
    if (from == FOV_S32 || from == FOV_F64 || plan->dst->depth == FOV_F64)
        return FOV_F64;
    if (from == FOV_F32)
        return FOV_F32;
    if (from == FOV_U8 && plan->divisor == 0x1p16)
        return FOV_U16;  // See plan_widens.

    range sums = from == FOV_S16 ? (range){INT16_MIN, INT16_MAX}
                                 : (range){0, from == FOV_U8 ? UINT8_MAX : UINT16_MAX};
    for (int i = 0; i < plan->window_count; i++)
        sums = range_of_sum(&plan->windows[i], sums);
    sums.high += plan->bias;
    if (!isfinite(sums.high - sums.low))
        return FOV_F32;

    const double largest = fmax(-sums.low, sums.high);
    if (from == FOV_U8 && largest <= INT16_MAX && !plan->divisor)
        return FOV_S16;
    if (from == FOV_U8 && sums.low >= 0 && largest <= UINT16_MAX)
        return FOV_U16;
    if (largest <= 0x1p24)
        return FOV_F32;
    return largest <= INT32_MAX && !plan->divisor ? FOV_S32 : FOV_F64;
}

any_number fov_filter_number(fov_depth number, double weight)
{
    any_number bits = {.f64 = number == FOV_F64 ? weight : 0};
    if (number == FOV_F32)
        bits.f32 = (float)weight;
    else if (number != FOV_F64)  // A weight is larger only if the other window is all 0.
        bits.s32 = fabs(weight) <= INT32_MAX ? (int32_t)weight : 0;
    return bits;
}

any_number fov_filter_start(const filter_plan *plan, bool is_last_window)
{
    if (plan->kind == KIND_SUM)
        return fov_filter_number(plan->number, is_last_window ? plan->bias : 0);
    const double loser[FOV_BORDER_VALUE_COUNT] = {plan->kind == KIND_LEAST ? INFINITY : -INFINITY};
    any_number bits = {.f64 = 0};
    fov_border_elements(loser, plan->number, 1, 1, &bits);
    return bits;
}

int fov_run_length(const filter_plan *plan, const filter_window *window)
{
    const int taps = window->width * window->height;
    if (window->weights || plan->kind == KIND_MEDIAN ||
        (plan_rounds(plan) && taps <= LONGEST_FLOAT_SUM))
        return 1;
    int best = 1, least = taps;
    for (int run = 2; run * run <= 4 * taps; run++) {
        const int cost = COST_OF_A_STAGE + run + taps / run + taps % run;
        if (cost < least)
            best = run, least = cost;
    }
    return best;
}

static fov_status run(fov_queue *queue, const filter_plan *plan)
{
    return fov_queue_is_cpu(queue) ? fov_filter_cpu(plan) : fov_filter_gpu(queue, plan);
}

static fov_status run_on_a_copy(fov_queue *queue, filter_plan plan)
{
    fov_image copy;
    TRY(fov_image_clone(queue, plan.src, &copy));
    plan.src = &copy;
    const fov_status status = run(queue, &plan);
    fov_image_release(&copy);
    return status;
}

fov_status fov_filter_run(fov_queue *queue, const filter_plan *plan)
{
    const bool keeps_depth = plan->kind != KIND_SUM;
    TRY(fov_check_depth(plan->dst, "dst",
                        keeps_depth ? DEPTH_BIT(plan->src->depth)
                                    : USUAL_DEPTHS | DEPTH_BIT(FOV_S32)));
    TRY(fov_check_same_shape(plan->dst, "dst", plan->src));
    TRY(fov_check_apart_or_same(plan->dst, "dst", plan->src, "src"));
    if (plan->number == FOV_F64)
        TRY(fov_device_require_f64(fov_queue_device(queue), "src"));
    return fov_same_elements(plan->src, plan->dst) ? run_on_a_copy(queue, *plan) : run(queue, plan);
}
