// A single call, as a short program on the stack.
#ifndef FOV_POINTWISE_SINGLE_H
#define FOV_POINTWISE_SINGLE_H

#include "pointwise/build.h"

typedef struct single_call {
    fov_queue *queue;
    builder b;
    const fov_image *inputs[FOV_PROGRAM_MAX_INPUTS];
    const char *names[FOV_PROGRAM_MAX_INPUTS];
    fov_program program;
} single_call;

void fov_single_start(single_call *call, fov_queue *queue);

// Checks an image or a scalar, and gives it to the program. A failure is left in the builder.
fov_value fov_single_operand(single_call *call, const fov_image *image, const char *name);

#endif
