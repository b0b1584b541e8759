#include "harness/harness.h"

#include <math.h>
#include <string.h>

#define BLENDED_DEPTHS                                                                             \
    (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_U16) | DEPTH_BIT(FOV_S16) | DEPTH_BIT(FOV_F32) |            \
     DEPTH_BIT(FOV_F64))

#define USING(...) FOV_PARAMS(fov_resize_params, .interpolation = __VA_ARGS__)

static double sinc(double x)
{
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

// The textbook weight of an input, which may lie outside the image, before normalising.
static double ref_weight(fov_interpolation kind, int input, int inputs, int output, double step)
{
    const double d = fabs((float)((output + 0.5) * step - 0.5) - (double)input);
    switch (kind) {
    case FOV_INTER_LINEAR: return fmax(0, 1 - d);
    case FOV_INTER_LANCZOS4: return d < 4 ? sinc(d) * sinc(d / 4) : 0;
    case FOV_INTER_CUBIC:
        return d < 1   ? (d - 1) * (1.25 * d * d - d - 1)
               : d < 2 ? 0.75 * (1 - d) * pow(d - 2, 2)
                       : 0;
    default:
        if (input >= inputs)
            return 0;
        // Growing has NEAREST's quirk: a start rounded to just short of an input takes the one
        // before.
        if (step < 1 && floor(output * step + 1e-9) > output * step)
            return input == (int)(output * step);
        return fmax(0, fmin(input + 1, (output + 1) * step) - fmax(input, output * step));
    }
}

// Resamples the middle axis of an array of outer x inputs x inner doubles.
static double *ref_axis(fov_interpolation kind, const double *in, int64_t outer, int inputs,
                        int64_t inner, int outputs, double scale)
{
    double *out = scratch((size_t)(outer * outputs * inner) * sizeof *out);
    const double step = 1 / (scale ? scale : (double)outputs / inputs);
    for (int at = 0; at < outputs; at++) {
        const int first = (int)(at * step) - 5, end = (int)((at + 1) * step) + 5;
        double total = 0;
        for (int input = first; input < end; input++)
            total += ref_weight(kind, input, inputs, at, step);
        for (int input = first; input < end; input++) {
            const double weight = ref_weight(kind, input, inputs, at, step) / total;
            const int inside = MIN_OF(MAX_OF(input, 0), inputs - 1);
            for (int64_t i = 0; i < outer && weight != 0; i++)
                for (int64_t k = 0; k < inner; k++)
                    out[(i * outputs + at) * inner + k] +=
                        weight * in[(i * inputs + inside) * inner + k];
        }
    }
    return out;
}

static fov_image ref_blend(const fov_image *src, shape size, const fov_resize_params *params)
{
    double *values = scratch((size_t)element_count(src) * sizeof *values);
    for (int64_t i = 0; i < element_count(src); i++)
        values[i] = get_element(src, i);
    if (size.width != src->width || size.height != src->height) {
        values = ref_axis(params->interpolation, values, src->batch * src->height, src->width,
                          src->channels, size.width, params->scale_x);
        values = ref_axis(params->interpolation, values, src->batch, src->height,
                          size.width * size.channels, size.height, params->scale_y);
    }
    const fov_image dst = host_image(size, src->depth);
    for (int64_t i = 0; i < element_count(&dst); i++)
        set_element(&dst, i, values[i]);
    return dst;
}

static int ref_nearest_input(fov_interpolation kind, int output, int inputs, int outputs)
{
    if (kind == FOV_INTER_NEAREST)
        return (int)(output * (1 / ((double)outputs / inputs)));
    double centre = (double)inputs / outputs / 2;
    for (int i = 0; i < output; i++)
        centre += (double)inputs / outputs;
    return (int)centre;
}

static fov_image ref_nearest(const fov_image *src, shape size, fov_interpolation kind)
{
    const fov_image dst = host_image(size, src->depth);
    const int64_t pixel = fov_pixel_bytes(src);
    for (int x = 0; x < size.width; x++) {
        const int from_x = ref_nearest_input(kind, x, src->width, size.width);
        for (int y = 0; y < size.height; y++) {
            const int from_y = ref_nearest_input(kind, y, src->height, size.height);
            for (int index = 0; index < size.batch; index++)
                memcpy(fov_row(&dst, index, y) + x * pixel,
                       fov_row(src, index, from_y) + from_x * pixel, (size_t)pixel);
        }
    }
    return dst;
}

// In host memory.
static fov_image resized(test_case *t, const fov_image *pixels, int width, int height,
                         const fov_resize_params *params)
{
    const shape size = {width, height, pixels->channels, pixels->batch};
    const fov_image src = roi_of(t, pixels), dst = guarded_roi(t, size, pixels->depth);
    REQUIRE_OK(fov_resize(t->queue, &src, &dst, params));
    return fetch(t, &dst);
}

static fov_image image_of(fov_depth depth, int width, int height, const double *values)
{
    const fov_image image = host_image((shape){width, height, 1, 1}, depth);
    for (int i = 0; i < width * height; i++)
        set_element(&image, i, values[i]);
    return image;
}

#define ROW(depth, ...)                                                                            \
    image_of(depth, COUNT_OF(((double[]){__VA_ARGS__})), 1, (double[]){__VA_ARGS__})

static void expect_resized(test_case *t, fov_image pixels, const fov_resize_params *params,
                           fov_image expected, double tolerance)
{
    const fov_image got = resized(t, &pixels, expected.width, expected.height, params);
    expect_pixels(t, &got, &expected, tolerance);
}

// Small shapes sometimes have more channels than a vector has room for.
static shape random_source_shape(test_case *t)
{
    return random_shape(t, t->round % 12 == 11 || random_int(t, 0, 3) ? 4 : 19);
}

// A whole factor, a free size, or a free scale, which goes into params.
static shape random_target_shape(test_case *t, shape size, fov_resize_params *params)
{
    const int way = random_int(t, 0, 2), halve = random_int(t, 0, 1);
    const double scale_x =
        way ? random_real(t, 0.05, 2.5) : 1.0 / (halve ? 2 : random_int(t, 1, 9));
    const double scale_y =
        way ? random_real(t, 0.05, 2.5) : 1.0 / (halve ? 2 : random_int(t, 1, 5));
    const int width = (int)rint(size.width * scale_x), height = (int)rint(size.height * scale_y);
    if (way != 1 && width > 0 && height > 0) {
        params->scale_x = scale_x;
        params->scale_y = scale_y;
    }
    return (shape){MAX_OF(width, 1), MAX_OF(height, 1), size.channels, size.batch};
}

// Depths, channels and factors each have kernels of their own. The tests of known answers reach
// those of u8 with one channel.
static bool is_left_out(const test_case *t, fov_interpolation kind, int channels)
{
    if (!wants_few_kernels(t))
        return false;
    if (t->depth == FOV_U8)
        return channels != 3;
    if (t->depth == FOV_F32)
        return kind == FOV_INTER_LANCZOS4 || channels > 2;
    return channels > 2 || kind != (t->depth == FOV_S16   ? FOV_INTER_LANCZOS4
                                    : t->depth == FOV_F64 ? FOV_INTER_CUBIC
                                                          : FOV_INTER_AREA);
}

static void check_blend(test_case *t, fov_interpolation kind)
{
    fov_resize_params *params = USING(kind);
    const fov_image pixels = random_image(t, random_source_shape(t), t->depth);
    const shape size = random_target_shape(t, shape_of(&pixels), params);
    if (is_left_out(t, kind, size.channels))
        return;
    const fov_image got = resized(t, &pixels, size.width, size.height, params);
    const fov_image expected = ref_blend(&pixels, size, params);
    // Floats reach 2^15, and their weights are f32.
    expect_pixels(t, &got, &expected, fov_depth_is_float(t->depth) ? 0x1p15 * 2e-6 : 1);
    expect_same_everywhere(t, &got);
}

TEST_EACH(resize_linear_matches_reference, BLENDED_DEPTHS)
{
    check_blend(t, FOV_INTER_LINEAR);
}

TEST_EACH(resize_cubic_matches_reference, BLENDED_DEPTHS)
{
    check_blend(t, FOV_INTER_CUBIC);
}

TEST_EACH(resize_area_matches_reference, BLENDED_DEPTHS)
{
    check_blend(t, FOV_INTER_AREA);
}

TEST_EACH(resize_lanczos_matches_reference, BLENDED_DEPTHS)
{
    check_blend(t, FOV_INTER_LANCZOS4);
}

TEST_EACH(resize_nearest_matches_reference, FOV_ANY_DEPTH)
{
    const fov_interpolation kind =
        random_int(t, 0, 1) ? FOV_INTER_NEAREST : FOV_INTER_NEAREST_EXACT;
    const fov_image pixels = random_image(t, random_source_shape(t), t->depth);
    const shape size = random_target_shape(t, shape_of(&pixels), USING(kind));
    if (wants_few_kernels(t) && size.channels != 3)
        return;
    expect_resized(t, pixels, USING(kind), ref_nearest(&pixels, size, kind), EXACT);
}

static void release_image(void *image)
{
    fov_image_release(image);
}

static fov_image *packed_image(test_case *t, shape size)
{
    fov_image *image = scratch(sizeof *image);
    REQUIRE_OK(fov_image_create_batch(t->device, size.width, size.height, size.channels, t->depth,
                                      size.batch, image));
    defer(release_image, image);
    return image;
}

// Aligned rows have paths of their own, which views at random offsets seldom reach.
TEST_ROUNDS(resize_halves_and_picks_aligned_rows, DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_F32), 8)
{
    const fov_interpolation kind = t->round < 4 ? FOV_INTER_AREA : FOV_INTER_NEAREST;
    const shape size = {8 * random_int(t, 1, 80), random_int(t, 1, 9), 4 - (t->round + 1) % 4, 2};
    const fov_image pixels =
        random_image(t, (shape){2 * size.width, 2 * size.height, size.channels, 2}, t->depth);
    if (wants_few_kernels(t) && t->round > 0)
        return;
    const fov_image *src = packed_image(t, shape_of(&pixels)), *dst = packed_image(t, size);
    REQUIRE_OK(fov_copy(t->queue, &pixels, src));
    REQUIRE_OK(fov_resize(t->queue, src, dst, USING(kind)));
    const fov_image got = fetch(t, dst),
                    in_views = resized(t, &pixels, size.width, size.height, USING(kind));
    const fov_image expected = kind == FOV_INTER_AREA ? ref_blend(&pixels, size, USING(kind))
                                                      : ref_nearest(&pixels, size, kind);
    expect_pixels(t, &got, &expected, t->depth == FOV_F32 ? 0x1p15 * 2e-6 : kind == FOV_INTER_AREA);
    expect_pixels(t, &got, &in_views, EXACT);
    expect_same_everywhere(t, &got);
}

// Each checksum is of what cv2.resize 5.0 gives, without IPP, for the pattern below.
TEST_TARGETS(resize_has_opencvs_bits)
{
    static const struct {
        fov_interpolation kind;
        fov_depth depth;
        int channels, width, height;
        double scale;
        uint32_t checksum;
    } cases[] = {
        {FOV_INTER_NEAREST, FOV_U8, 3, 131, 29, 0, 0x7fcdf84c},
        {FOV_INTER_NEAREST, FOV_U16, 1, 67, 38, 0.7, 0x7fa99386},
        {FOV_INTER_NEAREST_EXACT, FOV_U8, 3, 131, 29, 0, 0x32f4073b},
        {FOV_INTER_LINEAR, FOV_U8, 1, 211, 97, 0, 0x60bbc773},
        {FOV_INTER_LINEAR, FOV_U8, 3, 37, 20, 0, 0xa37b60d8},
        {FOV_INTER_LINEAR, FOV_U8, 4, 163, 92, 1.7, 0x2296b4da},
        {FOV_INTER_LINEAR, FOV_U8, 3, 48, 27, 0, 0x070e2734},
        {FOV_INTER_LINEAR, FOV_U8, 2, 48, 27, 0, 0x9edbe73c},
        {FOV_INTER_LINEAR, FOV_U16, 3, 131, 29, 0, 0xa53303f7},
        {FOV_INTER_AREA, FOV_U8, 3, 37, 20, 0, 0x9addb780},
        {FOV_INTER_AREA, FOV_U8, 3, 211, 97, 0, 0x6e834325},
        {FOV_INTER_AREA, FOV_U8, 1, 24, 18, 0, 0x568f65e9},
        {FOV_INTER_AREA, FOV_U8, 1, 19, 11, 0.2, 0xc04f22a3},
        {FOV_INTER_AREA, FOV_U16, 4, 48, 27, 0, 0x282c8030},
        {FOV_INTER_AREA, FOV_U16, 2, 48, 27, 0, 0x0e49707c},
        {FOV_INTER_AREA, FOV_U16, 1, 37, 20, 0, 0x2b98ab8c},
        {FOV_INTER_LANCZOS4, FOV_U8, 3, 131, 29, 0, 0xe35b2c25},
        {FOV_INTER_LANCZOS4, FOV_U16, 1, 37, 97, 0, 0xee74b5bf},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const fov_image pixels = host_image((shape){96, 54, cases[i].channels, 1}, cases[i].depth);
        for (int64_t k = 0; k < element_count(&pixels); k++) {
            const int64_t value = (k * k * 7919 + k * 104729) % 65521;
            set_element(&pixels, k, (double)(cases[i].depth == FOV_U8 ? value % 256 : value));
        }
        const fov_image got = resized(t, &pixels, cases[i].width, cases[i].height,
                                      USING(cases[i].kind, cases[i].scale, cases[i].scale));
        uint32_t checksum = 0;
        for (int64_t k = 0; k < element_count(&got); k++)
            checksum = checksum * 31 + (uint32_t)get_element(&got, k);
        EXPECT(t, checksum == cases[i].checksum, "case %d has checksum %08x", i, checksum);
    }
}

// The expected values are cv2.resize 5.0's.
TEST_TARGETS(resize_puts_pixel_centres_at_halves)
{
    expect_resized(t, ROW(FOV_U8, 0, 100), NULL, ROW(FOV_U8, 0, 25, 75, 100), EXACT);
    expect_resized(t, ROW(FOV_F32, 0, 0, 64, 0, 0, 0), USING(FOV_INTER_CUBIC),
                   ROW(FOV_F32, 0, -2.25, -6.75, 16.75, 56.25, 56.25, 16.75, -6.75, -2.25, 0, 0, 0),
                   EXACT);
}

// As cv2.resize 5.0: whole blocks round 1.5, 3.5 and 6.5 up, and the cut one rounds 4.5 to even.
TEST_TARGETS(resize_averages_what_is_left_of_a_block)
{
    const double values[] = {1, 2, 3, 4, 6, 7, 4, 1, 2, 3, 4, 6, 7, 5};
    expect_resized(t, image_of(FOV_U8, 7, 2, values), USING(FOV_INTER_AREA, 0.5, 0.5),
                   ROW(FOV_U8, 2, 4, 7, 4), EXACT);
}

TEST_TARGETS(resize_nearest_rounds_as_opencv_and_does_not_drift)
{
    const fov_image six = ROW(FOV_U8, 0, 1, 2, 3, 4, 5), seven = ROW(FOV_U8, 0, 1, 2, 3, 4, 5, 6);
    const fov_image got = resized(t, &six, 34, 1, USING(FOV_INTER_NEAREST));
    EXPECT(t, get_element(&got, 17) == 2, "pixel 17 is %g", get_element(&got, 17));

    const fov_image grown = resized(t, &six, 34, 1, USING(FOV_INTER_AREA));
    EXPECT(t, get_element(&grown, 17) == 2, "AREA's pixel 17 is %g", get_element(&grown, 17));

    const fov_image steps = host_image((shape){2100, 1, 1, 1}, FOV_U8);
    for (int x = 0; x < steps.width; x++)
        set_element(&steps, x, floor(x / 300.0));
    expect_resized(t, seven, USING(FOV_INTER_NEAREST_EXACT), steps, EXACT);
}

TEST_TARGETS(resize_area_keeps_small_weights)
{
    const fov_image src = host_image((shape){1103, 4, 1, 1}, FOV_F32);
    const fov_image ones = host_image((shape){1050, 3, 1, 1}, FOV_F32);
    for (int64_t i = 0; i < element_count(&src); i++) {
        set_element(&src, i, 1);
        set_element(&ones, i % element_count(&ones), 1);
    }
    expect_resized(t, src, USING(FOV_INTER_AREA), ones, 3e-7);
}

TEST_TARGETS(resize_area_averages_one_axis_while_the_other_grows)
{
    expect_resized(t, ROW(FOV_F32, 0, 0, 0, 40), USING(FOV_INTER_AREA),
                   image_of(FOV_F32, 1, 2, (double[]){10, 10}), EXACT);
}

TEST_ROUNDS(resize_spreads_no_nan_through_zero_weights, DEPTH_BIT(FOV_F32) | DEPTH_BIT(FOV_F64), 2)
{
    const double values[] = {NAN, 1, NAN, NAN, INFINITY, NAN}, centres[] = {1, INFINITY};
    const bool across = t->round == 0;
    expect_resized(t, image_of(t->depth, across ? 6 : 1, across ? 1 : 6, values), NULL,
                   image_of(t->depth, across ? 2 : 1, across ? 1 : 2, centres), EXACT);
}

TEST_TARGETS(resize_picks_f64_on_any_device)
{
    expect_resized(t, ROW(FOV_F64, 1e300, -0.0), USING(FOV_INTER_NEAREST),
                   ROW(FOV_F64, 1e300, 1e300, -0.0, -0.0), EXACT);
}

TEST_TARGETS(resize_takes_the_most_channels)
{
    const fov_image pixels = random_image(t, (shape){5, 3, FOV_MAX_CHANNELS, 1}, FOV_U8);
    const fov_resize_params *params = USING(FOV_INTER_CUBIC);
    expect_resized(t, pixels, params,
                   ref_blend(&pixels, (shape){7, 2, FOV_MAX_CHANNELS, 1}, params), 1);
}

TEST_TARGETS(resize_refuses_bad_arguments_and_leaves_dst)
{
    const fov_image pixels = random_image(t, (shape){20, 9, 3, 1}, FOV_U8),
                    dst = roi_of(t, &pixels);
    const fov_image src = random_roi(t, (shape){10, 3, 3, 1}, FOV_U8);
    const fov_image grey = random_roi(t, (shape){10, 3, 1, 1}, FOV_U8);
    const fov_image pair = random_roi(t, (shape){10, 3, 3, 2}, FOV_U8);
    const fov_image ints = random_roi(t, shape_of(&src), FOV_S32);
    const fov_image doubles = random_roi(t, shape_of(&src), FOV_F64);
    fov_image corner, endless = src;
    REQUIRE_OK(fov_image_crop(&dst, 0, 0, 5, 5, &corner));
    endless.height = INT32_MAX;
    endless.row_stride = 0;

    fov_queue *queue = t->queue;
    REQUIRE_ERROR(fov_resize(queue, NULL, &dst, NULL), FOV_ERR_ARGUMENT, "src: is NULL");
    REQUIRE_ERROR(fov_resize(queue, &grey, &dst, NULL), FOV_ERR_SHAPE, "dst: has 3 channels");
    REQUIRE_ERROR(fov_resize(queue, &pair, &dst, NULL), FOV_ERR_SHAPE, "dst: is a batch of 1");
    REQUIRE_ERROR(fov_resize(queue, &ints, &dst, NULL), FOV_ERR_DEPTH, "src: is s32");
    REQUIRE_ERROR(fov_resize(queue, &ints, &dst, USING(FOV_INTER_NEAREST)), FOV_ERR_DEPTH, "dst: ");
    REQUIRE_ERROR(fov_resize(queue, &corner, &dst, NULL), FOV_ERR_ARGUMENT, "dst: overlaps src");
    REQUIRE_ERROR(fov_resize(queue, &endless, &dst, NULL), FOV_ERR_UNSUPPORTED, "src: has over");
    REQUIRE_ERROR(fov_resize(queue, &src, &dst, USING(6)), FOV_ERR_ARGUMENT, "6 is not an interp");
    REQUIRE_ERROR(fov_resize(queue, &src, &dst, USING(0, -2, 3)), FOV_ERR_ARGUMENT, "scale_x");
    REQUIRE_ERROR(fov_resize(queue, &src, &dst, USING(0, 2, NAN)), FOV_ERR_ARGUMENT, "scale_y");
    REQUIRE_ERROR(fov_resize(queue, &src, &dst, USING(0, 2, 2)), FOV_ERR_SHAPE, "into 6, not 9");
    if (!t->device->info.has_f64)
        REQUIRE_ERROR(fov_resize(queue, &doubles, &dst, NULL), FOV_ERR_UNSUPPORTED, "src: needs");
    expect_pixels(t, &dst, &pixels, EXACT);
}
