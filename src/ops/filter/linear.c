// The filters that are weighted sums.
#include "ops/filter/filter.h"
#include "ops/images.h"

#include <math.h>
#include <stdlib.h>

static filter_plan separable(const fov_image *src, const fov_image *dst, const double *across,
                             int width, const double *down, int height)
{
    return (filter_plan){src,       dst, KIND_SUM, 2, {{width, 1, across}, {1, height, down}},
                         .scale = 1};
}

static fov_status run_sum(fov_queue *queue, filter_plan *plan, const fov_filter_params *params)
{
    fov_filter_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    plan->border = options.border;
    TRY(fov_settle_border(&plan->border, FOV_BORDER_REFLECT_101, false));
    TRY(fov_settle_anchor(options.anchor, plan_width(plan), plan_height(plan), &plan->anchor_x,
                          &plan->anchor_y));
    const bool is_float_box = !plan->windows[0].weights && plan->src->depth == FOV_F32;
    plan->number = is_float_box ? FOV_F64 : fov_sum_depth(plan);
    return fov_filter_run(queue, plan);
}

static fov_status settle_gaussian_side(int *side, double sigma, fov_depth depth)
{
    if (*side == 0 && sigma > 0) {
        const double wanted = rint(sigma * (depth == FOV_U8 ? 6 : 8) + 1);
        if (wanted > FOV_FILTER_MAX_SIDE)
            return FAIL(FOV_ERR_ARGUMENT, "sigma: %g needs a window of over %d pixels", sigma,
                        FOV_FILTER_MAX_SIDE);
        *side = (int)wanted | 1;
    }
    if (*side < 0 || *side % 2 == 0)
        return FAIL(FOV_ERR_ARGUMENT,
                    "size: has a side of %d, but each must be odd and positive, or 0 with a sigma",
                    *side);
    return FOV_OK;
}

// Makes the weights whole numbers, rounding from the ends inwards and carrying the error. Gives
// their sum: `one`, or a smaller power of two if they share a factor.
static double to_fixed_point(double *weights, int count, double one)
{
    double error = 0, rest = one;
    int64_t bits = (int64_t)one;
    for (int i = 0; i <= count / 2; i++) {
        const double wanted = weights[i] * one + error;
        const double whole = i == count / 2 ? rest : rint(wanted);
        weights[i] = weights[count - 1 - i] = whole;
        error = wanted - whole;
        rest -= 2 * whole;
        bits |= (int64_t)whole;
    }
    const double shared = (double)(bits & -bits);
    for (int i = 0; i < count; i++)
        weights[i] /= shared;
    return one / shared;
}

static void use_fixed_point(filter_plan *plan, double *across, double *down)
{
    const double one = plan->src->depth == FOV_U8 ? 0x1p8 : 0x1p16;
    const double sums[] = {to_fixed_point(across, plan_width(plan), one),
                           to_fixed_point(down, plan_height(plan), one)};
    // A quotient by 2^8 or 2^16 is one byte of a sum.
    const double total = sums[0] * sums[1];
    const bool fills_bytes = plan->src->depth == FOV_U8 && total > 0x1p8;
    plan->divisor = fills_bytes ? 0x1p16 : fmax(total, 0x1p8);
    plan->bias = plan->divisor / 2;
    const double across_gain = fills_bytes ? one / sums[0] : 1;
    for (int i = 0; i < plan_width(plan); i++)
        across[i] *= across_gain;
    for (int i = 0; i < plan_height(plan); i++)
        down[i] *= plan->divisor / total / across_gain;
}

// Rounding leaves zeros at the ends, which would only widen the window.
static void trim_zeros(filter_window *window, int *side)
{
    for (; *side > 1 && window->weights[0] == 0; *side -= 2)
        window->weights++;
}

fov_status fov_gaussian_blur(fov_queue *queue, const fov_image *src, int width, int height,
                             double sigma_x, double sigma_y, const fov_image *dst,
                             const fov_filter_params *params)
{
    fov_filter_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    TRY(fov_check_filter_images(queue, src, dst, USUAL_DEPTHS));
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(src->depth)));
    sigma_y = sigma_y <= 0 ? sigma_x : sigma_y;
    TRY(settle_gaussian_side(&width, sigma_x, src->depth));
    TRY(settle_gaussian_side(&height, sigma_y, src->depth));
    TRY(fov_check_window(width, height, false));

    double *across = malloc((size_t)(width + height) * sizeof *across);
    if (!across)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a Gaussian's weights");
    double *down = across + width;
    filter_plan plan = separable(src, dst, across, width, down, height);
    fov_status status = fov_gaussian_weights(width, sigma_x, across);
    if (status == FOV_OK)
        status = fov_gaussian_weights(height, sigma_y, down);
    if (status == FOV_OK) {
        if (src->depth == FOV_U8 || src->depth == FOV_U16)
            use_fixed_point(&plan, across, down);
        if (!options.anchor) {
            trim_zeros(&plan.windows[0], &plan.windows[0].width);
            trim_zeros(&plan.windows[1], &plan.windows[1].height);
        }
        status = run_sum(queue, &plan, params);
    }
    free(across);
    return status;
}

static fov_status box(fov_queue *queue, const fov_image *src, int width, int height, bool is_mean,
                      const fov_image *dst, const fov_filter_params *params)
{
    TRY(fov_check_filter_images(queue, src, dst, USUAL_DEPTHS | DEPTH_BIT(FOV_S32)));
    TRY(fov_check_window(width, height, false));
    filter_plan plan = separable(src, dst, NULL, width, NULL, height);
    const int area = width * height;
    if (is_mean && src->depth == FOV_U8 && dst->depth == FOV_U8 && area > 1 && area <= 256) {
        // OpenCV's fixed point rounds up one sum early if the area is a power of two.
        const int bias = area / 2 + ((area & (area - 1)) == 0);
        plan.divisor = area;
        plan.bias = bias;
    } else if (is_mean) {
        plan.scale = 1.0 / area;
    }
    return run_sum(queue, &plan, params);
}

fov_status fov_box_blur(fov_queue *queue, const fov_image *src, int width, int height,
                        const fov_image *dst, const fov_filter_params *params)
{
    return box(queue, src, width, height, true, dst, params);
}

fov_status fov_box_sum(fov_queue *queue, const fov_image *src, int width, int height,
                       const fov_image *dst, const fov_filter_params *params)
{
    return box(queue, src, width, height, false, dst, params);
}

static fov_status run_weights(fov_queue *queue, filter_plan plan, double scale, double delta,
                              const fov_filter_params *params)
{
    TRY(fov_check_filter_images(queue, plan.src, plan.dst, USUAL_DEPTHS));
    TRY(fov_check_window(plan_width(&plan), plan_height(&plan), plan.window_count == 1));
    if (!plan.windows[0].weights || !plan.windows[plan.window_count - 1].weights)
        return FAIL(FOV_ERR_ARGUMENT, "weights: are NULL");
    plan.scale = scale;
    plan.delta = delta;
    return run_sum(queue, &plan, params);
}

fov_status fov_separable_filter(fov_queue *queue, const fov_image *src, const double *across,
                                int width, const double *down, int height, double delta,
                                const fov_image *dst, const fov_filter_params *params)
{
    return run_weights(queue, separable(src, dst, across, width, down, height), 1, delta, params);
}

static filter_plan whole(const fov_image *src, const fov_image *dst, const double *weights,
                         int width, int height)
{
    return (filter_plan){src, dst, KIND_SUM, 1, {{width, height, weights}}};
}

fov_status fov_filter_2d(fov_queue *queue, const fov_image *src, const double *weights, int width,
                         int height, double delta, const fov_image *dst,
                         const fov_filter_params *params)
{
    return run_weights(queue, whole(src, dst, weights, width, height), 1, delta, params);
}

fov_status fov_sobel(fov_queue *queue, const fov_image *src, int dx, int dy, int size, double scale,
                     double delta, const fov_image *dst, const fov_filter_params *params)
{
    double across[FOV_FILTER_MAX_DERIVATIVE], down[FOV_FILTER_MAX_DERIVATIVE];
    int width, height;
    TRY(fov_derivative_weights(dx, size, false, across, &width));
    TRY(fov_derivative_weights(dy, size, false, down, &height));
    if (dx + dy == 0 || (size == FOV_SCHARR && dx + dy != 1))
        return FAIL(FOV_ERR_ARGUMENT, "order: is %d in all, but must be %s", dx + dy,
                    size == FOV_SCHARR ? "1" : "at least 1");
    return run_weights(queue, separable(src, dst, across, width, down, height), scale, delta,
                       params);
}

fov_status fov_scharr(fov_queue *queue, const fov_image *src, int dx, int dy, double scale,
                      double delta, const fov_image *dst, const fov_filter_params *params)
{
    return fov_sobel(queue, src, dx, dy, FOV_SCHARR, scale, delta, dst, params);
}

fov_status fov_laplacian(fov_queue *queue, const fov_image *src, int size, double scale,
                         double delta, const fov_image *dst, const fov_filter_params *params)
{
    if (size == FOV_SCHARR)
        return FAIL(FOV_ERR_ARGUMENT, "size: is %d, but must be odd and positive", size);
    double second[FOV_FILTER_MAX_DERIVATIVE], smooth[FOV_FILTER_MAX_DERIVATIVE] = {0, 1, 0};
    int side;
    TRY(fov_derivative_weights(2, size, false, second, &side));
    if (size > 1)
        TRY(fov_derivative_weights(0, size, false, smooth, &side));

    double weights[FOV_FILTER_MAX_DERIVATIVE * FOV_FILTER_MAX_DERIVATIVE];
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            weights[y * side + x] = second[x] * smooth[y] + smooth[x] * second[y];
    return run_weights(queue, whole(src, dst, weights, side, side), scale, delta, params);
}
