// The CPU's samplers. They blend runs of pixels whose taps are all in memory, so they know neither
// mappings nor borders.
#ifndef FOV_OPS_WARP_SAMPLE_CPU_H
#define FOV_OPS_WARP_SAMPLE_CPU_H

#include "ops/warp/warp.h"
#include "simd/simd.h"

typedef struct sample_run {
    const uint8_t *base;
    int64_t row_stride;
    const int32_t *offsets;        // From base to each pixel's first tap.
    const float *past_x, *past_y;  // The fractions of each position.
    int count;                     // A multiple of LANES.
    uint8_t *out;
    int step;                      // Bytes from one pixel to the next, among the taps and in `out`.
    int64_t src_ahead, out_ahead;  // From what this run touches to what a later one will.

    fov_depth depth;
    const float *table;
    float bias;         // Added before rounding u8.
    const vi *at_edge;  // For a single vector, the lanes that sum from `fill`. May be NULL.
    const void *fill;
} sample_run;

// The address is a guess, and may be in no object.
INLINE void prefetch_bytes(const uint8_t *from, int64_t ahead, int count)
{
    for (int i = 0; i < count; i += 64)
        __builtin_prefetch((const void *)((uintptr_t)from + (uint64_t)(ahead + i)), 0, 2);
}

// For the vector at i. No hardware prefetcher follows a slanted line, or a strip's short rows.
INLINE void prefetch_later_row(const sample_run *run, int i, int pixel_bytes)
{
    const int apart = pixel_bytes == 1 ? 16 : pixel_bytes < 8 ? 4 : 2;
    UNROLL
    for (int lane = 0; lane < LANES; lane += apart)
        prefetch_bytes(run->base, run->src_ahead + run->offsets[i + lane], 1);
    prefetch_bytes(run->out + i * run->step, run->out_ahead, LANES * pixel_bytes);
}

typedef void sample_fn(const sample_run *run);

typedef struct sampler {
    sample_fn *sample;
    int unit;   // The bytes of each pixel that one call takes: all, or one channel's.
    int reach;  // The bytes that it may read of a row, from the first tap's pixel on.
} sampler;

sampler ISA_SYMBOL(fov_choose_sampler)(const warp_plan *plan);
sample_fn *ISA_SYMBOL(fov_f64_sampler)(int filter);

#endif
