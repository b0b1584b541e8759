// The options of the OpenCV preset, and the frames that it takes.
#include "tools/btv/solver.h"
#include "tools/checks.h"
#include "tools/farneback/farneback.h"
#include "tools/flow/estimator.h"

#include <foveal/filter.h>

#define MAX_RESULT_PIXELS (1 << 28)  // So that offsets across three channels fit an int.
#define MAX_RATE 1e6                 // Keeps the estimate finite.

static fov_status check_range(const char *name, double value, double least, double most)
{
    if (value >= least && value <= most)
        return FOV_OK;
    return FAIL(FOV_ERR_ARGUMENT, "%s: %g is not from %g to %g", name, value, least, most);
}

static fov_status read_method(const fov_superres_opencv_params *params, btv_options *options)
{
    fov_superres_opencv_params given;
    TRY(fov_read_params(params, &given, sizeof given));
    const double tau = option_or(given.tau, 1.3), lambda = option_or(given.lambda, 0.03);
    options->iterations = (int)option_or(given.iterations, 180);
    options->radius = (int)option_or(given.temporal_area_radius, 4);
    options->margin = given.kernel_size ? given.kernel_size : 7;
    options->blur_size = given.blur_kernel_size ? given.blur_kernel_size : 5;

    TRY(check_range("iterations", options->iterations, 1, INT32_MAX));
    TRY(check_range("tau", tau, 0, MAX_RATE));
    TRY(check_range("lambda", lambda, 0, MAX_RATE));
    TRY(check_range("temporal_area_radius", options->radius, 0, FOV_SUPERRES_OPENCV_MAX_RADIUS));
    TRY(check_range("blur_kernel_size", options->blur_size, 1, BTV_MAX_SIZE));
    if (options->blur_size % 2 == 0)
        return FAIL(FOV_ERR_ARGUMENT, "blur_kernel_size: %d is not odd", options->blur_size);
    TRY(check_range("blur_sigma", given.blur_sigma, 0, MAX_RATE));
    options->tau = (float)tau;
    options->lambda = (float)lambda;
    TRY(fov_btv_prior(options->margin, option_or(given.alpha, 0.7), &options->prior));
    TRY(fov_gaussian_weights(options->blur_size, given.blur_sigma, options->blur));
    TRY(fov_farneback_options(given.optical_flow, &options->flow));
    if (options->flow.use_initial_flow)
        return FAIL(FOV_ERR_ARGUMENT, "optical_flow: has no initial flow to use");
    return FOV_OK;
}

fov_status fov_btv_options(const fov_superres_params *params, btv_options *options)
{
    *options = (btv_options){.scale = params->scale ? params->scale : 4, .order = params->order};
    TRY(check_range("scale", options->scale, 2, FOV_SUPERRES_OPENCV_MAX_SCALE));
    if (params->blur != FOV_SUPERRES_BLUR_AUTO || params->blur_sigma != 0)
        return FAIL(FOV_ERR_ARGUMENT, "blur: the opencv preset takes blur_sigma in its place");
    if ((unsigned)params->align > FOV_SUPERRES_ALIGN_CORNER)
        return FAIL(FOV_ERR_ARGUMENT, "align: %d is no alignment", (int)params->align);
    TRY(fov_check_order(params->order));
    return read_method(params->opencv, options);
}

fov_status fov_btv_check_frame(const btv_options *options, const fov_image *frame)
{
    if (frame->channels != 1 && frame->channels != 3)
        return FAIL(FOV_ERR_SHAPE, "frame: has %d channels, but the opencv preset needs 1 or 3",
                    frame->channels);
    TRY(fov_check_depth(frame, "frame", DEPTH_BIT(FOV_U8)));
    TRY(fov_flow_check_frame(frame, "frame", FOV_SUPERRES_MAX_SIDE / options->scale));
    const int width = frame->width * options->scale, height = frame->height * options->scale;
    if (width * height > MAX_RESULT_PIXELS)
        return FAIL(FOV_ERR_SHAPE, "frame: would be %dx%d, but the limit is 2^28 pixels", width,
                    height);
    const int too_small = MAX_OF(2 * options->margin, options->blur_size / 2);
    if (MIN_OF(width, height) <= too_small)
        return FAIL(FOV_ERR_SHAPE, "frame: would be %dx%d, but these kernels need sides over %d",
                    width, height, too_small);
    return FOV_OK;
}
