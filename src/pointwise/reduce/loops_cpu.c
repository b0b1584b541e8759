#include "pointwise/reduce/loops.h"

#include "pointwise/reduce/terms.h"
#include "simd/simd.h"

// Adds in `narrow`, which has more lanes, for as many rows of `width` as cannot overflow it.
#define ADD_INTEGERS(depth, narrow, width, safe_rows)                                              \
    for (int64_t left = rounds * (ROUND / (width)); left > 0; left -= (safe_rows)) {               \
        narrow partial[width] = {0};                                                               \
        for (int64_t rows = MIN_OF(left, safe_rows); rows > 0; rows--, a += (width), b += (width)) \
            for (int i = 0; i < (width); i++)                                                      \
                partial[i] += (narrow)integer_term_##depth(term, a[i], has_b ? b[i] : 0);          \
        for (int start = 0; start < (width); start += COLUMNS)                                     \
            for (int i = 0; i < COLUMNS; i++)                                                      \
                sums->integers[i] += partial[start + i];                                           \
    }

#define ADD_REALS(depth)                                                                           \
    {                                                                                              \
        double partial[COLUMNS];                                                                   \
        memcpy(partial, sums->reals, sizeof partial);                                              \
        for (int64_t at = 0; at < rounds * ROUND; at += COLUMNS)                                   \
            for (int i = 0; i < COLUMNS; i++)                                                      \
                partial[i] += real_term_##depth(term, a[at + i], has_b ? b[at + i] : 0);           \
        memcpy(sums->reals, partial, sizeof partial);                                              \
    }

#define FIND_PEAK(depth)                                                                           \
    {                                                                                              \
        PEAK_TYPE(depth) peak = (PEAK_TYPE(depth))sums->integers[0];                               \
        for (int64_t i = 0; i < rounds * ROUND; i++) {                                             \
            const PEAK_TYPE(depth) key = peak_##depth(a[i], has_b ? b[i] : 0);                     \
            peak = key > peak ? key : peak;                                                        \
        }                                                                                          \
        sums->integers[0] = (int64_t)peak;                                                         \
    }

#define TERM_BODY(depth)                                                                           \
    INLINE void accumulate_##depth(int term, bool has_b, column_sums *sums,                        \
                                   const TYPE_OF(depth) * a, const TYPE_OF(depth) * b,             \
                                   int64_t rounds)                                                 \
    {                                                                                              \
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
    static void loop_##depth##_##term##_##has_b(column_sums *sums, const void *a, const void *b,   \
                                                int64_t rounds)                                    \
    {                                                                                              \
        accumulate_##depth(TERM_##term, has_b, sums, a, (has_b) ? b : a, rounds);                  \
    }

enum {
    SEARCH_STEP = 256  // Elements that are tested together for a key.
};

// The keys' range comes first, and their places only if they beat what is known.
#define EXTREMES_LOOP(depth, lowest, highest)                                                      \
    INLINE bool holds_key_##depth(const TYPE_OF(depth) * a, const uint8_t *mask, int i,            \
                                  KEY_TYPE(depth) key)                                             \
    {                                                                                              \
        return (key_##depth(a[i]) == key) & has_key_##depth(a[i]) & (!mask || mask[i]);            \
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
        for (int i = 0; i < count; i++) {                                                          \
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
    .extremes = {EACH_REDUCED_DEPTH(EXTREMES_ENTRY)},
    .blank = {blank_8, blank_8, blank_16, blank_16, blank_32, blank_32, blank_64},
    .count_selected = count_selected,
};
