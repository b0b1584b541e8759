// Walking views of one shape in chunks, which move with the widest accesses that each view allows.
// plan.h plans the walk. A chunk is LANES units, each an element or a pixel as the kernel likes.
// Where a chunk hangs over the start or end of a row, the units that exist move one at a time.
#ifndef FOV_GPU_SPAN_H
#define FOV_GPU_SPAN_H

#include "gpu/dialect.h"

#define SPAN_THREADS 256
#define SPAN_ROWS 4  // Chunks a thread has in flight, which is what hides memory's latency.

typedef struct gpu_span {
    int64_t width;       // Units in a row.
    int64_t last_width;  // In the last row: a packed image is cut into rows that suit the launch.
    int32_t rows, batch;
    int32_t overhang;  // Units by which a row's first chunk starts early, to align the others.
    int32_t padding;
} gpu_span;

typedef struct span_view {
    gpu_view view;
    int32_t access;  // Every whole chunk's address is a multiple of this: 1 to 16 bytes.
    int32_t padding;
} span_view;

#if ON_GPU

// Runs what follows for each tile of an image that falls to this thread. A tile is one chunk in
// each of SPAN_ROWS rows from y.
#define FOR_EACH_SPAN_TILE(span, y)                                                                \
    for (int64_t y = (group_y() * threads_y() + thread_y()) * SPAN_ROWS; y < (span).rows;          \
         y += groups_y() * threads_y() * SPAN_ROWS)

// This thread's chunk in a row. It starts at unit x, and its lanes from `first` to `end` exist.
typedef struct span_chunk {
    int64_t x;
    int index, y, first, end;
} span_chunk;

DEVICE span_chunk chunk_in_row(gpu_span span, int index, int64_t y)
{
    span_chunk chunk;
    chunk.x = ((int64_t)group_x() * threads_x() + thread_x()) * LANES - span.overhang;
    chunk.index = index;
    chunk.y = (int)y;
    const int64_t left = (y == span.rows - 1 ? span.last_width : span.width) - chunk.x;
    chunk.first = chunk.x < 0 ? span.overhang : 0;
    chunk.end = y >= span.rows || left < 0 ? 0 : left < LANES ? (int)left : LANES;
    return chunk;
}

// Defines name_chunk, with the elements in `at`, and name_load and name_store to move one.
// A unit is `unit` elements of `type`. Lanes that do not exist load as zero.
#define CHUNK_TYPE(name, type, unit)                                                               \
    typedef union name##_chunk {                                                                   \
        type at[LANES * (unit)];                                                                   \
        uint32_t by4[LANES * (unit) * sizeof(type) / 4];                                           \
        uint2 by8[(LANES * (unit) * sizeof(type) + 7) / 8];                                        \
        uint4 by16[(LANES * (unit) * sizeof(type) + 15) / 16];                                     \
    } name##_chunk;                                                                                \
                                                                                                   \
    DEVICE name##_chunk name##_load(GLOBAL const uint8_t *buffer, span_view in, span_chunk where)  \
    {                                                                                              \
        name##_chunk chunk;                                                                        \
        UNROLL                                                                                     \
        for (int i = 0; i < (int)sizeof chunk.by4 / 4; i++)                                        \
            chunk.by4[i] = 0;                                                                      \
        MOVE_CHUNK(LOAD_PIECE, type, unit, buffer, in, where)                                      \
        return chunk;                                                                              \
    }                                                                                              \
                                                                                                   \
    DEVICE void name##_store(GLOBAL uint8_t *buffer, span_view out, span_chunk where,              \
                             name##_chunk chunk)                                                   \
    {                                                                                              \
        MOVE_CHUNK(STORE_PIECE, type, unit, buffer, out, where)                                    \
    }

#define LOAD_PIECE(piece, pointer) piece = *(pointer)
#define STORE_PIECE(piece, pointer) *(pointer) = piece

#define MOVE_PIECES(MOVE, field, piece_type)                                                       \
    UNROLL                                                                                         \
    for (int i = 0; i < (int)(sizeof chunk.at / sizeof(piece_type)); i++)                          \
    MOVE(chunk.field[i], (GLOBAL piece_type *)(buffer + start) + i)

// All threads take the same branch but those at the ends of a row. Making `access` a define
// instead would cost a compilation for every new offset and stride.
#define MOVE_CHUNK(MOVE, type, unit, buffer, side, where)                                          \
    const int64_t start = row_offset((side).view, (where).index, (where).y) +                      \
                          (where).x * (int64_t)((unit) * sizeof(type));                            \
    const int access = (where).first == 0 && (where).end == LANES ? (side).access : 0;             \
    if (sizeof chunk.at % 16 == 0 && access >= 16) {                                               \
        MOVE_PIECES(MOVE, by16, uint4);                                                            \
    } else if (sizeof chunk.at % 8 == 0 && access >= 8) {                                          \
        MOVE_PIECES(MOVE, by8, uint2);                                                             \
    } else if (access >= 4) {                                                                      \
        MOVE_PIECES(MOVE, by4, uint32_t);                                                          \
    } else {                                                                                       \
        UNROLL                                                                                     \
        for (int i = 0; i < LANES * (unit); i++)                                                   \
            if (i / (unit) >= (where).first && i / (unit) < (where).end)                           \
                MOVE(chunk.at[i], (GLOBAL type *)(buffer + start) + i);                            \
    }

#endif
#endif
