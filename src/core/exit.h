// An OpenCL driver's threads may still be compiling or running a kernel when the program exits, and
// crash once its globals are destroyed. CUDA's driver sees to that itself.
#ifndef FOV_CORE_EXIT_H
#define FOV_CORE_EXIT_H

#include "core/device.h"

// Makes exit wait for the device's queues. It may be called again, but by one thread at a time.
void fov_finish_at_exit(fov_device *device);

#endif
