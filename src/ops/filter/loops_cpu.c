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
    return (v_s16)(v_u16_multiply_high((v_u16)sum, by.inverse + (v_u16){0}) >> by.shift);
}

INLINE void fetch_ahead(const line_taps *taps, int64_t at, int64_t count)
{
    const int64_t end = (at + count) * taps->ahead_size;
    for (int64_t i = at * taps->ahead_size; i < end; i += CACHE_LINE)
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

INLINE void sort_lines(fov_depth depth, int size, uint8_t *out, const line_taps *taps,
                       int64_t count)
{
    const int64_t bytes = count * depth_bytes(depth);
    const line_taps kept = *taps;  // Which no store can change.
    const uint8_t *lines[LARGEST_MEDIAN];
    memcpy(lines, taps->lines, (size_t)size * sizeof *lines);
    for (int64_t at = 0; at < bytes; at += VECTOR_BYTES) {
        fetch_ahead(&kept, at / depth_bytes(depth), VECTOR_BYTES / depth_bytes(depth));
        vi values[LARGEST_MEDIAN];
        UNROLL
        for (int i = 0; i < size; i++)
            values[i] = vi_load_bytes(lines[i] + at);
        sort_line(depth, size, values);
        UNROLL
        for (int i = 0; i < size; i++)
            vi_store_bytes(out + i * bytes + at, values[i]);
    }
}

INLINE void pick_medians(fov_depth depth, int size, uint8_t *out, const line_taps *taps,
                         int64_t count)
{
    const int64_t bytes = count * depth_bytes(depth);
    const line_taps kept = *taps;  // Which no store can change.
    const uint8_t *lines[LARGEST_MEDIAN];
    memcpy(lines, taps->lines, (size_t)size * sizeof *lines);
    for (int64_t at = 0; at < bytes; at += VECTOR_BYTES) {
        fetch_ahead(&kept, at / depth_bytes(depth), VECTOR_BYTES / depth_bytes(depth));
        vi ranks[LARGEST_MEDIAN * LARGEST_MEDIAN];
        UNROLL
        for (int i = 0; i < size * size; i++)
            ranks[i] = vi_load_bytes(lines[i % size] + i / size * bytes + at);
        vi_store_bytes(out + at, median_of_sorted_rows(depth, size, ranks));
    }
}

#define LOOP(name, statement)                                                                      \
    static void name(uint8_t *out, const line_taps *taps, int64_t count)                           \
    {                                                                                              \
        statement;                                                                                 \
    }
#define BY_SIZE(function, depth)                                                                   \
    taps->count == 3 ? function(depth, 3, out, taps, count) : function(depth, 5, out, taps, count)
#define COMBINE(name, kind, in, number, result)                                                    \
    LOOP(name, combine((loop_form){kind, FOV_##in, FOV_##number, FOV_##result}, out, *taps, count))
#define SUM_LOOP(depth) COMBINE(sum_##depth, KIND_SUM, depth, depth, depth)
#define RANK_LOOPS(depth)                                                                          \
    COMBINE(least_##depth, KIND_LEAST, depth, depth, depth)                                        \
    COMBINE(greatest_##depth, KIND_GREATEST, depth, depth, depth)                                  \
    LOOP(sort_##depth, BY_SIZE(sort_lines, FOV_##depth))                                           \
    LOOP(median_##depth, BY_SIZE(pick_medians, FOV_##depth))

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
            v_u16_interleave_pieces(vi_load_bytes(upper + i * VECTOR_BYTES),
                                    vi_load_bytes(lower + i * VECTOR_BYTES), both);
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
    .sum_of_source = {[FOV_U8] = sum_of_bytes, [FOV_U16] = sum_of_words},
    .sum_and_divide = {[FOV_U8] = sum_to_bytes, [FOV_U16] = sum_to_words},
    .sum_widely = sum_widely,
    .finish = finish,
};
