// The blurs that the solver can undo.
#ifndef FOV_TOOLS_SUPERRES_CAMERA_H
#define FOV_TOOLS_SUPERRES_CAMERA_H

#include "tools/superres/settings.h"

// A Gaussian, mixed with shares of a resizer's cubic and of the box of a sensor's pixel. Sizes are
// in the frames' pixels, and sigma also stands for the whole.
typedef struct camera_kind {
    double sigma;
    double cubic_width, cubic_share, box_share;
} camera_kind;

#define SENSOR_READING 0.29  // What the survey reads of a sensor behind a perfect lens.

// The camera to assume for what the survey reads.
camera_kind fov_camera_for(double reading);

// The same with its sizes times `width`, and a part of its other shares given to the cubic. The
// cubic alone passes slow changes whole, so undoing it cannot harm a soft subject.
camera_kind fov_camera_eased(camera_kind kind, double width, double to_cubic);

// The one that the caller named.
camera_kind fov_camera_given(const superres_settings *settings);

// The same for every camera that the settings can lead to, so a GPU compiles the solver once.
int fov_camera_radius(const superres_settings *settings);

stage_taps fov_camera_taps(camera_kind kind, const superres_settings *settings);

#endif
