// Vectors for any CPU, from what the compiler offers. Part of simd.h, which says what each function
// does.
#ifndef FOV_SIMD_GENERIC_H
#define FOV_SIMD_GENERIC_H

#include <math.h>

INLINE vf vf_select(vi mask, vf if_set, vf otherwise)
{
    return (vf)((mask & (vi)if_set) | (~mask & (vi)otherwise));
}

INLINE vf vf_min(vf a, vf b)
{
    return vf_select(a < b, a, b);
}

INLINE vf vf_max(vf a, vf b)
{
    return vf_select(a > b, a, b);
}

INLINE vi vi_min(vi a, vi b)
{
    return (vi)vf_select(a < b, (vf)a, (vf)b);
}

INLINE vi vi_max(vi a, vi b)
{
    return (vi)vf_select(a > b, (vf)a, (vf)b);
}

INLINE vf vf_sqrt(vf value)
{
    return (vf){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
}

INLINE vf round_to_even(vf value)
{
    // Floats from 2^23 have no fraction, so adding that much rounds.
    const vi sign = (vi)value & INT32_MIN;
    const vf size = (vf)((vi)value ^ sign);
    return (vf)((vi)vf_select(size < 0x1p23F, size + 0x1p23F - 0x1p23F, size) | sign);
}

INLINE vf vf_fma(vf a, vf b, vf c)
{
    return (vf){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]),
                fmaf(a[3], b[3], c[3])};
}

INLINE bool vi_any(vi mask)
{
    return mask[0] | mask[1] | mask[2] | mask[3];
}

INLINE vf vf_permute(vf values, vi lane)
{
    return (vf){values[lane[0]], values[lane[1]], values[lane[2]], values[lane[3]]};
}

INLINE unsigned vi_mask_bits(vi mask)
{
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}

INLINE void vi_interleave(vi a, vi b, vi *both)
{
    both[0] = (vi){a[0], b[0], a[1], b[1]};
    both[1] = (vi){a[2], b[2], a[3], b[3]};
}

INLINE vi vi_round(vf value)
{
    return __builtin_convertvector(round_to_even(value), vi);
}

INLINE vf vf_gather(const float *base, vi index)
{
    return (vf){base[index[0]], base[index[1]], base[index[2]], base[index[3]]};
}

INLINE void vf_gather_pair(const float *base, vi index, vf *first, vf *second)
{
    *first = vf_gather(base, index);
    *second = vf_gather(base + 1, index);
}

INLINE vi vi_load_u8(const uint8_t *from)
{
    return (vi){from[0], from[1], from[2], from[3]};
}

INLINE vi vi_load_s8(const int8_t *from)
{
    return (vi){from[0], from[1], from[2], from[3]};
}

INLINE vi vi_load_u16(const uint16_t *from)
{
    return (vi){from[0], from[1], from[2], from[3]};
}

INLINE vi vi_load_s16(const int16_t *from)
{
    return (vi){from[0], from[1], from[2], from[3]};
}

INLINE vf vf_load_f16(const uint16_t *from)
{
    return (vf){float_from_half(from[0]), float_from_half(from[1]), float_from_half(from[2]),
                float_from_half(from[3])};
}

INLINE void vi_store_8(uint8_t *to, vi value)
{
    for (int i = 0; i < LANES; i++)
        to[i] = (uint8_t)value[i];
}

INLINE void vi_store_16(uint16_t *to, vi value)
{
    for (int i = 0; i < LANES; i++)
        to[i] = (uint16_t)value[i];
}

INLINE void vi_store_24(uint8_t *to, vi value)
{
    for (int i = 0; i < 3 * LANES; i++)
        to[i] = (uint8_t)(value[i / 3] >> i % 3 * 8);
}

INLINE void vf_store_f16(uint16_t *to, vf value)
{
    for (int i = 0; i < LANES; i++)
        to[i] = half_from_float(value[i]);
}

#endif
