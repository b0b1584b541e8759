// Vectors of narrow integers, as wide as a vi: vs holds SHORTS of 16 bits and vb holds BYTES of 8.
// Adding, shifting and bit operations are the compiler's own operators.
//
//   vs_greater, vb_greater           signed; they give masks, which only & and these take:
//   vs_select, vb_select             (mask, if_set, otherwise)
//   vs_interleaved_bits(even, odd)   a bit for each lane of two masks, in turn
//   vs_abs, vs_min, vs_max
//   vs_minus_or_zero(a, b)           unsigned
//   vs_high_product(a, b)            unsigned: a * b >> 16
//   vs_pack_pieces(low, high)        each 16 bytes take four lanes of low, then four of high
//   vs_sum_fours(a, b)               the sums of each four lanes of a, then of b; pairs must fit
//   vb_average(a, b)                 unsigned, rounding up
//   vb_minus_saturated(a, b)         signed
#ifndef FOV_SIMD_NARROW_H
#define FOV_SIMD_NARROW_H

#include "simd/bytes.h"

#define SHORTS (2 * LANES)
#define BYTES (4 * LANES)

typedef int16_t vs __attribute__((vector_size(BYTES)));
typedef int8_t vb __attribute__((vector_size(BYTES)));
typedef vs unaligned_vs __attribute__((aligned(2)));
typedef vb unaligned_vb __attribute__((aligned(1)));

INLINE vs vs_load(const int16_t *from)
{
    return *(const unaligned_vs *)from;
}

INLINE void vs_store(int16_t *to, vs value)
{
    *(unaligned_vs *)to = value;
}

INLINE vs vs_set(int16_t value)
{
    return value + (vs){0};
}

INLINE vb vb_load(const void *from)
{
    return *(const unaligned_vb *)from;
}

INLINE void vb_store(void *to, vb value)
{
    *(unaligned_vb *)to = value;
}

INLINE vb vb_set(int8_t value)
{
    return value + (vb){0};
}

#if defined(__x86_64__)
#include "simd/narrow_x86.h"
#else
#include "simd/narrow_other.h"
#endif

#endif
