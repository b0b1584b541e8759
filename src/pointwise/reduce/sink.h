// One thread's share of a reduction on the CPU.
#ifndef FOV_POINTWISE_REDUCE_SINK_H
#define FOV_POINTWISE_REDUCE_SINK_H

#include "pointwise/reduce/reduce.h"
#include "pointwise/strips.h"

static inline bool order_matters(const reduce_job *job)
{
    return adds_reals(job->recipe.first, job->depth) || adds_reals(job->recipe.second, job->depth);
}

// Gives the tallies of pixels first to end - 1 of one image. False if memory ran out.
bool fov_tally_pixels(const reduce_job *job, const strip_plan *plan, int image, int64_t first,
                      int64_t end, tally tallies[TALLIES]);

#endif
