// Vectors for AVX2 with FMA and F16C. Part of simd.h, which says what each function does.
#ifndef FOV_SIMD_AVX2_H
#define FOV_SIMD_AVX2_H

#include <immintrin.h>

INLINE vf vf_min(vf a, vf b)
{
    return _mm256_min_ps(a, b);
}

INLINE vf vf_max(vf a, vf b)
{
    return _mm256_max_ps(a, b);
}

INLINE vi vi_min(vi a, vi b)
{
    return (vi)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

INLINE vi vi_max(vi a, vi b)
{
    return (vi)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

INLINE vf vf_sqrt(vf value)
{
    return _mm256_sqrt_ps(value);
}

INLINE vf vf_fma(vf a, vf b, vf c)
{
    return _mm256_fmadd_ps(a, b, c);
}

INLINE vf vf_select(vi mask, vf if_set, vf otherwise)
{
    return _mm256_blendv_ps(otherwise, if_set, (vf)mask);
}

INLINE bool vi_any(vi mask)
{
    return _mm256_movemask_ps((vf)mask);
}

INLINE vf vf_permute(vf values, vi lane)
{
    return _mm256_permutevar8x32_ps(values, (__m256i)lane);
}

INLINE unsigned vi_mask_bits(vi mask)
{
    return (unsigned)_mm256_movemask_ps((vf)mask);
}

INLINE void vi_interleave(vi a, vi b, vi *both)
{
    const __m256i low = _mm256_unpacklo_epi32((__m256i)a, (__m256i)b);
    const __m256i high = _mm256_unpackhi_epi32((__m256i)a, (__m256i)b);
    both[0] = (vi)_mm256_permute2x128_si256(low, high, 0x20);
    both[1] = (vi)_mm256_permute2x128_si256(low, high, 0x31);
}

INLINE vi vi_round(vf value)
{
    return (vi)_mm256_cvtps_epi32(value);
}

INLINE vf vf_gather(const float *base, vi index)
{
    return _mm256_i32gather_ps(base, (__m256i)index, 4);
}

INLINE __m256 broadcast_pair(const float *from)
{
    return (__m256)_mm256_broadcastq_epi64(_mm_loadl_epi64((const __m128i *)from));
}

INLINE __m256 four_pairs(const float *base, const volatile uint32_t *index)
{
    const __m256 low =
        _mm256_blend_ps(broadcast_pair(base + index[0]), broadcast_pair(base + index[1]), 0x0c);
    const __m256 high =
        _mm256_blend_ps(broadcast_pair(base + index[4]), broadcast_pair(base + index[5]), 0xc0);
    return _mm256_blend_ps(low, high, 0xf0);
}

INLINE void vf_gather_pair(const float *base, vi index, vf *first, vf *second)
{
    // Loads and blends beat the gather instruction, and reading the indices back from memory
    // beats extracting them.
    volatile union {
        vi all;
        uint32_t at[LANES];
    } spilled = {index};
    const __m256 a = four_pairs(base, spilled.at), b = four_pairs(base, spilled.at + 2);
    *first = _mm256_shuffle_ps(a, b, 0x88);
    *second = _mm256_shuffle_ps(a, b, 0xdd);
}

INLINE vi vi_load_u8(const uint8_t *from)
{
    return (vi)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
}

INLINE vi vi_load_s8(const int8_t *from)
{
    return (vi)_mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)from));
}

INLINE vi vi_load_u16(const uint16_t *from)
{
    return (vi)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)from));
}

INLINE vi vi_load_s16(const int16_t *from)
{
    return (vi)_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)from));
}

INLINE vf vf_load_f16(const uint16_t *from)
{
    return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)from));
}

INLINE __m256i pick_bytes(vi value, __m128i bytes, __m256i words)
{
    const __m256i halves = _mm256_shuffle_epi8((__m256i)value, _mm256_broadcastsi128_si256(bytes));
    return _mm256_permutevar8x32_epi32(halves, words);
}

INLINE void vi_store_8(uint8_t *to, vi value)
{
    const __m256i packed =
        pick_bytes(value, _mm_set1_epi32(0x0c080400), _mm256_setr_epi32(0, 4, 0, 0, 0, 0, 0, 0));
    _mm_storel_epi64((__m128i *)to, _mm256_castsi256_si128(packed));
}

INLINE void vi_store_16(uint16_t *to, vi value)
{
    const __m256i packed = pick_bytes(value, _mm_set1_epi64x(0x0d0c090805040100),
                                      _mm256_setr_epi32(0, 1, 4, 5, 0, 0, 0, 0));
    _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128(packed));
}

INLINE void vi_store_24(uint8_t *to, vi value)
{
    const __m256i packed = pick_bytes(value, _mm_setr_epi32(0x04020100, 0x09080605, 0x0e0d0c0a, 0),
                                      _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
    _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128(packed));
    _mm_storel_epi64((__m128i *)(to + 16), _mm256_extracti128_si256(packed, 1));
}

INLINE void vf_store_f16(uint16_t *to, vf value)
{
    _mm_storeu_si128((__m128i *)to, _mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
}

#endif
