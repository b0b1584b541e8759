// Vectors for 64-bit Arm. Part of simd.h, which says what each function does.
#ifndef FOV_SIMD_NEON_H
#define FOV_SIMD_NEON_H

#include <arm_neon.h>

INLINE vf vf_select(vi mask, vf if_set, vf otherwise)
{
    return vbslq_f32((uint32x4_t)mask, if_set, otherwise);
}

INLINE vf vf_min(vf a, vf b)
{
    // The one-instruction forms let a signalling NaN through.
    return vf_select(a < b, a, b);
}

INLINE vf vf_max(vf a, vf b)
{
    return vf_select(a > b, a, b);
}

INLINE vi vi_min(vi a, vi b)
{
    return vminq_s32(a, b);
}

INLINE vi vi_max(vi a, vi b)
{
    return vmaxq_s32(a, b);
}

INLINE vf vf_sqrt(vf value)
{
    return vsqrtq_f32(value);
}

INLINE vf vf_fma(vf a, vf b, vf c)
{
    return vfmaq_f32(c, a, b);
}

INLINE bool vi_any(vi mask)
{
    return vmaxvq_u32((uint32x4_t)mask);
}

INLINE vf vf_permute(vf values, vi lane)
{
    return (vf)vqtbl1q_u8((uint8x16_t)values, (uint8x16_t)(lane * 0x04040404 + 0x03020100));
}

INLINE unsigned vi_mask_bits(vi mask)
{
    return (unsigned)vaddvq_s32(mask & (vi){1, 2, 4, 8});
}

INLINE void vi_interleave(vi a, vi b, vi *both)
{
    both[0] = vzip1q_s32(a, b);
    both[1] = vzip2q_s32(a, b);
}

INLINE vi vi_round(vf value)
{
    return vcvtnq_s32_f32(value);
}

INLINE vf vf_gather(const float *base, vi index)
{
    return (vf){base[index[0]], base[index[1]], base[index[2]], base[index[3]]};
}

INLINE void vf_gather_pair(const float *base, vi index, vf *first, vf *second)
{
    const float32x4_t a = vcombine_f32(vld1_f32(base + index[0]), vld1_f32(base + index[1]));
    const float32x4_t b = vcombine_f32(vld1_f32(base + index[2]), vld1_f32(base + index[3]));
    *first = vuzp1q_f32(a, b);
    *second = vuzp2q_f32(a, b);
}

INLINE uint8x8_t load_four_bytes(const void *from)
{
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return (uint8x8_t)vdup_n_u32(word);
}

INLINE vi vi_load_u8(const uint8_t *from)
{
    return (vi)vmovl_u16(vget_low_u16(vmovl_u8(load_four_bytes(from))));
}

INLINE vi vi_load_s8(const int8_t *from)
{
    return vmovl_s16(vget_low_s16(vmovl_s8((int8x8_t)load_four_bytes(from))));
}

INLINE vi vi_load_u16(const uint16_t *from)
{
    return (vi)vmovl_u16(vld1_u16(from));
}

INLINE vi vi_load_s16(const int16_t *from)
{
    return vmovl_s16(vld1_s16(from));
}

INLINE vf vf_load_f16(const uint16_t *from)
{
    return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(from)));
}

INLINE void vi_store_8(uint8_t *to, vi value)
{
    const uint8x16_t packed = vqtbl1q_u8((uint8x16_t)value, (uint8x16_t){0, 4, 8, 12});
    memcpy(to, &packed, 4);
}

INLINE void vi_store_16(uint16_t *to, vi value)
{
    vst1_u16(to, vmovn_u32((uint32x4_t)value));
}

INLINE void vi_store_24(uint8_t *to, vi value)
{
    const uint8x16_t bytes = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
    const uint8x16_t packed = vqtbl1q_u8((uint8x16_t)value, bytes);
    memcpy(to, &packed, 12);
}

INLINE void vf_store_f16(uint16_t *to, vf value)
{
    vst1_u16(to, vreinterpret_u16_f16(vcvt_f16_f32(value)));
}

#endif
