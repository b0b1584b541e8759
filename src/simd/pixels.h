// LANES pixels of three or four bytes as a vi for each of their first three channels. The count of
// channels and their order need not be constants.
//
//   pixel_format_of(channels, reversed)  reversed: the first and third channels trade places
//   vi_load_pixels(format, from, planes)
//   vi_store_pixels(format, to, planes, may_overrun)  saturates; a fourth channel becomes 255
//
// The same pixels unsorted, four to a piece, as vi_pick_bytes wants them:
//
//   vi_load_quads(channels, from)
//   vi_store_quads(channels, to, value, may_overrun)  an overrun is up to a whole vi
//   picks_between(from, to, reversed)    from the one to the other; a new channel is 0
//
// vi_load_pairs(from) and vi_store_pairs(to, value) move two bytes for each lane, at any address.
#ifndef FOV_SIMD_PIXELS_H
#define FOV_SIMD_PIXELS_H

#include "simd/channels.h"

typedef struct pixel_format {
    int channels, first;
    vi picks[3], places;
} pixel_format;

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

INLINE vi vi_load_quads(int channels, const uint8_t *from)
{
    vi value = {0};
    if (channels == 4) {
        vi_load_channels(from, 1, 1, &value);
        return value;
    }
#if defined(FOV_FOR_AVX512)
    const vi lane = vi_count_from(0);
    return lanes_at((vi)_mm512_maskz_loadu_epi32(0x0fff, from), lane - lane / 4);
#elif defined(FOV_FOR_AVX2)
    return vi_load_pieces(from, (const int32_t[]){0, 8});
#elif defined(FOV_FOR_NEON)
    return (vi)vcombine_u8(vld1_u8(from), load_four_bytes(from + 8));
#else
    memcpy(&value, from, 12);
    return value;
#endif
}

// For each lane, the byte of its piece where vi_load_quads leaves the first pixel.
INLINE vi quad_starts(int channels)
{
    return LANES == 8 && channels == 3 ? vi_count_from(0) / 4 * 4 : vi_set(0);
}

INLINE void vi_store_quads(int channels, uint8_t *to, vi value, bool may_overrun)
{
    if (channels == 4) {
        vi_store_channels(to, 1, 1, &value);
        return;
    }
#if defined(FOV_FOR_AVX512)
    const vi lane = vi_count_from(0);
    (void)may_overrun;
    _mm512_mask_storeu_epi32(to, 0x0fff, (__m512i)lanes_at(value, lane + lane / 3));
#elif defined(FOV_FOR_AVX2)
    if (may_overrun) {
        vi_store_pieces(to, (const int32_t[]){0, 12}, value);
        return;
    }
    const __m256i joined = (__m256i)lanes_at(value, (vi){0, 1, 2, 4, 5, 6});
    _mm_storeu_si128((void *)to, _mm256_castsi256_si128(joined));
    _mm_storel_epi64((void *)(to + 16), _mm256_extracti128_si256(joined, 1));
#else
    memcpy(to, &value, may_overrun ? 16 : 12);
#endif
}

// Picks for four pixels of `to` channels, from pixels and channels that are so many bytes apart.
INLINE vi picks_for_quads(int to, bool reversed, int pixel_step, int channel_step, bool has_alpha)
{
    uint8_t picks[16] = {0};
    for (int i = 0; i < 4; i++)
        for (int c = 0; c < to; c++) {
            const int place = i * pixel_step + (c % 2 == 0 && reversed ? 2 - c : c) * channel_step;
            picks[i * to + c] = (uint8_t)(c < 3 || has_alpha ? place : 0x80);
        }
    return vi_load_pieces(picks, (const int32_t[PIECES]){0});
}

INLINE vi picks_between(int from, int to, bool reversed)
{
    return picks_for_quads(to, reversed, from, 1, from == 4) + quad_starts(from) * 0x01010101;
}

INLINE pixel_format pixel_format_of(int channels, bool reversed)
{
    const int first = reversed ? 2 : 0;
    const vi low_byte = vi_count_from(0) % 4 * channels + quad_starts(channels) - 0x7f7f8000;
    return (pixel_format){channels,
                          first,
                          {low_byte + first, low_byte + 1, low_byte + (2 - first)},
                          picks_for_quads(channels, reversed, 1, 4, true)};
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
    const vi quads = vi_load_quads(format->channels, from);
    FOR_PLANES (c, 3)
        planes[c] = vi_pick_bytes(quads, format->picks[c]);
}

INLINE void vi_store_pixels(const pixel_format *format, uint8_t *to, const vi planes[3],
                            bool may_overrun)
{
    const vi bytes = pack_in_pieces(planes[0], planes[1], planes[2], vi_set(255));
    vi_store_quads(format->channels, to, vi_pick_bytes(bytes, format->places), may_overrun);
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

INLINE void vi_store_pixels(const pixel_format *format, uint8_t *to, const vi planes[3],
                            bool may_overrun)
{
    (void)may_overrun;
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
