// The arithmetic of our features that the CPU and the GPU share. docs/detection.md has the method.
// All that is done for each pixel of a level fits in 16 bits.
#ifndef FOV_TOOLS_CASCADE_CELLS_FEATURES_H
#define FOV_TOOLS_CASCADE_CELLS_FEATURES_H

#include "tools/cascade/tree.h"

// The channels are the colours, the gradient's size and its bins, in that order. Each gives
// FILTERS adjacent planes.
#define COLOURS 3
#define MAGNITUDE COLOURS
#define BINS 6
#define FILTERS 4

#define PIXEL_HALO 2           // One pixel to smooth, and one for the gradient.
#define ROOT_3_FRACTION 47975  // In 16 bits.
#define SMOOTH_CELLS_SHIFT 12  // 16 pixels, each smoothed by 16, and the cells smoothed by 16.

// Aligned, so that a GPU loads it at once.
typedef struct __attribute__((aligned(8))) cell_tap {
    uint16_t first, second;
    int16_t first_weight, second_weight;
} cell_tap;

DEVICE int saturate_byte(int value)
{
    return value < 0 ? 0 : value < 255 ? value : 255;
}

// A channel's planes at the middle of nine cells, given row by row.
DEVICE int filter_cells(int filter, const int *cells)
{
    if (filter == 0)
        return cells[4];
    if (filter < 3)
        return saturate_byte(128 + (filter == 1 ? cells[5] - cells[3] : cells[7] - cells[1]));
    return (((cells[0] + cells[2] + 1) >> 1) + ((cells[6] + cells[8] + 1) >> 1) + 1) >> 1;
}

#endif
