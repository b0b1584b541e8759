#include "tools/superres/settings.h"

#include "tools/checks.h"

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

#define BEST_TOLERANCE 0.6F  // More steps leave less misfit that is only the solver's own.

// At x2, x3 and x4.
static const float prior_weights[] = {0.018F, 0.0075F, 0.0045F};

static fov_status check_options(const fov_superres_params *options)
{
    if (options->scale < 2 || options->scale > 4)
        return FAIL(FOV_ERR_ARGUMENT, "scale: %d is not 2, 3 or 4", options->scale);
    if ((unsigned)options->preset >= COUNT_OF(efforts))
        return FAIL(FOV_ERR_ARGUMENT, "preset: %d is no preset", (int)options->preset);
    if ((unsigned)options->blur > FOV_SUPERRES_BLUR_GAUSSIAN)
        return FAIL(FOV_ERR_ARGUMENT, "blur: %d is no kind of blur", (int)options->blur);
    if ((unsigned)options->align > FOV_SUPERRES_ALIGN_CORNER)
        return FAIL(FOV_ERR_ARGUMENT, "align: %d is no alignment", (int)options->align);
    if (options->blur != FOV_SUPERRES_BLUR_GAUSSIAN && options->blur_sigma != 0)
        return FAIL(FOV_ERR_ARGUMENT,
                    "blur_sigma: is given, but blur is not FOV_SUPERRES_BLUR_GAUSSIAN");
    if (options->blur == FOV_SUPERRES_BLUR_GAUSSIAN &&
        !(options->blur_sigma >= FOV_SUPERRES_MIN_SIGMA &&
          options->blur_sigma <= FOV_SUPERRES_MAX_SIGMA))
        return FAIL(FOV_ERR_ARGUMENT, "blur_sigma: a blur of %g is not from %g to %g",
                    options->blur_sigma, FOV_SUPERRES_MIN_SIGMA, FOV_SUPERRES_MAX_SIGMA);
    if (options->radius < 0 || options->radius > FOV_SUPERRES_MAX_RADIUS)
        return FAIL(FOV_ERR_ARGUMENT, "radius: %d is not from 1 to %d", options->radius,
                    FOV_SUPERRES_MAX_RADIUS);
    if (options->bits && (options->bits < 9 || options->bits > 16))
        return FAIL(FOV_ERR_ARGUMENT, "bits: %d is not from 9 to 16", options->bits);
    return fov_check_order(options->order);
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
        .bits = options.bits,
        .radius = options.radius ? options.radius : chosen->radius,
        .flow_passes = flow_passes[options.preset],
        .phase = options.align == FOV_SUPERRES_ALIGN_CENTER ? (float)(options.scale - 1) / 2 : 0,
        .prior_weight = prior_weights[options.scale - 2],
        .tolerance = options.preset == FOV_SUPERRES_BEST ? BEST_TOLERANCE : 1,
        .blur = options.blur,
        .sigma = options.blur_sigma,
    };
    memcpy(settings->steps, chosen->steps, sizeof settings->steps);
    while (settings->rounds < SUPERRES_MAX_ROUNDS && settings->steps[settings->rounds])
        settings->rounds++;
    return FOV_OK;
}
