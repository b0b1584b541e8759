// Screens for Hamming distances on x86 without an instruction that counts bits in vectors.
//
// Codes are nibbles. Each of the query's picks a table of its distances to all 16, so one lookup
// and one addition serve a row for each byte of a vector. A sum that stops at 255 is still a lower
// bound.
#ifndef FOV_MATCH_NIBBLES_CPU_H
#define FOV_MATCH_NIBBLES_CPU_H

#include "tools/match/strip_cpu.h"

enum {
    NIBBLE_VECTORS = 3,
    NIBBLE_ROWS = NIBBLE_VECTORS * 4 * LANES,
    // Near rows of up to this many nibbles differ in fewer than 255 bits. Longer rows are summed
    // in pieces of half as many.
    MOST_NIBBLES = 128,
};

#if HAS_BYTE_LOOKUP

#define SIXTEEN(X, n)                                                                              \
    X(n), X(n + 1), X(n + 2), X(n + 3), X(n + 4), X(n + 5), X(n + 6), X(n + 7), X(n + 8),          \
        X(n + 9), X(n + 10), X(n + 11), X(n + 12), X(n + 13), X(n + 14), X(n + 15)
#define TABLES(X)                                                                                  \
    SIXTEEN(X, 0), SIXTEEN(X, 16), SIXTEEN(X, 32), SIXTEEN(X, 48), SIXTEEN(X, 64), SIXTEEN(X, 80), \
        SIXTEEN(X, 96), SIXTEEN(X, 112), SIXTEEN(X, 128), SIXTEEN(X, 144), SIXTEEN(X, 160),        \
        SIXTEEN(X, 176), SIXTEEN(X, 192), SIXTEEN(X, 208), SIXTEEN(X, 224), SIXTEEN(X, 240)
#define DIFFERING(n, bits) ((((n) ^ (n) >> 4) & (bits)) != 0)
#define BITS_APART(n) (DIFFERING(n, 1) + DIFFERING(n, 2) + DIFFERING(n, 4) + DIFFERING(n, 8))
#define PAIRS_APART(n) (DIFFERING(n, 3) + DIFFERING(n, 12))

// The type that the intrinsics use inside. With any other, GCC keeps two copies of each sum.
typedef char byte_sums __attribute__((vector_size(4 * LANES), may_alias));

INLINE vx load_table(const uint8_t *table)
{
#if defined(FOV_FOR_AVX512)
    return _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)table));
#else
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
#endif
}

// Sums nibbles `first` to `end` of every row.
__attribute__((noinline)) static void look_up(const cpu_strip *given, const uint8_t *tables,
                                              int64_t first, int64_t end,
                                              uint8_t counts[TILE_QUERIES][STRIP_ROWS])
{
    const cpu_strip strip = *given;
    for (int row = 0; row < strip.rows; row += NIBBLE_ROWS) {
        const vx *train = (const vx *)(strip.panels + row * strip.code_bytes + first * NIBBLE_ROWS);
        byte_sums sums[TILE_QUERIES][NIBBLE_VECTORS] = {0};
        int64_t at = first;
        do {
            FOR_EACH_OF (TILE_QUERIES, q) {
                const vx table = load_table(tables + strip.queries[q * strip.code_bytes + at]);
                FOR_EACH_OF (NIBBLE_VECTORS, v) {
                    sums[q][v] = (byte_sums)X86(adds_epu8)((vx)sums[q][v],
                                                           X86(shuffle_epi8)(table, train[v]));
                    __asm__("" : "+v"(sums[q][v]));  // Or GCC 12 spills some of them.
                }
            }
            train += NIBBLE_VECTORS;
        } while (++at < end);
        FOR_EACH_OF (TILE_QUERIES, q)
            FOR_EACH_OF (NIBBLE_VECTORS, v)
                ((byte_sums *)&counts[q][row])[v] = sums[q][v];
    }
}

INLINE bool any_within(const uint8_t *counts, int rows, int32_t limit)
{
    vx least = X86(set1_epi8)(-1);
    for (int i = 0; i < rows; i += 4 * LANES)
        least = X86(min_epu8)(least, *(const vx *)(counts + i));
    const vx most = X86(set1_epi8)((char)MIN_OF(limit, 255));
    return limit >= 0 &&
           vi_any((vi)((byte_sums)X86(min_epu8)(least, most) == (byte_sums)least) != 0);
}

static unsigned screen_nibbles(const cpu_strip *strip, const uint8_t *tables)
{
    _Alignas(64) uint8_t counts[TILE_QUERIES][STRIP_ROWS];
    const int64_t nibbles = strip->code_bytes;
    const int64_t piece = nibbles <= MOST_NIBBLES ? nibbles : MOST_NIBBLES / 2;
    unsigned queries = 0;
    for (int64_t at = 0; at < nibbles; at += piece) {
        look_up(strip, tables, at, MIN_OF(at + piece, nibbles), counts);
        for (int q = 0; q < TILE_QUERIES; q++) {
            if (piece == nibbles && !any_within(counts[q], strip->rows, strip->limits[q]))
                continue;
            queries |= (unsigned)(strip->limits[q] >= 0) << q;
            int32_t *sums = strip->sums[q];
            for (int i = 0, rows = strip->rows; i < rows; i += LANES)
                vi_store(sums + i,
                         vi_load_u8(counts[q] + i) + (at ? vi_load(sums + i) : vi_set(0)));
        }
    }
    return queries;
}

static unsigned screen_bits_by_table(const cpu_strip *strip)
{
    static const uint8_t tables[] = {TABLES(BITS_APART)};
    return screen_nibbles(strip, tables);
}

static unsigned screen_pairs_by_table(const cpu_strip *strip)
{
    static const uint8_t tables[] = {TABLES(PAIRS_APART)};
    return screen_nibbles(strip, tables);
}

#endif
#endif
