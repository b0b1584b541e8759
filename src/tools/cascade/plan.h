// Which levels to search in an image of some size.
#ifndef FOV_TOOLS_CASCADE_PLAN_H
#define FOV_TOOLS_CASCADE_PLAN_H

#include "tools/cascade/level.h"
#include "tools/cascade/model.h"

#define LEVELS_PER_OCTAVE 8
#define MAX_LEVELS 144  // From an eighth of the least object to the largest image.
#define MAX_HALVINGS 17

typedef struct plan_request {
    int width, height;
    double min_height, max_height;  // As in fov_detect_params.
} plan_request;

typedef struct cascade_plan {
    plan_request request;
    // What the features are made from. OpenCV's models enlarge the image as a whole.
    int width, height;
    int columns, rows;  // Of a window, in cells.
    int pad_x, pad_y;   // Cells around each level, so that an object can touch the image's edge.
    int halvings;       // The full size counts as one.
    int level_count;
    int32_t windows;
    cascade_level levels[MAX_LEVELS];
} cascade_plan;

fov_status fov_cascade_plan(const fov_cascade *model, const plan_request *request,
                            cascade_plan *plan);

// The same for FOV_CASCADE_CELLS, and a request that is known to be sound.
fov_status fov_plan_cells(const fov_cascade_info *info, const plan_request *request,
                          cascade_plan *plan);

// These start such a plan, and add a level of this many cells to it.
void fov_plan_start(const fov_cascade_info *info, int width, int height, cascade_plan *plan);
void fov_plan_add_cells(const fov_cascade_info *info, int cells_x, int cells_y, int halving,
                        cascade_plan *plan);

static inline int halved(int length, int halving)
{
    return ((length - 1) >> halving) + 1;
}

#endif
