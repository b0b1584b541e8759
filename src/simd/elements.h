// Arithmetic on a vi that is full of elements of one depth: u8, u16, s16, s32, f32 or f64. With a
// constant depth, only that depth's instructions remain.
#ifndef FOV_SIMD_ELEMENTS_H
#define FOV_SIMD_ELEMENTS_H

#include "simd/simd.h"

#define VECTOR_BYTES ((int64_t)sizeof(vi))

typedef uint8_t v_u8 __attribute__((vector_size(sizeof(vi))));
typedef uint16_t v_u16 __attribute__((vector_size(sizeof(vi))));
typedef int16_t v_s16 __attribute__((vector_size(sizeof(vi))));
typedef uint32_t v_u32 __attribute__((vector_size(sizeof(vi))));
typedef double v_f64 __attribute__((vector_size(sizeof(vi))));

#if defined(FOV_FOR_AVX512)
#define X86(name, ...) ((vi)_mm512_##name(__VA_ARGS__))
typedef __m512i x86_integers;
#elif defined(FOV_FOR_AVX2)
#define X86(name, ...) ((vi)_mm256_##name(__VA_ARGS__))
typedef __m256i x86_integers;
#endif

INLINE vi vi_load_bytes(const void *from)
{
    vi value;
    memcpy(&value, from, sizeof value);
    return value;
}

// For a value with several uses. GCC would read it again for each, across two cache lines.
INLINE vi vi_load_once(const void *from)
{
    vi value = vi_load_bytes(from);
#ifdef X86
    __asm__("" : "+v"(value));
#endif
    return value;
}

INLINE void vi_store_bytes(void *to, vi value)
{
    memcpy(to, &value, sizeof value);
}

// The element at `from` in every place.
INLINE vi vi_repeat(fov_depth depth, const void *from)
{
    switch (depth_bytes(depth)) {
    case 1: return (vi)(*(const uint8_t *)from + (v_u8){0});
    case 2: return (vi)(*(const uint16_t *)from + (v_u16){0});
    case 4:
        return depth == FOV_F32 ? (vi)vf_set(*(const float *)from) : vi_set(*(const int32_t *)from);
    default: return (vi)(*(const double *)from - (v_f64){0});
    }
}

// a * b + c: integers wrap, and floats round once. Not for u8.
INLINE vi vi_multiply_add(fov_depth depth, vi a, vi b, vi c)
{
    if (depth_bytes(depth) == 2)
        return (vi)((v_u16)a * (v_u16)b + (v_u16)c);
    if (depth == FOV_S32)
        return (vi)((v_u32)a * (v_u32)b + (v_u32)c);
    if (depth == FOV_F32)
        return (vi)vf_fma((vf)a, (vf)b, (vf)c);
#ifdef X86
    return X86(fmadd_pd, (v_f64)a, (v_f64)b, (v_f64)c);
#else
    const v_f64 x = (v_f64)a, y = (v_f64)b, z = (v_f64)c;
    return (vi)(v_f64){fma(x[0], y[0], z[0]), fma(x[1], y[1], z[1])};
#endif
}

#define BY_COMPARING(type, comparison) (b ^ ((a ^ b) & (vi)((type)a comparison(type) b)))
#if defined(X86)
#define OF_INTEGERS(name, comparison, type, x86, neon)                                             \
    X86(name##_##x86, (x86_integers)a, (x86_integers)b)
#define OF_DOUBLES(name, comparison) X86(name##_pd, (v_f64)a, (v_f64)b)
#elif defined(FOV_FOR_NEON)
#define OF_INTEGERS(name, comparison, type, x86, neon) (vi) v##name##q_##neon((type)a, (type)b)
#define OF_DOUBLES(name, comparison) BY_COMPARING(v_f64, comparison)
#else
#define OF_INTEGERS(name, comparison, type, x86, neon) BY_COMPARING(type, comparison)
#define OF_DOUBLES(name, comparison) BY_COMPARING(v_f64, comparison)
#endif

#define DEFINE_EXTREME(function, name, comparison)                                                 \
    INLINE vi function(fov_depth depth, vi a, vi b)                                                \
    {                                                                                              \
        switch (depth) {                                                                           \
        case FOV_U8: return OF_INTEGERS(name, comparison, v_u8, epu8, u8);                         \
        case FOV_U16: return OF_INTEGERS(name, comparison, v_u16, epu16, u16);                     \
        case FOV_S16: return OF_INTEGERS(name, comparison, v_s16, epi16, s16);                     \
        case FOV_S32: return vi_##name(a, b);                                                      \
        case FOV_F32: return (vi)vf_##name((vf)a, (vf)b);                                          \
        default: return OF_DOUBLES(name, comparison);                                              \
        }                                                                                          \
    }

// a where it is less, or greater, and else b: so b if either is NaN.
DEFINE_EXTREME(vi_lesser, min, <)
DEFINE_EXTREME(vi_greater, max, >)

// Half a vector's worth of bytes, widened.
INLINE v_u16 v_u16_load_u8(const uint8_t *from)
{
#if defined(FOV_FOR_AVX512)
    return (v_u16)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)from));
#elif defined(FOV_FOR_AVX2)
    return (v_u16)_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)from));
#else
    uint8_t __attribute__((vector_size(8))) half;
    memcpy(&half, from, sizeof half);
    return __builtin_convertvector(half, v_u16);
#endif
}

// The elements of a and then of b, saturated to bytes.
INLINE vi vi_pack_s16(v_s16 a, v_s16 b)
{
#if defined(FOV_FOR_AVX512)
    return (vi)_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7),
                                        _mm512_packus_epi16((__m512i)a, (__m512i)b));
#elif defined(FOV_FOR_AVX2)
    return (vi)_mm256_permute4x64_epi64(_mm256_packus_epi16((__m256i)a, (__m256i)b), 0xd8);
#elif defined(FOV_FOR_NEON)
    return (vi)vqmovun_high_s16(vqmovun_s16(a), b);
#else
    const vi top = (vi)(UINT8_MAX + (v_s16){0});
    const v_u8 low = (v_u8)vi_lesser(FOV_S16, vi_greater(FOV_S16, (vi)a, vi_set(0)), top);
    const v_u8 high = (v_u8)vi_lesser(FOV_S16, vi_greater(FOV_S16, (vi)b, vi_set(0)), top);
    return (vi)__builtin_shufflevector(low, high, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26,
                                       28, 30);
#endif
}

#endif
