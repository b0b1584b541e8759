#include "core/streaming.h"
#include "ops/filter/loops.h"
#include "simd/byte_pairs.h"
#include "simd/doubles.h"
#include "simd/narrow.h"
#include "simd/zip.h"

typedef vi ranked;
#define LESSER(a, b) vi_lesser(depth, a, b)
#define GREATER(a, b) vi_greater(depth, a, b)
#include "ops/filter/median.h"

enum {
    MOST_VECTORS = 8,  // Enough to hide an fma's latency, and to share a tap's pointer and weight.
    MOST_HELD_TAPS = 9,  // Whose pointers and weights all fit in registers.
    HELD_VECTORS = 4,
};

// What a loop does. All of it is constant.
typedef struct loop_form {
    int kind;
    fov_depth in, number, out;
    bool pairs;
} loop_form;

INLINE int64_t lanes_of(loop_form form)
{
    return VECTOR_BYTES / depth_bytes(form.number);
}

INLINE vi load_number(loop_form form, const uint8_t *from)
{
    return form.in == form.number ? vi_load_bytes(from)
           : form.in == FOV_U8    ? (vi)v_u16_load_u8(from)
           : form.in == FOV_U16   ? (vi)vf_load_as(FOV_U16, from)
                                  : (vi)v_f64_load_f32(from);
}

INLINE void take_tap(loop_form form, int vectors, const uint8_t *line, vi weight, vi *totals)
{
    UNROLL
    for (int i = 0; i < vectors; i++) {
        const vi value = load_number(form, line + i * lanes_of(form) * depth_bytes(form.in));
        totals[i] = form.kind == KIND_SUM ? vi_multiply_add(form.number, value, weight, totals[i])
                    : form.kind == KIND_LEAST ? vi_lesser(form.number, value, totals[i])
                                              : vi_greater(form.number, value, totals[i]);
    }
}

// Of each piece of a vector of the lines, one total takes the first half and the next the second.
INLINE void take_pair(loop_form form, int vectors, const uint8_t *a, const uint8_t *b,
                      bool is_alone, vi weights, vi *totals)
{
    UNROLL
    for (int i = 0; i < vectors; i += 2) {
        const int64_t at = i / 2 * VECTOR_BYTES;
        vi both[2];
        vi_zip(vi_load_once(a + at), is_alone ? vi_set(0) : vi_load_once(b + at),
               (int)depth_bytes(form.in), both);
        UNROLL
        for (int k = 0; k < 2; k++)
            if (form.in != FOV_U8)
                totals[i + k] += vi_dot_pairs(both[k], weights);
            else if (is_alone)
                totals[i + k] = vi_multiply_add(FOV_U16, both[k], weights, totals[i + k]);
            else
                totals[i + k] = (vi)((v_u16)totals[i + k] + v_u16_dot_bytes(both[k], weights));
    }
}

// A vector of bytes, from as many totals as that takes.
INLINE vi narrow_totals(loop_form form, const line_taps *taps, const vi *totals)
{
    const int count = (int)depth_bytes(form.number);
    vi parts[4];
    UNROLL
    for (int i = 0; i < count; i++) {
        const vf total = (vf)totals[i], scale = vf_set(taps->scale.f32);
        if (form.number == FOV_U16)
            parts[i] = (vi)((v_u16)vs_high_product((vs)total, vs_set((int16_t)taps->scale.u16)) >>
                            taps->shift);
        else if (form.number == FOV_S32)
            parts[i] = totals[i] >> 16;
        else
            parts[i] = vi_round_within(vf_fma(total, scale, vf_set(taps->delta.f32)), 0, UINT8_MAX);
    }
    if (form.pairs)  // Packing within pieces undoes the pairing.
        return vi_pack_s16(vs_pack_pieces(parts[0], parts[1]), vs_pack_pieces(parts[2], parts[3]));
    return form.number == FOV_U16 ? vi_pack_s16((v_s16)parts[0], (v_s16)parts[1])
                                  : vi_pack_u8(parts);
}

INLINE void store_totals(loop_form form, int vectors, const line_taps *taps, const vi *totals,
                         uint8_t *out)
{
    const int64_t bytes = lanes_of(form) * depth_bytes(form.out);
    UNROLL
    for (int i = 0; i < vectors; i++)
        if (form.out == form.number && form.pairs)
            vi_store_pieces(out + i / 2 * 2 * bytes + i % 2 * 16, (const int32_t[]){0, 32, 64, 96},
                            totals[i]);
        else if (form.out == form.number)
            vi_store_bytes(out + i * bytes, totals[i]);
        else if (form.number == FOV_F64)
            v_f64_store_f32(out + i * bytes,
                            (v_f64)vi_multiply_add(FOV_F64, totals[i],
                                                   vi_repeat(FOV_F64, &taps->scale),
                                                   vi_repeat(FOV_F64, &taps->delta)));
        else if (form.out == FOV_U16)
            vi_store_16((uint16_t *)(out + i * bytes),
                        vi_truncate((vf)totals[i] * taps->scale.f32));
        else if (i * bytes % VECTOR_BYTES == 0)
            vi_store_bytes(out + i * bytes, narrow_totals(form, taps, totals + i));
}

// Takes one tap, or a pair.
INLINE void take_turn(loop_form form, int vectors, bool is_held, const line_taps *taps, int tap,
                      int64_t offset, vi *totals)
{
    const uint8_t *line = taps->lines[tap] + offset;
    const vi weight = vi_repeat(form.number, &taps->weights[tap]);
    if (!is_held)
        __asm__("" : "+r"(line));  // Or the compiler keeps an offset for each vector.
    if (!form.pairs)
        take_tap(form, vectors, line, weight, totals);
    else if (tap < taps->count / 2)
        take_pair(form, vectors, line, taps->lines[tap + (taps->count + 1) / 2] + offset, false,
                  weight, totals);
    else
        take_pair(form, vectors, line, line, true, weight, totals);
}

// Makes elements from `at` on, so many vectors at a time. Gives where it stopped.
INLINE int64_t take_taps(loop_form form, int vectors, bool is_held, uint8_t *out,
                         const line_taps *taps, int64_t at, int64_t count)
{
    const int turns = form.pairs ? (taps->count + 1) / 2 : taps->count;
    const int64_t fetched = LINE_BYTES / depth_bytes(form.number) * taps->ahead_size;
    const uint8_t *ahead = taps->ahead_size ? taps->ahead + at * taps->ahead_size : out;
    for (; at + vectors * lanes_of(form) <= count; at += vectors * lanes_of(form)) {
        UNROLL
        for (int i = 0; i < vectors * VECTOR_BYTES; i += LINE_BYTES, ahead += fetched)
            __builtin_prefetch(ahead);
        vi totals[MOST_VECTORS];
        UNROLL
        for (int i = 0; i < vectors; i++)
            totals[i] = vi_repeat(form.number, &taps->start);
        if (is_held) {
            UNROLL
            for (int tap = 0; tap < turns; tap++)
                take_turn(form, vectors, true, taps, tap, at * depth_bytes(form.in), totals);
        } else {
            for (int tap = 0; tap < turns; tap++)
                take_turn(form, vectors, false, taps, tap, at * depth_bytes(form.in), totals);
        }
        store_totals(form, vectors, taps, totals, out + at * depth_bytes(form.out));
    }
    return at;
}

#ifndef FOV_FOR_BASELINE
// With a constant count, these copies become registers.
INLINE void take_held_taps(loop_form form, int tap_count, uint8_t *out, line_taps taps,
                           int64_t count)
{
    const uint8_t *lines[MOST_HELD_TAPS];
    any_number weights[MOST_HELD_TAPS];
    UNROLL
    for (int i = 0; i < tap_count; i++) {
        lines[i] = taps.lines[i];
        weights[i] = taps.weights[i];
    }
    taps.count = tap_count, taps.lines = lines, taps.weights = weights;
    take_taps(form, (int)MIN_OF(BLOCK / lanes_of(form), HELD_VECTORS), true, out, &taps, 0, count);
}
#endif

INLINE void combine(loop_form form, uint8_t *out, line_taps taps, int64_t count)
{
#ifndef FOV_FOR_BASELINE
#define HOLD(tap_count)                                                                            \
    case tap_count: take_held_taps(form, tap_count, out, taps, count); return;
    switch (taps.count) {
        HOLD(1) HOLD(2) HOLD(3) HOLD(4) HOLD(5) HOLD(6) HOLD(7) HOLD(9)
    }
#endif
    const int fewest = (int)MIN_OF(BLOCK / lanes_of(form), MOST_VECTORS);
    const int64_t done = take_taps(form, MOST_VECTORS, false, out, &taps, 0, count);
    if (fewest < MOST_VECTORS)
        take_taps(form, fewest, false, out, &taps, done, count);
}

// Runs what follows for each vector of a line, whose first `tap_count` taps are then in `lines`.
// Source, numbers and results are of one size here.
#define FOR_TAPPED_VECTORS(at, depth, tap_count)                                                   \
    const int64_t bytes = count * depth_bytes(depth);                                              \
    const uint8_t *lines[tap_count], *const ahead = taps->ahead_size ? taps->ahead : out;          \
    const uint8_t *const result_ahead = taps->result_ahead ? taps->result_ahead : out;             \
    for (int i = 0; i < (tap_count); i++)                                                          \
        lines[i] = taps->lines[i];                                                                 \
    for (int64_t at = 0; at < bytes; __builtin_prefetch(ahead + at),                               \
                 __builtin_prefetch(result_ahead + at), at += VECTOR_BYTES)

INLINE void sort_fives(fov_depth depth, uint8_t *out, const line_taps *taps, int64_t count)
{
    FOR_TAPPED_VECTORS (at, depth, 5) {
        vi values[5];
        UNROLL
        for (int i = 0; i < 5; i++)
            values[i] = vi_load_once(lines[i] + at);
        sort_line(depth, 5, values);
        UNROLL
        for (int i = 0; i < 5; i++)
            vi_store_bytes(out + i * bytes + at, values[i]);
    }
}

INLINE void median_of_fives(fov_depth depth, uint8_t *out, const line_taps *taps, int64_t count)
{
    FOR_TAPPED_VECTORS (at, depth, 5) {
        vi ranks[25];
        UNROLL
        for (int i = 0; i < 25; i++)
            ranks[i] = vi_load_once(lines[i % 5] + i / 5 * bytes + at);
        vi_store_bytes(out + at, median_of_sorted_rows(depth, 5, ranks));
    }
}

// Sorting a row of three again costs less than storing it.
INLINE void median_of_nine(fov_depth depth, uint8_t *out, const line_taps *taps, int64_t count)
{
    FOR_TAPPED_VECTORS (at, depth, 9) {
        vi ranks[9];
        UNROLL
        for (int y = 0; y < 3; y++) {
            vi row[] = {vi_load_once(lines[3 * y] + at), vi_load_once(lines[3 * y + 1] + at),
                        vi_load_once(lines[3 * y + 2] + at)};
            sort_line(depth, 3, row);
            ranks[y] = row[0], ranks[3 + y] = row[1], ranks[6 + y] = row[2];
        }
        vi_store_bytes(out + at, median_of_sorted_rows(depth, 3, ranks));
    }
}

INLINE vb average_three(const vb *v)
{
    return vb_average(vb_average(v[0], v[2]), v[1]);
}

// Averages round up, so theirs is up to 2 too high. The sum's low byte tells by how much.
static void smallest_gaussian(uint8_t *out, const line_taps *taps, int64_t count)
{
    FOR_TAPPED_VECTORS (at, FOV_U8, 9) {
        vb b[9];
        v_u8 v[9];
        UNROLL
        for (int i = 0; i < 9; i++)
            v[i] = (v_u8)(b[i] = (vb)vi_load_once(lines[i] + at));
        const vb rows[] = {average_three(b), average_three(b + 3), average_three(b + 6)};
        const v_u8 high = (v_u8)average_three(rows);
        const v_u8 cross = v[1] + v[3] + v[5] + v[7] + v[4] + v[4];
        const v_u8 sum = v[0] + v[2] + v[6] + v[8] + cross + cross;
        const vb excess = (vb)((v_u8)(((v_u16)high & 0x0f0f) << 4) - sum);
        vi_store_bytes(out + at, (vi)(high + (v_u8)(excess > 8) + (v_u8)(excess > 24)));
    }
}

#define LOOP(name, statement)                                                                      \
    static void name(uint8_t *out, const line_taps *taps, int64_t count)                           \
    {                                                                                              \
        statement;                                                                                 \
    }
#define COMBINE(name, kind, in, number, result)                                                    \
    LOOP(name, combine((loop_form){kind, FOV_##in, FOV_##number, FOV_##result}, out, *taps, count))
#define COMBINE_PAIRS(name, in, number, result)                                                    \
    LOOP(name, combine((loop_form){KIND_SUM, FOV_##in, FOV_##number, FOV_##result, true}, out,     \
                       *taps, count))
#define SUM_LOOP(depth) COMBINE(sum_##depth, KIND_SUM, depth, depth, depth)
#define RANK_LOOPS(depth)                                                                          \
    COMBINE(least_##depth, KIND_LEAST, depth, depth, depth)                                        \
    COMBINE(greatest_##depth, KIND_GREATEST, depth, depth, depth)                                  \
    LOOP(sort_##depth, sort_fives(FOV_##depth, out, taps, count))                                  \
    LOOP(median_##depth, (taps->count == 9 ? median_of_nine(FOV_##depth, out, taps, count)         \
                                           : median_of_fives(FOV_##depth, out, taps, count)))

COMBINE(sum_of_bytes, KIND_SUM, U8, U16, U16)
COMBINE(sum_of_words, KIND_SUM, U16, F32, F32)
COMBINE(sum_to_bytes, KIND_SUM, U16, U16, U8)
COMBINE(sum_to_words, KIND_SUM, F32, F32, U16)
COMBINE(sum_of_floats, KIND_SUM, F32, F64, F64)
COMBINE(sum_to_floats, KIND_SUM, F64, F64, F32)
COMBINE(round_to_bytes, KIND_SUM, F32, F32, U8)
COMBINE_PAIRS(sum_of_byte_pairs, U8, U16, U16)
COMBINE_PAIRS(sum_widely, S16, S32, U8)
SUM_LOOP(U16)
SUM_LOOP(S32)
SUM_LOOP(F32)
SUM_LOOP(F64)
RANK_LOOPS(U8)
RANK_LOOPS(U16)
RANK_LOOPS(S16)
RANK_LOOPS(F32)
RANK_LOOPS(F64)

static void finish_doubles(double *sums, const filter_plan *plan, int64_t count)
{
    const double scale = plan->divisor ? 1 / plan->divisor : plan->scale, delta = plan->delta;
    if (plan->divisor)
        FOR_BLOCKS (i, count)
            sums[i] = (int32_t)(sums[i] * scale);
    else if (plan_scales(plan))
        FOR_BLOCKS (i, count)
            sums[i] = fma(sums[i], scale, delta);
}

static void finish(uint8_t *out, uint8_t *numbers, const filter_plan *plan, int64_t count)
{
    const fov_depth from = plan->number, to = plan->dst->depth;
    const moving_loops *moves = &ISA_SYMBOL(fov_moving_loops);
    const step_number scale[] = {{.single = (float)plan->scale}, {.single = (float)plan->delta}};
    const loop_arguments arguments = {{numbers}, scale};
    if (from == FOV_F64)
        finish_doubles((double *)numbers, plan, count);

    if (from != FOV_F64 && plan_scales(plan))
        moves->scale[from][to](out, &arguments, count);
    else if (from != to)
        moves->cast[from][to](out, &arguments, count);
    else
        memcpy(out, numbers, (size_t)(count * depth_bytes(to)));
}

#define BY_DEPTH(name)                                                                             \
    {                                                                                              \
        [FOV_U8] = name##_U8, [FOV_U16] = name##_U16, [FOV_S16] = name##_S16,                      \
        [FOV_F32] = name##_F32, [FOV_F64] = name##_F64                                             \
    }

const filter_loops ISA_SYMBOL(fov_filter_loops) = {
    .of_kind = {[KIND_SUM] = {[FOV_U16] = sum_U16, sum_U16, sum_S32, sum_F32, sum_F64},
                [KIND_LEAST] = BY_DEPTH(least),
                [KIND_GREATEST] = BY_DEPTH(greatest),
                [KIND_MEDIAN] = BY_DEPTH(median)},
    .sort = BY_DEPTH(sort),
    .sum_of_source = {[FOV_U8] = sum_of_bytes, [FOV_U16] = sum_of_words, [FOV_F32] = sum_of_floats},
    .sum_to_result = {[FOV_U8] = sum_to_bytes, [FOV_U16] = sum_to_words, [FOV_F32] = sum_to_floats},
    .round_to_bytes = round_to_bytes,
    .sum_of_byte_pairs = sum_of_byte_pairs,
    .smallest_gaussian = smallest_gaussian,
    .sum_widely = sum_widely,
    .finish = finish,
};
