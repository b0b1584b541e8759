// How a kernel walks views of one shape with the widest accesses, whatever their offsets.
// plan.h plans the walk.
//
// A row is a head, a body of chunks, and a tail. A chunk is LANES units, each an element or a pixel
// as the kernel likes. The head is as long as it takes to align one view's chunks, the anchor's.
// Another view's chunk is loaded from the aligned pieces around it and shifted into place; head and
// tail are long enough to keep those pieces inside the row. Their units go one to a thread, in an
// extra column of groups.
#ifndef FOV_GPU_WALK_H
#define FOV_GPU_WALK_H

#include "gpu/dialect.h"

#define WALK_THREADS 256

typedef struct gpu_walk {
    int64_t width;  // In units. Packed images are one row.
    int32_t rows, batch;
    int32_t guard;        // Units that head and tail have at least: 0 if every view is aligned.
    int32_t body_groups;  // Columns of groups that take chunks.
} gpu_walk;

#if ON_GPU

#define FOR_EACH_WALK_ROW(walk, y)                                                                 \
    for (int64_t y = group_y() * threads_y() + thread_y(); y < (walk).rows;                        \
         y += groups_y() * threads_y())

// The widest access that divides a chunk.
#define PIECE_OF(bytes) ((bytes) % 16 == 0 ? 16 : (bytes) % 8 == 0 ? 8 : 4)

typedef struct row_body {
    int64_t first, chunks;
} row_body;

// Starts where the anchor's chunks are aligned, if any whole number of its units gets there.
DEVICE row_body body_of_row(gpu_walk walk, GLOBAL const uint8_t *anchor, int unit_bytes)
{
    const int piece = PIECE_OF(LANES * unit_bytes);
    const int even = (unit_bytes | piece) & -(unit_bytes | piece), odd = unit_bytes / even;
    const int missing = (int)(0 - (size_t)anchor) & (piece - 1);
    // An odd number's cube is its inverse, modulo 16.
    const int64_t first =
        walk.guard + (missing / even * (odd * odd * odd % 16) & (piece / even - 1));
    const int64_t room = walk.width - walk.guard - first;
    const row_body body = {first, room > 0 ? room / LANES : 0};
    return body;
}

// A thread has CHUNKS chunks in flight, which is what hides memory's latency.
DEVICE int64_t chunk_of_thread(int which)
{
    return ((int64_t)group_x() * CHUNKS + which) * threads_x() + thread_x();
}

// Runs what follows for each unit x outside the body that falls to this thread.
#define FOR_EACH_LONE_UNIT(walk, body, x)                                                          \
    for (int64_t lone = (int64_t)(group_x() - (walk).body_groups) * threads_x() + thread_x(), x;   \
         (x = lone < (body).first ? lone : lone + (body).chunks * LANES) < (walk).width;           \
         lone += (int64_t)(groups_x() - (walk).body_groups) * threads_x())

DEVICE void load_piece(uint32_t *words, GLOBAL const uint8_t *from, int piece)
{
    if (piece == 16) {
        const uint4 all = *(GLOBAL const uint4 *)from;
        words[0] = all.x, words[1] = all.y, words[2] = all.z, words[3] = all.w;
    } else if (piece == 8) {
        const uint2 all = *(GLOBAL const uint2 *)from;
        words[0] = all.x, words[1] = all.y;
    } else {
        words[0] = *(GLOBAL const uint32_t *)from;
    }
}

DEVICE void store_piece(GLOBAL uint8_t *to, const uint32_t *words, int piece)
{
    if (piece == 16) {
        uint4 all;
        all.x = words[0], all.y = words[1], all.z = words[2], all.w = words[3];
        *(GLOBAL uint4 *)to = all;
    } else if (piece == 8) {
        uint2 all;
        all.x = words[0], all.y = words[1];
        *(GLOBAL uint2 *)to = all;
    } else {
        *(GLOBAL uint32_t *)to = words[0];
    }
}

// Defines `name`, a chunk whose units are `unit` elements of `type`, in `at`. Loading is name_fetch
// and then name_align, so that all of a thread's fetches are under way before it waits for one.
#define CHUNK_TYPE(name, type, unit)                                                               \
    enum {                                                                                         \
        name##_BYTES = LANES * (unit) * sizeof(type),                                              \
        name##_PIECE = PIECE_OF(name##_BYTES)                                                      \
    };                                                                                             \
    typedef union name {                                                                           \
        type at[LANES * (unit)];                                                                   \
        uint32_t words[(name##_BYTES + name##_PIECE) / 4];                                         \
    } name;                                                                                        \
                                                                                                   \
    DEVICE void name##_fetch(name *chunk, GLOBAL const uint8_t *from)                              \
    {                                                                                              \
        const int skew = (int)(size_t)from & (name##_PIECE - 1);                                   \
        UNROLL                                                                                     \
        for (int i = 0; i <= name##_BYTES; i += name##_PIECE)                                      \
            if (i < name##_BYTES || skew)                                                          \
                load_piece(chunk->words + i / 4, from - skew + i, name##_PIECE);                   \
    }                                                                                              \
                                                                                                   \
    DEVICE void name##_align(name *chunk, GLOBAL const uint8_t *from)                              \
    {                                                                                              \
        const int skew = (int)(size_t)from & (name##_PIECE - 1);                                   \
        if (skew == 0)                                                                             \
            return;                                                                                \
        UNROLL                                                                                     \
        for (int by = name##_PIECE / 8; by > 0; by /= 2) {                                         \
            UNROLL                                                                                 \
            for (int i = 0; i < name##_BYTES / 4 + by; i++)                                        \
                chunk->words[i] = skew & 4 * by ? chunk->words[i + by] : chunk->words[i];          \
        }                                                                                          \
        UNROLL                                                                                     \
        for (int i = 0; i < name##_BYTES / 4 && sizeof(type) < 4; i++)                             \
            chunk->words[i] =                                                                      \
                (uint32_t)(((uint64_t)chunk->words[i + 1] << 32 | chunk->words[i]) >>              \
                           skew % 4 * 8);                                                          \
    }                                                                                              \
                                                                                                   \
    DEVICE void name##_store(const name *chunk, GLOBAL uint8_t *to)                                \
    {                                                                                              \
        if (((int)(size_t)to & (name##_PIECE - 1)) == 0) {                                         \
            UNROLL                                                                                 \
            for (int i = 0; i < name##_BYTES; i += name##_PIECE)                                   \
                store_piece(to + i, chunk->words + i / 4, name##_PIECE);                           \
        } else {                                                                                   \
            UNROLL                                                                                 \
            for (int i = 0; i < LANES * (unit); i++)                                               \
                ((GLOBAL type *)to)[i] = chunk->at[i];                                             \
        }                                                                                          \
    }

#endif
#endif
