#include "cli/superres/opencv.h"

#include <foveal/btv.h>
#include <foveal/filter.h>

#include <limits.h>
#include <stdio.h>

#define MAX_REAL 1e6

void print_opencv_help(void)
{
    puts("\n--preset opencv is OpenCV's BTV-L1. It takes a scale up to 16, cuts the kernel's size\n"
         "from each side of the output, and has OpenCV's properties, here with their defaults:\n"
         "  --iterations 180  --tau 1.3  --lambda 0.03  --alpha 0.7  --kernel-size 7\n"
         "  --blur-kernel-size 5  --blur-sigma 0  --temporal-area-radius 4\n"
         "  --flow-pyr-scale 0.5  --flow-levels 5  --flow-winsize 13  --flow-iterations 10\n"
         "  --flow-poly-n 5  --flow-poly-sigma 1.1  --flow-gaussian (off)");
}

static bool parse_count(const char *option, const char *text, int most, int *value)
{
    TRY(parse_integer(option, text, 0, most, value));
    *value = *value ? *value : FOV_EXACTLY_ZERO;
    return true;
}

static bool parse_weight(const char *option, const char *text, double most, double *value)
{
    TRY(parse_real(option, text, 0, most, value));
    *value = *value > 0 ? *value : FOV_EXACTLY_ZERO;
    return true;
}

static bool take_flow_option(fov_flow_farneback_params *flow, int option, const char *value)
{
    switch (option) {
    case OPTION_FLOW_PYR_SCALE:
        return parse_real("--flow-pyr-scale", value, 0.01, 0.99, &flow->pyr_scale);
    case OPTION_FLOW_LEVELS: return parse_count("--flow-levels", value, 64, &flow->levels);
    case OPTION_FLOW_WINSIZE:
        return parse_integer("--flow-winsize", value, 1, FOV_FILTER_MAX_SIDE, &flow->winsize);
    case OPTION_FLOW_ITERATIONS:
        return parse_count("--flow-iterations", value, INT_MAX, &flow->iterations);
    case OPTION_FLOW_POLY_N:
        return parse_integer("--flow-poly-n", value, 1, FOV_FARNEBACK_MAX_POLY_N, &flow->poly_n);
    case OPTION_FLOW_POLY_SIGMA:
        return parse_real("--flow-poly-sigma", value, 0.1, MAX_REAL, &flow->poly_sigma);
    default: flow->gaussian = true; return true;
    }
}

bool take_opencv_option(opencv_settings *settings, int option, const char *value)
{
    fov_superres_opencv_params *method = &settings->method;
    const int largest = FOV_BTV_MAX_KERNEL_SIZE;
    settings->any_given = true;
    switch (option) {
    case OPTION_ITERATIONS:
        return parse_integer("--iterations", value, 1, INT_MAX, &method->iterations);
    case OPTION_TAU: return parse_weight("--tau", value, MAX_REAL, &method->tau);
    case OPTION_LAMBDA: return parse_weight("--lambda", value, MAX_REAL, &method->lambda);
    case OPTION_ALPHA: return parse_weight("--alpha", value, 1, &method->alpha);
    case OPTION_KERNEL_SIZE:
        return parse_integer("--kernel-size", value, 1, largest, &method->kernel_size);
    case OPTION_BLUR_KERNEL_SIZE:
        TRY(parse_integer("--blur-kernel-size", value, 1, largest, &method->blur_kernel_size));
        return method->blur_kernel_size % 2 ||
               FAIL("--blur-kernel-size takes an odd number, not '%s'", value);
    case OPTION_BLUR_SIGMA:
        return parse_real("--blur-sigma", value, 0, MAX_REAL, &method->blur_sigma);
    case OPTION_TEMPORAL_AREA_RADIUS:
        return parse_count("--temporal-area-radius", value, FOV_SUPERRES_OPENCV_MAX_RADIUS,
                           &method->temporal_area_radius);
    default: return take_flow_option(&settings->flow, option, value);
    }
}

bool settle_opencv_options(opencv_settings *settings, superres_job *job)
{
    if (job->params.preset != FOV_SUPERRES_OPENCV)
        return !settings->any_given || FAIL("OpenCV's properties need --preset opencv");
    if (job->params.blur != FOV_SUPERRES_BLUR_AUTO)
        return FAIL("--preset opencv takes --blur-sigma in place of --blur");
    if (job->params.radius)
        return FAIL("--preset opencv takes --temporal-area-radius in place of --radius");
    if (job->compare)
        return FAIL("--compare does not work with --preset opencv, whose output is cropped");
    settings->flow.size = sizeof settings->flow;
    settings->method.size = sizeof settings->method;
    settings->method.optical_flow = &settings->flow;
    job->params.opencv = &settings->method;
    return true;
}
