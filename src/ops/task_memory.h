// Working memory for the tasks of a call on the CPU.
#ifndef FOV_OPS_TASK_MEMORY_H
#define FOV_OPS_TASK_MEMORY_H

#include "core/streaming.h"

#include <stdlib.h>

// Rounds `bytes_each` up. Tasks share no page, because a core fetches ahead as far as a page's end
// and would take lines that another is writing. The caller frees the memory.
static inline fov_status task_memory(int tasks, int64_t *bytes_each, uint8_t **memory)
{
    const int64_t unit = tasks > 1 ? 4096 : LINE_BYTES;
    *bytes_each = ROUND_UP(*bytes_each, unit);
    *memory = aligned_alloc((size_t)unit, (size_t)(tasks * *bytes_each));
    return *memory ? FOV_OK : FAIL(FOV_ERR_MEMORY, "out of memory for rows in the making");
}

#endif
