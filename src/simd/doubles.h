// Between doubles and 32-bit numbers, of which a vector holds twice as many.
#ifndef FOV_SIMD_DOUBLES_H
#define FOV_SIMD_DOUBLES_H

#include "simd/elements.h"

typedef float half_vf __attribute__((vector_size(sizeof(vf) / 2), aligned(4), may_alias));

// The low or high half of a vector of floats or integers.
INLINE v_f64 v_f64_of_half(vi value, bool is_float, int half)
{
#if defined(FOV_FOR_AVX512)
    const __m256 part =
        half ? _mm512_extractf32x8_ps((vf)value, 1) : _mm512_castps512_ps256((vf)value);
    return is_float ? _mm512_cvtps_pd(part) : _mm512_cvtepi32_pd((__m256i)part);
#elif defined(FOV_FOR_AVX2)
    const __m128 part =
        half ? _mm256_extractf128_ps((vf)value, 1) : _mm256_castps256_ps128((vf)value);
    return is_float ? _mm256_cvtps_pd(part) : _mm256_cvtepi32_pd((__m128i)part);
#else
    const int at = 2 * half;
    return is_float ? (v_f64){((vf)value)[at], ((vf)value)[at + 1]}
                    : (v_f64){value[at], value[at + 1]};
#endif
}

INLINE v_f64 v_f64_load_f32(const void *from)
{
#ifdef X86
    return (v_f64)X86(cvtps_pd, *(const half_vf *)from);  // GCC 12 would take two steps.
#else
    return __builtin_convertvector(*(const half_vf *)from, v_f64);
#endif
}

INLINE void v_f64_store_f32(void *to, v_f64 value)
{
    *(half_vf *)to = __builtin_convertvector(value, half_vf);
}

#endif
