// How a GPU's kernels pass work to each other.
//
// Codes lie in steps of STEP_BYTES: the first step of every row, then the second, and so on. Train
// rows are dealt in turn to the CELLS cells of a span. For each query and cell the screen keeps
// only the two least marks. A mark is a distance of codes, less the query's own term, above the
// row's place in its cell.
#ifndef FOV_MATCH_CELLS_H
#define FOV_MATCH_CELLS_H

#include "tools/match/lists.h"

#define STEP_BYTES 32
#define STEP_WORDS 8
#define CELLS 4
#define PLACE_BITS 6
#define PLACES (1 << PLACE_BITS)
#define FEWEST_PLACES 8
#define NO_MARK 0x7fffffff
#define MARK_CEILING (1 << (31 - PLACE_BITS))

#define SCREEN_THREADS 128
#define SCREEN_QUERIES 256  // Of a group.
#define CODE_THREADS 256
#define RESOLVE_THREADS 32
#define LIST_THREADS 64

// What the screen adds up. The first two give a distance as own terms less twice the sum.
#define SCREEN_PRODUCTS 0
#define SCREEN_BITS 1
#define SCREEN_GAPS 2

typedef struct match_rows {
    int64_t offset, stride;
    int32_t count;
    int32_t padded;  // Rows of codes: whole groups of queries, or whole spans.
} match_rows;

// Some queries against some train rows.
typedef struct match_block {
    match_rows queries, train;
    int64_t mask_offset, mask_query_step, mask_row_step;
    int64_t first_list;
    int32_t first_index, has_mask;
    int32_t steps;
    int32_t places;  // Rows of a cell: a power of two.
} match_block;

DEVICE int row_in_cell(int places, int cell, int place)
{
    return (cell - cell % CELLS) * places + cell % CELLS + place * CELLS;
}

#endif
