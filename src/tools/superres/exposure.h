// Brings a window's frames to the brightness of the one in hand.
//
// A camera's exposure drifts, and lamps flicker. The solver would explain frames that differ by a
// grey level or two with a fine grid, bright where one frame's pixels fall and dark at another's.
#ifndef FOV_TOOLS_SUPERRES_EXPOSURE_H
#define FOV_TOOLS_SUPERRES_EXPOSURE_H

#include "tools/stage/stage.h"
#include "tools/superres/window.h"

// Each has a layer for each slot.
typedef struct exposure {
    plane change;    // From the frame before, pixel by pixel, less the change in brightness.
    plane levelled;  // Luma at the brightness of the frame in hand.
} exposure;

exposure fov_exposure_plan(stage_runner *runner, const window *w);

// For the newest frame, which is in the window's slot, once its flow is known.
void fov_exposure_follow(const exposure *e, stage_runner *runner, const window *w);

// Puts `levelled` in the place of the window's luma.
void fov_exposure_level(const exposure *e, stage_runner *runner, window *w);

#endif
