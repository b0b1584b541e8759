// Pyramids: pyramid.c checks and plans, pixel.h has the arithmetic, and pyramid_cpu.c and
// pyramid.kernel schedule it.
#ifndef FOV_OPS_PYRAMID_PYRAMID_H
#define FOV_OPS_PYRAMID_PYRAMID_H

#include "core/isa.h"
#include "ops/filter/lines.h"
#include "ops/pyramid/pixel.h"

typedef struct pyramid_plan {
    bordered_image source;
    const fov_image *dst;  // Going up, at most twice as large each way.
    bool goes_up;
    pyramid_body body;
} pyramid_plan;

typedef fov_status pyramid_cpu_fn(const pyramid_plan *plan);
ISA_DECLARE(pyramid_cpu_fn, fov_pyramid_cpu);

fov_status fov_pyramid_gpu(fov_queue *queue, const pyramid_plan *plan);

#endif
