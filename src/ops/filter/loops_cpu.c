#include "ops/filter/lines.h"
#include "ops/filter/loops.h"
#include "simd/bytes.h"
#include "simd/elements.h"
#include "simd/narrow.h"

typedef vi ranked;
#define LESSER(a, b) vi_lesser(depth, a, b)
#define GREATER(a, b) vi_greater(depth, a, b)
#include "ops/filter/median.h"

// Enough to hide the latency of an fma, and to share each tap's pointer and weight.
#define MOST_VECTORS 8

INLINE vi take_tap(int kind, fov_depth depth, vi value, vi weight, vi total)
{
    return kind == KIND_SUM     ? vi_multiply_add(depth, value, weight, total)
           : kind == KIND_LEAST ? vi_lesser(depth, value, total)
                                : vi_greater(depth, value, total);
}

// Rounds the divisor's inverse to 16 bits. Where that is downwards, adding 1 to the sum makes up
// for it; either way the quotient of every 16-bit sum is exact.
typedef struct division {
    uint16_t nudge, inverse;
    int shift;
} division;

INLINE division division_by(uint32_t divisor)
{
    const int shift = 31 - __builtin_clz(divisor - 1);
    const uint32_t one = 1U << (16 + shift), inverse = (one + divisor / 2) / divisor;
    return (division){inverse * divisor < one, (uint16_t)inverse, shift};
}

INLINE v_s16 quotient(vi sum, division by)
{
    return (v_s16)((v_u16)vs_high_product((vs)sum, vs_set((int16_t)by.inverse)) >> by.shift);
}

INLINE void fetch_ahead(const line_taps *taps, int64_t at, int64_t count)
{
    const int64_t end = (at + count) * taps->ahead_size;
    for (int64_t i = at * taps->ahead_size; i < end; i += LINE_BYTES)
        __builtin_prefetch(taps->ahead + i);
}

// What a loop does. All of it is constant.
typedef struct loop_form {
    int kind;
    fov_depth in, number, out;
} loop_form;

INLINE void take_taps(loop_form form, int vectors, uint8_t *out, const line_taps *taps, division by,
                      int64_t at)
{
    const int64_t lanes = VECTOR_BYTES / depth_bytes(form.number), in_size = depth_bytes(form.in);
    fetch_ahead(taps, at, vectors * lanes);
    vi totals[MOST_VECTORS];
    UNROLL
    for (int i = 0; i < vectors; i++)
        totals[i] = vi_repeat(form.number, &taps->start);
    for (int tap = 0; tap < taps->count; tap++) {
        const uint8_t *line = taps->lines[tap] + at * in_size;
        const vi weight = vi_repeat(form.number, &taps->weights[tap]);
        __asm__("" : "+r"(line));  // Or the compiler keeps an offset for each vector.
        UNROLL
        for (int i = 0; i < vectors; i++, line += lanes * in_size) {
            const vi value = form.in == form.number ? vi_load_bytes(line)
                             : form.in == FOV_U8    ? (vi)v_u16_load_u8(line)
                                                    : (vi)vf_load_as(form.in, line);
            totals[i] = take_tap(form.kind, form.number, value, weight, totals[i]);
        }
    }
    out += at * depth_bytes(form.out);
    UNROLL
    for (int i = 0; i < vectors; i++, out += lanes * depth_bytes(form.out))
        if (form.out == form.number)
            vi_store_bytes(out, totals[i]);
        else if (form.number == FOV_F32)
            vi_store_16((uint16_t *)out,
                        vi_truncate((vf)totals[i] * (1.0F / (float)taps->divisor)));
        else if (i % 2 == 0)
            vi_store_bytes(out, vi_pack_s16(quotient(totals[i], by), quotient(totals[i + 1], by)));
}

INLINE void combine(loop_form form, uint8_t *out, line_taps taps, int64_t count)
{
    const int64_t lanes = VECTOR_BYTES / depth_bytes(form.number);
    const int fewest = (int)MIN_OF(BLOCK / lanes, MOST_VECTORS);
    const division by = form.out == form.number ? (division){0} : division_by(taps.divisor);
    if (form.out != form.number && form.number == FOV_U16)
        taps.start.u16 += by.nudge;
    int64_t at = 0;
    for (; at + MOST_VECTORS * lanes <= count; at += MOST_VECTORS * lanes)
        take_taps(form, MOST_VECTORS, out, &taps, by, at);
    for (; fewest < MOST_VECTORS && at < count; at += fewest * lanes)
        take_taps(form, fewest, out, &taps, by, at);
}

// Runs what follows for each vector of a line, whose first `tap_count` taps are then in `lines`.
// Source, numbers and results are of one size here.
#define FOR_TAPPED_VECTORS(at, depth, tap_count)                                                   \
    const int64_t bytes = count * depth_bytes(depth);                                              \
    const uint8_t *lines[tap_count], *const ahead = taps->ahead_size ? taps->ahead : out;          \
    for (int i = 0; i < (tap_count); i++)                                                          \
        lines[i] = taps->lines[i];                                                                 \
    for (int64_t at = 0; at < bytes; __builtin_prefetch(ahead + at), at += VECTOR_BYTES)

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

INLINE v_u16 weigh_nine(const v_u16 v[9])
{
    return v[0] + v[2] + v[6] + v[8] + 2 * (v[1] + v[3] + v[5] + v[7] + 2 * v[4]);
}

// Sums pairs of bytes as words, and their high bytes apart. The difference is the low bytes' sum.
static void smallest_gaussian(uint8_t *out, const line_taps *taps, int64_t count)
{
    FOR_TAPPED_VECTORS (at, FOV_U8, 9) {
        v_u16 pairs[9], highs[9];
        UNROLL
        for (int i = 0; i < 9; i++) {
            pairs[i] = (v_u16)vi_load_once(lines[i] + at);
            highs[i] = pairs[i] >> 8;
        }
        const v_u16 high = weigh_nine(highs), low = weigh_nine(pairs) - (high << 8);
        vi_store_bytes(out + at, (vi)((low + 8) >> 4 | ((high + 8) << 4 & 0xff00)));
    }
}

#define LOOP(name, statement)                                                                      \
    static void name(uint8_t *out, const line_taps *taps, int64_t count)                           \
    {                                                                                              \
        statement;                                                                                 \
    }
#define COMBINE(name, kind, in, number, result)                                                    \
    LOOP(name, combine((loop_form){kind, FOV_##in, FOV_##number, FOV_##result}, out, *taps, count))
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
SUM_LOOP(U16)
SUM_LOOP(S32)
SUM_LOOP(F32)
SUM_LOOP(F64)
RANK_LOOPS(U8)
RANK_LOOPS(U16)
RANK_LOOPS(S16)
RANK_LOOPS(F32)
RANK_LOOPS(F64)

// Takes two lines at a time. Interleaving and packing both keep within pieces, and so cancel.
INLINE void sum_vectors_widely(int vectors, uint8_t *out, line_taps taps, int64_t at)
{
    fetch_ahead(&taps, at, vectors * VECTOR_BYTES / 2);
    vi totals[MOST_VECTORS];
    UNROLL
    for (int i = 0; i < 2 * vectors; i++)
        totals[i] = vi_set(taps.start.s32 + (256 << 15));
    for (int tap = 0; tap < taps.count; tap += 2) {
        const bool has_next = tap + 1 < taps.count;
        const uint8_t *upper = taps.lines[tap] + 2 * at,
                      *lower = taps.lines[tap + has_next] + 2 * at;
        const vi weights =
            vi_set(taps.weights[tap].s32 | (has_next ? taps.weights[tap + 1].s32 << 16 : 0));
        UNROLL
        for (int i = 0; i < vectors; i++) {
            vi both[2];
            v_u16_interleave_pieces(vi_load_once(upper + i * VECTOR_BYTES),
                                    vi_load_once(lower + i * VECTOR_BYTES), both);
            totals[2 * i] += vi_dot_pairs(both[0], weights);
            totals[2 * i + 1] += vi_dot_pairs(both[1], weights);
        }
    }
    UNROLL
    for (int i = 0; i < vectors / 2; i++) {
        const vi *four = totals + 4 * i;
        vi_store_bytes(out + at + i * VECTOR_BYTES,
                       vi_pack_s16(vs_pack_pieces(four[0] >> 16, four[1] >> 16),
                                   vs_pack_pieces(four[2] >> 16, four[3] >> 16)));
    }
}

static void sum_widely(uint8_t *out, const line_taps *taps, int64_t count)
{
    int64_t at = 0;
    for (; at + 2 * VECTOR_BYTES <= count; at += 2 * VECTOR_BYTES)
        sum_vectors_widely(4, out, *taps, at);
    if (at < count)
        sum_vectors_widely(2, out, *taps, at);
}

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

// The mean of a box of floats, in one pass.
static void scale_to_floats(float *out, const double *sums, double scale, double delta,
                            int64_t count)
{
    FOR_BLOCKS (i, count)
        out[i] = (float)fma(sums[i], scale, delta);
}

static void finish(uint8_t *out, uint8_t *numbers, const filter_plan *plan, int64_t count)
{
    const fov_depth from = plan->number, to = plan->dst->depth;
    const moving_loops *moves = &ISA_SYMBOL(fov_moving_loops);
    const step_number scale[] = {{.single = (float)plan->scale}, {.single = (float)plan->delta}};
    const loop_arguments arguments = {{numbers}, scale};
    if (from == FOV_F64 && to == FOV_F32 && !plan->divisor && plan_scales(plan)) {
        scale_to_floats((float *)out, (const double *)numbers, plan->scale, plan->delta, count);
        return;
    }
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
    .sum_of_source = {[FOV_U8] = sum_of_bytes, [FOV_U16] = sum_of_words},
    .sum_and_divide = {[FOV_U8] = sum_to_bytes, [FOV_U16] = sum_to_words},
    .smallest_gaussian = smallest_gaussian,
    .sum_widely = sum_widely,
    .finish = finish,
};
