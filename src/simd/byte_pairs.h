// Multiplying bytes two at a time.
#ifndef FOV_SIMD_BYTE_PAIRS_H
#define FOV_SIMD_BYTE_PAIRS_H

#include "simd/elements.h"

// In each 16 bits, the products of two unsigned bytes and their signed weights, added. The sum must
// fit in a signed 16 bits.
INLINE v_u16 v_u16_dot_bytes(vi bytes, vi weights)
{
#ifdef X86
    return (v_u16)X86(maddubs_epi16, (x86_integers)bytes, (x86_integers)weights);
#else
    const v_s16 low = (v_s16)((v_u16)weights << 8) >> 8, high = (v_s16)weights >> 8;
    return ((v_u16)bytes & 0xff) * (v_u16)low + ((v_u16)bytes >> 8) * (v_u16)high;
#endif
}

#endif
