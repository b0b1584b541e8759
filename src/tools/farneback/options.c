// Farnebäck's options, and the weights that follow from them.
#include "tools/farneback/farneback.h"

#include <foveal/filter.h>

#include <float.h>

_Static_assert(FIT_MAX_RADIUS == FOV_FARNEBACK_MAX_POLY_N, "the stages hold every fit's weights");

#define MIN_POLY_SIGMA 0.1  // Below it the centre has all the weight, and no quadratic fits.

fov_status fov_farneback_options(const fov_flow_farneback_params *params,
                                 fov_flow_farneback_params *options)
{
    TRY(fov_read_params(params, options, sizeof *options));
    if (!(options->pyr_scale >= 0 && options->pyr_scale < 1))
        return FAIL(FOV_ERR_ARGUMENT, "pyr_scale: %g is not between 0 and 1", options->pyr_scale);
    if (options->levels < FOV_EXACTLY_ZERO)
        return FAIL(FOV_ERR_ARGUMENT, "levels: %d is negative", options->levels);
    if (options->winsize < 0 || options->winsize > FOV_FILTER_MAX_SIDE)
        return FAIL(FOV_ERR_ARGUMENT, "winsize: %d is not from 1 to %d", options->winsize,
                    FOV_FILTER_MAX_SIDE);
    if (options->iterations < FOV_EXACTLY_ZERO)
        return FAIL(FOV_ERR_ARGUMENT, "iterations: %d is negative", options->iterations);
    if (options->poly_n < 0 || options->poly_n > FIT_MAX_RADIUS)
        return FAIL(FOV_ERR_ARGUMENT, "poly_n: %d is not from 1 to %d", options->poly_n,
                    FIT_MAX_RADIUS);
    if (options->poly_sigma != 0 &&
        !(options->poly_sigma >= MIN_POLY_SIGMA && options->poly_sigma <= DBL_MAX))
        return FAIL(FOV_ERR_ARGUMENT, "poly_sigma: %g is not a finite number from %g up",
                    options->poly_sigma, MIN_POLY_SIGMA);

    options->pyr_scale = option_or(options->pyr_scale, 0.5);
    options->levels = (int)option_or(options->levels, 5);
    options->winsize = (int)option_or(options->winsize, 13);
    options->iterations = (int)option_or(options->iterations, 10);
    options->poly_n = (int)option_or(options->poly_n, 5);
    options->poly_sigma = option_or(options->poly_sigma, 1.1);
    return FOV_OK;
}

static double bell(int distance, double sigma)
{
    return distance ? exp(-(double)distance * distance / (2 * sigma * sigma)) : 1;
}

static double bell_sum(int radius, double sigma)
{
    double sum = 1;
    for (int i = 1; i <= radius; i++)
        sum += 2 * bell(i, sigma);
    return sum;
}

fit_weights fov_farneback_fit(int radius, double sigma)
{
    fit_weights fit = {radius};
    const double sum = bell_sum(radius, sigma);
    double mass = 0, variance = 0, fourth = 0;  // Of the weights as they are rounded.
    for (int i = 0; i <= radius; i++) {
        fit.plain[i] = (float)(bell(i, sigma) / sum);
        fit.first[i] = (float)i * fit.plain[i];
        fit.second[i] = (float)(i * i) * fit.plain[i];
        mass += (i ? 2.0 : 1.0) * fit.plain[i];
        variance += 2.0 * fit.second[i];
        fourth += 2.0 * i * i * fit.second[i];
    }
    // Under separable weights 1, x, y, xy and the centred squares are orthogonal, so each
    // coefficient is one projection.
    const double square = 1 / (mass * fourth - variance * variance);
    fit.linear = (float)(1 / (mass * variance));
    fit.square = (float)square;
    fit.square_of_mean = (float)(-variance / mass * square);
    fit.mixed = (float)(1 / (variance * variance));
    return fit;
}

void fov_farneback_window(int winsize, bool gaussian, double *weights)
{
    const int radius = winsize / 2;
    const double sigma = 0.3 * radius, sum = bell_sum(radius, sigma);
    // As in OpenCV, an even box has one pixel more than it is divided by.
    for (int i = -radius; i <= radius; i++)
        weights[radius + i] = gaussian ? bell(i, sigma) / sum : 1.0 / winsize;
}
