// Plans how wide each thread's memory accesses are, for every kernel that walks views (walk.h).
#ifndef FOV_GPU_PLAN_H
#define FOV_GPU_PLAN_H

#include "core/runs.h"
#include "gpu/kernel.h"
#include "gpu/walk.h"

typedef enum walk_unit {
    WALK_ELEMENTS,  // For kernels that treat all channels alike.
    WALK_PIXELS,
} walk_unit;

#define WALK_MAX_CHANNELS 4  // Wider pixels make no chunks, and all go one to a thread.

typedef struct walk_plan {
    // The kernel's LANES and CHUNKS. They depend on the device, depths and channels alone.
    int lanes, chunks;
    gpu_walk walk;
    gpu_view views[FOV_MAX_RUN_VIEWS];
    fov_grid grid;  // Groups along y and z may be cut to any number.
} walk_plan;

void fov_gpu_plan_walk(const fov_device *device, const fov_views *views, walk_unit unit,
                       walk_plan *plan);

#endif
