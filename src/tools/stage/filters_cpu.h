// The two passes of a symmetric filter over lines in cache. Both are limited by their loads, so
// each is compiled for every radius and keeps the values that its sums share in registers.
#ifndef FOV_TOOLS_STAGE_FILTERS_CPU_H
#define FOV_TOOLS_STAGE_FILTERS_CPU_H

#include "simd/simd.h"
#include "tools/stage/plane.h"

// Takes `count` elements from 2 * radius + STRIP lines to STRIP lines, which lie `line_size` apart.
INLINE void down_by(int radius, stage_taps taps, const float *const *lines, float *out, int count,
                    int line_size)
{
    for (int x = 0; x < count; x += LANES) {
        // Tap by tap, so that only two strips of values are in registers at a time.
        vf values[2 * STAGE_MAX_RADIUS + STRIP], *centre = values + radius, sums[STRIP];
        UNROLL
        for (int row = 0; row < STRIP; row++) {
            centre[row] = vf_load(lines[radius + row] + x);
            sums[row] = taps.at[0] * centre[row];
        }
        UNROLL
        for (int i = 1; i <= radius; i++) {
            centre[-i] = vf_load(lines[radius - i] + x);
            centre[STRIP - 1 + i] = vf_load(lines[radius + STRIP - 1 + i] + x);
            UNROLL
            for (int row = 0; row < STRIP; row++)
                sums[row] += taps.at[i] * (centre[row - i] + centre[row + i]);
        }
        UNROLL
        for (int row = 0; row < STRIP; row++)
            vf_store(out + row * line_size + x, sums[row]);
    }
}

// Reads `radius` elements beyond each end of the line.
INLINE void across_by(int radius, stage_taps taps, const float *line, float *out, int count)
{
    // A vector's last loads are the next one's first, if there are registers to keep them in.
    const int kept = radius <= 7 && LANES >= 8 ? MAX_OF(2 * radius + 1 - LANES, 0) : 0;
    vf values[2 * STAGE_MAX_RADIUS + 1], *centre = values + radius;
    UNROLL
    for (int i = 0; i < kept; i++)
        values[i] = vf_load(line + i - radius);
    for (int x = 0; x < count; x += LANES) {
        UNROLL
        for (int i = kept; i <= 2 * radius; i++)
            values[i] = vf_load(line + x + i - radius);
        vf sum = taps.at[0] * centre[0];
        UNROLL
        for (int i = 1; i <= radius; i++)
            sum += taps.at[i] * (centre[-i] + centre[i]);
        vf_store(out + x, sum);
        UNROLL
        for (int i = 0; i < kept; i++)
            values[i] = values[i + LANES];
    }
}

// clang-format off
#define FOR_THE_RADIUS(function, taps, ...)                                                        \
    switch ((taps)->radius) {                                                                      \
        FOUR_RADII(0, function, *(taps), __VA_ARGS__) FOUR_RADII(4, function, *(taps), __VA_ARGS__) \
        FOUR_RADII(8, function, *(taps), __VA_ARGS__) FOUR_RADII(12, function, *(taps), __VA_ARGS__) \
    }
#define FOUR_RADII(below, function, ...)                                                           \
    case below + 1: function(below + 1, __VA_ARGS__); break;                                       \
    case below + 2: function(below + 2, __VA_ARGS__); break;                                       \
    case below + 3: function(below + 3, __VA_ARGS__); break;                                       \
    case below + 4: function(below + 4, __VA_ARGS__); break;
// clang-format on

static void filter_down(const stage_taps *taps, const float *const *lines, float *out, int count,
                        int line_size)
{
    FOR_THE_RADIUS(down_by, taps, lines, out, count, line_size)
}

static void filter_across(const stage_taps *taps, const float *line, float *out, int count)
{
    FOR_THE_RADIUS(across_by, taps, line, out, count)
}

#endif
