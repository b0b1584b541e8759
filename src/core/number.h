// Conversions between one float and its bits, an integer or an f16.
#ifndef FOV_CORE_NUMBER_H
#define FOV_CORE_NUMBER_H

#include <math.h>
#include <stdint.h>
#include <string.h>

static inline float float_from_bits(int32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline int32_t bits_from_float(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_from_bits(int64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline int64_t bits_from_double(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Ties go to even, what is out of range to the nearest end, and NaN to 0.
static inline int32_t int_from_float(float value)
{
    if (value >= 0x1p31F)
        return INT32_MAX;
    return isnan(value) ? 0 : (int32_t)rintf(value < -0x1p31F ? -0x1p31F : value);
}

static inline float float_from_half(uint16_t half)
{
    const int32_t sign = half & 0x8000 ? INT32_MIN : 0, shifted = (half & 0x7fff) << 13;
    if ((half & 0x7c00) == 0x7c00)
        return float_from_bits(sign | shifted | 0x7f800000);
    // The product moves the exponent's bias, and makes subnormals normal.
    return float_from_bits(sign | shifted) * 0x1p112F;
}

static inline uint16_t half_from_float(float value)
{
    const int32_t sign = signbit(value) ? 0x8000 : 0, bits = bits_from_float(fabsf(value));
    if (isnan(value))
        return (uint16_t)(sign | 0x7e00 | (bits >> 13 & 0x1ff));
    if (fabsf(value) >= 65520)
        return (uint16_t)(sign | 0x7c00);
    if (fabsf(value) < 0x1p-14F)
        return (uint16_t)(sign | (int32_t)rintf(fabsf(value) * 0x1p24F));
    const int32_t to_even = 0xfff + (bits >> 13 & 1);
    return (uint16_t)(sign | (bits - (112 << 23) + to_even) >> 13);
}

#endif
