// Narrow integers on SSE2, AVX2 and AVX-512. Part of narrow.h, which says what each function does.
#ifndef FOV_SIMD_NARROW_X86_H
#define FOV_SIMD_NARROW_X86_H

#if defined(FOV_FOR_AVX512)
#define NARROW_X86(name, a, b) _mm512_##name((__m512i)(a), (__m512i)(b))
#elif defined(FOV_FOR_AVX2)
#define NARROW_X86(name, a, b) _mm256_##name((__m256i)(a), (__m256i)(b))
#else
#include <emmintrin.h>
#define NARROW_X86(name, a, b) _mm_##name((__m128i)(a), (__m128i)(b))
#endif

#define NARROW_BINARY(result, name, type, instruction)                                             \
    INLINE result name(type a, type b)                                                             \
    {                                                                                              \
        return (result)NARROW_X86(instruction, a, b);                                              \
    }

NARROW_BINARY(vs, vs_min, vs, min_epi16)
NARROW_BINARY(vs, vs_max, vs, max_epi16)
NARROW_BINARY(vs, vs_minus_or_zero, vs, subs_epu16)
NARROW_BINARY(vs, vs_high_product, vs, mulhi_epu16)
NARROW_BINARY(vs, vs_pack_pieces, vi, packs_epi32)
NARROW_BINARY(vb, vb_average, vb, avg_epu8)
NARROW_BINARY(vb, vb_minus_saturated, vb, subs_epi8)

#if defined(FOV_FOR_AVX512)

typedef __mmask32 vs_mask;
typedef __mmask64 vb_mask;

NARROW_BINARY(vs_mask, vs_greater, vs, cmpgt_epi16_mask)
NARROW_BINARY(vb_mask, vb_greater, vb, cmpgt_epi8_mask)

INLINE vs vs_select(vs_mask mask, vs if_set, vs otherwise)
{
    return (vs)_mm512_mask_blend_epi16(mask, (__m512i)otherwise, (__m512i)if_set);
}

INLINE vb vb_select(vb_mask mask, vb if_set, vb otherwise)
{
    return (vb)_mm512_mask_blend_epi8(mask, (__m512i)otherwise, (__m512i)if_set);
}

INLINE uint64_t vs_interleaved_bits(vs_mask even, vs_mask odd)
{
    return _pdep_u64(even, 0x5555555555555555) | _pdep_u64(odd, 0xaaaaaaaaaaaaaaaa);
}

INLINE vs vs_abs(vs value)
{
    return (vs)_mm512_abs_epi16((__m512i)value);
}

INLINE vs pieces_in_order(vs packed)
{
    return (vs)_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), (__m512i)packed);
}

#else

typedef vs vs_mask;
typedef vb vb_mask;

NARROW_BINARY(vs_mask, vs_greater, vs, cmpgt_epi16)
NARROW_BINARY(vb_mask, vb_greater, vb, cmpgt_epi8)

#if defined(FOV_FOR_AVX2)

INLINE vb vb_select(vb_mask mask, vb if_set, vb otherwise)
{
    return (vb)_mm256_blendv_epi8((__m256i)otherwise, (__m256i)if_set, (__m256i)mask);
}

INLINE uint64_t vs_interleaved_bits(vs_mask even, vs_mask odd)
{
    return (uint32_t)_mm256_movemask_epi8((__m256i)((even & 0x80) | odd << 8));
}

INLINE vs vs_abs(vs value)
{
    return (vs)_mm256_abs_epi16((__m256i)value);
}

INLINE vs pieces_in_order(vs packed)
{
    return (vs)_mm256_permute4x64_epi64((__m256i)packed, 0xd8);
}

#else

INLINE vb vb_select(vb_mask mask, vb if_set, vb otherwise)
{
    return (mask & if_set) | (~mask & otherwise);
}

INLINE uint64_t vs_interleaved_bits(vs_mask even, vs_mask odd)
{
    return (uint32_t)_mm_movemask_epi8((__m128i)((even & 0x80) | odd << 8));
}

INLINE vs vs_abs(vs value)
{
    return vs_max(value, -value);
}

INLINE vs pieces_in_order(vs packed)
{
    return packed;
}

#endif

INLINE vs vs_select(vs_mask mask, vs if_set, vs otherwise)
{
    return (vs)vb_select((vb)mask, (vb)if_set, (vb)otherwise);
}

#endif

INLINE vi vs_sum_fours(vs a, vs b)
{
    const vs ones = vs_set(1);
    const vs pairs =
        vs_pack_pieces((vi)NARROW_X86(madd_epi16, a, ones), (vi)NARROW_X86(madd_epi16, b, ones));
    return (vi)NARROW_X86(madd_epi16, pieces_in_order(pairs), ones);
}

#undef NARROW_BINARY
#undef NARROW_X86

#endif
