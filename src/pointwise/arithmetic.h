// What the bodies in operations.h are written in, for the host's compiler and the GPUs' alike.
// A body sees its operands' depth as DEPTH, and the type that it works in as W.
#ifndef FOV_POINTWISE_ARITHMETIC_H
#define FOV_POINTWISE_ARITHMETIC_H

#include "gpu/depth.h"
#include "pointwise/elementary.h"
#include "pointwise/number.h"

#define IS_INTEGER (DEPTH <= DEPTH_S32)

#define wrapping(a, operator, b)                                                                   \
    (DEPTH == DEPTH_S32 ? (W)((uint32_t)(a) operator(uint32_t)(b)) : (W)((a) operator(b)))

// Calls name_f32 or name_f64, whichever suits W.
#if HAS_F64
#define BY_WIDTH(name, arguments)                                                                  \
    (sizeof(W) <= 4 ? (W)name##_f32 arguments : (W)name##_f64 arguments)
#else
#define BY_WIDTH(name, arguments) ((W)name##_f32 arguments)
#endif

#define abs_f32(x) fabsf((float)(x))
#define abs_f64(x) fabs((double)(x))
#define sqrt_f32(x) sqrtf((float)(x))
#define sqrt_f64(x) sqrt((double)(x))
#define fma_f32(a, b, c) fmaf((float)(a), (float)(b), (float)(c))
#define fma_f64(a, b, c) fma((double)(a), (double)(b), (double)(c))

#define abs_of(x) BY_WIDTH(abs, (x))
#define sqrt_of(x) BY_WIDTH(sqrt, (x))
#define fma_of(a, b, c) BY_WIDTH(fma, (a, b, c))

// For each kind of work and depth: W, an element as W, and the element that a result becomes.
#define WORK_TYPE(work, depth) JOIN(work##_TYPE_, depth)
#define ENTER(work, depth, element) ENTER_##work(depth, element)
#define LEAVE(work, depth, result) LEAVE_##work(depth, result)

#define EXACT_TYPE_0 small_int
#define EXACT_TYPE_1 small_int
#define EXACT_TYPE_2 int32_t
#define EXACT_TYPE_3 int32_t
#define EXACT_TYPE_4 int32_t
#define EXACT_TYPE_5 float
#define EXACT_TYPE_6 double
#define ENTER_EXACT(depth, element) (element)
#define LEAVE_EXACT(depth, result) SATURATE(depth, JOIN(EXACT_TYPE_, depth), result)

#define TEST_TYPE_0 small_int
#define TEST_TYPE_1 small_int
#define TEST_TYPE_2 int32_t
#define TEST_TYPE_3 int32_t
#define TEST_TYPE_4 int32_t
#define TEST_TYPE_5 float
#define TEST_TYPE_6 double
#define ENTER_TEST(depth, element) (element)
#define LEAVE_TEST(depth, result) (uint8_t)((result) != 0 ? 255 : 0)

#define REAL_TYPE_0 float
#define REAL_TYPE_1 float
#define REAL_TYPE_2 float
#define REAL_TYPE_3 float
#define REAL_TYPE_4 double
#define REAL_TYPE_5 float
#define REAL_TYPE_6 double
#define ENTER_REAL(depth, element) AS_REAL(depth, element)
#define LEAVE_REAL(depth, result) SATURATE(depth, JOIN(REAL_TYPE_, depth), result)

#define FLOAT_TYPE_5 float
#define FLOAT_TYPE_6 double
#define ENTER_FLOAT(depth, element) (element)
#define LEAVE_FLOAT(depth, result) (result)

#define BITS_TYPE_0 uint8_t
#define BITS_TYPE_1 uint8_t
#define BITS_TYPE_2 uint16_t
#define BITS_TYPE_3 uint16_t
#define BITS_TYPE_4 uint32_t
#define BITS_TYPE_5 uint32_t
#define BITS_TYPE_6 uint64_t
#define BITS_TYPE_7 uint16_t
#if HAS_F64
#define ENTER_BITS(depth, element)                                                                 \
    (depth == DEPTH_F64   ? (W)bits_from_double(element)                                           \
     : depth == DEPTH_F32 ? (W)bits_from_float(element)                                            \
                          : (W)(element))
#define LEAVE_BITS(depth, result)                                                                  \
    (depth == DEPTH_F64 ? (TYPE_OF(depth))double_from_bits((int64_t)(result))                      \
                        : LEAVE_FEW_BITS(depth, result))
#else
#define ENTER_BITS(depth, element) (depth == DEPTH_F32 ? (W)bits_from_float(element) : (W)(element))
#define LEAVE_BITS(depth, result) LEAVE_FEW_BITS(depth, result)
#endif
#define LEAVE_FEW_BITS(depth, result)                                                              \
    (depth == DEPTH_F32 ? (TYPE_OF(depth))float_from_bits((int32_t)(result))                       \
                        : (TYPE_OF(depth))(result))

// An element on its way to a float or double. A GPU converts at a quarter of the speed at which it
// can put a small integer into the low bits of 1.5 * 2^23 and take that away.
#if ON_GPU
#define AS_REAL(depth, element) JOIN(AS_REAL_, depth)(element)
#define AS_REAL_0(element) (float_from_bits(0x4b400000 + (int32_t)(element)) - 0x1.8p23F)
#define AS_REAL_1 AS_REAL_0
#define AS_REAL_2 AS_REAL_0
#define AS_REAL_3 AS_REAL_0
#define AS_REAL_4
#define AS_REAL_5
#define AS_REAL_6
#else
#define AS_REAL(depth, element) (element)
#endif

// a / b where b is an element, so that for narrow integers only a can be extreme.
#define quotient_of(a, b)                                                                          \
    (ON_GPU && DEPTH < DEPTH_S32                                                                   \
         ? (W)quotient_in_range(float_within((float)(a), -0x1p60F, 0x1p60F), (float)(b))           \
         : (a) / (b))

// An element of one depth as the nearest of another. f16 goes only to and from f32.
#define CAST(from, to, element) SATURATE(to, JOIN(CAST_TYPE_, from), VALUE_OF(from, element))
#define CAST_TYPE_0 int32_t
#define CAST_TYPE_1 int32_t
#define CAST_TYPE_2 int32_t
#define CAST_TYPE_3 int32_t
#define CAST_TYPE_4 int32_t
#define CAST_TYPE_5 float
#define CAST_TYPE_6 double
#define CAST_TYPE_7 float

#define SCALE(from, to, element, alpha, beta)                                                      \
    SATURATE(to, float, fmaf((float)AS_REAL(from, element), alpha, beta))

#endif
