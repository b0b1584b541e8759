// Otsu's and the triangle's levels, and normalize.
#include "harness/harness.h"

// A skewed histogram, which odd rounds mirror.
static fov_image skewed(int round, fov_depth depth)
{
    const fov_image image = host_image((shape){301, 67, 1, 1}, depth);
    for (int64_t i = 0; i < element_count(&image); i++) {
        const int64_t noise = (i * i * 7919 + i * 104729 + round) % 1009;
        const int64_t dark = noise * noise / (4100 + 900 * round) + INT64_C(5) * round;
        const int64_t value = round % 2 ? 255 - dark : dark;
        set_element(&image, i, (double)(depth == FOV_U8 ? value : value * 200 + noise % 200));
    }
    return image;
}

TEST_ROUNDS(levels_match_opencv, DEPTH_BIT(FOV_U8), 6)
{
    // From cv2.threshold 5.0: Otsu, triangle, Otsu of u16, and Otsu of every third pixel.
    static const double expected[][4] = {
        {99, 15, 20245, 99},    {167, 242, 33641, 167}, {79, 24, 16047, 79},
        {179, 234, 36043, 179}, {73, 31, 14644, 73},    {182, 220, 36449, 182},
    };
    if (wants_few_kernels(t) && !t->device->info.has_f64)
        return;
    const fov_image bytes = skewed(t->round, FOV_U8), words = skewed(t->round, FOV_U16);
    const fov_image thirds = host_image(shape_of(&bytes), FOV_U8);
    for (int64_t i = 0; i < element_count(&thirds); i += 3)
        set_element(&thirds, i, 1);
    const fov_image src = roi_of(t, &bytes), deep = roi_of(t, &words), mask = roi_of(t, &thirds);
    const fov_reduce_params masked = {sizeof masked, &mask};
    double got[4];
    REQUIRE_OK(fov_otsu_level(t->queue, &src, &got[0], NULL));
    REQUIRE_OK(fov_triangle_level(t->queue, &src, &got[1], NULL));
    REQUIRE_OK(fov_otsu_level(t->queue, &deep, &got[2], NULL));
    REQUIRE_OK(fov_otsu_level(t->queue, &src, &got[3], &masked));
    for (int i = 0; i < 4; i++)
        EXPECT(t, got[i] == expected[t->round][i], "level %d is %g, not %g", i, got[i],
               expected[t->round][i]);
    REQUIRE_ERROR(fov_triangle_level(t->queue, &deep, got, NULL), FOV_ERR_DEPTH, "src: is u16");
    REQUIRE_ERROR(fov_otsu_level(t->queue, &src, NULL, NULL), FOV_ERR_ARGUMENT, "levels: is NULL");
}

static fov_image pair_of_rows(const double *values)
{
    const fov_image image = host_image((shape){3, 1, 1, 2}, FOV_F32);
    for (int i = 0; i < 6; i++)
        set_element(&image, i, values[i]);
    return image;
}

TEST_TARGETS(normalize_scales_each_image_of_a_batch)
{
    static const struct {
        fov_reduction kind;
        double alpha, beta, expected[6];
    } cases[] = {
        {FOV_REDUCE_MIN_MAX, 15, 1, {15, 1, 9, 1, 1, 1}},
        {FOV_REDUCE_NORM_INF, 2, 0, {1.5, -2, 0, 0, 0, 0}},
        {FOV_REDUCE_NORM_L1, 14, 0, {6, -8, 0, 0, 0, 0}},
        {FOV_REDUCE_NORM_L2, 10, 0, {6, -8, 0, 0, 0, 0}},
    };
    const fov_image pixels = pair_of_rows((double[]){3, -4, 0, 0, 0, 0});
    const fov_image src = roi_of(t, &pixels), dst = guarded_roi(t, shape_of(&src), FOV_F32);
    for (int i = 0; i < (wants_few_kernels(t) ? 1 : COUNT_OF(cases)); i++) {
        REQUIRE_OK(fov_normalize(t->queue, &src, cases[i].kind, cases[i].alpha, cases[i].beta, &dst,
                                 NULL));
        const fov_image expected = pair_of_rows(cases[i].expected);
        expect_pixels(t, &dst, &expected, 1e-6);
    }
    REQUIRE_ERROR(fov_normalize(t->queue, &src, FOV_REDUCE_SUM, 1, 0, &dst, NULL), FOV_ERR_ARGUMENT,
                  "kind:");
}

TEST(normalize_in_place_ignores_and_keeps_what_is_outside_the_mask)
{
    const fov_image image = pair_of_rows((double[]){2, 100, 4, -9, 1, 3});
    const fov_image mask = host_image(shape_of(&image), FOV_U8);
    for (int i = 0; i < 6; i++)
        set_element(&mask, i, i != 1 && i != 3);
    const fov_reduce_params masked = {sizeof masked, &mask};
    REQUIRE_OK(fov_normalize(NULL, &image, FOV_REDUCE_MIN_MAX, 0, 1, &image, &masked));
    const fov_image expected = pair_of_rows((double[]){0, 100, 1, -9, 0, 1});
    expect_pixels(t, &image, &expected, EXACT);
}
