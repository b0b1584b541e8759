// A vector of pixels that is near or beyond src's edge, or cut short by dst's. Its taps are copied
// into a patch, border and all, and the usual sampler runs on that.
#ifndef FOV_OPS_WARP_EDGE_CPU_H
#define FOV_OPS_WARP_EDGE_CPU_H

#include "ops/warp/position.h"
#include "ops/warp/sample_cpu.h"

enum {
    MOST_UNIT = 16,
    PATCH_BYTES = MOST_TAPS * MOST_TAPS * sizeof(double),  // The most that a lane needs.
};

#define ALL_LANES ((1U << LANES) - 1)

// What the threads share.
typedef struct cpu_warp {
    const warp_plan *plan;
    sampler sampler;
    sample_run run;  // What all runs have in common.
    // Taps that start below these can be read where they lie.
    int32_t columns_inside, rows_inside;
    // The constant border: a vector of pixels, or of sets of four channels if they have more.
    uint8_t fill[LANES * FOV_BORDER_VALUE_COUNT * sizeof(double) + sizeof(vi)];
    int tasks;
} cpu_warp;

// border_index, for the lanes that are wanted. The others give NO_PIXEL.
INLINE vi border_indices(vi index, int count, int border, vi wanted)
{
    vi found = index;
    if (border == BORDER_REPLICATE) {
        found = vi_min(vi_max(index, vi_set(0)), vi_set(count - 1));
    } else if (border == BORDER_WRAP) {
        found = index + ((index < 0) & count) - ((index >= count) & count);
    } else if (border != BORDER_CONSTANT) {
        const int apart = border == BORDER_REFLECT;
        found = vi_max(index, -apart - index);
        found = vi_min(found, 2 * count - 2 + apart - found);
    }
    const vi outside = (found < 0) | (found >= count);
    if (border == BORDER_CONSTANT)
        return found | outside | ~wanted;
    for (unsigned far = vi_mask_bits(outside & wanted); far; far &= far - 1)
        found[__builtin_ctz(far)] = border_index(index[__builtin_ctz(far)], count, border);
    return found | ~wanted;
}

// Each lane's rows, and byte offsets in them. Negative where the border is constant.
typedef struct tap_places {
    int32_t rows[MOST_TAPS][LANES], columns[MOST_TAPS][LANES];
} tap_places;

INLINE void copy_taps(const tap_places *places, int taps, const uint8_t *image, int64_t stride,
                      const uint8_t *fill, int unit, uint8_t *patch)
{
    for (int row = 0; row < taps; row++) {
        for (int tap = 0; tap < taps; tap++) {
            const int32_t *rows = places->rows[row], *columns = places->columns[tap];
            uint8_t *to = patch + (row * taps + tap) * unit;
#pragma GCC unroll 1
            for (int lane = 0; lane < LANES; lane++, to += taps * taps * unit) {
                const int64_t offset = rows[lane] * stride + columns[lane];
                memcpy(to, (rows[lane] | columns[lane]) < 0 ? fill : image + offset, (size_t)unit);
            }
        }
    }
}

static void fill_patch(const tap_places *places, int taps, const uint8_t *image, int64_t stride,
                       const uint8_t *fill, int unit, uint8_t *patch)
{
#define COPY(bytes)                                                                                \
    case bytes: copy_taps(places, taps, image, stride, fill, bytes, patch); break
    switch (unit) {
        COPY(1);
        COPY(2);
        COPY(3);
        COPY(4);
        COPY(8);
        COPY(12);
        COPY(16);
    default: copy_taps(places, taps, image, stride, fill, unit, patch);
    }
#undef COPY
}

static void fill_pixels(const cpu_warp *warp, uint8_t *out, int count)
{
    const size_t pixel = (size_t)warp->run.step;
    if (warp->plan->job.channels <= FOV_BORDER_VALUE_COUNT) {
        memcpy(out, warp->fill, (size_t)count * pixel);
        return;
    }
    const size_t period = FOV_BORDER_VALUE_COUNT * (size_t)depth_bytes(warp->run.depth);
    for (int i = 0; i < count; i++, out += pixel)
        for (size_t at = 0; at < pixel; at += period)
            memcpy(out + at, warp->fill, MIN_OF(period, pixel - at));
}

// `run` has the vector's fractions and its place in dst. Only its first `count` pixels exist.
static void sample_edge(const cpu_warp *warp, sample_run run, position at, int count)
{
    const warp_job *job = &warp->plan->job;
    const vi sampled = is_sampled(job, at) & (vi_count_from(0) < count);
    const unsigned lanes = vi_mask_bits(sampled);
    if (lanes != ALL_LANES && !job->keeps_dst)
        fill_pixels(warp, run.out, count);
    if (!lanes)
        return;

    const int filter = warp->plan->filter, taps = TAPS_OF(filter);
    const int unit = warp->sampler.unit, pixel = run.step;
    const vi x = vi_truncate(whole_below(at.x)) - TAPS_BEFORE(filter);
    const vi y = vi_truncate(whole_below(at.y)) - TAPS_BEFORE(filter);
    const vi at_edge =
        (x < 0) | (x > job->src_width - taps) | (y < 0) | (y > job->src_height - taps);
    tap_places places;
    for (int tap = 0; tap < taps; tap++) {
        vi_store(places.rows[tap],
                 border_indices(y + tap, job->src_height, job->tap_border, sampled));
        vi_store(places.columns[tap],
                 border_indices(x + tap, job->src_width, job->tap_border, sampled) * pixel);
    }

    _Alignas(vi) uint8_t patch[LANES * PATCH_BYTES + MOST_UNIT], made[LANES * MOST_UNIT];
    int32_t offsets[LANES];
    vi_store(offsets, vi_count_from(0) * (taps * taps * unit));
    const bool is_direct = lanes == ALL_LANES && unit == pixel;
    const int period = FOV_BORDER_VALUE_COUNT * (int)depth_bytes(run.depth);
    sample_run patched = run;
    patched.base = patch;
    patched.row_stride = taps * unit;
    patched.offsets = offsets;
    patched.count = LANES;
    patched.out = is_direct ? run.out : made;
    patched.step = unit;
    patched.at_edge = &at_edge;
    for (int part = 0; part < pixel; part += unit) {
        patched.fill = warp->fill + (part & (period - 1));
        fill_patch(&places, taps, run.base + part, run.row_stride, patched.fill, unit, patch);
        warp->sampler.sample(&patched);
        for (unsigned left = is_direct ? 0 : lanes; left;) {
            // Whole pixels go in stretches.
            const int lane = __builtin_ctz(left);
            const int length = unit == pixel ? __builtin_ctz(~(left >> lane)) : 1;
            memcpy(run.out + lane * pixel + part, made + lane * unit, (size_t)length * unit);
            left &= ~0U << (lane + length);
        }
    }
}

#endif
