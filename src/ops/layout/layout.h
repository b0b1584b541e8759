// Every operation of foveal/layout.h comes down to one of four moves, between views that may run
// upwards. layout.c and channels.c check the arguments and make the plans below. Each move has a
// NAME_cpu.c and a NAME.kernel, which layout_gpu.c launches, with mirror.kernel and wide.kernel for
// what those leave.
#ifndef FOV_OPS_LAYOUT_LAYOUT_H
#define FOV_OPS_LAYOUT_LAYOUT_H

#include "core/image.h"
#include "core/isa.h"

#include <foveal/border.h>

// Copies each row.
typedef struct flip_plan {
    fov_image src, dst;
    bool mirrors;  // Its pixels go in reverse order.
    bool swaps;    // dst's go to src as well.
} flip_plan;

typedef struct transpose_plan {
    fov_image src, dst;
    bool in_place;
} transpose_plan;

// Puts src at (left, top) and extends it. Under FOV_BORDER_WRAP, dst may end before src does.
typedef struct pad_plan {
    const fov_image *src, *dst;
    int left, top;
    fov_border border;
    const double *values;
} pad_plan;

typedef struct channels_plan {
    const fov_image *whole, *parts;
    int count;
    bool merges;
} channels_plan;

typedef fov_status flip_cpu_fn(const flip_plan *plan);
typedef fov_status transpose_cpu_fn(const transpose_plan *plan);
typedef fov_status pad_cpu_fn(const pad_plan *plan);
typedef fov_status channels_cpu_fn(const channels_plan *plan);
ISA_DECLARE(flip_cpu_fn, fov_flip_cpu);
ISA_DECLARE(transpose_cpu_fn, fov_transpose_cpu);
ISA_DECLARE(pad_cpu_fn, fov_pad_cpu);
ISA_DECLARE(channels_cpu_fn, fov_channels_cpu);

fov_status fov_flip_gpu(fov_queue *queue, const flip_plan *plan);
fov_status fov_transpose_gpu(fov_queue *queue, const transpose_plan *plan);
fov_status fov_pad_gpu(fov_queue *queue, const pad_plan *plan);
fov_status fov_channels_gpu(fov_queue *queue, const channels_plan *plan);

#define RUN_MOVE(move, queue, plan)                                                                \
    (fov_queue_is_cpu(queue) ? ISA_PICK(fov_##move##_cpu)(plan) : fov_##move##_gpu(queue, plan))

#endif
