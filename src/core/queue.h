#ifndef FOV_CORE_QUEUE_H
#define FOV_CORE_QUEUE_H

#include "core/device.h"

struct fov_queue {
    fov_device *device;
    void *stream;
    bool borrowed;
    uint64_t id;                  // Never reused, so that a buffer can name a queue that is gone.
    fov_buffer *_Atomic mailbox;  // Words that kernels find at 0 and leave at 0. Made on demand.
    fov_queue *next;
};

static inline bool fov_queue_is_cpu(const fov_queue *queue)
{
    return !queue || fov_device_is_cpu(queue->device);
}

// Call before queueing work on a GPU buffer. If another queue had it last, this queue waits for
// what that one holds now.
fov_status fov_queue_acquire(fov_queue *queue, fov_buffer *buffer);

// Makes a stream that has no queue wait for the work on a GPU buffer.
fov_status fov_stream_follow(void *stream, fov_buffer *buffer);

// Blocks until no queue has work left on a GPU buffer.
void fov_buffer_wait(fov_buffer *buffer);

#endif
