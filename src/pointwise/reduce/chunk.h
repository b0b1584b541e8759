// Adding one chunk of LANES pixels to a GPU thread's tallies. Part of reduce.kernel.
// A thread's integers cannot overflow, so it adds them in `low` alone.
#ifndef FOV_POINTWISE_REDUCE_CHUNK_H
#define FOV_POINTWISE_REDUCE_CHUNK_H

#include "gpu/packed.h"
#include "pointwise/reduce/terms.h"

#define ELEMENTS (LANES * OUTPUT_CHANNELS_0)
#define GROUPS (keeps_channels_apart(recipe_of(KIND)) ? OUTPUT_CHANNELS_0 : 1)

// Within a chunk, a key and a lane share one integer whose greatest value names the first of the
// greatest keys. It is 0 where the mask selects nothing.
DEVICE void offer_ranked(tally *best, uint32_t ranked, int bias, int64_t pixel)
{
    const int key = (int)(ranked >> 8) - bias;
    if (ranked && key > best->low) {
        best->low = key;
        best->high = pixel + 255 - (ranked & 255);
    }
}

#if ELEMENT == DEPTH_U8 && LANES >= 4

#define LANE_OF_BYTE(word, byte) ((4 * (word) + (byte)) / OUTPUT_CHANNELS_0)

// 255 in the bytes of the word whose pixels are selected.
DEVICE uint32_t selected_bytes(const mask_chunk *mask, int word)
{
    if (!HAS_MASK)
        return 0xffffffff;
    uint32_t places = 0;
    UNROLL
    for (int byte = 0; byte < 4; byte++)
        places |= LANE_OF_BYTE(word, byte) % 4 << 4 * byte;
    return pick_bytes(non_zero_bytes(mask->words[LANE_OF_BYTE(word, 0) / 4]) * 255, 0, places);
}

// 1 in the bytes of the word that belong to this group of channels.
DEVICE uint32_t bytes_of_group(int word, int group)
{
    uint32_t ones = 0;
    UNROLL
    for (int byte = 0; byte < 4; byte++)
        ones |= (uint32_t)((4 * word + byte) % GROUPS == group) << 8 * byte;
    return ones;
}

DEVICE uint32_t add_word(int term, uint32_t sum, uint32_t a, uint32_t b, bool has_b, uint32_t ones)
{
    const uint32_t gaps = has_b ? gaps_of_bytes(a, b) : a, differs = has_b ? a ^ b : a;
    switch (term) {
    case TERM_SQUARE: return dot_of_bytes(gaps & ones * 255, gaps, sum);
    case TERM_PRODUCT: return dot_of_bytes(a, b, sum);
    case TERM_NON_ZERO: return dot_of_bytes(non_zero_bytes(a), ones, sum);
    case TERM_BITS: return sum + popcount(differs);
    case TERM_PAIRS: return sum + popcount((differs | differs >> 1) & 0x55555555);
    case TERM_PEAK: return max_of_halves(max_of_halves(sum, gaps), gaps << 8);
    default: return dot_of_bytes(gaps, ones, sum);
    }
}

DEVICE void add_term(tally *total, int term, int group, const output0 *a, const output0 *b,
                     bool has_b, const mask_chunk *mask)
{
    uint32_t sum = 0;
    UNROLL
    for (int i = 0; i < ELEMENTS / 4; i++) {
        const uint32_t selected = selected_bytes(mask, i);
        sum = add_word(term, sum, a->words[i] & selected, b->words[i] & selected, has_b,
                       bytes_of_group(i, group));
    }
    if (term == TERM_PEAK)
        total->low = max((uint32_t)total->low, max(sum >> 24, sum >> 8 & 255));
    else
        total->low += sum;
}

DEVICE void add_extreme(tally *best, int term, const output0 *a, const mask_chunk *mask,
                        int64_t pixel)
{
    uint32_t ranked = 0;
    UNROLL
    for (int i = 0; i < ELEMENTS / 4; i++) {
        uint32_t ranks = 0;
        UNROLL
        for (int byte = 0; byte < 4; byte++)
            ranks |= (uint32_t)(255 - LANE_OF_BYTE(i, byte)) << 8 * byte;
        const uint32_t selected = selected_bytes(mask, i);
        const uint32_t keys = (term == TERM_LEAST ? ~a->words[i] : a->words[i]) & selected;
        ranked = max_of_halves(ranked, pick_bytes(keys, ranks & selected, 0x1504));
        ranked = max_of_halves(ranked, pick_bytes(keys, ranks & selected, 0x3726));
    }
    offer_ranked(best, max(ranked >> 16, ranked & 0xffff), term == TERM_LEAST ? 255 : 0, pixel);
}

#else

#define OF_ELEMENT(name) JOIN(name, ELEMENT)
#define IS_SELECTED(i) (!HAS_MASK || mask->at[(i) / OUTPUT_CHANNELS_0])

#if LANES > 1
#define UNROLL_CHUNK UNROLL
#else
#define UNROLL_CHUNK
#endif

DEVICE void add_term(tally *total, int term, int group, const output0 *a, const output0 *b,
                     bool has_b, const mask_chunk *mask)
{
    const bool is_small = term == TERM_NON_ZERO || ELEMENT <= DEPTH_S8 ||
                          (ELEMENT <= DEPTH_S16 && term != TERM_SQUARE && term != TERM_PRODUCT);
    int32_t small = 0;
    PEAK_TYPE(ELEMENT) peak = (PEAK_TYPE(ELEMENT))total->low;
    UNROLL_CHUNK
    for (int i = group; i < ELEMENTS; i += GROUPS) {
        const TYPE_OF(ELEMENT) p = IS_SELECTED(i) ? a->at[i] : 0;
        const TYPE_OF(ELEMENT) q = IS_SELECTED(i) && has_b ? b->at[i] : 0;
        if (term == TERM_PEAK)
            peak = OF_ELEMENT(peak_)(p, q) > peak ? OF_ELEMENT(peak_)(p, q) : peak;
        else if (adds_reals(term, ELEMENT))
            total->low =
                bits_from_real(real_from_bits(total->low) + OF_ELEMENT(real_term_)(term, p, q));
        else if (is_small)
            small += (int32_t)OF_ELEMENT(integer_term_)(term, p, q);
        else
            total->low += OF_ELEMENT(integer_term_)(term, p, q);
    }
    total->low = term == TERM_PEAK ? (int64_t)peak : total->low + small;
}

#if ELEMENT <= DEPTH_S16

DEVICE void add_extreme(tally *best, int term, const output0 *a, const mask_chunk *mask,
                        int64_t pixel)
{
    const int bias = 1 << 16, scale = term == TERM_LEAST ? -256 : 256;
    uint32_t ranked = 0;
    UNROLL_CHUNK
    for (int i = 0; i < ELEMENTS; i++)
        if (IS_SELECTED(i))
            ranked = max(ranked,
                         (uint32_t)(a->at[i] * scale + (bias * 256 + 255 - i / OUTPUT_CHANNELS_0)));
    offer_ranked(best, ranked, bias, pixel);
}

#else

// Backwards, so that the first of equal elements is the last one taken. NaN fails every test.
DEVICE void add_extreme(tally *best, int term, const output0 *a, const mask_chunk *mask,
                        int64_t pixel)
{
    const bool least = term == TERM_LEAST;
#if ELEMENT == DEPTH_S32
    int32_t extreme = least ? 0x7fffffff : -0x7fffffff - 1;
#else
    TYPE_OF(ELEMENT) extreme = float_from_bits(least ? 0x7f800000 : 0xff800000);
#endif
    int lane = -1;
    UNROLL_CHUNK
    for (int i = ELEMENTS - 1; i >= 0; i--) {
        if (IS_SELECTED(i) && (least ? a->at[i] <= extreme : a->at[i] >= extreme)) {
            extreme = a->at[i];
            lane = i / OUTPUT_CHANNELS_0;
        }
    }
    const int64_t key = (least ? -1 : 1) * (int64_t)OF_ELEMENT(key_)(extreme);
    if (lane >= 0 && key > best->low) {
        best->low = key;
        best->high = pixel + lane;
    }
}

#endif
#endif

// `pixel` is the number of the chunk's first.
DEVICE void add_chunk(tally *tallies, const output0 *a, const output0 *b, const mask_chunk *mask,
                      int64_t pixel)
{
    const recipe r = recipe_of(KIND);
    if (r.finish == FINISH_PLACES) {
        add_extreme(&tallies[0], TERM_LEAST, a, mask, pixel);
        add_extreme(&tallies[MAX_CHANNELS_APART], TERM_GREATEST, a, mask, pixel);
        return;
    }
    UNROLL
    for (int group = 0; group < GROUPS; group++) {
        add_term(&tallies[group], r.first, group, a, b, HAS_B, mask);
        if (r.second != TERM_NONE)
            add_term(&tallies[MAX_CHANNELS_APART + group], r.second, group, b, b, false, mask);
    }
    if (HAS_MASK && divides_by_count(r)) {
        uint32_t ones = 0;
        UNROLL
        for (int i = 0; i < LANES / 4; i++)
            ones += non_zero_bytes(mask->words[i]);
        tallies[COUNT_TALLY].low += ones * 0x01010101 >> 24;
    }
}

#endif
