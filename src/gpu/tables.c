#include "gpu/tables.h"

#include "core/buffer.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TABLES = 256,
    MAX_BYTES = 32 << 20,
};

typedef struct gpu_cached_table {
    struct gpu_cached_table *next;
    fov_buffer *buffer;
    uint64_t queue_id;  // Queues that shared a buffer would take turns.
    gpu_table_builder *build;
    size_t key_size;
    char key[];
} gpu_cached_table;

// Moves the table to the front and gives a reference to it, or NULL.
static fov_buffer *find(const fov_queue *queue, gpu_table_builder *build, const void *key,
                        size_t key_size)
{
    fov_device *device = queue->device;
    fov_buffer *buffer = NULL;
    pthread_mutex_lock(&device->lock);
    for (gpu_cached_table **link = &device->tables; *link; link = &(*link)->next) {
        gpu_cached_table *table = *link;
        if (table->queue_id == queue->id && table->build == build && table->key_size == key_size &&
            memcmp(table->key, key, key_size) == 0) {
            *link = table->next;
            table->next = device->tables;
            device->tables = table;
            buffer = fov_buffer_retain(table->buffer);
            break;
        }
    }
    pthread_mutex_unlock(&device->lock);
    return buffer;
}

// Puts the table in front, and drops those used longest ago if there are too many.
static void keep(fov_device *device, gpu_cached_table *table)
{
    pthread_mutex_lock(&device->lock);
    table->next = device->tables;
    device->tables = table;
    size_t bytes = table->buffer->size;
    for (int count = 1; table->next && count < MAX_TABLES && bytes < MAX_BYTES; count++) {
        table = table->next;
        bytes += table->buffer->size;
    }
    gpu_cached_table *surplus = table->next;
    table->next = NULL;
    pthread_mutex_unlock(&device->lock);

    while (surplus) {
        gpu_cached_table *next = surplus->next;
        fov_buffer_release(&surplus->buffer);
        free(surplus);
        surplus = next;
    }
}

static fov_status upload(fov_queue *queue, const fov_bytes *bytes, fov_buffer **buffer)
{
    // With few sizes, the pool soon has one of each.
    size_t size = 1;
    while (size < bytes->size)
        size *= 2;
    TRY(fov_buffer_create(queue->device, size, buffer));
    const fov_copy_rect rect = {.src = {bytes->data, .on_host = true},
                                .dst = {(*buffer)->memory},
                                .row_bytes = bytes->size,
                                .rows = 1,
                                .is_posted = true};
    fov_status status = fov_queue_acquire(queue, *buffer);
    if (status == FOV_OK)
        status = queue->device->backend->copy(queue->device, queue->stream, &rect);
    if (status != FOV_OK)
        fov_buffer_release(buffer);
    return status;
}

fov_status fov_gpu_passing_table(fov_queue *queue, gpu_table_builder *build, const void *key,
                                 fov_buffer **table)
{
    fov_bytes bytes;
    TRY(build(key, &bytes));
    const fov_status status = upload(queue, &bytes, table);
    free(bytes.data);
    return status;
}

fov_status fov_gpu_table(fov_queue *queue, gpu_table_builder *build, const void *key,
                         size_t key_size, fov_buffer **table)
{
    *table = find(queue, build, key, key_size);
    if (*table)
        return FOV_OK;

    TRY(fov_gpu_passing_table(queue, build, key, table));

    gpu_cached_table *entry = malloc(sizeof *entry + key_size);
    if (entry) {  // Otherwise the next call builds it again.
        *entry = (gpu_cached_table){NULL, fov_buffer_retain(*table), queue->id, build, key_size};
        memcpy(entry->key, key, key_size);
        keep(queue->device, entry);
    }
    return FOV_OK;
}
