// The CPU's second pass: rows of sums across into one output row. Part of rows_cpu.c.
#ifndef FOV_OPS_RESIZE_DOWN_CPU_H
#define FOV_OPS_RESIZE_DOWN_CPU_H

#include "ops/resize/plain_cpu.h"
#include "simd/bytes.h"
#include "simd/writer.h"

static void sum_down_linear(row_sources in, int length, uint8_t *restrict out)
{
    const int16_t *upper = in.rows[0], *lower = in.rows[1];
    const int16_t upper_weight = (int16_t)in.weights[0], lower_weight = (int16_t)in.weights[1];
    for (int i = 0; i < length; i++)
        out[i] = (uint8_t)LINEAR_BLEND(upper[i], upper_weight, lower[i], lower_weight);
}

INLINE void store_up_to(uint8_t *out, int room, vi bytes)
{
    if (room >= (int)sizeof bytes) {
        memcpy(out, &bytes, sizeof bytes);
    } else {
        const vi spilled = bytes;  // Keeps the usual case in registers.
        memcpy(out, &spilled, (size_t)room);
    }
}

INLINE void sum_down_fixed(int taps, row_sources in, int length, uint8_t *restrict out)
{
    const int32_t *rows[8];
    int32_t weights[8];
    for (int tap = 0; tap < taps; tap++) {
        rows[tap] = in.rows[tap];
        weights[tap] = (int32_t)in.weights[tap];
    }
    for (int i = 0; i < length; i += 4 * LANES) {
        vi results[4];
        for (int part = 0; part < 4; part++) {
            vi sum = {0};
            for (int tap = 0; tap < taps; tap++)
                sum += vi_load(rows[tap] + i + part * LANES) * weights[tap];
            results[part] = FIXED_ROUND(sum);
        }
        store_up_to(out + i, length - i, vi_pack_u8(results));
    }
}

// Rows without weight are rows of zeros here, so plain products do for WEIGH.
INLINE vf sum_floats(int taps, row_sources in, int i)
{
    vf sum = {0};
#pragma GCC unroll 8
    for (int tap = 0; tap < taps; tap++)
        sum += vf_load((const float *)in.rows[tap] + i) * in.weights[tap];
    return sum;
}

// Elements of whole blocks, with which the row starts.
INLINE int whole_elements(resize_shape shape, int y)
{
    return y < shape.whole_height ? shape.whole_width * shape.channels : 0;
}

// For a row's ends, and blocks that are cut short.
INLINE void sum_few(fov_depth depth, int taps, resize_shape shape, row_sources in, int first,
                    int end, uint8_t *restrict out)
{
    for (int i = first; i < end; i += LANES) {
        const int count = MIN_OF(LANES, end - i);
        const vf sums = sum_floats(taps, in, i);
        _Alignas(vf) float values[LANES];
        vf_store(values, WHOLE_FINISH(sums, shape));
        for (int lane = MAX_OF(whole_elements(shape, in.y) - i, 0); lane < count; lane++)
            values[lane] = FLOAT_FINISH(sums[lane], shape, (i + lane) / shape.channels, in.y);
        _Alignas(vf) uint8_t stored[sizeof(vf)];
        vf_store_as(depth, stored, vf_load(values));
        memcpy(out + i * depth_bytes(depth), stored, (size_t)(count * depth_bytes(depth)));
    }
}

INLINE void sum_down_f32(fov_depth depth, int taps, resize_shape shape, row_sources in,
                         bool streams, uint8_t *restrict out)
{
    const int length = shape.dst_width * shape.channels;
    const int whole = whole_elements(shape, in.y);
    const void *rows[MOST_FIXED_TAPS];
    float weights[MOST_FIXED_TAPS];
    if (__builtin_constant_p(taps) && taps <= MOST_FIXED_TAPS) {  // No store can change these.
        for (int tap = 0; tap < taps; tap++) {
            rows[tap] = in.rows[tap];
            weights[tap] = in.weights[tap];
        }
        in = (row_sources){rows, weights, in.y};
    }

    int i = 0;
    if (depth == FOV_F32 && streams && whole >= WIDEST_VECTOR) {
        // A plain store into a line that is streamed would wait for memory.
        i = (int)(bytes_to_line(out) / 4);
        sum_few(depth, taps, shape, in, 0, i, out);
        for (const int end = whole - (whole - i) % (LINE_BYTES / 4); i < end; i += LANES)
            vi_stream((int32_t *)out + i,
                      vi_from_bits(WHOLE_FINISH(sum_floats(taps, in, i), shape)));
    }
    for (; i + LANES <= whole; i += LANES)
        vf_store_as(depth, out + i * depth_bytes(depth),
                    WHOLE_FINISH(sum_floats(taps, in, i), shape));
    sum_few(depth, taps, shape, in, i, length, out);
}

static void sum_down_f64(resize_shape shape, row_sources in, double *restrict out)
{
    const int length = shape.dst_width * shape.channels;
    const int whole = whole_elements(shape, in.y);
    memset(out, 0, (size_t)length * sizeof *out);
    for (int tap = 0; tap < shape.taps_y; tap++)
        for (int i = 0; i < length; i++)
            out[i] += ((const double *)in.rows[tap])[i] * in.weights[tap];
    for (int i = 0; i < whole; i++)
        out[i] = out[i] * shape.gain + shape.bias;
    for (int i = whole; i < length; i++)
        out[i] = FLOAT_FINISH(out[i], shape, i / shape.channels, in.y);
}

static void sum_down(const resize_plan *plan, const row_sources *sources, bool streams,
                     uint8_t *restrict out)
{
    const row_sources in = {sources->rows, sources->weights, sources->y};
    const resize_shape shape = plan->shape;
    const int length = shape.dst_width * shape.channels, taps = shape.taps_y;
    if (plan->method == METHOD_LINEAR)
        sum_down_linear(in, length, out);
    else if (plan->method == METHOD_FIXED && taps == 4)
        sum_down_fixed(4, in, length, out);
    else if (plan->method == METHOD_FIXED)
        sum_down_fixed(8, in, length, out);
    else
        switch (plan->src.depth) {
        case FOV_U8: WITH_COUNT(taps, n, sum_down_f32(FOV_U8, n, shape, in, streams, out)); break;
        case FOV_U16: sum_down_f32(FOV_U16, taps, shape, in, false, out); break;
        case FOV_S16: sum_down_f32(FOV_S16, taps, shape, in, false, out); break;
        case FOV_F32: WITH_COUNT(taps, n, sum_down_f32(FOV_F32, n, shape, in, streams, out)); break;
        default: sum_down_f64(shape, in, (double *)out);
        }
}

#endif
