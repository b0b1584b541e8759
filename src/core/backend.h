// What a back end provides: memory, streams and launches. It never knows an operation.
#ifndef FOV_CORE_BACKEND_H
#define FOV_CORE_BACKEND_H

#include "core/base.h"

#include <foveal/buffer.h>

// One side of a copy: host memory, or a device's memory handle.
typedef struct fov_copy_side {
    void *memory;
    size_t offset, pitch;
    bool on_host;
} fov_copy_side;

typedef struct fov_copy_rect {
    fov_copy_side src, dst;
    size_t row_bytes, rows;
    // One row from malloc's memory to the device, which goes without waiting for the stream.
    bool is_posted;
} fov_copy_rect;

// Memory from malloc.
typedef struct fov_bytes {
    void *data;
    size_t size;
} fov_bytes;

// A kernel's argument: a buffer, or `size` bytes passed by value.
typedef struct fov_kernel_arg {
    fov_buffer *buffer;
    const void *value;
    size_t size;
} fov_kernel_arg;

#define FOV_MAX_KERNEL_ARGS 72

typedef struct fov_grid {
    uint32_t groups[3];
    uint32_t threads[2];  // Of one group.
} fov_grid;

typedef struct fov_backend {
    const char *name;
    bool memory_is_address;  // False where a handle is opaque, as cl_mem is.

    // Loads the driver. Fails, saying how to get one, rather than count no devices.
    fov_status (*count)(int *count);
    // Fills in the device's facts and state, given its index.
    fov_status (*open)(fov_device *device);

    fov_status (*allocate)(fov_device *device, size_t bytes, void **memory);
    void (*free)(fov_device *device, void *memory);

    // The rest are NULL for the CPU.
    fov_status (*create_stream)(fov_device *device, void **stream);
    void (*destroy_stream)(fov_device *device, void *stream);
    fov_status (*finish)(fov_device *device, void *stream);
    // Makes `later` wait for what `earlier` holds now, without blocking the host. Needs the
    // device's lock.
    fov_status (*order)(fov_device *device, void *later, void *earlier);
    // Host memory is done with on return.
    fov_status (*copy)(fov_device *device, void *stream, const fov_copy_rect *rect);

    fov_status (*compile)(fov_device *device, const char *source, fov_bytes *binary);
    fov_status (*load)(fov_device *device, const fov_bytes *binary, void **module);
    fov_status (*find)(fov_device *device, void *module, const char *entry, void **function);
    fov_status (*launch)(fov_device *device, void *stream, void *function, const fov_grid *grid,
                         const fov_kernel_arg *args, int arg_count);
} fov_backend;

extern const fov_backend fov_cpu_backend, fov_cuda_backend, fov_opencl_backend;

#endif
