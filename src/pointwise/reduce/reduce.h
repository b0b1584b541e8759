// Reductions, as the ends of programs.
#ifndef FOV_POINTWISE_REDUCE_REDUCE_H
#define FOV_POINTWISE_REDUCE_REDUCE_H

#include "pointwise/build.h"
#include "pointwise/reduce/recipe.h"
#include "pointwise/run.h"

// Ends the program. b and mask may be NULL; none is a constant. Messages call a `a_name`.
fov_status fov_build_reduction(builder *build, fov_reduction kind, fov_value a, const char *a_name,
                               const fov_value *b, const fov_value *mask);

// The inputs have passed fov_check_input.
fov_status fov_run_reduction(fov_queue *queue, const fov_program *program, named_images inputs,
                             const fov_image *dst, const char *dst_name);

// Reads params, and checks that its mask, which may be NULL, suits src.
fov_status fov_read_reduce_mask(const fov_queue *queue, const fov_reduce_params *params,
                                const fov_image *src, const fov_image **mask);

// A program's job, with what the back ends ask about its end.
typedef struct reduce_job {
    program_job job;
    const fov_image *dst;
    recipe recipe;
    fov_depth depth;  // Of a, and never f16.
    int channels;
    bool has_b, has_mask;
} reduce_job;

fov_status fov_reduce_cpu(const reduce_job *job);
fov_status fov_reduce_gpu(fov_queue *queue, const reduce_job *job);

// wide.c. a and the mask, which may be NULL, have passed their checks.
fov_status fov_deviations_of_wide(fov_queue *queue, const fov_image *a, const fov_image *mask,
                                  const fov_image *dst);

#endif
