// Split and merge.
#include "pixels.h"

// Splits, and merges the parts again. `widths` has each part's channels, or is NULL for planes.
static void check_round_trip(test_case *t, shape size, fov_depth depth, const int *widths)
{
    const fov_image pixels = random_bytes(t, size, depth), src = view_of(t, &pixels);
    const fov_image dst = output_view(t, size, depth);
    fov_image *parts = scratch((size_t)size.channels * sizeof *parts);
    int count = 0;
    for (int channels = 0; channels < size.channels; channels += parts[count++].channels)
        parts[count] = output_view(
            t, (shape){size.width, size.height, widths ? widths[count] : 1, size.batch}, depth);

    REQUIRE_OK(fov_split(t->queue, &src, parts, count));
    for (int i = 0, before = 0; i < count; before += (int)fov_pixel_bytes(&parts[i++])) {
        const fov_image expected = host_image(shape_of(&parts[i]), depth);
        FOR_EACH_PIXEL(expected, index, x, y)
        memcpy(pixel_at(&expected, index, x, y), pixel_at(&pixels, index, x, y) + before,
               (size_t)fov_pixel_bytes(&expected));
        expect_bytes(t, &parts[i], &expected);
    }
    REQUIRE_OK(fov_merge(t->queue, parts, count, &dst));
    expect_bytes(t, &dst, &pixels);
}

TEST_ROUNDS(layout_split_and_merge_planes, EACH_SIZE, 12)
{
    shape size = random_layout_shape(t, 4);
    size.channels = 1 + t->round / 3 % 4;
    if (!wants_few_kernels(t))
        check_round_trip(t, size, t->depth, NULL);
}

TEST_ROUNDS(layout_split_and_merge_any_parts, EACH_SIZE, 11)
{
    int widths[16] = {0};
    shape size = random_layout_shape(t, 1);
    size.channels = t->round % 2 ? 4 : random_int(t, 3, COUNT_OF(widths));
    for (int i = 0, left = size.channels; left > 0; left -= widths[i++])
        widths[i] = random_int(t, 1, MIN_OF(left, 3));
    if (!wants_few_kernels(t))
        check_round_trip(t, size, t->depth, widths);
}

// One case for each path of the kernel. Round 2 is packed.
TEST_ROUNDS(layout_split_and_merge_reach_every_path, DEPTH_BIT(FOV_U8), 3)
{
    switch (t->round) {
    case 0: check_round_trip(t, (shape){301, 5, 3, 2}, FOV_U8, NULL); break;
    case 1: check_round_trip(t, (shape){5, 3, FOV_MAX_CHANNELS, 1}, FOV_F64, NULL); break;
    default: check_round_trip(t, (shape){70, 9, 4, 1}, FOV_U16, (const int[4]){3, 1});
    }
}

TEST_TARGETS(layout_split_and_merge_refuse_bad_arguments_and_leave_outputs)
{
    const fov_image pixels = random_bytes(t, (shape){6, 4, 2, 1}, FOV_U8);
    const fov_image plane = random_bytes(t, (shape){6, 4, 1, 1}, FOV_U8);
    const fov_image whole = roi_of(t, &pixels), a = roi_of(t, &plane);
    const fov_image twice[] = {a, a}, none[] = {a, {.depth = FOV_U8}};
    const fov_image narrow[] = {a, random_roi(t, (shape){5, 4, 1, 1}, FOV_U8)};
    const fov_image deep[] = {a, random_roi(t, shape_of(&a), FOV_U16)};
    fov_image inside[] = {a, whole};
    inside[1].channels = 1;

    fov_queue *queue = t->queue;
    REQUIRE_ERROR(fov_split(queue, &whole, NULL, 2), FOV_ERR_ARGUMENT, "parts: is NULL");
    REQUIRE_ERROR(fov_split(queue, &whole, twice, 0), FOV_ERR_ARGUMENT, "count: is 0");
    REQUIRE_ERROR(fov_split(queue, &whole, twice, 1), FOV_ERR_SHAPE, "1 channels in all");
    REQUIRE_ERROR(fov_split(queue, &whole, twice, 2), FOV_ERR_ARGUMENT, "parts[1]: overlaps an");
    REQUIRE_ERROR(fov_split(queue, &whole, narrow, 2), FOV_ERR_SHAPE, "parts[1]: is 5x4");
    REQUIRE_ERROR(fov_merge(queue, none, 2, &whole), FOV_ERR_SHAPE, "parts[1]: is empty");
    REQUIRE_ERROR(fov_merge(queue, deep, 2, &whole), FOV_ERR_DEPTH, "parts[1]: is u16");
    REQUIRE_ERROR(fov_merge(queue, inside, 2, &whole), FOV_ERR_ARGUMENT, "parts[1]: overlaps dst");
    REQUIRE_ERROR(fov_merge(queue, twice, 2, NULL), FOV_ERR_ARGUMENT, "dst: is NULL");
    expect_bytes(t, &whole, &pixels);
    expect_bytes(t, &a, &plane);
}
