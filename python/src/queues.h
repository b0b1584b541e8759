// One queue for each device, shared by all threads, so that work runs in the order of the calls.
#ifndef FOV_PYTHON_QUEUES_H
#define FOV_PYTHON_QUEUES_H

#include "base.h"

// The queue is NULL for the CPU, and lives as long as the process. Raises and gives false if it
// cannot be made.
bool queue_for(fov_device *device, fov_queue **queue);

// Waits for every queue. Needs no GIL.
fov_status finish_queues(void);

#endif
