// Moving values one lane along, across the seam between two vectors.
#ifndef FOV_SIMD_FOLLOW_H
#define FOV_SIMD_FOLLOW_H

#include "simd/simd.h"

// Each lane's left neighbour, where `before` holds the lanes to the left of `values`.
INLINE vf vf_follow(vf before, vf values)
{
#if defined(FOV_FOR_AVX512)
    return (vf)_mm512_alignr_epi32((__m512i)values, (__m512i)before, 15);
#elif defined(FOV_FOR_AVX2)
    const __m256i middle = _mm256_permute2x128_si256((__m256i)before, (__m256i)values, 0x21);
    return (vf)_mm256_alignr_epi8((__m256i)values, middle, 12);
#else
    return (vf){before[3], values[0], values[1], values[2]};
#endif
}

#endif
