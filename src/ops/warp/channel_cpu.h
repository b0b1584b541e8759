// The sampler for any depth and channel count, which takes one channel at a time. The file that
// includes this first defines what blend.h needs, and:
//   gather_taps(depth, base, offsets)   an element from each offset, as a real
//   real_select(mask, if_set, otherwise)
//   scatter(run, to, sums)              rounds, and stores each lane run->step bytes apart
#ifndef FOV_OPS_WARP_CHANNEL_CPU_H
#define FOV_OPS_WARP_CHANNEL_CPU_H

#include "ops/warp/blend.h"
#include "ops/warp/sample_cpu.h"

INLINE void sample_channel(const sample_run *given, int filter)
{
    static const int32_t all_at_0[LANES];
    const sample_run run = *given;
    const bool is_u8 = !BLENDS_DOUBLES && filter != FILTER_GRID_LINEAR && run.depth == FOV_U8;
    const bool from_fill = run.at_edge && sums_from_fill(filter, is_u8);
    const real fill = from_fill ? gather_taps(run.depth, run.fill, all_at_0) : (real){0};
    for (int i = 0; i < run.count; i += LANES) {
        prefetch_later_row(&run, i, BLENDS_DOUBLES ? 8 : 4);
        tap_weights weights = {0};
        weigh(filter, is_u8, run.table, vf_load(run.past_x + i), vf_load(run.past_y + i), &weights);
        real sum = {0}, edge_sum = fill;
#pragma GCC unroll 1
        for (int row = 0; row < TAPS_OF(filter); row++) {
            real taps[MOST_TAPS];
#pragma GCC unroll 2
            for (int tap = 0; tap < TAPS_OF(filter); tap++)
                taps[tap] = gather_taps(run.depth, run.base + row * run.row_stride + tap * run.step,
                                        run.offsets + i);
            sum = add_row(filter, is_u8, &weights, row, taps, 1, sum);
            if (from_fill)
                edge_sum = add_row_from_fill(filter, &weights, row, taps, fill, edge_sum);
        }
        scatter(&run, run.out + i * run.step,
                from_fill ? real_select(*run.at_edge, edge_sum, sum) : sum);
    }
}

#define CHANNEL_SAMPLER(filter)                                                                    \
    static void channel_##filter(const sample_run *run)                                            \
    {                                                                                              \
        sample_channel(run, FILTER_##filter);                                                      \
    }

#endif
