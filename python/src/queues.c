#include "queues.h"

#include "errors.h"

#include <stdatomic.h>

enum {
    MAX_QUEUES = 256
};

// Appended to under the GIL, and never changed after that.
static fov_queue *queues[MAX_QUEUES];
static atomic_int queue_count;

bool queue_for(fov_device *device, fov_queue **queue)
{
    *queue = NULL;
    if (device == fov_queue_device(NULL))
        return true;
    const int count = queue_count;
    for (int i = 0; i < count; i++) {
        if (fov_queue_device(queues[i]) == device) {
            *queue = queues[i];
            return true;
        }
    }
    if (count == MAX_QUEUES) {
        PyErr_Format(PyExc_NotImplementedError, "at most %d devices can be used", MAX_QUEUES);
        return false;
    }
    if (!succeeded(fov_queue_create(device, NULL, queue)))
        return false;
    queues[count] = *queue;
    queue_count = count + 1;
    return true;
}

fov_status finish_queues(void)
{
    for (int i = 0; i < queue_count; i++) {
        // After fork the queues are the parent's, and none of their work is ours to wait for.
        const fov_status status = fov_queue_finish(queues[i]);
        if (status != FOV_OK && status != FOV_ERR_UNAVAILABLE)
            return status;
    }
    return FOV_OK;
}
