// A kernel's samples whose taps are all in memory. TAP_SPACE says which memory, and TOGETHER of how
// many samples the loads are in flight at once.
#ifndef FOV_OPS_WARP_TAPS_GPU_H
#define FOV_OPS_WARP_TAPS_GPU_H

#include "gpu/packed.h"
#include "ops/warp/elements_gpu.h"

// Several bytes are read as the aligned words around them.
#define IN_WORDS (IS_U8 && CHANNELS * TAPS > 2)
#define IS_SKEWED (!ALIGNED || CHANNELS != 4)
#define ROW_LOADS                                                                                  \
    (IN_WORDS * ((CHANNELS * TAPS + 3 + 3 * IS_SKEWED) / 4) + !IN_WORDS * TAPS * WIDTH)

typedef struct tap_grid {
    TAP_SPACE const uint8_t *base;  // Aligned to a word if the taps are read IN_WORDS.
    int row_stride, step;
} tap_grid;

// As loaded. Fetching is apart from blending, so that several pixels' loads can be in flight.
typedef struct fetched {
    result rows[TAPS][ROW_LOADS + 1];
    int offset;
} fetched;

// `offset` leads to the first tap.
DEVICE void fetch_taps(tap_grid grid, int offset, fetched *taps)
{
    taps->offset = offset;
    UNROLL
    for (int row = 0; row < TAPS; row++) {
        const int first = offset + row * grid.row_stride;
        const int word = ALIGNED ? (offset >> 2) + row * (grid.row_stride >> 2) : first >> 2;
        UNROLL
        for (int i = 0; i < ROW_LOADS; i++) {
#if IN_WORDS
            taps->rows[row][i] = ((TAP_SPACE const uint32_t *)grid.base + word)[i];
#else
            taps->rows[row][i] =
                ((TAP_SPACE const element *)(grid.base + first + i / WIDTH * grid.step))[i % WIDTH];
#endif
        }
        taps->rows[row][ROW_LOADS] = 0;
    }
}

#if IN_WORDS
DEVICE uint32_t word_of_taps(tap_grid grid, const fetched *taps, int row, int i)
{
    const int skew = !IS_SKEWED ? 0 : ALIGNED ? taps->offset : taps->offset + row * grid.row_stride;
    return bytes_from(taps->rows[row][i], taps->rows[row][i + 1], skew);
}
#define tap_at(grid, taps, row, i) byte_of(word_of_taps(grid, taps, row, (i) / 4), (i) % 4)
#else
#define tap_at(grid, taps, row, i) (taps)->rows[row][i]
#endif

DEVICE void add_taps(const tap_weights *weights, int row, const result *taps, real *sums)
{
    UNROLL
    for (int c = 0; c < WIDTH; c++) {
        real values[MOST_TAPS];
        UNROLL
        for (int tap = 0; tap < TAPS; tap++)
            values[tap] = tap_of(taps[tap * WIDTH + c]);
        sums[c] = add_row(FILTER, IS_U8, weights, row, values, TAP_GAIN, sums[c]);
    }
}

DEVICE void blend_taps(tap_grid grid, const fetched *taps, GLOBAL const float *table, float past_x,
                       float past_y, result *results)
{
    tap_weights weights;
    if (FILTER != FILTER_PICK)
        weigh(FILTER, IS_U8, table, past_x, past_y, &weights);
    real sums[WIDTH] = {0};
    UNROLL
    for (int row = 0; row < TAPS; row++) {
        result line[TAPS * WIDTH];
        UNROLL
        for (int i = 0; i < TAPS * WIDTH; i++)
            line[i] = tap_at(grid, taps, row, i);
        if (FILTER != FILTER_PICK)
            add_taps(&weights, row, line, sums);
        UNROLL
        for (int c = 0; c < WIDTH; c++)
            results[c] = FILTER == FILTER_PICK ? line[c] : finish(sums[c]);
    }
}

// From this x on, a float's fraction has at most 15 bits. Blending two bytes by it is then exact,
// and one instruction on integers does it. Devices that are no GPUs take this way so that it is
// tested.
#define COARSE_X 256

#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 610
#define HAS_COARSE (IN_WORDS && FILTER == FILTER_LERP)
#define weigh_pair(weights, bytes, upper)                                                          \
    ((upper) ? __dp2a_hi(weights, bytes, 0U) : __dp2a_lo(weights, bytes, 0U))
#else
#define HAS_COARSE (IN_WORDS && FILTER == FILTER_LERP && !FOR_REAL_GPU)
#define weigh_pair(weights, bytes, upper)                                                          \
    (((weights)&0xffff) * byte_of(bytes, 2 * (upper)) +                                            \
     ((weights) >> 16) * byte_of(bytes, 2 * (upper) + 1))
#endif

// `shifted_x` is COARSE_X and the fraction of x, which is in its low bits.
DEVICE void blend_coarse(tap_grid grid, const fetched *taps, float shifted_x, float past_y,
                         result *results)
{
#if HAS_COARSE
    const uint32_t past_x = (uint32_t)(bits_from_float(shifted_x) - bits_from_float(COARSE_X));
    const uint32_t across = past_x * 0xffff + 0x8000;
    tap_weights down;
    down.x[0] = past_y;
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        real lines[2];
        UNROLL
        for (int row = 0; row < 2; row++) {
            const uint32_t pairs = pick_bytes(word_of_taps(grid, taps, row, 0),
                                              word_of_taps(grid, taps, row, CHANNELS > 2),
                                              0x1100 + CHANNELS * 0x1010 + c / 2 * 0x2222);
            lines[row] = tap_of(weigh_pair(across, pairs, c % 2));
        }
        results[c] = finish(add_row(FILTER_LERP, true, &down, 0, lines, TAP_GAIN / 0x8000, 0));
    }
#endif
}

// The whole part of a position under 2^22, plus ROUNDER.
DEVICE position whole_of(position at)
{
    const position whole = {FILTER == FILTER_PICK ? at.x + ROUNDER : add_rounder_down(at.x),
                            FILTER == FILTER_PICK ? at.y + ROUNDER : add_rounder_down(at.y)};
    return whole;
}

DEVICE void sample_as(bool is_coarse, tap_grid grid, uint32_t origin, GLOBAL const float *table,
                      const position *at, result *results)
{
    const uint32_t stride = (uint32_t)grid.row_stride, step = (uint32_t)grid.step;
    origin -= (ROUNDER_BITS + TAPS_BEFORE(FILTER)) * (stride + step);
    UNROLL
    for (int first = 0; first < COUNT; first += TOGETHER) {
        fetched taps[TOGETHER];
        UNROLL
        for (int i = 0; i < TOGETHER; i++) {
            const position whole = whole_of(at[first + i]);
            fetch_taps(grid,
                       (int)((uint32_t)bits_from_float(whole.y) * stride +
                             ((uint32_t)bits_from_float(whole.x) * step + origin)),
                       &taps[i]);
        }
        UNROLL
        for (int i = 0; i < TOGETHER; i++) {
            const position exact = at[first + i], whole = whole_of(exact);
            const float past_y = exact.y - (whole.y - ROUNDER);
            result *to = results + (first + i) * WIDTH;
            if (is_coarse)
                blend_coarse(grid, &taps[i], exact.x - (whole.x - (ROUNDER + COARSE_X)), past_y,
                             to);
            else
                blend_taps(grid, &taps[i], table, exact.x - (whole.x - ROUNDER), past_y, to);
        }
    }
}

// Samples COUNT positions whose taps are all in the grid. Its pixel (0, 0) is at `origin`.
DEVICE void sample_grid(tap_grid grid, uint32_t origin, GLOBAL const float *table,
                        const position *at, float least_x, result *results)
{
    if (HAS_COARSE && (ON_GRID || least_x >= COARSE_X))
        sample_as(true, grid, origin, table, at, results);
    else
        sample_as(false, grid, origin, table, at, results);
}

#endif
