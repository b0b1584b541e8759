#include "gpu/plan.h"

enum {
    WIDEST_ACCESS = 16,
    MIN_LANES = 4,  // Even a chunk of bytes is then a whole word.
};

static int64_t unit_bytes(const fov_image *image, span_unit unit)
{
    return unit == SPAN_OF_PIXELS ? fov_pixel_bytes(image) : depth_bytes(image->depth);
}

// The largest power of two, up to `most`, that divides value.
static int alignment_of(uint64_t value, int most)
{
    value |= (uint64_t)most;
    return (int)(value & -value);
}

// Enough for the view with the widest units to move whole vectors of the device's size.
static int choose_lanes(const fov_device *device, const fov_views *views, span_unit unit)
{
    int widest = 1;
    for (int i = 0; i < views->count; i++) {
        const uint64_t bytes = (uint64_t)unit_bytes(views->of[i], unit);
        widest = MAX_OF(widest, alignment_of(bytes, device->vector_bytes));
    }
    return MAX_OF(device->vector_bytes / widest, MIN_LANES);
}

// Packed images have no rows to respect, so they are cut into ones that fill a group exactly.
static void lay_out_rows(gpu_plan *plan, const fov_views *views, span_unit unit)
{
    const fov_image *shape = views->of[0];
    const int64_t width = fov_row_bytes(shape) / unit_bytes(shape, unit);
    const int64_t units = width * shape->height, cut = (int64_t)SPAN_THREADS * plan->lanes;
    bool recut = units >= cut && units / cut < INT32_MAX;
    for (int i = 0; i < views->count; i++)
        recut = recut && fov_rows_are_packed(views->of[i]);

    plan->span = (gpu_span){width, width, .rows = shape->height, .batch = shape->batch};
    if (recut) {
        plan->span.width = cut;
        plan->span.last_width = (units - 1) % cut + 1;
        plan->span.rows = (int32_t)CEIL_DIV(units, cut);
    }
    for (int i = 0; i < views->count; i++) {
        plan->views[i].view = fov_gpu_view(views->of[i]);
        if (recut)
            plan->views[i].view.row_stride = cut * unit_bytes(views->of[i], unit);
    }
}

// Sets each view's access for this overhang, and gives the number of accesses in one chunk.
static int64_t set_overhang(gpu_plan *plan, const fov_views *views, span_unit unit, int overhang)
{
    int64_t accesses = 0;
    plan->span.overhang = overhang;
    for (int i = 0; i < views->count; i++) {
        span_view *side = &plan->views[i];
        const int64_t bytes = unit_bytes(views->of[i], unit);
        const int64_t steps = plan->lanes * bytes |
                              (plan->span.rows > 1 ? side->view.row_stride : 0) |
                              (plan->span.batch > 1 ? side->view.batch_stride : 0);
        const uint64_t start = fov_image_address(views->of[i]) - (uint64_t)(overhang * bytes);
        side->access = alignment_of(start | (uint64_t)steps, WIDEST_ACCESS);
        accesses += plan->lanes * bytes / side->access;
    }
    return accesses;
}

static void choose_overhang(gpu_plan *plan, const fov_views *views, span_unit unit)
{
    int best = 0;
    int64_t fewest = INT64_MAX;
    for (int overhang = 0; overhang < plan->lanes && fewest > views->count; overhang++) {
        const int64_t accesses = set_overhang(plan, views, unit, overhang);
        if (accesses < fewest) {
            fewest = accesses;
            best = overhang;
        }
    }
    set_overhang(plan, views, unit, best);
}

// Groups are as wide as they can be without idling over an eighth of their threads.
static fov_grid choose_grid(const gpu_plan *plan)
{
    enum {
        NARROWEST = 16
    };
    const int64_t chunks = CEIL_DIV(plan->span.width + plan->span.overhang, plan->lanes);
    int64_t across = SPAN_THREADS;
    while (across > NARROWEST && ROUND_UP(chunks, across) > chunks + chunks / 8)
        across /= 2;
    const int64_t down = SPAN_THREADS / across;
    const int64_t groups_down = CEIL_DIV(plan->span.rows, down * SPAN_ROWS);
    return (fov_grid){
        .groups = {(uint32_t)CEIL_DIV(chunks, across),
                   (uint32_t)MIN_OF(groups_down, GPU_MAX_GROUPS),
                   (uint32_t)MIN_OF(plan->span.batch, GPU_MAX_GROUPS)},
        .threads = {(uint32_t)across, (uint32_t)down},
    };
}

gpu_plan fov_gpu_plan(const fov_device *device, const fov_views *views, span_unit unit)
{
    gpu_plan plan = {.lanes = choose_lanes(device, views, unit)};
    lay_out_rows(&plan, views, unit);
    choose_overhang(&plan, views, unit);
    plan.grid = choose_grid(&plan);
    return plan;
}
