// What the host tells the kernels. A group takes a tile of cells or pixels, and its z is the image.
#ifndef FOV_TOOLS_CASCADE_GPU_LAYOUT_H
#define FOV_TOOLS_CASCADE_GPU_LAYOUT_H

#include "tools/cascade/level.h"

#define TILE_X 32
#define TILE_Y 8
#define TILE_THREADS (TILE_X * TILE_Y)
#define RUN 32  // Trees at a time for one window, and the threads of the group that takes it.

#define PACK_TILE(level, x, y) ((uint32_t)(level) << 24 | (uint32_t)(y) << 12 | (uint32_t)(x))
#define TILE_LEVEL(tile) ((int)((tile) >> 24))
#define TILE_LEFT(tile) ((int)((tile)&4095) * TILE_X)
#define TILE_TOP(tile) ((int)((tile) >> 12 & 4095) * TILE_Y)

typedef struct gpu_pixels {
    gpu_view view;
    int32_t width, height, channels;
    int32_t red, green, blue;  // Where each is in a pixel.
} gpu_pixels;

// Where a level's arrays begin for the first image, and how long an image's are, in elements.
typedef struct level_place {
    int64_t source, source_size;
    int64_t cells, planes;
    int32_t source_width, across, down;  // The last two in the taps.
    int32_t pitch;                       // Of the planes.
} level_place;

typedef struct cell_layout {
    int64_t cells, planes;  // Of an image.
    int32_t pad_x, pad_y;
} cell_layout;

typedef struct survivor {
    int32_t window, score;
} survivor;

typedef struct scan_shape {
    gpu_view roi;
    int64_t features;               // Of an image, in elements.
    int32_t roi_width, roi_height;  // 0 without one.
    int32_t level_count, windows;
    int32_t first_trees;  // Those that a lone thread takes.
    int32_t capacity;     // Survivors and hits of an image.
    int32_t least_score, first_index, batch, suppress;
} scan_shape;

// The results are counts, and then the hits that are kept.
#define KEPT_COUNT 0
#define SURVIVOR_COUNT(index) (1 + 2 * (index))
#define HIT_COUNT(index) (2 + 2 * (index))
#define COUNTS(batch) (1 + 2 * (batch))

#endif
