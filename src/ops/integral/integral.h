// Integral images, in reading order:
//   integral.c       checks the arguments
//   order.h          the order of additions
//   integral_cpu.c   the CPU's schedule, of the loops in rows_cpu.h
//   integral_gpu.c   launches integral.kernel
#ifndef FOV_OPS_INTEGRAL_INTEGRAL_H
#define FOV_OPS_INTEGRAL_INTEGRAL_H

#include "core/image.h"
#include "core/isa.h"
#include "ops/integral/order.h"

typedef struct integral_plan {
    const fov_image *src, *dst;
    bool squares;
    int64_t bytes;  // Of all the call's images.
} integral_plan;

typedef fov_status integral_cpu_fn(const integral_plan *plan);
ISA_DECLARE(integral_cpu_fn, fov_integral_cpu);

fov_status fov_integral_gpu(fov_queue *queue, const integral_plan *plan);

#endif
