// The 40 planes of every level on a GPU.
#ifndef FOV_TOOLS_CASCADE_CELLS_PLANES_GPU_H
#define FOV_TOOLS_CASCADE_CELLS_PLANES_GPU_H

#include "tools/cascade/gpu/buffers.h"

typedef struct cell_planes {
    search_setup setup;
    cell_layout layout;
    int tile_count;
    fov_image halvings[MAX_HALVINGS];  // Views of `colours`, with a byte to spare in each pixel.
    fov_buffer *tiles, *taps, *colours, *sums, *channels, *planes;
} cell_planes;

// Takes zeroed planes, which need freeing even if this fails. Fills in a place for each level.
fov_status fov_planes_create(const search_setup *setup, cell_planes *planes, level_place *places);
void fov_planes_free(cell_planes *planes);

// Takes the plan's levels, and those places, on the device.
fov_status fov_planes_build(const cell_planes *planes, const search_job *job, fov_buffer *levels,
                            fov_buffer *places);

#endif
