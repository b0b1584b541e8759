// The windows of the standard filters.
#include "ops/filter/filter.h"

#include <math.h>
#include <stdlib.h>

// In 256ths, from the end to the centre.
static const uint8_t small_gaussians[][5] = {
    {0}, {64, 128}, {16, 64, 96}, {8, 28, 56, 72}, {4, 13, 30, 51, 60},
};

static double unscaled_gaussian(int size, double sigma, int tap)
{
    // OpenCV gives an even size's two central taps the peak's height.
    const double twice_distance = size - 1 - 2 * tap;
    if (twice_distance <= 1)
        return 1;
    return exp(twice_distance * twice_distance * (-0.125 / (sigma * sigma)));
}

fov_status fov_gaussian_weights(int size, double sigma, double *weights)
{
    TRY(fov_check_window(size, 1, false));
    if (!weights)
        return FAIL(FOV_ERR_ARGUMENT, "weights: is NULL");
    if (isnan(sigma))
        return FAIL(FOV_ERR_ARGUMENT, "sigma: is NaN");

    const int centre = (size - 1) / 2;
    const bool is_tabled = sigma <= 0 && size % 2 && size > 1 && centre < COUNT_OF(small_gaussians);
    sigma = sigma > 0 ? sigma : fma(size, 0.15, 0.35);
    double side = 0;
    for (int i = 0; i <= centre; i++) {
        weights[i] = is_tabled ? small_gaussians[centre][i] : unscaled_gaussian(size, sigma, i);
        side += i < centre ? weights[i] : 0;
    }
    const double scale = 1 / (2 * side + weights[centre] + (size % 2 ? 0 : 1));
    for (int i = 0; i <= centre; i++)
        weights[i] = weights[size - 1 - i] = weights[i] * scale;
    return FOV_OK;
}

static fov_status check_derivative(int order, int size, int taps)
{
    if (size != FOV_SCHARR && (size < 1 || size > FOV_FILTER_MAX_DERIVATIVE || size % 2 == 0))
        return FAIL(FOV_ERR_ARGUMENT, "size: is %d, but must be odd and from 1 to %d", size,
                    FOV_FILTER_MAX_DERIVATIVE);
    const int highest = size == FOV_SCHARR ? 1 : taps - 1;
    if (order < 0 || order > highest)
        return FAIL(FOV_ERR_ARGUMENT, "order: is %d, but this size gives only 0 to %d", order,
                    highest);
    return FOV_OK;
}

fov_status fov_derivative_weights(int order, int size, bool normalize,
                                  double weights[FOV_FILTER_MAX_DERIVATIVE], int *count)
{
    const int taps = size == FOV_SCHARR || (size == 1 && order > 0) ? 3 : size;
    TRY(check_derivative(order, size, taps));
    if (!weights || !count)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", weights ? "count" : "weights");

    // Each further tap comes from one convolution, with [1 1] or [-1 1].
    weights[0] = normalize ? ldexp(1, order + 1 - taps) : 1;
    for (int length = 1; length < taps; length++) {
        const double sign = length <= order ? -1 : 1;
        weights[length] = 0;
        for (int i = length; i >= 0; i--)
            weights[i] = sign * weights[i] + (i ? weights[i - 1] : 0);
    }
    if (size == FOV_SCHARR) {
        static const double scharr[2][3] = {{3, 10, 3}, {-1, 0, 1}};
        for (int i = 0; i < 3; i++)
            weights[i] = scharr[order][i] / (normalize && order == 0 ? 32 : 1);
    }
    *count = taps;
    return FOV_OK;
}

// How far row y reaches to each side of the centre.
static int reach_of_row(fov_element_shape shape, int width, int height, int y)
{
    const int across = width / 2, down = height / 2, rise = abs(y - down);
    if (shape == FOV_ELEMENT_DIAMOND)
        return down - rise;
    if (shape == FOV_ELEMENT_ELLIPSE)
        return down ? (int)rint(across * sqrt((down * down - rise * rise) * (1.0 / (down * down))))
                    : 0;
    return width;
}

fov_status fov_structuring_element(fov_element_shape shape, int width, int height,
                                   const int *anchor, uint8_t *element)
{
    if ((unsigned)shape > FOV_ELEMENT_DIAMOND)
        return FAIL(FOV_ERR_ARGUMENT, "shape: %d is not an element's shape", (int)shape);
    if (!element)
        return FAIL(FOV_ERR_ARGUMENT, "element: is NULL");
    int anchor_x, anchor_y;
    TRY(fov_check_window(width, height, true));
    TRY(fov_settle_anchor(anchor, width, height, &anchor_x, &anchor_y));

    for (int y = 0; y < height; y++) {
        const int reach = reach_of_row(shape, width, height, y);
        for (int x = 0; x < width; x++)
            *element++ = shape == FOV_ELEMENT_CROSS ? x == anchor_x || y == anchor_y
                                                    : abs(x - width / 2) <= reach;
    }
    return FOV_OK;
}
