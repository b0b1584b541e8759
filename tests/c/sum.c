#include "harness/harness.h"

#include <math.h>

static shape shape_of_sums(const fov_image *src)
{
    return (shape){1, 1, src->channels, src->batch};
}

// Also gives the sum of all magnitudes, which bounds the rounding error.
static fov_image ref_sum(const fov_image *src, double *magnitude)
{
    const fov_image sums = host_image(shape_of_sums(src), FOV_F64);
    const int64_t each = element_count(src) / src->batch;
    *magnitude = 0;
    for (int64_t k = 0; k < element_count(&sums); k++) {
        const int64_t first = k / src->channels * each;
        long double sum = 0;
        for (int64_t i = k % src->channels; i < each; i += src->channels) {
            sum += get_element(src, first + i);
            *magnitude += fabs(get_element(src, first + i));
        }
        set_element(&sums, k, (double)sum);
    }
    return sums;
}

static fov_image filled(shape size, fov_depth depth, double value)
{
    const fov_image image = host_image(size, depth);
    for (int64_t i = 0; i < element_count(&image); i++)
        set_element(&image, i, value);
    return image;
}

static double sum_of(test_case *t, const fov_image *pixels)
{
    double sum = 0;
    const fov_image src = roi_of(t, pixels), dst = fov_image_wrap(&sum, 1, 1, 1, FOV_F64, 0);
    REQUIRE_OK(fov_sum(t->queue, &src, &dst, NULL));
    return sum;
}

TEST_EACH(sum_matches_reference, FOV_ANY_DEPTH)
{
    shape size = random_shape(t, 4);
    if (t->depth != FOV_U8 && wants_few_kernels(t))
        size.channels = t->depth == FOV_F32 ? 3 : 1;
    const fov_image pixels = random_image(t, size, t->depth);
    const fov_image src = roi_of(t, &pixels);
    const fov_image dst = t->round % 2 ? guarded_roi(t, shape_of_sums(&src), FOV_F64)
                                       : host_image(shape_of_sums(&src), FOV_F64);
    REQUIRE_OK(fov_sum(t->queue, &src, &dst, NULL));

    double magnitude;
    const fov_image expected = ref_sum(&pixels, &magnitude);
    const double precision = t->device->info.has_f64 ? 1e-14 : 1e-6;
    expect_pixels(t, &dst, &expected, fov_depth_is_float(t->depth) ? precision * magnitude : EXACT);
    if (fov_queue_is_cpu(t->queue))
        expect_same_everywhere(t, &dst);
}

TEST_ROUNDS(sum_of_extremes_does_not_wrap, DEPTH_BIT(FOV_F32) - 1, 2)
{
    const fov_image pixels = filled((shape){1031, 301, 1, 1}, t->depth, t->round ? 1e10 : -1e10);
    const double sum = sum_of(t, &pixels), expected = get_element(&pixels, 0) * 1031 * 301;
    EXPECT(t, sum == expected, "the sum is %.17g, not %.17g", sum, expected);
}

TEST_TARGETS(sum_past_53_bits_rounds_once)
{
    const fov_image pixels = filled((shape){2051, 2049, 1, 1}, FOV_S32, INT32_MAX);
    const double sum = sum_of(t, &pixels), expected = (double)(INT64_C(2051) * 2049 * INT32_MAX);
    EXPECT(t, sum == expected, "the sum is %.17g, not %.17g", sum, expected);
}

TEST_TARGETS(sum_keeps_infinity_and_nan)
{
    const fov_image pixels = filled((shape){67, 3, 1, 1}, FOV_F32, 1);
    set_element(&pixels, 66, -INFINITY);
    EXPECT(t, sum_of(t, &pixels) == -INFINITY, "the sum is not minus infinity");
    set_element(&pixels, 100, NAN);
    EXPECT(t, isnan(sum_of(t, &pixels)), "the sum is not NaN");
}

TEST_TARGETS(sum_refuses_bad_arguments)
{
    const fov_image five = random_roi(t, (shape){4, 4, 5, 1}, FOV_U8);
    const fov_image three = random_roi(t, (shape){4, 4, 3, 1}, FOV_U8);
    const fov_image floats = host_image(shape_of_sums(&three), FOV_F32);
    const fov_image one = host_image((shape){1, 1, 1, 1}, FOV_F64);
    REQUIRE_ERROR(fov_sum(t->queue, &five, &one, NULL), FOV_ERR_SHAPE, "src: has 5 channels");
    REQUIRE_ERROR(fov_sum(t->queue, &three, &floats, NULL), FOV_ERR_DEPTH, "dst: is f32");
    REQUIRE_ERROR(fov_sum(t->queue, &three, &one, NULL), FOV_ERR_SHAPE, "dst: has 1 channels");
}
