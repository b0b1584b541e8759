// The steps of colour arithmetic that a CPU and a GPU do best in different ways. Each gives the
// same bits on both.
#ifndef FOV_OPS_COLOR_LANES_H
#define FOV_OPS_COLOR_LANES_H

#include "gpu/lanes.h"
#include "ops/color/recipe.h"

#if ON_GPU

// A small table is in the group's memory.
typedef struct color_tables {
    LOCAL const uint8_t *small;
    GLOBAL const uint8_t *large;
} color_tables;

#define multiply_add(a, b, c) fmaf(a, b, c)
#define short_product(a, weight) ((a) * (weight))
#define short_products(a, b, weights) ((a) * (weights)[0] + (b) * (weights)[1])
#define moderate_quotient(a, b) quotient_in_range(a, b)

#if defined(__CUDACC_RTC__)
#define nearest(value) int_from_float(value)
#else
// OpenCL's own conversion is several steps.
#define nearest(value) (bits_from_float((value) + 12582912.0F) - 0x4b400000)
#endif

DEVICE vi nearest_quotient(float a, vf b)
{
#if defined(__CUDACC_RTC__)
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(b));
    return bits_from_float(fmaf(a, inverse, 12582912.0F)) - 0x4b400000;
#else
    return nearest(a / b);
#endif
}

DEVICE vi blend_halves(vi pair, vi sixteenths)
{
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 610
    return __dp2a_lo(pair, sixteenths * 255 + 16, 0);
#else
    return (pair & 0xffff) * (16 - sixteenths) + (pair >> 16) * sixteenths;
#endif
}

DEVICE void vi_look_up_each(vi *values, int count, LOCAL const uint8_t *table, int size,
                            int entries)
{
    UNROLL
    for (int i = 0; i < count; i++)
        values[i] = size == 1 ? table[values[i]] : ((LOCAL const uint16_t *)table)[values[i]];
}

DEVICE void vi_look_up_four(GLOBAL const uint8_t *table, vi offset, vi *words)
{
    const uint4 all = *(GLOBAL const uint4 *)(table + (uint32_t)offset);
    words[0] = all.x, words[1] = all.y, words[2] = all.z, words[3] = all.w;
}

#else

#include "simd/lookup.h"

typedef struct color_tables {
    const uint8_t *small, *large;
} color_tables;

#define multiply_add(a, b, c) vf_fma(a, b, c)
#define moderate_quotient(a, b) ((a) / (b))  // For what quotient_in_range takes.

// For values under 2^22 in size.
#define nearest(value) vi_round(value)

// For a quotient that an error of two units in the last place cannot carry past a half.
DEVICE vi nearest_quotient(float a, vf b)
{
    return vi_round(a / b);
}

// 16 times the value that far from a lane's low half to its high half.
DEVICE vi blend_halves(vi pair, vi sixteenths)
{
    return vi_dot_pairs(pair, sixteenths << 16 | (16 - sixteenths));
}

// For factors that fit in 16 signed bits.
DEVICE vi short_product(vi a, int32_t weight)
{
#if defined(FOV_FOR_AVX512) || defined(FOV_FOR_AVX2)
    return vi_dot_pairs(a, vi_set(weight & 0xffff));
#else
    return a * weight;
#endif
}

// The sum of two such products, for a and b that are not negative.
DEVICE vi short_products(vi a, vi b, const int32_t *weights)
{
#if defined(FOV_FOR_AVX512) || defined(FOV_FOR_AVX2)
    return vi_dot_pairs(a | b << 16, vi_set((weights[0] & 0xffff) + weights[1] * 0x10000));
#else
    return a * weights[0] + b * weights[1];
#endif
}

#endif

// A CPU takes several vectors through one step before the next, so that their lookups overlap.
#if ON_GPU
#define FOR_VECTORS(i, count) for (int i = 0; i < (count); i++)
#else
#define FOR_VECTORS(i, count) _Pragma("GCC unroll 1") for (int i = 0; i < (count); i++)
#endif

#define DESCALE(value, bits) (((value) + (1 << ((bits)-1))) >> (bits))

DEVICE vi clamped(vi value, int high)
{
    return vi_min(vi_max(value, vi_set(0)), vi_set(high));
}

// NaN becomes 0.
DEVICE vf clamped_to_one(vf value)
{
#if defined(__CUDACC_RTC__)
    return __saturatef(value);
#elif ON_GPU
    return value > 0 ? fminf(value, 1.0F) : 0;
#else
    return vf_min(vf_max(value, vf_set(0)), vf_set(1));
#endif
}

#endif
