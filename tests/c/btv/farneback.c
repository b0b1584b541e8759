#include "harness/scene.h"
#include "targets.h"

#include <math.h>

static fov_image flow_between(test_case *t, const fov_image *from, const fov_image *to,
                              const fov_flow_farneback_params *params)
{
    const fov_image a = roi_of(t, from), b = roi_of(t, to);
    const fov_image flow = guarded_roi(t, (shape){a.width, a.height, 2, a.batch}, FOV_F32);
    REQUIRE_OK(fov_flow_farneback(t->queue, &a, &b, &flow, params));
    return fetch(t, &flow);
}

TEST_ROUNDS(farneback_finds_a_shift, DEPTH_BIT(FOV_U8), 2)
{
    enum {
        MARGIN = 16
    };
    if (only_compiles_again(t))
        return;
    const scene subject = random_scene(t, 7, 60);
    const shape size = {83, 67, 1, 1};
    const double u = random_real(t, -3, 3), v = random_real(t, -3, 3);
    const fov_image from = photograph(&subject, (camera){u, v, 1}, size);
    const fov_image to = photograph(&subject, (camera){0, 0, 1}, size);

    const fov_image flow = flow_between(t, &from, &to, NULL);
    for (int y = MARGIN; y < size.height - MARGIN; y++) {
        const float *row = (const float *)fov_row(&flow, 0, y);
        for (int x = MARGIN; x < size.width - MARGIN; x++)
            EXPECT(t, hypot(row[2 * x] - u, row[2 * x + 1] - v) < 0.15,
                   "the flow at (%d, %d) is not (%g, %g)", x, y, u, v);
    }
    expect_same_everywhere(t, &flow);
}

TEST_ROUNDS(farneback_of_noise_is_finite_and_the_same_everywhere, DEPTH_BIT(FOV_U8), 8)
{
    if (only_compiles_again(t))
        return;
    const shape size = {t->round ? random_int(t, 1, 60) : 1, t->round ? random_int(t, 1, 40) : 1, 1,
                        random_int(t, 1, 2)};
    const fov_image from = random_image(t, size, FOV_U8), to = random_image(t, size, FOV_U8);
    const fov_image flow =
        flow_between(t, &from, &to,
                     FOV_PARAMS(fov_flow_farneback_params, .iterations = 2,
                                .poly_n = random_int(t, 1, 9), .gaussian = t->round % 2));
    for (int64_t i = 0; i < element_count(&flow); i++)
        EXPECT(t, isfinite(get_element(&flow, i)), "element %d is not finite", (int)i);
    expect_same_everywhere(t, &flow);
}

TEST(farneback_survives_a_guess_that_is_not_finite)
{
    const shape size = {70, 66, 1, 1};
    const fov_image frame = random_image(t, size, FOV_U8);
    const fov_image flow = host_image((shape){70, 66, 2, 1}, FOV_F32);
    const double wild[] = {NAN, INFINITY, -INFINITY, 3e38, -1e10};
    for (int64_t i = 0; i < element_count(&flow); i++)
        set_element(&flow, i, wild[i / 700 % COUNT_OF(wild)]);
    REQUIRE_OK(fov_flow_farneback(NULL, &frame, &frame, &flow,
                                  FOV_PARAMS(fov_flow_farneback_params, .use_initial_flow = true)));
}

TEST(farneback_names_the_argument_at_fault)
{
    const fov_image grey = host_image((shape){90, 80, 1, 1}, FOV_U8);
    const fov_image colour = host_image((shape){90, 80, 3, 1}, FOV_U8);
    const fov_image flow = host_image((shape){90, 80, 2, 1}, FOV_F32);
    const fov_image long_row = host_image((shape){32769, 1, 1, 1}, FOV_U8);
    REQUIRE_ERROR(fov_flow_farneback(NULL, &colour, &colour, &flow, NULL), FOV_ERR_SHAPE, "from");
    REQUIRE_ERROR(fov_flow_farneback(NULL, &grey, &colour, &flow, NULL), FOV_ERR_SHAPE, "to");
    REQUIRE_ERROR(fov_flow_farneback(NULL, &grey, &grey, &colour, NULL), FOV_ERR_DEPTH, "flow");
    REQUIRE_ERROR(fov_flow_farneback(NULL, &long_row, &long_row, &flow, NULL), FOV_ERR_SHAPE,
                  "32768");
#define WITH(...)                                                                                  \
    fov_flow_farneback(NULL, &grey, &grey, &flow,                                                  \
                       FOV_PARAMS(fov_flow_farneback_params, __VA_ARGS__))
    REQUIRE_ERROR(WITH(.pyr_scale = 1), FOV_ERR_ARGUMENT, "pyr_scale");
    REQUIRE_ERROR(WITH(.pyr_scale = NAN), FOV_ERR_ARGUMENT, "pyr_scale");
    REQUIRE_ERROR(WITH(.levels = -2), FOV_ERR_ARGUMENT, "levels");
    REQUIRE_ERROR(WITH(.levels = 99, .pyr_scale = 0.999), FOV_ERR_UNSUPPORTED, "levels");
    REQUIRE_ERROR(WITH(.winsize = -1), FOV_ERR_ARGUMENT, "winsize");
    REQUIRE_ERROR(WITH(.iterations = -2), FOV_ERR_ARGUMENT, "iterations");
    REQUIRE_ERROR(WITH(.poly_n = 33), FOV_ERR_ARGUMENT, "poly_n");
    REQUIRE_ERROR(WITH(.poly_sigma = 0.01), FOV_ERR_ARGUMENT, "poly_sigma");
}
