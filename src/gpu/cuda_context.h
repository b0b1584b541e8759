// The loaded CUDA driver, and calls to it on a device's context.
#ifndef FOV_GPU_CUDA_CONTEXT_H
#define FOV_GPU_CUDA_CONTEXT_H

#include "core/device.h"
#include "gpu/cuda_api.h"
#include "gpu/library.h"

typedef struct cuda_driver {
    CUDA_API(LIBRARY_FIELD)
} cuda_driver;

// Calls go between enter and leave, which keep the calling thread's own context as it was.
// leave turns the driver's result into a status.
fov_status fov_cuda_enter(const fov_device *device);
fov_status fov_cuda_leave(int result, const char *action);

// Filled in once a CUDA device is open.
const cuda_driver *fov_cuda_driver(void);

#endif
