// Farnebäck's flow between two frames. Each frame is expanded once, however often it is used.
#ifndef FOV_TOOLS_FARNEBACK_FARNEBACK_H
#define FOV_TOOLS_FARNEBACK_FARNEBACK_H

#include "tools/farneback/arguments.h"
#include "tools/stage/stage.h"

#include <foveal/flow.h>

#define FARNEBACK_MAX_SIDE 32768
#define FARNEBACK_MAX_LEVELS 64

typedef struct farneback_level {
    int width, height;
    double scale;
    plane expansions[2], field;
} farneback_level;

typedef struct farneback {
    fov_flow_farneback_params options;
    fit_weights fit;
    double *window;  // Its weights along one side.
    stage_runner runner;
    plane equations, pooled;                           // Of the finest size, for every level.
    farneback_level levels[FARNEBACK_MAX_LEVELS + 1];  // The finest first.
    int level_count;
} farneback;

// options.c. Checks the caller's options, and spells out the defaults and zeros.
fov_status fov_farneback_options(const fov_flow_farneback_params *params,
                                 fov_flow_farneback_params *options);
fit_weights fov_farneback_fit(int radius, double sigma);
// Writes winsize | 1 weights.
void fov_farneback_window(int winsize, bool gaussian, double *weights);

static inline double option_or(double given, double fallback)
{
    return given == 0 ? fallback : given == FOV_EXACTLY_ZERO ? 0 : given;
}

// levels.c. Takes options that are spelled out. Closing is due after a failure too.
fov_status fov_farneback_open(farneback *f, fov_queue *queue,
                              const fov_flow_farneback_params *options, int width, int height);
void fov_farneback_close(farneback *f);

// Replaces frame 0 or 1 by one image of one channel on the queue's device.
fov_status fov_farneback_load(farneback *f, int frame, const fov_image *image);

// Writes the flow from frame 0 or 1 to the other.
fov_status fov_farneback_estimate(farneback *f, int from, const fov_image *flow);

#endif
