#include "tools/cascade/plan.h"

#include <foveal/detect.h>

#define MAX_ZOOM 8

// OpenCV's default levels, and the scale past which it never went.
#define RECT_LEVELS 55
#define RECT_FIRST_SCALE 0.4
#define RECT_LAST_SCALE 5.0
#define RECT_SCALE_CAP 2.5

// The CPU picks eight outputs' taps from 16 adjacent inputs.
#define MAX_STEP 1.98

static fov_status check_size(double width, double height, bool enlarged)
{
    if (width > FOV_DETECT_MAX_SIDE || height > FOV_DETECT_MAX_SIDE ||
        width * height > FOV_DETECT_MAX_PIXELS)
        return FAIL(FOV_ERR_UNSUPPORTED,
                    "images: %.0fx%.0f%s is over %d pixels along a side, or 2^27 in all", width,
                    height, enlarged ? ", once min_height has enlarged it," : "",
                    FOV_DETECT_MAX_SIDE);
    return FOV_OK;
}

static void append(cascade_plan *plan, cascade_level level)
{
    level.first_window = plan->windows;
    plan->windows += level.columns * level.rows;
    plan->levels[plan->level_count++] = level;
}

void fov_plan_start(const fov_cascade_info *info, int width, int height, cascade_plan *plan)
{
    *plan = (cascade_plan){
        .width = width,
        .height = height,
        .columns = window_columns(info),
        .rows = window_rows(info),
        .pad_x = (int)ceilf(((float)info->window_width - info->object_width) / (2 * CELL)),
        .pad_y = (int)ceilf(((float)info->window_height - info->object_height) / (2 * CELL))};
}

void fov_plan_add_cells(const fov_cascade_info *info, int cells_x, int cells_y, int halving,
                        cascade_plan *plan)
{
    while (halved(plan->width, halving) > MAX_STEP * CELL * cells_x)
        halving++;
    const double step_x = (double)plan->width / cells_x, step_y = (double)plan->height / cells_y;
    const double middle_x = (plan->columns / 2.0 - plan->pad_x) * step_x;
    const double middle_y = (plan->rows / 2.0 - plan->pad_y) * step_y;
    const double width = info->object_width * step_x / CELL;
    const double height = info->object_height * step_y / CELL;
    const cascade_level level = {.columns = cells_x + 2 * plan->pad_x - plan->columns + 1,
                                 .rows = cells_y + 2 * plan->pad_y - plan->rows + 1,
                                 .x = (float)(middle_x - width / 2),
                                 .y = (float)(middle_y - height / 2),
                                 .width = (float)width,
                                 .height = (float)height,
                                 .step_x = (float)step_x,
                                 .step_y = (float)step_y,
                                 .probe_x = (float)middle_x,
                                 .probe_y = (float)middle_y,
                                 .tree_count = info->trees,
                                 .cells_x = cells_x,
                                 .cells_y = cells_y,
                                 .halving = halving};
    if (level.columns < 1 || level.rows < 1)
        return;
    append(plan, level);
    plan->halvings = MAX_OF(plan->halvings, halving + 1);
}

// 2^(-i / 8), from constants, so that no C library's pow decides a level's size.
static double cell_scale(int i)
{
    static const double within[LEVELS_PER_OCTAVE] = {
        1.0000000000000000, 0.9170040432046712, 0.8408964152537145, 0.7711054127039704,
        0.7071067811865476, 0.6484197773255048, 0.5946035575013605, 0.5452538663326288};
    const int step = i & (LEVELS_PER_OCTAVE - 1);
    return ldexp(within[step], -(i - step) / LEVELS_PER_OCTAVE);
}

// A level serves objects from its own height to the next level's.
fov_status fov_plan_cells(const fov_cascade_info *info, const plan_request *request,
                          cascade_plan *plan)
{
    fov_plan_start(info, request->width, request->height, plan);
    const double least = request->min_height > 0 ? request->min_height : info->object_height;
    for (int i = -3 * LEVELS_PER_OCTAVE;; i++) {
        const double scale = cell_scale(i);
        const double width = request->width * scale, height = request->height * scale;
        if (width < info->object_width || height < info->object_height ||
            (request->max_height > 0 && info->object_height / scale > request->max_height))
            return FOV_OK;
        if (info->object_height / cell_scale(i + 1) <= least)
            continue;
        TRY(check_size(rint(width), rint(height), true));
        fov_plan_add_cells(info, (int)rint(width / CELL), (int)rint(height / CELL),
                           MAX_OF(i, 0) / LEVELS_PER_OCTAVE, plan);
    }
}

static double rect_scale(int i)
{
    return RECT_FIRST_SCALE * pow(RECT_LAST_SCALE / RECT_FIRST_SCALE, i / (RECT_LEVELS - 1.0));
}

// One default level lies exactly between two octaves, and takes the larger.
static int nearest_octave(const fov_cascade *model, double scale)
{
    const double wanted = log2(1.0001 * scale);
    int best = 0;
    for (int i = 1; i < model->octave_count; i++)
        if (fabs(wanted - model->octaves[i].scale) < fabs(wanted - model->octaves[best].scale))
            best = i;
    return best;
}

static fov_status plan_rects(const fov_cascade *model, const plan_request *request,
                             cascade_plan *plan)
{
    const fov_cascade_info *info = &model->info;
    const double smallest = RECT_FIRST_SCALE * info->object_height;
    const double zoom = request->min_height > 0 ? fmax(smallest / request->min_height, 1) : 1;
    TRY(check_size(rint(request->width * zoom), rint(request->height * zoom), true));
    *plan = (cascade_plan){.width = (int)rint(request->width * zoom),
                           .height = (int)rint(request->height * zoom)};
    const double back_x = (double)request->width / plan->width;
    const double back_y = (double)request->height / plan->height;
    for (int i = 0, trees = 0; rect_scale(i) <= RECT_SCALE_CAP; i++) {
        const double scale = rect_scale(i);
        const double width = info->window_width * scale, height = info->window_height * scale;
        const int columns = (int)rint(floor(plan->width - plan->width % CELL - width) / CELL);
        const int rows = (int)rint(floor(plan->height - plan->height % CELL - height) / CELL);
        if (columns < 1 || rows < 1 ||
            (request->max_height > 0 && info->object_height * scale / zoom > request->max_height))
            break;
        if (info->object_height * rect_scale(i + 1) / zoom <= request->min_height)
            continue;
        const int octave = nearest_octave(model, scale);
        append(plan, (cascade_level){.columns = columns,
                                     .rows = rows,
                                     .width = (float)(rint(width) * back_x),
                                     .height = (float)(rint(height) * back_y),
                                     .step_x = (float)(CELL * back_x),
                                     .step_y = (float)(CELL * back_y),
                                     .tree_count = model->octaves[octave].tree_count,
                                     .octave = octave,
                                     .first_tree = trees,
                                     .ratio = (float)ldexp(scale, -model->octaves[octave].scale)});
        trees += model->octaves[octave].tree_count;
    }
    return FOV_OK;
}

fov_status fov_cascade_plan(const fov_cascade *model, const plan_request *request,
                            cascade_plan *plan)
{
    const bool cells = model->info.kind == FOV_CASCADE_CELLS;
    const double least = model->info.object_height * (cells ? 1 : RECT_FIRST_SCALE) / MAX_ZOOM;
    if (request->min_height != 0 &&
        !(request->min_height >= least && isfinite(request->min_height)))
        return FAIL(FOV_ERR_ARGUMENT, "min_height: is %g, but this model needs a number from %g",
                    request->min_height, least);
    if (request->max_height != 0 && !(request->max_height >= request->min_height))
        return FAIL(FOV_ERR_ARGUMENT, "max_height: is %g, but must be 0 or at least min_height",
                    request->max_height);
    TRY(check_size(request->width, request->height, false));
    TRY(cells ? fov_plan_cells(&model->info, request, plan) : plan_rects(model, request, plan));
    plan->request = *request;
    return FOV_OK;
}
