// The bilinear taps from a halving to a level: those of fov_resize, for a pass that goes on to make
// channels without storing the level.
#ifndef FOV_TOOLS_CASCADE_CELLS_TAPS_H
#define FOV_TOOLS_CASCADE_CELLS_TAPS_H

#include "tools/cascade/cells/features.h"
#include "tools/cascade/plan.h"

// One for each pixel of a level's side, and PIXEL_HALO more at both ends that repeat the edge.
static inline int tap_count(int cells)
{
    return CELL * cells + 2 * PIXEL_HALO;
}

fov_status fov_level_taps(const cascade_plan *plan, int level, bool down, cell_tap *taps);

#endif
