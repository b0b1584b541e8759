#include "c/filter/reference.h"

static const double taps[] = {1, 4, 6, 4, 1};

static void expect_result(test_case *t, const fov_image *dst, const fov_image *expected)
{
    // random_image's floats are under 2^15.
    expect_pixels(t, dst, expected,
                  t->depth == FOV_F32   ? 0.01
                  : t->depth == FOV_F64 ? 1e-10
                                        : EXACT);
    expect_same_everywhere(t, dst);
}

static void set_rounding_up(const fov_image *image, int64_t i, double value)
{
    set_element(image, i, fov_depth_is_float(image->depth) ? value : floor(value + 0.5));
}

static fov_image halved(const fov_image *pixels, shape size, fov_border border)
{
    const fov_image expected = host_image(size, pixels->depth);
    for (int64_t i = 0; i < element_count(&expected); i++) {
        const place to = place_of(&expected, i);
        const int x = pixels->width > 2 ? MIN_OF(2 * to.x, pixels->width - 1) : 2 * to.x;
        double sum = 0;
        for (int tap = 0; tap < 25; tap++) {
            const place from = {to.index, 2 * to.y + tap / 5 - 2, x + tap % 5 - 2, to.channel};
            sum += taps[tap / 5] * taps[tap % 5] * bordered(pixels, from, border, 0);
        }
        set_rounding_up(&expected, i, sum / 256);
    }
    return expected;
}

static int random_half(test_case *t, int length)
{
    return random_int(t, MAX_OF((length - 1) / 2, 1), length / 2 + 1);
}

TEST_ROUNDS(pyramid_down_blurs_and_keeps_even_pixels, FILTERED_DEPTHS, 8)
{
    if (is_spared(t, 0, -1))
        return;
    shape size = filtered_shape(t);
    const fov_image pixels = random_image(t, size, t->depth), src = aligned_or_not(t, &pixels);
    size.width = random_half(t, size.width);
    size.height = random_half(t, size.height);
    const fov_image noise = random_image(t, size, t->depth), dst = aligned_or_not(t, &noise);
    const fov_border border = random_int(t, FOV_BORDER_REPLICATE, FOV_BORDER_REFLECT_101);
    REQUIRE_OK(
        fov_pyramid_down(t->queue, &src, &dst, FOV_PARAMS(fov_pyramid_params, .border = border)));
    const fov_image expected = halved(&pixels, size, border);
    expect_result(t, &dst, &expected);
}

// A further column repeats the last, and a further row the one before the last.
static double doubled_at(const fov_image *pixels, place to)
{
    const int width = 2 * pixels->width, height = 2 * pixels->height;
    to.x -= to.x == width;
    to.y -= to.y == height ? 2 : 0;
    double sum = 0;
    for (int tap = 0; tap < 25; tap++) {
        const int x = fold(to.x + tap % 5 - 2, width, FOV_BORDER_REFLECT_101);
        const int y = fold(to.y + tap / 5 - 2, height, FOV_BORDER_REFLECT_101);
        if (x % 2 == 0 && y % 2 == 0)
            sum += taps[tap / 5] * taps[tap % 5] *
                   element_at(pixels, (place){to.index, y / 2, x / 2, to.channel});
    }
    return sum / 64;
}

TEST_ROUNDS(pyramid_up_interleaves_zeros_and_blurs, FILTERED_DEPTHS, 8)
{
    if (is_spared(t, -1, 1))
        return;
    shape size = filtered_shape(t);
    size.height = MIN_OF(size.height, 19);
    const fov_image pixels = random_image(t, size, t->depth), src = aligned_or_not(t, &pixels);
    size.width = 2 * size.width + random_int(t, -1, 1);
    size.height = 2 * size.height + random_int(t, -1, 1);
    const fov_image expected = random_image(t, size, t->depth), dst = aligned_or_not(t, &expected);
    REQUIRE_OK(fov_pyramid_up(t->queue, &src, &dst));
    for (int64_t i = 0; i < element_count(&expected); i++)
        set_rounding_up(&expected, i, doubled_at(&pixels, place_of(&expected, i)));
    expect_result(t, &dst, &expected);
}

TEST(pyramid_levels_follow_each_other_or_none_is_written)
{
    const fov_image pixels = random_image(t, (shape){21, 9, 3, 2}, FOV_U8);
    fov_image levels[] = {host_image((shape){11, 5, 3, 2}, FOV_U8),
                          host_image((shape){9, 3, 3, 2}, FOV_U8)};
    REQUIRE_ERROR(fov_pyramid_build(NULL, &pixels, levels, 2, NULL), FOV_ERR_SHAPE, "9x3");
    const fov_image zeros = host_image(shape_of(&levels[0]), FOV_U8);
    expect_pixels(t, &levels[0], &zeros, EXACT);

    levels[1].width = 6;
    REQUIRE_OK(fov_pyramid_build(NULL, &pixels, levels, 2, NULL));
    const fov_image first = halved(&pixels, shape_of(&levels[0]), FOV_BORDER_REFLECT_101);
    const fov_image second = halved(&first, shape_of(&levels[1]), FOV_BORDER_REFLECT_101);
    expect_pixels(t, &levels[1], &second, EXACT);
}
