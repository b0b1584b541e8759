// The CPU's loops over a line of a filter. Counts are of elements, and multiples of BLOCK.
#ifndef FOV_OPS_FILTER_LOOPS_H
#define FOV_OPS_FILTER_LOOPS_H

#include "ops/filter/filter.h"
#include "pointwise/loops.h"

typedef struct line_taps {
    int count;
    const uint8_t **lines;  // Where each tap's values begin.
    const any_number *weights;
    any_number start;
    uint32_t divisor;
    // Memory that will be needed soon, with elements of this size, which may be 0. Fetching it bit
    // by bit hides the wait behind the arithmetic.
    const uint8_t *ahead;
    int64_t ahead_size;
} line_taps;

typedef void tap_loop(uint8_t *out, const line_taps *taps, int64_t count);
// May change the numbers.
typedef void finish_loop(uint8_t *out, uint8_t *numbers, const filter_plan *plan, int64_t count);

// By the depth of the numbers.
typedef struct filter_loops {
    // KIND_MEDIAN's takes nine pixels, or five sorted lines.
    tap_loop *of_kind[KIND_MEDIAN + 1][FOV_F64 + 1];
    tap_loop *sort[FOV_F64 + 1];  // Writes a line for each rank, one after the other.
    // By the image's depth, for numbers twice its size: straight from it, and straight into it.
    tap_loop *sum_of_source[FOV_U16 + 1], *sum_and_divide[FOV_U16 + 1];
    tap_loop *sum_widely;  // plan_widens' last window, from totals less 2^15 straight to bytes.
    tap_loop *smallest_gaussian;  // [1 2 1] both ways, from nine taps of bytes to bytes.
    finish_loop *finish;
} filter_loops;

ISA_DECLARE(const filter_loops, fov_filter_loops);

#endif
