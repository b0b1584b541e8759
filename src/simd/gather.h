// vi_gather_words(base, offsets, count, words): each lane reads `count` adjacent words, at any
// alignment, from base + offsets[lane]. words[k] holds every lane's k-th. Pass a constant count.
//
// Plain loads and a transposition beat the gather instructions, the more so the more words.
#ifndef FOV_SIMD_GATHER_H
#define FOV_SIMD_GATHER_H

#include "simd/channels.h"

INLINE int32_t word_at(const uint8_t *from)
{
    int32_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

#if defined(FOV_FOR_AVX512)

INLINE __m256i eight_words(const uint8_t *base, const int32_t *offsets)
{
    __m256i words = _mm256_set1_epi32(word_at(base + offsets[0]));
#pragma GCC unroll 8
    for (int i = 1; i < 8; i++)  // The intrinsic would go through an integer register.
        __asm__("vpbroadcastd %1, %0%{%2%}"
                : "+v"(words)
                : "m"(*(const uint8_t(*)[4])(base + offsets[i])), "Yk"((__mmask8)(1 << i)));
    return words;
}

INLINE void gather_one(const uint8_t *base, const int32_t *offsets, vi *words)
{
    words[0] = (vi)_mm512_inserti64x4(_mm512_castsi256_si512(eight_words(base, offsets)),
                                      eight_words(base, offsets + 8), 1);
}

INLINE __m512i eight_doubles(const uint8_t *base, const int32_t *offsets)
{
    __m512i pairs = _mm512_broadcastq_epi64(_mm_loadu_si64(base + offsets[0]));
#pragma GCC unroll 8
    for (int i = 1; i < 8; i++)
        __asm__("vpbroadcastq %1, %0%{%2%}"
                : "+v"(pairs)
                : "m"(*(const uint8_t(*)[8])(base + offsets[i])), "Yk"((__mmask8)(1 << i)));
    return pairs;
}

INLINE void gather_two(const uint8_t *base, const int32_t *offsets, vi *words)
{
    const __m512i low = eight_doubles(base, offsets), high = eight_doubles(base, offsets + 8);
    const vi even = vi_count_from(0) * 2;
    words[0] = (vi)_mm512_permutex2var_epi32(low, (__m512i)even, high);
    words[1] = (vi)_mm512_permutex2var_epi32(low, (__m512i)(even + 1), high);
}

#elif defined(FOV_FOR_AVX2)

INLINE void gather_one(const uint8_t *base, const int32_t *offsets, vi *words)
{
#define WORD(lane) _mm256_set1_epi32(word_at(base + offsets[lane]))
#define TWO(lane) _mm256_blend_epi32(WORD(lane), WORD(lane + 1), 0xaa)
#define FOUR(lane) _mm256_blend_epi32(TWO(lane), TWO(lane + 2), 0xcc)
    words[0] = (vi)_mm256_blend_epi32(FOUR(0), FOUR(4), 0xf0);
#undef WORD
#undef TWO
#undef FOUR
}

INLINE void gather_two(const uint8_t *base, const int32_t *offsets, vi *words)
{
#define PAIR(lane) _mm256_broadcastq_epi64(_mm_loadu_si64(base + offsets[lane]))
#define TWO(lane) _mm256_blend_epi32(PAIR(lane), PAIR(lane + 1), 0xcc)
#define FOUR(lane) (__m256) _mm256_blend_epi32(TWO(lane), TWO(lane + 4), 0xf0)
    const __m256 a = FOUR(0), b = FOUR(2);
    words[0] = (vi)_mm256_shuffle_ps(a, b, 0x88);
    words[1] = (vi)_mm256_shuffle_ps(a, b, 0xdd);
#undef PAIR
#undef TWO
#undef FOUR
}

#else

INLINE void gather_one(const uint8_t *base, const int32_t *offsets, vi *words)
{
    words[0] = (vi){word_at(base + offsets[0]), word_at(base + offsets[1]),
                    word_at(base + offsets[2]), word_at(base + offsets[3])};
}

INLINE void gather_two(const uint8_t *base, const int32_t *offsets, vi *words)
{
    typedef int64_t pairs __attribute__((vector_size(16)));
    int64_t each[LANES];
    FOR_PLANES (lane, LANES)
        memcpy(&each[lane], base + offsets[lane], sizeof each[lane]);
    const vi packed[2] = {(vi)(pairs){each[0], each[1]}, (vi)(pairs){each[2], each[3]}};
    vi_split_channels(packed, 2, 4, words);
}

#endif

INLINE void gather_four(const uint8_t *base, const int32_t *offsets, vi *words)
{
    vi pieces[4];
    FOR_PLANES (k, 4) {
        int32_t every_fourth[PIECES];
        FOR_PLANES (piece, PIECES)
            every_fourth[piece] = offsets[4 * piece + k];
        pieces[k] = vi_load_pieces(base, every_fourth);
    }
#if PIECES > 1
    transpose_parts(pieces, 4, words);
#else
    vi_split_channels(pieces, 4, 4, words);
#endif
}

// The words that are read for a count: one more, where that makes one load of two.
#define GATHERED_WORDS(count) ((count) + ((count) % 4 == 3))

// words has room for GATHERED_WORDS(count).
INLINE void vi_gather_words(const uint8_t *base, const int32_t *offsets, int count, vi *words)
{
    const int fours = GATHERED_WORDS(count) / 4;
    FOR_PLANES (k, fours)
        gather_four(base + 16 * k, offsets, words + 4 * k);
    if (count % 4 == 2)
        gather_two(base + 16 * fours, offsets, words + 4 * fours);
    if (count % 4 == 1)
        gather_one(base + 16 * fours, offsets, words + 4 * fours);
}

#endif
