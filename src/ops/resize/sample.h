// How a GPU thread makes resize's sums, for its kernels and for programs with resized inputs.
// A kernel that sums in f64 defines `SUM_TYPE` first.
#ifndef FOV_OPS_RESIZE_SAMPLE_H
#define FOV_OPS_RESIZE_SAMPLE_H

#include "ops/resize/pixel.h"

#ifndef SUM_TYPE
#define SUM_TYPE float
#endif

#define MOST_CHANNELS 4

// Constants, which leave only their own case of each function below. A thread makes `channels`
// elements of one pixel at a time. Taps beyond the table's have no weight.
typedef struct sampler {
    int depth, channels, method, taps;
} sampler;

#define FOR_EACH_TAP(s, tap)                                                                       \
    UNROLL                                                                                         \
    for (int tap = 0; tap < (s).taps; tap++)
#define FOR_EACH_SAMPLED_CHANNEL(s, c)                                                             \
    UNROLL                                                                                         \
    for (int c = 0; c < (s).channels; c++)

// Only the member that suits the method is ever computed.
typedef struct number {
    int32_t fixed;
    SUM_TYPE floating;
} number;

DEVICE number number_from_weight(float weight)
{
    const number made = {(int32_t)weight, weight};
    return made;
}

// A GPU converts at a quarter of the speed at which it can do this.
DEVICE number number_from_integer(int32_t value)
{
    const number made = {value, float_from_bits(0x4b400000 + value) - 0x1.8p23F};
    return made;
}

DEVICE number read_number(sampler s, GLOBAL const uint8_t *row, int at)
{
    if (s.depth == DEPTH_U8)
        return number_from_integer(row[at]);
    if (s.depth == DEPTH_U16)
        return number_from_integer(((GLOBAL const uint16_t *)row)[at]);
    if (s.depth == DEPTH_S16)
        return number_from_integer(((GLOBAL const int16_t *)row)[at]);
    const number made = {0, s.depth == DEPTH_F32 ? ((GLOBAL const float *)row)[at]
                                                 : ((GLOBAL const SUM_TYPE *)row)[at]};
    return made;
}

DEVICE void add_term(sampler s, number *sum, number value, number weight)
{
    sum->fixed += value.fixed * weight.fixed;
    // A sum starts at +0 and so is never -0: to skip a term is to add WEIGH's 0.
    const SUM_TYPE grown = sum->floating + value.floating * weight.floating;
    sum->floating = s.depth < DEPTH_F32 || weight.floating != 0 ? grown : sum->floating;
}

// An output's entry in an axis's table.
typedef struct taps {
    int first, count;
    GLOBAL const float *weights;
} taps;

DEVICE taps look_up(GLOBAL const int32_t *table, int outputs, int count, int output)
{
    const taps found = {table[output], count,
                        (GLOBAL const float *)table + outputs + (int64_t)output * count};
    return found;
}

DEVICE number weight_of(sampler s, taps entry, int tap)
{
    const bool exists = s.method != METHOD_FLOAT || tap < entry.count;
    return number_from_weight(exists ? entry.weights[tap] : 0);
}

// What stays the same for a thread all the way down.
typedef struct column {
    int offsets[MOST_FIXED_TAPS];  // Of each tap's pixel, in elements.
    number weights[MOST_FIXED_TAPS];
} column;

DEVICE void find_column(sampler s, resize_shape shape, taps entry, column *found)
{
    FOR_EACH_TAP (s, tap) {
        found->offsets[tap] = clamp_index(entry.first + tap, shape.src_width) * shape.channels;
        found->weights[tap] = weight_of(s, entry, tap);
    }
}

// channel_step is 1, or 0 to read one channel for all.
DEVICE void sum_across(sampler s, const column *in, GLOBAL const uint8_t *row, int channel_step,
                       number *sums)
{
    FOR_EACH_SAMPLED_CHANNEL (s, c) {
        sums[c] = number_from_weight(0);
        FOR_EACH_TAP (s, tap) {
            add_term(s, &sums[c], read_number(s, row, in->offsets[tap] + c * channel_step),
                     in->weights[tap]);
        }
    }
}

DEVICE number between_passes(sampler s, number sum)
{
    sum.fixed = s.method == METHOD_LINEAR ? LINEAR_NARROW(sum.fixed) : sum.fixed;
    return sum;
}

// Gives an element in fixed point, and else a sum for FLOAT_FINISH.
DEVICE number sum_down(sampler s, const number *across, const number *weights, bool upwards)
{
    number sum = number_from_weight(0);
    FOR_EACH_TAP (s, tap) {
        if (upwards)
            add_term(s, &sum, across[s.taps - 1 - tap], weights[s.taps - 1 - tap]);
        else
            add_term(s, &sum, across[tap], weights[tap]);
    }
    sum.fixed = s.method == METHOD_LINEAR ? LINEAR_BLEND(across[0].fixed, weights[0].fixed,
                                                         across[1].fixed, weights[1].fixed)
                                          : round_int32_t(FIXED_ROUND(sum.fixed), 0, 255);
    return sum;
}

// The place of input row y in its image.
DEVICE int64_t input_row(resize_shape shape, int64_t row_stride, int y)
{
    return clamp_index(y, shape.src_height) * row_stride;
}

// METHOD_FLOAT's sums for one pixel, with any number of taps.
DEVICE void sum_block(sampler s, resize_shape shape, GLOBAL const uint8_t *image,
                      int64_t row_stride, int channel_step, taps across, taps down, number *sums)
{
    FOR_EACH_SAMPLED_CHANNEL (s, c) {
        sums[c] = number_from_weight(0);
    }
    for (int y = 0; y < down.count; y++) {
        GLOBAL const uint8_t *row = image + input_row(shape, row_stride, down.first + y);
        number partial[MOST_CHANNELS] = {{0}};
        for (int x = 0; x < across.count; x++) {
            const int at = clamp_index(across.first + x, shape.src_width) * shape.channels;
            FOR_EACH_SAMPLED_CHANNEL (s, c) {
                add_term(s, &partial[c], read_number(s, row, at + c * channel_step),
                         number_from_weight(across.weights[x]));
            }
        }
        FOR_EACH_SAMPLED_CHANNEL (s, c) {
            add_term(s, &sums[c], partial[c], number_from_weight(down.weights[y]));
        }
    }
}

#endif
