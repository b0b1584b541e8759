#include "harness/scene.h"

#include <math.h>

static shape shape_of_flow(shape size)
{
    size.channels = 2;
    return size;
}

static fov_image flow_between(test_case *t, const fov_image *from, const fov_image *to,
                              fov_channel_order order)
{
    const fov_image a = roi_of(t, from), b = roi_of(t, to);
    const fov_image flow = guarded_roi(t, shape_of_flow(shape_of(from)), FOV_F32);
    REQUIRE_OK(
        fov_flow_dis(t->queue, &a, &b, &flow, FOV_PARAMS(fov_flow_dis_params, .order = order)));
    return fetch(t, &flow);
}

typedef struct rectangle {
    int left, top, right, bottom;
} rectangle;

static double mean_error(const fov_image *flow, rectangle part, double u, double v)
{
    double sum = 0;
    for (int y = part.top; y < part.bottom; y++) {
        const float *row = (const float *)fov_row(flow, 0, y);
        for (int x = part.left; x < part.right; x++)
            sum += hypot(row[2 * x] - u, row[2 * x + 1] - v);
    }
    return sum / ((part.right - part.left) * (part.bottom - part.top));
}

TEST_ROUNDS(flow_finds_a_shift_of_any_size, DEPTH_BIT(FOV_U8), 4)
{
    const scene subject = random_scene(t, 7, 150);
    const shape size = {163, 121, t->round % 2 ? 3 : 1, 1};
    const double reach = 0.5 + 3 * t->round;
    const double u = random_real(t, -reach, reach), v = random_real(t, -reach, reach);
    const fov_image from = photograph(&subject, (camera){u, v, 1}, size);
    const fov_image to = photograph(&subject, (camera){0, 0, 1}, size);

    const fov_image flow = flow_between(t, &from, &to, FOV_ORDER_BGR);
    const double error = mean_error(&flow, (rectangle){20, 20, 143, 101}, u, v);
    EXPECT(t, error < 0.06, "the flow is %g pixels from (%g, %g)", error, u, v);
    expect_same_everywhere(t, &flow);
}

TEST_TARGETS(flow_tells_an_object_from_its_background)
{
    const scene object = random_scene(t, 7, 60), background = random_scene(t, 7, 150);
    const shape size = {200, 150, 1, 1};
    fov_image frames[2];
    for (int i = 0; i < 2; i++) {
        frames[i] = photograph(&background, (camera){-2.0 * i, 0, 1}, size);
        const fov_image patch = photograph(&object, (camera){0, 0, 1}, (shape){70, 60, 1, 1});
        fov_image place;
        REQUIRE_OK(fov_image_crop(&frames[i], 100 - 3 * i, 40 + 4 * i, 70, 60, &place));
        REQUIRE_OK(fov_copy(NULL, &patch, &place));
    }
    const fov_image flow = flow_between(t, &frames[0], &frames[1], FOV_ORDER_BGR);
    EXPECT(t, mean_error(&flow, (rectangle){112, 52, 158, 88}, -3, 4) < 0.1, "lost the object");
    EXPECT(t, mean_error(&flow, (rectangle){10, 10, 85, 140}, 2, 0) < 0.1, "lost the background");
}

static shape random_frames(test_case *t)
{
    shape size = random_shape(t, 3);
    size.channels += size.channels > 1;
    return size;
}

TEST_ROUNDS(flow_of_noise_is_finite_and_the_same_everywhere, DEPTH_BIT(FOV_U8), 12)
{
    const shape size = t->round == 0 ? (shape){1, 1, 1, 1} : random_frames(t);
    const fov_image from = random_image(t, size, FOV_U8), to = random_image(t, size, FOV_U8);
    const fov_image flow = flow_between(t, &from, &to, FOV_ORDER_RGB);
    for (int64_t i = 0; i < element_count(&flow); i++)
        EXPECT(t, isfinite(get_element(&flow, i)), "element %d is not finite", (int)i);
    expect_same_everywhere(t, &flow);
}

TEST_ROUNDS(flow_between_equal_frames_is_zero, DEPTH_BIT(FOV_U8), 4)
{
    const fov_image frame = random_image(t, random_frames(t), FOV_U8);
    const fov_image flow = flow_between(t, &frame, &frame, FOV_ORDER_BGR);
    const fov_image zeros = host_image(shape_of(&flow), FOV_F32);
    expect_pixels(t, &flow, &zeros, 1e-6);
}

TEST(flow_of_a_batch_is_each_pair_alone)
{
    const shape size = {50, 37, 3, 3};
    const fov_image from = random_image(t, size, FOV_U8), to = random_image(t, size, FOV_U8);
    fov_image a, b, flow = flow_between(t, &from, &to, FOV_ORDER_BGR);
    REQUIRE_OK(fov_image_select(&from, 2, &a));
    REQUIRE_OK(fov_image_select(&to, 2, &b));
    REQUIRE_OK(fov_image_select(&flow, 2, &flow));
    const fov_image alone = flow_between(t, &a, &b, FOV_ORDER_BGR);
    flow = fetch(t, &flow);
    expect_pixels(t, &flow, &alone, EXACT);
}

TEST(flow_names_the_argument_at_fault)
{
    const fov_image grey = host_image((shape){9, 8, 1, 1}, FOV_U8);
    const fov_image wider = host_image((shape){10, 8, 1, 1}, FOV_U8);
    const fov_image two = host_image((shape){9, 8, 2, 1}, FOV_U8);
    const fov_image deep = host_image((shape){9, 8, 1, 1}, FOV_F32);
    const fov_image flow = host_image((shape){9, 8, 2, 1}, FOV_F32);
    const fov_image long_row = host_image((shape){32769, 1, 1, 1}, FOV_U8);
    REQUIRE_ERROR(fov_flow_dis(NULL, NULL, &grey, &flow, NULL), FOV_ERR_ARGUMENT, "from");
    REQUIRE_ERROR(fov_flow_dis(NULL, &two, &two, &flow, NULL), FOV_ERR_SHAPE, "from: has 2");
    REQUIRE_ERROR(fov_flow_dis(NULL, &deep, &deep, &flow, NULL), FOV_ERR_DEPTH, "from");
    REQUIRE_ERROR(fov_flow_dis(NULL, &long_row, &long_row, &flow, NULL), FOV_ERR_SHAPE, "32768");
    REQUIRE_ERROR(fov_flow_dis(NULL, &grey, &wider, &flow, NULL), FOV_ERR_SHAPE, "to");
    REQUIRE_ERROR(fov_flow_dis(NULL, &grey, &grey, &deep, NULL), FOV_ERR_SHAPE, "flow");
    REQUIRE_ERROR(fov_flow_dis(NULL, &grey, &grey, &two, NULL), FOV_ERR_DEPTH, "flow");
    REQUIRE_ERROR(
        fov_flow_dis(NULL, &grey, &grey, &flow, FOV_PARAMS(fov_flow_dis_params, .order = 2)),
        FOV_ERR_ARGUMENT, "order");
}
