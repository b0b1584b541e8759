// Narrow integers on NEON, and on any other CPU. Part of narrow.h, which says what each function
// does.
#ifndef FOV_SIMD_NARROW_OTHER_H
#define FOV_SIMD_NARROW_OTHER_H

typedef vs vs_mask;
typedef vb vb_mask;

INLINE vs_mask vs_greater(vs a, vs b)
{
    return a > b;
}

INLINE vb_mask vb_greater(vb a, vb b)
{
    return a > b;
}

INLINE vs vs_select(vs_mask mask, vs if_set, vs otherwise)
{
    return (mask & if_set) | (~mask & otherwise);
}

INLINE vb vb_select(vb_mask mask, vb if_set, vb otherwise)
{
    return (mask & if_set) | (~mask & otherwise);
}

// A function by NEON's instructions, or else by what its lane i is.
#if defined(FOV_FOR_NEON)
#define NARROW_BINARY(result, name, type, neon, lane)                                              \
    INLINE result name(type a, type b)                                                             \
    {                                                                                              \
        return (result)(neon);                                                                     \
    }
#else
#define NARROW_BINARY(result, name, type, neon, lane)                                              \
    INLINE result name(type a, type b)                                                             \
    {                                                                                              \
        result all = {0};                                                                          \
        for (int i = 0; i < (int)(sizeof all / sizeof all[0]); i++)                                \
            all[i] = (lane);                                                                       \
        return all;                                                                                \
    }
#endif

#define FOUR_FROM(v, i) (v[4 * (i)] + v[4 * (i) + 1] + v[4 * (i) + 2] + v[4 * (i) + 3])

NARROW_BINARY(vs, vs_min, vs, vminq_s16((int16x8_t)a, (int16x8_t)b), MIN_OF(a[i], b[i]))
NARROW_BINARY(vs, vs_max, vs, vmaxq_s16((int16x8_t)a, (int16x8_t)b), MAX_OF(a[i], b[i]))
NARROW_BINARY(vs, vs_minus_or_zero, vs, vqsubq_u16((uint16x8_t)a, (uint16x8_t)b),
              MAX_OF((uint16_t)a[i] - (uint16_t)b[i], 0))
NARROW_BINARY(vs, vs_high_product, vs,
              vuzp2q_u16((uint16x8_t)vmull_u16(vget_low_u16((uint16x8_t)a),
                                               vget_low_u16((uint16x8_t)b)),
                         (uint16x8_t)vmull_high_u16((uint16x8_t)a, (uint16x8_t)b)),
              (uint32_t)(uint16_t)a[i] * (uint16_t)b[i] >> 16)
NARROW_BINARY(vs, vs_pack_pieces, vi, vmovn_high_s32(vmovn_s32(a), b), (i < 4 ? a : b)[i % 4])
NARROW_BINARY(vi, vs_sum_fours, vs, vpaddlq_s16(vpaddq_s16((int16x8_t)a, (int16x8_t)b)),
              FOUR_FROM((i < 2 ? a : b), i % 2))
// GCC 12 for Arm turns the plain sum and shift into a signed average.
NARROW_BINARY(vb, vb_average, vb, vrhaddq_u8((uint8x16_t)a, (uint8x16_t)b),
              (a[i] | b[i]) - ((a[i] ^ b[i]) >> 1 & 127))
NARROW_BINARY(vb, vb_minus_saturated, vb, vqsubq_s8((int8x16_t)a, (int8x16_t)b),
              MIN_OF(MAX_OF(a[i] - b[i], INT8_MIN), INT8_MAX))

#undef FOUR_FROM
#undef NARROW_BINARY

INLINE vs vs_abs(vs value)
{
    return vs_max(value, -value);
}

INLINE uint64_t vs_interleaved_bits(vs_mask even, vs_mask odd)
{
    const vs places = {1, 4, 16, 64, 256, 1024, 4096, 16384};
    const vs bits = (even & places) | (odd & places) << 1;
#if defined(FOV_FOR_NEON)
    return vaddvq_u16((uint16x8_t)bits);
#else
    return (uint16_t)(bits[0] | bits[1] | bits[2] | bits[3] | bits[4] | bits[5] | bits[6] |
                      bits[7]);
#endif
}

#endif
