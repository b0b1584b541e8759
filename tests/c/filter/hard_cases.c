// Faults that filters are known for. Slow compilers are spared them: each is another kernel.
#include "c/filter/reference.h"

#define HARD_CASE(name)                                                                            \
    static void check_##name(test_case *t);                                                        \
    TEST_TARGETS(name)                                                                             \
    {                                                                                              \
        if (!is_spared(t, -1, -1))                                                                 \
            check_##name(t);                                                                       \
    }                                                                                              \
    static void check_##name(test_case *t)

HARD_CASE(filter_sobel_keeps_its_scale_and_delta)
{
    const shape size = {67, 5, 1, 1};
    const fov_image ramp = host_image(size, FOV_U8), expected = host_image(size, FOV_U8);
    for (int i = 0; i < element_count(&ramp); i++) {
        set_element(&ramp, i, 2 * (i % 67));
        set_element(&expected, i, i % 67 == 0 || i % 67 == 66 ? 100 : 148);
    }
    const fov_image src = roi_of(t, &ramp), dst = guarded_roi(t, size, FOV_U8);
    REQUIRE_OK(fov_sobel(t->queue, &src, 1, 0, 3, 3, 100, &dst, NULL));
    expect_pixels(t, &dst, &expected, EXACT);
}

HARD_CASE(filter_gaussian_keeps_white_white)
{
    const fov_image white = filled_image((shape){67, 9, 1, 1}, FOV_U8, 255);
    for (int side = 3; side <= 61; side += fov_queue_is_cpu(t->queue) ? 2 : 58) {
        const fov_image src = roi_of(t, &white), dst = guarded_roi(t, shape_of(&white), FOV_U8);
        REQUIRE_OK(fov_gaussian_blur(t->queue, &src, side, side, 0, 0, &dst, NULL));
        expect_pixels(t, &dst, &white, EXACT);
    }
}

HARD_CASE(filter_of_a_view_is_that_of_its_copy)
{
    const fov_image bright = filled_image((shape){67, 1, 1, 1}, FOV_U8, 200);
    const fov_image row = roi_of(t, &bright);  // Among other bytes.
    REQUIRE_OK(fov_gaussian_blur(t->queue, &row, 3, 3, 0, 0, &row, NULL));
    expect_pixels(t, &row, &bright, EXACT);

    const fov_image whole = random_roi(t, (shape){90, 40, 3, 1}, FOV_U8);
    fov_image view;
    REQUIRE_OK(fov_image_crop(&whole, 5, 4, 80, 30, &view));
    const fov_image pixels = fetch(t, &view), copy = aligned_roi_of(t, &pixels);
    const fov_image dst = guarded_roi(t, shape_of(&view), FOV_U8);
    REQUIRE_OK(fov_gaussian_blur(t->queue, &view, 7, 7, 1.3, 0, &dst, NULL));
    REQUIRE_OK(fov_gaussian_blur(t->queue, &copy, 7, 7, 1.3, 0, &copy, NULL));
    const fov_image expected = fetch(t, &copy);
    expect_pixels(t, &dst, &expected, EXACT);
}

HARD_CASE(filter_box_forgets_what_has_left_its_window)
{
    if (!t->device->info.has_f64)
        return;
    const shape size = {67, 60, 1, 1};
    const fov_image pixels = host_image(size, FOV_F32), dst = guarded_roi(t, size, FOV_F32);
    set_element(&pixels, 12 * 67 + 12, NAN);
    const double close_together[] = {1e12, 0.3, 0.001};
    for (int i = 0; i < 3; i++)
        set_element(&pixels, (40 + i) * 67 + 40 + i, close_together[i]);
    const fov_image src = roi_of(t, &pixels);

    for (int reach = 3; reach <= 10; reach += 7) {
        const int side = 2 * reach + 1;
        REQUIRE_OK(fov_box_blur(t->queue, &src, side, side, &dst, NULL));
        const fov_image got = fetch(t, &dst);
        int nans = 0, positives = 0, zeros = 0;
        for (int i = 0; i < element_count(&got); i++) {
            nans += isnan(get_element(&got, i)) != 0;
            positives += get_element(&got, i) > 0;
            zeros += get_element(&got, i) == 0;
        }
        REQUIRE(nans == side * side);
        REQUIRE(positives == side * side + 2 * (2 * side - 1));
        REQUIRE(nans + positives + zeros == element_count(&got));
    }
}

HARD_CASE(filter_weight_of_zero_spreads_no_nan)
{
    const fov_image pixels = host_image((shape){3, 3, 1, 1}, FOV_F32);
    set_element(&pixels, 4, NAN);
    const fov_image src = roi_of(t, &pixels), dst = guarded_roi(t, shape_of(&src), FOV_F32);
    REQUIRE_OK(fov_sobel(t->queue, &src, 1, 0, 3, 1, 0, &dst, NULL));
    const fov_image got = fetch(t, &dst);
    REQUIRE(get_element(&got, 4) == 0 && isnan(get_element(&got, 3)));
}

HARD_CASE(filter_of_one_pixel_has_every_border)
{
    const fov_image pixel = filled_image((shape){1, 1, 3, 1}, FOV_U8, 93), src = roi_of(t, &pixel);
    const fov_image dst = guarded_roi(t, shape_of(&src), FOV_U8);
    for (fov_border border = FOV_BORDER_CONSTANT; border <= FOV_BORDER_REFLECT_101; border++)
        for (int side = 3; side < 400; side += 298) {
            REQUIRE_OK(fov_box_blur(t->queue, &src, side, side, &dst,
                                    FOV_PARAMS(fov_filter_params, .border = border)));
            const fov_image mean = filled_image(
                shape_of(&src), FOV_U8, border == FOV_BORDER_CONSTANT ? 93.0 / side / side : 93);
            expect_pixels(t, &dst, &mean, EXACT);
        }
}

HARD_CASE(filter_iterations_add_up)
{
    const fov_image dot = host_image((shape){15, 15, 1, 1}, FOV_U8),
                    diamond = host_image(shape_of(&dot), FOV_U8);
    set_element(&dot, 7 * 15 + 7, 9);
    for (int i = 0; i < 15 * 15; i++)
        set_element(&diamond, i, abs(i / 15 - 7) + abs(i % 15 - 7) <= 3 ? 9 : 0);
    const fov_image image = roi_of(t, &dot), full = filled_image(shape_of(&dot), FOV_U8, 9);
    const uint8_t cross[] = {0, 1, 0, 1, 1, 1, 0, 1, 0};
    REQUIRE_OK(fov_dilate(t->queue, &image, cross, 3, 3, &image,
                          FOV_PARAMS(fov_morphology_params, .iterations = 3)));
    expect_pixels(t, &image, &diamond, EXACT);
    REQUIRE_OK(fov_dilate(t->queue, &image, NULL, 3, 3, &image,
                          FOV_PARAMS(fov_morphology_params, .iterations = INT32_MAX)));
    expect_pixels(t, &image, &full, EXACT);
}

HARD_CASE(pyramid_up_writes_an_odd_last_column)
{
    const fov_image pixels = filled_image((shape){4, 3, 3, 1}, FOV_U8, 80),
                    src = roi_of(t, &pixels);
    const fov_image expected = filled_image((shape){9, 7, 3, 1}, FOV_U8, 80);
    const fov_image dst = guarded_roi(t, shape_of(&expected), FOV_U8);
    REQUIRE_OK(fov_pyramid_up(t->queue, &src, &dst));
    expect_pixels(t, &dst, &expected, EXACT);
}
