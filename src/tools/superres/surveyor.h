// Measurements of the footage in the ring. Each reads a little back from the device, and so waits.
#ifndef FOV_TOOLS_SUPERRES_SURVEYOR_H
#define FOV_TOOLS_SUPERRES_SURVEYOR_H

#include "tools/stage/stage.h"
#include "tools/superres/survey.h"
#include "tools/superres/window.h"

// The host's copies of the window's planes of the same names.
typedef struct surveyor {
    int32_t *spots;
    int64_t frames_read;  // How many frames there were when the spots were copied.
    float *findings;
} surveyor;

// Lays out the planes.
fov_status fov_survey_plan(surveyor *s, stage_runner *runner, window *w, int radius);
void fov_survey_close(surveyor *s);

// How a frame differs from the one before.
typedef struct frame_change {
    bool is_cut, is_repeat;
    int textured, moved;  // Spots, and those of them that moved.
} frame_change;

// Waits only for a frame that was added since it last did. The clip has `count` frames so far.
frame_change fov_survey_change(surveyor *s, stage_runner *runner, const window *w, int64_t index,
                               int64_t count);

// Gives the window of frame `index` those after it that are within the radius and the shot, and
// marks their repeats. Returns the share of the picture that does not move, or NaN if there are
// none.
double fov_survey_window(surveyor *s, stage_runner *runner, window *w, int64_t index, int64_t count,
                         int radius);

// These take a window with no earlier neighbours. A number is NaN if the frames do not tell it.

// The frames without their bars.
region fov_survey_content(surveyor *s, stage_runner *runner, const window *w);

typedef struct softness {
    // Of the content's sharpest edges, as a Gaussian's sigma in the frames' pixels.
    double overall, softer_axis;
    // The logarithm of their rise over two pixels to that over one: 0 for a step, 0.69 for a ramp.
    double sharpest_rise;
    double usual_step, usual_rise;  // Mean squares of all differences over one pixel, and over two.
} softness;

#define UNKNOWN_SOFTNESS ((softness){NAN, NAN, NAN, NAN, NAN})

softness fov_survey_blur(surveyor *s, stage_runner *runner, const window *w);

// Sigma in grey levels, from the misfit of at least one neighbour.
double fov_survey_noise(surveyor *s, stage_runner *runner, const window *w);

#endif
