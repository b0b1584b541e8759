// Thresholds chosen from a histogram.
#include "core/check.h"
#include "pointwise/reduce/histogram.h"
#include "pointwise/reduce/reduce.h"

#include <float.h>
#include <stdlib.h>

typedef int level_rule(const int64_t *counts, int bins);

// The level with the greatest variance between the two classes. Empty bins make ties that rounding
// decides, so the recurrence is the one that gives OpenCV's levels.
static int otsu_level(const int64_t *counts, int bins)
{
    double pixels = 0, mean = 0;
    for (int i = 0; i < bins; i++) {
        pixels += (double)counts[i];
        mean += i * (double)counts[i];
    }
    if (pixels == 0)
        return 0;
    const double per_pixel = 1 / pixels;
    mean *= per_pixel;

    int level = 0;
    double dark_share = 0, dark_mean = 0, best = 0;
    for (int i = 0; i < bins; i++) {
        const double share = (double)counts[i] * per_pixel;
        dark_mean *= dark_share;
        dark_share += share;
        const double light_share = 1 - dark_share;
        if (MIN_OF(dark_share, light_share) < FLT_EPSILON ||
            MAX_OF(dark_share, light_share) > 1.0 - FLT_EPSILON)
            continue;
        dark_mean = (dark_mean + i * share) / dark_share;
        const double gap = dark_mean - (mean - dark_share * dark_mean) / light_share;
        const double variance = dark_share * light_share * gap * gap;
        if (variance > best) {
            best = variance;
            level = i;
        }
    }
    return level;
}

// Beside the bin that lies farthest under the line from the peak to the end of the longer tail.
static int triangle_level(const int64_t *counts, int bins)
{
    int left = -1, right = 0, peak = 0;
    for (int i = 0; i < bins; i++) {
        if (counts[i] > 0) {
            left = left < 0 ? i : left;
            right = i;
        }
        if (counts[i] > counts[peak])
            peak = i;
    }
    left = MAX_OF(left - 1, 0);
    right = MIN_OF(right + 1, bins - 1);

    const int inwards = peak - left < right - peak ? -1 : 1, foot = inwards > 0 ? left : right;
    const int length = (peak - foot) * inwards;
    int farthest = foot;
    double best = 0;
    for (int i = 1; i <= length; i++) {
        // Counted from the end of the range, as OpenCV does, and not from the foot.
        const int bin = foot + i * inwards, along = inwards > 0 ? bin : bins - 1 - bin;
        const double depth = (double)counts[peak] * along - length * (double)counts[bin];
        if (depth > best) {
            best = depth;
            farthest = bin;
        }
    }
    return farthest - inwards;
}

static fov_status choose_level(fov_queue *queue, const fov_image *src, const fov_image *mask,
                               int index, int64_t *counts, level_rule *rule, double *level)
{
    fov_image one, one_mask;
    TRY(fov_image_select(src, index, &one));
    if (mask)
        TRY(fov_image_select(mask, index, &one_mask));
    TRY(fov_histogram(queue, &one, mask ? &one_mask : NULL, counts));
    *level = rule(counts, bins_of(src));
    return FOV_OK;
}

static fov_status choose_levels(fov_queue *queue, const fov_image *src, unsigned depths,
                                level_rule *rule, double *levels, const fov_reduce_params *params)
{
    const fov_image *mask;
    TRY(fov_check_input(queue, src, "src"));
    TRY(fov_check_depth(src, "src", depths));
    TRY(fov_check_shape(src, "src", src->width, src->height, 1, src->batch));
    TRY(fov_read_reduce_mask(queue, params, src, &mask));
    if (!levels)
        return FAIL(FOV_ERR_ARGUMENT, "levels: is NULL");

    int64_t *counts = malloc(sizeof *counts * (size_t)bins_of(src));
    fov_status status = counts ? FOV_OK : FAIL(FOV_ERR_MEMORY, "out of memory for a histogram");
    for (int i = 0; status == FOV_OK && i < src->batch; i++)
        status = choose_level(queue, src, mask, i, counts, rule, &levels[i]);
    free(counts);
    return status;
}

fov_status fov_otsu_level(fov_queue *queue, const fov_image *src, double *levels,
                          const fov_reduce_params *params)
{
    return choose_levels(queue, src, DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_U16), otsu_level, levels,
                         params);
}

fov_status fov_triangle_level(fov_queue *queue, const fov_image *src, double *levels,
                              const fov_reduce_params *params)
{
    return choose_levels(queue, src, DEPTH_BIT(FOV_U8), triangle_level, levels, params);
}
