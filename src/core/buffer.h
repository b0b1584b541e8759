#ifndef FOV_CORE_BUFFER_H
#define FOV_CORE_BUFFER_H

#include "core/device.h"

struct fov_buffer {
    fov_device *device;
    void *memory;
    size_t size;      // What was asked for: views stay inside it.
    size_t capacity;  // What was allocated, or 0 for foreign memory.
    atomic_int references;
    _Atomic uint64_t last_queue_id;  // Stays with it in the pool, which orders its next user.

    void (*release)(void *context);
    void *context;
    fov_buffer *next;  // In the pool.
};

#endif
