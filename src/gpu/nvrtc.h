// NVIDIA's run-time compiler, which needs no GPU.
#ifndef FOV_GPU_NVRTC_H
#define FOV_GPU_NVRTC_H

#include "core/backend.h"

// No contraction, so that a * b + c rounds as on the CPU. Divide and square root are exact anyway.
#define FOV_NVRTC_OPTIONS "--fmad=false"

// Loads the library named by FOVEAL_NVRTC, or else the newest whose code a driver of this CUDA
// major version can run. Gives its version as 1000 * major + 10 * minor.
fov_status fov_nvrtc_load(int driver_major, int *version);

// The same version and errors, but loads nothing if the disk cache remembers the library and its
// file is unchanged. Loading takes longer than all the rest of a first call with cached kernels.
fov_status fov_nvrtc_find(int driver_major, int *version);

// Machine code for a compute capability such as 90, or PTX if that is newer than the compiler.
fov_status fov_nvrtc_compile(const char *source, int capability, fov_bytes *binary);

#endif
