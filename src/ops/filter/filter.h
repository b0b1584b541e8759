// Filters, in reading order:
//   linear.c, rank.c   turn each operation into the plan below; weights.c makes their windows
//   filter.c           checks a plan, chooses its arithmetic, and picks the CPU or the GPU
//   stages.c           cuts a plan into stages for filter_cpu.c, which runs loops_cpu.c on lines.h
//   narrow_cpu.c       runs the same stages on several short rows at once
//   filter_gpu.c       launches small_filter.kernel, which works in a tile.h, or wide_filter.kernel
//
// A sum starts at 0 and takes its taps by fma, row after row and from the left. A separable window
// is summed across, and those sums down.
#ifndef FOV_OPS_FILTER_FILTER_H
#define FOV_OPS_FILTER_FILTER_H

#include "core/check.h"
#include "ops/border.h"
#include "ops/filter/kinds.h"

#include <foveal/filter.h>

// Taps in a rectangle. Those with a weight of 0 are left out.
typedef struct filter_window {
    int width, height;
    const double *weights;  // NULL if all are 1.
} filter_window;

typedef struct filter_plan {
    const fov_image *src, *dst;
    int kind;
    // Each is applied to what the one before gives: one window, or a row and then a column.
    int window_count;
    filter_window windows[2];
    int anchor_x, anchor_y;
    fov_border border;
    double border_value[FOV_BORDER_VALUE_COUNT];

    // The depth of the arithmetic. 16-bit sums may wrap on their way, but the last one fits.
    fov_depth number;
    // The result is fma(sum, scale, delta), or with a divisor (sum + bias) / divisor rounded down.
    // Beyond 16 bits, a divisor is a power of two.
    double scale, delta, divisor, bias;
} filter_plan;

typedef union any_number {
    uint16_t u16;
    int32_t s32;
    float f32;
    double f64;
} any_number;

static inline double window_weight(const filter_window *window, int64_t tap)
{
    return window->weights ? window->weights[tap] : 1;
}

static inline int plan_width(const filter_plan *plan)
{
    return plan->windows[0].width;
}

static inline int plan_height(const filter_plan *plan)
{
    return plan->windows[plan->window_count - 1].height;
}

static inline int plan_taps(const filter_plan *plan)
{
    return plan->window_count == 1 ? plan_width(plan) * plan_height(plan)
                                   : plan_width(plan) + plan_height(plan);
}

// A Gaussian of bytes, with weights in 256ths both ways. Only its totals across fit in 16 bits.
static inline bool plan_widens(const filter_plan *plan)
{
    return plan->number == FOV_U16 && plan->divisor == 0x1p16;
}

// Whether adding up the source's pixels rounds, so that their order matters.
static inline bool plan_rounds(const filter_plan *plan)
{
    return plan->kind == KIND_SUM && fov_depth_is_float(plan->src->depth);
}

static inline bool plan_scales(const filter_plan *plan)
{
    return plan->scale != 1 || plan->delta != 0;
}

// Both are valid arguments, whose offsets within a row fit in 32 bits.
fov_status fov_check_filter_images(const fov_queue *queue, const fov_image *src,
                                   const fov_image *dst, unsigned src_depths);
fov_status fov_check_window(int width, int height, bool has_every_tap);
fov_status fov_settle_anchor(const int *given, int width, int height, int *x, int *y);

// The narrowest depth in which the plan's sums are exact, or else the one that OpenCV rounds in.
fov_depth fov_sum_depth(const filter_plan *plan);

// A weight in the depth of the arithmetic. Integers wrap.
any_number fov_filter_number(fov_depth number, double weight);

// What a window's total is before its first tap.
any_number fov_filter_start(const filter_plan *plan, bool is_last_window);

// A long line of equal taps is taken in runs of this many, then as those runs, then as the taps
// left over. 1 means tap by tap. This fixes the order of a float sum.
int fov_run_length(const filter_plan *plan, const filter_window *window);

// For images that have passed fov_check_filter_images.
fov_status fov_filter_run(fov_queue *queue, const filter_plan *plan);

fov_status fov_filter_cpu(const filter_plan *plan);
fov_status fov_filter_gpu(fov_queue *queue, const filter_plan *plan);

#endif
