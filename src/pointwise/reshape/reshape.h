// Programs that reshape: some input is resized on its way in, or some output is written as planes.
//   reshape.c   checks a run, and resizes beforehand what one pass cannot
//   bands.c     the CPU: resize's rows go through the strips, a few at a time
//   launch.c    the GPU: sends resize's tables, and launches reshape.kernel
#ifndef FOV_POINTWISE_RESHAPE_RESHAPE_H
#define FOV_POINTWISE_RESHAPE_RESHAPE_H

#include "ops/resize/resize.h"
#include "pointwise/run.h"

#define RESHAPE_MAX_CHANNELS 4

// src is resized to width x height, and its corner put at (left, top) of the outputs, which it must
// touch. If it has fewer channels than its input then it has one, and if more they are ignored.
typedef struct placed_image {
    fov_image src;
    int32_t width, height, left, top;
} placed_image;

// All has passed its checks.
typedef struct reshape_job {
    const fov_program *program;
    const fov_image *const *inputs, *const *outputs;
    int32_t width, height, batch;

    // For each resized input: one that holds the whole batch. Or if `is_listed`, the program has
    // one input, and this has an entry for each image.
    const placed_image *placed[FOV_PROGRAM_MAX_INPUTS];
    bool is_listed;
    double padding[RESHAPE_MAX_CHANNELS];  // What a resized input holds around its placed image.
    bool swaps_planes;                     // The first and the third.
} reshape_job;

static inline bool fov_program_reshapes(const fov_program *program)
{
    return program->outline.resized_inputs || program->outline.planar_outputs;
}

static inline bool is_resized(const fov_program *program, int input)
{
    return program->outline.resized_inputs >> input & 1;
}

static inline bool is_planar(const fov_program *program, int output)
{
    return program->outline.planar_outputs >> output & 1;
}

static inline int plane_of(const reshape_job *job, int channel)
{
    return job->swaps_planes && channel % 2 == 0 ? 2 - channel : channel;
}

// As fov_run_program and fov_run_reduction.
fov_status fov_run_reshaping(fov_queue *queue, const fov_program *program, named_images inputs,
                             named_images outputs);

// The plan for the part of a placed image that the outputs show.
resize_plan fov_plan_placed(const reshape_job *job, int input, const placed_image *placed);

fov_status fov_reshape_cpu(const reshape_job *job);
fov_status fov_reshape_gpu(fov_queue *queue, const reshape_job *job);

static inline fov_status fov_reshape(fov_queue *queue, const reshape_job *job)
{
    return fov_queue_is_cpu(queue) ? fov_reshape_cpu(job) : fov_reshape_gpu(queue, job);
}

#endif
