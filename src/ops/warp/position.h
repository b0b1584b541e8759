// Where in src a pixel of dst comes from. Each formula rounds as OpenCV's does for the same filter,
// since one unit in a position's last place shows in the result.
#ifndef FOV_OPS_WARP_POSITION_H
#define FOV_OPS_WARP_POSITION_H

#include "ops/warp/job.h"
#include "ops/warp/lanes.h"

#define FARTHEST 1073741824.0F  // 2^30, so that taps around it have int32 indices.

typedef struct position {
    vf x, y;
} position;

// A sum of two floats. It stands in for OpenCV's doubles, which some devices lack.
typedef struct fine {
    vf high, low;
} fine;

DEVICE fine fine_element(const warp_matrix *m, int i)
{
    const fine element = {vf_set(m->high[i]), vf_set(m->low[i])};
    return element;
}

DEVICE fine fine_product(fine a, vf b)
{
    const vf high = a.high * b;
    const fine product = {high, fused(a.low, b, fused(a.high, b, -high))};
    return product;
}

DEVICE fine fine_sum(fine a, fine b)
{
    const vf high = a.high + b.high, of_b = high - a.high;
    const fine sum = {high, (a.high - (high - of_b)) + (b.high - of_b) + (a.low + b.low)};
    return sum;
}

DEVICE fine fine_quotient(fine a, fine b, vf inverse_of_b)
{
    const vf high = a.high * inverse_of_b;
    const vf rest = fused(-high, b.low, fused(-high, b.high, a.high) + a.low);
    const fine quotient = {high, rest * inverse_of_b};
    return quotient;
}

// The nearest number of steps, of which a pixel has so many, from a whole pixel near the value.
DEVICE vf steps_past(fine value, vf whole, float steps)
{
    return whole_nearest((value.high - whole + value.low) * steps);
}

// The part of a matrix row's product with (x, y, 1) that is the same all along a row of dst.
DEVICE vf row_part(const warp_matrix *m, int row, vf y)
{
    return y * m->high[3 * row + 1] + m->high[3 * row + 2];
}

DEVICE fine fine_row_part(const warp_matrix *m, int row, vf y)
{
    return fine_sum(fine_product(fine_element(m, 3 * row + 1), y), fine_element(m, 3 * row + 2));
}

DEVICE vf affine_coordinate(const warp_matrix *m, int row, int filter, float steps, vf x, vf y)
{
    if (filter == FILTER_BICUBIC)
        return x * m->high[3 * row] + row_part(m, row, y);
    if (steps == 0)
        return fused(vf_set(m->high[3 * row]), x, row_part(m, row, y));

    // Each part is rounded to 1/1024 pixel, and then their sum half up to a step.
    const fine along = fine_product(fine_element(m, 3 * row), x), down = fine_row_part(m, row, y);
    const vf whole_along = whole_nearest(along.high), whole_down = whole_nearest(down.high);
    const vf rest = steps_past(along, whole_along, 1024) + steps_past(down, whole_down, 1024);
    return whole_along + whole_down + whole_below(rest * (steps / 1024) + 0.5F) * (1 / steps);
}

// Quick division may fail, but only by giving a position far outside any image.
DEVICE position perspective_position(const warp_matrix *m, int filter, float steps, bool quick,
                                     vf x, vf y)
{
    if (filter != FILTER_BICUBIC && steps == 0) {
        const vf u = affine_coordinate(m, 0, filter, 0, x, y);
        const vf v = affine_coordinate(m, 1, filter, 0, x, y);
        const vf w = affine_coordinate(m, 2, filter, 0, x, y);
        const position at = {quick ? quotient_in_range(u, w) : u / w,
                             quick ? quotient_in_range(v, w) : v / w};
        return at;
    }

    fine products[3];
    UNROLL
    for (int row = 0; row < 3; row++) {
        const fine plain = {row_part(m, row, y), vf_set(0)};
        products[row] = fine_sum(fine_product(fine_element(m, 3 * row), x),
                                 steps == 0 ? plain : fine_row_part(m, row, y));
    }
    const vf inverse = 1 / (products[2].high + products[2].low);
    vf both[2];
    UNROLL
    for (int row = 0; row < 2; row++) {
        const fine quotient = fine_quotient(products[row], products[2], inverse);
        const vf whole = 2 * whole_nearest(quotient.high * 0.5F);  // Even, so ties go to even.
        both[row] = steps == 0 ? quotient.high + quotient.low
                               : whole + steps_past(quotient, whole, steps) * (1 / steps);
    }
    const position at = {both[0], both[1]};
    return at;
}

// What a map's elements say: a float's bits each, or an s16 pair and its fractions.
DEVICE position position_in_map(int mapping, vi first, vi second)
{
    position at = {vf_from_bits(first), vf_from_bits(second)};
    if (mapping == MAPPING_WHOLE || mapping == MAPPING_FIXED) {
        at.x = vf_from_int(((first & 0xffff) ^ 0x8000) - 0x8000);
        at.y = vf_from_int(first >> 16);
    }
    if (mapping == MAPPING_FIXED) {
        at.x += vf_from_int(second & (GRID_STEPS - 1)) * (1.0F / GRID_STEPS);
        at.y += vf_from_int(second >> 5 & (GRID_STEPS - 1)) * (1.0F / GRID_STEPS);
    }
    return at;
}

DEVICE vf snap(vf value, float steps)
{
    return whole_nearest(value * steps) * (1 / steps);
}

// The position for dst's (x, y). `first` and `second` are the maps' elements there, if any.
DEVICE position position_of(const warp_matrix *m, float relative, int mapping, int filter,
                            bool on_grid, bool quick, vf x, vf y, vi first, vi second)
{
    const float steps = !on_grid ? 0 : filter == FILTER_PICK ? 1 : GRID_STEPS;
    if (mapping == MAPPING_PERSPECTIVE)
        return perspective_position(m, filter, steps, quick, x, y);
    if (mapping == MAPPING_AFFINE) {
        const position at = {affine_coordinate(m, 0, filter, steps, x, y),
                             affine_coordinate(m, 1, filter, steps, x, y)};
        return at;
    }

    // OpenCV picks the farther pixel when it is given fractions.
    const bool swaps = mapping == MAPPING_FIXED && filter == FILTER_PICK;
    position at = position_in_map(mapping, first, swaps ? ~second & 0x210 : second);
    if (swaps) {
        at.x = whole_below(at.x + 0.5F);
        at.y = whole_below(at.y + 0.5F);
    } else if (on_grid && (mapping == MAPPING_PLANES || mapping == MAPPING_PAIRS)) {
        at.x = snap(at.x, steps);
        at.y = snap(at.y, steps);
    }
    at.x += x * relative;
    at.y += y * relative;
    return at;
}

DEVICE vf within(vf value, float low, float high)
{
    return vf_min(vf_max(value, vf_set(low)), vf_set(high));
}

// Makes a position finite, and whole if the filter picks.
DEVICE position settle(position at, int filter)
{
    at.x = within(filter == FILTER_PICK ? whole_nearest(at.x) : at.x, -FARTHEST, FARTHEST);
    at.y = within(filter == FILTER_PICK ? whole_nearest(at.y) : at.y, -FARTHEST, FARTHEST);
    return at;
}

DEVICE vi is_sampled(const warp_job *job, position at)
{
    return (at.x >= job->low) & (at.x < job->high_x) & (at.y >= job->low) & (at.y < job->high_y);
}

// The reverse of position_in_map.
DEVICE void elements_of_position(int mapping, position at, vi *first, vi *second)
{
    if (mapping == MAPPING_PLANES || mapping == MAPPING_PAIRS) {
        *first = vi_from_bits(at.x);
        *second = vi_from_bits(at.y);
        return;
    }
    const float steps = mapping == MAPPING_FIXED ? GRID_STEPS : 1;
    at.x = snap(at.x, steps);
    at.y = snap(at.y, steps);
    at = settle(at, FILTER_LERP);
    const vf x = whole_below(at.x), y = whole_below(at.y);
    *first = (vi_truncate(within(x, -32768, 32767)) & 0xffff) |
             vi_truncate(within(y, -32768, 32767)) * 0x10000;
    *second = vi_truncate(((at.y - y) * GRID_STEPS + (at.x - x)) * GRID_STEPS);
}

#endif
