// What one element gives to an accumulator. The host and the GPUs both compile this.
//
// For a depth's number N there are these, where b is 0 if the reduction has none:
//   integer_term_N(term, a, b), real_term_N(term, a, b)   as adds_reals chooses
//   key_N(a)        an integer that orders as the elements do, of KEY_TYPE(N)
//   has_key_N(a)    false for NaN
//   peak_N(a, b)    the key of |a - b|, or 0 for NaN, of PEAK_TYPE(N)
#ifndef FOV_POINTWISE_REDUCE_TERMS_H
#define FOV_POINTWISE_REDUCE_TERMS_H

#include "pointwise/reduce/recipe.h"

#define KEY_TYPE(depth) JOIN(key_type_, depth)
#define PEAK_TYPE(depth) JOIN(peak_type_, depth)

// In bytes throughout, which vectorises on every instruction set.
DEVICE uint8_t count_pair_sums(uint8_t pairs)
{
    const uint8_t nibbles = (uint8_t)((pairs & 0x33) + (pairs >> 2 & 0x33));
    return (uint8_t)(nibbles + (nibbles >> 4)) & 15;
}

DEVICE uint8_t count_bits(int term, uint8_t bits)
{
    return count_pair_sums(
        (uint8_t)(term == TERM_BITS ? bits - (bits >> 1 & 0x55) : (bits | bits >> 1) & 0x55));
}

// Each type is the narrowest that holds its value, so that vectors have the most lanes.
#define INTEGER_TERMS(depth, type, distance_type, square_type, product_type)                       \
    typedef type key_type_##depth;                                                                 \
    typedef distance_type peak_type_##depth;                                                       \
    DEVICE type key_##depth(type a)                                                                \
    {                                                                                              \
        return a;                                                                                  \
    }                                                                                              \
    DEVICE bool has_key_##depth(type a)                                                            \
    {                                                                                              \
        (void)a;                                                                                   \
        return true;                                                                               \
    }                                                                                              \
    DEVICE distance_type peak_##depth(type a, type b)                                              \
    {                                                                                              \
        const type high = a > b ? a : b, low = a < b ? a : b;                                      \
        return (distance_type)((distance_type)high - (distance_type)low);                          \
    }                                                                                              \
    DEVICE int64_t integer_term_##depth(int term, type a, type b)                                  \
    {                                                                                              \
        const distance_type distance = peak_##depth(a, b);                                         \
        switch (term) {                                                                            \
        case TERM_VALUE: return a;                                                                 \
        case TERM_MAGNITUDE: return distance;                                                      \
        case TERM_SQUARE: return (square_type)((square_type)distance * distance);                  \
        case TERM_PRODUCT: return (product_type)((product_type)a * (product_type)b);               \
        case TERM_NON_ZERO: return a != 0;                                                         \
        default: return count_bits(term, (uint8_t)(a ^ b));                                        \
        }                                                                                          \
    }                                                                                              \
    REAL_TERM(depth, type, (real)peak_##depth(a, b))

#define REAL_TERM(depth, type, difference)                                                         \
    DEVICE real real_term_##depth(int term, type a, type b)                                        \
    {                                                                                              \
        const real gap = difference;                                                               \
        switch (term) {                                                                            \
        case TERM_VALUE: return (real)a;                                                           \
        case TERM_MAGNITUDE: return fabs(gap);                                                     \
        case TERM_SQUARE: return gap * gap;                                                        \
        default: return (real)a * (real)b;                                                         \
        }                                                                                          \
    }

// A float's key is its magnitude's bits with its sign, so both zeros have the same.
#define FLOAT_TERMS(depth, type, bits_type, magnitude_bits, infinity_bits)                         \
    typedef bits_type key_type_##depth, peak_type_##depth;                                         \
    DEVICE bits_type key_##depth(type a)                                                           \
    {                                                                                              \
        const bits_type bits = bits_from_##type(a), magnitude = bits & (magnitude_bits);           \
        return bits < 0 ? -magnitude : magnitude;                                                  \
    }                                                                                              \
    DEVICE bool has_key_##depth(type a)                                                            \
    {                                                                                              \
        return (bits_from_##type(a) & (magnitude_bits)) <= (infinity_bits);                        \
    }                                                                                              \
    DEVICE bits_type peak_##depth(type a, type b)                                                  \
    {                                                                                              \
        const bits_type magnitude = bits_from_##type(a - b) & (magnitude_bits);                    \
        return magnitude & -(bits_type)(magnitude <= (infinity_bits));                             \
    }                                                                                              \
    DEVICE int64_t integer_term_##depth(int term, type a, type b)                                  \
    {                                                                                              \
        (void)term, (void)b;                                                                       \
        return (bits_from_##type(a) & (magnitude_bits)) != 0;                                      \
    }                                                                                              \
    REAL_TERM(depth, type, (real)a - (real)b)

INTEGER_TERMS(0, uint8_t, uint8_t, uint16_t, uint16_t)
INTEGER_TERMS(1, int8_t, uint8_t, uint16_t, int16_t)
INTEGER_TERMS(2, uint16_t, uint16_t, uint32_t, uint32_t)
INTEGER_TERMS(3, int16_t, uint16_t, uint32_t, int32_t)
INTEGER_TERMS(4, int32_t, uint32_t, uint64_t, int64_t)
FLOAT_TERMS(5, float, int32_t, 0x7fffffff, 0x7f800000)
#if HAS_F64
FLOAT_TERMS(6, double, int64_t, 0x7fffffffffffffff, 0x7ff0000000000000)
#endif

#endif
