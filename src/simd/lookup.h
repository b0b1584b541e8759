// Reading a table at a different place in each lane.
//
//   vi_look_up_each(values, count, table, size, entries)  replaces each lane of `count` vectors by
//                                  that entry of a table of unsigned bytes or halfwords
//   vi_look_up_four(table, offset, words)                 the four words from a byte offset on
#ifndef FOV_SIMD_LOOKUP_H
#define FOV_SIMD_LOOKUP_H

#include "simd/channels.h"

INLINE void vi_look_up_each(vi *values, int count, const uint8_t *table, int size, int entries)
{
#if defined(FOV_FOR_AVX512)
    if (size == 2 && entries == 256) {
        for (int i = 0; i < count; i++) {
            const __m512i index = (__m512i)values[i];
            vi quarters[4];
            FOR_PLANES (k, 4)
                quarters[k] =
                    (vi)_mm512_permutex2var_epi16(_mm512_loadu_si512(table + 128 * k), index,
                                                  _mm512_loadu_si512(table + 128 * k + 64));
            const vi odd = values[i] << 25;
            values[i] =
                0xffff & vi_select(values[i] << 24, vi_select(odd, quarters[3], quarters[2]),
                                   vi_select(odd, quarters[1], quarters[0]));
        }
        return;
    }
#endif
    // One at a time beats the gather instructions, and volatile keeps the compiler from those.
    (void)entries;
    volatile uint32_t *lanes = (uint32_t *)values;
#pragma GCC unroll 12
    for (int i = 0; i < LANES * count; i++)
        lanes[i] = size == 1 ? table[lanes[i]] : ((const uint16_t *)table)[lanes[i]];
}

#if defined(FOV_FOR_AVX512) || defined(FOV_FOR_AVX2)

INLINE void vi_look_up_four(const uint8_t *table, vi offset, vi words[4])
{
    // Reading the offsets back from memory beats extracting them.
    volatile union {
        vi all;
        uint32_t at[LANES];
    } lanes = {offset};
    vi entries[4];
    FOR_PLANES (k, 4) {
        int32_t offsets[PIECES];
        FOR_PLANES (piece, PIECES)
            offsets[piece] = (int32_t)lanes.at[4 * piece + k];
        entries[k] = vi_load_pieces(table, offsets);
    }
    transpose_parts(entries, 4, words);
}

#else

INLINE void vi_look_up_four(const uint8_t *table, vi offset, vi words[4])
{
    vi entries[4], low[2], high[2];
    FOR_PLANES (k, 4)
        memcpy(&entries[k], table + offset[k], sizeof(vi));
    vi_interleave(entries[0], entries[2], low);
    vi_interleave(entries[1], entries[3], high);
    vi_interleave(low[0], high[0], words);
    vi_interleave(low[1], high[1], words + 2);
}

#endif
#endif
