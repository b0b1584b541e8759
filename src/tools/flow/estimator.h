// Dense Inverse Search between two frames, as stages in the caller's arena.
#ifndef FOV_TOOLS_FLOW_ESTIMATOR_H
#define FOV_TOOLS_FLOW_ESTIMATOR_H

#include "tools/flow/level.h"
#include "tools/stage/stage.h"

#define FLOW_MAX_SIDE 32768
#define FLOW_MAX_LEVELS 11

typedef struct flow_estimator {
    flow_level levels[FLOW_MAX_LEVELS];  // The finest first; its u and v hold the result.
    int level_count;
    int directions;  // 2 finds the flow back too.
    int passes;      // Of the search, at each level.
} flow_estimator;

// Lays out the planes.
void fov_flow_plan(flow_estimator *flow, stage_runner *runner, int width, int height,
                   int directions, int passes);

// Replaces frame 0 or 1 by the luma of an image on the runner's device.
void fov_flow_load(const flow_estimator *flow, stage_runner *runner, int frame,
                   const fov_image *image, fov_channel_order order);

// Finds the flow from frame 0 or 1 to the other.
void fov_flow_estimate(const flow_estimator *flow, stage_runner *runner, int from);

// Writes the first direction to an f32 image of two channels on the runner's device.
void fov_flow_store(const flow_estimator *flow, stage_runner *runner, const fov_image *image);

// The checks of a frame whose luma is wanted.
fov_status fov_flow_check_frame(const fov_image *image, const char *name, int max_side);

#endif
