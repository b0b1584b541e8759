#include "tools/superres/settings.h"

#include <string.h>

typedef struct effort {
    int radius;
    int steps[SUPERRES_MAX_ROUNDS];
} effort;

// At x2, x3 and x4. A larger scale has more unknowns, so it needs more frames and steps; at a
// smaller one, those would only fit the errors of the motion.
static const effort efforts[][3] = {
    [FOV_SUPERRES_FAST] = {{2, {2, 3, 4}}, {3, {3, 3, 6}}, {5, {3, 4, 7}}},
    [FOV_SUPERRES_BALANCED] = {{3, {3, 4, 6}}, {5, {4, 5, 9}}, {7, {4, 6, 10}}},
    [FOV_SUPERRES_BEST] = {{3, {3, 3, 4, 4, 6}},
                           {7, {4, 5, 6, 8, 10, 14}},
                           {10, {4, 6, 10, 16, 20, 28}}},
};

static const int flow_passes[] = {
    [FOV_SUPERRES_FAST] = 1, [FOV_SUPERRES_BALANCED] = 2, [FOV_SUPERRES_BEST] = 3};

// At x2, x3 and x4.
static const float prior_weights[] = {0.012F, 0.005F, 0.003F};

// Keys's cubic with a = -0.5, mixed with a share of a box, stretched to `width` result pixels.
static stage_taps cubic_taps(double width, double box_share)
{
    double weights[STAGE_MAX_RADIUS + 1];
    const int radius = (int)(1.8 * width);  // What lies further out is not worth a tap.
    for (int i = 0; i <= radius; i++) {
        const double t = i / width, box = fmin(1, fmax(0, width / 2 + 0.5 - i));
        const double cubic =
            t <= 1 ? (1.5 * t - 2.5) * t * t + 1 : ((-0.5 * t + 2.5) * t - 4) * t + 2;
        weights[i] = cubic + box_share * (box - cubic);
    }
    return fov_stage_normalised(weights, radius);
}

static stage_taps camera_taps(const fov_superres_params *options)
{
    // Sampling the estimate bilinearly blurs it too, which matters most on a coarse grid.
    const double scale = options->scale, narrowing = 0.2 / (scale * scale);
    if (options->blur == FOV_BLUR_GAUSSIAN)
        return fov_stage_gaussian(options->sigma * (1 - narrowing),
                                  MIN_OF((int)ceil(3 * options->sigma), STAGE_MAX_RADIUS));
    if (options->blur == FOV_BLUR_BICUBIC)
        return cubic_taps(scale * (1 - narrowing), 0);
    // Halfway between a resizer and a sensor's pixel, and on the sharp side, since undoing too much
    // rings. Both stop the input's own pitch, which would otherwise show as a grid.
    return cubic_taps(scale * (1 - 4 * narrowing), 0.5);
}

static fov_status check_options(const fov_superres_params *options)
{
    if (options->scale < 2 || options->scale > 4)
        return FAIL(FOV_ERR_ARGUMENT, "scale: %d is not 2, 3 or 4", options->scale);
    if ((unsigned)options->preset >= COUNT_OF(efforts))
        return FAIL(FOV_ERR_ARGUMENT, "preset: %d is no preset", (int)options->preset);
    if ((unsigned)options->blur > FOV_BLUR_GAUSSIAN)
        return FAIL(FOV_ERR_ARGUMENT, "blur: %d is no kind of blur", (int)options->blur);
    if ((unsigned)options->align > FOV_ALIGN_CORNER)
        return FAIL(FOV_ERR_ARGUMENT, "align: %d is no alignment", (int)options->align);
    if (options->blur != FOV_BLUR_GAUSSIAN && options->sigma != 0)
        return FAIL(FOV_ERR_ARGUMENT, "sigma: is given, but blur is not FOV_BLUR_GAUSSIAN");
    if (options->blur == FOV_BLUR_GAUSSIAN &&
        !(options->sigma >= FOV_SUPERRES_MIN_SIGMA && options->sigma <= FOV_SUPERRES_MAX_SIGMA))
        return FAIL(FOV_ERR_ARGUMENT, "sigma: a blur of %g is not from %g to %g", options->sigma,
                    FOV_SUPERRES_MIN_SIGMA, FOV_SUPERRES_MAX_SIGMA);
    return fov_flow_check_order(options->order);
}

fov_status fov_superres_settings(const fov_superres_params *params, superres_settings *settings)
{
    fov_superres_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    if (options.scale == 0)
        options.scale = 4;
    TRY(check_options(&options));

    const effort *chosen = &efforts[options.preset][options.scale - 2];
    *settings = (superres_settings){
        .scale = options.scale,
        .order = options.order,
        .radius = chosen->radius,
        .flow_passes = flow_passes[options.preset],
        .phase = options.align == FOV_ALIGN_CENTER ? (float)(options.scale - 1) / 2 : 0,
        .prior_weight = prior_weights[options.scale - 2],
        .camera = camera_taps(&options),
    };
    memcpy(settings->steps, chosen->steps, sizeof settings->steps);
    while (settings->rounds < SUPERRES_MAX_ROUNDS && settings->steps[settings->rounds])
        settings->rounds++;
    return FOV_OK;
}
