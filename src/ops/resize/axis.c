// Each filter fills in one output's weights and gives its first input. Which steps are in float and
// which in double is part of OpenCV's answer.
#include "ops/resize/axis.h"

#include "ops/lanczos.h"
#include "ops/resize/pixel.h"

#include <stdlib.h>

// An overlap this small is only the rounding of a position.
#define SLIVER 1e-9

// Gives the input at or before the output's centre, and how far past it the centre is.
static int locate(const resize_axis *axis, int output, float *fraction)
{
    const float position = (float)((output + 0.5) * axis_step(axis) - 0.5);
    const int before = (int)position - (position < 0);  // It is over -1.
    *fraction = position - (float)before;
    return before;
}

static int blend_two(const resize_axis *axis, int first, float fraction, float *weights)
{
    // Past an end both taps are one pixel. OpenCV still weighs rows apart, which changes rounding.
    if (!axis->is_vertical && (first < 0 || first >= axis->inputs - 1)) {
        first = clamp_index(first, axis->inputs);
        fraction = 0;
    }
    weights[0] = 1 - fraction;
    weights[1] = fraction;
    return first;
}

static int linear(const resize_axis *axis, int output, float *weights)
{
    float fraction;
    const int first = locate(axis, output, &fraction);
    return blend_two(axis, first, fraction, weights);
}

static int halve(const resize_axis *axis, int output, float *weights)
{
    return blend_two(axis, 2 * output, 0.5F, weights);
}

static int area_grow(const resize_axis *axis, int output, float *weights)
{
    const int first = (int)(output * axis_step(axis));
    const float past_first = (float)(output + 1 - (first + 1) * axis->scale);
    return blend_two(axis, first, past_first > 0 ? past_first - floorf(past_first) : 0, weights);
}

// Keys's kernel with a = -0.75.
static float keys(float distance, bool is_outer_tap)
{
    return is_outer_tap ? ((-0.75F * distance + 3.75F) * distance - 6) * distance + 3
                        : (1.25F * distance - 2.25F) * distance * distance + 1;
}

static int cubic(const resize_axis *axis, int output, float *weights)
{
    float fraction;
    const int before = locate(axis, output, &fraction);
    weights[0] = keys(1 + fraction, true);
    weights[1] = keys(fraction, false);
    weights[2] = keys(1 - fraction, false);
    weights[3] = 1 - weights[0] - weights[1] - weights[2];
    return before - 1;
}

static int lanczos4(const resize_axis *axis, int output, float *weights)
{
    float fraction;
    const int before = locate(axis, output, &fraction);
    fov_lanczos4_weights(fraction, weights);
    return before - 3;
}

// The stretch of the axis that an output covers, and the inputs that it touches.
typedef struct footprint {
    double start, end;
    int first, count;
} footprint;

static footprint footprint_of(const resize_axis *axis, int output)
{
    const double start = output * axis_step(axis);
    const double end = MIN_OF(start + axis_step(axis), axis->inputs);
    const int first = (int)(start + SLIVER);
    return (footprint){start, end, first, (int)(end - SLIVER) + 1 - first};
}

static int area_shrink(const resize_axis *axis, int output, float *weights)
{
    const footprint covered = footprint_of(axis, output);
    const double length = MIN_OF(axis_step(axis), axis->inputs - covered.start);
    for (int tap = 0; tap < covered.count; tap++) {
        const double input = covered.first + tap;
        const double overlap = MIN_OF(covered.end, input + 1) - MAX_OF(covered.start, input);
        weights[tap] = (float)(overlap / length);
    }
    return covered.first;
}

static int block(const resize_axis *axis, int output, float *weights)
{
    const int first = output * axis->taps;
    for (int tap = 0; tap < MIN_OF(axis->taps, axis->inputs - first); tap++)
        weights[tap] = 1;
    return first;
}

int fov_axis_taps(const resize_axis *axis)
{
    int most = 1;
    switch (axis->filter) {
    case FILTER_NEAREST:
    case FILTER_NEAREST_EXACT: return 1;
    case FILTER_LINEAR:
    case FILTER_HALVE:
    case FILTER_AREA_GROW: return 2;
    case FILTER_CUBIC: return 4;
    case FILTER_LANCZOS4: return 8;
    case FILTER_BLOCK: return (int)rint(axis_step(axis));
    case FILTER_AREA_SHRINK:
        for (int output = 0; output < axis->outputs; output++)
            most = MAX_OF(most, footprint_of(axis, axis->skipped + output).count);
    }
    return most;
}

static void fill_nearest(const resize_axis *axis, const fov_bytes *table)
{
    // The exact kind adds its step up, as Pillow does, and ignores a given scale.
    const double exact_step = (double)axis->inputs / axis->length;
    double centre = exact_step / 2;
    for (int i = 0; axis->filter == FILTER_NEAREST_EXACT && i < axis->skipped; i++)
        centre += exact_step;
    for (int output = 0; output < axis->outputs; output++) {
        const double position =
            axis->filter == FILTER_NEAREST ? (axis->skipped + output) * axis_step(axis) : centre;
        axis_firsts(table)[output] = clamp_index((int)position, axis->inputs);
        *axis_weights(axis, table, output) = 1;
        centre += exact_step;
    }
}

static void fill_weighted(const resize_axis *axis, const fov_bytes *table)
{
    static int (*const filters[])(const resize_axis *, int, float *) = {
        [FILTER_LINEAR] = linear,
        [FILTER_CUBIC] = cubic,
        [FILTER_LANCZOS4] = lanczos4,
        [FILTER_AREA_GROW] = area_grow,
        [FILTER_AREA_SHRINK] = area_shrink,
        [FILTER_BLOCK] = block,
        [FILTER_HALVE] = halve,
    };
    for (int output = 0; output < axis->outputs; output++) {
        float *weights = axis_weights(axis, table, output);
        axis_firsts(table)[output] = filters[axis->filter](axis, axis->skipped + output, weights);
        for (int tap = 0; tap < axis->taps && axis->fixed_point; tap++)
            weights[tap] = (weights[tap] * FIXED_ONE + 0x1.8p23F) - 0x1.8p23F;  // rintf, sooner.
    }
}

void fov_axis_fill(const resize_axis *axis, const fov_bytes *table)
{
    if (axis->filter == FILTER_NEAREST || axis->filter == FILTER_NEAREST_EXACT)
        fill_nearest(axis, table);
    else
        fill_weighted(axis, table);
}

fov_status fov_axis_table(const void *key, fov_bytes *table)
{
    table->size = axis_table_bytes(key);
    table->data = calloc(1, table->size);
    if (!table->data)
        return FAIL(FOV_ERR_MEMORY, "out of memory for resize's weights");
    fov_axis_fill(key, table);
    return FOV_OK;
}
