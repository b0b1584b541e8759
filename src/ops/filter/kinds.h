// The choices that the host makes and that kernels are specialised by.
#ifndef FOV_OPS_FILTER_KINDS_H
#define FOV_OPS_FILTER_KINDS_H

#include "gpu/dialect.h"

// What becomes of a window.
#define KIND_SUM 0
#define KIND_LEAST 1
#define KIND_GREATEST 2
#define KIND_MEDIAN 3

// How a number becomes an element.
#define FINISH_KEEP 0  // It has the element's depth.
#define FINISH_SATURATE 1
#define FINISH_SCALE 2
#define FINISH_DIVIDE 3
#define FINISH_HIGH_BYTE 4   // 16 bits over 256.
#define FINISH_THIRD_BYTE 5  // 24 bits over 65536, where only the totals across have 16.

// What spares the multiplier, which is slow for integers.
#define WEIGHTS_ANY 0
#define WEIGHTS_MIRRORED 1  // Across.
#define WEIGHTS_ONES 2

// The numbers of a launch, as bits in the depth of the arithmetic.
typedef struct filter_numbers {
    uint32_t start[2];  // Of the last window. A sum before it starts at 0.
    uint32_t scale[2], delta[2];
} filter_numbers;

#define SMALL_MOST_TAPS 93  // Three masks of 31 bits say which of them count.

// small_filter.kernel's weights, as the bits of numbers without gaps: across and then down, or row
// after row.
typedef struct small_weights {
    uint32_t words[2 * SMALL_MOST_TAPS];
} small_weights;

// A tap of wide_filter.kernel.
typedef struct wide_tap {
    int16_t x, y;
    int32_t ends_run;
    uint32_t weight[2];  // A number's bits.
} wide_tap;

#define WIDE_ELEMENTS 8  // Of a thread, a warp apart.

#endif
