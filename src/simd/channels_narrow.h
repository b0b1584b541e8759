// Channels on vectors of 16 bytes: NEON and the baseline. Part of channels.h, which says what each
// function does.
#ifndef FOV_SIMD_CHANNELS_NARROW_H
#define FOV_SIMD_CHANNELS_NARROW_H

#if defined(FOV_FOR_NEON)

#define EACH_LAYOUT(X)                                                                             \
    X(2, 8, 16)                                                                                    \
    X(3, 8, 16) X(4, 8, 16) X(2, 16, 8) X(3, 16, 8) X(4, 16, 8) X(2, 32, 4) X(3, 32, 4) X(4, 32, 4)

#define LOAD_LAYOUT(n, bits, count)                                                                \
    if (channels == n && 8 * size == bits) {                                                       \
        const uint##bits##x##count##x##n##_t all = vld##n##q_u##bits(from);                        \
        FOR_PLANES (c, n)                                                                          \
            planes[c] = (vi)all.val[c];                                                            \
    }

#define STORE_LAYOUT(n, bits, count)                                                               \
    if (channels == n && 8 * size == bits) {                                                       \
        uint##bits##x##count##x##n##_t all;                                                        \
        FOR_PLANES (c, n)                                                                          \
            all.val[c] = (uint##bits##x##count##_t)planes[c];                                      \
        vst##n##q_u##bits(to, all);                                                                \
    }

INLINE void vi_load_channels(const void *from, int channels, int size, vi *planes)
{
    if (channels == 1)
        planes[0] = (vi)vld1q_u8(from);
    EACH_LAYOUT(LOAD_LAYOUT)
}

INLINE void vi_store_channels(void *to, int channels, int size, const vi *planes)
{
    if (channels == 1)
        vst1q_u8(to, (uint8x16_t)planes[0]);
    EACH_LAYOUT(STORE_LAYOUT)
}

#undef EACH_LAYOUT
#undef LOAD_LAYOUT
#undef STORE_LAYOUT

INLINE vi vi_narrow(const vi *parts, int size)
{
    return size == 4   ? parts[0]
           : size == 2 ? (vi)vqmovun_high_s32(vqmovun_s32(parts[0]), parts[1])
                       : vi_pack_u8(parts);
}

#else

INLINE void vi_load_channels(const void *from, int channels, int size, vi *planes)
{
    for (int i = 0; i < 16; i += size)
        FOR_PLANES (c, channels)
            memcpy((uint8_t *)&planes[c] + i, (const uint8_t *)from + i * channels + c * size,
                   (size_t)size);
}

INLINE void vi_store_channels(void *to, int channels, int size, const vi *planes)
{
    for (int i = 0; i < 16; i += size)
        FOR_PLANES (c, channels)
            memcpy((uint8_t *)to + i * channels + c * size, (const uint8_t *)&planes[c] + i,
                   (size_t)size);
}

INLINE vi vi_narrow(const vi *parts, int size)
{
    if (size != 2)
        return size == 4 ? parts[0] : vi_pack_u8(parts);
    uint16_t elements[2 * LANES];
    FOR_PLANES (k, 2)
        vi_store_16(elements + k * LANES, vi_min(vi_max(parts[k], vi_set(0)), vi_set(UINT16_MAX)));
    vi plane;
    memcpy(&plane, elements, sizeof plane);
    return plane;
}

#endif

INLINE void vi_split_channels(const vi *packed, int channels, int size, vi *planes)
{
    vi_load_channels(packed, channels, size, planes);
}

INLINE void vi_merge_channels(const vi *planes, int channels, int size, vi *packed)
{
    vi_store_channels(packed, channels, size, planes);
}

INLINE vi vi_widen(vi plane, int size, int part)
{
    const union {
        vi all;
        uint8_t bytes[4 * LANES];
        uint16_t halves[2 * LANES];
    } elements = {plane};
    return size == 4   ? plane
           : size == 2 ? vi_load_u16(elements.halves + part * LANES)
                       : vi_load_u8(elements.bytes + part * LANES);
}

INLINE vi vi_load_24(const uint8_t *from)
{
    uint32_t w[3];
    memcpy(w, from, sizeof w);
    return (vi){(int32_t)w[0], (int32_t)(w[0] >> 24 | w[1] << 8),
                (int32_t)(w[1] >> 16 | w[2] << 16), (int32_t)(w[2] >> 8)} &
           0xffffff;
}

#endif
