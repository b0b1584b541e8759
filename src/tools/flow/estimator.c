#include "tools/flow/estimator.h"

#include "tools/checks.h"

// The coarsest level is about this many pixels long, and at least a patch across.
static int count_levels(int width, int height)
{
    const int coarsest_side = 32;
    const int by_length = (int)lround(log2((double)MAX_OF(width, height) / coarsest_side));
    const int by_breadth = (int)floor(log2((double)MIN_OF(width, height) / PATCH));
    return 1 + MAX_OF(0, MIN_OF(by_length, by_breadth));
}

// The last patch may reach into the padding.
static int count_patches(int side)
{
    return 1 + CEIL_DIV(MAX_OF(side - PATCH, 0), PATCH_STRIDE);
}

static flow_level plan_level(stage_runner *runner, int width, int height, int directions)
{
    const int across = count_patches(width);
    const int down = count_patches(height);
    flow_level level = {
        .width = width, .height = height, .patches_across = across, .patches_down = down};
    const plane padded =
        fov_stage_layers(runner, width + 2 * IMAGE_PADDING, height + 2 * IMAGE_PADDING, 2);
    level.image = shifted(padded, IMAGE_PADDING, IMAGE_PADDING);
    level.slope_x = fov_stage_layers(runner, width + PATCH, height + PATCH, 2);
    level.slope_y = fov_stage_layers(runner, width + PATCH, height + PATCH, 2);
    level.u = fov_stage_layers(runner, width, height, directions);
    level.v = fov_stage_layers(runner, width, height, directions);
    level.patch_u = fov_stage_layers(runner, across, down, directions);
    level.patch_v = fov_stage_layers(runner, across, down, directions);
    level.next_patch_u = fov_stage_layers(runner, across, down, directions);
    level.next_patch_v = fov_stage_layers(runner, across, down, directions);
    return level;
}

void fov_flow_plan(flow_estimator *flow, stage_runner *runner, int width, int height,
                   int directions, int passes)
{
    *flow = (flow_estimator){
        .level_count = count_levels(width, height), .directions = directions, .passes = passes};
    for (int i = 0; i < flow->level_count; i++) {
        flow_level *level = &flow->levels[i];
        *level = plan_level(runner, width, height, directions);
        if (i > 0) {
            level->finer_image = level[-1].image;
            level[-1].coarser_u = level->u;
            level[-1].coarser_v = level->v;
        }
        width = CEIL_DIV(width, 2);
        height = CEIL_DIV(height, 2);
    }
    flow_level *coarsest = &flow->levels[flow->level_count - 1];
    coarsest->coarser_u = coarsest->coarser_v = fov_stage_plane(runner, width, height);  // Zeros.
}

void fov_flow_load(const flow_estimator *flow, stage_runner *runner, int frame,
                   const fov_image *image, fov_channel_order order)
{
    for (int i = 0; i < flow->level_count; i++) {
        flow_level level = flow->levels[i];
        level.finer_image = layer_of(level.finer_image, frame);
        level.image = layer_of(level.image, frame);
        level.slope_x = layer_of(level.slope_x, frame);
        level.slope_y = layer_of(level.slope_y, frame);

        flow_level padded = level;
        padded.image = shifted(level.image, -IMAGE_PADDING, -IMAGE_PADDING);
        const stage_domain all = {level.width + 2 * IMAGE_PADDING, level.height + 2 * IMAGE_PADDING,
                                  1};
        if (i == 0) {
            padded.pixels = fov_stage_picture(runner, image, order);
            RUN_STAGE(runner, flow_load, all, &padded);
        } else {
            RUN_STAGE(runner, flow_halve, all, &padded);
        }
        const stage_domain under_patches = {level.width + PATCH, level.height + PATCH, 1};
        RUN_STAGE(runner, flow_slopes, under_patches, &level);
    }
}

void fov_flow_estimate(const flow_estimator *flow, stage_runner *runner, int from)
{
    for (int i = flow->level_count - 1; i >= 0; i--) {
        flow_level level = flow->levels[i];
        level.from = from;
        const stage_domain patches = {level.patches_across, level.patches_down, flow->directions};
        RUN_STAGE(runner, flow_seed, patches, &level);
        for (int pass = 0; pass < flow->passes; pass++) {
            level.reach = 2 << (flow->passes - 1 - pass);
            RUN_STAGE(runner, flow_search, patches, &level);
            swap_planes(&level.patch_u, &level.next_patch_u);
            swap_planes(&level.patch_v, &level.next_patch_v);
        }
        const stage_domain pixels = {level.width, level.height, flow->directions};
        RUN_STAGE(runner, flow_densify, pixels, &level);
    }
}

void fov_flow_store(const flow_estimator *flow, stage_runner *runner, const fov_image *image)
{
    flow_level level = flow->levels[0];
    level.pixels = fov_stage_picture(runner, image, FOV_ORDER_BGR);
    const stage_domain pixels = {level.width, level.height, 1};
    RUN_STAGE(runner, flow_store, pixels, &level);
}

fov_status fov_flow_check_frame(const fov_image *image, const char *name, int max_side)
{
    TRY(fov_check_picture(image, name));
    if (MAX_OF(image->width, image->height) > max_side)
        return FAIL(FOV_ERR_SHAPE, "%s: is %dx%d, but the limit is %d pixels a side", name,
                    image->width, image->height, max_side);
    return FOV_OK;
}
