// Making views, and the checks that every operation makes of them.
#include "harness/harness.h"

#include <string.h>

static fov_image cropped(const fov_image *image, int x, int y, int width, int height)
{
    fov_image view;
    REQUIRE_OK(fov_image_crop(image, x, y, width, height, &view));
    return view;
}

static bool said_to_overlap(fov_image a, fov_image b)
{
    const bool overlaps = fov_check_apart(&a, "a", &b, "b") != FOV_OK;
    REQUIRE(overlaps == (fov_check_apart(&b, "b", &a, "a") != FOV_OK));
    return overlaps;
}

TEST_TARGETS(view_crop_and_select_find_their_pixels)
{
    const fov_image pixels = host_image((shape){10, 8, 3, 4}, FOV_U16);
    for (int64_t i = 0; i < element_count(&pixels); i++)
        set_element(&pixels, i, (double)i);
    fov_image view = roi_of(t, &pixels);
    REQUIRE_OK(fov_image_crop(&view, 7, 5, 2, 3, &view));
    REQUIRE(view.width == 2 && view.height == 3 && view.batch == 4);
    REQUIRE_OK(fov_image_select(&view, 2, &view));

    const fov_image expected = host_image((shape){2, 3, 3, 1}, FOV_U16);
    for (int y = 0; y < 3; y++)
        for (int i = 0; i < 6; i++)
            set_element(&expected, y * 6 + i, ((2 * 8 + 5 + y) * 10 + 7) * 3 + i);
    expect_pixels(t, &view, &expected, EXACT);
    REQUIRE(fov_image_device(&view) == t->device);
    REQUIRE((fov_image_pixels(&view) != NULL) == fov_queue_is_cpu(t->queue));
}

TEST(view_outside_the_image_is_refused)
{
    const fov_image image = host_image((shape){10, 8, 1, 2}, FOV_U8);
    const int crops[][4] = {{-1, 0, 2, 2},        {0, -1, 2, 2},       {9, 0, 2, 2},
                            {0, 7, 2, 2},         {0, 0, 0, 2},        {0, 0, 2, -1},
                            {1, 0, INT32_MAX, 1}, {INT32_MAX, 0, 2, 1}};
    fov_image view = {.width = 77};
    for (int i = 0; i < COUNT_OF(crops); i++) {
        const int *crop = crops[i];
        REQUIRE_ERROR(fov_image_crop(&image, crop[0], crop[1], crop[2], crop[3], &view),
                      FOV_ERR_SHAPE, "outside the 10x8 image");
    }
    REQUIRE_ERROR(fov_image_select(&image, 2, &view), FOV_ERR_SHAPE, "index: 2");
    REQUIRE_ERROR(fov_image_select(&image, -1, &view), FOV_ERR_SHAPE, "index: -1");
    REQUIRE_ERROR(fov_image_crop(&image, 0, 0, 1, 1, NULL), FOV_ERR_ARGUMENT, "view: is NULL");
    REQUIRE_ERROR(fov_image_select(NULL, 0, &view), FOV_ERR_ARGUMENT, "image: is NULL");
    REQUIRE(view.width == 77);
}

// A good view with one field changed is refused with this status and text.
#define REQUIRE_REFUSED(good, change, status, text)                                                \
    do {                                                                                           \
        fov_image bad = good;                                                                      \
        bad.change;                                                                                \
        REQUIRE_ERROR(fov_check_output(NULL, &bad, "dst"), status, "dst: " text);                  \
    } while (0)

TEST(view_with_a_senseless_field_is_refused)
{
    const fov_image good = host_image((shape){10, 8, 3, 2}, FOV_F32);
    REQUIRE_OK(fov_check_output(NULL, &good, "dst"));
    REQUIRE_REFUSED(good, host = NULL, FOV_ERR_ARGUMENT, "has no memory");
    REQUIRE_REFUSED(good, depth = 8, FOV_ERR_DEPTH, "8 is not a depth");
    REQUIRE_REFUSED(good, width = 0, FOV_ERR_SHAPE, "is empty");
    REQUIRE_REFUSED(good, height = -1, FOV_ERR_SHAPE, "is empty");
    REQUIRE_REFUSED(good, batch = 0, FOV_ERR_SHAPE, "is empty");
    REQUIRE_REFUSED(good, channels = 0, FOV_ERR_SHAPE, "has 0 channels");
    REQUIRE_REFUSED(good, channels = 513, FOV_ERR_SHAPE, "has 513 channels");
    REQUIRE_REFUSED(good, offset = 2, FOV_ERR_ARGUMENT, "its address or strides are not aligned");
    REQUIRE_REFUSED(good, row_stride = 121, FOV_ERR_ARGUMENT, "its address or strides");
    REQUIRE_REFUSED(good, batch_stride = 962, FOV_ERR_ARGUMENT, "its address or strides");
    REQUIRE_REFUSED(good, offset = INT64_MIN, FOV_ERR_ARGUMENT, "its offset or strides pass");
    REQUIRE_REFUSED(good, row_stride = INT64_MIN, FOV_ERR_ARGUMENT, "its offset or strides pass");
    REQUIRE_REFUSED(good, row_stride = 116, FOV_ERR_ARGUMENT, "its rows overlap");
    REQUIRE_REFUSED(good, batch_stride = 956, FOV_ERR_ARGUMENT, "its rows overlap");
}

TEST(view_must_stay_inside_its_buffer)
{
    fov_image whole;
    REQUIRE_OK(fov_image_create_batch(NULL, 10, 8, 1, FOV_U8, 2, &whole));
    REQUIRE_OK(fov_check_output(NULL, &whole, "dst"));
    REQUIRE_REFUSED(whole, offset = 1, FOV_ERR_ARGUMENT, "reaches outside its buffer of 160");
    REQUIRE_REFUSED(whole, offset = -1, FOV_ERR_ARGUMENT, "reaches outside");
    REQUIRE_REFUSED(whole, height = 9, FOV_ERR_ARGUMENT, "reaches outside");
    REQUIRE_REFUSED(whole, row_stride = -10, FOV_ERR_ARGUMENT, "reaches outside");

    fov_image backwards = whole;
    backwards.offset = 150;
    backwards.row_stride = -10;
    backwards.batch_stride = -80;
    REQUIRE_OK(fov_check_output(NULL, &backwards, "dst"));
    REQUIRE_REFUSED(backwards, offset = 149, FOV_ERR_ARGUMENT, "reaches outside");
    fov_image_release(&whole);
}

TEST(view_may_repeat_rows_only_as_an_input)
{
    fov_image view = host_image((shape){10, 8, 1, 1}, FOV_U8);
    view.row_stride = 0;
    REQUIRE_OK(fov_check_input(NULL, &view, "src"));
    REQUIRE_ERROR(fov_check_output(NULL, &view, "dst"), FOV_ERR_ARGUMENT, "its rows overlap");
}

TEST(view_neighbours_in_one_parent_do_not_overlap)
{
    for (int batch = 1; batch <= 3; batch++) {
        for (int gap = 0; gap <= 3; gap += 3) {
            fov_image parent = host_image((shape){10, 9, 1, batch}, FOV_U8);
            parent.height = 8;
            parent.batch_stride = 80 + gap;
            const fov_image corner = cropped(&parent, 0, 0, 5, 4);
            REQUIRE(!said_to_overlap(corner, cropped(&parent, 5, 0, 5, 8)));
            REQUIRE(!said_to_overlap(corner, cropped(&parent, 0, 4, 10, 4)));
            REQUIRE(said_to_overlap(corner, cropped(&parent, 4, 3, 6, 5)));
        }
    }
}

static fov_image random_view_of(test_case *t, uint8_t *middle)
{
    fov_image view = fov_image_wrap(middle, random_int(t, 1, 5), random_int(t, 1, 3), 1, FOV_U8, 0);
    view.offset = random_int(t, -12, 12);
    view.row_stride = random_int(t, -3, 3) * 4;
    view.batch = random_int(t, 1, 3);
    view.batch_stride = random_int(t, -2, 2) * 18;
    return view;
}

TEST(view_overlap_is_never_missed)
{
    for (int trial = 0; trial < 50000; trial++) {
        uint8_t bytes[256] = {0};
        const fov_image a = random_view_of(t, bytes + 128), b = random_view_of(t, bytes + 128);
        for (int64_t i = 0; i < element_count(&a); i++)
            set_element(&a, i, 1);
        bool shared = false;
        for (int64_t i = 0; i < element_count(&b); i++)
            shared = shared || get_element(&b, i) == 1;
        REQUIRE(said_to_overlap(a, b) || !shared);
    }
}

TEST(view_creation_refuses_senseless_sizes)
{
    fov_image image = {0};
    REQUIRE_ERROR(fov_image_create(NULL, 0, 4, 1, FOV_U8, &image), FOV_ERR_SHAPE, "is empty");
    REQUIRE_ERROR(
        fov_image_create_batch(NULL, INT32_MAX, INT32_MAX, 512, FOV_F64, INT32_MAX, &image),
        FOV_ERR_SHAPE, "larger than 2^48");
    REQUIRE(!image.buffer);
    REQUIRE(fov_depth_size(-1) == 0 && strcmp(fov_depth_name(-1), "?") == 0);
}
