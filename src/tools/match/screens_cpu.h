// The CPU's screens, and the choice among them.
#ifndef FOV_MATCH_SCREENS_CPU_H
#define FOV_MATCH_SCREENS_CPU_H

#include "tools/match/metric.h"
#include "tools/match/nibbles_cpu.h"

typedef enum code_form {
    CODES_AS_THEY_ARE,
    CODES_FOR_PRODUCTS,
    CODES_WITH_PARITIES,
    CODES_IN_NIBBLES,
} code_form;

typedef struct cpu_screen {
    screen_function *run;
    code_form form;
    int levels;
    int panel_rows, unit_bytes;
    int fewest_queries;  // That repay the encoding of a train row.
} cpu_screen;

// A macro, because a step with a target attribute inlines only into a function that has it too.
#define DEFINE_SCREEN(attribute, name, add_step)                                                   \
    attribute static unsigned name(const cpu_strip *given)                                         \
    {                                                                                              \
        const cpu_strip strip = *given;                                                            \
        const int32_t *train = (const int32_t *)strip.panels;                                      \
        vi least[TILE_QUERIES], sums[TILE_QUERIES][TILE_VECTORS];                                  \
        FOR_EACH_OF (TILE_QUERIES, q)                                                              \
            least[q] = vi_set(INT32_MAX);                                                          \
        for (int row = 0; row < strip.rows; row += TILE_VECTORS * LANES) {                         \
            FOR_EACH_OF (TILE_QUERIES, q)                                                          \
                FOR_EACH_OF (TILE_VECTORS, v)                                                      \
                    sums[q][v] = vi_load(strip.terms + row + v * LANES);                           \
            int64_t at = 0;                                                                        \
            do {                                                                                   \
                FOR_EACH_OF (TILE_QUERIES, q)                                                      \
                    FOR_EACH_OF (TILE_VECTORS, v)                                                  \
                        sums[q][v] = add_step(                                                     \
                            sums[q][v], vi_load(train + v * LANES),                                \
                            vi_load(train + (TILE_VECTORS + v) * LANES),                           \
                            (const code_word *)(strip.queries + q * strip.code_bytes + at));       \
                train += 2 * TILE_VECTORS * LANES;                                                 \
            } while ((at += STEP_BYTES) < strip.code_bytes);                                       \
            FOR_EACH_OF (TILE_QUERIES, q)                                                          \
                FOR_EACH_OF (TILE_VECTORS, v) {                                                    \
                    vi_store(&strip.sums[q][row + v * LANES], sums[q][v]);                         \
                    least[q] = vi_min(least[q], sums[q][v]);                                       \
                }                                                                                  \
        }                                                                                          \
        unsigned queries = 0;                                                                      \
        FOR_EACH_OF (TILE_QUERIES, q)                                                              \
            queries |= (unsigned)(lanes_within(least[q], strip.limits[q]) != 0) << q;              \
        return queries;                                                                            \
    }

DEFINE_SCREEN(, screen_products, add_products)
DEFINE_SCREEN(, screen_gaps, add_gaps)
#ifdef WITH_BYTE_PRODUCTS
DEFINE_SCREEN(WITH_BYTE_PRODUCTS, screen_full_products, add_full_products)
#endif
#ifdef WITH_BIT_COUNTS
DEFINE_SCREEN(WITH_BIT_COUNTS, screen_bits, add_bits)
#endif

static cpu_screen screen_for(int norm)
{
    const int rows = TILE_VECTORS * LANES;
    if (norm == NORM_L1)
        return (cpu_screen){screen_gaps, CODES_AS_THEY_ARE, 255, rows, GAPS_TAKE_PAIRS ? 8 : 4, 8};
    if (norm == NORM_L2 || norm == NORM_L2SQR) {
#ifdef WITH_BYTE_PRODUCTS
        if (fov_isa_has(FOV_ISA_BYTE_PRODUCTS))
            return (cpu_screen){screen_full_products, CODES_FOR_PRODUCTS, 255, rows, 4, 8};
#endif
        return (cpu_screen){screen_products, CODES_FOR_PRODUCTS, 127, rows, 4, 8};
    }
#if HAS_BYTE_LOOKUP
#ifdef WITH_BIT_COUNTS
    if (norm == NORM_HAMMING && fov_isa_has(FOV_ISA_BIT_COUNTS))
        return (cpu_screen){screen_bits, CODES_AS_THEY_ARE, 0, rows, 4, 4};
#endif
    screen_function *run = norm == NORM_HAMMING ? screen_bits_by_table : screen_pairs_by_table;
    return (cpu_screen){run, CODES_IN_NIBBLES, 0, NIBBLE_ROWS, 1, 16};
#else
    const code_form form = norm == NORM_HAMMING ? CODES_AS_THEY_ARE : CODES_WITH_PARITIES;
    return (cpu_screen){screen_bits, form, 0, rows, 4, 6};
#endif
}

#endif
