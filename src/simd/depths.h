// Loading and storing LANES elements of any depth but f64. Part of simd.h.
// With a constant depth, only that depth's instructions remain.
#ifndef FOV_SIMD_DEPTHS_H
#define FOV_SIMD_DEPTHS_H

// For integer depths.
INLINE vi vi_load_as(fov_depth depth, const void *from)
{
    switch (depth) {
    case FOV_U8: return vi_load_u8(from);
    case FOV_S8: return vi_load_s8(from);
    case FOV_U16: return vi_load_u16(from);
    case FOV_S16: return vi_load_s16(from);
    default: return vi_load(from);
    }
}

INLINE vf vf_load_as(fov_depth depth, const void *from)
{
    switch (depth) {
    case FOV_F32: return vf_load(from);
    case FOV_F16: return vf_load_f16(from);
    default: return vf_from_int(vi_load_as(depth, from));
    }
}

INLINE vi vi_round_within(vf value, float low, float high)
{
    if (low < 0)                                     // Otherwise vf_max turns NaN into 0 anyway.
        value = (vf)((vi)value & (value == value));  // NOLINT(misc-redundant-expression)
    return vi_round(vf_min(vf_max(value, vf_set(low)), vf_set(high)));
}

// Ties go to even, what is out of range to the nearest end, and NaN to 0 if the depth has none.
INLINE void vf_store_as(fov_depth depth, void *to, vf value)
{
    const float largest_int = 0x1p31F - 128;
    switch (depth) {
    case FOV_U8: vi_store_8(to, vi_round_within(value, 0, UINT8_MAX)); break;
    case FOV_S8: vi_store_8(to, vi_round_within(value, INT8_MIN, INT8_MAX)); break;
    case FOV_U16: vi_store_16(to, vi_round_within(value, 0, UINT16_MAX)); break;
    case FOV_S16: vi_store_16(to, vi_round_within(value, INT16_MIN, INT16_MAX)); break;
    case FOV_S32:
        vi_store(to, vi_select(value > largest_int, vi_set(INT32_MAX),
                               vi_round_within(value, -0x1p31F, largest_int)));
        break;
    case FOV_F16: vf_store_f16(to, value); break;
    default: vf_store(to, value); break;
    }
}

#endif
