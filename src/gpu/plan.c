#include "gpu/plan.h"

enum {
    WIDEST_ACCESS = 16,
    NARROWEST_ACCESS = 4,
    BYTES_IN_FLIGHT = 128,  // For each thread, over all views.
    MOST_CHUNKS = 4,
    NARROWEST_GROUP = 16,
};

static int unit_bytes(const fov_image *image, walk_unit unit)
{
    return (int)(unit == WALK_PIXELS ? fov_pixel_bytes(image) : depth_bytes(image->depth));
}

// The largest power of two, up to `most`, that divides value.
static int alignment_of(int value, int most)
{
    return (value | most) & -(value | most);
}

// Enough lanes for the widest units to fill the device's vectors, and the narrowest whole words.
static void choose_lanes(const fov_device *device, const fov_views *views, walk_unit unit,
                         walk_plan *plan)
{
    int widest = 1, narrowest = NARROWEST_ACCESS, bytes = 0;
    for (int i = 0; i < views->count; i++) {
        const int each = unit_bytes(views->of[i], unit);
        widest = MAX_OF(widest, alignment_of(each, device->vector_bytes));
        narrowest = MIN_OF(narrowest, alignment_of(each, NARROWEST_ACCESS));
        bytes += each;
    }
    plan->lanes = MAX_OF(device->vector_bytes / widest, NARROWEST_ACCESS / narrowest);
    plan->chunks = MAX_OF(1, MIN_OF(MOST_CHUNKS, BYTES_IN_FLIGHT / MAX_OF(plan->lanes * bytes, 1)));
}

static void lay_out_rows(const fov_views *views, walk_unit unit, walk_plan *plan)
{
    const fov_image *shape = views->of[0];
    bool packed = true;
    for (int i = 0; i < views->count; i++)
        packed = packed && fov_rows_are_packed(views->of[i]);
    const int64_t width = (int64_t)shape->width * (unit == WALK_PIXELS ? 1 : shape->channels);
    plan->walk = (gpu_walk){packed ? width * shape->height : width, packed ? 1 : shape->height,
                            shape->batch};

    for (int i = 0; i < views->count; i++) {
        const fov_image *view = views->of[i];
        const uint64_t places = fov_image_address(view) |
                                (packed ? 0 : (uint64_t)view->row_stride) |
                                (view->batch > 1 ? (uint64_t)view->batch_stride : 0);
        if (places &
            (uint64_t)(alignment_of(plan->lanes * unit_bytes(view, unit), WIDEST_ACCESS) - 1))
            plan->walk.guard = plan->lanes;
        plan->views[i] = fov_gpu_view(view);
    }
}

// Groups are as wide as they can be without idling over an eighth of their threads.
static void choose_grid(walk_plan *plan, bool in_chunks)
{
    gpu_walk *walk = &plan->walk;
    const int64_t threads =
        in_chunks ? CEIL_DIV(walk->width / plan->lanes, plan->chunks) : walk->width;
    int64_t across = WALK_THREADS;
    while (walk->rows > 1 && across > NARROWEST_GROUP &&
           ROUND_UP(MAX_OF(threads, 1), across) > threads + threads / 8)
        across /= 2;
    const int64_t down = WALK_THREADS / across, columns = CEIL_DIV(threads, across);
    const bool has_ends = in_chunks && (walk->guard || walk->width % plan->lanes);
    walk->body_groups = in_chunks ? (int32_t)columns : 0;
    plan->grid = (fov_grid){
        .groups = {(uint32_t)(columns + has_ends),
                   (uint32_t)MIN_OF(CEIL_DIV(walk->rows, down), GPU_MAX_GROUPS),
                   (uint32_t)MIN_OF(walk->batch, GPU_MAX_GROUPS)},
        .threads = {(uint32_t)across, (uint32_t)down},
    };
}

void fov_gpu_plan_walk(const fov_device *device, const fov_views *views, walk_unit unit,
                       walk_plan *plan)
{
    bool in_chunks = true;
    for (int i = 0; unit == WALK_PIXELS && i < views->count; i++)
        in_chunks &= views->of[i]->channels <= WALK_MAX_CHANNELS;
    choose_lanes(device, views, unit, plan);
    lay_out_rows(views, unit, plan);
    choose_grid(plan, in_chunks);
}
