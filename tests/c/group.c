#include "gpu/kernel.h"
#include "harness/harness.h"

extern const gpu_source fov_group_source;

#define GROUP_DEPTHS (DEPTH_BIT(FOV_S32) | DEPTH_BIT(FOV_F32))

enum {
    GROUPS = 3
};

static void release_image(void *image)
{
    fov_image_release(image);
}

static const fov_image *uploaded(test_case *t, const fov_image *row)
{
    fov_image *image = scratch(sizeof *image);
    REQUIRE_OK(fov_image_create(t->device, row->width, 1, row->channels, row->depth, image));
    defer(release_image, image);
    REQUIRE_OK(fov_copy(t->queue, row, image));
    return image;
}

static void check_group(test_case *t, int fake_warp, int width, int height)
{
    // Whole numbers this small add up exactly in f32 too, in any order.
    const int size = width * height;
    const fov_image values = host_image((shape){GROUPS * size, 1, 1, 1}, t->depth);
    const fov_image expected = host_image((shape){GROUPS * size, 1, 3, 1}, t->depth);
    const fov_image *results = uploaded(t, &expected);
    for (int first = 0; first < values.width; first += size) {
        double sum = 0;
        for (int at = first; at < first + size; at++) {
            set_element(&values, at, random_int(t, -9999, 9999));
            sum += get_element(&values, at);
            set_element(&expected, 3 * at, sum);
            set_element(&expected, 3 * at + 2, at - first + 1);
        }
        for (int at = first; at < first + size; at++)
            set_element(&expected, 3 * at + 1, sum);
    }

    const gpu_kernel kernel = {
        &fov_group_source, "scan_and_sum", {{"DEPTH", t->depth}, {"FAKE_WARP", fake_warp}}};
    const fov_grid grid = {{GROUPS, 1, 1}, {(uint32_t)width, (uint32_t)height}};
    fov_buffer *input = uploaded(t, &values)->buffer;
    REQUIRE_OK(
        GPU_LAUNCH(t->queue, &kernel, &grid, GPU_BUFFER(input), GPU_BUFFER(results->buffer)));
    expect_pixels(t, results, &expected, EXACT);
}

static void check_group_shapes(test_case *t, int fake_warp)
{
    if (fov_queue_is_cpu(t->queue))
        return;
    check_group(t, fake_warp, MAX_OF(fake_warp, t->device->warp_size), 1);
    check_group(t, fake_warp, 256, 1);
    check_group(t, fake_warp, 16, 8);
    check_group(t, fake_warp, 1, 64);
}

// By shuffles on CUDA, and through local memory on the other GPU targets.
TEST_ROUNDS(group_scans_and_sums, GROUP_DEPTHS, 1)
{
    check_group_shapes(t, 0);
}

TEST_ROUNDS(group_shuffles_suit_any_warp_size, DEPTH_BIT(FOV_S32), 2)
{
    check_group_shapes(t, t->round ? 64 : 8);
}
