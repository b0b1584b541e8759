// What a screen does to eight bytes of codes, on each instruction set.
//
// A step adds to the sums of LANES train rows, given two vectors of their codes and the query's.
// The vectors hold the rows' first and second words, but with GAPS_TAKE_PAIRS the gaps' step has
// both words of the even rows, and then of the odd ones.
//
// Plain products multiply codes of 7 bits, so that four of them fit in 16 bits.
#ifndef FOV_MATCH_STEPS_CPU_H
#define FOV_MATCH_STEPS_CPU_H

#include "gpu/dialect.h"
#include "simd/simd.h"

typedef int32_t code_word __attribute__((may_alias));
typedef int64_t code_pair __attribute__((may_alias));
typedef uint32_t vu __attribute__((vector_size(4 * LANES)));

#define FOR_EACH_OF(count, i)                                                                      \
    UNROLL                                                                                         \
    for (int i = 0; i < (count); i++)
#define STEP_ARGUMENTS vi sums, vi first, vi second, const code_word *query

#if defined(FOV_FOR_AVX512) || defined(FOV_FOR_AVX2)

#define SIGNED_QUERIES 1
#define GAPS_TAKE_PAIRS 1
#define HAS_BYTE_LOOKUP 1

#if defined(FOV_FOR_AVX512)
#define TILE_QUERIES 4
#define TILE_VECTORS 4
#define X86(name) _mm512_##name
#define broadcast_pair _mm512_set1_epi64
typedef __m512i vx;
#else
#define TILE_QUERIES 3
#define TILE_VECTORS 2
#define X86(name) _mm256_##name
#define broadcast_pair _mm256_set1_epi64x
typedef __m256i vx;
#endif

INLINE vi add_products(STEP_ARGUMENTS)
{
    const vx pairs = X86(add_epi16)(X86(maddubs_epi16)((vx)first, (vx)vi_set(query[0])),
                                    X86(maddubs_epi16)((vx)second, (vx)vi_set(query[1])));
    return sums + (vi)X86(madd_epi16)(pairs, X86(set1_epi16)(1));
}

INLINE vi add_gaps(STEP_ARGUMENTS)
{
    const vx pair = broadcast_pair(*(const code_pair *)query);
    return sums + (vi)X86(sad_epu8)((vx)first, pair) +
           (vi)X86(slli_epi64)(X86(sad_epu8)((vx)second, pair), 32);
}

#if defined(FOV_FOR_AVX512)
#define WITH_BYTE_PRODUCTS __attribute__((target("avx512vnni")))
#define WITH_BIT_COUNTS __attribute__((target("avx512vpopcntdq")))

WITH_BYTE_PRODUCTS INLINE vi add_full_products(STEP_ARGUMENTS)
{
    const vx half = _mm512_dpbusd_epi32((vx)sums, (vx)first, (vx)vi_set(query[0]));
    return (vi)_mm512_dpbusd_epi32(half, (vx)second, (vx)vi_set(query[1]));
}

WITH_BIT_COUNTS INLINE vi add_bits(STEP_ARGUMENTS)
{
    return sums + (vi)_mm512_popcnt_epi32((vx)(first ^ query[0])) +
           (vi)_mm512_popcnt_epi32((vx)(second ^ query[1]));
}
#endif

#else

#define SIGNED_QUERIES 0
#define GAPS_TAKE_PAIRS 0
#define HAS_BYTE_LOOKUP 0
#define WITH_BIT_COUNTS

#if defined(FOV_FOR_NEON)

#define TILE_QUERIES 4
#define TILE_VECTORS 4
#define WITH_BYTE_PRODUCTS __attribute__((target("arch=armv8.2-a+dotprod")))

INLINE uint8x16_t query_bytes(const code_word *word)
{
    return (uint8x16_t)vi_set(*word);
}

INLINE vi add_products(STEP_ARGUMENTS)
{
    const uint8x16_t a = (uint8x16_t)first, b = (uint8x16_t)second;
    const uint8x16_t x = query_bytes(query), y = query_bytes(query + 1);
    const uint16x8_t low =
        vmlal_u8(vmull_u8(vget_low_u8(a), vget_low_u8(x)), vget_low_u8(b), vget_low_u8(y));
    const uint16x8_t high = vmlal_high_u8(vmull_high_u8(a, x), b, y);
    return (vi)vpadalq_u16((uint32x4_t)sums, vpaddq_u16(low, high));
}

WITH_BYTE_PRODUCTS INLINE vi add_full_products(STEP_ARGUMENTS)
{
    const uint32x4_t half = vdotq_u32((uint32x4_t)sums, (uint8x16_t)first, query_bytes(query));
    return (vi)vdotq_u32(half, (uint8x16_t)second, query_bytes(query + 1));
}

INLINE vi add_gaps(STEP_ARGUMENTS)
{
    const uint16x8_t half = vpaddlq_u8(vabdq_u8((uint8x16_t)first, query_bytes(query)));
    return (vi)vpadalq_u16((uint32x4_t)sums,
                           vpadalq_u8(half, vabdq_u8((uint8x16_t)second, query_bytes(query + 1))));
}

INLINE vi add_bits(STEP_ARGUMENTS)
{
    const uint8x16_t counts =
        vcntq_u8((uint8x16_t)(first ^ query[0])) + vcntq_u8((uint8x16_t)(second ^ query[1]));
    return (vi)vpadalq_u16((uint32x4_t)sums, vpaddlq_u8(counts));
}

#else

#define TILE_QUERIES 2
#define TILE_VECTORS 2

typedef uint16_t halves __attribute__((vector_size(4 * LANES)));
typedef uint8_t quarters __attribute__((vector_size(4 * LANES)));

INLINE vi add_halves(vi sums, halves both)
{
    return sums + (vi)(((vu)both & 0xffff) + ((vu)both >> 16));
}

INLINE halves pairs_of_products(vi train, int32_t word)
{
    const halves a = (halves)train, b = (halves)vi_set(word);
    return (a & 255) * (b & 255) + (a >> 8) * (b >> 8);
}

INLINE vi add_products(STEP_ARGUMENTS)
{
    return add_halves(sums,
                      pairs_of_products(first, query[0]) + pairs_of_products(second, query[1]));
}

INLINE halves pairs_of_gaps(vi train, int32_t word)
{
    const quarters a = (quarters)train, b = (quarters)vi_set(word), is_less = (quarters)(a < b);
    const halves gaps = (halves)(((a - b) ^ is_less) - is_less);
    return (gaps & 255) + (gaps >> 8);
}

INLINE vi add_gaps(STEP_ARGUMENTS)
{
    return add_halves(sums, pairs_of_gaps(first, query[0]) + pairs_of_gaps(second, query[1]));
}

INLINE halves bits_of_nibbles(vi words)
{
    const halves twos = (halves)words - ((halves)words >> 1 & 0x5555);
    return (twos & 0x3333) + (twos >> 2 & 0x3333);
}

INLINE vi add_bits(STEP_ARGUMENTS)
{
    const halves fours = bits_of_nibbles(first ^ query[0]) + bits_of_nibbles(second ^ query[1]);
    const halves eights = (fours & 0x0f0f) + (fours >> 4 & 0x0f0f);
    return add_halves(sums, eights * 0x0101 >> 8);
}

#endif
#endif
#endif
