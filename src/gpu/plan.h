// Plans how wide each thread's memory accesses are, for every kernel that walks a span (span.h).
#ifndef FOV_GPU_PLAN_H
#define FOV_GPU_PLAN_H

#include "core/runs.h"
#include "gpu/kernel.h"
#include "gpu/span.h"

typedef enum span_unit {
    SPAN_OF_ELEMENTS,  // For kernels that treat all channels alike.
    SPAN_OF_PIXELS,
} span_unit;

typedef struct gpu_plan {
    int lanes;  // The kernel's LANES. It depends on the device, depths and channels alone.
    gpu_span span;
    span_view views[FOV_MAX_RUN_VIEWS];
    fov_grid grid;  // Groups along y and z may be cut to any number.
} gpu_plan;

gpu_plan fov_gpu_plan(const fov_device *device, const fov_views *views, span_unit unit);

#endif
