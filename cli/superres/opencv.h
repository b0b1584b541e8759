// foveal superres --preset opencv: its own options.
#ifndef FOV_CLI_SUPERRES_OPENCV_H
#define FOV_CLI_SUPERRES_OPENCV_H

#include "cli/options.h"
#include "cli/superres/job.h"

enum {
    OPTION_ITERATIONS = OPTION_OWN + 64,  // Clear of the other options of superres.
    OPTION_TAU,
    OPTION_LAMBDA,
    OPTION_ALPHA,
    OPTION_KERNEL_SIZE,
    OPTION_BLUR_KERNEL_SIZE,
    OPTION_BLUR_SIGMA,
    OPTION_TEMPORAL_AREA_RADIUS,
    OPTION_FLOW_PYR_SCALE,
    OPTION_FLOW_LEVELS,
    OPTION_FLOW_WINSIZE,
    OPTION_FLOW_ITERATIONS,
    OPTION_FLOW_POLY_N,
    OPTION_FLOW_POLY_SIGMA,
    OPTION_FLOW_GAUSSIAN,
};

// clang-format off
#define OPENCV_OPTIONS                                                                             \
    {"iterations", required_argument, NULL, OPTION_ITERATIONS},                                    \
    {"tau", required_argument, NULL, OPTION_TAU},                                                  \
    {"lambda", required_argument, NULL, OPTION_LAMBDA},                                            \
    {"alpha", required_argument, NULL, OPTION_ALPHA},                                              \
    {"kernel-size", required_argument, NULL, OPTION_KERNEL_SIZE},                                  \
    {"blur-kernel-size", required_argument, NULL, OPTION_BLUR_KERNEL_SIZE},                        \
    {"blur-sigma", required_argument, NULL, OPTION_BLUR_SIGMA},                                    \
    {"temporal-area-radius", required_argument, NULL, OPTION_TEMPORAL_AREA_RADIUS},                \
    {"flow-pyr-scale", required_argument, NULL, OPTION_FLOW_PYR_SCALE},                            \
    {"flow-levels", required_argument, NULL, OPTION_FLOW_LEVELS},                                  \
    {"flow-winsize", required_argument, NULL, OPTION_FLOW_WINSIZE},                                \
    {"flow-iterations", required_argument, NULL, OPTION_FLOW_ITERATIONS},                          \
    {"flow-poly-n", required_argument, NULL, OPTION_FLOW_POLY_N},                                  \
    {"flow-poly-sigma", required_argument, NULL, OPTION_FLOW_POLY_SIGMA},                          \
    {"flow-gaussian", no_argument, NULL, OPTION_FLOW_GAUSSIAN}
// clang-format on

typedef struct opencv_settings {
    fov_superres_opencv_params method;
    fov_flow_farneback_params flow;
    bool any_given;
} opencv_settings;

void print_opencv_help(void);
bool take_opencv_option(opencv_settings *settings, int option, const char *value);

// Puts the settings in a job that has this preset, and refuses options that do not go together.
bool settle_opencv_options(opencv_settings *settings, superres_job *job);

#endif
