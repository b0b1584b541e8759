// A GPU that exists only to count what the core asks of its back end. Its memory is the host's, a
// kernel's "binary" is its source, and launches do nothing.
#ifndef FOV_TESTS_FAKE_DEVICE_H
#define FOV_TESTS_FAKE_DEVICE_H

#include "harness/harness.h"

#define FAKE_MEMORY_BYTES (1 << 20)

typedef struct fake_gpu {
    fov_device *device;
    size_t bytes_in_use;
    int allocations, frees, finishes, orders, copies, compiles, launches;
    void *waiting, *awaited;  // The streams of the latest order.
    bool refuses_next_binary;
    struct fake_gpu *next;
} fake_gpu;

// A new one, with empty caches.
fake_gpu *open_fake_gpu(void);

// A back end's copy, for any whose memory is the host's.
fov_status copy_in_host_memory(fov_device *device, void *stream, const fov_copy_rect *rect);

// Lasts until the case ends. For real devices too.
fov_queue *extra_queue(fov_device *device);

#endif
