// LANES pixels of three or four bytes as a vi for each of their first three channels. The count of
// channels and their order need not be constants.
//
//   pixel_format_of(channels, reversed)      reversed: the first and third channels trade places
//   vi_load_pixels(format, from, planes)
//   vi_store_pixels(format, to, planes)      saturates; a fourth channel becomes 255
//   vi_load_pairs(from), vi_store_pairs(to, value)   two bytes to a lane, at any address
#ifndef FOV_SIMD_PIXELS_H
#define FOV_SIMD_PIXELS_H

#include "simd/channels.h"

typedef struct pixel_format {
    int channels, first;
    vi picks[3], places;
} pixel_format;

INLINE pixel_format pixel_format_of(int channels, bool reversed)
{
    const int first = reversed ? 2 : 0;
    const vi pixel = vi_count_from(0) % 4, low_byte = 4 * pixel - 0x7f7f8000;
    return (pixel_format){channels,
                          first,
                          {low_byte + first, low_byte + 1, low_byte + (2 - first)},
                          pixel * 0x01010101 + (reversed ? 0x0c000408 : 0x0c080400)};
}

INLINE vi vi_load_pairs(const uint8_t *from)
{
    uint16_t pairs[LANES];
    memcpy(pairs, from, sizeof pairs);
    return vi_load_u16(pairs);
}

INLINE void vi_store_pairs(uint8_t *to, vi value)
{
    uint16_t pairs[LANES];
    vi_store_16(pairs, value);
    memcpy(to, pairs, sizeof pairs);
}

#if PICKS_ARE_FAST

// Each piece gets its four lanes of a, then of b, c and d, saturated to bytes.
INLINE vi pack_in_pieces(vi a, vi b, vi c, vi d)
{
#if defined(FOV_FOR_AVX512)
    return (vi)_mm512_packus_epi16(_mm512_packs_epi32((__m512i)a, (__m512i)b),
                                   _mm512_packs_epi32((__m512i)c, (__m512i)d));
#elif defined(FOV_FOR_AVX2)
    return (vi)_mm256_packus_epi16(_mm256_packs_epi32((__m256i)a, (__m256i)b),
                                   _mm256_packs_epi32((__m256i)c, (__m256i)d));
#else
    return vi_pack_u8((const vi[]){a, b, c, d});
#endif
}

INLINE void vi_load_pixels(const pixel_format *format, const uint8_t *from, vi planes[3])
{
    vi words;
    if (format->channels == 3)
        words = vi_load_24(from);
    else
        vi_load_channels(from, 1, 1, &words);
    FOR_PLANES (c, 3)
        planes[c] = vi_pick_bytes(words, format->picks[c]);
}

INLINE void vi_store_pixels(const pixel_format *format, uint8_t *to, const vi planes[3])
{
    const vi words =
        vi_pick_bytes(pack_in_pieces(planes[0], planes[1], planes[2], vi_set(255)), format->places);
    if (format->channels == 3)
        vi_store_24(to, words);
    else
        vi_store_channels(to, 1, 1, &words);
}

#else

INLINE void vi_load_pixels(const pixel_format *format, const uint8_t *from, vi planes[3])
{
    vi words;
    if (format->channels == 3)
        words = vi_load_24(from);
    else
        memcpy(&words, from, sizeof words);
    planes[0] = words >> 8 * format->first & 255;
    planes[1] = words >> 8 & 255;
    planes[2] = words >> 8 * (2 - format->first) & 255;
}

INLINE void vi_store_pixels(const pixel_format *format, uint8_t *to, const vi planes[3])
{
    vi bytes[3];
    FOR_PLANES (c, 3)
        bytes[c] = vi_min(vi_max(planes[c], vi_set(0)), vi_set(255));
    const vi words = bytes[0] << 8 * format->first | bytes[1] << 8 |
                     bytes[2] << 8 * (2 - format->first) | ~0xffffff;
    if (format->channels == 3)
        vi_store_24(to, words);
    else
        memcpy(to, &words, sizeof words);
}

#endif
#endif
