// Blending the taps around a position, row by row, in OpenCV's order of operations.
// The file that includes this first defines `real`: vf, or as many doubles, and real_of(a vf).
#ifndef FOV_OPS_WARP_BLEND_H
#define FOV_OPS_WARP_BLEND_H

#include "ops/warp/job.h"
#include "ops/warp/lanes.h"

#if BLENDS_DOUBLES
#define real_fused(a, b, c) ((a) * (b) + (c))
#else
#define real_fused(a, b, c) fused(a, b, c)
#endif

typedef struct tap_weights {
    vf x[MOST_TAPS], y[MOST_TAPS];  // For FILTER_LERP, the first is the fraction.
    vf fixes[4];
} tap_weights;

DEVICE void cubic_weights(vf t, vf *weights)
{
    const vf rest = 1 - t, square = t * t;
    weights[0] = -0.75F * (t * (rest * rest));
    weights[1] = fused(square, fused(vf_set(1.25F), t, vf_set(-2.25F)), vf_set(1));
    weights[3] = -0.75F * (square * rest);
    weights[2] = 1 - weights[0] - weights[1] - weights[3];
}

DEVICE void weigh(int filter, bool is_u8, GLOBAL const float *table, vf past_x, vf past_y,
                  tap_weights *w)
{
    if (filter == FILTER_LERP) {
        w->x[0] = past_x;
        w->y[0] = past_y;
    } else if (filter == FILTER_BICUBIC) {
        cubic_weights(past_x, w->x);
        cubic_weights(past_y, w->y);
    } else if (filter == FILTER_GRID_LINEAR) {
        w->x[0] = 1 - past_x, w->x[1] = past_x;
        w->y[0] = 1 - past_y, w->y[1] = past_y;
    } else {
        const vi x = vi_truncate(past_x * GRID_STEPS), y = vi_truncate(past_y * GRID_STEPS);
        UNROLL
        for (int tap = 0; tap < TAPS_OF(filter); tap += 4) {
            look_up_four(table + tap, x * MOST_TAPS, w->x + tap);
            look_up_four(table + tap, y * MOST_TAPS, w->y + tap);
        }
        if (is_u8)
            look_up_four(table + TABLE_FIXES, (y * GRID_STEPS + x) * 4, w->fixes);
    }
}

// A product of two weights, rounded to the 15 bits that u8 has for it.
DEVICE vf byte_weight(int filter, const tap_weights *w, int row, int tap)
{
    const float rounder = ROUNDER / BYTE_WEIGHT_ONE;
    const vf weight = w->y[row] * w->x[tap] + rounder - rounder;
    const int down = row - TAPS_OF(filter) / 2, along = tap - TAPS_OF(filter) / 2;
    return (down | along) >> 1 == 0 ? weight + w->fixes[2 * down + along] : weight;
}

// The sum, which starts at 0, with one more row of taps in it. They are scaled by `gain`, which is
// a power of two.
DEVICE real add_row(int filter, bool is_u8, const tap_weights *w, int row, const real *taps,
                    float gain, real sum)
{
    if (filter == FILTER_LERP) {
        const real line = real_fused(real_of(w->x[0] * gain), taps[1] - taps[0], taps[0] * gain);
        return row == 0 ? line : real_fused(real_of(w->y[0]), line - sum, sum);
    }
    if (filter == FILTER_BICUBIC) {
        real line = taps[0] * real_of(w->x[0] * gain);
        UNROLL
        for (int tap = 1; tap < 4; tap++)
            line = real_fused(taps[tap], real_of(w->x[tap] * gain), line);
        return real_fused(line, real_of(w->y[row]), sum);
    }
    if (is_u8) {
        UNROLL
        for (int tap = 0; tap < TAPS_OF(filter); tap++)
            sum = real_fused(taps[tap], real_of(byte_weight(filter, w, row, tap) * gain), sum);
        return sum;
    }

    real line = taps[0] * real_of(w->y[row] * w->x[0]);
    if (filter == FILTER_GRID_LINEAR)
        return sum + line + taps[1] * real_of(w->y[row] * w->x[1]);
    UNROLL
    for (int tap = 1; tap < TAPS_OF(filter); tap++)
        line += taps[tap] * real_of(w->y[row] * w->x[tap]);
    return sum + line;
}

// Where a tap is outside src, Lanczos sums differences from the border's value, onto it.
DEVICE bool sums_from_fill(int filter, bool is_u8)
{
    return !is_u8 && filter == FILTER_GRID_LANCZOS4;
}

DEVICE real add_row_from_fill(int filter, const tap_weights *w, int row, const real *taps,
                              real fill, real sum)
{
    UNROLL
    for (int tap = 0; tap < TAPS_OF(filter); tap++)
        sum += (taps[tap] - fill) * real_of(w->y[row] * w->x[tap]);
    return sum;
}

#endif
