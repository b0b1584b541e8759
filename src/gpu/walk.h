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

#include "gpu/words.h"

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

// A kernel that is told when the guard is 0 does without all shifting.
#ifndef SKEWED
#define SKEWED 1
#endif

DEVICE int skew_of(GLOBAL const uint8_t *address, int piece)
{
    return SKEWED ? (int)(size_t)address & (piece - 1) : 0;
}

typedef struct row_body {
    int64_t first, chunks;
} row_body;

// Starts where the anchor's chunks are aligned, if any whole number of its units gets there.
DEVICE row_body body_of_row(gpu_walk walk, GLOBAL const uint8_t *anchor, int unit_bytes)
{
    const int piece = PIECE_OF(LANES * unit_bytes);
    const int even = (unit_bytes | piece) & -(unit_bytes | piece), odd = unit_bytes / even;
    const int missing = (piece - skew_of(anchor, piece)) % piece;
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
    return (int64_t)group_x() * (CHUNKS * threads_x()) + thread_x() + which * threads_x();
}

// Runs what follows for each unit x outside the body that falls to this thread.
#define FOR_EACH_LONE_UNIT(walk, body, x)                                                          \
    for (int64_t lone = (int64_t)(group_x() - (walk).body_groups) * threads_x() + thread_x(), x;   \
         (x = lone < (body).first ? lone : lone + (body).chunks * LANES) < (walk).width;           \
         lone += (int64_t)(groups_x() - (walk).body_groups) * threads_x())

// Moves `count` words down by some if that is wanted. Whether it is possible is a constant.
DEVICE void drop_words(uint32_t *words, int count, int by, bool possible, bool wanted)
{
    UNROLL
    for (int i = 0; possible && i < count; i++) {
        // A `?:` on the two elements would index their array at run time.
        const uint32_t stays = words[i], moves = words[i + by];
        words[i] = wanted ? moves : stays;
    }
}

// Defines `name`, a chunk to be read whose units are `unit` elements of `type`. Loading is
// name_fetch and then name_align, so that all of a thread's fetches are under way before it waits.
#define CHUNK_TYPE(name, type, unit)                                                               \
    enum {                                                                                         \
        name##_BYTES = LANES * (unit) * sizeof(type),                                              \
        name##_PIECE = PIECE_OF(name##_BYTES)                                                      \
    };                                                                                             \
    typedef struct name {                                                                          \
        uint32_t words[(name##_BYTES + name##_PIECE) / 4];                                         \
    } name;                                                                                        \
                                                                                                   \
    DEVICE void name##_fetch(name *chunk, GLOBAL const uint8_t *from)                              \
    {                                                                                              \
        const int skew = skew_of(from, name##_PIECE);                                              \
        UNROLL                                                                                     \
        for (int i = 0; i < name##_BYTES; i += name##_PIECE)                                       \
            load_piece(chunk->words + i / 4, from - skew + i, name##_PIECE);                       \
        UNROLL                                                                                     \
        for (int i = 0; i < name##_PIECE / 4; i++)                                                 \
            chunk->words[name##_BYTES / 4 + i] = 0;                                                \
        if (skew)                                                                                  \
            load_piece(chunk->words + name##_BYTES / 4, from - skew + name##_BYTES, name##_PIECE); \
    }                                                                                              \
                                                                                                   \
    DEVICE void name##_align(name *chunk, GLOBAL const uint8_t *from)                              \
    {                                                                                              \
        const int skew = skew_of(from, name##_PIECE);                                              \
        drop_words(chunk->words, name##_BYTES / 4 + 2, 2, name##_PIECE > 8, skew & 8);             \
        drop_words(chunk->words, name##_BYTES / 4 + 1, 1, name##_PIECE > 4, skew & 4);             \
        UNROLL                                                                                     \
        for (int i = 0; SKEWED && sizeof(type) < 4 && i < name##_BYTES / 4; i++)                   \
            chunk->words[i] =                                                                      \
                (uint32_t)(((uint64_t)chunk->words[i + 1] << 32 | chunk->words[i]) >>              \
                           skew % 4 * 8);                                                          \
    }

// Stores a chunk's words, whose elements have `size` bytes. If it `trades`, the rest is as for
// store_pieces.
DEVICE void store_chunk(GLOBAL uint8_t *to, const uint32_t *words, int bytes, int size, bool trades,
                        int64_t left, LOCAL uint8_t *room)
{
    if (skew_of(to, PIECE_OF(bytes)) == 0) {
        if (trades)
            store_pieces(to, words, bytes, PIECE_OF(bytes), left, room);
        else
            store_own_pieces(to, words, bytes, PIECE_OF(bytes));
        return;
    }
    UNROLL
    for (int i = 0; i < bytes / min(size, 4); i++) {
        if (size == 1)
            to[i] = ELEMENT_OF(DEPTH_U8, words, i);
        else if (size == 2)
            ((GLOBAL uint16_t *)to)[i] = ELEMENT_OF(DEPTH_U16, words, i);
        else
            ((GLOBAL uint32_t *)to)[i] = words[i];
    }
}

#endif
#endif
