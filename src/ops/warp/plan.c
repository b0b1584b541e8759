#include "ops/warp/warp.h"

#include <float.h>

// Whether OpenCV snaps positions, which it does wherever it still runs its older code.
static bool is_on_grid(const fov_image *src, int mapping, fov_interpolation interpolation)
{
    if (mapping == MAPPING_WHOLE || mapping == MAPPING_FIXED || interpolation == FOV_INTER_LANCZOS4)
        return true;
    const bool usual_depth = src->depth == FOV_U8 || src->depth == FOV_U16 || src->depth == FOV_F32;
    return interpolation != FOV_INTER_CUBIC &&
           !(usual_depth && src->channels != 2 && src->channels <= 4);
}

static int choose_filter(fov_depth depth, fov_interpolation interpolation, bool on_grid)
{
    switch (interpolation) {
    case FOV_INTER_NEAREST: return FILTER_PICK;
    case FOV_INTER_CUBIC: return FILTER_BICUBIC;
    case FOV_INTER_LANCZOS4: return FILTER_GRID_LANCZOS4;
    // Snapped u8 is exact in any order of operations.
    default: return on_grid && depth != FOV_U8 ? FILTER_GRID_LINEAR : FILTER_LERP;
    }
}

// The least float that is not under the value.
static float float_above(double value)
{
    const float nearest = (float)value;
    return nearest < value ? nextafterf(nearest, INFINITY) : nearest;
}

static void plan_border(warp_plan *plan, const fov_remap_params *options)
{
    warp_job *job = &plan->job;
    const int taps = TAPS_OF(plan->filter), before = TAPS_BEFORE(plan->filter);
    double low = -INFINITY, beyond = INFINITY;
    job->tap_border = (int32_t)options->border;
    if (options->border == FOV_BORDER_CONSTANT) {
        low = before + 1 - taps;
        beyond = before;
    } else if (options->border == FOV_BORDER_TRANSPARENT) {
        job->keeps_dst = true;
        job->tap_border = taps > 2 ? BORDER_REFLECT_101 : BORDER_REPLICATE;
        // Rounding must not cost a warp the pixels that lie exactly on src's edge.
        const bool is_rounded = plan->on_grid || taps == 1;
        low = is_rounded ? 0 : -0.5 / GRID_STEPS;
        beyond = is_rounded ? 0 : 0.5 / GRID_STEPS - 1;
    }
    job->low = (float)low;
    job->high_x = float_above(job->src_width + beyond);
    job->high_y = float_above(job->src_height + beyond);

    // Other borders' sums start from the value too, so it must not poison them.
    for (int c = 0; c < FOV_BORDER_VALUE_COUNT; c++) {
        const double given = options->border_value[c];
        const bool is_kept = options->border == FOV_BORDER_CONSTANT || fabs(given) <= FLT_MAX;
        const double value[FOV_BORDER_VALUE_COUNT] = {is_kept ? given : 0};
        fov_border_elements(value, plan->src->depth, 1, 1, &job->fill[c]);
    }
}

static void plan_matrix(warp_plan *plan, const double matrix[9])
{
    // A power of two changes no perspective, and keeps its floats far from their limits.
    double largest = 0;
    for (int i = 0; i < 9; i++)
        largest = fmax(largest, fabs(matrix[i]));
    const bool scales = plan->maps.mapping == MAPPING_PERSPECTIVE && isnormal(largest);
    const double scale = scales ? ldexp(1, -ilogb(largest)) : 1;

    warp_matrix *m = &plan->job.matrix;
    for (int i = 0; i < 9; i++) {
        m->high[i] = (float)(matrix[i] * scale);
        m->low[i] = plan->on_grid ? (float)(matrix[i] * scale - m->high[i]) : 0;
    }
}

warp_plan fov_plan_warp(const fov_image *src, const fov_image *dst, warp_maps maps,
                        const double *matrix, const fov_remap_params *options)
{
    warp_plan plan = {src, dst, maps,
                      .on_grid = is_on_grid(src, maps.mapping, options->interpolation),
                      .job = {.src_width = src->width,
                              .src_height = src->height,
                              .dst_width = dst->width,
                              .dst_height = dst->height,
                              .channels = src->channels,
                              .batch = src->batch,
                              .relative = options->relative}};
    plan.filter = choose_filter(src->depth, options->interpolation, plan.on_grid);
    plan_border(&plan, options);
    if (matrix)
        plan_matrix(&plan, matrix);
    return plan;
}
