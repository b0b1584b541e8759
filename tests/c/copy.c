#include "harness/fake_device.h"

#define SOME_DEPTHS (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_F32))

static fov_image upside_down(fov_image view)
{
    view.offset += (view.height - 1) * view.row_stride;
    view.row_stride = -view.row_stride;
    return view;
}

// A host view with gaps between rows and images, which sometimes runs backwards.
static fov_image host_roi(test_case *t, shape size, fov_depth depth)
{
    const shape larger = {size.width + 3, size.height + 2, size.channels, size.batch};
    fov_image view = random_image(t, larger, depth);
    REQUIRE_OK(fov_image_crop(&view, 2, 1, size.width, size.height, &view));
    return random_int(t, 0, 2) ? view : upside_down(view);
}

// Element by element, without the function under test.
static fov_image packed(const fov_image *view)
{
    const fov_image copy = host_image(shape_of(view), view->depth);
    for (int64_t i = 0; i < element_count(view); i++)
        set_element(&copy, i, get_element(view, i));
    return copy;
}

TEST_EACH(copy_goes_up_across_and_down, SOME_DEPTHS)
{
    const shape size = random_shape(t, 5);
    const fov_image start = host_roi(t, size, t->depth), end = host_roi(t, size, t->depth);
    const fov_image first = guarded_roi(t, size, t->depth), second = guarded_roi(t, size, t->depth);
    REQUIRE_OK(fov_copy(t->queue, &start, &first));
    REQUIRE_OK(fov_copy(t->queue, &first, &second));
    REQUIRE_OK(fov_copy(t->queue, &second, &end));
    const fov_image got = packed(&end);
    expect_pixels(t, &got, &start, EXACT);
}

TEST_TARGETS(copy_flips_by_a_negative_stride_and_repeats_by_none)
{
    const fov_image pixels = random_image(t, (shape){13, 7, 3, 2}, FOV_U16);
    fov_image src = upside_down(roi_of(t, &pixels)), expected = upside_down(pixels);
    const fov_image dst = guarded_roi(t, shape_of(&pixels), FOV_U16);
    REQUIRE_OK(fov_copy(t->queue, &src, &dst));
    expect_pixels(t, &dst, &expected, EXACT);

    src.row_stride = expected.row_stride = 0;
    REQUIRE_OK(fov_copy(t->queue, &src, &dst));
    expect_pixels(t, &dst, &expected, EXACT);
}

// Drivers have rules of their own for copies within one buffer.
TEST_ROUNDS(copy_works_within_one_image, DEPTH_BIT(FOV_U8), 8)
{
    const fov_image pixels = random_image(t, (shape){20, 12, 3, 1}, FOV_U8);
    const fov_image parent = roi_of(t, &pixels);
    fov_image src, dst, expected;
    REQUIRE_OK(fov_image_crop(&parent, 0, 0, 10, 4, &src));
    REQUIRE_OK(fov_image_crop(&pixels, 0, 0, 10, 4, &expected));
    REQUIRE_OK(fov_image_crop(&parent, 10, 0, 10, 4, &dst));
    if (t->round % 2) {  // Every other row.
        src.row_stride *= 2;
        expected.row_stride *= 2;
    }
    REQUIRE_OK(fov_copy(t->queue, &src, &dst));
    REQUIRE_OK(fov_copy(t->queue, &dst, &dst));
    expect_pixels(t, &dst, &expected, EXACT);
}

TEST_TARGETS(copy_reaches_the_last_column_of_a_buffer)
{
    const fov_image pixels = random_image(t, (shape){1024, 8, 1, 1}, FOV_U8),
                    whole = roi_of(t, &pixels);
    const fov_image elsewhere = guarded_roi(t, (shape){1, 8, 1, 1}, FOV_U8);
    fov_image columns[2], expected;
    for (int i = 0; i < 2; i++)
        REQUIRE_OK(fov_image_crop(&whole, 1022 + i, 0, 1, 8, &columns[i]));
    REQUIRE_OK(fov_image_crop(&pixels, 1022, 0, 1, 8, &expected));
    REQUIRE_OK(fov_copy(t->queue, &columns[0], &columns[1]));
    REQUIRE_OK(fov_copy(t->queue, &columns[1], &elsewhere));
    expect_pixels(t, &elsewhere, &expected, EXACT);
    REQUIRE_OK(fov_copy(t->queue, &expected, &columns[1]));
    expect_pixels(t, &columns[1], &expected, EXACT);
}

TEST_TARGETS(copy_is_done_with_host_memory_on_return)
{
    const fov_image pixels = random_image(t, (shape){640, 480, 1, 1}, FOV_U8);
    const fov_image expected = packed(&pixels), dst = guarded_roi(t, shape_of(&pixels), FOV_U8);
    REQUIRE_OK(fov_copy(t->queue, &pixels, &dst));
    for (int64_t i = element_count(&pixels) - 1; i >= 0; i--)
        set_element(&pixels, i, 0);
    expect_pixels(t, &dst, &expected, EXACT);
}

TEST_TARGETS(copy_refuses_bad_arguments_and_leaves_dst)
{
    const fov_image pixels = random_image(t, (shape){9, 4, 1, 1}, FOV_U8), dst = roi_of(t, &pixels);
    const fov_image wide = host_image((shape){10, 4, 1, 1}, FOV_U8);
    const fov_image other_depth = host_image(shape_of(&dst), FOV_S8), flipped = upside_down(dst);
    REQUIRE_ERROR(fov_copy(t->queue, &wide, &dst), FOV_ERR_SHAPE, "dst: is 9x4, but must be 10x4");
    REQUIRE_ERROR(fov_copy(t->queue, &other_depth, &dst), FOV_ERR_DEPTH, "dst: is u8");
    REQUIRE_ERROR(fov_copy(t->queue, &flipped, &dst), FOV_ERR_ARGUMENT, "dst: overlaps src");
    REQUIRE_ERROR(fov_copy(t->queue, &pixels, NULL), FOV_ERR_ARGUMENT, "dst: is NULL");

    fov_image elsewhere;
    REQUIRE_OK(fov_image_create(open_fake_gpu()->device, 9, 4, 1, FOV_U8, &elsewhere));
    REQUIRE_ERROR(fov_copy(t->queue, &elsewhere, &dst), FOV_ERR_DEVICE, "src: is on fake:0");
    fov_image_release(&elsewhere);
    expect_pixels(t, &dst, &pixels, EXACT);
}
