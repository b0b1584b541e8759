// Resizing on the CPU, a row at a time. A thread sums across each input row that it needs once,
// into a ring of one row more than there are taps, and sums down from that ring.
#ifndef FOV_OPS_RESIZE_ROWS_H
#define FOV_OPS_RESIZE_ROWS_H

#include "core/isa.h"
#include "ops/resize/pieces.h"

struct row_maker;

// What the threads share.
typedef struct resize_tables {
    const resize_plan *plan;
    const struct row_maker *maker;
    fov_bytes x, y;
    row_pieces pieces;  // Has a count of 0 where the sums are made one at a time.
    bool streams;       // Rows are written past the caches, and the maker's fence must follow.
} resize_tables;

// What an output row is made of, in the order of adding.
typedef struct row_sources {
    const void **rows;
    float *weights;
    int y;
} row_sources;

// One thread's memory: a single block, which starts at `rows`.
typedef struct resize_ring {
    uint8_t *rows, *zeros, *copies[2];
    size_t stride;
    int64_t *held;  // Which input row each has, counted from 1 through the batch.
    row_sources sources;
} resize_ring;

typedef struct row_maker {
    int lanes;  // Of a vector, or 0 if shuffles are slow.
    // Writes row y of image `index`, and nothing past it.
    void (*make)(const resize_tables *tables, resize_ring *ring, int index, int y, uint8_t *out);
    void (*stream)(uint8_t *to, const uint8_t *from, int64_t bytes);
    void (*fence)(void);
} row_maker;

ISA_DECLARE(const row_maker, fov_row_maker);

// Each gives false if memory ran out, and is freed either way. The plan must outlast the tables.
bool fov_resize_tables_create(const resize_plan *plan, resize_tables *tables);
void fov_resize_tables_free(resize_tables *tables);
bool fov_resize_ring_create(const resize_tables *tables, resize_ring *ring);
void fov_resize_ring_free(resize_ring *ring);

// How many bands are worth making, if the result has this many bytes.
int fov_resize_bands(const resize_plan *plan, int64_t bytes);

#endif
