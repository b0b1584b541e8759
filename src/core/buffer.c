// Buffers, and the capped pool that spares a GPU its slow, synchronising allocator.
#include "core/buffer.h"

#include "core/queue.h"

#include <foveal/interop.h>

#include <stdlib.h>

enum {
    MIN_CAPACITY = 512
};

// Rounds up by at most an eighth, so that near sizes share pooled buffers.
static size_t size_class(size_t bytes)
{
    size_t step = MIN_CAPACITY;
    while (step <= bytes / 16)
        step *= 2;
    return ROUND_UP(bytes, step);
}

static void destroy(fov_buffer *buffer)
{
    buffer->device->backend->free(buffer->device, buffer->memory);
    free(buffer);
}

// Frees the buffers released longest ago until the pool holds at most `bytes`.
static void trim_pool(fov_device *device, size_t bytes)
{
    pthread_mutex_lock(&device->lock);
    fov_buffer *surplus = NULL;
    if (device->pool_bytes > bytes) {
        fov_buffer **link = &device->pool;
        device->pool_bytes = 0;
        for (; *link && device->pool_bytes + (*link)->capacity <= bytes; link = &(*link)->next)
            device->pool_bytes += (*link)->capacity;
        surplus = *link;
        *link = NULL;
    }
    pthread_mutex_unlock(&device->lock);

    while (surplus) {
        fov_buffer *next = surplus->next;
        destroy(surplus);
        surplus = next;
    }
}

static fov_buffer *take_from_pool(fov_device *device, size_t capacity)
{
    pthread_mutex_lock(&device->lock);
    fov_buffer **link = &device->pool;
    while (*link && (*link)->capacity != capacity)
        link = &(*link)->next;
    fov_buffer *buffer = *link;
    if (buffer) {
        *link = buffer->next;
        device->pool_bytes -= capacity;
    }
    pthread_mutex_unlock(&device->lock);
    return buffer;
}

static void return_to_pool(fov_buffer *buffer)
{
    fov_device *device = buffer->device;
    pthread_mutex_lock(&device->lock);
    const size_t limit = device->pool_limit;
    const bool fits = buffer->capacity <= limit;
    if (fits) {
        buffer->next = device->pool;
        device->pool = buffer;
        device->pool_bytes += buffer->capacity;
    }
    pthread_mutex_unlock(&device->lock);
    if (fits)
        trim_pool(device, limit);
    else
        destroy(buffer);
}

void fov_device_set_pool_limit(fov_device *device, size_t bytes)
{
    if (!device || fov_device_is_cpu(device) || fov_gpu_lost_to_fork())
        return;
    pthread_mutex_lock(&device->lock);
    device->pool_limit = bytes;
    pthread_mutex_unlock(&device->lock);
    trim_pool(device, bytes);
}

static fov_status allocate(fov_device *device, size_t capacity, fov_buffer **buffer)
{
    fov_buffer *created = calloc(1, sizeof *created);
    if (!created)
        return FOV_ERR_MEMORY;
    created->device = device;
    created->capacity = capacity;
    const fov_status status = device->backend->allocate(device, capacity, &created->memory);
    if (status == FOV_OK)
        *buffer = created;
    else
        free(created);
    return status;
}

static fov_status allocate_pooled(fov_device *device, size_t bytes, fov_buffer **buffer)
{
    if (bytes > device->info.memory_bytes)
        return FOV_ERR_MEMORY;
    // Without a pool sizes are exact, so a memory checker sees the first byte past the end.
    pthread_mutex_lock(&device->lock);
    const size_t capacity = device->pool_limit ? size_class(bytes) : bytes;
    pthread_mutex_unlock(&device->lock);
    *buffer = take_from_pool(device, capacity);
    if (*buffer || allocate(device, capacity, buffer) == FOV_OK)
        return FOV_OK;
    trim_pool(device, 0);
    return allocate(device, capacity, buffer);
}

fov_status fov_buffer_create(fov_device *device, size_t bytes, fov_buffer **buffer)
{
    if (!buffer || bytes == 0)
        return FAIL(FOV_ERR_ARGUMENT, buffer ? "bytes: is 0" : "buffer: is NULL");
    if (!device)
        device = fov_cpu_device();
    TRY(fov_device_check(device));

    fov_buffer *created = NULL;
    const fov_status status = fov_device_is_cpu(device) ? allocate(device, bytes, &created)
                                                        : allocate_pooled(device, bytes, &created);
    if (status == FOV_ERR_MEMORY)
        return FAIL(status, "out of memory on %s: could not allocate %.1f MB", device->name,
                    (double)bytes / 1e6);
    TRY(status);
    created->size = bytes;
    atomic_store(&created->references, 1);
    *buffer = created;
    return FOV_OK;
}

fov_status fov_buffer_wrap(fov_device *device, void *memory, size_t bytes,
                           void (*release)(void *context), void *context, fov_buffer **buffer)
{
    if (!buffer || !memory)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", buffer ? "memory" : "buffer");
    if (!device)
        device = fov_cpu_device();
    if (!device->backend->memory_is_address)
        return FAIL(FOV_ERR_UNSUPPORTED, "device: %s cannot adopt foreign memory", device->name);
    fov_buffer *created = malloc(sizeof *created);
    if (!created)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a buffer");
    *created = (fov_buffer){.device = device,
                            .memory = memory,
                            .size = bytes,
                            .references = 1,
                            .release = release,
                            .context = context};
    *buffer = created;
    return FOV_OK;
}

fov_buffer *fov_buffer_retain(fov_buffer *buffer)
{
    if (buffer)
        atomic_fetch_add(&buffer->references, 1);
    return buffer;
}

static void drop_reference(fov_buffer **buffer, bool wait)
{
    if (!buffer || !*buffer)
        return;
    fov_buffer *released = *buffer;
    *buffer = NULL;
    if (atomic_fetch_sub(&released->references, 1) > 1)
        return;

    const bool on_cpu = fov_device_is_cpu(released->device);
    if (!on_cpu && fov_gpu_lost_to_fork()) {
        free(released);  // The memory is the parent's.
    } else if (released->capacity == 0) {
        if (!on_cpu && wait)
            fov_buffer_wait(released);
        if (released->release)
            released->release(released->context);
        free(released);
    } else if (on_cpu) {
        destroy(released);
    } else {
        return_to_pool(released);
    }
}

void fov_buffer_release(fov_buffer **buffer)
{
    drop_reference(buffer, true);
}

void fov_buffer_abandon(fov_buffer **buffer)
{
    drop_reference(buffer, false);
}

void *fov_buffer_memory(const fov_buffer *buffer)
{
    return buffer ? buffer->memory : NULL;
}
