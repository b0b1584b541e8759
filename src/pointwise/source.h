// A program as a GPU kernel: its steps written out as the macros that evaluate.h lists.
#ifndef FOV_POINTWISE_SOURCE_H
#define FOV_POINTWISE_SOURCE_H

#include "gpu/plan.h"
#include "pointwise/steps.h"

// Those macros and then the kernel's text. It is written once for each program that differs in more
// than its numbers, and lasts as long as the process.
fov_status fov_program_source(const fov_program *program, walk_unit unit, const gpu_source *kernel,
                              const gpu_source **source);

// Writes the arguments for PROGRAM_PARAMETERS, and gives their number.
int fov_program_arguments(const program_job *job, const walk_plan *plan, int view_count,
                          fov_kernel_arg *args);

#endif
