// A program as the back ends see it: a straight line of steps, each with one depth to work in.
// build.c lowers operations to these, so that the CPU and a GPU cannot disagree on a type.
#ifndef FOV_POINTWISE_STEPS_H
#define FOV_POINTWISE_STEPS_H

#include "core/image.h"
#include "core/queue.h"
#include "pointwise/number.h"

#include <foveal/program.h>

#define MAX_OPERANDS 4
#define MAX_OPERATION_NUMBERS 3

typedef enum step_kind {
    STEP_INPUT,     // Input `which`.
    STEP_CONSTANT,  // `which` numbers: one for all channels, or one for each.
    STEP_CAST,      // Saturates its operand to the step's depth.
    STEP_SCALE,     // The same after a multiply and an add, in f32.
    STEP_APPLY,     // Row `which` of the table of operations.
    STEP_SELECT,    // The second operand where the first is not 0, and else the third.
    STEP_SPREAD,    // One channel into all.
    STEP_ALL,       // The bitwise and of a pixel's u8 channels.
    STEP_LOOKUP,    // In the table that is input `which`.
} step_kind;

// Bytes without padding, so that a line of them is the key of its kernel.
typedef struct step {
    uint8_t kind, which;
    uint8_t depth;  // Of its result.
    uint8_t wide;   // Has the program's channels, and not one.
    uint8_t first_number;
    uint8_t operand_count, operands[MAX_OPERANDS];  // Earlier steps.
} step;

typedef struct program_input {
    uint8_t depth, wide;
    uint8_t index_bits;     // Of a table; 0 for an image.
    uint8_t interpolation;  // Of one that is resized.
} program_input;

// What a program ends in, if not in images. Its outputs are then a, b if it has one, and the mask
// if it has one.
typedef struct program_reduction {
    uint8_t used, kind, has_b, has_mask;
} program_reduction;

// All but the steps and the numbers, and again without padding.
typedef struct program_outline {
    uint16_t channels;
    uint8_t step_count, number_count, input_count, output_count;
    program_input inputs[FOV_PROGRAM_MAX_INPUTS];
    uint8_t outputs[FOV_PROGRAM_MAX_OUTPUTS];  // Steps.
    program_reduction reduction;
    uint8_t resized_inputs, planar_outputs;  // A bit for each.
} program_outline;

// What a resized input was told of its size. Any may be 0.
typedef struct input_size {
    int32_t width, height;
    double scale_x, scale_y;
} input_size;

struct fov_program {
    program_outline outline;
    step steps[FOV_PROGRAM_MAX_STEPS];
    step_number numbers[FOV_PROGRAM_MAX_NUMBERS];
    input_size sizes[FOV_PROGRAM_MAX_INPUTS];
};

static inline int channels_of(const fov_program *program, const step *s)
{
    return s->wide ? program->outline.channels : 1;
}

// A program with images that have passed their checks.
typedef struct program_job {
    const fov_program *program;
    const fov_image *const *inputs;
    const fov_image *const *outputs;  // NULL for a reduction.
    const fov_image *shape;           // Any of them but a table.
} program_job;

#endif
