#include "harness/harness.h"

#include <math.h>
#include <string.h>

#define SOURCE_DEPTHS                                                                              \
    (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_U16) | DEPTH_BIT(FOV_S16) | DEPTH_BIT(FOV_F32) |            \
     DEPTH_BIT(FOV_F64))

static shape grown(shape size)
{
    return (shape){size.width + 1, size.height + 1, size.channels, size.batch};
}

// Adds across and then down, in doubles. Gives the largest sum of magnitudes too.
static fov_image ref_integral(const fov_image *src, fov_depth depth, bool squares, double *scale)
{
    const fov_image wide = host_image(grown(shape_of(src)), FOV_F64);
    const fov_image result = host_image(shape_of(&wide), depth);
    const int64_t channels = src->channels, row = wide.width * channels;
    double *sums = wide.host;
    *scale = 0;
    for (int64_t line = 0; line < (int64_t)src->batch * src->height; line++) {
        double *below = sums + (line + line / src->height + 1) * row + channels;
        for (int64_t channel = 0; channel < channels; channel++) {
            double across = 0;
            for (int64_t i = channel; i < src->width * channels; i += channels) {
                const double value = get_element(src, line * src->width * channels + i);
                across += squares ? value * value : value;
                *scale += squares ? value * value : fabs(value);
                below[i] = below[i - row] + across;
            }
        }
    }
    for (int64_t i = 0; i < element_count(&result); i++)
        set_element(&result, i, depth == FOV_S32 ? (int32_t)(uint32_t)(int64_t)sums[i] : sums[i]);
    return result;
}

static void expect_integral(test_case *t, const fov_image *pixels, const fov_image *got,
                            bool squares)
{
    double scale;
    const fov_image expected = ref_integral(pixels, got->depth, squares, &scale);
    const double unit = got->depth == FOV_F32 ? 0x1p-24 : 0x1p-53;
    const bool exact =
        got->depth == FOV_S32 || (!fov_depth_is_float(pixels->depth) && scale * unit <= 1);
    expect_pixels(t, got, &expected, exact ? EXACT : 32 * unit * scale);
    expect_same_everywhere(t, got);
}

static void check_integral(test_case *t, shape size, fov_depth source, fov_depth sum, bool squares)
{
    if (sum == FOV_F64 && !t->device->info.has_f64)
        skip_test("the device has no doubles");
    const fov_image pixels = random_image(t, size, source), src = roi_of(t, &pixels);
    const fov_image dst = guarded_roi(t, grown(size), sum);
    REQUIRE_OK(fov_integral(t->queue, &src, squares ? NULL : &dst, squares ? &dst : NULL));
    expect_integral(t, &pixels, &dst, squares);
}

TEST_ROUNDS(integral_matches_reference, SOURCE_DEPTHS, 18)
{
    if (wants_few_kernels(t))
        return;
    shape size = random_shape(t, 6);
    if (t->round % 12 == 11)
        size = (shape){size.width / 3, 3 * size.height, size.channels, size.batch};
    else
        size.height *= random_int(t, 1, 4);
    const int least = t->depth == FOV_U8 ? FOV_S32 : t->depth == FOV_F32 ? FOV_F32 : FOV_F64;
    check_integral(t, size, t->depth, random_int(t, least, FOV_F64), random_int(t, 0, 1));
}

// Three kernels, over sizes on either side of a run, a tile, a band, and the need for a table.
TEST_ROUNDS(integral_crosses_runs_tiles_and_bands, DEPTH_BIT(FOV_U8), 21)
{
    static const int sizes[][3] = {{1, 1, 1},    {257, 33, 2}, {15, 193, 3}, {81, 192, 1},
                                   {530, 17, 1}, {70, 801, 1}, {33, 250, 1}};
    const int *size = sizes[t->round / 3];
    switch (t->round % 3) {
    case 0: check_integral(t, (shape){size[0], size[1], 1, size[2]}, FOV_U8, FOV_S32, false); break;
    case 1: check_integral(t, (shape){size[0], size[1], 3, size[2]}, FOV_F32, FOV_F32, true); break;
    default: check_integral(t, (shape){size[0], size[1], 5, size[2]}, FOV_F32, FOV_F64, false);
    }
}

TEST_TARGETS(integral_takes_a_batch_of_small_planes)
{
    check_integral(t, (shape){40, 30, 1, 150}, FOV_U8, FOV_S32, false);
}

TEST_TARGETS(integral_takes_the_most_channels)
{
    check_integral(t, (shape){19, 3, FOV_MAX_CHANNELS, 1}, FOV_F32, FOV_F64, false);
}

TEST(integral_makes_both_sums_at_once)
{
    const shape size = {45, 37, 3, 2};
    const fov_image pixels = random_image(t, size, FOV_U8);
    const fov_image sum = guarded_roi(t, grown(size), FOV_S32);
    const fov_image sqsum = guarded_roi(t, grown(size), FOV_F64);
    REQUIRE_OK(fov_integral(t->queue, &pixels, &sum, &sqsum));
    expect_integral(t, &pixels, &sum, false);
    expect_integral(t, &pixels, &sqsum, true);
}

// The last element of the integral of a plane of one value, whose rows are all one row in memory.
static double total_of(test_case *t, int width, int height, int value, fov_depth depth)
{
    const fov_image row = host_image((shape){width, 1, 1, 1}, FOV_U8);
    memset(row.host, value, (size_t)width);
    fov_image src = roi_of(t, &row), sum, corner;
    src.height = height;
    src.row_stride = 0;
    REQUIRE_OK(fov_image_create(t->device, width + 1, height + 1, 1, depth, &sum));
    const fov_image total = host_image((shape){1, 1, 1, 1}, depth);
    const bool done = fov_integral(t->queue, &src, &sum, NULL) == FOV_OK &&
                      fov_image_crop(&sum, width, height, 1, 1, &corner) == FOV_OK &&
                      fov_copy(t->queue, &corner, &total) == FOV_OK;
    fov_image_release(&sum);
    REQUIRE(done);
    return get_element(&total, 0);
}

TEST_TARGETS(integral_is_right_at_multiples_of_16_and_past_31_bits)
{
    EXPECT(t, total_of(t, 16, 3, 1, FOV_S32) == 48, "3 rows of 16");
    EXPECT(t, total_of(t, 48, 3, 1, FOV_S32) == 144, "3 rows of 48");
    EXPECT(t, total_of(t, 3000, 3000, 250, FOV_S32) == 2.25e9 - 0x1p32, "s32 must wrap");
    if (!wants_few_kernels(t) && t->device->info.has_f64)
        EXPECT(t, total_of(t, 3000, 3000, 250, FOV_F64) == 2.25e9, "f64 must not");
}

TEST_TARGETS(integral_spreads_nan_only_right_and_down)
{
    const shape size = {40, 35, 3, 1};
    const fov_image pixels = host_image(size, FOV_F32);
    set_element(&pixels, (18 * size.width + 21) * size.channels + 1, NAN);
    const fov_image src = roi_of(t, &pixels), sqsum = guarded_roi(t, grown(size), FOV_F32);
    REQUIRE_OK(fov_integral(t->queue, &src, NULL, &sqsum));
    double scale;
    const fov_image expected = ref_integral(&pixels, FOV_F32, true, &scale);
    expect_pixels(t, &sqsum, &expected, EXACT);
}

TEST_TARGETS(integral_refuses_bad_arguments_and_leaves_sum)
{
    const shape size = {9, 5, 1, 1};
    const fov_image pixels = random_image(t, grown(size), FOV_F32), sum = roi_of(t, &pixels);
    const fov_image src = random_roi(t, size, FOV_U8), words = random_roi(t, size, FOV_U16);
    const fov_image ints = random_roi(t, size, FOV_S32);
    const fov_image doubles = guarded_roi(t, grown(size), FOV_F64);
    fov_image corner, endless = src;
    REQUIRE_OK(fov_image_crop(&sum, 0, 0, size.width, size.height, &corner));
    endless.height = INT32_MAX;
    endless.row_stride = 0;

    fov_queue *queue = t->queue;
    REQUIRE_ERROR(fov_integral(queue, NULL, &sum, NULL), FOV_ERR_ARGUMENT, "src: is NULL");
    REQUIRE_ERROR(fov_integral(queue, &src, NULL, NULL), FOV_ERR_ARGUMENT, "sum: is NULL");
    REQUIRE_ERROR(fov_integral(queue, &ints, &sum, NULL), FOV_ERR_DEPTH, "src: is s32");
    REQUIRE_ERROR(fov_integral(queue, &words, &sum, NULL), FOV_ERR_DEPTH, "sum: is f32");
    REQUIRE_ERROR(fov_integral(queue, &src, &sum, &ints), FOV_ERR_SHAPE, "sqsum: is 9x5");
    REQUIRE_ERROR(fov_integral(queue, &src, &sum, &sum), FOV_ERR_ARGUMENT, "sqsum: overlaps sum");
    REQUIRE_ERROR(fov_integral(queue, &corner, &sum, NULL), FOV_ERR_ARGUMENT, "sum: overlaps src");
    REQUIRE_ERROR(fov_integral(queue, &endless, &sum, NULL), FOV_ERR_SHAPE, "src: is too large");
    if (!t->device->info.has_f64)
        REQUIRE_ERROR(fov_integral(queue, &src, &sum, &doubles), FOV_ERR_UNSUPPORTED, "sqsum: ");
    expect_pixels(t, &sum, &pixels, EXACT);
}
