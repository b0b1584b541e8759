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
    const moving_loops *moves;
    const line_moves *lines;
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

// The first stage fetches some of the source, and the last one some of dst. Either may be NULL.
static inline void aim_ahead(const filter_plan *plan, const uint8_t *src, const uint8_t *dst,
                             line_taps *taps)
{
    taps->ahead = src ? src : dst;
    taps->ahead_size = taps->ahead ? depth_bytes((src ? plan->src : plan->dst)->depth) : 0;
    taps->result_ahead = src ? dst : NULL;
}

// To the depth of stage 0.
static inline void convert_source(const filter_job *job, void *out, const void *in, int64_t count)
{
    job->moves->cast[job->plan->src->depth][job->stages.of[0].depth](out, &(loop_arguments){{in}},
                                                                     count);
}

bool fov_filter_is_narrow(const filter_job *job);
int64_t fov_narrow_task_bytes(const filter_job *job);
void fov_run_narrow_task(void *context, int number);

#endif
