// group_barrier orders only local memory. A group that works in place needs this one between
// reading an image and writing it.
#ifndef FOV_GPU_FENCE_H
#define FOV_GPU_FENCE_H

#include "gpu/dialect.h"

#if defined(__OPENCL_VERSION__)
#define group_barrier_with_images() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define group_barrier_with_images() group_barrier()
#endif

#endif
