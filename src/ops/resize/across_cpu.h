// The CPU's first pass: one input row into its sums across. Part of resize_cpu.c.
#ifndef FOV_OPS_RESIZE_ACROSS_CPU_H
#define FOV_OPS_RESIZE_ACROSS_CPU_H

#include "ops/resize/pieces.h"
#include "simd/bytes.h"

// Runs the statement with `name` equal to count, and a constant for the usual counts.
#define WITH_COUNT(count, name, statement)                                                         \
    switch (count) {                                                                               \
        COUNT_CASE(case 1, 1, name, statement)                                                     \
        COUNT_CASE(case 2, 2, name, statement)                                                     \
        COUNT_CASE(case 3, 3, name, statement)                                                     \
        COUNT_CASE(case 4, 4, name, statement)                                                     \
        COUNT_CASE(case 8, 8, name, statement)                                                     \
        COUNT_CASE(default, count, name, statement)                                                \
    }

#define COUNT_CASE(label, value, name, statement)                                                  \
    label : {                                                                                      \
        const int name = value;                                                                    \
        statement;                                                                                 \
        break;                                                                                     \
    }

// WEIGH for vectors.
INLINE vf vf_weigh(vf value, vf weight)
{
    return vf_select(weight != 0, value * weight, vf_set(0));
}

INLINE vi sum_pieces(int method, int steps, const row_pieces *pieces, const uint8_t *row, int piece)
{
    const vi picks = vi_load(pieces->picks + piece * PIECE_LANES);
    vi fixed = {0};
    vf real = {0};
    for (int64_t step = 0; step < steps; step++) {
        const vi window = vi_load_pieces(row + step * pieces->step_bytes, pieces->from + piece);
        const vi taps = vi_pick_bytes(window, picks);
        if (method == METHOD_PICK)
            return taps;
        const vi weights = vi_load(pieces->weights + (step * pieces->count + piece) * PIECE_LANES);
        if (method == METHOD_FLOAT)
            real += vf_weigh(vf_from_bits(taps), vf_from_bits(weights));
        else
            fixed += vi_dot_pairs(taps, weights);
    }
    return method == METHOD_FLOAT ? vi_from_bits(real) : fixed;
}

INLINE void store_pieces(int method, const row_pieces *pieces, uint8_t *out, int piece, vi sums)
{
    if (method != METHOD_LINEAR) {
        if (pieces->all_full)
            vi_store((int32_t *)out + piece * PIECE_LANES, sums);
        else
            vi_store_pieces(out, pieces->to + piece, sums);
    } else if (pieces->all_full) {
        vi_store_16((uint16_t *)out + piece * PIECE_LANES, LINEAR_NARROW(sums));
    } else {
        const vi low_halves = 0x05040100 + (vi_count_from(0) & 1) * 0x08080808;
        vi_store_pieces(out, pieces->to + piece, vi_pick_bytes(LINEAR_NARROW(sums), low_halves));
    }
}

// Takes the pieces by value, so that the compiler knows that no store changes them.
INLINE void sum_range(int method, int steps, row_pieces pieces, const uint8_t *row, int first,
                      int end, uint8_t *out)
{
    for (int piece = first; piece < end; piece += PIECES)
        store_pieces(method, &pieces, out, piece, sum_pieces(method, steps, &pieces, row, piece));
}

static void sum_range_by(int method, const row_pieces *pieces, const uint8_t *row, int first,
                         int end, uint8_t *out)
{
    switch (method) {
    case METHOD_PICK: sum_range(METHOD_PICK, 1, *pieces, row, first, end, out); break;
    case METHOD_LINEAR:
        WITH_COUNT(pieces->steps, n, sum_range(METHOD_LINEAR, n, *pieces, row, first, end, out));
        break;
    case METHOD_FIXED:
        WITH_COUNT(pieces->steps, n, sum_range(METHOD_FIXED, n, *pieces, row, first, end, out));
        break;
    default:
        WITH_COUNT(pieces->steps, n, sum_range(METHOD_FLOAT, n, *pieces, row, first, end, out));
    }
}

#define WIDEN(depth)                                                                               \
    case depth:                                                                                    \
        for (int i = 0; i < count; i++)                                                            \
            out[i] = ((const TYPE_OF(depth) *)row)[i];                                             \
        break;

static void widen(fov_depth depth, const void *restrict row, int count, float *restrict out)
{
    switch (depth) {
        WIDEN(DEPTH_U8)
        WIDEN(DEPTH_U16)
        WIDEN(DEPTH_S16)
    default: break;
    }
}

// `copy` has room for the row and its margins. Up to a vector's bytes past `out`'s end are written.
static void sum_across(const resize_plan *plan, const row_pieces *pieces, const uint8_t *row,
                       uint8_t *copy, uint8_t *out)
{
    const int pixel = pieces->pixel_bytes, bytes = pieces->row_bytes, tail = pieces->tail_start;
    if (plan->method == METHOD_FLOAT && plan->src->depth != FOV_F32) {
        widen(plan->src->depth, row, plan->src->width * plan->src->channels, (float *)copy);
        row = copy;
    } else {
        memcpy(copy, row, (size_t)pieces->head_end);
        memcpy(copy + tail, row + tail, (size_t)(bytes - tail));
    }
    for (int i = 1; i <= pieces->left_pixels; i++)
        memcpy(copy - i * pixel, row, (size_t)pixel);
    for (int i = 0; i < pieces->right_pixels; i++)
        memcpy(copy + bytes + i * pixel, row + bytes - pixel, (size_t)pixel);

    sum_range_by(plan->method, pieces, copy, 0, pieces->inner_first, out);
    sum_range_by(plan->method, pieces, row, pieces->inner_first, pieces->inner_end, out);
    sum_range_by(plan->method, pieces, copy, pieces->inner_end, pieces->count, out);
}

// The same sums one at a time: for doubles, which are too few to a piece, and without fast picks.
#define PLAIN_ACROSS(name, element, number, stored, term, keep)                                    \
    INLINE void name(int taps, const resize_plan *plan, const fov_bytes *x_table,                  \
                     const element *restrict row, stored *restrict out)                            \
    {                                                                                              \
        const int channels = plan->src->channels, width = plan->src->width;                        \
        for (int x = 0; x < plan->x.outputs; x++) {                                                \
            const int first = axis_firsts(x_table)[x];                                             \
            const float *weights = axis_weights(&plan->x, x_table, x);                             \
            for (int channel = 0; channel < channels; channel++) {                                 \
                number sum = 0;                                                                    \
                for (int tap = 0; tap < taps; tap++)                                               \
                    sum += term(row[clamp_index(first + tap, width) * channels + channel],         \
                                (number)weights[tap]);                                             \
                *out++ = (stored)keep(sum);                                                        \
            }                                                                                      \
        }                                                                                          \
    }

#define TIMES(value, weight) ((value) * (weight))

PLAIN_ACROSS(plain_linear, uint8_t, int32_t, int16_t, TIMES, LINEAR_NARROW)
PLAIN_ACROSS(plain_fixed, uint8_t, int32_t, int32_t, TIMES, +)
PLAIN_ACROSS(plain_u8, uint8_t, float, float, TIMES, +)
PLAIN_ACROSS(plain_u16, uint16_t, float, float, TIMES, +)
PLAIN_ACROSS(plain_s16, int16_t, float, float, TIMES, +)
PLAIN_ACROSS(plain_f32, float, float, float, WEIGH, +)
PLAIN_ACROSS(plain_f64, double, double, double, WEIGH, +)

INLINE void plain_pick(int bytes, const resize_plan *plan, const fov_bytes *x_table,
                       const uint8_t *restrict row, uint8_t *restrict out)
{
    for (int x = 0; x < plan->x.outputs; x++)
        memcpy(out + x * bytes, row + axis_firsts(x_table)[x] * bytes, (size_t)bytes);
}

static void sum_across_plainly(const resize_plan *plan, const fov_bytes *x_table, const void *row,
                               void *out)
{
    const int taps = plan->x.taps;
    if (plan->method == METHOD_PICK) {
        WITH_COUNT((int)fov_pixel_bytes(plan->src), n, plain_pick(n, plan, x_table, row, out));
    } else if (plan->method == METHOD_LINEAR) {
        plain_linear(2, plan, x_table, row, out);
    } else if (plan->method == METHOD_FIXED) {
        WITH_COUNT(taps, n, plain_fixed(n, plan, x_table, row, out));
    } else {
        switch (plan->src->depth) {
        case FOV_U8: plain_u8(taps, plan, x_table, row, out); break;
        case FOV_U16: plain_u16(taps, plan, x_table, row, out); break;
        case FOV_S16: plain_s16(taps, plan, x_table, row, out); break;
        case FOV_F32: WITH_COUNT(taps, n, plain_f32(n, plan, x_table, row, out)); break;
        default: WITH_COUNT(taps, n, plain_f64(n, plan, x_table, row, out));
        }
    }
}

#endif
