// A block of narrow integers to floats and back. The compiler's own loops take twice the
// instructions, for it finds neither the saturating packs nor the minimum and maximum.
#ifndef FOV_POINTWISE_BLOCKS_CPU_H
#define FOV_POINTWISE_BLOCKS_CPU_H

#include "pointwise/loops.h"
#include "simd/bytes.h"

INLINE void load_block(fov_depth depth, const void *from, float *block)
{
    UNROLL
    for (int i = 0; i < BLOCK; i += LANES)
        vf_store(block + i, vf_load_as(depth, (const uint8_t *)from + i * depth_bytes(depth)));
}

INLINE void store_block(fov_depth depth, void *to, const float *block)
{
    UNROLL
    for (int i = 0; i < BLOCK && depth != FOV_U8; i += LANES)
        vf_store_as(depth, (uint8_t *)to + i * depth_bytes(depth), vf_load(block + i));
    UNROLL
    for (int i = 0; i < BLOCK && depth == FOV_U8; i += 4 * LANES) {
        vi four[4];
        UNROLL
        for (int k = 0; k < 4; k++)
            four[k] = vi_round_within(vf_load(block + i + k * LANES), 0, UINT8_MAX);
        const vi packed = vi_pack_u8(four);
        memcpy((uint8_t *)to + i, &packed, sizeof packed);
    }
}

#endif
