#include "harness/harness.h"

#include <math.h>

static bool works_in_f64(fov_depth from, fov_depth to)
{
    return from == FOV_F64 || to == FOV_F64 || (from == FOV_S32 && to == FOV_S32);
}

static fov_image ref_convert(const fov_image *src, fov_depth depth, double alpha, double beta)
{
    const fov_image dst = host_image(shape_of(src), depth);
    for (int64_t i = 0; i < element_count(src); i++) {
        const double value = get_element(src, i);
        if (alpha == 1 && beta == 0)
            set_element(&dst, i, value);
        else if (works_in_f64(src->depth, depth))
            set_element(&dst, i, fma(value, alpha, beta));
        else
            set_element(&dst, i, fmaf((float)value, (float)alpha, (float)beta));
    }
    return dst;
}

static void check_convert(test_case *t, const fov_image *pixels, fov_depth depth, double alpha,
                          double beta)
{
    if (works_in_f64(pixels->depth, depth) && !t->device->info.has_f64)
        return;
    // These pairs load every depth, and store every depth from both f32 and f64.
    const bool essential = pixels->depth == FOV_F32 || pixels->depth == FOV_F64 ||
                           depth == FOV_F32 || (pixels->depth == FOV_S32 && depth == FOV_S32);
    if (!essential && wants_few_kernels(t))
        return;
    const fov_image src = roi_of(t, pixels), dst = guarded_roi(t, shape_of(pixels), depth);
    REQUIRE_OK(fov_convert(t->queue, &src, alpha, beta, &dst, NULL));
    const fov_image expected = ref_convert(pixels, depth, alpha, beta);
    expect_pixels(t, &dst, &expected, EXACT);
}

// A row long enough for a vector body and a tail, filled with the values in turn.
static fov_image row_of(fov_depth depth, const double *values, int count)
{
    const fov_image row = host_image((shape){67, 1, 1, 1}, depth);
    for (int i = 0; i < row.width; i++)
        set_element(&row, i, values[i % count]);
    return row;
}

TEST_EACH(convert_matches_reference, FOV_ANY_DEPTH)
{
    const fov_image pixels = random_image(t, random_shape(t, 5), t->depth);
    const bool scaled = t->round >= FOV_DEPTH_COUNT;
    const double alpha = scaled ? random_real(t, -3, 3) : 1;
    const double beta = scaled ? random_real(t, -100, 100) : 0;
    check_convert(t, &pixels, t->round % FOV_DEPTH_COUNT, alpha, beta);
}

TEST_ROUNDS(convert_handles_the_edges_of_every_range, FOV_ANY_DEPTH, FOV_DEPTH_COUNT)
{
    const double edges[] = {NAN,   INFINITY, -INFINITY, -0.0,    0.5,      -0.5,
                            127.5, -128.5,   255.5,     32767.5, -32768.5, 65504,
                            65519, 65520,    65535.5,   0x1p31,  -0x1p31,  3e9,
                            -3e9,  0x1p-24,  0x1p-25,   0x3p-25, 1e-40,    1e300};
    const fov_image pixels = row_of(t->depth, edges, COUNT_OF(edges));
    check_convert(t, &pixels, t->round, 1, 0);
}

TEST_TARGETS(convert_saturates_before_it_rounds)
{
    const fov_image pixels = row_of(FOV_F32, (double[]){0.5, 1.5, 2.5, 3e9, INFINITY, NAN}, 6);
    const fov_image expected = row_of(FOV_U8, (double[]){0, 2, 2, 255, 255, 0}, 6);
    const fov_image src = roi_of(t, &pixels), dst = guarded_roi(t, shape_of(&src), FOV_U8);
    REQUIRE_OK(fov_convert(t->queue, &src, 1, 0, &dst, NULL));
    expect_pixels(t, &dst, &expected, EXACT);
}

TEST_EACH(convert_works_in_place, DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_F32))
{
    const fov_image pixels = random_image(t, random_shape(t, 4), t->depth);
    const fov_image src = roi_of(t, &pixels);
    fov_image dst = src;
    dst.depth = t->depth == FOV_U8 ? FOV_U8 : FOV_S32;
    REQUIRE_OK(fov_convert(t->queue, &src, 0.5, 3, &dst, NULL));
    const fov_image expected = ref_convert(&pixels, dst.depth, 0.5, 3);
    expect_pixels(t, &dst, &expected, EXACT);
}

TEST_TARGETS(convert_refuses_bad_arguments_and_leaves_dst)
{
    const fov_image pixels = random_image(t, (shape){20, 9, 3, 1}, FOV_U8);
    const fov_image dst = roi_of(t, &pixels);
    const fov_image narrow = random_roi(t, (shape){19, 9, 3, 1}, FOV_U8);
    const fov_image grey = random_roi(t, (shape){20, 9, 1, 1}, FOV_U8);
    const fov_image doubles = random_roi(t, shape_of(&dst), FOV_F64);
    fov_image left, right;
    REQUIRE_OK(fov_image_crop(&dst, 0, 0, 19, 9, &left));
    REQUIRE_OK(fov_image_crop(&dst, 1, 0, 19, 9, &right));

    REQUIRE_ERROR(fov_convert(t->queue, NULL, 2, 0, &dst, NULL), FOV_ERR_ARGUMENT, "src: is NULL");
    REQUIRE_ERROR(fov_convert(t->queue, &narrow, 2, 0, &dst, NULL), FOV_ERR_SHAPE, "dst: is 20x9");
    REQUIRE_ERROR(fov_convert(t->queue, &grey, 2, 0, &dst, NULL), FOV_ERR_SHAPE,
                  "dst: has 3 channels");
    REQUIRE_ERROR(fov_convert(t->queue, &left, 2, 0, &right, NULL), FOV_ERR_ARGUMENT,
                  "dst: overlaps");
    if (!fov_queue_is_cpu(t->queue))
        REQUIRE_ERROR(fov_convert(t->queue, &pixels, 2, 0, &dst, NULL), FOV_ERR_DEVICE,
                      "src: is on cpu");
    if (!t->device->info.has_f64)
        REQUIRE_ERROR(fov_convert(t->queue, &doubles, 2, 0, &dst, NULL), FOV_ERR_UNSUPPORTED,
                      "src: ");
    expect_pixels(t, &dst, &pixels, EXACT);
}
