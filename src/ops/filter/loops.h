// The CPU's loops over a line of a filter. Counts are of elements, and multiples of BLOCK.
#ifndef FOV_OPS_FILTER_LOOPS_H
#define FOV_OPS_FILTER_LOOPS_H

#include "ops/filter/filter.h"
#include "pointwise/loops.h"

typedef struct line_taps {
    int count;
    const any_number *weights;
    any_number start;
    // For a loop that finishes its sums. Floats become fma(sum, scale, delta), and 16-bit sums
    // sum * scale >> 16 >> shift.
    any_number scale, delta;
    int shift;
    const uint8_t **lines;  // Where each tap's values begin.
    // Memory that will be needed soon, with elements of this size, which may be 0. Fetching it bit
    // by bit hides the wait behind the arithmetic.
    const uint8_t *ahead;
    int64_t ahead_size;
    // The same in dst, for a loop that is a whole filter. May be NULL.
    const uint8_t *result_ahead;
} line_taps;

typedef void tap_loop(uint8_t *out, const line_taps *taps, int64_t count);
// May change the numbers.
typedef void finish_loop(uint8_t *out, uint8_t *numbers, const filter_plan *plan, int64_t count);

// By the depth of the numbers.
typedef struct filter_loops {
    // KIND_MEDIAN's takes nine pixels, or five sorted lines.
    tap_loop *of_kind[KIND_MEDIAN + 1][FOV_F64 + 1];
    tap_loop *sort[FOV_F64 + 1];  // Writes a line for each rank, one after the other.
    // For numbers twice the size of the image's elements, by its depth: straight from it, and
    // straight into it. Integers are divided on their way in, and floats scaled.
    tap_loop *sum_of_source[FOV_F32 + 1], *sum_to_result[FOV_F32 + 1];
    tap_loop *round_to_bytes;  // The same from floats.
    // These two take each tap of the first half with its like in the second, and its weight holds
    // both. An odd one in the middle goes alone.
    tap_loop *sum_of_byte_pairs;
    tap_loop *sum_widely;  // plan_widens' last window, from totals less 2^15 straight to bytes.
    tap_loop *smallest_gaussian;  // [1 2 1] both ways, from nine taps of bytes to bytes.
    finish_loop *finish;
} filter_loops;

ISA_DECLARE(const filter_loops, fov_filter_loops);

#endif
