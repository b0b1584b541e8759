#include "c/reduce_reference.h"
#include "core/isa.h"

#include <math.h>

enum {
    KINDS = FOV_REDUCE_RELATIVE_L2SQR + 1
};

static const fov_image *if_used(const fov_image *image)
{
    return image->width ? image : NULL;
}

static shape shape_of_result(fov_reduction kind, const fov_image *a)
{
    shape size = {.height = 1, .batch = a->batch};
    REQUIRE_OK(fov_reduction_shape(kind, a->channels, &size.width, &size.channels));
    return size;
}

static fov_image reduce(test_case *t, const operands *in, bool onto_target)
{
    const shape size = shape_of_result(in->kind, &in->a);
    const fov_image dst = onto_target ? guarded_roi(t, size, FOV_F64) : host_image(size, FOV_F64);
    REQUIRE_OK(fov_reduce(t->queue, in->kind, &in->a, if_used(&in->b), &dst,
                          &(fov_reduce_params){sizeof(fov_reduce_params), if_used(&in->mask)}));
    return dst;
}

static operands on_target(test_case *t, operands in)
{
    fov_image *images[] = {&in.a, &in.b, &in.mask};
    for (int i = 0; i < COUNT_OF(images); i++)
        if (if_used(images[i]))
            *images[i] = roi_of(t, images[i]);
    return in;
}

static fov_image random_mask(test_case *t, shape size)
{
    size.channels = 1;
    const fov_image mask = random_image(t, size, FOV_U8);
    const int kept = random_int(t, 0, 4);
    for (int64_t i = 0; i < element_count(&mask); i++)
        if (random_int(t, 1, 4) > kept)
            set_element(&mask, i, 0);
    return mask;
}

static operands random_operands(test_case *t, fov_reduction kind, int channels, bool with_b,
                                bool with_mask)
{
    shape size = random_shape(t, 1);
    size.channels = channels;
    operands in = {kind, random_image(t, size, t->depth)};
    for (int64_t i = 0; kind == FOV_REDUCE_COUNT_NON_ZERO && i < element_count(&in.a); i += 3)
        set_element(&in.a, i, i % 2 ? 0.0 : -0.0);
    if (kind == FOV_REDUCE_DOT || kind >= FOV_REDUCE_RELATIVE_INF ||
        (with_b && kind > FOV_REDUCE_DOT))
        in.b = random_image(t, size, t->depth);
    if (with_mask)
        in.mask = random_mask(t, size);
    return in;
}

// One variant for each way that the kernel has to add up a chunk.
static bool is_among_few(const test_case *t, fov_reduction kind, int variant)
{
    static const struct {
        fov_depth depth;
        fov_reduction kind;
        int variant;
        bool without_doubles;
    } few[] = {
        {FOV_U8, FOV_REDUCE_MEAN_STD_DEV, 1, true},
        {FOV_U8, FOV_REDUCE_MIN_MAX, 1},
        {FOV_U8, FOV_REDUCE_RELATIVE_INF, 0},
        {FOV_U8, FOV_REDUCE_NORM_HAMMING2, 2},
        {FOV_S8, FOV_REDUCE_NORM_L1, 3},
        {FOV_U16, FOV_REDUCE_DOT, 0},
        {FOV_S16, FOV_REDUCE_MIN_MAX, 0},
        {FOV_F16, FOV_REDUCE_RELATIVE_L2, 1, true},
        {FOV_F64, FOV_REDUCE_MIN_MAX, 1},
    };
    for (int i = 0; i < COUNT_OF(few); i++)
        if (few[i].depth == t->depth && few[i].kind == kind && few[i].variant == variant)
            return t->device->info.has_f64 != few[i].without_doubles || t->compile_only;
    return false;
}

TEST_ROUNDS(reductions_match_reference, FOV_ANY_DEPTH, 4 * KINDS)
{
    const fov_reduction kind = t->round % KINDS;
    const int variant = t->round / KINDS;
    const bool counts_bits = kind == FOV_REDUCE_NORM_HAMMING || kind == FOV_REDUCE_NORM_HAMMING2;
    if ((counts_bits && t->depth != FOV_U8) ||
        (wants_few_kernels(t) && !is_among_few(t, kind, variant)))
        return;
    const int channels[] = {1, 3, 2, kind >= FOV_REDUCE_MEAN_STD_DEV ? 7 : 4};
    for (int trial = 0; trial < 3; trial++) {
        const operands in = random_operands(t, kind, channels[variant], variant > 1, variant % 2);
        const operands there = on_target(t, in);
        const fov_image dst = reduce(t, &there, trial % 2);
        expect_reference(t, &in, &dst);
        if (fov_queue_is_cpu(t->queue))
            expect_same_everywhere(t, &dst);
    }
}

static void expect_numbers(test_case *t, const operands *in, const double expected[6])
{
    const fov_image got = reduce(t, in, false);
    for (int i = 0; i < MIN_OF(got.width, 6); i++) {
        const double value = get_element(&got, i);
        EXPECT(t, value == expected[i] || (isnan(value) && isnan(expected[i])),
               "kind %d, number %d: %.17g, not %.17g", in->kind, i, value, expected[i]);
    }
}

#define EXPECT_REDUCES_TO(t, in, ...)                                                              \
    expect_numbers(t, (operands[]){on_target(t, in)}, (double[6]){__VA_ARGS__})

TEST_ROUNDS(reductions_of_extremes_do_not_wrap, DEPTH_BIT(FOV_F32) - 1, 2)
{
    const shape size = {1031, 301, 1, 1};
    const fov_image a = filled_image(size, t->depth, t->round ? 1e10 : -1e10);
    const fov_image b = filled_image(size, t->depth, t->round ? -1e10 : 1e10);
    const double value = get_element(&a, 0), gap = fabs(value - get_element(&b, 0));
    const double count = size.width * size.height;
    if (wants_few_kernels(t) && t->depth != FOV_S32)
        return;
    EXPECT_REDUCES_TO(t, ((operands){FOV_REDUCE_SUM, a}), value * count);
    if (wants_few_kernels(t))
        return;
    EXPECT_REDUCES_TO(t, ((operands){FOV_REDUCE_NORM_L1, a, b}), gap * count);
    if (t->depth == FOV_S32)
        return;
    EXPECT_REDUCES_TO(t, ((operands){FOV_REDUCE_NORM_L2SQR, a, b}), gap * gap * count);
    EXPECT_REDUCES_TO(t, ((operands){FOV_REDUCE_DOT, a, a}), value * value * count);
    EXPECT_REDUCES_TO(t, ((operands){FOV_REDUCE_MEAN_STD_DEV, a}), value, 0);
}

TEST_TARGETS(reductions_to_the_mean_of_a_flat_image_are_exact)
{
    const fov_image white = filled_image((shape){1031, 301, 1, 1}, FOV_U8, 255);
    EXPECT_REDUCES_TO(t, ((operands){FOV_REDUCE_MEAN, white}), 255);
}

TEST_TARGETS(reductions_of_s32_pass_32_bits)
{
    const fov_image six = filled_image((shape){6, 1, 1, 1}, FOV_S32, 1.5e9);
    EXPECT_REDUCES_TO(t, ((operands){FOV_REDUCE_SUM, six}), 9e9);
    const fov_image many = filled_image((shape){2051, 2049, 1, 1}, FOV_S32, INT32_MAX);
    EXPECT_REDUCES_TO(t, ((operands){FOV_REDUCE_SUM, many}),
                      (double)(INT64_C(2051) * 2049 * INT32_MAX));
    if (!t->device->info.has_f64)
        return;
    EXPECT_REDUCES_TO(t, ((operands){FOV_REDUCE_MEAN, six}), 1.5e9);
    const shape row = {67, 1, 1, 1};
    const operands apart = {FOV_REDUCE_NORM_INF, filled_image(row, FOV_S32, 2e9),
                            filled_image(row, FOV_S32, -2e9)};
    EXPECT_REDUCES_TO(t, apart, 4e9);
}

TEST_TARGETS(reductions_keep_infinity_and_nan_in_sums)
{
    const operands in = {FOV_REDUCE_SUM, filled_image((shape){67, 3, 1, 1}, FOV_F32, 1)};
    set_element(&in.a, 66, -INFINITY);
    EXPECT_REDUCES_TO(t, in, -INFINITY);
    set_element(&in.a, 100, NAN);
    EXPECT_REDUCES_TO(t, in, NAN);
}

TEST_TARGETS(reductions_to_extremes_skip_nan)
{
    const operands in = {FOV_REDUCE_MIN_MAX, filled_image((shape){67, 1, 1, 1}, FOV_F32, NAN)};
    EXPECT_REDUCES_TO(t, in, 0, 0, -1, -1, -1, -1);
    set_element(&in.a, 9, INFINITY);
    EXPECT_REDUCES_TO(t, in, INFINITY, INFINITY, 9, 0, 9, 0);
    for (int x = 1; x < 67; x++)
        set_element(&in.a, x, x + 1);
    EXPECT_REDUCES_TO(t, in, 2, 67, 1, 0, 66, 0);
}

TEST_ROUNDS(reductions_to_extremes_take_the_first_of_equals, FOV_ANY_DEPTH, 2)
{
    if (wants_few_kernels(t) && (t->depth != FOV_U8 || !t->device->info.has_f64))
        return;
    operands in = {FOV_REDUCE_MIN_MAX,
                   filled_image((shape){67, 5, 3, 1}, t->depth, t->round ? -INFINITY : INFINITY),
                   .mask = filled_image((shape){67, 5, 1, 1}, FOV_U8, 0)};
    const double value = get_element(&in.a, 0);
    EXPECT_REDUCES_TO(t, in, 0, 0, -1, -1, -1, -1);
    for (int i = 2 * 67 + 20; i < 5 * 67; i++)
        set_element(&in.mask, i, 128);
    EXPECT_REDUCES_TO(t, in, value, value, 20, 2, 20, 2);
    in.mask.width = 0;
    if (!wants_few_kernels(t))
        EXPECT_REDUCES_TO(t, in, value, value, 0, 0, 0, 0);
}

// Each row starts one element after the one above, so the last pixel is in no other row.
static fov_image huge_image(test_case *t, fov_depth depth, int height, double value, double last)
{
    const int width = 66000;
    const fov_image line = filled_image((shape){width + height - 1, 1, 1, 1}, depth, value);
    set_element(&line, line.width - 1, last);
    fov_image view = roi_of(t, &line);
    view.width = width;
    view.height = height;
    view.row_stride = depth_bytes(depth);
    return view;
}

TEST_TARGETS(reductions_count_past_31_bits)
{
    if (wants_few_kernels(t) && !t->compile_only)
        return;
    const fov_image a = huge_image(t, FOV_U8, 33000, 1, 9);
    expect_numbers(t, &(operands){FOV_REDUCE_SUM, a}, (double[6]){2178000008});
    if (t->compile_only)
        return;
    expect_numbers(t, &(operands){FOV_REDUCE_COUNT_NON_ZERO, a}, (double[6]){2178000000});
    expect_numbers(t, &(operands){FOV_REDUCE_MIN_MAX, a}, (double[]){1, 9, 0, 0, 65999, 32999});
    if (t->device->info.is_gpu || fov_isa_current() == FOV_ISA_AVX2)
        expect_numbers(
            t, &(operands){FOV_REDUCE_NORM_L2SQR, huge_image(t, FOV_U16, 66000, 65535, 65535)},
            (double[6]){65535.0 * 65535 * (66000.0 * 66000)});
}

static void destroy_program(void *program)
{
    fov_program_destroy(&(fov_program *){program});
}

static void release_image(void *image)
{
    fov_image_release(image);
}

static fov_image packed_on_target(test_case *t, shape size, fov_depth depth)
{
    fov_image *image = scratch(sizeof *image);
    REQUIRE_OK(fov_image_create_batch(t->device, size.width, size.height, size.channels, depth,
                                      size.batch, image));
    defer(release_image, image);
    return *image;
}

// The chain reads bytes with gaps, and the separate reduction reads packed floats.
TEST_ROUNDS(reductions_have_the_same_bits_fused_and_separate,
            DEPTH_BIT(FOV_F16) | DEPTH_BIT(FOV_F32) | DEPTH_BIT(FOV_F64), 12)
{
    if (wants_few_kernels(t) && (t->depth != FOV_F32 || t->round % 4 || !t->device->info.has_f64))
        return;
    const fov_reduction kind = t->round % 2 ? FOV_REDUCE_NORM_L2SQR : FOV_REDUCE_MEAN_STD_DEV;
    shape size = t->round < 4 ? (shape){1000 + t->round, 301, 1, 1} : random_shape(t, 1);
    const fov_image mask_pixels = random_mask(t, size), mask = roi_of(t, &mask_pixels);
    size.channels = (int[]){3, 1, 4, 6}[t->round % 4];
    const fov_image src = random_roi(t, size, FOV_U8), scaled = packed_on_target(t, size, t->depth);
    const double numbers[] = {0.7071, -90.1};
    REQUIRE_OK(fov_convert(t->queue, &src, numbers[0], numbers[1], &scaled, NULL));
    const bool masked = t->round % 4 >= 2;
    const fov_image separate =
        reduce(t, &(operands){kind, scaled, .mask = masked ? mask : (fov_image){0}}, false);

    fov_program *program;
    fov_value value, selected;
    REQUIRE_OK(fov_program_create(&program));
    defer(destroy_program, program);
    REQUIRE_OK(fov_program_input(program, FOV_U8, size.channels, &value));
    REQUIRE_OK(fov_program_input(program, FOV_U8, 1, &selected));
    REQUIRE_OK(fov_program_apply(program, fov_operation_find("convert"), &value, numbers, t->depth,
                                 &value));
    REQUIRE_ERROR(fov_program_reduce(program, kind, value, NULL, &FOV_CONSTANT(1)),
                  FOV_ERR_ARGUMENT, "mask: cannot be a constant");
    REQUIRE_OK(fov_program_reduce(program, kind, value, NULL, masked ? &selected : NULL));
    const fov_image fused = guarded_roi(t, shape_of(&separate), FOV_F64);
    REQUIRE_OK(fov_program_run(t->queue, program, (const fov_image *[]){&src, &mask},
                               (const fov_image *[]){&fused}));
    expect_pixels(t, &fused, &separate, EXACT);
}

TEST_TARGETS(reductions_refuse_bad_arguments)
{
    const fov_image five = random_roi(t, (shape){4, 4, 5, 1}, FOV_U8);
    const fov_image a = random_roi(t, (shape){4, 4, 1, 1}, FOV_U8);
    const fov_image words = random_roi(t, (shape){4, 4, 1, 1}, FOV_U16);
    const fov_image small = random_roi(t, (shape){4, 3, 1, 1}, FOV_U8);
    const fov_image dst = filled_image((shape){1, 1, 1, 1}, FOV_F64, 7);
    const fov_reduce_params with_small = {sizeof with_small, &small};
    fov_queue *q = t->queue;
    REQUIRE_ERROR(fov_sum(q, &five, &dst, NULL), FOV_ERR_SHAPE, "src: has 5 channels");
    REQUIRE_ERROR(fov_sum(q, &a, &small, NULL), FOV_ERR_DEPTH, "dst: is u8");
    REQUIRE_ERROR(fov_sum(q, &a, &dst, &with_small), FOV_ERR_SHAPE, "mask: is 4x3");
    REQUIRE_ERROR(fov_reduce(q, 16, &a, NULL, &dst, NULL), FOV_ERR_ARGUMENT, "kind: 16");
    REQUIRE_ERROR(fov_reduce(q, FOV_REDUCE_MIN_MAX, &a, NULL, &dst, NULL), FOV_ERR_SHAPE,
                  "dst: is 1x1");
    REQUIRE_ERROR(fov_reduce(q, FOV_REDUCE_MEAN, &a, &a, &dst, NULL), FOV_ERR_ARGUMENT, "b: must");
    REQUIRE_ERROR(fov_reduce(q, FOV_REDUCE_DOT, &a, NULL, &dst, NULL), FOV_ERR_ARGUMENT, "b: is");
    REQUIRE_ERROR(fov_reduce(q, FOV_REDUCE_DOT, &a, &words, &dst, NULL), FOV_ERR_DEPTH, "b: is");
    REQUIRE_ERROR(fov_reduce(q, FOV_REDUCE_DOT, &a, &small, &dst, NULL), FOV_ERR_SHAPE, "b: is");
    REQUIRE_ERROR(fov_reduce(q, FOV_REDUCE_DOT, &a, &five, &dst, NULL), FOV_ERR_SHAPE, "b: has");
    REQUIRE_ERROR(fov_reduce(q, FOV_REDUCE_NORM_HAMMING, &words, NULL, &dst, NULL), FOV_ERR_DEPTH,
                  "a: is u16");
    const fov_image doubles = guarded_roi(t, (shape){1, 1, 1, 1}, FOV_F64);
    if (t->device->info.has_f64)
        REQUIRE_ERROR(fov_sum(q, &doubles, &doubles, NULL), FOV_ERR_ARGUMENT, "dst: overlaps src");
    else
        REQUIRE_ERROR(fov_sum(q, &doubles, &dst, NULL), FOV_ERR_UNSUPPORTED, "src:");
    REQUIRE(get_element(&dst, 0) == 7);
}
