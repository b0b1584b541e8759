// Reference-counted memory on a device.
#ifndef FOVEAL_BUFFER_H
#define FOVEAL_BUFFER_H

#include <foveal/device.h>

typedef struct fov_buffer fov_buffer;

// Uninitialised memory with one reference. A NULL device is the CPU.
FOV_API fov_status fov_buffer_create(fov_device *device, size_t bytes, fov_buffer **buffer);

// Adopts foreign memory: a host pointer, or a CUDA device pointer of the primary context.
// release(context), if not NULL, runs once the last reference is gone and our work on the memory
// has finished. It does not run if this call fails.
FOV_API fov_status fov_buffer_wrap(fov_device *device, void *memory, size_t bytes,
                                   void (*release)(void *context), void *context,
                                   fov_buffer **buffer);

// Adds a reference and returns buffer, which may be NULL.
FOV_API fov_buffer *fov_buffer_retain(fov_buffer *buffer);

// Drops a reference and clears the handle, which may be NULL. Work on it may still be queued.
FOV_API void fov_buffer_release(fov_buffer **buffer);

// The host pointer, CUDA device pointer or cl_mem.
FOV_API void *fov_buffer_memory(const fov_buffer *buffer);

#endif
