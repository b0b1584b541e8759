// A group's tile, for resize.kernel. Its threads sum across each input row that the tile needs,
// into a slot of local memory, and then share out the sums down afresh, to suit the stores.
#ifndef FOV_OPS_RESIZE_TILE_GPU_H
#define FOV_OPS_RESIZE_TILE_GPU_H

#include "ops/resize/passes_gpu.h"

enum {
    TILE_LENGTH = COLUMNS * TOGETHER,
    LANES = 4,  // Elements that a thread sums down at once.
    CHUNKS = TILE_LENGTH / LANES,
    // Narrow elements are adjacent, to fill a word. Wide ones make whole stores without that.
    LANE_STEP = sizeof(element) < 4 ? 1 : CHUNKS,
};

#define FOR_EACH_LANE(lane)                                                                        \
    UNROLL                                                                                         \
    for (int lane = 0; lane < LANES; lane++)

typedef struct tile_memory {
    kept sums[SLOTS][TILE_LENGTH];
    kept weights[TILE_MOST_ROWS][TAPS];
    int64_t inputs[SLOTS];  // Where each slot's row is in the image.
    int first_slots[TILE_MOST_ROWS];
    int slots;
} __attribute__((aligned(16))) tile_memory;

DEVICE void plan_rows(LOCAL tile_memory *tile, resize_shape shape, bool apart,
                      GLOBAL const int32_t *y_table, int64_t row_stride, int top, int rows)
{
    SAMPLER;
    const int own = thread_x();
    if (own < SLOTS) {
        const int y =
            apart ? y_table[top + min(own / TAPS, rows - 1)] + own % TAPS : y_table[top] + own;
        tile->inputs[own] = input_row(shape, row_stride, y);
    }
    const int row = THREADS - 1 - own;  // Other threads, so that both wait at once.
    if (row >= rows)
        return;
    const taps down = look_up(y_table, shape.dst_height, shape.taps_y, top + row);
    const int first = apart ? row * TAPS : down.first - y_table[top];
    tile->first_slots[row] = first;
    if (row == rows - 1)
        tile->slots = first + TAPS;
    FOR_EACH_TAP (s, tap) {
        tile->weights[row][tap] = weight_down(down, tap);
    }
}

// Has several rows' loads in flight. The last row stands in for missing ones, to leave no branch.
DEVICE void fill_slots(LOCAL tile_memory *tile, const column *in, bool by_words,
                       GLOBAL const uint8_t *image)
{
    enum {
        STEP = THREADS / COLUMNS
    };
    SAMPLER;
    const int at_once = READS_WORDS && !by_words ? 1 : TAPS * TOGETHER > 8 ? 2 : 4;
    const int slots = tile->slots, at = thread_x() % COLUMNS * TOGETHER;
    for (int first = thread_x() / COLUMNS; first < slots; first += at_once * STEP) {
        kept made[4][TOGETHER];
        UNROLL
        for (int k = 0; k < at_once; k++)
            pass_across(in, by_words, image + tile->inputs[min(first + k * STEP, slots - 1)],
                        made[k]);
        UNROLL
        for (int k = 0; k < at_once; k++) {
            FOR_EACH_SAMPLED_CHANNEL(s, c)
            {
                if (first + k * STEP < slots)
                    tile->sums[first + k * STEP][at + c] = made[k][c];
            }
        }
    }
}

typedef struct __attribute__((aligned(LANES * sizeof(element)))) chunk {
    element at[LANES];
} chunk;

// is_whole is a constant: the chunk lies inside the row, and can be stored at once in every row.
DEVICE void sum_column_down(LOCAL const tile_memory *tile, resize_shape shape, GLOBAL uint8_t *to,
                            int64_t row_stride, int own, int rows, int room, bool is_whole)
{
    enum {
        STEP = THREADS / CHUNKS
    };
    SAMPLER;
    for (int row = thread_x() / CHUNKS; row < rows; row += STEP, to += STEP * row_stride) {
        const int first = tile->first_slots[row];
        chunk out;
        FOR_EACH_LANE (lane) {
            kept sums[TAPS], weights[TAPS];
            FOR_EACH_TAP (s, tap) {
                sums[tap] = tile->sums[first + tap][own + lane * LANE_STEP];
                weights[tap] = tile->weights[row][tap];
            }
            out.at[lane] = pass_down(shape, sums, weights);
        }
        if (is_whole && LANE_STEP == 1) {
            *(GLOBAL chunk *)to = out;
            continue;
        }
        FOR_EACH_LANE (lane) {
            if (is_whole || lane * LANE_STEP < room)
                ((GLOBAL element *)to)[lane * LANE_STEP] = out.at[lane];
        }
    }
}

DEVICE void sum_tile_down(LOCAL const tile_memory *tile, resize_shape shape,
                          GLOBAL uint8_t *first_row, int64_t row_stride, int rows)
{
    const int own = thread_x() % CHUNKS * (LANE_STEP == 1 ? LANES : 1);
    const int start = group_x() * TILE_LENGTH + own;
    const int room = shape.dst_width * shape.channels - start;
    if (thread_x() >= THREADS / CHUNKS * CHUNKS || room <= 0)
        return;
    GLOBAL uint8_t *to = first_row + thread_x() / CHUNKS * row_stride + start * sizeof(element);
    const bool is_aligned = LANE_STEP > 1 || ((size_t)to | row_stride) % sizeof(chunk) == 0;
    if (is_aligned && room > (LANES - 1) * LANE_STEP)
        sum_column_down(tile, shape, to, row_stride, own, rows, room, true);
    else
        sum_column_down(tile, shape, to, row_stride, own, rows, room, false);
}

#endif
