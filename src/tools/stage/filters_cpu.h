// The two passes of a symmetric filter over lines in cache. Both are limited by their loads, so
// each is compiled for every radius and keeps the values that its sums share in registers.
#ifndef FOV_TOOLS_STAGE_FILTERS_CPU_H
#define FOV_TOOLS_STAGE_FILTERS_CPU_H

#include "simd/order.h"
#include "tools/stage/plane.h"

#define LINE_FLOATS 16  // In a line of the cache.

// Runs what follows for each vector of the cache line that starts at `first`.
#define FOR_EACH_VECTOR(x, first)                                                                  \
    _Pragma("GCC unroll 2") for (int64_t x = (first); x < (first) + LINE_FLOATS; x += LANES)

INLINE void prefetch(const float *from)
{
    __builtin_prefetch(from, 0, 2);
}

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
            centre[-i] = vf_now(vf_load(lines[radius - i] + x));
            centre[STRIP - 1 + i] = vf_now(vf_load(lines[radius + STRIP - 1 + i] + x));
            UNROLL
            for (int row = 0; row < STRIP; row++)
                sums[row] = vf_now(sums[row] + taps.at[i] * (centre[row - i] + centre[row + i]));
        }
        UNROLL
        for (int row = 0; row < STRIP; row++)
            vf_store(out + row * line_size + x, sums[row]);
    }
}

// Works in whole cache lines, and reads `radius` elements beyond each end. Meanwhile it fetches as
// many from `ahead`, since memory would otherwise be idle.
INLINE void across_by(int radius, stage_taps taps, const float *line, float *out, int count,
                      const float *ahead)
{
    // A vector's last loads are the next one's first, if there are registers to keep them in.
    const int kept = radius <= 7 && LANES >= 8 ? MAX_OF(2 * radius + 1 - LANES, 0) : 0;
    vf values[2 * STAGE_MAX_RADIUS + 1], *centre = values + radius;
    UNROLL
    for (int i = 0; i < kept; i++)
        values[i] = vf_load(line + i - radius);
    for (int64_t first = 0; first < count; first += LINE_FLOATS) {
        prefetch(ahead + first);
        FOR_EACH_VECTOR (x, first) {
            if (radius >= kept)
                centre[0] = vf_load(line + x);
            vf sums[2] = {taps.at[0] * centre[0]};
            UNROLL
            for (int i = 1; i <= radius; i++) {
                if (radius - i >= kept)
                    centre[-i] = vf_load(line + x - i);
                centre[i] = vf_now(vf_load(line + x + i));
                const vf term = taps.at[i] * (centre[-i] + centre[i]);
                const int which = i >= OUTER_TAP;
                sums[which] = vf_now(i == OUTER_TAP ? term : sums[which] + term);
            }
            vf_store(out + x, radius < OUTER_TAP ? sums[0] : sums[0] + sums[1]);
            UNROLL
            for (int i = 0; i < kept; i++)
                values[i] = values[i + LANES];
        }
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

static void filter_across(const stage_taps *taps, const float *line, float *out, int count,
                          const float *ahead)
{
    FOR_THE_RADIUS(across_by, taps, line, out, count, ahead)
}

#endif
