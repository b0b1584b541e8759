// Resizing is separable. Along one axis, each output is a weighted sum of `taps` adjacent inputs,
// and inputs beyond an end repeat the one at that end. Every back end reads these same tables.
#ifndef FOV_OPS_RESIZE_AXIS_H
#define FOV_OPS_RESIZE_AXIS_H

#include "core/backend.h"

typedef enum axis_filter {
    FILTER_NEAREST,
    FILTER_NEAREST_EXACT,
    FILTER_LINEAR,
    FILTER_CUBIC,
    FILTER_LANCZOS4,
    FILTER_HALVE,        // Two inputs each, with none cut short.
    FILTER_AREA_GROW,    // Blends only where an output straddles two inputs.
    FILTER_AREA_SHRINK,  // Weighs each input by how much of it the output covers.
    FILTER_BLOCK,        // Shrinks by a whole factor. Weights are 1: the sum is divided later.
} axis_filter;

// All that a table depends on. It has no padding, so that it can be a cache's key.
typedef struct resize_axis {
    double scale;  // Outputs an input.
    int32_t inputs, outputs;
    int32_t skipped, length;  // The table's outputs follow `skipped` others, of `length` in all.
    axis_filter filter;
    int32_t taps;
    int32_t fixed_point;  // Weights are whole numbers, of which FIXED_ONE means 1.
    int32_t is_vertical;
} resize_axis;

// Inputs an output. OpenCV divides twice, and the rounding shows: this is not inputs / outputs.
static inline double axis_step(const resize_axis *axis)
{
    return 1 / axis->scale;
}

// Whether the taps grow in number with the step.
static inline bool axis_averages(const resize_axis *axis)
{
    return axis->filter == FILTER_AREA_SHRINK || axis->filter == FILTER_BLOCK;
}

// The taps that the axis's filter needs at its scale.
int fov_axis_taps(const resize_axis *axis);

// A table has each output's first input, then each output's weights.
static inline size_t axis_table_bytes(const resize_axis *axis)
{
    return (size_t)axis->outputs * (sizeof(int32_t) + (size_t)axis->taps * sizeof(float));
}

// Into zeroed memory.
void fov_axis_fill(const resize_axis *axis, const fov_bytes *table);

// Allocates and fills the table of a resize_axis.
fov_status fov_axis_table(const void *key, fov_bytes *table);

static inline int32_t *axis_firsts(const fov_bytes *table)
{
    return table->data;
}

static inline float *axis_weights(const resize_axis *axis, const fov_bytes *table, int output)
{
    return (float *)table->data + axis->outputs + (int64_t)output * axis->taps;
}

#endif
