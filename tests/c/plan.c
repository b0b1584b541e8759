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

static walk_plan plan_of(const fov_views *views, walk_unit unit)
{
    walk_plan plan;
    fov_gpu_plan_walk(&device, views, unit, &plan);
    return plan;
}

TEST(plan_keeps_16_byte_accesses_at_any_offset_by_guarding_the_ends)
{
    for (int offset = 0; offset < 48; offset++) {
        const fov_image grey = view_at(offset, 500, 1, FOV_U8, 512);
        const fov_image colour = view_at(offset, 500, 3, FOV_U8, 1536);
        const walk_plan plans[] = {plan_of(VIEWS(&grey), WALK_ELEMENTS),
                                   plan_of(VIEWS(&colour), WALK_PIXELS)};
        for (int i = 0; i < 2; i++)
            REQUIRE(plans[i].lanes == 16 && (plans[i].walk.guard > 0) == (offset % 16 > 0));
    }
}

TEST(plan_ignores_the_odd_rows_of_packed_images)
{
    const fov_image src = view_at(0, 333, 3, FOV_U8, 0), dst = view_at(0, 333, 3, FOV_F32, 0);
    const walk_plan plan = plan_of(VIEWS(&src, &dst), WALK_ELEMENTS);
    REQUIRE(plan.walk.rows == 1 && plan.walk.guard == 0);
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
        const walk_unit unit = trial % 2 ? WALK_PIXELS : WALK_ELEMENTS;
        const walk_plan plan = plan_of(VIEWS(&views[0], &views[1]), unit);

        const gpu_walk walk = plan.walk;
        const int64_t per_pixel = unit == WALK_PIXELS ? 1 : size.channels;
        REQUIRE(walk.rows * walk.width == per_pixel * size.width * size.height);
        REQUIRE(plan.grid.threads[0] * plan.grid.threads[1] == WALK_THREADS);
        REQUIRE((int64_t)walk.body_groups * plan.grid.threads[0] * plan.chunks >=
                walk.width / plan.lanes);
        if (walk.guard || walk.width % plan.lanes)
            REQUIRE(plan.grid.groups[0] > (uint32_t)walk.body_groups);

        for (int i = 0; i < 2; i++) {
            const int64_t chunk = plan.lanes * fov_pixel_bytes(&views[i]) / per_pixel;
            const int64_t piece = MIN_OF(chunk & -chunk, 16);
            const int index = random_int(t, 0, size.batch - 1), y = random_int(t, 0, walk.rows - 1);
            REQUIRE(piece >= 4);
            REQUIRE(walk.guard || row_offset(plan.views[i], index, y) % piece == 0);
        }
    }
}

TEST(plan_stays_within_the_launch_limits)
{
    fov_image view = view_at(0, 4000, 1, FOV_U8, 4096);
    view.height = 1000000;
    view.batch = 70000;
    const walk_plan plan = plan_of(VIEWS(&view), WALK_ELEMENTS);
    REQUIRE(plan.grid.groups[1] == GPU_MAX_GROUPS && plan.grid.groups[2] == GPU_MAX_GROUPS);
}
