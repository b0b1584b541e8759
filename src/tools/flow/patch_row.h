// A row of a patch, with the arithmetic operators: a vector on the CPU, registers on a GPU.
#ifndef FOV_TOOLS_FLOW_PATCH_ROW_H
#define FOV_TOOLS_FLOW_PATCH_ROW_H

#include "tools/flow/level.h"

#if defined(__CUDACC_RTC__)

struct patch_row {
    float at[PATCH];
};

#define EACH_IN_ROW(value)                                                                         \
    {                                                                                              \
        patch_row row;                                                                             \
        UNROLL                                                                                     \
        for (int i = 0; i < PATCH; i++)                                                            \
            row.at[i] = value;                                                                     \
        return row;                                                                                \
    }

// clang-format off
DEVICE patch_row operator+(patch_row a, patch_row b) EACH_IN_ROW(a.at[i] + b.at[i])
DEVICE patch_row operator-(patch_row a, patch_row b) EACH_IN_ROW(a.at[i] - b.at[i])
DEVICE patch_row operator*(patch_row a, patch_row b) EACH_IN_ROW(a.at[i] * b.at[i])
DEVICE patch_row operator*(patch_row a, float b) EACH_IN_ROW(a.at[i] * b)
DEVICE patch_row load_row(const float *from) EACH_IN_ROW(from[i])
// clang-format on
#define IN_ROW(row, i) (row).at[i]

#elif ON_GPU

typedef float8 patch_row;
#define load_row(from) vload8(0, from)
#define IN_ROW(row, i) (row).s##i

#else

typedef float patch_row __attribute__((vector_size(4 * PATCH), aligned(4)));
#define load_row(from) (*(const patch_row *)(from))

#endif

        DEVICE float row_sum(patch_row row)
{
#if ON_GPU
    return ((IN_ROW(row, 0) + IN_ROW(row, 4)) + (IN_ROW(row, 2) + IN_ROW(row, 6))) +
           ((IN_ROW(row, 1) + IN_ROW(row, 5)) + (IN_ROW(row, 3) + IN_ROW(row, 7)));
#else
    // The same order, in three additions.
    typedef float half_row __attribute__((vector_size(2 * PATCH)));
    half_row half =
        (half_row){row[0], row[1], row[2], row[3]} + (half_row){row[4], row[5], row[6], row[7]};
    half += (half_row){half[2], half[3], half[2], half[3]};
    return half[0] + half[1];
#endif
}

#endif
