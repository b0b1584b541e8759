// A program on the CPU. Its steps take turns on a strip of pixels that is short enough for their
// results to stay in the first-level cache. A lone step needs no strip, and runs straight through.
#ifndef FOV_POINTWISE_STRIPS_H
#define FOV_POINTWISE_STRIPS_H

#include "core/runs.h"
#include "pointwise/loops.h"

#define SCRATCH_BYTES (48 << 10)  // On the stack. Only very wide pixels need more.

typedef struct strip_step {
    step step;              // The program's, with the casts that its loop does itself taken in.
    step_loop *loop;        // NULL for an input, a constant, or a step that nothing needs.
    int32_t unit_bytes;     // Of its result.
    int32_t per_unit;       // What its loop counts, in one unit.
    uint8_t byte_operands;  // This and the next are as in loop_arguments.
    bool byte_result;
    uint8_t slot;
    int8_t view;  // Of an input, or of the output that the step writes straight to. -1 otherwise.
    bool needed;
    bool copied_in;  // An input that is one of several outputs, which others could overwrite.
} strip_step;

typedef struct strip_plan {
    const program_job *job;
    fov_views views;
    int units_in_pixel;  // A unit is a pixel, or an element if channels need not be told apart.
    int64_t strip_units;
    int slot_bytes;
    const moving_loops *moves;
    const strip_step *lone;  // The only step, if it goes straight from inputs to the output.
    bool only_reads;         // The sink takes inputs as they are.
    bool streams;            // Outputs are written past the caches.
    size_t scratch_bytes;
    strip_step steps[FOV_PROGRAM_MAX_STEPS];
} strip_plan;

void fov_strips_plan(const program_job *job, strip_plan *plan);

// values[i] points at `pixels` adjacent pixels of output i, the first of which has this number.
typedef void strip_sink(void *context, const void *const *values, int64_t first, int64_t pixels);

// Computes pixels first to end - 1, counted in row order through the batch, on this thread. They go
// to the job's outputs if it has them, and else to the sink. False if memory ran out.
bool fov_strips_run(const strip_plan *plan, int64_t first, int64_t end, strip_sink *sink,
                    void *context);

#endif
