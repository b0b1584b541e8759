// Flip, transpose and rotate.
#include "harness/units.h"
#include "pixels.h"

typedef enum turn {
    HORIZONTAL = FOV_FLIP_HORIZONTAL,
    VERTICAL = FOV_FLIP_VERTICAL,
    BOTH = FOV_FLIP_BOTH,
    HALF_TURN,
    TRANSPOSE,
    CLOCKWISE,
    COUNTERCLOCKWISE,
} turn;

static fov_status run_turn(test_case *t, turn which, const fov_image *src, const fov_image *dst)
{
    switch (which) {
    case HALF_TURN: return fov_rotate(t->queue, src, FOV_ROTATE_180, dst);
    case TRANSPOSE: return fov_transpose(t->queue, src, dst);
    case CLOCKWISE: return fov_rotate(t->queue, src, FOV_ROTATE_90_CLOCKWISE, dst);
    case COUNTERCLOCKWISE: return fov_rotate(t->queue, src, FOV_ROTATE_90_COUNTERCLOCKWISE, dst);
    default: return fov_flip(t->queue, src, (fov_flip_axes)which, dst);
    }
}

static fov_image ref_turn(turn which, const fov_image *src)
{
    const bool across = which >= TRANSPOSE;
    const bool from_right = which != VERTICAL && which != TRANSPOSE && which != CLOCKWISE;
    const bool from_below = which != HORIZONTAL && which != TRANSPOSE && which != COUNTERCLOCKWISE;
    const shape turned = {src->height, src->width, src->channels, src->batch};
    const fov_image dst = host_image(across ? turned : shape_of(src), src->depth);
    FOR_EACH_PIXEL(dst, index, x, y)
    {
        const int column = across ? y : x, row = across ? x : y;
        memcpy(pixel_at(&dst, index, x, y),
               pixel_at(src, index, from_right ? src->width - 1 - column : column,
                        from_below ? src->height - 1 - row : row),
               (size_t)fov_pixel_bytes(src));
    }
    return dst;
}

static void check_turn(test_case *t, turn which, shape size, fov_depth depth, bool in_place)
{
    const fov_image pixels = random_bytes(t, size, depth), expected = ref_turn(which, &pixels);
    const fov_image src = view_of(t, &pixels);
    const fov_image dst = in_place ? src : output_view(t, shape_of(&expected), depth);
    REQUIRE_OK(run_turn(t, which, &src, &dst));
    expect_bytes(t, &dst, &expected);
}

TEST_ROUNDS(layout_flip_matches_reference, EACH_SIZE, 22)
{
    if (!wants_few_kernels(t))
        check_turn(t, random_int(t, HORIZONTAL, HALF_TURN), random_layout_shape(t, 6), t->depth,
                   t->round % 2);
}

TEST_ROUNDS(layout_transpose_matches_reference, EACH_SIZE, 22)
{
    const bool in_place = t->round % 4 == 1;
    shape size = random_layout_shape(t, 6);
    if (in_place)
        size.height = size.width;
    else if (random_int(t, 0, 1))
        size = (shape){size.height, size.width, size.channels, size.batch};
    claim_units(t, t->round % 8 < 4 ? ALWAYS_FILLED : NEVER_FILLED);
    if (!wants_few_kernels(t))
        check_turn(t, random_int(t, TRANSPOSE, COUNTERCLOCKWISE), size, t->depth, in_place);
}

// One case for each path of the kernels. Every third round is packed.
TEST_ROUNDS(layout_turns_reach_every_path, DEPTH_BIT(FOV_U8), 12)
{
    static const struct {
        turn which;
        shape size;
        fov_depth depth;
        bool in_place;
    } cases[] = {
        {HORIZONTAL, {301, 9, 3, 2}, FOV_U8},
        {CLOCKWISE, {133, 71, 3, 2}, FOV_U8},
        {VERTICAL, {96, 7, 1, 1}, FOV_F64},
        {TRANSPOSE, {70, 70, 1, 2}, FOV_S16, true},
        {BOTH, {37, 5, 7, 2}, FOV_S8},
        {COUNTERCLOCKWISE, {260, 132, 1, 1}, FOV_U8},
        {CLOCKWISE, {21, 21, 7, 1}, FOV_U8, true},
        {TRANSPOSE, {3, 4, 511, 1}, FOV_U8},
        {HALF_TURN, {3, 5, 512, 1}, FOV_F64, true},
        {HORIZONTAL, {301, 5, 3, 1}, FOV_U8, true},
        {VERTICAL, {701, 4, 1, 1}, FOV_U8, true},
        {TRANSPOSE, {135, 135, 1, 1}, FOV_U8, true},
    };
    claim_units(t, cases[t->round].in_place ? NEVER_FILLED : ALWAYS_FILLED);
    check_turn(t, cases[t->round].which, cases[t->round].size, cases[t->round].depth,
               cases[t->round].in_place);
}

TEST_TARGETS(layout_flip_in_place_gets_the_middle_line_right)
{
    for (turn which = HORIZONTAL; which <= BOTH; which++) {
        check_turn(t, which, (shape){67, 35, 3, 1}, FOV_U8, true);
        check_turn(t, which, (shape){2301, 1, 3, 1}, FOV_U8, true);
    }
}

// Only on the CPU do pixels of every size up to a piece have paths of their own.
TEST_ROUNDS(layout_turns_pixels_of_every_size, DEPTH_BIT(FOV_U8), 18)
{
    for (int in_place = 0; fov_queue_is_cpu(t->queue) && in_place < 2; in_place++) {
        check_turn(t, HORIZONTAL, (shape){1103, 3, 1 + t->round, 1}, FOV_U8, in_place);
        check_turn(t, TRANSPOSE, (shape){67, 67, 1 + t->round, 1}, FOV_U8, in_place);
    }
}

TEST_TARGETS(layout_turns_refuse_bad_arguments_and_leave_dst)
{
    const fov_image pixels = random_bytes(t, (shape){8, 6, 3, 1}, FOV_U8), dst = roi_of(t, &pixels);
    const fov_image src = random_roi(t, shape_of(&dst), FOV_U8);
    const fov_image grey = random_roi(t, (shape){8, 6, 1, 1}, FOV_U8);
    const fov_image words = random_roi(t, shape_of(&dst), FOV_U16);
    fov_image left, right;
    REQUIRE_OK(fov_image_crop(&dst, 0, 0, 6, 6, &left));
    REQUIRE_OK(fov_image_crop(&dst, 2, 0, 6, 6, &right));

    REQUIRE_ERROR(fov_flip(t->queue, &src, 0, &dst), FOV_ERR_ARGUMENT, "axes: 0 is not");
    REQUIRE_ERROR(fov_rotate(t->queue, &src, 3, &dst), FOV_ERR_ARGUMENT, "rotation: 3 is not");
    for (turn which = HORIZONTAL; which <= COUNTERCLOCKWISE; which++) {
        REQUIRE_ERROR(run_turn(t, which, NULL, &dst), FOV_ERR_ARGUMENT, "src: is NULL");
        REQUIRE_ERROR(run_turn(t, which, &src, NULL), FOV_ERR_ARGUMENT, "dst: is NULL");
        REQUIRE_ERROR(run_turn(t, which, &grey, &dst), FOV_ERR_SHAPE, "dst: has 3 channels");
        REQUIRE_ERROR(run_turn(t, which, &words, &dst), FOV_ERR_DEPTH, "dst: is u8");
        REQUIRE_ERROR(run_turn(t, which, &src, &left), FOV_ERR_SHAPE, "dst: is 6x6");
        REQUIRE_ERROR(run_turn(t, which, &left, &right), FOV_ERR_ARGUMENT, "dst: overlaps src");
    }
    REQUIRE_ERROR(fov_transpose(t->queue, &dst, &dst), FOV_ERR_SHAPE, "must be 6x8");
    expect_bytes(t, &dst, &pixels);
}
