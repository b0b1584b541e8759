// What warps need of vectors beyond gpu/lanes.h, whose GPU threads have one lane.
#ifndef FOV_OPS_WARP_LANES_H
#define FOV_OPS_WARP_LANES_H

#include "gpu/lanes.h"

#if ON_GPU

#define fused(a, b, c) fmaf(a, b, c)
#define whole_below(value) floorf(value)
#define whole_nearest(value) rintf(value)

DEVICE void look_up_four(GLOBAL const float *table, vi index, vf *four)
{
    const float4 all = *(GLOBAL const float4 *)(table + index);
    four[0] = all.x, four[1] = all.y, four[2] = all.z, four[3] = all.w;
}

#else

#include "simd/gather.h"

#define fused(a, b, c) vf_fma(a, b, c)

#if defined(FOV_FOR_AVX512)
#define whole_below(value) ((vf)_mm512_roundscale_ps(value, _MM_FROUND_FLOOR | _MM_FROUND_NO_EXC))
#define whole_nearest(value) ((vf)_mm512_roundscale_ps(value, _MM_FROUND_NO_EXC))
#elif defined(FOV_FOR_AVX2)
#define whole_below(value) ((vf)_mm256_floor_ps(value))
#define whole_nearest(value) ((vf)_mm256_round_ps(value, _MM_FROUND_NO_EXC))
#elif defined(FOV_FOR_NEON)
#define whole_below(value) ((vf)vrndmq_f32(value))
#define whole_nearest(value) ((vf)vrndnq_f32(value))
#else
#define whole_nearest(value) round_to_even(value)

INLINE vf whole_below(vf value)
{
    const vf nearest = round_to_even(value);
    return vf_select(nearest > value, nearest - 1, nearest);
}
#endif

INLINE void look_up_four(const float *table, vi index, vf *four)
{
    int32_t offsets[LANES];
    vi words[4];
    vi_store(offsets, index * (int)sizeof *table);
    vi_gather_words((const uint8_t *)table, offsets, 4, words);
    FOR_PLANES (k, 4)
        four[k] = vf_from_bits(words[k]);
}

#endif
#endif
