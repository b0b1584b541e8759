#include "tools/cascade/workers.h"

#include "core/threads.h"

#include <foveal/device.h>

#include <stdatomic.h>
#include <stdlib.h>

typedef struct shift {
    crew *team;
    worker_task *run;
    const void *context;
    int tasks;
    atomic_int next;
    atomic_bool out_of_memory;
} shift;

static void work(void *context, int index)
{
    shift *job = context;
    worker *self = &job->team->workers[index];
    const size_t bytes = ROUND_UP(job->team->scratch_bytes, 64);
    for (int task; (task = atomic_fetch_add(&job->next, 1)) < job->tasks;) {
        if (bytes && !self->scratch) {
            self->scratch = aligned_alloc(64, bytes);
            if (!self->scratch) {
                job->out_of_memory = true;
                return;
            }
            memset(self->scratch, 0, bytes);
        }
        job->run(job->context, self, task);
    }
}

fov_status fov_crew_run(crew *team, int tasks, worker_task *run, const void *context,
                        hit_list *hits)
{
    shift job = {team, run, context, tasks};
    const int threads = fov_cpu_threads(), count = MIN_OF(MIN_OF(threads, MAX_WORKERS), tasks);
    fov_parallel_for(count, work, &job);
    fov_status status =
        job.out_of_memory ? FAIL(FOV_ERR_MEMORY, "out of memory for a thread's rows") : FOV_OK;
    for (int i = 0; i < count && hits; i++)
        if (fov_hits_move(&team->workers[i].hits, hits) != FOV_OK)
            status = FOV_ERR_MEMORY;
    return status;
}

void fov_crew_free(crew *team)
{
    for (int i = 0; i < MAX_WORKERS; i++) {
        free(team->workers[i].scratch);
        free(team->workers[i].hits.items);
    }
}
