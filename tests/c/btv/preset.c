#include "targets.h"

#include <math.h>

static void destroy_resolver(void *handle)
{
    fov_superres_destroy(handle);
}

static fov_superres *opencv_resolver(test_case *t, int scale,
                                     const fov_superres_opencv_params *opencv)
{
    fov_superres **resolver = scratch(sizeof(fov_superres *));
    REQUIRE_OK(fov_superres_create(t->queue,
                                   FOV_PARAMS(fov_superres_params, .scale = scale,
                                              .preset = FOV_SUPERRES_OPENCV, .opencv = opencv),
                                   resolver));
    defer(destroy_resolver, resolver);
    return *resolver;
}

// Motion that leaves the frame, and some that is not finite.
static fov_image wild_flow(test_case *t, shape size)
{
    const fov_image flow = host_image((shape){size.width, size.height, 2, 1}, FOV_F32);
    for (int64_t i = 0; i < element_count(&flow); i++)
        set_element(&flow, i, random_real(t, -4, 4));
    set_element(&flow, 0, NAN);
    set_element(&flow, element_count(&flow) - 1, 3e38);
    return flow;
}

TEST_ROUNDS(btv_preset_gives_each_frame_the_same_result_everywhere, DEPTH_BIT(FOV_U8), 8)
{
    const bool usual = t->round < 2;
    if (only_compiles_again(t) || (wants_few_kernels(t) && t->round > 3))
        return;
    const int scale = usual ? 4 : random_int(t, 2, 5), count = usual ? 4 : random_int(t, 1, 6);
    const shape size = {t->round == 1 ? 141 : random_int(t, 10, 37), random_int(t, 10, 20),
                        t->round % 2 ? 3 : 1, 1};
    const int kernel_size = usual ? 7 : random_int(t, 1, 9);
    fov_superres *resolver = opencv_resolver(
        t, scale,
        FOV_PARAMS(fov_superres_opencv_params, .iterations = 2,
                   .optical_flow = FOV_PARAMS(fov_flow_farneback_params, .iterations = 1),
                   .kernel_size = kernel_size,
                   .blur_kernel_size = usual ? 5 : 2 * random_int(t, 0, 6) + 1,
                   .temporal_area_radius = random_int(t, 1, 2)));
    shape large = size;
    REQUIRE_OK(
        fov_superres_result_size(resolver, size.width, size.height, &large.width, &large.height));
    REQUIRE(large.width == size.width * scale - 2 * kernel_size);

    int pulled = 0;
    for (int i = 0; i <= count; i++) {
        const fov_image pixels = random_image(t, size, FOV_U8), flow = wild_flow(t, size);
        const fov_image frame = i % 2 ? pixels : roi_of(t, &pixels);
        REQUIRE_OK(i == count ? fov_superres_end(resolver)
                              : fov_superres_push_with_flow(resolver, &frame, i % 2 ? &flow : NULL,
                                                            i % 3 ? &flow : NULL));
        for (; fov_superres_ready(resolver); pulled++) {
            const fov_image dst =
                pulled % 2 ? host_image(large, FOV_U8) : guarded_roi(t, large, FOV_U8);
            REQUIRE_OK(fov_superres_pull(resolver, &dst));
            expect_same_everywhere(t, &dst);
        }
    }
    REQUIRE(pulled == count);
}

// Also the one case of these kernels that a simulator can afford.
TEST_TARGETS(btv_preset_takes_two_tiny_frames_with_their_flows)
{
    if (only_compiles_again(t))
        return;
    const shape size = {9, 7, 1, 1};
    fov_superres *resolver = opencv_resolver(
        t, 4, FOV_PARAMS(fov_superres_opencv_params, .iterations = 1, .temporal_area_radius = 1));
    for (int i = 0; i < 2; i++) {
        const fov_image frame = random_image(t, size, FOV_U8), flow = wild_flow(t, size);
        REQUIRE_OK(
            fov_superres_push_with_flow(resolver, &frame, i ? &flow : NULL, i ? &flow : NULL));
    }
    REQUIRE_OK(fov_superres_end(resolver));
    for (int i = 0; i < 2; i++) {
        const fov_image dst = guarded_roi(t, (shape){22, 14, 1, 1}, FOV_U8);
        REQUIRE_OK(fov_superres_pull(resolver, &dst));
        expect_same_everywhere(t, &dst);
    }
}

TEST(btv_preset_names_the_argument_at_fault)
{
    const fov_image frame = host_image((shape){9, 8, 1, 1}, FOV_U8);
    const fov_image tiny = host_image((shape){9, 3, 1, 1}, FOV_U8);
    const fov_image four = host_image((shape){9, 8, 4, 1}, FOV_U8);
    const fov_image flow = host_image((shape){9, 8, 2, 1}, FOV_F32);
    fov_superres *resolver = opencv_resolver(t, 4, NULL);
    REQUIRE_ERROR(fov_superres_push(resolver, &tiny), FOV_ERR_SHAPE, "sides over 14");
    REQUIRE_ERROR(fov_superres_push(resolver, &four), FOV_ERR_SHAPE, "1 or 3");
    REQUIRE_ERROR(fov_superres_push_with_flow(resolver, &frame, &flow, NULL), FOV_ERR_ARGUMENT,
                  "forward");
    REQUIRE_OK(fov_superres_push(resolver, &frame));
    REQUIRE_ERROR(fov_superres_push_with_flow(resolver, &frame, NULL, &frame), FOV_ERR_DEPTH,
                  "backward");
    REQUIRE_ERROR(fov_superres_pull(resolver, &frame), FOV_ERR_ARGUMENT, "no result");
    REQUIRE_OK(fov_superres_end(resolver));
    REQUIRE_ERROR(fov_superres_pull(resolver, &frame), FOV_ERR_SHAPE, "dst");

#define WITH(chosen, ...)                                                                          \
    fov_superres_create(NULL,                                                                      \
                        FOV_PARAMS(fov_superres_params, .preset = chosen,                          \
                                   .opencv = FOV_PARAMS(fov_superres_opencv_params, __VA_ARGS__)), \
                        &resolver)
    REQUIRE_ERROR(WITH(FOV_SUPERRES_FAST, .tau = 1), FOV_ERR_ARGUMENT, "opencv");
    REQUIRE_ERROR(WITH(FOV_SUPERRES_OPENCV, .tau = NAN), FOV_ERR_ARGUMENT, "tau");
    REQUIRE_ERROR(WITH(FOV_SUPERRES_OPENCV, .iterations = -3), FOV_ERR_ARGUMENT, "iterations");
    REQUIRE_ERROR(WITH(FOV_SUPERRES_OPENCV, .blur_kernel_size = 33), FOV_ERR_ARGUMENT, "blur_k");
    REQUIRE_ERROR(WITH(FOV_SUPERRES_OPENCV, .temporal_area_radius = 65), FOV_ERR_ARGUMENT, "area");
}
