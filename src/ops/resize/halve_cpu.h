// Halving is the commonest resize and needs no tables or ring. Part of rows_cpu.c.
#ifndef FOV_OPS_RESIZE_HALVE_CPU_H
#define FOV_OPS_RESIZE_HALVE_CPU_H

#include "ops/resize/rows.h"
#include "simd/channels.h"
#include "simd/permute.h"
#include "simd/traffic.h"

// The hardware's prefetcher loses its way between two rows, so each asks for the one two below.
INLINE void read_next_rows(const void *upper, const void *lower, int64_t bytes)
{
    const int64_t lead = 2 * ((const uint8_t *)lower - (const uint8_t *)upper) - READ_AHEAD;
    read_ahead(upper, lead, bytes);
    read_ahead(lower, lead, bytes);
}

// Gives how many pixels it made.
INLINE int halve_grey(const uint8_t *upper, const uint8_t *lower, int width, uint8_t *out)
{
    typedef uint16_t pairs __attribute__((vector_size(sizeof(vi)), aligned(1), may_alias));
    int x = 0;
    for (; x + (int)sizeof(vi) <= width; x += (int)sizeof(vi)) {
        vi means[2], bytes[2];
        read_next_rows(upper + 2 * x, lower + 2 * x, 2 * sizeof(vi));
        for (int part = 0; part < 2; part++) {
            const pairs a = ((const pairs *)(upper + 2 * x))[part];
            const pairs b = ((const pairs *)(lower + 2 * x))[part];
            means[part] = (vi)HALVE_BYTES(a & 255, a >> 8, b & 255, b >> 8);
        }
        vi_split_channels(means, 2, 1, bytes);
        memcpy(out + x, &bytes[0], sizeof(vi));
    }
    return x;
}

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
        read_next_rows(upper + 2 * i, lower + 2 * i, 1);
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
    int done = PICKS_ARE_FAST && channels == 1 ? halve_grey(upper, lower, width, out) : 0;
    if (PICKS_ARE_FAST)
        done += halve_vectors(channels, upper + 2 * done, lower + 2 * done, width * channels - done,
                              out + done);
    for (int64_t x = done / channels; x < width; x++) {
        for (int channel = 0; channel < channels; channel++) {
            const int64_t left = 2 * x * channels + channel, right = left + channels;
            out[x * channels + channel] =
                (uint8_t)HALVE_BYTES(upper[left], upper[right], lower[left], lower[right]);
        }
    }
}

// Gives how many elements it made.
INLINE int halve_float_vectors(int channels, const float *upper, const float *lower, int length,
                               float *restrict out)
{
    const int per_vector = LANES / channels * channels;
    const vi lane = vi_count_from(0), lefts = (2 * lane - lane % channels) & (lane < per_vector);
    int i = 0;
    for (; 2 * (i + LANES) + channels <= 2 * length; i += per_vector) {
        vi means[2];  // Of the block that starts at each element.
        read_next_rows(upper + 2 * i, lower + 2 * i, 2 * sizeof(vi));
        FOR_PLANES (part, 2) {
            const float *a = upper + 2 * i + part * LANES, *b = lower + 2 * i + part * LANES;
            means[part] = vi_from_bits(
                HALVE_FLOATS(vf_load(a), vf_load(a + channels), vf_load(b), vf_load(b + channels)));
        }
        vf_store(out + i, vf_from_bits(vi_permute_two(means[0], means[1], lefts)));
    }
    return i;
}

static void halve_floats(int channels, const float *upper, const float *lower, int length,
                         float *restrict out)
{
    const int done = PICKS_ARE_FAST ? halve_float_vectors(channels, upper, lower, length, out) : 0;
    for (int i = done; i < length; i += channels)
        for (int c = 0, left = 2 * i; c < channels; c++, left++)
            out[i + c] = HALVE_FLOATS(upper[left], upper[left + channels], lower[left],
                                      lower[left + channels]);
}

static void halve_row(const resize_plan *plan, int index, int y, uint8_t *out)
{
    const uint8_t *upper = fov_row(&plan->src, index, 2 * (plan->y.skipped + y)) +
                           2 * plan->x.skipped * fov_pixel_bytes(&plan->src);
    const uint8_t *lower = upper + plan->src.row_stride;
    if (plan->src.depth == FOV_F32) {
        halve_floats(plan->src.channels, (const float *)upper, (const float *)lower,
                     plan->x.outputs * plan->src.channels, (float *)out);
        return;
    }
    switch (plan->src.channels) {
    case 1: halve_pixels(1, upper, lower, plan->x.outputs, out); break;
    case 3: halve_pixels(3, upper, lower, plan->x.outputs, out); break;
    default: halve_pixels(4, upper, lower, plan->x.outputs, out);
    }
}

#endif
