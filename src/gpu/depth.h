// Depths in the dialect, where a depth is a macro that holds fov_depth's number.
#ifndef FOV_GPU_DEPTH_H
#define FOV_GPU_DEPTH_H

#include "gpu/dialect.h"

#define DEPTH_U8 0
#define DEPTH_S8 1
#define DEPTH_U16 2
#define DEPTH_S16 3
#define DEPTH_S32 4
#define DEPTH_F32 5
#define DEPTH_F64 6
#define DEPTH_F16 7

// How an element is stored.
#define TYPE_OF(depth) JOIN(TYPE_OF_, depth)
#define TYPE_OF_0 uint8_t
#define TYPE_OF_1 int8_t
#define TYPE_OF_2 uint16_t
#define TYPE_OF_3 int16_t
#define TYPE_OF_4 int32_t
#define TYPE_OF_5 float
#define TYPE_OF_6 double
#define TYPE_OF_7 uint16_t

// The number that an element holds: itself, but for f16.
#define VALUE_OF(depth, element) JOIN(VALUE_OF_, depth)(element)
#define VALUE_OF_0
#define VALUE_OF_1
#define VALUE_OF_2
#define VALUE_OF_3
#define VALUE_OF_4
#define VALUE_OF_5
#define VALUE_OF_6
#define VALUE_OF_7 float_from_half

// The element nearest to a number, whose type is named: ties go to even, what is out of
// range goes to the nearest end, and NaN to 0 if the depth has none.
#define SATURATE(depth, type, value) JOIN(SATURATE_, depth)(type, value)
#define SATURATE_0(type, value) (uint8_t) JOIN(round_, type)(value, 0, 255)
#define SATURATE_1(type, value) (int8_t) JOIN(round_, type)(value, -128, 127)
#define SATURATE_2(type, value) (uint16_t) JOIN(round_, type)(value, 0, 65535)
#define SATURATE_3(type, value) (int16_t) JOIN(round_, type)(value, -32768, 32767)
#define SATURATE_4(type, value) JOIN(round_, type)(value, -2147483647 - 1, 2147483647)
#define SATURATE_5(type, value) (float)(value)
#define SATURATE_6(type, value) (double)(value)
#define SATURATE_7(type, value) half_from_float((float)(value))

// Holds the sum or difference of two bytes. A CPU's vectors hold twice as many of these as of ints.
#if ON_GPU
typedef int32_t small_int;
#define float_within(value, low, high) fminf(fmaxf(value, low), high)
#else
typedef int16_t small_int;
DEVICE float float_within(float value, float low, float high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}
#endif

DEVICE small_int round_small_int(small_int value, small_int low, small_int high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

DEVICE int32_t round_int32_t(int32_t value, int32_t low, int32_t high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

DEVICE int32_t round_float(float value, int32_t low, int32_t high)
{
    if (high > 65535)
        return int_from_float(value);
    if (low < 0)                             // Otherwise the clamp turns NaN into 0 anyway.
        value = value == value ? value : 0;  // NOLINT(misc-redundant-expression)
    // Adding 1.5 * 2^23 leaves the nearest integer in the low bits, faster than a conversion.
    return bits_from_float(float_within(value, (float)low, (float)high) + 12582912.0F) - 0x4b400000;
}

#if HAS_F64
DEVICE int32_t round_double(double value, int32_t low, int32_t high)
{
    value = value == value ? value : 0;
    value = value < low ? low : value;
    return (int32_t)rint(value > high ? high : value);
}
#endif

#endif
