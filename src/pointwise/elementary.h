// exp, log and the rest, in f32 and f64. Each platform's own would differ in the last bits. These
// have no tables, and only branches that become selects, so the host's compiler vectorises them.
#ifndef FOV_POINTWISE_ELEMENTARY_H
#define FOV_POINTWISE_ELEMENTARY_H

#include "pointwise/series.h"

// What differs between the two formats. ROUNDER, added to a number, leaves the nearest integer in
// the low bits. LN2_HIGH has few enough bits to be multiplied by an exponent exactly.
#define BITS_OF_f32 bits_from_float
#define FROM_BITS_f32 float_from_bits
#define FRACTION_BITS_f32 23
#define BIAS_f32 127
#define ROUNDER_f32 0x1.8p23F
#define ROOT_HALF_BITS_f32 0x3f3504f3
#define QUOTIENT_f32 quotient_in_range
#define LIBM_f32(name) name##f
#define LITERAL_f32(number) number##F

#define BITS_OF_f64 bits_from_double
#define FROM_BITS_f64 double_from_bits
#define FRACTION_BITS_f64 52
#define BIAS_f64 1023
#define ROUNDER_f64 0x1.8p52
#define ROOT_HALF_BITS_f64 0x3fe6a09e667f3bcd
#define QUOTIENT_f64(a, b) ((a) / (b))
#define LIBM_f64(name) name
#define LITERAL_f64(number) number

#define LN2_HIGH 0x1.62e4p-1F
#define LN2_LOW(f) LITERAL_##f(1.4286068203094173e-6)
#define ENDLESS float_from_bits(0x7f800000)
#define NO_NUMBER float_from_bits(0x7fc00000)

// For a float type T, its format f, and the integer I of its size.
#define EXPONENTIALS(T, f, I)                                                                      \
    /* A GPU's compiler makes a branch of a `?:` with work in it, which costs more than the work.  \
     */                                                                                            \
    DEVICE T either_##f(bool condition, T if_set, T otherwise)                                     \
    {                                                                                              \
        return condition ? if_set : otherwise;                                                     \
    }                                                                                              \
                                                                                                   \
    DEVICE T two_to_##f(I exponent)                                                                \
    {                                                                                              \
        return FROM_BITS_##f((exponent + BIAS_##f) << FRACTION_BITS_##f);                          \
    }                                                                                              \
                                                                                                   \
    DEVICE T exp_##f(T given)                                                                      \
    {                                                                                              \
        const T limit = (BIAS_##f + FRACTION_BITS_##f + 4) * LN2_HIGH;                             \
        const T x = either_##f(given > -limit, given < limit ? given : limit, -limit);             \
        const T rounded = LIBM_##f(fma)(x, LITERAL_##f(1.4426950408889634), ROUNDER_##f);          \
        const T k = rounded - ROUNDER_##f;                                                         \
        const T r = LIBM_##f(fma)(k, -LN2_LOW(f), LIBM_##f(fma)(k, (T)-LN2_HIGH, x));              \
        const T near_one = 1 + LIBM_##f(fma)(r * r, exp_series_##f(r), r);                         \
        /* In two factors, so that the result may overflow or be subnormal. */                     \
        const I exponent = BITS_OF_##f(rounded) - BITS_OF_##f(ROUNDER_##f);                        \
        const I some = k < 0 ? -BIAS_##f / 2 : BIAS_##f / 2;                                       \
        return either_##f(given == given,                                                          \
                          near_one * two_to_##f(exponent - some) * two_to_##f(some), given);       \
    }                                                                                              \
                                                                                                   \
    DEVICE T log_##f(T x)                                                                          \
    {                                                                                              \
        const bool tiny = x < two_to_##f(1 - BIAS_##f);                                            \
        const I bits = BITS_OF_##f(LIBM_##f(fabs)(tiny ? x * two_to_##f(FRACTION_BITS_##f) : x));  \
        /* x = m 2^k with m between sqrt(1/2) and sqrt(2). */                                      \
        const I moved = bits - ROOT_HALF_BITS_##f,                                                 \
                fraction = moved & (((I)1 << FRACTION_BITS_##f) - 1);                              \
        const T m = FROM_BITS_##f(fraction + ROOT_HALF_BITS_##f);                                  \
        const T k = FROM_BITS_##f(BITS_OF_##f(ROUNDER_##f) + (moved >> FRACTION_BITS_##f)) -       \
                    (tiny ? ROUNDER_##f + FRACTION_BITS_##f : ROUNDER_##f);                        \
        const T s = QUOTIENT_##f(m - 1, m + 1), z = s * s;                                         \
        const T small = LIBM_##f(fma)(s, z * log_series_##f(z) - (m - 1), k * LN2_LOW(f));         \
        const T result = LIBM_##f(fma)(k, (T)LN2_HIGH, (m - 1) + small);                           \
        return either_##f((x > 0) & (x < ENDLESS), result,                                         \
                          either_##f(x == 0, -ENDLESS, x > 0 ? x : (T)NO_NUMBER));                 \
    }                                                                                              \
                                                                                                   \
    /* The power is not 0. */                                                                      \
    DEVICE T pow_##f(T x, T power)                                                                 \
    {                                                                                              \
        const T base = LIBM_##f(fabs)(x);                                                          \
        const T size = either_##f(base == 1, 1, exp_##f(power * log_##f(base)));                   \
        const bool whole = LIBM_##f(floor)(power) == power;                                        \
        const bool odd = whole & (LIBM_##f(floor)(power / 2) != power / 2);                        \
        const T with_sign = (odd & (BITS_OF_##f(x) < 0)) ? -size : size;                           \
        return (!whole & (x < 0) & (base < ENDLESS)) ? (T)NO_NUMBER : with_sign;                   \
    }

#define TRIGONOMETRY(T, f, I)                                                                      \
    DEVICE T magnitude_##f(T x, T y)                                                               \
    {                                                                                              \
        /* Scaling by a power of two is exact, and keeps the squares in range. */                  \
        const T size = LIBM_##f(fabs)(x) + LIBM_##f(fabs)(y);                                      \
        const I huge = -(I)(size > two_to_##f(BIAS_##f / 3)),                                      \
                tiny = -(I)(size < two_to_##f(-BIAS_##f / 3));                                     \
        const I power = (tiny & BIAS_##f * 3 / 4) - (huge & BIAS_##f * 3 / 4);                     \
        const T a = x * two_to_##f(power), b = y * two_to_##f(power);                              \
        return LIBM_##f(sqrt)(LIBM_##f(fma)(a, a, b * b)) * two_to_##f(-power);                    \
    }                                                                                              \
                                                                                                   \
    DEVICE T phase_##f(T x, T y, T turn)                                                           \
    {                                                                                              \
        const T across = LIBM_##f(fabs)(x), up = LIBM_##f(fabs)(y);                                \
        const T scale = across + up > 1 ? (T)0.25F : 1; /* The sum below must not overflow. */     \
        const T less = (up > across ? across : up) * scale,                                        \
                more = (up > across ? up : across) * scale;                                        \
        const bool near_diagonal = (less > more * 0.41421356F) | ((less == more) & (more > 0));    \
        const T ratio = (less - (near_diagonal ? more : 0)) / (more + (near_diagonal ? less : 0)); \
        const T t = less == more ? 0 : ratio;                                                      \
        T turns = LIBM_##f(fma)(t, atan_series_##f(t * t), near_diagonal ? (T)0.125F : 0);         \
        turns = up > across ? 0.25F - turns : turns;                                               \
        turns = x < 0 ? 0.5F - turns : turns;                                                      \
        const T angle = (y < 0 ? 1 - turns : turns) * turn;                                        \
        return angle == turn ? 0 : angle;                                                          \
    }                                                                                              \
                                                                                                   \
    /* The sine of the angle plus some quarter turns. */                                           \
    DEVICE T wave_##f(T angle, T turn, T quarters_more)                                            \
    {                                                                                              \
        const T quarters = LIBM_##f(rint)(angle * (4 / turn));                                     \
        const T rest =                                                                             \
            LIBM_##f(fma)(quarters, turn / -4, angle) * (LITERAL_##f(6.283185307179586) / turn);   \
        const T r = rest > 1    ? 1                                                                \
                    : rest < -1 ? -1                                                               \
                                : rest; /* For angles too large to mean anything. */               \
        const T z = r * r, all = quarters + quarters_more;                                         \
        const T quadrant = all - 4 * LIBM_##f(floor)(all * 0.25F);                                 \
        const T size = ((quadrant == 1) | (quadrant == 3))                                         \
                           ? LIBM_##f(fma)(z, cos_series_##f(z), (T)1)                             \
                           : LIBM_##f(fma)(r * z, sin_series_##f(z), r);                           \
        return quadrant >= 2 ? 0 - size : size;                                                    \
    }

#define sin_f32(angle, turn) wave_f32(angle, turn, 0)
#define cos_f32(angle, turn) wave_f32(angle, turn, 1)
#define sin_f64(angle, turn) wave_f64(angle, turn, 0)
#define cos_f64(angle, turn) wave_f64(angle, turn, 1)

// NOLINTBEGIN(misc-redundant-expression): a NaN is unequal to itself.
EXPONENTIALS(float, f32, int32_t)
TRIGONOMETRY(float, f32, int32_t)
#if HAS_F64
EXPONENTIALS(double, f64, int64_t)
TRIGONOMETRY(double, f64, int64_t)
#endif
// NOLINTEND(misc-redundant-expression)

#endif
