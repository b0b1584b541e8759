// A vi as PIECES independent pieces of 16 bytes: the widest unit that every instruction set can
// shuffle freely.
//
//   vi_load_pieces(base, offsets)          piece i from base + offsets[i]
//   vi_store_pieces(base, offsets, value)  the reverse, in order, so pieces may overlap
//   vi_pick_bytes(value, picks)            each byte names one of its own piece, or is 0x80 for
//   zero vi_dot_pairs(a, b)                     in each lane, the products of its two int16 halves,
//   added
//   vi_pack_u8(four)                       the lanes of four vectors in turn, saturated to bytes
#ifndef FOV_SIMD_BYTES_H
#define FOV_SIMD_BYTES_H

#include "simd/simd.h"

#define PIECES (LANES / 4)

// The baseline picks one byte at a time.
#if defined(FOV_FOR_BASELINE)
#define PICKS_ARE_FAST 0
#else
#define PICKS_ARE_FAST 1
#endif

#if defined(FOV_FOR_AVX512)

INLINE vi vi_load_pieces(const uint8_t *base, const int32_t *offsets)
{
    __m512i all = _mm512_castsi128_si512(_mm_loadu_si128((const void *)(base + offsets[0])));
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const void *)(base + offsets[1])), 1);
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const void *)(base + offsets[2])), 2);
    return (vi)_mm512_inserti32x4(all, _mm_loadu_si128((const void *)(base + offsets[3])), 3);
}

INLINE void vi_store_pieces(uint8_t *base, const int32_t *offsets, vi value)
{
    _mm_storeu_si128((void *)(base + offsets[0]), _mm512_castsi512_si128((__m512i)value));
    _mm_storeu_si128((void *)(base + offsets[1]), _mm512_extracti32x4_epi32((__m512i)value, 1));
    _mm_storeu_si128((void *)(base + offsets[2]), _mm512_extracti32x4_epi32((__m512i)value, 2));
    _mm_storeu_si128((void *)(base + offsets[3]), _mm512_extracti32x4_epi32((__m512i)value, 3));
}

INLINE vi vi_pick_bytes(vi value, vi picks)
{
    return (vi)_mm512_shuffle_epi8((__m512i)value, (__m512i)picks);
}

INLINE vi vi_dot_pairs(vi a, vi b)
{
    return (vi)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

INLINE vi vi_pack_u8(const vi four[4])
{
    const __m512i low = _mm512_packs_epi32((__m512i)four[0], (__m512i)four[1]);
    const __m512i high = _mm512_packs_epi32((__m512i)four[2], (__m512i)four[3]);
    const vi order = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    return (vi)_mm512_permutexvar_epi32((__m512i)order, _mm512_packus_epi16(low, high));
}

#elif defined(FOV_FOR_AVX2)

INLINE vi vi_load_pieces(const uint8_t *base, const int32_t *offsets)
{
    return (vi)_mm256_loadu2_m128i((const void *)(base + offsets[1]),
                                   (const void *)(base + offsets[0]));
}

INLINE void vi_store_pieces(uint8_t *base, const int32_t *offsets, vi value)
{
    _mm_storeu_si128((void *)(base + offsets[0]), _mm256_castsi256_si128((__m256i)value));
    _mm_storeu_si128((void *)(base + offsets[1]), _mm256_extracti128_si256((__m256i)value, 1));
}

INLINE vi vi_pick_bytes(vi value, vi picks)
{
    return (vi)_mm256_shuffle_epi8((__m256i)value, (__m256i)picks);
}

INLINE vi vi_dot_pairs(vi a, vi b)
{
    return (vi)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

INLINE vi vi_pack_u8(const vi four[4])
{
    const __m256i low = _mm256_packs_epi32((__m256i)four[0], (__m256i)four[1]);
    const __m256i high = _mm256_packs_epi32((__m256i)four[2], (__m256i)four[3]);
    const vi order = {0, 4, 1, 5, 2, 6, 3, 7};
    return (vi)_mm256_permutevar8x32_epi32(_mm256_packus_epi16(low, high), (__m256i)order);
}

#else

INLINE vi vi_load_pieces(const uint8_t *base, const int32_t *offsets)
{
    vi value;
    memcpy(&value, base + offsets[0], sizeof value);
    return value;
}

INLINE void vi_store_pieces(uint8_t *base, const int32_t *offsets, vi value)
{
    memcpy(base + offsets[0], &value, sizeof value);
}

#if defined(FOV_FOR_NEON)

INLINE vi vi_pick_bytes(vi value, vi picks)
{
    return (vi)vqtbl1q_u8((uint8x16_t)value, (uint8x16_t)picks);
}

INLINE vi vi_dot_pairs(vi a, vi b)
{
    const int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}

INLINE vi vi_pack_u8(const vi four[4])
{
    const int16x8_t low = vqmovn_high_s32(vqmovn_s32(four[0]), four[1]);
    const int16x8_t high = vqmovn_high_s32(vqmovn_s32(four[2]), four[3]);
    return (vi)vqmovun_high_s16(vqmovun_s16(low), high);
}

#else

INLINE vi vi_pick_bytes(vi value, vi picks)
{
    typedef int8_t bytes __attribute__((vector_size(16)));
    const bytes from = (bytes)value, wanted = (bytes)picks & 15;
    bytes picked = {0};
    for (int i = 0; i < 16; i++)
        picked[i] = from[wanted[i]];
    return (vi)(picked & ((bytes)picks >= 0));
}

INLINE vi vi_dot_pairs(vi a, vi b)
{
    const vi low_a = ((a & 0xffff) ^ 0x8000) - 0x8000, low_b = ((b & 0xffff) ^ 0x8000) - 0x8000;
    return low_a * low_b + (a >> 16) * (b >> 16);
}

INLINE vi vi_pack_u8(const vi four[4])
{
    vi packed;
    for (int i = 0; i < 4; i++)
        vi_store_8((uint8_t *)&packed + i * LANES, vi_min(vi_max(four[i], vi_set(0)), vi_set(255)));
    return packed;
}

#endif
#endif
#endif
