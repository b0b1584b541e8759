// The CPU's loops for reductions.
//
// Elements are added into COLUMNS running sums by their number, with no regard to channels. That is
// a multiple of every channel count that is kept apart and of every vector's width, so a column
// holds one channel, the loops vectorise, and floats add in one order on every instruction set.
#ifndef FOV_POINTWISE_REDUCE_LOOPS_H
#define FOV_POINTWISE_REDUCE_LOOPS_H

#include "core/isa.h"
#include "pointwise/reduce/recipe.h"

enum {
    COLUMNS = 48,
    ROUND = 4 * COLUMNS,  // Elements that a loop takes at a time. Zeros may fill the last round.
};

// A peak is in the first integer.
typedef union column_sums {
    int64_t integers[COLUMNS];
    double reals[COLUMNS];
} column_sums;

typedef struct term_operands {
    const uint8_t *a, *b;
    // What the loop asks the cache for as it goes, at the pace of a. A pass over elements that are
    // already near would otherwise leave memory idle.
    const uint8_t *ahead[2];
} term_operands;

typedef void term_loop(column_sums *sums, const term_operands *operands, int64_t rounds);

// Updates the least and the greatest. A place is `first` plus an element's index. The mask may be
// NULL, and else has a byte for each element.
typedef void extremes_loop(tally *least, tally *greatest, const void *a, const uint8_t *mask,
                           int64_t first, int count);

// Copies elements, with zeros where the mask's byte is 0.
typedef void blank_loop(void *out, const void *in, const uint8_t *mask, int count);

typedef struct reduce_loops {
    term_loop *term[DEPTH_F64 + 1][TERM_PEAK + 1][2];  // Without b, and with it.
    term_loop *pooled_squares[DEPTH_F64 + 1][2];  // Faster, but they mix the columns. May be NULL.
    extremes_loop *extremes[DEPTH_F64 + 1];
    blank_loop *blank[DEPTH_F64 + 1];
    int (*count_selected)(const uint8_t *mask, int count);
} reduce_loops;

ISA_DECLARE(const reduce_loops, fov_reduce_loops);

#endif
