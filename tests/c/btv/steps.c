#include "targets.h"

#include <math.h>

static shape small_shape(test_case *t, int channels)
{
    return (shape){random_int(t, 1, 45), random_int(t, 1, 20), channels, random_int(t, 1, 2)};
}

// Few values, so that there are ties.
static fov_image coarse_image(test_case *t, shape size)
{
    const fov_image image = host_image(size, FOV_F32);
    for (int64_t i = 0; i < element_count(&image); i++)
        set_element(&image, i, random_int(t, -4, 4) / 4.0);
    return image;
}

static double sign(double value)
{
    return (value > 0) - (value < 0);
}

TEST_ROUNDS(btv_sign_of_difference_works_in_place_too, DEPTH_BIT(FOV_F32), 12)
{
    const shape size = random_shape(t, 5);
    const fov_image a = coarse_image(t, size), b = coarse_image(t, size);
    const fov_image expected = host_image(size, FOV_F32);
    set_element(&a, 0, NAN);
    for (int64_t i = 0; i < element_count(&a); i++)
        set_element(&expected, i, sign(get_element(&a, i) - get_element(&b, i)));
    const fov_image left = roi_of(t, &a), right = roi_of(t, &b);
    const fov_image dst = t->round % 2 ? right : guarded_roi(t, size, FOV_F32);
    REQUIRE_OK(fov_sign_of_difference(t->queue, &left, &right, &dst));
    expect_pixels(t, &dst, &expected, EXACT);
}

TEST_ROUNDS(btv_upscale_puts_pixels_among_zeros, DEPTH_BIT(FOV_F32), 12)
{
    const shape size = small_shape(t, 1 + t->round % 5);
    const int scale = random_int(t, 1, 5), channels = size.channels;
    const shape large = {size.width * scale, size.height * scale, channels, size.batch};
    const fov_image pixels = random_image(t, size, FOV_F32), expected = host_image(large, FOV_F32);
    for (int64_t i = 0; i < element_count(&pixels); i++) {
        const int64_t x = i / channels % size.width, row = i / channels / size.width;
        set_element(&expected, (row * large.width + x) * scale * channels + i % channels,
                    get_element(&pixels, i));
    }
    const fov_image src = roi_of(t, &pixels), dst = guarded_roi(t, large, FOV_F32);
    REQUIRE_OK(fov_upscale_with_zeros(t->queue, &src, &dst));
    expect_pixels(t, &dst, &expected, EXACT);
}

TEST_ROUNDS(btv_map_of_a_uniform_flow_is_a_shift, DEPTH_BIT(FOV_F32), 6)
{
    if (only_compiles_again(t))
        return;
    const shape size = small_shape(t, 2);
    const int scale = t->round % 2 ? 4 : 1;
    const shape large = {size.width * scale, size.height * scale, 2, size.batch};
    const double shift[] = {random_real(t, -5, 5), random_real(t, -5, 5)};
    const fov_image pixels = host_image(size, FOV_F32), expected = host_image(large, FOV_F32);
    for (int64_t i = 0; i < element_count(&pixels); i++)
        set_element(&pixels, i, shift[i % 2]);
    for (int64_t i = 0; i < element_count(&expected); i++) {
        const int64_t position = i % 2 ? i / 2 / large.width % large.height : i / 2 % large.width;
        set_element(&expected, i, (double)position + scale * shift[i % 2]);
    }
    const fov_image flow = roi_of(t, &pixels), map = guarded_roi(t, large, FOV_F32);
    REQUIRE_OK(fov_motion_map(t->queue, &flow, &map));
    expect_pixels(t, &map, &expected, 1e-4);
    expect_same_everywhere(t, &map);
}

static double gradient_at(const fov_image *src, int64_t i, int reach, double alpha)
{
    const int64_t x = i / src->channels % src->width;
    const int64_t y = i / src->channels / src->width % src->height;
    if (x < reach || x >= src->width - reach || y < reach || y >= src->height - reach)
        return 0;
    double sum = 0;
    for (int m = 0; m <= reach; m++) {
        for (int l = -m; l <= reach; l++) {
            const int64_t away = (m * src->width + l) * src->channels;
            sum += pow(alpha, m + fabs((double)l)) *
                   (sign(get_element(src, i) - get_element(src, i + away)) -
                    sign(get_element(src, i - away) - get_element(src, i)));
        }
    }
    return sum;
}

TEST_ROUNDS(btv_gradient_follows_its_formula, DEPTH_BIT(FOV_F32), 16)
{
    const shape size = small_shape(t, random_int(t, 1, 4));
    const int kernel_size = t->round % 2 ? 7 : random_int(t, 1, 11);
    const double alpha = random_real(t, 0, 1);
    const fov_image pixels = coarse_image(t, size), expected = host_image(size, FOV_F32);
    for (int64_t i = 0; i < element_count(&pixels); i++)
        set_element(&expected, i, gradient_at(&pixels, i, (kernel_size - 1) / 2, alpha));
    const fov_image src = roi_of(t, &pixels), dst = guarded_roi(t, size, FOV_F32);
    REQUIRE_OK(fov_btv_gradient(t->queue, &src, kernel_size, alpha, &dst));
    expect_pixels(t, &dst, &expected, 1e-4);
    expect_same_everywhere(t, &dst);
}

TEST(btv_steps_name_the_argument_at_fault)
{
    const fov_image a = host_image((shape){9, 8, 1, 1}, FOV_F32);
    const fov_image b = host_image((shape){9, 8, 1, 1}, FOV_F32);
    const fov_image uneven = host_image((shape){18, 24, 1, 1}, FOV_F32);
    const fov_image bytes = host_image((shape){9, 8, 1, 1}, FOV_U8);
    REQUIRE_ERROR(fov_motion_map(NULL, &a, &b), FOV_ERR_SHAPE, "flow");
    REQUIRE_ERROR(fov_upscale_with_zeros(NULL, &a, &uneven), FOV_ERR_SHAPE, "dst");
    REQUIRE_ERROR(fov_upscale_with_zeros(NULL, &uneven, &a), FOV_ERR_SHAPE, "dst");
    REQUIRE_ERROR(fov_sign_of_difference(NULL, &a, &bytes, &b), FOV_ERR_DEPTH, "b");
    REQUIRE_ERROR(fov_btv_gradient(NULL, &a, 7, 0.7, &a), FOV_ERR_ARGUMENT, "dst");
    REQUIRE_ERROR(fov_btv_gradient(NULL, &a, 32, 0.7, &b), FOV_ERR_ARGUMENT, "kernel_size");
    REQUIRE_ERROR(fov_btv_gradient(NULL, &a, 7, NAN, &b), FOV_ERR_ARGUMENT, "alpha");
}
