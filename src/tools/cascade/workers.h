// Tasks that need memory of their own while they run. The pool does not number its threads, so a
// few workers each take tasks until none is left, and the memory goes with the worker.
#ifndef FOV_TOOLS_CASCADE_WORKERS_H
#define FOV_TOOLS_CASCADE_WORKERS_H

#include "tools/cascade/hits.h"

#define MAX_WORKERS 256

typedef struct worker {
    void *scratch;  // Aligned to a cache line, and zero at first.
    hit_list hits;
    char apart[64];
} worker;

typedef struct crew {
    size_t scratch_bytes;
    worker workers[MAX_WORKERS];
} crew;

typedef void worker_task(const void *context, worker *self, int task);

// Runs the tasks, roughly in order, and moves what they found to `hits`, unless that is NULL.
fov_status fov_crew_run(crew *team, int tasks, worker_task *run, const void *context,
                        hit_list *hits);

void fov_crew_free(crew *team);

#endif
