// Choosing lanes from two vectors at once.
#ifndef FOV_SIMD_PERMUTE_H
#define FOV_SIMD_PERMUTE_H

#include "simd/simd.h"

// The lanes that `lane` names, where high's follow low's.
INLINE vi vi_permute_two(vi low, vi high, vi lane)
{
#if defined(FOV_FOR_AVX512)
    return (vi)_mm512_permutex2var_epi32((__m512i)low, (__m512i)lane, (__m512i)high);
#else
    const vi within = lane & (LANES - 1);
    return (vi)vf_select(lane >= LANES, vf_permute((vf)high, within), vf_permute((vf)low, within));
#endif
}

#endif
