#include "core/queue.h"

#include "core/buffer.h"

#include <foveal/interop.h>

#include <stdlib.h>

fov_device *fov_queue_device(const fov_queue *queue)
{
    return queue ? queue->device : fov_cpu_device();
}

void *fov_queue_stream(const fov_queue *queue)
{
    return queue ? queue->stream : NULL;
}

static fov_status attach_stream(fov_queue *queue, const fov_queue_params *params)
{
    fov_device *device = queue->device;
    queue->borrowed = params->borrow;
    queue->stream = params->stream;
    if (!queue->borrowed)
        TRY(device->backend->create_stream(device, &queue->stream));

    pthread_mutex_lock(&device->lock);
    queue->id = ++device->last_queue_id;
    queue->next = device->queues;
    device->queues = queue;
    pthread_mutex_unlock(&device->lock);
    return FOV_OK;
}

static void detach_stream(fov_queue *queue)
{
    fov_device *device = queue->device;
    device->backend->finish(device, queue->stream);

    pthread_mutex_lock(&device->lock);
    fov_queue **link = &device->queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    pthread_mutex_unlock(&device->lock);

    if (!queue->borrowed)
        device->backend->destroy_stream(device, queue->stream);
}

fov_status fov_queue_create(fov_device *device, const fov_queue_params *params, fov_queue **queue)
{
    fov_queue_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    if (!queue)
        return FAIL(FOV_ERR_ARGUMENT, "queue: is NULL");
    if (!device)
        device = fov_cpu_device();
    TRY(fov_device_check(device));
    if (options.borrow && device->backend != &fov_cuda_backend)
        return FAIL(FOV_ERR_UNSUPPORTED, "params: %s cannot borrow a stream", device->name);

    fov_queue *created = calloc(1, sizeof *created);
    if (!created)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a queue");
    created->device = device;
    const fov_status status = fov_queue_is_cpu(created) ? FOV_OK : attach_stream(created, &options);
    if (status == FOV_OK)
        *queue = created;
    else
        free(created);
    return status;
}

void fov_queue_destroy(fov_queue **queue)
{
    if (!queue || !*queue)
        return;
    if (!fov_queue_is_cpu(*queue) && !fov_gpu_lost_to_fork())
        detach_stream(*queue);
    fov_buffer_release(&(fov_buffer *){(*queue)->mailbox});
    free(*queue);
    *queue = NULL;
}

fov_status fov_queue_finish(fov_queue *queue)
{
    if (fov_queue_is_cpu(queue))
        return FOV_OK;
    TRY(fov_device_check(queue->device));
    return queue->device->backend->finish(queue->device, queue->stream);
}

// NULL if there was none, or it is destroyed and so finished. Needs the device's lock.
static fov_queue *last_user(const fov_buffer *buffer)
{
    fov_queue *queue = buffer->device->queues;
    while (queue && queue->id != buffer->last_queue_id)
        queue = queue->next;
    return queue;
}

// Needs the device's lock.
static fov_status follow_last_user(void *stream, const fov_buffer *buffer)
{
    const fov_queue *earlier = last_user(buffer);
    return earlier ? buffer->device->backend->order(buffer->device, stream, earlier->stream)
                   : FOV_OK;
}

fov_status fov_queue_acquire(fov_queue *queue, fov_buffer *buffer)
{
    if (buffer->last_queue_id == queue->id)
        return FOV_OK;

    fov_device *device = queue->device;
    pthread_mutex_lock(&device->lock);
    const fov_status status = follow_last_user(queue->stream, buffer);
    if (status == FOV_OK)
        buffer->last_queue_id = queue->id;
    pthread_mutex_unlock(&device->lock);
    return status;
}

fov_status fov_stream_follow(void *stream, fov_buffer *buffer)
{
    pthread_mutex_lock(&buffer->device->lock);
    const fov_status status = follow_last_user(stream, buffer);
    pthread_mutex_unlock(&buffer->device->lock);
    return status;
}

fov_status fov_buffer_hand_over(fov_buffer *buffer, fov_queue *queue)
{
    if (!buffer)
        return FAIL(FOV_ERR_ARGUMENT, "buffer: is NULL");
    if (buffer->device != fov_queue_device(queue))
        return FAIL(FOV_ERR_DEVICE, "buffer: is on %s, but the queue is on %s",
                    buffer->device->name, fov_queue_device(queue)->name);
    if (fov_queue_is_cpu(queue))
        return FOV_OK;
    TRY(fov_device_check(queue->device));
    return fov_queue_acquire(queue, buffer);
}

void fov_buffer_wait(fov_buffer *buffer)
{
    fov_device *device = buffer->device;
    pthread_mutex_lock(&device->lock);
    const fov_queue *queue = last_user(buffer);
    if (queue)
        device->backend->finish(device, queue->stream);
    pthread_mutex_unlock(&device->lock);
}
