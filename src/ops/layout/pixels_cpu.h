// What the CPU's moves share: moving pixels of any size, and sharing rows out among threads.
#ifndef FOV_OPS_LAYOUT_PIXELS_CPU_H
#define FOV_OPS_LAYOUT_PIXELS_CPU_H

#include "core/threads.h"
#include "ops/layout/layout.h"
#include "simd/bytes.h"
#include "simd/writer.h"

enum {
    PIECE = 16,
    WIDEST_PIXEL = FOV_MAX_CHANNELS * sizeof(double),
    GATHERED_BYTES = 2048,
    BUFFER_BYTES = GATHERED_BYTES + WIDEST_PIXEL + WRITER_SLACK,  // A strip is at least a pixel.
};

typedef vi any_vi __attribute__((aligned(1), may_alias));

// A vector with these bytes in each piece.
static inline vi in_every_piece(const uint8_t bytes[PIECE])
{
    return vi_load_pieces(bytes, (const int32_t[PIECES]){0});
}

// A pixel is moves of `unit` bytes, of which the last may overlap the one before.
INLINE void move_pixels_by(size_t unit, bool is_pixel, uint8_t *to, int64_t to_step,
                           const uint8_t *from, int64_t from_step, int64_t count, size_t size)
{
    for (int64_t i = 0; i < count; i++) {
        uint8_t *const out = to + i * to_step;
        const uint8_t *const in = from + i * from_step;
        memcpy(out, in, unit);
        for (size_t at = unit; unit == PIECE && at + unit < size; at += unit)
            memcpy(out + at, in + at, unit);
        if (!is_pixel)
            memcpy(out + size - unit, in + size - unit, unit);
    }
}

// One at a time, for ends and for pixels that are as wide as a piece.
static inline void move_pixels(uint8_t *to, int64_t to_step, const uint8_t *from, int64_t from_step,
                               int64_t count, int64_t size)
{
#define MOVE_BY(unit, is_pixel)                                                                    \
    move_pixels_by(unit, is_pixel, to, to_step, from, from_step, count, (size_t)size)
    switch (size) {
    case 1: MOVE_BY(1, true); break;
    case 2: MOVE_BY(2, true); break;
    case 3: MOVE_BY(2, false); break;
    case 4: MOVE_BY(4, true); break;
    case 5 ... 7: MOVE_BY(4, false); break;
    case 8: MOVE_BY(8, true); break;
    case 9 ... 15: MOVE_BY(8, false); break;
    default: MOVE_BY(PIECE, false); break;
    }
}

// Makes one row of an image, through the writer or not.
typedef void row_maker(const void *context, int index, int y, line_writer *writer);

typedef struct rows_job {
    const fov_image *dst;
    row_maker *make;
    const void *context;
    int tasks;
    bool streams;
} rows_job;

static inline void make_rows(void *context, int task)
{
    const rows_job *job = context;
    const int64_t height = job->dst->height, rows = height * job->dst->batch;
    const int64_t first = fov_part_start(rows, job->tasks, task);
    _Alignas(LINE_BYTES) uint8_t buffer[BUFFER_BYTES];
    line_writer writer = {buffer, job->streams, GATHERED_BYTES};
    int index = (int)(first / height), y = (int)(first % height);
    for (int64_t left = fov_part_start(rows, job->tasks, task + 1) - first; left > 0; left--) {
        uint8_t *row = fov_row(job->dst, index, y);
        writer_seek_row(&writer, row, job->dst);
        job->make(job->context, index, y, &writer);
        if (++y == height)
            y = 0, index++;
    }
    writer_finish(&writer);
}

// `bytes` is all that the work reads and writes.
static inline void make_all_rows(const fov_image *dst, int64_t bytes, row_maker *make,
                                 const void *context)
{
    const int64_t rows = (int64_t)dst->height * dst->batch;
    const int tasks = (int)MIN_OF(fov_parallel_tasks(bytes + rows * BYTES_A_START), rows);
    fov_parallel_for(tasks, make_rows,
                     &(rows_job){dst, make, context, tasks, fov_streaming_pays(dst, bytes)});
}

#endif
