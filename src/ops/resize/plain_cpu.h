// The sums across one at a time: for doubles, which are too few to a piece, and without fast picks.
// Part of rows_cpu.c.
#ifndef FOV_OPS_RESIZE_PLAIN_CPU_H
#define FOV_OPS_RESIZE_PLAIN_CPU_H

#include "ops/resize/rows.h"
#include "simd/simd.h"

// Runs the statement with `name` equal to count, and a constant for the usual counts.
#define WITH_COUNT(count, name, statement)                                                         \
    switch (count) {                                                                               \
        COUNT_CASE(case 1, 1, name, statement)                                                     \
        COUNT_CASE(case 2, 2, name, statement)                                                     \
        COUNT_CASE(case 3, 3, name, statement)                                                     \
        COUNT_CASE(case 4, 4, name, statement)                                                     \
        COUNT_CASE(case 8, 8, name, statement)                                                     \
        COUNT_CASE(default, count, name, statement)                                                \
    }

#define COUNT_CASE(label, value, name, statement)                                                  \
    label : {                                                                                      \
        const int name = value;                                                                    \
        statement;                                                                                 \
        break;                                                                                     \
    }

#define PLAIN_ACROSS(name, element, number, stored, term, keep)                                    \
    INLINE void name(int taps, const resize_plan *plan, const fov_bytes *x_table,                  \
                     const element *restrict row, stored *restrict out)                            \
    {                                                                                              \
        const int channels = plan->src.channels, width = plan->src.width;                          \
        for (int x = 0; x < plan->x.outputs; x++) {                                                \
            const int first = axis_firsts(x_table)[x];                                             \
            const float *weights = axis_weights(&plan->x, x_table, x);                             \
            for (int channel = 0; channel < channels; channel++) {                                 \
                number sum = 0;                                                                    \
                for (int tap = 0; tap < taps; tap++)                                               \
                    sum += term(row[clamp_index(first + tap, width) * channels + channel],         \
                                (number)weights[tap]);                                             \
                *out++ = (stored)keep(sum);                                                        \
            }                                                                                      \
        }                                                                                          \
    }

#define TIMES(value, weight) ((value) * (weight))

PLAIN_ACROSS(plain_linear, uint8_t, int32_t, int16_t, TIMES, LINEAR_NARROW)
PLAIN_ACROSS(plain_fixed, uint8_t, int32_t, int32_t, TIMES, +)
PLAIN_ACROSS(plain_u8, uint8_t, float, float, TIMES, +)
PLAIN_ACROSS(plain_u16, uint16_t, float, float, TIMES, +)
PLAIN_ACROSS(plain_s16, int16_t, float, float, TIMES, +)
PLAIN_ACROSS(plain_f32, float, float, float, WEIGH, +)
PLAIN_ACROSS(plain_f64, double, double, double, WEIGH, +)

INLINE void plain_pick(int bytes, const resize_plan *plan, const fov_bytes *x_table,
                       const uint8_t *restrict row, uint8_t *restrict out)
{
    for (int x = 0; x < plan->x.outputs; x++)
        memcpy(out + x * bytes, row + axis_firsts(x_table)[x] * bytes, (size_t)bytes);
}

static void sum_across_plainly(const resize_plan *plan, const fov_bytes *x_table, const void *row,
                               void *out)
{
    const int taps = plan->x.taps;
    if (plan->method == METHOD_PICK) {
        WITH_COUNT((int)fov_pixel_bytes(&plan->src), n, plain_pick(n, plan, x_table, row, out));
    } else if (plan->method == METHOD_LINEAR) {
        plain_linear(2, plan, x_table, row, out);
    } else if (plan->method == METHOD_FIXED) {
        WITH_COUNT(taps, n, plain_fixed(n, plan, x_table, row, out));
    } else {
        switch (plan->src.depth) {
        case FOV_U8: plain_u8(taps, plan, x_table, row, out); break;
        case FOV_U16: plain_u16(taps, plan, x_table, row, out); break;
        case FOV_S16: plain_s16(taps, plan, x_table, row, out); break;
        case FOV_F32: WITH_COUNT(taps, n, plain_f32(n, plan, x_table, row, out)); break;
        default: WITH_COUNT(taps, n, plain_f64(n, plan, x_table, row, out));
        }
    }
}

#endif
