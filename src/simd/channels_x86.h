// Channels on AVX2 and AVX-512. Part of channels.h, which says what each function does.
#ifndef FOV_SIMD_CHANNELS_X86_H
#define FOV_SIMD_CHANNELS_X86_H

#if defined(FOV_FOR_AVX512)
#define ON_BOTH(name, a, b) ((vi)_mm512_##name((__m512i)(a), (__m512i)(b)))
#else
#define ON_BOTH(name, a, b) ((vi)_mm256_##name((__m256i)(a), (__m256i)(b)))
#endif

// The compiler folds arithmetic on these numbers into constant shuffles.
typedef uint8_t byte_numbers __attribute__((vector_size(sizeof(vi))));

INLINE byte_numbers places_in_piece(void)
{
    return (byte_numbers)(vi_count_from(0) % 4 * 0x04040404 + 0x03020100);
}

INLINE vi lanes_at(vi value, vi lanes)
{
    return (vi)vf_permute((vf)value, lanes);
}

// Element i of each piece becomes its element (i * spacing + first) % modulus, or stays if beyond
// that.
INLINE vi stride_in_pieces(vi value, int size, int spacing, int first, int modulus)
{
    const byte_numbers place = places_in_piece(), i = place / (uint8_t)size;
    const byte_numbers from = (i * (uint8_t)spacing + (uint8_t)first) % (uint8_t)modulus;
    const byte_numbers stays = (byte_numbers)(i >= (uint8_t)modulus);
    const byte_numbers element = (from & ~stays) | (i & stays);
    return vi_pick_bytes(value, (vi)(element * (uint8_t)size + place % (uint8_t)size));
}

// Each byte from the vector that `which` names there.
INLINE vi blend_three(const vi three[3], byte_numbers which)
{
    const vi second = (vi)(which == 1), third = (vi)(which == 2);
#if defined(FOV_FOR_AVX512)
    const __m512i two =
        _mm512_ternarylogic_epi32((__m512i)three[0], (__m512i)three[1], (__m512i)second, 0xd8);
    return (vi)_mm512_ternarylogic_epi32(two, (__m512i)three[2], (__m512i)third, 0xd8);
#elif !defined(__clang__)
    // GCC finds the quicker blends of wider elements only when it is given a shuffle.
    const byte_numbers first = (byte_numbers)(vi_count_from(0) * 0x04040404 + 0x03020100);
    const byte_numbers two = __builtin_shuffle((byte_numbers)three[0], (byte_numbers)three[1],
                                               first + ((byte_numbers)second & 32));
    return (vi)__builtin_shuffle(two, (byte_numbers)three[2], first + ((byte_numbers)third & 32));
#else
    const __m256i two = _mm256_blendv_epi8((__m256i)three[0], (__m256i)three[1], (__m256i)second);
    return (vi)_mm256_blendv_epi8(two, (__m256i)three[2], (__m256i)third);
#endif
}

// A power of two is no multiple of three, so in three runs of n units each place holds each channel
// once: blends gather a channel, and one shuffle puts it in order. n is its own inverse modulo 3.
INLINE vi gather_channel(const vi runs[3], byte_numbers place, int n, int channel)
{
    return blend_three(runs, ((uint8_t)(channel + 48) - place) % 3 * (uint8_t)(n % 3) % 3);
}

INLINE vi gather_run(const vi channels[3], byte_numbers place, int n, int run)
{
    return blend_three(channels, (place + (uint8_t)(run * n)) % 3);
}

// 11 is the inverse of 3 modulo any power of two up to 32.
enum {
    A_THIRD = 11
};

// Units of `unit` lanes, three channels of them, across whole vectors.
INLINE void split_three_across(const vi in[3], int unit, vi out[3])
{
    const int n = LANES / unit;
    const vi lane = vi_count_from(0), i = lane / unit;
    FOR_PLANES (c, 3)
        out[c] = lanes_at(gather_channel(in, (byte_numbers)(i * 0x01010101), n, c),
                          (3 * i + c) % n * unit + lane % unit);
}

INLINE void merge_three_across(const vi in[3], int unit, vi out[3])
{
    const int n = LANES / unit;
    const vi lane = vi_count_from(0), i = lane / unit;
    vi placed[3];
    FOR_PLANES (c, 3)
        placed[c] = lanes_at(in[c], (i + 2 * n - c) * A_THIRD % n * unit + lane % unit);
    FOR_PLANES (run, 3)
        out[run] = gather_run(placed, (byte_numbers)(i * 0x01010101), n, run);
}

#if defined(FOV_FOR_AVX2)
#define HALVES(a, b, which) ((vi)_mm256_permute2x128_si256((__m256i)(a), (__m256i)(b), which))
#endif

INLINE void split_three(const vi packed[3], int size, vi planes[3])
{
    if (size == 4) {
        split_three_across(packed, 1, planes);
        return;
    }
#if defined(FOV_FOR_AVX2)
    const vi runs[3] = {HALVES(packed[0], packed[1], 0x30), HALVES(packed[0], packed[2], 0x21),
                        HALVES(packed[1], packed[2], 0x30)};
#else
    vi runs[3];
    split_three_across(packed, 4, runs);
#endif
    const int n = 16 / size;
    const byte_numbers place = places_in_piece() / (uint8_t)size;
    FOR_PLANES (c, 3)
        planes[c] = stride_in_pieces(gather_channel(runs, place, n, c), size, 3, c, n);
}

INLINE void merge_three(const vi planes[3], int size, vi packed[3])
{
    if (size == 4) {
        merge_three_across(planes, 1, packed);
        return;
    }
    const int n = 16 / size;
    vi placed[3], runs[3];
    FOR_PLANES (c, 3)
        placed[c] = stride_in_pieces(planes[c], size, A_THIRD, (n - c) * A_THIRD % n, n);
    FOR_PLANES (run, 3)
        runs[run] = gather_run(placed, places_in_piece() / (uint8_t)size, n, run);
#if defined(FOV_FOR_AVX2)
    packed[0] = HALVES(runs[0], runs[1], 0x20);
    packed[1] = HALVES(runs[2], runs[0], 0x30);
    packed[2] = HALVES(runs[1], runs[2], 0x31);
#else
    merge_three_across(runs, 4, packed);
#endif
}

// In each piece, vector i's part j trades places with vector j's part i.
INLINE void transpose_parts(const vi *in, int count, vi *out)
{
    if (count == 2) {
        out[0] = ON_BOTH(unpacklo_epi64, in[0], in[1]);
        out[1] = ON_BOTH(unpackhi_epi64, in[0], in[1]);
        return;
    }
    const vi a = ON_BOTH(unpacklo_epi32, in[0], in[1]), b = ON_BOTH(unpacklo_epi32, in[2], in[3]);
    const vi c = ON_BOTH(unpackhi_epi32, in[0], in[1]), d = ON_BOTH(unpackhi_epi32, in[2], in[3]);
    out[0] = ON_BOTH(unpacklo_epi64, a, b);
    out[1] = ON_BOTH(unpackhi_epi64, a, b);
    out[2] = ON_BOTH(unpacklo_epi64, c, d);
    out[3] = ON_BOTH(unpackhi_epi64, c, d);
}

// Takes a vector as `rows` rows of units of `unit` lanes, and transposes it.
INLINE vi transpose_units(vi value, int unit, int rows)
{
    const vi lane = vi_count_from(0), i = lane / unit;
    return lanes_at(value, (i % rows * (LANES / unit / rows) + i / rows) * unit + lane % unit);
}

INLINE void vi_split_channels(const vi *packed, int channels, int size, vi *planes)
{
    if (channels == 1) {
        planes[0] = packed[0];
    } else if (channels == 3) {
        split_three(packed, size, planes);
    } else {
        const int n = 16 / size;
        vi sorted[4], parts[4];
        FOR_PLANES (k, channels)
            sorted[k] =
                n == channels ? packed[k] : stride_in_pieces(packed[k], size, channels, 0, n - 1);
        transpose_parts(sorted, channels, parts);
        FOR_PLANES (c, channels)
            planes[c] = transpose_units(parts[c], 4 / channels, PIECES);
    }
}

INLINE void vi_merge_channels(const vi *planes, int channels, int size, vi *packed)
{
    if (channels == 1) {
        packed[0] = planes[0];
    } else if (channels == 3) {
        merge_three(planes, size, packed);
    } else {
        const int n = 16 / size;
        vi parts[4], sorted[4];
        FOR_PLANES (c, channels)
            parts[c] = transpose_units(planes[c], 4 / channels, channels);
        transpose_parts(parts, channels, sorted);
        FOR_PLANES (k, channels)
            packed[k] = n == channels ? sorted[k]
                                      : stride_in_pieces(sorted[k], size, n / channels, 0, n - 1);
    }
}

typedef vi vi_anywhere __attribute__((aligned(1), may_alias));

INLINE void vi_load_channels(const void *from, int channels, int size, vi *planes)
{
    vi packed[4];
    FOR_PLANES (k, channels)
        packed[k] = ((const vi_anywhere *)from)[k];
    vi_split_channels(packed, channels, size, planes);
}

INLINE void vi_store_channels(void *to, int channels, int size, const vi *planes)
{
    vi packed[4];
    vi_merge_channels(planes, channels, size, packed);
    FOR_PLANES (k, channels)
        ((vi_anywhere *)to)[k] = packed[k];
}

INLINE vi vi_widen(vi plane, int size, int part)
{
    if (size == 4)
        return plane;
    if (size == 2)
        return part ? ON_BOTH(unpackhi_epi16, plane, vi_set(0))
                    : ON_BOTH(unpacklo_epi16, plane, vi_set(0));
    const vi low = part ? lanes_at(plane, vi_count_from(part * PIECES) % LANES) : plane;
#if defined(FOV_FOR_AVX512)
    return (vi)_mm512_cvtepu8_epi32(_mm512_castsi512_si128((__m512i)low));
#else
    return (vi)_mm256_cvtepu8_epi32(_mm256_castsi256_si128((__m256i)low));
#endif
}

INLINE vi vi_narrow(const vi *parts, int size)
{
    return size == 4   ? parts[0]
           : size == 2 ? ON_BOTH(packus_epi32, parts[0], parts[1])
                       : vi_pack_u8(parts);
}

INLINE vi vi_load_24(const uint8_t *from)
{
    const vi lane = vi_count_from(0), picks = lane % 4 * 0x030303 + (0x020100 | INT32_MIN);
#if defined(FOV_FOR_AVX512)
    return vi_pick_bytes(lanes_at((vi)_mm512_maskz_loadu_epi32(0x0fff, from), lane - lane / 4),
                         picks);
#else
    return vi_pick_bytes(vi_load_pieces(from, (const int32_t[]){0, 8}),
                         picks + lane / 4 * 0x040404);
#endif
}

#undef ON_BOTH
#undef HALVES

#endif
