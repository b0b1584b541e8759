// The filters that pick one of the window's pixels.
#include "ops/filter/filter.h"
#include "ops/images.h"

#include <math.h>
#include <stdlib.h>

// Takes turns between dst and a spare image, so that the last result lands in dst.
static fov_status repeat(fov_queue *queue, filter_plan plan, int iterations)
{
    const fov_image *src = plan.src, *dst = plan.dst;
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(src->depth)));
    TRY(fov_check_same_shape(dst, "dst", src));
    TRY(fov_check_apart_or_same(dst, "dst", src, "src"));
    fov_image spare = {0};
    if (iterations > 1)
        TRY(fov_image_create_like(queue, src, &spare));
    fov_status status = FOV_OK;
    for (int left = iterations; left > 0 && status == FOV_OK; left--) {
        plan.dst = left % 2 ? dst : &spare;
        status = fov_filter_run(queue, &plan);
        plan.src = plan.dst;
    }
    fov_image_release(&spare);
    return status;
}

// How far a rectangle reaches after many iterations. Past a whole period of any border, nothing new
// comes into it.
static int64_t reach_after(int reach, int iterations, int length)
{
    return MIN_OF((int64_t)reach * iterations, 2 * (int64_t)length);
}

// Iterating a rectangle is one larger rectangle, as in OpenCV.
static fov_status run_rectangle(fov_queue *queue, filter_plan plan, int width, int height,
                                int iterations)
{
    const int64_t left = reach_after(plan.anchor_x, iterations, plan.src->width);
    const int64_t above = reach_after(plan.anchor_y, iterations, plan.src->height);
    const int64_t across =
        left + 1 + reach_after(width - 1 - plan.anchor_x, iterations, plan.src->width);
    const int64_t down =
        above + 1 + reach_after(height - 1 - plan.anchor_y, iterations, plan.src->height);
    if (MAX_OF(across, down) > FOV_FILTER_MAX_SIDE)
        return FAIL(FOV_ERR_ARGUMENT, "iterations: %d make a window of over %d pixels", iterations,
                    FOV_FILTER_MAX_SIDE);
    plan.window_count = 2;
    plan.windows[0] = (filter_window){(int)across, 1};
    plan.windows[1] = (filter_window){1, (int)down};
    plan.anchor_x = (int)left;
    plan.anchor_y = (int)above;
    return fov_filter_run(queue, &plan);
}

static fov_status run_element(fov_queue *queue, filter_plan plan, const uint8_t *element, int width,
                              int height, int iterations)
{
    const int count = width * height;
    double *weights = malloc((size_t)count * sizeof *weights);
    if (!weights)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a structuring element");
    for (int i = 0; i < count; i++)
        weights[i] = element[i] != 0;
    plan.window_count = 1;
    plan.windows[0] = (filter_window){width, height, weights};
    const fov_status status = repeat(queue, plan, iterations);
    free(weights);
    return status;
}

static fov_status morphology(fov_queue *queue, int kind, const fov_image *src,
                             const uint8_t *element, int width, int height, const fov_image *dst,
                             const fov_morphology_params *params)
{
    fov_morphology_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    TRY(fov_check_filter_images(queue, src, dst, USUAL_DEPTHS));
    TRY(fov_check_window(width, height, element));
    if (options.iterations < 0)
        return FAIL(FOV_ERR_ARGUMENT, "iterations: is %d, but cannot be negative",
                    options.iterations);
    const int iterations = MAX_OF(options.iterations, 1);

    filter_plan plan = {src, dst, kind, .border = options.border, .number = src->depth, .scale = 1};
    TRY(fov_settle_border(&plan.border, FOV_BORDER_CONSTANT, false));
    TRY(fov_settle_anchor(options.anchor, width, height, &plan.anchor_x, &plan.anchor_y));
    const double loser = kind == KIND_LEAST ? INFINITY : -INFINITY;
    for (int i = 0; i < FOV_BORDER_VALUE_COUNT; i++)
        plan.border_value[i] = options.border_value ? options.border_value[i] : loser;

    int taps = element ? 0 : width * height;
    for (int i = 0; element && i < width * height; i++)
        taps += element[i] != 0;
    if (taps == 0)
        return FAIL(FOV_ERR_ARGUMENT, "element: is 0 everywhere");
    if (taps < width * height)
        return run_element(queue, plan, element, width, height, iterations);
    // A rectangle that crosses the edge holds the edge's pixels anyway, and these are quicker.
    if (plan.border == FOV_BORDER_CONSTANT && !options.border_value)
        plan.border = FOV_BORDER_REPLICATE;
    return run_rectangle(queue, plan, width, height, iterations);
}

fov_status fov_erode(fov_queue *queue, const fov_image *src, const uint8_t *element, int width,
                     int height, const fov_image *dst, const fov_morphology_params *params)
{
    return morphology(queue, KIND_LEAST, src, element, width, height, dst, params);
}

fov_status fov_dilate(fov_queue *queue, const fov_image *src, const uint8_t *element, int width,
                      int height, const fov_image *dst, const fov_morphology_params *params)
{
    return morphology(queue, KIND_GREATEST, src, element, width, height, dst, params);
}

fov_status fov_median_blur(fov_queue *queue, const fov_image *src, int size, const fov_image *dst)
{
    TRY(fov_check_filter_images(queue, src, dst, USUAL_DEPTHS));
    if (size < 1 || size % 2 == 0)
        return FAIL(FOV_ERR_ARGUMENT, "size: is %d, but must be odd and positive", size);
    if (size > 5)
        return FAIL(FOV_ERR_UNSUPPORTED, "size: is %d, but only 1, 3 and 5 are implemented", size);
    if (size == 1)
        return fov_copy(queue, src, dst);
    const filter_plan plan = {src,
                              dst,
                              KIND_MEDIAN,
                              2,
                              {{size, 1}, {1, size}},
                              size / 2,
                              size / 2,
                              FOV_BORDER_REPLICATE,
                              .number = src->depth,
                              .scale = 1};
    return fov_filter_run(queue, &plan);
}
