// A round of the solver, once its weights are frozen.
#ifndef FOV_TOOLS_SUPERRES_DESCENT_H
#define FOV_TOOLS_SUPERRES_DESCENT_H

#include "tools/stage/stage.h"
#include "tools/superres/window.h"

// The CPU cuts the canvas into bands of rows, each with a layer of lines to work in.
typedef struct descent {
    int bands;
    plane lines;
} descent;

enum {
    DESCENT_TILE = 2048,  // Columns at a time. Long rows stream from memory best.
    DESCENT_HALO = 64,    // On each side: two blurs and the stencil, each in whole vectors.
    DESCENT_LINES = 2 * STAGE_MAX_RADIUS + 3 * STRIP + 7,
};

descent fov_descent_plan(stage_runner *runner, const window *w);

// Improves the estimate.
void fov_descend(const descent *plan, stage_runner *runner, window *w, const stage_taps *camera,
                 int steps);

// One step, from the estimate to the previous estimate's plane.
typedef void fused_step(const descent *plan, site memory, const window *w,
                        const stage_taps *camera);
ISA_DECLARE(fused_step, fov_step_cpu);

#endif
