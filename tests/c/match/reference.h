// Descriptors to match, and an exhaustive search that shares nothing with the library's.
#ifndef FOV_TESTS_MATCH_REFERENCE_H
#define FOV_TESTS_MATCH_REFERENCE_H

#include "harness/harness.h"

#define MOST_SETS 3

typedef enum population {
    UNIFORM,
    HEAVY_TIES,       // Few values, and so few distances.
    NEAR_DUPLICATES,  // A few rows, each with many copies that differ in their last bits.
    LARGE_OFFSET,     // Floats whose spread is tiny beside their size.
    MANY_MAGNITUDES,  // Most lie far outside any grid, or in one point of it.
    NOT_FINITE,       // Some NaN, infinities, and squares that overflow.
    TINY,             // Squares that are not normal floats.
    FEW_PITCHES,      // A few rows stretch the grid, and the rest differ by less than its rounding.
    POPULATIONS
} population;

// All in host memory. A mask without one has a width of 0.
typedef struct problem {
    fov_match_norm norm;
    fov_image query, train[MOST_SETS], masks[MOST_SETS];
    int sets;
} problem;

typedef struct neighbour {
    float distance;
    int32_t index;
} neighbour;

fov_image random_descriptors(test_case *t, population kind, uint64_t family, shape size);

int train_rows_of(const problem *given);

// Fills `found`, which has room for every train row, with the matches of one query, and counts
// them. At least the best `ranked` come first, in order.
int rank_rows(const problem *given, int image, int query, int ranked, neighbour *found);

// Or -1.
int nearest_query(const problem *given, int image, int index);

#endif
