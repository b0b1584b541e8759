// What the CPU's two schedules share: filter_cpu.c's, and narrow_cpu.c's for narrow images.
#ifndef FOV_OPS_FILTER_FILTER_CPU_H
#define FOV_OPS_FILTER_FILTER_CPU_H

#include "ops/filter/lines.h"
#include "ops/filter/stages.h"

enum {
    BYTES_IN_CACHE = 26000
};

typedef struct filter_job {
    const filter_plan *plan;
    const filter_loops *loops;
    filter_stages stages;
    bordered_image source;
    int strip;  // In pixels.
    bool streams;
    int tasks;
    int64_t task_bytes;
    uint8_t *memory;
} filter_job;

// The next whole cache lines of a task's memory. Without memory, it only counts them.
static inline void *take_memory(uint8_t *memory, int64_t *used, int64_t bytes)
{
    *used += ROUND_UP(bytes, LINE_BYTES);
    return memory ? memory + *used - ROUND_UP(bytes, LINE_BYTES) : NULL;
}

// Whether the last stage gives numbers that are not yet dst's elements.
static inline bool must_finish(const filter_job *job)
{
    return job->stages.of[job->stages.count - 1].depth != job->plan->dst->depth ||
           plan_scales(job->plan);
}

bool fov_filter_is_narrow(const filter_job *job);
int64_t fov_narrow_task_bytes(const filter_job *job);
void fov_run_narrow_task(void *context, int number);

#endif
