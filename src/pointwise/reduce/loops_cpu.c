#include "pointwise/reduce/loops.h"

#include "pointwise/reduce/terms.h"
#include "simd/bytes.h"
#include "simd/gaps.h"
#include "simd/traffic.h"

INLINE void fetch_ahead(const term_operands *operands, bool has_b, int64_t offset, size_t bytes)
{
    read_ahead(operands->ahead[0], offset, (int64_t)bytes);
    if (has_b)
        read_ahead(operands->ahead[1], offset, (int64_t)bytes);
}

#define FOR_ROWS(at, first, end, width)                                                            \
    for (int64_t at = first;                                                                       \
         at < (end) &&                                                                             \
         (fetch_ahead(&in, has_b, at * (int64_t)sizeof *a, (width) * sizeof *a), true);            \
         at += (width))

// Adds in `narrow`, which has more lanes, for as many rows of `width` as cannot overflow it.
#define ADD_INTEGERS(depth, narrow, width, safe_rows)                                              \
    for (int64_t first = 0, end; first < count; first = end) {                                     \
        narrow partial[width] = {0};                                                               \
        end = MIN_OF(count, first + (int64_t)(safe_rows) * (width));                               \
        FOR_ROWS (at, first, end, width)                                                           \
            for (int i = 0; i < (width); i++)                                                      \
                partial[i] +=                                                                      \
                    (narrow)integer_term_##depth(term, a[at + i], has_b ? b[at + i] : 0);          \
        for (int start = 0; start < (width); start += COLUMNS)                                     \
            for (int i = 0; i < COLUMNS; i++)                                                      \
                sums->integers[i] += partial[start + i];                                           \
    }

#define ADD_REALS(depth)                                                                           \
    {                                                                                              \
        double partial[COLUMNS];                                                                   \
        memcpy(partial, sums->reals, sizeof partial);                                              \
        FOR_ROWS (at, 0, count, COLUMNS)                                                           \
            for (int i = 0; i < COLUMNS; i++)                                                      \
                partial[i] += real_term_##depth(term, a[at + i], has_b ? b[at + i] : 0);           \
        memcpy(sums->reals, partial, sizeof partial);                                              \
    }

#define FIND_PEAK(depth)                                                                           \
    {                                                                                              \
        enum {                                                                                     \
            WIDTH = ROUND / sizeof *a                                                              \
        };                                                                                         \
        PEAK_TYPE(depth) peaks[WIDTH] = {0}, peak = (PEAK_TYPE(depth))sums->integers[0];           \
        FOR_ROWS (at, 0, count, WIDTH)                                                             \
            for (int i = 0; i < WIDTH; i++) {                                                      \
                const PEAK_TYPE(depth) key = peak_##depth(a[at + i], has_b ? b[at + i] : 0);       \
                peaks[i] = MAX_OF(peaks[i], key);                                                  \
            }                                                                                      \
        for (int i = 0; i < WIDTH; i++)                                                            \
            peak = MAX_OF(peak, peaks[i]);                                                         \
        sums->integers[0] = (int64_t)peak;                                                         \
    }

// count_bits for each byte.
INLINE vi count_bits_of_bytes(int term, v_u16 bits)
{
    const v_u16 pairs =
        term == TERM_BITS ? bits - (bits >> 1 & 0x5555) : (bits | bits >> 1) & 0x5555;
    const v_u16 nibbles = (pairs & 0x3333) + (pairs >> 2 & 0x3333);
    return (vi)((nibbles + (nibbles >> 4)) & 0x0f0f);
}

// For terms of u8 that fit a byte and take all channels together.
INLINE void pool_bytes(int term, bool has_b, column_sums *sums, term_operands in, int64_t count)
{
    const uint8_t *a = in.a;
    v_u64 total = {0};
    FOR_ROWS (at, 0, count, ROUND) {
        v_u8 counts = {0};
        UNROLL
        for (int i = 0; i < ROUND; i += VECTOR_BYTES) {
            const vi p = vi_load_bytes(a + at + i),
                     q = has_b ? vi_load_bytes(in.b + at + i) : vi_set(0);
            if (term == TERM_MAGNITUDE)
                total += v_u64_sum_gaps(p, q);
            else
                counts += (v_u8)(term == TERM_NON_ZERO ? vi_lesser(FOV_U8, p, vi_set(0x01010101))
                                                       : count_bits_of_bytes(term, (v_u16)(p ^ q)));
        }
        if (term != TERM_MAGNITUDE)
            total += v_u64_sum_gaps((vi)counts, vi_set(0));
    }
    for (int i = 0; i < LANES / 2; i++)
        sums->integers[i] += (int64_t)total[i];
}

#define TERM_BODY(depth)                                                                           \
    INLINE void accumulate_##depth(int term, bool has_b, column_sums *sums, term_operands in,      \
                                   int64_t count)                                                  \
    {                                                                                              \
        const TYPE_OF(depth) *a = (const void *)in.a, *b = (const void *)in.b;                     \
        const bool multiplies = term == TERM_SQUARE || term == TERM_PRODUCT;                       \
        const size_t term_bytes = sizeof *a * (multiplies ? 2 : 1);                                \
        if (term == TERM_PEAK)                                                                     \
            FIND_PEAK(depth)                                                                       \
        else if (adds_reals(term, depth))                                                          \
            ADD_REALS(depth)                                                                       \
        else if (depth == DEPTH_U8 && term_bytes == 1 && term != TERM_VALUE)                       \
            pool_bytes(term, has_b, sums, in, count);                                              \
        else if (term_bytes == 1)                                                                  \
            ADD_INTEGERS(depth, int16_t, ROUND, 128)                                               \
        else if (term_bytes == 2 || term == TERM_NON_ZERO)                                         \
            ADD_INTEGERS(depth, int32_t, ROUND, 32768)                                             \
        else                                                                                       \
            ADD_INTEGERS(depth, int64_t, 2 * COLUMNS, INT32_MAX)                                   \
    }

#define TERM_LOOP(depth, term, has_b)                                                              \
    static void loop_##depth##_##term##_##has_b(column_sums *sums, const term_operands *operands,  \
                                                int64_t rounds)                                    \
    {                                                                                              \
        accumulate_##depth(TERM_##term, has_b, sums, *operands, rounds *ROUND);                    \
    }

// |a - b| of 16-bit elements.
INLINE vi gaps_of_halves(fov_depth depth, bool has_b, vi a, vi b)
{
    if (depth == FOV_U16 && !has_b)
        return a;
    const v_u16 below =
        depth == FOV_U16 ? (v_u16)((v_u16)a < (v_u16)b) : (v_u16)((v_s16)a < (v_s16)b);
    return (vi)((((v_u16)a - (v_u16)b) ^ below) - below);
}

// Squares by bytes, which the instruction that multiplies and adds pairs takes without overflow.
// The sums are those of low * low, high * high, and low * high.
INLINE void add_squares(fov_depth depth, bool has_b, vi a, vi b, vi sums[3])
{
    if (depth != FOV_U8) {
        a = gaps_of_halves(depth, has_b, a, b);
        b = vi_set(0);
    }
    const vi low = (vi)(((v_u16)a & 255) - ((v_u16)b & 255));
    const vi high = (vi)(((v_u16)a >> 8) - ((v_u16)b >> 8));
    sums[0] += vi_dot_pairs(low, low);
    sums[1] += vi_dot_pairs(high, high);
    if (depth != FOV_U8)
        sums[2] += vi_dot_pairs(low, high);
}

INLINE void pool_squares(fov_depth depth, bool has_b, column_sums *sums, term_operands in,
                         int64_t rounds)
{
    const uint8_t *a = in.a;
    const int64_t bytes = rounds * ROUND * depth_bytes(depth);
    const int64_t safe_bytes = (int64_t)sizeof(vi) * (INT32_MAX / (2 * 255 * 255)) / ROUND * ROUND;
    for (int64_t first = 0, end; first < bytes; first = end) {
        vi partial[3] = {{0}};
        end = MIN_OF(bytes, first + safe_bytes);
        FOR_ROWS (at, first, end, ROUND) {
            UNROLL
            for (size_t i = 0; i < ROUND; i += sizeof(vi)) {
                vi p, q = {0};
                memcpy(&p, a + at + i, sizeof p);
                if (has_b)
                    memcpy(&q, in.b + at + i, sizeof q);
                add_squares(depth, has_b, p, q, partial);
            }
        }
        int32_t lanes[3][LANES];
        memcpy(lanes, partial, sizeof lanes);
        for (int i = 0; i < LANES; i++)
            sums->integers[i] += lanes[0][i] +
                                 ((int64_t)lanes[1][i] << (depth == FOV_U8 ? 0 : 16)) +
                                 ((int64_t)lanes[2][i] << 9);
    }
}

#define POOLED_LOOP(depth, has_b)                                                                  \
    static void pooled_##depth##_##has_b(column_sums *sums, const term_operands *operands,         \
                                         int64_t rounds)                                           \
    {                                                                                              \
        pool_squares(FOV_##depth, has_b, sums, *operands, rounds);                                 \
    }

POOLED_LOOP(U8, 0)
POOLED_LOOP(U8, 1)
POOLED_LOOP(U16, 0)
POOLED_LOOP(U16, 1)
POOLED_LOOP(S16, 0)
POOLED_LOOP(S16, 1)

enum {
    SEARCH_STEP = 64  // Elements that are tested together for a value.
};

// The range comes first, and its ends' places only if they beat what is known. NaN loses every
// comparison, and no place holds the ends of an empty range.
#define EXTREMES_LOOP(depth, type, lowest, highest)                                                \
    INLINE void place_##depth(tally *best, int sign, type value, const type *a,                    \
                              const uint8_t *mask, int64_t first, int count)                       \
    {                                                                                              \
        const int64_t key = sign * (int64_t)key_##depth(value);                                    \
        if (key <= best->low)                                                                      \
            return;                                                                                \
        int at = 0;                                                                                \
        for (; at + SEARCH_STEP <= count; at += SEARCH_STEP) {                                     \
            KEY_TYPE(depth) found = 0;                                                             \
            for (int i = 0; i < SEARCH_STEP; i++)                                                  \
                found |= (a[at + i] == value) & (!mask || mask[at + i]);                           \
            if (found)                                                                             \
                break;                                                                             \
        }                                                                                          \
        while (at < count && (a[at] != value || (mask && !mask[at])))                              \
            at++;                                                                                  \
        if (at < count)                                                                            \
            *best = (tally){key, first + at};                                                      \
    }                                                                                              \
    INLINE void take_##depth(type *low, type *high, type value, bool is_selected)                  \
    {                                                                                              \
        const type for_low = is_selected ? value : (highest),                                      \
                   for_high = is_selected ? value : (lowest);                                      \
        *low = MIN_OF(for_low, *low);                                                              \
        *high = MAX_OF(for_high, *high);                                                           \
    }                                                                                              \
    INLINE void scan_##depth(tally *least, tally *greatest, const type *a, const uint8_t *mask,    \
                             int64_t first, int count)                                             \
    {                                                                                              \
        enum {                                                                                     \
            WIDTH = MAX_OF(128 / sizeof(type), 32)                                                 \
        };                                                                                         \
        type low = highest, high = lowest, lows[WIDTH], highs[WIDTH];                              \
        for (int i = 0; i < WIDTH; i++)                                                            \
            lows[i] = low, highs[i] = high;                                                        \
        int64_t at = 0;                                                                            \
        for (; count >= WIDTH && at < count; at += WIDTH) {                                        \
            const int64_t from = MIN_OF(at, count - WIDTH);                                        \
            read_ahead(a + from, 0, sizeof lows);                                                  \
            for (int i = 0; i < WIDTH; i++)                                                        \
                take_##depth(&lows[i], &highs[i], a[from + i], !mask || mask[from + i]);           \
        }                                                                                          \
        for (; at < count; at++)                                                                   \
            take_##depth(&low, &high, a[at], !mask || mask[at]);                                   \
        for (int i = 0; i < WIDTH; i++)                                                            \
            low = MIN_OF(lows[i], low), high = MAX_OF(highs[i], high);                             \
        place_##depth(least, -1, low, a, mask, first, count);                                      \
        place_##depth(greatest, 1, high, a, mask, first, count);                                   \
    }                                                                                              \
    static void extremes_##depth(tally *least, tally *greatest, const void *a,                     \
                                 const uint8_t *mask, int64_t first, int count)                    \
    {                                                                                              \
        if (mask)                                                                                  \
            scan_##depth(least, greatest, a, mask, first, count);                                  \
        else                                                                                       \
            scan_##depth(least, greatest, a, NULL, first, count);                                  \
    }

EXTREMES_LOOP(0, uint8_t, 0, UINT8_MAX)
EXTREMES_LOOP(1, int8_t, INT8_MIN, INT8_MAX)
EXTREMES_LOOP(2, uint16_t, 0, UINT16_MAX)
EXTREMES_LOOP(3, int16_t, INT16_MIN, INT16_MAX)
EXTREMES_LOOP(4, int32_t, INT32_MIN, INT32_MAX)
EXTREMES_LOOP(5, float, -INFINITY, INFINITY)
EXTREMES_LOOP(6, double, -INFINITY, INFINITY)

#define BLANK_LOOP(bits)                                                                           \
    static void blank_##bits(void *restrict out, const void *in, const uint8_t *mask, int count)   \
    {                                                                                              \
        for (int i = 0; i < count; i++) {                                                          \
            const uint##bits##_t element = ((const uint##bits##_t *)in)[i];                        \
            ((uint##bits##_t *)out)[i] = mask[i] ? element : 0;                                    \
        }                                                                                          \
    }

BLANK_LOOP(8)
BLANK_LOOP(16)
BLANK_LOOP(32)
BLANK_LOOP(64)

// For fewer than 65536.
static int count_selected(const uint8_t *mask, int count)
{
    uint16_t selected = 0;
    for (int i = 0; i < count; i++)
        selected += mask[i] != 0;
    return selected;
}

#define EACH_REDUCED_DEPTH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6)
#define WITH_AND_WITHOUT_B(X, depth, term) X(depth, term, 0) X(depth, term, 1)
#define EACH_TERM(X, depth)                                                                        \
    X(depth, VALUE, 0)                                                                             \
    X(depth, NON_ZERO, 0)                                                                          \
    X(depth, PRODUCT, 1)                                                                           \
    WITH_AND_WITHOUT_B(X, depth, MAGNITUDE)                                                        \
    WITH_AND_WITHOUT_B(X, depth, SQUARE) WITH_AND_WITHOUT_B(X, depth, PEAK)
#define EACH_HAMMING_TERM(X) WITH_AND_WITHOUT_B(X, 0, BITS) WITH_AND_WITHOUT_B(X, 0, PAIRS)

#define TERM_LOOPS(depth) TERM_BODY(depth) EACH_TERM(TERM_LOOP, depth)
EACH_REDUCED_DEPTH(TERM_LOOPS)
EACH_HAMMING_TERM(TERM_LOOP)

#define TERM_ENTRY(depth, term, has_b)                                                             \
    [depth][TERM_##term][has_b] = loop_##depth##_##term##_##has_b,
#define TERM_ENTRIES(depth) EACH_TERM(TERM_ENTRY, depth)
#define EXTREMES_ENTRY(depth) extremes_##depth,

const reduce_loops ISA_SYMBOL(fov_reduce_loops) = {
    .term = {EACH_REDUCED_DEPTH(TERM_ENTRIES) EACH_HAMMING_TERM(TERM_ENTRY)},
    .pooled_squares = {[FOV_U8] = {pooled_U8_0, pooled_U8_1},
                       [FOV_U16] = {pooled_U16_0, pooled_U16_1},
                       [FOV_S16] = {pooled_S16_0, pooled_S16_1}},
    .extremes = {EACH_REDUCED_DEPTH(EXTREMES_ENTRY)},
    .blank = {blank_8, blank_8, blank_16, blank_16, blank_32, blank_32, blank_64},
    .count_selected = count_selected,
};
