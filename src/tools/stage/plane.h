// What the host and a stage's code both know: planes, domains and filter taps.
#ifndef FOV_TOOLS_STAGE_PLANE_H
#define FOV_TOOLS_STAGE_PLANE_H

#include "gpu/dialect.h"

#define STAGE_MAX_RADIUS 16
#define PLANE_ALIGNMENT 32  // Of rows, in elements: whole vectors and whole GPU cache lines.

// Layers of 32-bit elements in a tool's arena, in which all three numbers are counted. The row
// above and the row below each layer, with their corners, stay zero and may be read.
typedef struct plane {
    int64_t start;
    int32_t stride;
    int32_t layer_size;  // 0 if all layers of a domain share one.
} plane;

DEVICE plane layer_of(plane all, int layer)
{
    all.start += (int64_t)layer * all.layer_size;
    all.layer_size = 0;
    return all;
}

// The same elements, with (x, y) as the origin.
DEVICE plane shifted(plane whole, int x, int y)
{
    whole.start += y * whole.stride + x;
    return whole;
}

typedef struct stage_domain {
    int32_t width, height, layers;
} stage_domain;

// One half of a symmetric filter, from the centre outwards.
typedef struct stage_taps {
    int32_t radius;
    float at[STAGE_MAX_RADIUS + 1];
} stage_taps;

// Across a row, the taps from this one outwards have a sum of their own, which is added last. A
// CPU would wait on a single chain of additions.
#define OUTER_TAP 4

// Where a stage's function is to work.
typedef struct site {
    GLOBAL float *arena;
    GLOBAL uint8_t *pixels;  // The buffer of the one image that a stage may read or write.
    int x, y, layer;
} site;

#define STRIP 4  // Rows that are filtered at once, and share most of their loads.

// A GPU group filters a tile of this size, which needs at most 32 KB of local memory.
#define TILE_WIDTH(planes, radius) ((planes) == 1 && (radius) <= 9 ? 64 : 32)
#define TILE_HEIGHT(planes) ((planes) > 4 ? 24 : 32)
#define GROUP_WIDTH 32
#define GROUP_HEIGHT 8
#define ITEM_GROUP_HEIGHT 2  // Items are few and slow, so small groups spread them better.

#endif
