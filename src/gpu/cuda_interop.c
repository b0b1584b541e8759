// Fences, and waits on streams that are not ours.
#include "core/buffer.h"
#include "core/queue.h"
#include "gpu/cuda_context.h"

#include <foveal/interop.h>

#include <stdlib.h>

struct fov_fence {
    fov_device *device;
    void *event;
};

static fov_status require_cuda(const fov_device *device, const char *name)
{
    if (!device || device->backend != &fov_cuda_backend)
        return FAIL(FOV_ERR_UNSUPPORTED, "%s: CUDA is needed, not %s", name,
                    fov_device_describe(device)->name);
    return fov_device_check(device);
}

fov_status fov_buffer_order_stream(fov_buffer *buffer, void *stream)
{
    if (!buffer)
        return FAIL(FOV_ERR_ARGUMENT, "buffer: is NULL");
    TRY(require_cuda(buffer->device, "buffer"));
    return fov_stream_follow(stream, buffer);
}

fov_status fov_cuda_finish(fov_device *device)
{
    TRY(require_cuda(device, "device"));
    TRY(fov_cuda_enter(device));
    return fov_cuda_leave(fov_cuda_driver()->cuCtxSynchronize(), "finish its work");
}

// Leaves the event NULL if the stream is being captured.
static fov_status record(fov_queue *queue, void **event)
{
    const cuda_driver *cuda = fov_cuda_driver();
    TRY(fov_cuda_enter(queue->device));
    int capturing = 0;
    int result = cuda->cuStreamIsCapturing(queue->stream, &capturing);
    if (result == 0 && !capturing) {
        result = cuda->cuEventCreate(event, CU_EVENT_DISABLE_TIMING);
        if (result == 0 && (result = cuda->cuEventRecord(*event, queue->stream)) != 0)
            cuda->cuEventDestroy_v2(*event);
    }
    return fov_cuda_leave(result, "mark a stream");
}

fov_status fov_fence_create(fov_queue *queue, fov_fence **fence)
{
    if (!fence)
        return FAIL(FOV_ERR_ARGUMENT, "fence: is NULL");
    TRY(require_cuda(fov_queue_device(queue), "queue"));
    fov_fence *created = calloc(1, sizeof *created);
    if (!created)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a fence");
    created->device = queue->device;
    const fov_status status = record(queue, &created->event);
    if (status != FOV_OK || !created->event) {
        free(created);
        created = NULL;
    }
    *fence = created;
    return status;
}

// In the default mode, asking about an event would spoil a graph that any thread is capturing.
static int call_on_event(const fov_fence *fence, int (*function)(void *event))
{
    if (!fence || fov_gpu_lost_to_fork() || fov_cuda_enter(fence->device) != FOV_OK)
        return 0;
    const cuda_driver *cuda = fov_cuda_driver();
    int mode = CU_CAPTURE_MODE_RELAXED;
    cuda->cuThreadExchangeStreamCaptureMode(&mode);
    const int result = function(fence->event);
    cuda->cuThreadExchangeStreamCaptureMode(&mode);
    fov_cuda_leave(0, "use an event");
    return result;
}

bool fov_fence_passed(const fov_fence *fence)
{
    return call_on_event(fence, fov_cuda_driver()->cuEventQuery) != CUDA_ERROR_NOT_READY;
}

void fov_fence_wait(const fov_fence *fence)
{
    call_on_event(fence, fov_cuda_driver()->cuEventSynchronize);
}

void fov_fence_destroy(fov_fence **fence)
{
    if (!fence)
        return;
    call_on_event(*fence, fov_cuda_driver()->cuEventDestroy_v2);
    free(*fence);
    *fence = NULL;
}
