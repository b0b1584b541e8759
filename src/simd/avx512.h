// Vectors for AVX-512 F, BW, DQ and VL. Part of simd.h, which says what each function does.
#ifndef FOV_SIMD_AVX512_H
#define FOV_SIMD_AVX512_H

#include <immintrin.h>

INLINE vf vf_min(vf a, vf b)
{
    return _mm512_min_ps(a, b);
}

INLINE vf vf_max(vf a, vf b)
{
    return _mm512_max_ps(a, b);
}

INLINE vi vi_min(vi a, vi b)
{
    return (vi)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

INLINE vi vi_max(vi a, vi b)
{
    return (vi)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

INLINE vf vf_sqrt(vf value)
{
    return _mm512_sqrt_ps(value);
}

INLINE vf vf_fma(vf a, vf b, vf c)
{
    return _mm512_fmadd_ps(a, b, c);
}

INLINE vf vf_select(vi mask, vf if_set, vf otherwise)
{
    return _mm512_mask_blend_ps(_mm512_movepi32_mask((__m512i)mask), otherwise, if_set);
}

INLINE bool vi_any(vi mask)
{
    return _mm512_movepi32_mask((__m512i)mask);
}

INLINE vf vf_permute(vf values, vi lane)
{
    return _mm512_permutexvar_ps((__m512i)lane, values);
}

INLINE unsigned vi_mask_bits(vi mask)
{
    return _mm512_movepi32_mask((__m512i)mask);
}

INLINE void vi_interleave(vi a, vi b, vi *both)
{
    const vi order = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    both[0] = (vi)_mm512_permutex2var_epi32((__m512i)a, (__m512i)order, (__m512i)b);
    both[1] = (vi)_mm512_permutex2var_epi32((__m512i)a, (__m512i)(order + 8), (__m512i)b);
}

INLINE vi vi_round(vf value)
{
    return (vi)_mm512_cvtps_epi32(value);
}

INLINE vf vf_gather(const float *base, vi index)
{
    return _mm512_i32gather_ps((__m512i)index, base, 4);
}

INLINE __m512 eight_pairs(const float *base, const volatile uint32_t *index)
{
    __m512i pairs = _mm512_broadcastq_epi64(_mm_loadu_si64(base + index[0]));
#pragma GCC unroll 8
    for (int i = 1; i < 8; i++)
        pairs = _mm512_mask_broadcastq_epi64(pairs, (__mmask8)(1 << i),
                                             _mm_loadu_si64(base + index[i]));
    return (__m512)pairs;
}

INLINE void vf_gather_pair(const float *base, vi index, vf *first, vf *second)
{
    // As for AVX2, loads beat the gather instruction.
    volatile union {
        vi all;
        uint32_t at[LANES];
    } lanes = {index};
    const __m512 a = eight_pairs(base, lanes.at), b = eight_pairs(base, lanes.at + 8);
    const vi even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    *first = _mm512_permutex2var_ps(a, (__m512i)even, b);
    *second = _mm512_permutex2var_ps(a, (__m512i)(even + 1), b);
}

INLINE vi vi_load_u8(const uint8_t *from)
{
    return (vi)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)from));
}

INLINE vi vi_load_s8(const int8_t *from)
{
    return (vi)_mm512_cvtepi8_epi32(_mm_loadu_si128((const __m128i *)from));
}

INLINE vi vi_load_u16(const uint16_t *from)
{
    return (vi)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)from));
}

INLINE vi vi_load_s16(const int16_t *from)
{
    return (vi)_mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)from));
}

INLINE vf vf_load_f16(const uint16_t *from)
{
    return _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)from));
}

INLINE void vi_store_8(uint8_t *to, vi value)
{
    _mm_storeu_si128((__m128i *)to, _mm512_cvtepi32_epi8((__m512i)value));
}

INLINE void vi_store_16(uint16_t *to, vi value)
{
    _mm256_storeu_si256((__m256i *)to, _mm512_cvtepi32_epi16((__m512i)value));
}

INLINE void vi_store_24(uint8_t *to, vi value)
{
    const __m128i bytes = _mm_setr_epi32(0x04020100, 0x09080605, 0x0e0d0c0a, 0);
    const __m512i quarters = _mm512_shuffle_epi8((__m512i)value, _mm512_broadcast_i32x4(bytes));
    _mm512_mask_storeu_epi32(to, 0x0fff, _mm512_maskz_compress_epi32(0x7777, quarters));
}

INLINE void vf_store_f16(uint16_t *to, vf value)
{
    _mm256_storeu_si256((__m256i *)to, _mm512_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
}

#endif
