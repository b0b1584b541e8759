// The ten channels of every level on the CPU, and the search in them.
//
//   pyramid.c        memory, tables, and the cut into tiles
//   channels_cpu.c   colours, and one tile's channels, from resizing to bytes in one pass
//   scan_cpu.c       one tile's 40 planes and its windows
#ifndef FOV_TOOLS_CASCADE_CELLS_PYRAMID_H
#define FOV_TOOLS_CASCADE_CELLS_PYRAMID_H

#include "core/isa.h"
#include "tools/cascade/cells/taps.h"
#include "tools/cascade/search.h"
#include "tools/cascade/workers.h"

enum {
    WIDEST_LANES = 16,
    TILE_CELLS = 176,  // The most along a row. A multiple of WIDEST_LANES.
    TILE_PIXELS = CELL * TILE_CELLS + 2 * CELL * WIDEST_LANES,
    SCAN_COLUMNS = 128,  // Windows of a tile.
    SCAN_ROWS = 64,
};

// Eight outputs take their taps from 16 bytes at a start. Each half of them has a shuffle that
// pairs its taps up, and their weights.
typedef struct row_taps {
    int32_t *starts;
    int32_t *picks[2], *weights[2];
} row_taps;

typedef struct pyramid_level {
    row_taps across;  // From PIXEL_HALO pixels before the level's first.
    cell_tap *down;
    // The channels lie row by row. Rows repeat their ends for a cell beyond the padding.
    int64_t offset;
    int pitch;
} pyramid_level;

// Cells or windows of a level.
typedef struct level_tile {
    int level, x, y, width, height;
} level_tile;

typedef struct tile_list {
    level_tile *tiles;
    int count;
} tile_list;

// A cell_tree for a tile's planes, whose bytes are less 128 so that they compare as signed.
typedef struct scan_tree {
    int32_t offsets[CELL_NODES], rejection;
    int8_t leaves[CELL_LEAVES], thresholds[CELL_NODES];
    int16_t short_rejection;
} scan_tree;

// One worker's rows.
typedef struct tile_rows {
    int16_t across[2][COLOURS][TILE_PIXELS];
    int16_t resized[2][COLOURS][TILE_PIXELS];
    int16_t column_sums[COLOURS][TILE_PIXELS];
    int16_t smooth[CELL + 2][COLOURS][TILE_PIXELS];
    int16_t cell_columns[COLOURS + BINS][TILE_PIXELS];
    int32_t sums[4][CHANNELS][TILE_CELLS + 2 * WIDEST_LANES];
    int32_t normalised[2][CHANNELS][TILE_CELLS + 2 * WIDEST_LANES];
    int32_t cell_column_sums[CHANNELS][TILE_CELLS + 2 * WIDEST_LANES];
} tile_rows;

typedef struct cell_pyramid {
    const cascade_plan *plan;
    fov_buffer *memory;
    fov_image halvings[MAX_HALVINGS];  // Batches of the three colours.
    pyramid_level levels[MAX_LEVELS];
    tile_list cell_tiles, window_tiles;
    scan_tree *trees;
    int scan_pitch;
    crew builders, scanners;
} cell_pyramid;

// Without a model it can be built, but not scanned. The plan must outlive it.
fov_status fov_cell_pyramid_create(const cascade_plan *plan, const fov_cascade *model,
                                   cell_pyramid **pyramid);
void fov_cell_pyramid_destroy(cell_pyramid *pyramid);

// Makes the channels of one image in host memory.
fov_status fov_cell_pyramid_build(cell_pyramid *pyramid, const fov_image *image,
                                  fov_channel_order order);

fov_status fov_cell_pyramid_scan(cell_pyramid *pyramid, const search_job *job, hit_list *hits);

// Writes a window's features, in the order in which fov_cascade_node numbers them.
void fov_cell_pyramid_window(const cell_pyramid *pyramid, int window, uint8_t *features);

// Where a channel's row has its first cell. Rows outside the level repeat its first or last.
static inline uint8_t *channel_row(const cell_pyramid *pyramid, int level, int y, int channel)
{
    const pyramid_level *stored = &pyramid->levels[level];
    const int64_t row = clamp_index(y, pyramid->plan->levels[level].cells_y);
    uint8_t *first = (uint8_t *)pyramid->memory->memory + stored->offset;
    return first + (row * CHANNELS + channel) * stored->pitch + pyramid->plan->pad_x + 1;
}

typedef void colour_row_fn(const uint8_t *pixels, int channels, bool red_first, int width,
                           uint8_t *const colours[COLOURS]);
typedef void channels_tile_fn(const cell_pyramid *pyramid, level_tile tile, tile_rows *rows);
typedef void scan_tile_fn(const cell_pyramid *pyramid, const search_job *job, level_tile tile,
                          worker *self);
ISA_DECLARE(colour_row_fn, fov_colour_row);
ISA_DECLARE(channels_tile_fn, fov_channels_tile);
ISA_DECLARE(scan_tile_fn, fov_scan_tile);

#endif
