// The distance between two descriptors, and the bound that lets a search skip most of them.
//
// A search first screens each pair by the integer distance between the rows' codes. Bits are their
// own codes. A number's code is the nearest of the points 0 to `levels` of a grid, which has one
// pitch and a centre for each element. Clamping to the grid's box only brings two rows closer, and
// rounding moves each difference by at most one pitch. So, in pitches,
//
//     distance >= distance of the codes - slack
//
// where slack is the norm of a vector of ones. A poor grid costs time, and never a match.
#ifndef FOV_MATCH_METRIC_H
#define FOV_MATCH_METRIC_H

#include "gpu/dialect.h"

// Numbered as fov_match_norm.
#define NORM_L2 0
#define NORM_L2SQR 1
#define NORM_L1 2
#define NORM_HAMMING 3
#define NORM_HAMMING2 4

#define LARGEST_FLOAT 0x1.fffffep127F
#define PARTIAL_SUMS 16
#define GRID_SAMPLES 64
#define NO_SCREEN_LIMIT (1 << 30)  // Above any distance of codes.

typedef struct match_metric {
    int32_t norm, is_float, length;
    int32_t levels;
    int32_t has_grid;  // Otherwise elements are their own codes.
    float scale;       // Pitches to a unit of distance, where there is no grid to say so.
    float slack;
    float margin;  // A factor that covers the rounding of float sums and of the limit itself.
} match_metric;

DEVICE bool counts_bits(match_metric metric)
{
    return metric.norm >= NORM_HAMMING;
}

DEVICE bool sums_squares(match_metric metric)
{
    return metric.norm <= NORM_L2SQR;
}

DEVICE float element_at(match_metric metric, GLOBAL const uint8_t *row, int i)
{
    return metric.is_float ? ((GLOBAL const float *)row)[i] : (float)row[i];
}

DEVICE float float_term(bool squares, float a, float b)
{
    return squares ? (a - b) * (a - b) : fabsf(a - b);
}

// Float terms are added in the order of OpenCV's L2. Within whole groups of PARTIAL_SUMS elements,
// each place has its own sum. This adds those sums, and then the remaining terms one by one.
#define TOTAL_OF_PARTIALS(at)                                                                      \
    ((QUARTER_OF_PARTIALS(at, 0) + QUARTER_OF_PARTIALS(at, 2)) +                                   \
     (QUARTER_OF_PARTIALS(at, 1) + QUARTER_OF_PARTIALS(at, 3)))
#define QUARTER_OF_PARTIALS(at, i) (at(i) + at((i) + 4) + at((i) + 8) + at((i) + 12))

DEVICE float add_last_terms(float sum, bool squares, GLOBAL const float *a, GLOBAL const float *b,
                            int length)
{
    for (int i = length - length % PARTIAL_SUMS; i < length; i++)
        sum += float_term(squares, a[i], b[i]);
    return sum;
}

DEVICE float distance_of_sum(match_metric metric, float sum)
{
    return metric.norm == NORM_L2 ? sqrtf(sum) : sum;
}

// The greatest distance of codes (squared, for L2) that a pair within `distance` can have.
DEVICE int32_t screen_limit(match_metric metric, float scale, float distance)
{
    const float length = metric.norm == NORM_L2SQR ? sqrtf(distance) : distance;
    const float reach = (length * scale + metric.slack) * metric.margin;
    const float limit = sums_squares(metric) ? reach * reach : reach;
    return limit < (float)NO_SCREEN_LIMIT ? (int32_t)limit : NO_SCREEN_LIMIT;
}

// With these after them, two pairs of bits differ in two bits if they differ at all.
DEVICE uint32_t parities_of_pairs(uint32_t bits)
{
    return (bits ^ bits >> 1) & 0x55555555;
}

// NaN gets code 0. Its row matches nothing, so any code will do.
DEVICE uint32_t code_of(match_metric metric, float value, float centre, float scale)
{
    const float top = (float)metric.levels, place = (value - centre) * scale + top / 2;
    return (uint32_t)((place > 0 ? place < top ? place : top : 0) + 0.5F);
}

// Where element i of some rows mostly lies. The extremes are left out, so that one wild row cannot
// coarsen the grid.
DEVICE float sample_range(match_metric metric, GLOBAL const uint8_t *rows, int64_t stride,
                          int count, int i, GLOBAL float *centre)
{
    const int samples = count < GRID_SAMPLES ? count : GRID_SAMPLES;
    stride *= count / samples;
    float lowest = LARGEST_FLOAT, low = lowest, highest = -LARGEST_FLOAT, high = highest;
    for (int n = 0; n < samples; n++) {
        const float value = element_at(metric, rows + n * stride, i);
        const bool is_finite = fabsf(value) <= LARGEST_FLOAT;
        const float down = is_finite ? value : LARGEST_FLOAT;
        const float up = is_finite ? value : -LARGEST_FLOAT;
        const float not_lowest = down > lowest ? down : lowest;
        const float not_highest = up < highest ? up : highest;
        low = not_lowest < low ? not_lowest : low;
        high = not_highest > high ? not_highest : high;
        lowest = down < lowest ? down : lowest;
        highest = up > highest ? up : highest;
    }
    *centre = low / 2 + high / 2;
    return high - low;
}

// The bounds keep what overflows outside the box, and what underflows far below one pitch.
DEVICE float scale_of_range(match_metric metric, float widest)
{
    const float scale = (float)metric.levels / (1.3F * widest);
    return scale < 0x1p-100F ? 0x1p-100F : scale < 0x1p40F ? scale : 0x1p40F;
}

#if !ON_GPU
#include <foveal/match.h>

// Takes as many levels, up to most_levels, as keep the distances of codes below `ceiling`.
match_metric fov_match_metric(fov_match_norm norm, const fov_image *rows, int most_levels,
                              int32_t ceiling);
#endif

#endif
