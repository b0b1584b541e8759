// Resize, in reading order:
//   resize.c       checks the arguments and makes the plan below
//   axis.c         each axis's table of taps and weights
//   pixel.h        one element's arithmetic, which both schedules follow
//   resize_cpu.c   the CPU's schedule, of the passes in *_cpu.h; pieces.c plans their shuffles
//   resize_gpu.c   launches resize.kernel
#ifndef FOV_OPS_RESIZE_RESIZE_H
#define FOV_OPS_RESIZE_RESIZE_H

#include "core/image.h"
#include "core/isa.h"
#include "ops/resize/axis.h"
#include "ops/resize/pixel.h"

typedef struct resize_plan {
    const fov_image *src, *dst;
    int method;
    resize_axis x, y;
    resize_shape shape;
} resize_plan;

typedef fov_status resize_cpu_fn(const resize_plan *plan);
ISA_DECLARE(resize_cpu_fn, fov_resize_cpu);

fov_status fov_resize_gpu(fov_queue *queue, const resize_plan *plan);

#endif
