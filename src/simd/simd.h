// Vectors for the file's instruction set: vf and vi hold LANES floats or 32-bit integers.
//
// Arithmetic, shifts, bit operations and comparisons are the compiler's own operators, and take
// scalars too. A comparison gives a vi of 0 or -1, for vf_select and vi_select. Every function
// gives the same bits on every instruction set; none needs aligned memory.
//
// Each set's header defines:
//   vf_min, vf_max     the second operand if the first is NaN
//   vi_min, vi_max, vf_sqrt, vf_fma, vf_select(mask, if_set, otherwise), vi_any(mask)
//   vf_permute         the lanes that an index vector names
//   vi_mask_bits       a bit for each lane of a mask
//   vi_interleave      two vectors' lanes in turn, as two vectors
//   vi_round           to even; for values that fit
//   vf_gather(base, index), and vf_gather_pair, which reads index and index + 1; index >= 0
//   vi_load_u8, _s8, _u16, _s16 and vf_load_f16, which widen
//   vi_store_8, vi_store_16 and vf_store_f16, which narrow; integers keep their low bits
//   vi_store_24        the low three bytes of each lane, without gaps
#ifndef FOV_SIMD_SIMD_H
#define FOV_SIMD_SIMD_H

#include "core/image.h"
#include "core/isa.h"
#include "core/number.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

#if defined(FOV_FOR_AVX512)
#define LANES 16
#elif defined(FOV_FOR_AVX2)
#define LANES 8
#else
#define LANES 4
#endif

typedef float vf __attribute__((vector_size(4 * LANES)));
typedef int32_t vi __attribute__((vector_size(4 * LANES)));

#if defined(FOV_FOR_AVX512)
#include "simd/avx512.h"
#elif defined(FOV_FOR_AVX2)
#include "simd/avx2.h"
#elif defined(FOV_FOR_NEON)
#include "simd/neon.h"
#else
#include "simd/generic.h"
#endif

// Unlike memcpy, these tell the compiler that a store changes no pointer or other type's value.
typedef vf unaligned_vf __attribute__((aligned(4)));
typedef vi unaligned_vi __attribute__((aligned(4)));

INLINE vf vf_load(const float *from)
{
    return *(const unaligned_vf *)from;
}

INLINE vi vi_load(const int32_t *from)
{
    return *(const unaligned_vi *)from;
}

INLINE void vf_store(float *to, vf value)
{
    *(unaligned_vf *)to = value;
}

INLINE void vi_store(int32_t *to, vi value)
{
    *(unaligned_vi *)to = value;
}

// Stores to an aligned address without first reading its cache line, where the CPU can. Another
// thread sees the value only after vi_stream_fence.
INLINE void vi_stream(int32_t *to, vi value)
{
#if defined(FOV_FOR_AVX512)
    _mm512_stream_si512((void *)to, (__m512i)value);
#elif defined(FOV_FOR_AVX2)
    _mm256_stream_si256((void *)to, (__m256i)value);
#else
    vi_store(to, value);
#endif
}

INLINE void vi_stream_fence(void)
{
#if defined(FOV_FOR_AVX512) || defined(FOV_FOR_AVX2)
    _mm_sfence();
#endif
}

INLINE vf vf_set(float value)
{
    return value - (vf){0};  // Adding would lose the sign of -0.
}

INLINE vi vi_set(int32_t value)
{
    return value + (vi){0};
}

// first, first + 1, first + 2 and so on.
INLINE vi vi_count_from(int32_t first)
{
    static const int32_t lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return first + vi_load(lanes);
}

INLINE vf vf_from_bits(vi bits)
{
    return (vf)bits;
}

INLINE vi vi_from_bits(vf value)
{
    return (vi)value;
}

INLINE vf vf_from_int(vi value)
{
    return __builtin_convertvector(value, vf);
}

// Towards zero; for values that fit.
INLINE vi vi_truncate(vf value)
{
    return __builtin_convertvector(value, vi);
}

INLINE vi vi_select(vi mask, vi if_set, vi otherwise)
{
    return (vi)vf_select(mask, (vf)if_set, (vf)otherwise);
}

INLINE vf vf_abs(vf value)
{
    return (vf)((vi)value & INT32_MAX);
}

#include "simd/depths.h"

#endif
