// What is known of the shot in hand, and the camera and prior that follow from it.
//
// A shot is probed at its first frame and at each multiple of PROBE_SPACING. Only its last
// PROBES_KEPT probes count, and a probe looks only ahead. So a run that starts at a multiple of
// PROBE_SPACING gives the bytes of a whole run from its PROBES_KEPT-th probe on.
#ifndef FOV_TOOLS_SUPERRES_SHOT_H
#define FOV_TOOLS_SUPERRES_SHOT_H

#include "tools/superres/settings.h"
#include "tools/superres/surveyor.h"

#define PROBE_SPACING 32
#define PROBES_KEPT 3

// Where a run must start for this result, and those after it, to be a whole run's.
static inline int64_t lead_in_start(int64_t result)
{
    return MAX_OF(result / PROBE_SPACING - (PROBES_KEPT - 1), 0) * PROBE_SPACING;
}

// NaN where the frames do not tell.
typedef struct probe {
    softness blur;
    double noise;
    double stillness;  // The share of the picture that does not move.
} probe;

// Finer steps than any estimate has, which hide the last bits of a platform's logarithm.
static inline double rounded(double value, double steps)
{
    return round(value * steps) / steps;
}

typedef struct shot {
    int64_t first_frame;
    probe probes[PROBES_KEPT];  // The latest first.
} shot;

shot fov_shot_start(int64_t first_frame);

void fov_shot_add(shot *current, probe latest);

typedef struct shot_model {
    fov_superres_shot summary;
    stage_taps camera;
    float tolerance;  // Scales the misfit that is allowed.
    float prior_weight;
    float prior_per_neighbour;  // To be added for each frame in the window but one.
    float detail;               // How much of the solver's change to bicubic is kept.
} shot_model;

shot_model fov_shot_model(const shot *current, const superres_settings *settings);

#endif
