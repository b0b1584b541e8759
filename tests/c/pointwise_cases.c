// Pointwise operations at the edges: of ranges, of views, and of what they accept.
#include "harness/harness.h"

#include <math.h>
#include <string.h>

#define MASKED(image) FOV_PARAMS(fov_pointwise_params, .mask = (image))

typedef struct hard_case {
    const char *operation;
    fov_depth depths[3];  // Of a, b and dst.
    double a, b;
    bool b_is_scalar;
    double numbers[2], expected;
} hard_case;

// Each is a mistake that OpenCV or one of its GPU ports has made, or its neighbour.
static const hard_case hard_cases[] = {
    {"multiply", {FOV_U16, FOV_U16, FOV_U16}, 50000, 47000, false, {1}, 65535},
    {"multiply", {FOV_S32, FOV_S32, FOV_S32}, -50000, 47000, false, {1}, INT32_MIN},
    {"divide", {FOV_S16, FOV_U8, FOV_S16}, 9, 0, false, {1}, 0},
    {"divide", {FOV_F64, FOV_F64, FOV_F64}, 3, 0, false, {1}, INFINITY},
    {"divide", {FOV_F64, FOV_F64, FOV_F64}, 0, 0, false, {1}, NAN},
    {"greater_equal", {FOV_U8}, 255, 256, true, {0}, 0},
    {"greater_equal", {FOV_U8}, 7, 7.5, true, {0}, 0},
    {"less", {FOV_S32}, INT32_MAX, 3e9, true, {0}, 255},
    {"less_equal", {FOV_U8}, 0, NAN, true, {0}, 0},
    {"not_equal", {FOV_F32, FOV_F32}, NAN, NAN, false, {0}, 255},
    {"add", {FOV_U8}, 1, 2.5, true, {0}, 3},
    {"add", {FOV_U8}, 1, 1e30, true, {0}, 255},
    {"add", {FOV_S32, FOV_S32, FOV_S32}, INT32_MAX, 1, false, {0}, INT32_MIN},
    {"absdiff", {FOV_F32, FOV_F32, FOV_F32}, 0, -0.0, false, {0}, 0},
    {"threshold_tozero", {FOV_F32, FOV_F32, FOV_F32}, 1000.5, 0, false, {1000.5}, 0},
    {"threshold_tozero",
     {FOV_F32, FOV_F32, FOV_F32},
     1000.5 + 0x1p-14,
     0,
     false,
     {1000.5},
     1000.5 + 0x1p-14},
    {"threshold_binary", {FOV_U8}, 0, 0, false, {-0.5, 300}, 255},
    {"magnitude", {FOV_F32, FOV_F32, FOV_F32}, 0x3p-70, 0x4p-70, false, {0}, 0x5p-70},
    {"magnitude", {FOV_F32, FOV_F32, FOV_F32}, 0x3p68, 0x4p68, false, {0}, 0x5p68},
    {"phase", {FOV_F32, FOV_F32, FOV_F32}, 1, -1e-9, false, {360}, 0},
    {"phase", {FOV_F32, FOV_F32, FOV_F32}, -2, -2, false, {360}, 225},
    {"pow", {FOV_S16, FOV_S16, FOV_S16}, -31, 0, false, {3}, -29791},
    {"bitwise_xor", {FOV_F32, FOV_F32, FOV_F32}, 1.5, -0.0, true, {0}, -1.5},
    {"bitwise_or", {FOV_F64, FOV_F64, FOV_F64}, 1.5, -1.25, false, {0}, -1.75},
    {"bitwise_and", {FOV_F16, FOV_F16, FOV_F16}, 1.5, -1.25, true, {0}, 1},
};

TEST_ROUNDS(pointwise_gets_the_hard_cases_right, DEPTH_BIT(FOV_U8), COUNT_OF(hard_cases))
{
    const hard_case *hard = &hard_cases[t->round];
    const shape row = {67, 1, 1, 1};  // A body and a tail.
    const fov_image first = filled_image(row, hard->depths[0], hard->a),
                    second = filled_image(row, hard->depths[1], hard->b);
    const fov_image a = roi_of(t, &first),
                    b = hard->b_is_scalar ? fov_scalar(&hard->b, 1) : roi_of(t, &second);
    const fov_image dst = guarded_roi(t, row, hard->depths[2]),
                    expected = filled_image(row, dst.depth, hard->expected);
    const fov_status status = fov_apply(t->queue, fov_operation_find(hard->operation),
                                        (const fov_image *[]){&a, &b}, hard->numbers, &dst, NULL);
    if (status == FOV_ERR_UNSUPPORTED && !t->device->info.has_f64)
        return;
    REQUIRE_OK(status);
    expect_pixels(t, &dst, &expected, EXACT);
}

enum {
    SPAN = 71,  // Offsets and widths below this.
    PARENT_WIDTH = 2 * SPAN + 1
};

// Row `width` of each parent holds the view of that width.
static void add_at_every_width(test_case *t, const fov_image *parents, int offset, bool masked)
{
    for (int width = 1; width < SPAN; width++) {
        fov_image src, dst, mask;
        REQUIRE_OK(fov_image_crop(&parents[0], offset * 7 % SPAN, width, width, 1, &src));
        REQUIRE_OK(fov_image_crop(&parents[1], offset, width, width, 1, &dst));
        REQUIRE_OK(fov_image_crop(&parents[2], offset * 3 % SPAN, width, width, 1, &mask));
        REQUIRE_OK(fov_add(t->queue, &src, FOV_SCALAR(1), &dst, MASKED(masked ? &mask : NULL)));
    }
}

TEST_ROUNDS(pointwise_stays_inside_views_of_every_offset_and_width,
            DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_F32), 2)
{
    const bool masked = t->round;
    const shape size = {PARENT_WIDTH, SPAN, masked ? 3 : 1, 1};
    const fov_image pixels = random_image(t, size, t->depth),
                    before = random_image(t, size, t->depth);
    const fov_image selects = host_image((shape){PARENT_WIDTH, SPAN, 1, 1}, FOV_U8),
                    expected = host_image(size, t->depth);
    for (int64_t i = 0; i < element_count(&selects); i++)
        set_element(&selects, i, random_int(t, 0, 2));
    const fov_image parents[] = {roi_of(t, &pixels), roi_of(t, &before), roi_of(t, &selects)};

    for (int offset = 0; offset < SPAN; offset++) {
        REQUIRE_OK(fov_copy(t->queue, &before, &parents[1]));
        add_at_every_width(t, parents, offset, masked);
        REQUIRE_OK(fov_copy(NULL, &before, &expected));
        for (int y = 0; y < SPAN; y++) {
            for (int i = 0; i < y * size.channels; i++) {
                const int row = y * PARENT_WIDTH;
                if (!masked ||
                    get_element(&selects, row + offset * 3 % SPAN + i / size.channels) != 0)
                    set_element(
                        &expected, (row + offset) * size.channels + i,
                        get_element(&pixels, (row + offset * 7 % SPAN) * size.channels + i) + 1);
            }
        }
        expect_pixels(t, &parents[1], &expected, EXACT);
    }
}

TEST_TARGETS(assign_sets_each_channel_under_a_mask)
{
    const shape size = {100, 2, 3, 1};
    const fov_image selects = host_image((shape){100, 2, 1, 1}, FOV_U8),
                    expected = filled_image(size, FOV_S16, 5);
    const fov_image dst = roi_of(t, &expected);
    for (int pixel = 0; pixel < 200; pixel += 3) {
        set_element(&selects, pixel, 1);
        for (int c = 0; c < 3; c++)
            set_element(&expected, 3 * pixel + c, (double[]){-2, 32767, 4}[c]);
    }
    const fov_image mask = roi_of(t, &selects);
    REQUIRE_OK(fov_assign(t->queue, FOV_SCALAR(-2.5, 1e9, 3.5), &dst, MASKED(&mask)));
    expect_pixels(t, &dst, &expected, EXACT);
}

TEST_ROUNDS(lookup_reads_its_index_as_unsigned, DEPTH_BIT(FOV_S32) - 1, 4)
{
    const fov_depth depths[] = {FOV_U8, FOV_F32, FOV_F16, FOV_F64};
    if (wants_few_kernels(t) && t->round != (int)t->depth)
        return;
    if (depths[t->round] == FOV_F64 && !t->device->info.has_f64)
        return;
    const shape size = {random_int(t, 130, 400), 3, 3, 2};
    const int length = 1 << 8 * fov_depth_size(t->depth);
    const fov_image pixels = random_image(t, size, t->depth),
                    expected = host_image(size, depths[t->round]);
    const fov_image entries =
        random_image(t, (shape){length, 1, t->depth % 2 ? 3 : 1, 1}, expected.depth);
    for (int64_t i = 0; i < element_count(&pixels); i++) {
        const int64_t index = ((int64_t)get_element(&pixels, i) + length) % length;
        set_element(&expected, i,
                    get_element(&entries, index * entries.channels + i % entries.channels));
    }
    const fov_image src = roi_of(t, &pixels), table = roi_of(t, &entries),
                    dst = guarded_roi(t, size, expected.depth);
    REQUIRE_OK(fov_lookup(t->queue, &src, &table, &dst, NULL));
    expect_pixels(t, &dst, &expected, EXACT);
}

TEST_TARGETS(polar_coordinates_convert_in_place_and_back)
{
    const shape size = {90, 3, 2, 1};
    const fov_image xs = filled_image(size, FOV_F32, -3), ys = filled_image(size, FOV_F32, 4);
    const fov_image lengths = filled_image(size, FOV_F32, 5),
                    angles = filled_image(size, FOV_F32, 126.86989765);
    const fov_image a = roi_of(t, &xs), b = roi_of(t, &ys);
    REQUIRE_OK(fov_cart_to_polar(t->queue, &a, &b, 360, &a, &b));
    expect_pixels(t, &a, &lengths, EXACT);
    expect_pixels(t, &b, &angles, 3e-5);
    REQUIRE_OK(fov_polar_to_cart(t->queue, &a, &b, 360, &a, &b));
    expect_pixels(t, &a, &xs, 3e-6);
    expect_pixels(t, &b, &ys, 3e-6);
}

TEST_TARGETS(pointwise_names_the_argument_at_fault_and_leaves_dst)
{
    fov_queue *queue = t->queue;
    const shape size = {20, 9, 3, 1};
    const fov_image pixels = random_image(t, size, FOV_U8), dst = roi_of(t, &pixels);
    const fov_image a = random_roi(t, size, FOV_U8), deep = random_roi(t, size, FOV_S16);
    const fov_image narrow = random_roi(t, (shape){19, 9, 3, 1}, FOV_U8),
                    grey = random_roi(t, (shape){20, 9, 1, 1}, FOV_U8);
    const fov_image ints = random_roi(t, size, FOV_S32);
    fov_image left, right;
    REQUIRE_OK(fov_image_crop(&dst, 0, 0, 19, 9, &left));
    REQUIRE_OK(fov_image_crop(&dst, 1, 0, 19, 9, &right));

    REQUIRE_ERROR(fov_add(queue, &a, NULL, &dst, NULL), FOV_ERR_ARGUMENT, "b: is NULL");
    REQUIRE_ERROR(fov_add(queue, &a, &narrow, &dst, NULL), FOV_ERR_SHAPE, "b: is 19x9");
    REQUIRE_ERROR(fov_add(queue, &a, &grey, &dst, NULL), FOV_ERR_SHAPE, "b: has 1 channels");
    REQUIRE_ERROR(fov_add(queue, &a, FOV_SCALAR(1, 2), &dst, NULL), FOV_ERR_SHAPE, "b: has 2");
    REQUIRE_ERROR(fov_add(queue, &a, FOV_SCALAR(1, 2, 3, 4, 5), &dst, NULL), FOV_ERR_SHAPE,
                  "b: is a scalar of 5");
    REQUIRE_ERROR(fov_add(queue, &a, &a, &dst, MASKED(&deep)), FOV_ERR_DEPTH, "mask: is s16");
    REQUIRE_ERROR(fov_add(queue, &a, &a, &dst, MASKED(&narrow)), FOV_ERR_SHAPE, "mask: is 19x9");
    REQUIRE_ERROR(fov_add(queue, &narrow, &left, &right, NULL), FOV_ERR_ARGUMENT,
                  "dst: overlaps b");
    REQUIRE_ERROR(fov_bitwise_or(queue, &a, &deep, &dst, NULL), FOV_ERR_DEPTH, "b: is s16");
    REQUIRE_ERROR(fov_less(queue, &a, &a, &deep, NULL), FOV_ERR_DEPTH, "dst: is s16");
    REQUIRE_ERROR(fov_in_range(queue, &a, &a, &a, &dst, NULL), FOV_ERR_SHAPE, "dst: has 3");
    REQUIRE_ERROR(fov_blend_linear(queue, &a, &a, &grey, &a, &dst, NULL), FOV_ERR_SHAPE,
                  "weight_b");
    REQUIRE_ERROR(fov_lookup(queue, &a, &grey, &dst, NULL), FOV_ERR_SHAPE, "table: is 20x9");
    REQUIRE_ERROR(fov_lookup(queue, &ints, &grey, &dst, NULL), FOV_ERR_DEPTH, "src: is s32");
    if (!fov_queue_is_cpu(queue))
        REQUIRE_ERROR(fov_add(queue, &a, &pixels, &dst, NULL), FOV_ERR_DEVICE, "b: is on cpu");
    if (!t->device->info.has_f64)
        REQUIRE_ERROR(fov_multiply(queue, &a, &ints, 1, &dst, NULL), FOV_ERR_UNSUPPORTED,
                      "b: needs f64");
    expect_pixels(t, &dst, &pixels, EXACT);
}
