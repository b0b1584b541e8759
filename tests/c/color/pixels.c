#include "reference.h"

#include <math.h>

#define U8_OR_F32 (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_F32))
#define ALL_THREE (U8_OR_F32 | DEPTH_BIT(FOV_U16))

// A round goes one way between a space and BGR, RGBA, BGRA or RGB, in that order of passes.
#define ROUNDS_FOR(spaces) (8 * COUNT_OF(spaces))

// How far OpenCV's precision leaves a result from the textbook's, on the way there and back.
typedef struct space {
    fov_color color;
    bool is_linear;
    double u8[2], u16[2], f32[2];
    unsigned compiled;  // The depths that slow compilers get, which together reach every line.
} space;

static fov_image converted(test_case *t, const fov_image *pixels, fov_color from, fov_color to,
                           int channels, bool in_place)
{
    const shape size = {pixels->width, pixels->height, channels, pixels->batch};
    const fov_image src = roi_of(t, pixels), dst = in_place ? src : guarded_roi(t, size, src.depth);
    REQUIRE_OK(fov_convert_color(t->queue, &src, from, to, &dst));
    return fetch(t, &dst);
}

// With many greys, and ties between channels.
static fov_image random_colors(test_case *t, int channels)
{
    shape size = random_shape(t, 1);
    size.channels = channels;
    size.height = MIN_OF(size.height, 1 + 3000 / size.width);  // The formulas are slow.
    const fov_image image = random_image(t, size, t->depth);
    for (int64_t i = 0; i < element_count(&image); i++) {
        if (i > 0 && random_int(t, 0, 7) == 0)
            set_element(&image, i, get_element(&image, i - 1));
        else if (t->depth == FOV_F32)
            set_element(&image, i, random_int(t, 0, 1024) / 1024.0);
    }
    return image;
}

// Hues just under a turn and just over 0 are neighbours.
static void unwrap_hues(const fov_image *expected, const fov_image *got, fov_color color)
{
    const bool is_full = color == FOV_COLOR_HSV_FULL || color == FOV_COLOR_HLS_FULL;
    const double turn = got->depth == FOV_F32 ? 360 : is_full ? 255 : 180;
    for (int64_t i = 0; i < element_count(got); i += 3)
        if (fabs(fabs(get_element(expected, i) - get_element(got, i)) - turn) <= 1)
            set_element(expected, i, get_element(got, i));
}

static void check_space(test_case *t, const space *spaces, int count)
{
    const space *other = &spaces[t->round / 2 % count];
    const int pass = t->round / 2 / count, back = t->round % 2;
    if ((!fov_queue_is_cpu(t->queue) && pass > 1) || is_lesser_twin(t))
        return;
    if (wants_few_kernels(t) && (pass > 0 || !(other->compiled & DEPTH_BIT(t->depth))))
        return;

    const fov_color rgb = (other->is_linear ? FOV_COLOR_LINEAR_BGR : FOV_COLOR_BGR) + pass % 2;
    const int rgb_channels = pass == 1 || pass == 2 ? 4 : 3;
    const int other_channels = other->color == FOV_COLOR_GRAY ? 1 : 3;
    fov_image pixels = random_colors(t, rgb_channels);
    if (back)
        pixels = ref_convert_color(&pixels, rgb, other->color, other_channels);

    const fov_color from = back ? other->color : rgb, to = back ? rgb : other->color;
    const int channels = back ? rgb_channels : other_channels;
    const bool in_place = random_int(t, 0, 2) == 0 && channels == pixels.channels;
    const fov_image got = converted(t, &pixels, from, to, channels, in_place);
    const fov_image expected = ref_convert_color(&pixels, from, to, channels);
    if (to >= FOV_COLOR_HSV && to <= FOV_COLOR_HLS_FULL)
        unwrap_hues(&expected, &got, to);
    const double *allowed = t->depth == FOV_U8    ? other->u8
                            : t->depth == FOV_U16 ? other->u16
                                                  : other->f32;
    expect_pixels(t, &got, &expected, allowed[back]);
    expect_same_everywhere(t, &got);
}

static const space linear_spaces[] = {
    {FOV_COLOR_GRAY, false, {1, 0}, {2, 0}, {2e-7, 0}, DEPTH_BIT(FOV_U8)},
    {FOV_COLOR_XYZ, false, {1, 1}, {16, 16}, {2e-7, 5e-7}, 0},
    {FOV_COLOR_YCRCB, false, {1, 1}, {3, 2}, {2e-7, 2e-7}, DEPTH_BIT(FOV_U16)},
    {FOV_COLOR_YUV, false, {1, 1}, {3, 2}, {2e-7, 2e-7}, 0},
};

static const space hue_spaces[] = {
    {FOV_COLOR_HSV, false, {1, 1}, .f32 = {1e-2, 1e-6}, DEPTH_BIT(FOV_U8)},
    {FOV_COLOR_HSV_FULL, false, {1, 1}, .f32 = {1e-2, 1e-6}},
    {FOV_COLOR_HLS, false, {1, 1}, .f32 = {1e-4, 1e-6}, DEPTH_BIT(FOV_F32)},
    {FOV_COLOR_HLS_FULL, false, {1, 1}, .f32 = {1e-4, 1e-6}},
};

static const space cie_spaces[] = {
    {FOV_COLOR_LAB, false, {3, 2}, .f32 = {0.6, 1e-4}, U8_OR_F32},
    {FOV_COLOR_LUV, false, {2, 3}, .f32 = {1e-2, 1e-4}},
    {FOV_COLOR_LAB, true, {2, 1}, .f32 = {1e-2, 1e-5}},
    {FOV_COLOR_LUV, true, {1, 2}, .f32 = {1e-2, 1e-5}, DEPTH_BIT(FOV_U8)},
};

TEST_ROUNDS(color_linear_spaces_match_reference, ALL_THREE, ROUNDS_FOR(linear_spaces))
{
    check_space(t, linear_spaces, COUNT_OF(linear_spaces));
}

TEST_ROUNDS(color_hue_spaces_match_reference, U8_OR_F32, ROUNDS_FOR(hue_spaces))
{
    check_space(t, hue_spaces, COUNT_OF(hue_spaces));
}

TEST_ROUNDS(color_cie_spaces_match_reference, U8_OR_F32, ROUNDS_FOR(cie_spaces))
{
    check_space(t, cie_spaces, COUNT_OF(cie_spaces));
}

TEST_ROUNDS(color_orders_move_channels_and_alpha, ALL_THREE, 8)
{
    if (is_lesser_twin(t) || (wants_few_kernels(t) && (t->round != 3 || t->depth != FOV_U8)))
        return;
    const fov_color to = t->round & 1 ? FOV_COLOR_RGB : FOV_COLOR_BGR;
    const int channels = t->round & 2 ? 4 : 3;
    const fov_image pixels = random_colors(t, t->round & 4 ? 4 : 3);
    const bool in_place = random_int(t, 0, 1) && channels == pixels.channels;
    const fov_image got = converted(t, &pixels, FOV_COLOR_BGR, to, channels, in_place);
    const fov_image expected = ref_convert_color(&pixels, FOV_COLOR_BGR, to, channels);
    expect_pixels(t, &got, &expected, EXACT);
}

// Each checksum is of the bytes that cv2.cvtColor 5.0 gives for the pattern below.
TEST_TARGETS(color_has_opencvs_bits)
{
    static const struct {
        fov_color color;
        fov_depth depth;
        uint32_t there, back;  // 0 if we are only close.
    } cases[] = {
        {FOV_COLOR_LAB, FOV_U8, 0xbe7962f6, 0x83fe8dad},
        {FOV_COLOR_LUV, FOV_U8, 0x0f2ab9d7, 0x88019e37},
        {FOV_COLOR_LAB, FOV_F32, 0xdb810aec, 0x753c694e},
        {FOV_COLOR_HSV, FOV_U8, 0x9c37f6ce, 0},
        {FOV_COLOR_HSV_FULL, FOV_U8, 0x4061c479, 0},
        {FOV_COLOR_HLS, FOV_U8, 0x8f82e9c1, 0},
        {FOV_COLOR_GRAY, FOV_U8, 0x879280cc, 0},
        {FOV_COLOR_GRAY, FOV_U16, 0xedb9415b, 0},
        {FOV_COLOR_XYZ, FOV_U8, 0x9531a7f3, 0xb85726de},
        {FOV_COLOR_XYZ, FOV_U16, 0x5701173d, 0x090b1df9},
        {FOV_COLOR_XYZ, FOV_F32, 0x5de44efa, 0x92c9a8a8},
        {FOV_COLOR_YCRCB, FOV_U8, 0xbce54f08, 0x3a909d61},
        {FOV_COLOR_YUV, FOV_U8, 0x46c506d1, 0x544e1883},
        {FOV_COLOR_YUV, FOV_U16, 0x7c73573b, 0xf7df455b},
    };
    for (int i = 0; i < 2 * (wants_few_kernels(t) || is_lesser_twin(t) ? 1 : COUNT_OF(cases));
         i++) {
        const fov_color color = cases[i / 2].color;
        const uint32_t expected = i % 2 ? cases[i / 2].back : cases[i / 2].there;
        if (!expected)
            continue;
        const fov_image pixels = host_image((shape){128, 54, 3, 1}, cases[i / 2].depth);
        for (int64_t k = 0; k < element_count(&pixels); k++) {
            const int64_t value = (k * k * 7919 + k * 104729) % 65521;
            const double real = (double)value / (i % 2 ? 512 : 65536) - (i % 2 && k % 3 ? 64 : 0);
            set_element(&pixels, k,
                        pixels.depth == FOV_F32
                            ? real
                            : (double)(pixels.depth == FOV_U8 ? value % 256 : value));
        }
        const fov_image got =
            converted(t, &pixels, i % 2 ? color : FOV_COLOR_BGR, i % 2 ? FOV_COLOR_BGR : color,
                      color == FOV_COLOR_GRAY ? 1 : 3, false);
        uint32_t checksum = 0;
        for (int64_t k = 0; k < fov_image_bytes(&got); k++)
            checksum = checksum * 31 + fov_row(&got, 0, 0)[k];
        EXPECT(t, checksum == expected, "case %d has checksum %08x", i, checksum);
    }
}

static fov_image row_of(fov_depth depth, int width, const double pixel[3])
{
    const fov_image image = host_image((shape){width, 1, 3, 1}, depth);
    for (int i = 0; i < 3 * width; i++)
        set_element(&image, i, pixel[i % 3]);
    return image;
}

// OpenCV truncates in the body of a row, and rounds in its tail.
TEST_TARGETS(color_from_hsv_rounds_all_along_a_row)
{
    const fov_image pixels = row_of(FOV_U8, 67, (double[]){20, 100, 200});
    const fov_image expected = row_of(FOV_U8, 67, (double[]){122, 174, 200});
    const fov_image got = converted(t, &pixels, FOV_COLOR_HSV, FOV_COLOR_BGR, 3, false);
    expect_pixels(t, &got, &expected, EXACT);
}

TEST_TARGETS(color_hues_wrap_around)
{
    if (is_lesser_twin(t))
        return;
    const fov_image expected = row_of(FOV_F32, 19, (double[]){1, 0, 0.5});
    for (int turns = -2; turns <= 2; turns++) {
        const fov_image pixels = row_of(FOV_F32, 19, (double[]){270 + 360 * turns, 0.5, 1});
        const fov_image got = converted(t, &pixels, FOV_COLOR_HLS, FOV_COLOR_BGR, 3, false);
        expect_pixels(t, &got, &expected, 1e-6);
    }
}

// No table is read outside its bounds, either.
TEST_ROUNDS(color_treats_wild_floats_alike_everywhere, DEPTH_BIT(FOV_F32), 16)
{
    static const fov_color spaces[] = {FOV_COLOR_LAB, FOV_COLOR_HLS, FOV_COLOR_HSV, FOV_COLOR_LUV};
    static const double wild[] = {NAN, INFINITY, -INFINITY, 0,     -0.0,  1,
                                  -1,  0.5,      3e38,      -3e38, 1e-30, 77};
    const fov_color color = spaces[t->round / 2 % 4];
    const fov_color rgb =
        t->round >= 8 && color >= FOV_COLOR_LAB ? FOV_COLOR_LINEAR_BGR : FOV_COLOR_BGR;
    if (is_lesser_twin(t) || (wants_few_kernels(t) && t->round >= 4))
        return;
    const fov_image pixels = host_image((shape){301, 7, 3, 1}, FOV_F32);
    for (int64_t i = 0; i < element_count(&pixels); i++)
        set_element(&pixels, i, wild[random_int(t, 0, COUNT_OF(wild) - 1)]);
    const fov_image got =
        converted(t, &pixels, t->round % 2 ? color : rgb, t->round % 2 ? rgb : color, 3, false);
    expect_same_everywhere(t, &got);
}

TEST_TARGETS(color_refuses_bad_arguments_and_leaves_dst)
{
    const fov_image pixels = random_image(t, (shape){20, 9, 3, 1}, FOV_U8),
                    dst = roi_of(t, &pixels);
    const fov_image src = random_roi(t, shape_of(&dst), FOV_U8);
    const fov_image two = random_roi(t, (shape){20, 9, 2, 1}, FOV_U8);
    const fov_image four = random_roi(t, (shape){20, 9, 4, 1}, FOV_U8);
    const fov_image small = random_roi(t, (shape){19, 9, 3, 1}, FOV_U8);
    const fov_image wide = random_roi(t, shape_of(&dst), FOV_U16);
    fov_image left, right;
    REQUIRE_OK(fov_image_crop(&dst, 0, 0, 19, 9, &left));
    REQUIRE_OK(fov_image_crop(&dst, 1, 0, 19, 9, &right));

#define REFUSES(src, from, dst, to, status, text)                                                  \
    REQUIRE_ERROR(fov_convert_color(t->queue, src, FOV_COLOR_##from, FOV_COLOR_##to, dst), status, \
                  text)
    REFUSES(NULL, BGR, &dst, HSV, FOV_ERR_ARGUMENT, "src: is NULL");
    REFUSES(&src, YV12 + 1, &dst, BGR, FOV_ERR_ARGUMENT, "from: 18 is not");
    REFUSES(&src, BGR, &dst, BGR - 1, FOV_ERR_ARGUMENT, "to: -1 is not");
    REFUSES(&src, HSV, &dst, LAB, FOV_ERR_UNSUPPORTED, "from HSV to LAB");
    REFUSES(&src, LINEAR_RGB, &dst, RGB, FOV_ERR_UNSUPPORTED, "from LINEAR_RGB to RGB");
    REFUSES(&two, BGR, &dst, HSV, FOV_ERR_SHAPE, "src: has 2 channels, but BGR has 3 or 4");
    REFUSES(&four, HSV, &dst, BGR, FOV_ERR_SHAPE, "src: has 4 channels, but HSV has 3");
    REFUSES(&src, BGR, &dst, GRAY, FOV_ERR_SHAPE, "dst: has 3 channels, but GRAY has 1");
    REFUSES(&small, BGR, &dst, HSV, FOV_ERR_SHAPE, "dst: is 20x9, but must be 19x9");
    REFUSES(&wide, BGR, &dst, HSV, FOV_ERR_DEPTH, "src: is u16, but must be u8 or f32");
    REFUSES(&wide, BGR, &dst, XYZ, FOV_ERR_DEPTH, "dst: is u8, but must be u16");
    REFUSES(&left, BGR, &right, RGB, FOV_ERR_ARGUMENT, "dst: overlaps src");
    expect_pixels(t, &dst, &pixels, EXACT);
}
