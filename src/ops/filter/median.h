// The median of a 3x3 or 5x5 window, as a network of minima and maxima. The includer defines
// `ranked`, LESSER and GREATER. Steps whose results go unused compile to nothing.
//
// Each row is sorted once, and serves every window that holds it.
#ifndef FOV_OPS_FILTER_MEDIAN_H
#define FOV_OPS_FILTER_MEDIAN_H

#include "gpu/dialect.h"

#define LARGEST_MEDIAN 5

// Swapping the operands keeps both values when one is NaN.
#define ORDER(values, i, j)                                                                        \
    do {                                                                                           \
        const ranked first = (values)[i], second = (values)[j];                                    \
        (values)[i] = LESSER(first, second);                                                       \
        (values)[j] = GREATER(second, first);                                                      \
    } while (0)

DEVICE void sort_line(int depth, int size, ranked *values)
{
    if (size == 5) {
        ORDER(values, 0, 3);
        ORDER(values, 1, 4);
        ORDER(values, 0, 2);
        ORDER(values, 1, 3);
        ORDER(values, 0, 1);
        ORDER(values, 2, 4);
        ORDER(values, 1, 2);
        ORDER(values, 3, 4);
        ORDER(values, 2, 3);
    } else {
        ORDER(values, 0, 2);
        ORDER(values, 0, 1);
        ORDER(values, 1, 2);
    }
}

// ranks[r * size + y] is the pixel of rank r in row y. Once those of each rank are sorted too, the
// median is among the three diagonals that run against both orders.
DEVICE ranked median_of_sorted_rows(int depth, int size, ranked *ranks)
{
    ranked diagonal[LARGEST_MEDIAN];
    UNROLL
    for (int r = 0; r < size; r++) {
        sort_line(depth, size, ranks + r * size);
        diagonal[r] = ranks[r * size + size - 1 - r];
    }
    sort_line(depth, size, diagonal);
    if (size == 3)
        return diagonal[1];

    ranked last[3] = {GREATER(GREATER(ranks[3], ranks[7]), GREATER(ranks[11], ranks[15])),
                      diagonal[2],
                      LESSER(LESSER(ranks[9], ranks[13]), LESSER(ranks[17], ranks[21]))};
    sort_line(depth, 3, last);
    return last[1];
}

#endif
