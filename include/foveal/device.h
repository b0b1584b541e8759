// Devices, and the queues that run work on them.
#ifndef FOVEAL_DEVICE_H
#define FOVEAL_DEVICE_H

#include <foveal/base.h>

// A CPU or GPU. Thread-safe, and alive until the process ends: one device has one handle.
typedef struct fov_device fov_device;

// An ordered stream of work on one device. Calls on a GPU queue may return before their work is
// done; a buffer that moves between queues is ordered for you. A NULL queue is the CPU, where every
// call returns finished.
typedef struct fov_queue fov_queue;

// Owned by the library, which may append fields.
typedef struct fov_device_info {
    const char *name;         // "cpu", "cuda:0", "opencl:1": what fov_device_get takes.
    const char *backend;      // "cpu", "cuda" or "opencl".
    const char *description;  // The maker's name for it.
    const char *driver;       // Driver and compiler versions; empty for the CPU.
    uint64_t memory_bytes;
    int compute_units;
    bool is_gpu;
    bool has_f64;
    bool has_shuffle;  // Group scans and reductions use warp shuffles, not local memory.
} fov_device_info;

// The names of the back ends in turn, then NULL.
FOV_API const char *fov_backend_name(int index);

// Counts a back end's devices. If it has none, returns FOV_ERR_UNAVAILABLE, and the message says
// why and how to get one.
FOV_API fov_status fov_device_count(const char *backend, int *count);

// name is "cpu", "cuda[:N]", "opencl[:N]" (GPUs are numbered first) or "auto", which prefers CUDA,
// then an OpenCL GPU, then the CPU. NULL means "auto". Returns FOV_ERR_ARGUMENT for any other name
// and FOV_ERR_UNAVAILABLE for a device that this machine lacks.
FOV_API fov_status fov_device_get(const char *name, fov_device **device);

// A NULL device is the CPU.
FOV_API const fov_device_info *fov_device_describe(const fov_device *device);

// A GPU keeps released buffers for reuse, up to this many bytes (at first an eighth of its memory,
// at most 2 GiB). Anything over a new limit is freed at once.
FOV_API void fov_device_set_pool_limit(fov_device *device, size_t bytes);

typedef struct fov_queue_params {
    size_t size;   // Set by FOV_PARAMS.
    bool borrow;   // Run on the stream below, which must outlive the queue.
    void *stream;  // A CUstream of the primary context (NULL is CUDA's default stream).
} fov_queue_params;

// params may be NULL. Only CUDA queues can borrow.
FOV_API fov_status fov_queue_create(fov_device *device, const fov_queue_params *params,
                                    fov_queue **queue);

// Waits for the queue's work, frees it and clears the handle, which may be NULL.
FOV_API void fov_queue_destroy(fov_queue **queue);

// Waits until all work given to the queue is done.
FOV_API fov_status fov_queue_finish(fov_queue *queue);

FOV_API fov_device *fov_queue_device(const fov_queue *queue);

// The CPU's threads, the caller included. 0 restores the default: FOVEAL_THREADS if set, else what
// the affinity mask and the cgroup's quota allow. At most 256. Results never depend on it.
FOV_API fov_status fov_cpu_set_threads(int count);
FOV_API int fov_cpu_threads(void);

// The CPU's instruction set: "baseline", "avx2", "avx512" or "neon". NULL restores the default:
// FOVEAL_ISA if set, else the best there is. Results never depend on it.
FOV_API fov_status fov_cpu_set_isa(const char *name);
FOV_API const char *fov_cpu_isa(void);

#endif
