// Borders and repetition.
#include "pixels.h"

#define BORDER(...) FOV_PARAMS(fov_copy_make_border_params, .border = __VA_ARGS__)

// Folds the index back a step at a time. Gives -1 for a constant.
static int ref_index(int index, int count, fov_border border)
{
    while (index < 0 || index >= count) {
        const bool before = index < 0;
        if (border == FOV_BORDER_CONSTANT)
            return -1;
        if (border == FOV_BORDER_REPLICATE || count == 1)
            return before ? 0 : count - 1;
        if (border == FOV_BORDER_WRAP)
            index += before ? count : -count;
        else if (border == FOV_BORDER_REFLECT)
            index = before ? -1 - index : 2 * count - 1 - index;
        else
            index = before ? -index : 2 * count - 2 - index;
    }
    return index;
}

static fov_image ref_pad(const fov_image *src, shape size, int left, int top,
                         const fov_copy_make_border_params *params)
{
    const fov_image dst = host_image(size, src->depth);
    const fov_image constant = host_image((shape){1, 1, size.channels, 1}, src->depth);
    for (int c = 0; c < size.channels; c++)
        set_element(&constant, c, params->border_value[c % 4]);
    for (int x = 0; x < size.width; x++) {
        const int from_x = ref_index(x - left, src->width, params->border);
        for (int row = 0; row < size.height * size.batch; row++) {
            const int index = row / size.height, y = row % size.height;
            const int from_y = ref_index(y - top, src->height, params->border);
            memcpy(pixel_at(&dst, index, x, y),
                   from_x < 0 || from_y < 0 ? constant.host : pixel_at(src, index, from_x, from_y),
                   (size_t)fov_pixel_bytes(src));
        }
    }
    return dst;
}

static int random_margin(test_case *t, int widest)
{
    return random_int(t, 0, random_int(t, 0, 2) ? 5 : widest);
}

static void check_border(test_case *t, shape size, fov_border border, int widest)
{
    const fov_copy_make_border_params *params =
        BORDER(border, {random_int(t, 0, 255), 2.5, -7, 1000});
    const int left = random_margin(t, widest), top = random_margin(t, 20);
    const fov_image pixels = random_bytes(t, size, t->depth), src = view_of(t, &pixels);
    size.width += left + random_margin(t, widest);
    size.height += top + random_margin(t, 20);
    const fov_image expected = ref_pad(&pixels, size, left, top, params);
    const fov_image dst = output_view(t, size, t->depth);
    REQUIRE_OK(fov_copy_make_border(t->queue, &src, left, top, &dst, params));
    expect_bytes(t, &dst, &expected);
}

TEST_ROUNDS(layout_border_matches_reference, EACH_SIZE, 20)
{
    check_border(t, random_shape(t, 6), FOV_BORDER_CONSTANT + t->round % 5, 200);
}

TEST_ROUNDS(layout_border_may_be_far_wider_than_the_image, DEPTH_BIT(FOV_U8), 40)
{
    const shape size = {1 + t->round / 5 % 4, 1 + t->round / 20, random_int(t, 1, 4), 1};
    check_border(t, size, FOV_BORDER_CONSTANT + t->round % 5, 2000);
}

TEST_ROUNDS(layout_border_takes_the_most_channels, DEPTH_BIT(FOV_F64), 5)
{
    check_border(t, (shape){3, 2, FOV_MAX_CHANNELS, 1}, FOV_BORDER_CONSTANT + t->round, 8);
}

TEST_ROUNDS(layout_repeat_matches_reference, DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_S32), 24)
{
    const fov_image pixels = random_bytes(t, random_shape(t, 5), t->depth);
    const shape size = {random_int(t, 1, 700), random_int(t, 1, 40), pixels.channels, pixels.batch};
    const fov_image expected = ref_pad(&pixels, size, 0, 0, BORDER(FOV_BORDER_WRAP));
    const fov_image src = view_of(t, &pixels), dst = output_view(t, size, t->depth);
    REQUIRE_OK(fov_repeat(t->queue, &src, &dst));
    expect_bytes(t, &dst, &expected);
}

TEST_TARGETS(layout_border_is_zero_by_default_and_refuses_bad_arguments)
{
    const fov_image pixels = random_bytes(t, (shape){4, 3, 3, 1}, FOV_U8), src = roi_of(t, &pixels);
    const fov_image dst = guarded_roi(t, (shape){7, 5, 3, 1}, FOV_U8);
    const fov_image expected = ref_pad(&pixels, shape_of(&dst), 3, 1, BORDER(FOV_BORDER_CONSTANT));
    fov_image inside;
    REQUIRE_OK(fov_image_crop(&dst, 1, 1, 4, 3, &inside));
    fov_queue *queue = t->queue;
    REQUIRE_OK(fov_copy_make_border(queue, &src, 3, 1, &dst, NULL));

    REQUIRE_ERROR(fov_copy_make_border(queue, &src, -1, 0, &dst, NULL), FOV_ERR_ARGUMENT, "left: ");
    REQUIRE_ERROR(fov_copy_make_border(queue, &src, 0, -1, &dst, NULL), FOV_ERR_ARGUMENT, "top: ");
    REQUIRE_ERROR(fov_copy_make_border(queue, &src, 4, 0, &dst, NULL), FOV_ERR_SHAPE, "too small");
    REQUIRE_ERROR(fov_copy_make_border(queue, &src, 0, INT32_MAX, &dst, NULL), FOV_ERR_SHAPE,
                  "too small");
    REQUIRE_ERROR(fov_copy_make_border(queue, &src, 0, 0, &dst, BORDER(FOV_BORDER_TRANSPARENT)),
                  FOV_ERR_ARGUMENT, "border: ");
    REQUIRE_ERROR(fov_copy_make_border(queue, &inside, 1, 1, &dst, NULL), FOV_ERR_ARGUMENT,
                  "dst: overlaps src");
    REQUIRE_ERROR(fov_repeat(queue, &inside, &dst), FOV_ERR_ARGUMENT, "dst: overlaps src");
    expect_bytes(t, &dst, &expected);
}
