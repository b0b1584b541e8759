// The CPU's first pass: one input row into its sums across. Part of rows_cpu.c.
#ifndef FOV_OPS_RESIZE_ACROSS_CPU_H
#define FOV_OPS_RESIZE_ACROSS_CPU_H

#include "ops/resize/rows.h"
#include "simd/bytes.h"
#include "simd/permute.h"

// WEIGH for vectors.
INLINE vf vf_weigh(vf value, vf weight)
{
    return vf_from_bits(vi_from_bits(value * weight) & (weight != 0));
}

// Constants that choose a loop.
typedef struct pass {
    int method, steps;
    bool of_words, two_vectors, pairs_steps;
    int rows;
} pass;

typedef struct window {
    vi low, high;
} window;

INLINE window load_window(pass kind, const uint8_t *row, const int32_t *from)
{
    window loaded = {0};
    if (!kind.of_words)
        loaded.low = vi_load_pieces(row, from);
    else
        memcpy(&loaded.low, row + *from, sizeof(vi));
    if (kind.two_vectors)
        memcpy(&loaded.high, row + *from + sizeof(vi), sizeof(vi));
    return loaded;
}

INLINE vi pick_from(pass kind, window in, vi picks)
{
    if (!kind.of_words)
        return vi_pick_bytes(in.low, picks);
    return kind.two_vectors ? vi_permute_two(in.low, in.high, picks)
                            : vi_from_bits(vf_permute(vf_from_bits(in.low), picks));
}

INLINE vi add_step(pass kind, vi sum, vi taps, const int32_t *weights)
{
    if (kind.method != METHOD_FLOAT)
        return sum + vi_dot_pairs(taps, vi_load(weights));
    return vi_from_bits(vf_from_bits(sum) +
                        vf_weigh(vf_from_bits(taps), vf_from_bits(vi_load(weights))));
}

INLINE vi sum_vector(pass kind, const row_pieces *pieces, const uint8_t *row, const int32_t *from,
                     const int32_t *lanes)
{
    const vi picks = vi_load(lanes);
    const int to_next = kind.of_words ? pieces->step_bytes / 4 : pieces->step_bytes * 0x00010001;
    vi sum = {0};
#pragma GCC unroll 4
    for (int64_t step = 0; step < kind.steps; step += 1 + kind.pairs_steps) {
        const window in = load_window(kind, row + step * pieces->step_bytes, from);
        if (kind.method == METHOD_PICK)
            return pick_from(kind, in, picks);
        sum = add_step(kind, sum, pick_from(kind, in, picks), lanes + (step + 1) * LANES);
        if (kind.pairs_steps)
            sum = add_step(kind, sum, pick_from(kind, in, picks + to_next),
                           lanes + (step + 2) * LANES);
    }
    return sum;
}

INLINE void store_vector(pass kind, const row_pieces *pieces, uint8_t *out, int piece, vi sums)
{
    if (kind.of_words || (kind.method != METHOD_LINEAR && pieces->all_full)) {
        memcpy(out + pieces->to[piece], &sums, sizeof sums);
    } else if (kind.method != METHOD_LINEAR) {
        vi_store_pieces(out, pieces->to + piece, sums);
    } else if (pieces->all_full) {
        vi_store_16((uint16_t *)out + piece * PIECE_LANES, LINEAR_NARROW(sums));
    } else {
        const vi low_halves = 0x05040100 + (vi_count_from(0) & 1) * 0x08080808;
        vi_store_pieces(out, pieces->to + piece, vi_pick_bytes(LINEAR_NARROW(sums), low_halves));
    }
}

// One row, or two, which then share each load of the tables.
typedef struct row_pair {
    int count;
    const uint8_t *in[2], *next[2];  // The next are asked for meanwhile.
    uint8_t *out[2];
} row_pair;

typedef struct piece_range {
    const row_pair *rows;
    int first, end;
} piece_range;

// Takes the pieces by value, so that the compiler knows that no store changes them.
INLINE void sum_range(pass kind, row_pieces pieces, piece_range range)
{
    const row_pair rows = *range.rows;
    const int each = kind.of_words ? 1 : PIECES;
    const int64_t stride = LANES * (kind.method == METHOD_PICK ? 1 : 1 + (int64_t)kind.steps);
    const int32_t *lanes = pieces.lanes + range.first / each * stride;
    for (int piece = range.first; piece < range.end; piece += each, lanes += stride) {
        const int32_t *from = pieces.from + piece;
        vi sums[2];
        for (int k = 0; k < kind.rows; k++) {
            __builtin_prefetch(rows.next[k] + from[0], 0, 2);
            if (LANES > 8 && (kind.two_vectors || !kind.of_words))
                __builtin_prefetch(rows.next[k] + (kind.of_words ? from[0] + 64 : from[2]), 0, 2);
            sums[k] = sum_vector(kind, &pieces, rows.in[k], from, lanes);
        }
        for (int k = 0; k < kind.rows; k++)
            store_vector(kind, &pieces, rows.out[k], piece, sums[k]);
    }
}

INLINE void sum_range_in_steps(pass kind, int steps, bool paired, const row_pieces *pieces,
                               const piece_range *range)
{
    kind.steps = steps;
    kind.pairs_steps = paired;
    kind.rows = 2;
    if (range->rows->count == 2) {
        sum_range(kind, *pieces, *range);
    } else {
        kind.rows = 1;
        sum_range(kind, *pieces, *range);
    }
}

INLINE void sum_range_in_any_steps(pass kind, const row_pieces *pieces, const piece_range *range)
{
    const int steps = pieces->steps;
    const bool pairs = pieces->pairs_steps && (kind.of_words || kind.method != METHOD_FLOAT);
    if (pairs && steps == 2)
        sum_range_in_steps(kind, 2, true, pieces, range);
    else if (pairs && steps == 4)
        sum_range_in_steps(kind, 4, true, pieces, range);
    else if (pairs)
        sum_range_in_steps(kind, steps, true, pieces, range);
    else if (steps == 2)
        sum_range_in_steps(kind, 2, false, pieces, range);
    else if (steps == 4)
        sum_range_in_steps(kind, 4, false, pieces, range);
    else
        sum_range_in_steps(kind, steps, false, pieces, range);
}

static void sum_range_by(int method, const row_pieces *pieces, const piece_range *range)
{
    if (method == METHOD_PICK && !pieces->of_words)
        sum_range((pass){METHOD_PICK, 1, .rows = 1}, *pieces, *range);
    else if (method == METHOD_PICK && pieces->two_vectors)
        sum_range((pass){METHOD_PICK, 1, true, true, .rows = 1}, *pieces, *range);
    else if (method == METHOD_PICK)
        sum_range((pass){METHOD_PICK, 1, true, .rows = 1}, *pieces, *range);
    else if (method == METHOD_LINEAR && pieces->steps == 1)
        sum_range_in_steps((pass){METHOD_LINEAR}, 1, false, pieces, range);
    else if (method == METHOD_LINEAR)
        sum_range_in_steps((pass){METHOD_LINEAR}, 2, false, pieces, range);
    else if (method == METHOD_FIXED)
        sum_range_in_any_steps((pass){METHOD_FIXED}, pieces, range);
    else if (!pieces->of_words)
        sum_range_in_any_steps((pass){METHOD_FLOAT}, pieces, range);
    else if (pieces->two_vectors)
        sum_range_in_any_steps((pass){METHOD_FLOAT, 0, true, true}, pieces, range);
    else
        sum_range_in_any_steps((pass){METHOD_FLOAT, 0, true}, pieces, range);
}

#define WIDEN(depth)                                                                               \
    case depth:                                                                                    \
        for (; i + LANES <= count; i += LANES)                                                     \
            vf_store(out + i, vf_load_as(depth, (const TYPE_OF(depth) *)row + i));                 \
        for (; i < count; i++)                                                                     \
            out[i] = ((const TYPE_OF(depth) *)row)[i];                                             \
        break;

static void widen(fov_depth depth, const void *restrict row, int count, float *restrict out)
{
    int i = 0;
    switch (depth) {
        WIDEN(DEPTH_U8)
        WIDEN(DEPTH_U16)
        WIDEN(DEPTH_S16)
    default: break;
    }
}

static void add_margins(const row_pieces *pieces, const uint8_t *row, uint8_t *copy)
{
    const int pixel = pieces->pixel_bytes, bytes = pieces->row_bytes;
    for (int i = 1; i <= pieces->left_pixels; i++)
        memcpy(copy - i * pixel, row, (size_t)pixel);
    for (int i = 0; i < pieces->right_pixels; i++)
        memcpy(copy + bytes + i * pixel, row + bytes - pixel, (size_t)pixel);
}

// Each copy has room for a row and its margins. Up to a vector's bytes past an `out` are written.
static void sum_across(const resize_plan *plan, const row_pieces *pieces, row_pair *rows,
                       uint8_t *const *copies)
{
    const bool widens = plan->method == METHOD_FLOAT && plan->src.depth != FOV_F32;
    const int tail = pieces->tail_start, first = pieces->inner_first, end = pieces->inner_end;
    const uint8_t *in[2];
    for (int k = 0; k < rows->count; k++) {
        in[k] = rows->in[k];
        if (widens) {
            widen(plan->src.depth, in[k], plan->src.width * plan->src.channels, (float *)copies[k]);
            rows->next[k] = copies[k];
        } else if (first > 0 || end < pieces->count) {
            memcpy(copies[k], in[k], (size_t)pieces->head_end);
            memcpy(copies[k] + tail, in[k] + tail, (size_t)(pieces->row_bytes - tail));
        }
        add_margins(pieces, widens ? copies[k] : in[k], copies[k]);
    }
    const int ends[] = {0, first, end, pieces->count};
    for (int part = 0; part < 3; part++) {
        for (int k = 0; k < rows->count; k++)
            rows->in[k] = part == 1 && !widens ? in[k] : copies[k];
        if (ends[part] < ends[part + 1])
            sum_range_by(plan->method, pieces, &(piece_range){rows, ends[part], ends[part + 1]});
    }
}

#endif
