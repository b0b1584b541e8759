// Halving u8 is the commonest resize and needs no tables or ring. Part of resize_cpu.c.
#ifndef FOV_OPS_RESIZE_HALVE_CPU_H
#define FOV_OPS_RESIZE_HALVE_CPU_H

#include "ops/resize/pieces.h"
#include "simd/bytes.h"

// Gives how many elements it made. A piece holds whole pairs of pixels, and sums them in 16 bits.
INLINE int halve_vectors(int channels, const uint8_t *upper, const uint8_t *lower, int length,
                         uint8_t *out)
{
    const int per_piece = PIECE_BYTES / 2 / channels * channels;
    int32_t from[PIECES], to[PIECES];
    for (int piece = 0; piece < PIECES; piece++) {
        to[piece] = piece * per_piece;
        from[piece] = 2 * to[piece];
    }
    const vi lane = vi_count_from(0) % PIECE_LANES, even = 2 * lane, odd = even + 1;
    const vi lefts = (2 * even - even % channels) | (2 * odd - odd % channels) << 16 |
                     (int32_t)(PICK_ZERO * 0x01000100);
    const vi rights = lefts + channels * 0x00010001, low_bytes = 0x06040200 + lane % 2 * 0x08080808;

    int i = 0;
    for (; i + to[PIECES - 1] + PIECE_BYTES <= length; i += PIECES * per_piece) {
        const vi a = vi_load_pieces(upper + 2 * i, from), b = vi_load_pieces(lower + 2 * i, from);
        const vi sums = vi_pick_bytes(a, lefts) + vi_pick_bytes(a, rights) +
                        vi_pick_bytes(b, lefts) + vi_pick_bytes(b, rights);
        vi_store_pieces(out + i, to, vi_pick_bytes((sums + 0x00020002) >> 2, low_bytes));
    }
    return i;
}

INLINE void halve_pixels(int channels, const uint8_t *upper, const uint8_t *lower, int width,
                         uint8_t *restrict out)
{
    const int done =
        PICKS_ARE_FAST ? halve_vectors(channels, upper, lower, width * channels, out) : 0;
    for (int64_t x = done / channels; x < width; x++) {
        for (int channel = 0; channel < channels; channel++) {
            const int64_t left = 2 * x * channels + channel, right = left + channels;
            out[x * channels + channel] =
                (uint8_t)((upper[left] + upper[right] + lower[left] + lower[right] + 2) >> 2);
        }
    }
}

static void halve_row(const resize_plan *plan, int index, int y)
{
    const uint8_t *upper = fov_row(plan->src, index, 2 * y), *lower = upper + plan->src->row_stride;
    uint8_t *out = fov_row(plan->dst, index, y);
    switch (plan->dst->channels) {
    case 1: halve_pixels(1, upper, lower, plan->dst->width, out); break;
    case 3: halve_pixels(3, upper, lower, plan->dst->width, out); break;
    default: halve_pixels(4, upper, lower, plan->dst->width, out);
    }
}

#endif
