#ifndef FOV_CORE_DEVICE_H
#define FOV_CORE_DEVICE_H

#include "core/backend.h"

#include <pthread.h>
#include <stdatomic.h>

#define FOV_KERNEL_BUCKETS 256

struct fov_device {
    const fov_backend *backend;
    int index;
    void *state;  // The back end's own.

    fov_device_info info;
    char name[24], description[256], driver[256];  // What info points to.
    const char *compile_options;
    int warp_size;        // Lanes that a shuffle spans.
    int64_t cache_bytes;  // Of a CPU's last level.
    int vector_bytes;     // What one thread should move at a time.

    pthread_mutex_t lock;  // Guards the queues, the pool and the tables.
    fov_queue *queues;
    uint64_t last_queue_id;
    fov_buffer *pool;  // Released buffers, newest first.
    size_t pool_bytes, pool_limit;
    struct gpu_cached_table *tables;  // Latest used first.

    pthread_mutex_t compile_lock;  // Guards additions to the kernel cache; reading takes no lock.
    struct gpu_cached_kernel *_Atomic kernels[FOV_KERNEL_BUCKETS];

    fov_device *next;
};

fov_device *fov_cpu_device(void);

static inline bool fov_device_is_cpu(const fov_device *device)
{
    return device->backend == &fov_cpu_backend;
}

// Opens a handle apart from the shared one, with caches of its own. Tests use it to switch
// features off.
fov_status fov_device_open(const fov_backend *backend, int index, fov_device **device);

// Fails for the CPU if its environment variables are wrong, and for a GPU in a forked child.
fov_status fov_device_check(const fov_device *device);

// True in a child forked after a GPU driver was loaded: drivers do not survive that.
bool fov_gpu_lost_to_fork(void);

fov_status fov_device_require_f64(const fov_device *device, const char *argument);

#endif
