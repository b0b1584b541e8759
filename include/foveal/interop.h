// Sharing CUDA memory and streams with another library, without making the host wait.
#ifndef FOVEAL_INTEROP_H
#define FOVEAL_INTEROP_H

#include <foveal/buffer.h>

// The CUstream or cl_command_queue. NULL for the CPU.
FOV_API void *fov_queue_stream(const fov_queue *queue);

// Orders the queue after our work on the buffer so far, and our later work on the buffer after
// what the queue holds by then. With a borrowed queue, that covers the other library's work too.
FOV_API fov_status fov_buffer_hand_over(fov_buffer *buffer, fov_queue *queue);

// Only the first half of that, for a CUstream that may not outlive the buffer.
FOV_API fov_status fov_buffer_order_stream(fov_buffer *buffer, void *stream);

// As fov_buffer_release, but never waits. Wrapped memory may still be in use afterwards, so its
// owner must keep it until a fence has passed.
FOV_API void fov_buffer_abandon(fov_buffer **buffer);

// A point in the work of a CUDA queue. NULL is a fence that has passed.
typedef struct fov_fence fov_fence;

// Marks the end of what the queue's stream holds now. Gives NULL for a stream that is being
// captured into a graph, since that work is not running.
FOV_API fov_status fov_fence_create(fov_queue *queue, fov_fence **fence);

// Also true once the device has failed, which ends its work.
FOV_API bool fov_fence_passed(const fov_fence *fence);
FOV_API void fov_fence_wait(const fov_fence *fence);

// Does not wait. Clears the handle.
FOV_API void fov_fence_destroy(fov_fence **fence);

// Waits for every stream of a CUDA device, other libraries' too.
FOV_API fov_status fov_cuda_finish(fov_device *device);

#endif
