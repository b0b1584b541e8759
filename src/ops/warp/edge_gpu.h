// A kernel's sample at any position, with each tap looked up through the border.
#ifndef FOV_OPS_WARP_EDGE_GPU_H
#define FOV_OPS_WARP_EDGE_GPU_H

#include "ops/warp/taps_gpu.h"

// src's image, and the channel that the thread starts at.
typedef struct source {
    GLOBAL const uint8_t *first;
    int64_t row_stride;
    int step;  // Bytes in a pixel.
    int channel;
} source;

// `at` is settled, and is sampled.
DEVICE void sample_anywhere(const warp_job *job, source src, GLOBAL const float *table, position at,
                            const result *fill, result *results)
{
    const float whole_x = floorf(at.x), whole_y = floorf(at.y);
    const int left = (int)whole_x - TAPS_BEFORE(FILTER), top = (int)whole_y - TAPS_BEFORE(FILTER);
    int columns[TAPS];
    UNROLL
    for (int tap = 0; tap < TAPS; tap++)
        columns[tap] = border_index(left + tap, job->src_width, job->tap_border);

    tap_weights weights;
    if (FILTER != FILTER_PICK)
        weigh(FILTER, IS_U8, table, at.x - whole_x, at.y - whole_y, &weights);
    const bool from_fill =
        sums_from_fill(FILTER, IS_U8) &&
        (left < 0 || left > job->src_width - TAPS || top < 0 || top > job->src_height - TAPS);
    real sums[WIDTH];
    UNROLL
    for (int c = 0; c < WIDTH; c++)
        sums[c] = from_fill ? (real)fill[c] : 0;

    UNROLL
    for (int row = 0; row < TAPS; row++) {
        const int y = border_index(top + row, job->src_height, job->tap_border);
        GLOBAL const uint8_t *line = src.first + y * src.row_stride;
        result taps[TAPS * WIDTH];
        UNROLL
        for (int i = 0; i < TAPS * WIDTH; i++) {
            const int x = columns[i / WIDTH];
            taps[i] = fill[i % WIDTH];
            if ((x | y) >= 0)
                taps[i] = ((GLOBAL const element *)(line + x * src.step))[i % WIDTH];
        }
        if (FILTER != FILTER_PICK && !from_fill)
            add_taps(&weights, row, taps, sums);
        UNROLL
        for (int c = 0; c < WIDTH; c++) {
            real values[MOST_TAPS];
            UNROLL
            for (int tap = 0; tap < TAPS; tap++)
                values[tap] = (real)taps[tap * WIDTH + c];
            if (from_fill)
                sums[c] = add_row_from_fill(FILTER, &weights, row, values, (real)fill[c], sums[c]);
            results[c] = FILTER == FILTER_PICK ? taps[c] : finish(sums[c]);
        }
    }
}

#endif
