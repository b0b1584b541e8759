// The order of additions, which the CPU and the GPUs both follow. It goes down and then across.
//
// Down: rows come in bands. A column's sum is the sum of the totals of the bands above, taken in
// turn, plus that of this band's rows so far, taken in turn.
// Across: those sums come in runs. A result is the sum of the totals of the runs to the left, taken
// in turn, plus that of this run so far, taken as the tree below.
#ifndef FOV_OPS_INTEGRAL_ORDER_H
#define FOV_OPS_INTEGRAL_ORDER_H

#include "gpu/dialect.h"

#define BAND_ROWS 16
#define RUN_PIXELS 16

// Sklansky's scan. For each span of 1, 2, 4 and 8 in turn, an element whose index has that bit adds
// the last of the span before its own.
#define ADDS_AT_SPAN(index, span) ((index) & (span))
#define PARTNER_AT_SPAN(index, span) (((index) & -(span)) - 1)

#if ON_GPU
#define UNROLL_FULLY UNROLL
#else
#define UNROLL_FULLY _Pragma("GCC unroll 16")
#endif

#define SCAN_RUN(run)                                                                              \
    UNROLL_FULLY for (int level = 0; level < 4; level++)                                           \
        UNROLL_FULLY for (int at_ = 0; at_ < RUN_PIXELS; at_++) if (ADDS_AT_SPAN(at_, 1 << level)) \
            run[at_] += run[PARTNER_AT_SPAN(at_, 1 << level)];

#define INTEGRAL_THREADS 256

typedef struct integral_shape {
    int32_t width, height, channels, batch;  // Of the source.
    int32_t bands;
} integral_shape;

#endif
