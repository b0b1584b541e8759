// What the caller's options mean: how much work to do, and what is known of the camera.
#ifndef FOV_TOOLS_SUPERRES_SETTINGS_H
#define FOV_TOOLS_SUPERRES_SETTINGS_H

#include "tools/flow/estimator.h"

#include <foveal/superres.h>

#define SUPERRES_MAX_ROUNDS 8

typedef struct superres_settings {
    int scale;
    fov_channel_order order;
    int bits;    // Of u16 frames. 0 if not given.
    int radius;  // Frames on each side of the one being enlarged.
    int rounds, steps[SUPERRES_MAX_ROUNDS];
    int flow_passes;
    float phase;         // Where a frame's first pixel lies in the result.
    float prior_weight;  // For footage without noise.
    float tolerance;     // Scales the misfit that is allowed, and the prior that guards against it.
    fov_superres_blur blur;
    double sigma;
} superres_settings;

fov_status fov_superres_settings(const fov_superres_params *params, superres_settings *settings);

#endif
