// Running a program: the checks that need it and its images together, and each back end's entry.
#ifndef FOV_POINTWISE_RUN_H
#define FOV_POINTWISE_RUN_H

#include "core/runs.h"
#include "pointwise/steps.h"

typedef struct named_images {
    const fov_image *const *images;
    const char *const *names;
} named_images;

fov_status fov_check_scalar(int channels, const char *name);
fov_status fov_check_arguments(const fov_operation *operation, const void *images,
                               const double *numbers);

// Each image has passed fov_check_input or fov_check_output.
fov_status fov_run_program(fov_queue *queue, const fov_program *program, named_images inputs,
                           named_images outputs);

// The inputs suit the program, and the device has the doubles that it needs. For a job without
// outputs.
fov_status fov_check_job_inputs(const fov_queue *queue, const program_job *job,
                                named_images inputs);

// The same for a job with outputs, which also must not overlap what they may not.
fov_status fov_check_job(const fov_queue *queue, const program_job *job, named_images inputs,
                         named_images outputs);

// The inputs that are not tables, then the outputs.
fov_views fov_job_views(const program_job *job);

// True if every element is computed alike and by itself, so channels need not be told apart.
bool fov_ignores_channels(const fov_program *program);

fov_status fov_store_cpu(const program_job *job);
fov_status fov_store_gpu(fov_queue *queue, const program_job *job);

#endif
