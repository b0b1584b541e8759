// For transposing within the 16-byte pieces of bytes.h.
//
//   vi_load_spaced(first, spacing)  piece i from first + i * spacing
//   vi_zip(a, b, size, both)     in each piece, a's and b's units of `size` bytes in turn: those of
//                                the low halves, then those of the high. size is 1, 2, 4 or 8
//   vf_unzip(a, b, both)         in each piece, a's even lanes and then b's; and the odd ones
#ifndef FOV_SIMD_ZIP_H
#define FOV_SIMD_ZIP_H

#include "simd/bytes.h"

INLINE vi vi_load_spaced(const uint8_t *first, int64_t spacing)
{
#if defined(FOV_FOR_AVX512)
    __m512i all = _mm512_castsi128_si512(_mm_loadu_si128((const void *)first));
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const void *)(first + spacing)), 1);
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const void *)(first + 2 * spacing)), 2);
    return (vi)_mm512_inserti32x4(all, _mm_loadu_si128((const void *)(first + 3 * spacing)), 3);
#elif defined(FOV_FOR_AVX2)
    return (vi)_mm256_loadu2_m128i((const void *)(first + spacing), (const void *)first);
#else
    (void)spacing;
    return vi_load_pieces(first, (const int32_t[]){0});
#endif
}

#if defined(FOV_FOR_AVX512)
#define ZIP_HALF(half, bits) (vi) _mm512_unpack##half##_epi##bits((__m512i)a, (__m512i)b)
#elif defined(FOV_FOR_AVX2)
#define ZIP_HALF(half, bits) (vi) _mm256_unpack##half##_epi##bits((__m256i)a, (__m256i)b)
#elif defined(__SSE2__)
#include <emmintrin.h>
#define ZIP_HALF(half, bits) (vi) _mm_unpack##half##_epi##bits((__m128i)a, (__m128i)b)
#elif defined(FOV_FOR_NEON)
#define ZIP_HALF(half, bits)                                                                       \
    (vi) ZIP_##half(bits)((__typeof__(vdupq_n_u##bits(0)))a, (__typeof__(vdupq_n_u##bits(0)))b)
#define ZIP_lo(bits) vzip1q_u##bits
#define ZIP_hi(bits) vzip2q_u##bits
#endif

INLINE void vi_zip(vi a, vi b, int size, vi both[2])
{
#ifdef ZIP_HALF
    switch (size) {
    case 1: both[0] = ZIP_HALF(lo, 8), both[1] = ZIP_HALF(hi, 8); break;
    case 2: both[0] = ZIP_HALF(lo, 16), both[1] = ZIP_HALF(hi, 16); break;
    case 4: both[0] = ZIP_HALF(lo, 32), both[1] = ZIP_HALF(hi, 32); break;
    default: both[0] = ZIP_HALF(lo, 64), both[1] = ZIP_HALF(hi, 64); break;
    }
#else
    for (size_t at = 0; at < sizeof a; at += (size_t)size) {
        memcpy((uint8_t *)both + 2 * at, (uint8_t *)&a + at, (size_t)size);
        memcpy((uint8_t *)both + 2 * at + size, (uint8_t *)&b + at, (size_t)size);
    }
#endif
}

INLINE void vf_unzip(vf a, vf b, vf both[2])
{
#if defined(FOV_FOR_AVX512)
    both[0] = _mm512_shuffle_ps(a, b, 0x88), both[1] = _mm512_shuffle_ps(a, b, 0xdd);
#elif defined(FOV_FOR_AVX2)
    both[0] = _mm256_shuffle_ps(a, b, 0x88), both[1] = _mm256_shuffle_ps(a, b, 0xdd);
#else
    both[0] = __builtin_shufflevector(a, b, 0, 2, 4, 6);
    both[1] = __builtin_shufflevector(a, b, 1, 3, 5, 7);
#endif
}

#undef ZIP_HALF

#endif
