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

#define EACH_DEPTH(X)                                                                              \
    X(DEPTH_U8)                                                                                    \
    X(DEPTH_S8) X(DEPTH_U16) X(DEPTH_S16) X(DEPTH_S32) X(DEPTH_F32) X(DEPTH_F64) X(DEPTH_F16)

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

// The element nearest to a float or double, whose type is named: ties go to even, what is out of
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

DEVICE int32_t round_float(float value, int32_t low, int32_t high)
{
    const int32_t nearest = int_from_float(value);
    return nearest < low ? low : nearest > high ? high : nearest;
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
