// Totals of bytes.
#ifndef FOV_SIMD_GAPS_H
#define FOV_SIMD_GAPS_H

#include "simd/elements.h"

typedef uint64_t v_u64 __attribute__((vector_size(sizeof(vi))));

// For each eight unsigned bytes, the sum of |a - b|.
INLINE v_u64 v_u64_sum_gaps(vi a, vi b)
{
#if defined(X86)
    return (v_u64)X86(sad_epu8, (x86_integers)a, (x86_integers)b);
#elif defined(FOV_FOR_NEON)
    return vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vabdq_u8((v_u8)a, (v_u8)b))));
#else
    const v_u16 gaps = (v_u16)((v_u8)vi_greater(FOV_U8, a, b) - (v_u8)vi_lesser(FOV_U8, a, b));
    const v_u32 pairs = (v_u32)((gaps & 255) + (gaps >> 8));
    const v_u64 fours = (v_u64)((pairs & 0xffff) + (pairs >> 16));
    return (fours & 0xffffffff) + (fours >> 32);
#endif
}

#endif
