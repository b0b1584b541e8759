#include "pointwise/reduce/loops.h"

#include "pointwise/reduce/terms.h"
#include "simd/bytes.h"

enum {
    CACHE_LINE = 64
};

INLINE void fetch_ahead(const term_operands *operands, bool has_b, int64_t offset, size_t bytes)
{
    UNROLL
    for (size_t line = 0; line < bytes; line += CACHE_LINE) {
        __builtin_prefetch(operands->ahead[0] + offset + line);
        if (has_b)
            __builtin_prefetch(operands->ahead[1] + offset + line);
    }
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

typedef uint16_t halves __attribute__((vector_size(sizeof(vi))));

// |a - b| of 16-bit elements.
INLINE vi gaps_of_halves(fov_depth depth, bool has_b, vi a, vi b)
{
    if (depth == FOV_U16 && !has_b)
        return a;
    typedef int16_t signed_halves __attribute__((vector_size(sizeof(vi))));
    const halves below = depth == FOV_U16 ? (halves)((halves)a < (halves)b)
                                          : (halves)((signed_halves)a < (signed_halves)b);
    return (vi)((((halves)a - (halves)b) ^ below) - below);
}

// Squares by bytes, which the instruction that multiplies and adds pairs takes without overflow.
// The sums are those of low * low, high * high, and low * high.
INLINE void add_squares(fov_depth depth, bool has_b, vi a, vi b, vi sums[3])
{
    if (depth != FOV_U8) {
        a = gaps_of_halves(depth, has_b, a, b);
        b = vi_set(0);
    }
    const vi low = (vi)(((halves)a & 255) - ((halves)b & 255));
    const vi high = (vi)(((halves)a >> 8) - ((halves)b >> 8));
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

// Narrows the range of keys of f32 by whole vectors, with the instructions that skip NaN
// themselves. Gives how many elements it took. If it finds none, no place holds the infinities that
// it leaves.
INLINE int range_of_floats(const float *a, const uint8_t *mask, int count, int32_t *low,
                           int32_t *high)
{
    enum {
        CHAINS = 4
    };
    vf least[CHAINS], greatest[CHAINS];
    for (int k = 0; k < CHAINS; k++)
        least[k] = vf_set(INFINITY), greatest[k] = vf_set(-INFINITY);
    int at = 0;
    for (; at + CHAINS * LANES <= count; at += CHAINS * LANES) {
        UNROLL
        for (int k = 0; k < CHAINS; k++) {
            vf value = vf_load(a + at + k * LANES);
            if (mask)  // All bits set are a NaN.
                value =
                    vf_from_bits(vi_from_bits(value) | (vi_load_u8(mask + at + k * LANES) == 0));
            least[k] = vf_min(value, least[k]);
            greatest[k] = vf_max(value, greatest[k]);
        }
    }
    float lows[LANES], highs[LANES];
    vf_store(lows, vf_min(vf_min(least[0], least[1]), vf_min(least[2], least[3])));
    vf_store(highs, vf_max(vf_max(greatest[0], greatest[1]), vf_max(greatest[2], greatest[3])));
    for (int i = 0; i < LANES; i++) {
        *low = MIN_OF(*low, key_5(lows[i]));
        *high = MAX_OF(*high, key_5(highs[i]));
    }
    return at;
}

enum {
    SEARCH_STEP = 256  // Elements that are tested together for a key.
};

// The keys' range comes first, and their places only if they beat what is known.
#define EXTREMES_LOOP(depth, lowest, highest)                                                      \
    INLINE bool holds_key_##depth(const TYPE_OF(depth) * a, const uint8_t *mask, int i,            \
                                  KEY_TYPE(depth) key)                                             \
    {                                                                                              \
        return (key_##depth(a[i]) == key) & (int)has_key_##depth(a[i]) & (!mask || mask[i]);       \
    }                                                                                              \
    INLINE void place_##depth(tally *best, int sign, KEY_TYPE(depth) key,                          \
                              const TYPE_OF(depth) * a, const uint8_t *mask, int64_t first,        \
                              int count)                                                           \
    {                                                                                              \
        if (sign * (int64_t)key <= best->low)                                                      \
            return;                                                                                \
        int at = 0;                                                                                \
        for (; at + SEARCH_STEP <= count; at += SEARCH_STEP) {                                     \
            KEY_TYPE(depth) found = 0;                                                             \
            for (int i = 0; i < SEARCH_STEP; i++)                                                  \
                found |= holds_key_##depth(a + at, mask ? mask + at : NULL, i, key);               \
            if (found)                                                                             \
                break;                                                                             \
        }                                                                                          \
        while (at < count && !holds_key_##depth(a, mask, at, key))                                 \
            at++;                                                                                  \
        if (at < count)                                                                            \
            *best = (tally){sign * (int64_t)key, first + at};                                      \
    }                                                                                              \
    INLINE void scan_##depth(tally *least, tally *greatest, const TYPE_OF(depth) * a,              \
                             const uint8_t *mask, int64_t first, int count)                        \
    {                                                                                              \
        typedef KEY_TYPE(depth) key_type;                                                          \
        key_type low = highest, high = lowest;                                                     \
        int32_t float_low = INT32_MAX, float_high = INT32_MIN;                                     \
        const int taken = (depth) == DEPTH_F32 ? range_of_floats((const float *)a, mask, count,    \
                                                                 &float_low, &float_high)          \
                                               : 0;                                                \
        if (taken)                                                                                 \
            low = (key_type)float_low, high = (key_type)float_high;                                \
        for (int i = taken; i < count; i++) {                                                      \
            const key_type key = key_##depth(a[i]);                                                \
            const key_type kept = (key_type)(0 - (has_key_##depth(a[i]) & (!mask || mask[i])));    \
            const key_type for_low = (key_type)((key & kept) | ((highest) & ~kept));               \
            const key_type for_high = (key_type)((key & kept) | ((lowest) & ~kept));               \
            low = for_low < low ? for_low : low;                                                   \
            high = for_high > high ? for_high : high;                                              \
        }                                                                                          \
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

EXTREMES_LOOP(0, 0, UINT8_MAX)
EXTREMES_LOOP(1, INT8_MIN, INT8_MAX)
EXTREMES_LOOP(2, 0, UINT16_MAX)
EXTREMES_LOOP(3, INT16_MIN, INT16_MAX)
EXTREMES_LOOP(4, INT32_MIN, INT32_MAX)
EXTREMES_LOOP(5, INT32_MIN, INT32_MAX)
EXTREMES_LOOP(6, -INT64_MAX, INT64_MAX)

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
