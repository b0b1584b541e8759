// The thread pool. It starts lazily and survives fork, which libgomp's does not.
#ifndef FOV_CORE_THREADS_H
#define FOV_CORE_THREADS_H

#include "core/base.h"

// Runs task(context, i) for each i below count, and returns when all are done. While the pool
// serves another call, the caller does all the work itself.
void fov_parallel_for(int count, void (*task)(void *context, int index), void *context);

// How many tasks are worth making of work that touches this many bytes: 1 for small work.
int fov_parallel_tasks(int64_t bytes);

// Where part `index` of `parts` near-equal parts of [0, length) begins.
static inline int64_t fov_part_start(int64_t length, int parts, int index)
{
    return length / parts * index + length % parts * index / parts;
}

// Fails if FOVEAL_THREADS is not a thread count.
fov_status fov_threads_check_environment(void);

#endif
