// Vector-width planning. Views here have only addresses: nothing reads them.
#include "gpu/plan.h"

#include "harness/harness.h"

static const fov_device device = {.vector_bytes = 16};

static fov_image view_at(int offset, int width, int channels, fov_depth depth, int row_stride)
{
    fov_image view = fov_image_wrap(NULL, width, 100, channels, depth, row_stride);
    view.offset = offset;
    return view;
}

TEST(plan_keeps_16_byte_accesses_at_any_offset_by_peeling_a_head)
{
    for (int offset = 0; offset < 48; offset++) {
        const fov_image grey = view_at(offset, 500, 1, FOV_U8, 512);
        gpu_plan plan = fov_gpu_plan(&device, VIEWS(&grey), SPAN_OF_ELEMENTS);
        REQUIRE(plan.lanes == 16 && plan.span.overhang == offset % 16 &&
                plan.views[0].access == 16);

        const fov_image colour = view_at(offset, 500, 3, FOV_U8, 1536);
        plan = fov_gpu_plan(&device, VIEWS(&colour), SPAN_OF_PIXELS);
        REQUIRE(plan.lanes == 16 && plan.views[0].access == 16);
    }
}

TEST(plan_ignores_the_odd_rows_of_packed_images)
{
    const fov_image src = view_at(0, 333, 3, FOV_U8, 0), dst = view_at(0, 333, 3, FOV_F32, 0);
    const gpu_plan plan = fov_gpu_plan(&device, VIEWS(&src, &dst), SPAN_OF_ELEMENTS);
    REQUIRE(plan.lanes == 4 && plan.views[0].access == 4 && plan.views[1].access == 16);
}

TEST(plan_narrows_only_the_view_that_needs_it)
{
    const fov_image odd = view_at(0, 500, 1, FOV_U8, 502), even = view_at(0, 500, 1, FOV_U8, 512);
    const gpu_plan plan = fov_gpu_plan(&device, VIEWS(&odd, &even), SPAN_OF_ELEMENTS);
    REQUIRE(plan.views[0].access == 2 && plan.views[1].access == 16);
}

static fov_image random_view(test_case *t, shape size)
{
    const fov_depth depth = random_int(t, 0, FOV_DEPTH_COUNT - 1);
    const int64_t element = depth_bytes(depth);
    fov_image view = fov_image_wrap(NULL, size.width, size.height, size.channels, depth, 0);
    view.offset = (1 << 30) + random_int(t, 0, 20) * element;
    view.row_stride += random_int(t, 0, 1) * random_int(t, 0, 20) * element;
    view.batch = size.batch;
    view.batch_stride = view.row_stride * size.height + random_int(t, 0, 4) * element;
    if (random_int(t, 0, 7) == 0)
        view.row_stride = -view.row_stride;
    return view;
}

TEST(plan_covers_every_unit_and_never_promises_too_much_alignment)
{
    for (int trial = 0; trial < 20000; trial++) {
        const shape size = {random_int(t, 1, 3000), random_int(t, 1, 40), random_int(t, 1, 4),
                            random_int(t, 1, 3)};
        const fov_image views[] = {random_view(t, size), random_view(t, size)};
        const span_unit unit = trial % 2 ? SPAN_OF_PIXELS : SPAN_OF_ELEMENTS;
        const gpu_plan plan = fov_gpu_plan(&device, VIEWS(&views[0], &views[1]), unit);

        const gpu_span span = plan.span;
        const int64_t per_pixel = unit == SPAN_OF_PIXELS ? 1 : size.channels;
        REQUIRE((span.rows - 1) * span.width + span.last_width ==
                per_pixel * size.width * size.height);
        REQUIRE(plan.grid.threads[0] * plan.grid.threads[1] == SPAN_THREADS);
        REQUIRE(plan.grid.groups[0] * plan.grid.threads[0] * plan.lanes >=
                span.width + span.overhang);

        for (int i = 0; i < 2; i++) {
            const int index = random_int(t, 0, size.batch - 1), y = random_int(t, 0, span.rows - 1);
            const int64_t x = random_int(t, 0, 9) * plan.lanes - span.overhang;
            const int64_t address = row_offset(plan.views[i].view, index, y) +
                                    x * fov_pixel_bytes(&views[i]) / per_pixel;
            REQUIRE(address % plan.views[i].access == 0);
        }
    }
}

TEST(plan_stays_within_the_launch_limits)
{
    fov_image view = view_at(0, 4000, 1, FOV_U8, 4096);
    view.height = 1000000;
    view.batch = 70000;
    const gpu_plan plan = fov_gpu_plan(&device, VIEWS(&view), SPAN_OF_ELEMENTS);
    REQUIRE(plan.grid.groups[1] == GPU_MAX_GROUPS && plan.grid.groups[2] == GPU_MAX_GROUPS);
}
