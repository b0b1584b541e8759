// Resize, in reading order:
//   resize.c       checks the arguments and runs the plan below, which plan.c makes
//   axis.c         each axis's table of taps and weights
//   pixel.h        one element's arithmetic, which both schedules follow
//   resize_cpu.c   shares the rows out among threads
//   rows_cpu.c     one row, of the passes in *_cpu.h; pieces.c plans their shuffles
//   resize_gpu.c   launches halve.kernel, or a resize_*.kernel, whose sums are sample.h's
// Programs with resized inputs use the same plan, rows.h and sample.h.
#ifndef FOV_OPS_RESIZE_RESIZE_H
#define FOV_OPS_RESIZE_RESIZE_H

#include "core/image.h"
#include "core/queue.h"
#include "ops/resize/axis.h"
#include "ops/resize/pixel.h"

#include <foveal/resize.h>

// One axis of a result: its whole length, and the part of that which is to be made.
typedef struct resize_span {
    int32_t length, first, count;
} resize_span;

typedef struct resize_plan {
    fov_image src;
    int method;
    resize_axis x, y;
    resize_shape shape;
} resize_plan;

// An interpolation exists, scales are positive or 0, and they can resize this depth.
fov_status fov_resize_check_params(const fov_resize_params *options);
fov_status fov_resize_check_depth(const fov_image *src, const char *name,
                                  fov_interpolation interpolation);

// src, which has passed fov_check_input, can be resized to this size on the queue's device.
fov_status fov_resize_check_source(const fov_queue *queue, const fov_image *src, const char *name,
                                   int width, int height, const fov_resize_params *options);

resize_plan fov_resize_plan(const fov_image *src, resize_span across, resize_span down,
                            const fov_resize_params *options);

static inline bool is_nearest(fov_interpolation interpolation)
{
    return interpolation == FOV_INTER_NEAREST || interpolation == FOV_INTER_NEAREST_EXACT;
}

static inline bool plan_averages(const resize_plan *plan)
{
    return axis_averages(&plan->x) || axis_averages(&plan->y);
}

static inline bool has_cut_blocks(const resize_shape *shape)
{
    return shape->whole_width < shape->dst_width || shape->whole_height < shape->dst_height;
}

// Whether HALVE_BYTES or HALVE_FLOATS makes every element.
static inline bool plan_halves(const resize_plan *plan)
{
    return plan->x.filter == FILTER_HALVE ||
           (plan->x.filter == FILTER_BLOCK && plan->x.taps == 2 && plan->y.taps == 2 &&
            plan->src.depth == FOV_F32 && plan->src.channels <= 4 && !has_cut_blocks(&plan->shape));
}

fov_status fov_resize_cpu(const resize_plan *plan, const fov_image *dst);
void fov_resize_drop_kept_tables(void);  // Those of the CPU's last call, for a count of leaks.
fov_status fov_resize_gpu(fov_queue *queue, const resize_plan *asked, const fov_image *result);

#endif
