#include "tools/match/metric.h"

#include "core/base.h"

_Static_assert(NORM_L2 == FOV_MATCH_L2 && NORM_L2SQR == FOV_MATCH_L2SQR &&
                   NORM_L1 == FOV_MATCH_L1 && NORM_HAMMING == FOV_MATCH_HAMMING &&
                   NORM_HAMMING2 == FOV_MATCH_HAMMING2,
               "kernels number the norms as the header does");

match_metric fov_match_metric(fov_match_norm norm, const fov_image *rows, int most_levels,
                              int32_t ceiling)
{
    match_metric metric = {.norm = norm,
                           .is_float = rows->depth == FOV_F32,
                           .length = rows->width * rows->channels,
                           .scale = norm == FOV_MATCH_HAMMING2 ? 2 : 1,
                           .margin = 1};
    if (counts_bits(metric))
        return metric;

    const int room = (ceiling - 1) / metric.length;
    metric.levels = MIN_OF(most_levels, sums_squares(metric) ? (int)sqrt(room) : room);
    metric.has_grid = metric.is_float || metric.levels < 255;
    // A code is within 0.5001 pitches of its clamped number, the rounding of code_of included.
    if (metric.has_grid)
        metric.slack = 1.001F * (sums_squares(metric) ? sqrtf(metric.length) : metric.length);
    // A term passes through at most length / 16 + 24 roundings, each of 2^-24 at most, and
    // screen_limit has fewer than 10. Small sums of absolute differences of bytes have none.
    if (metric.has_grid || sums_squares(metric) || metric.length > (1 << 24) / 255)
        metric.margin += ((float)metric.length / PARTIAL_SUMS + 64) * 0x1p-23F;
    return metric;
}
