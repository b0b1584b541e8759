// What the detector asks of a search, whatever the kind of model and device.
#ifndef FOV_TOOLS_CASCADE_SEARCH_H
#define FOV_TOOLS_CASCADE_SEARCH_H

#include "core/image.h"
#include "core/queue.h"
#include "tools/cascade/hits.h"
#include "tools/cascade/plan.h"

#include <foveal/detect.h>

// These outlive the search's state.
typedef struct search_setup {
    fov_queue *queue;
    const fov_cascade *model;
    const cascade_plan *plan;  // Has at least one level.
    int batch;                 // The most images in a job: 1 on the CPU.
} search_setup;

// Its images are on the queue's device.
typedef struct search_job {
    fov_image images;
    // For tests of OpenCV's models: the ten channels, one above the other, in place of the image's.
    const fov_image *channels;
    const fov_image *roi;  // NULL, or with the images' batch.
    fov_channel_order order;
    int32_t least_score;
    int first_index;
    bool suppress;  // A CPU's search leaves this to its caller.
} search_job;

typedef struct search_engine {
    // A state that failed to be made is destroyed too.
    fov_status (*create)(const search_setup *setup, void **state);
    // Appends hits in any order, and adds how many there were before suppression to *accepted.
    fov_status (*run)(void *state, const search_job *job, hit_list *hits, int64_t *accepted);
    void (*destroy)(void *state);
} search_engine;

extern const search_engine fov_cells_on_cpu, fov_rects_on_cpu, fov_search_on_gpu;

// A bit for each of `count` windows from (x, y) on that a roi in host memory allows.
static inline uint64_t windows_allowed(const search_job *job, const cascade_level *level, int x,
                                       int y, int count)
{
    if (!job->roi)
        return UINT64_MAX >> (64 - count);
    const uint8_t *row = fov_row(job->roi, 0, probe_row(level, y, job->roi->height));
    uint64_t allowed = 0;
    for (int i = 0; i < count; i++)
        allowed |= (uint64_t)(row[probe_column(level, x + i, job->roi->width)] != 0) << i;
    return allowed;
}

// fov_detect, with search_job's `channels`.
fov_status fov_detect_in_channels(fov_detector *detector, const fov_image *images,
                                  const fov_image *channels, const fov_detect_params *params,
                                  const fov_detections **found);

#endif
