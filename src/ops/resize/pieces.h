// How the CPU sums across a row without gathering. The row's outputs are cut into pieces: as many
// as fit in 16 bytes and find their first taps within 16 bytes of input. A load and a byte shuffle
// then line a piece's taps up, and the same shuffle, further along, lines up each later tap.
// That one scheme serves every scale and channel count.
#ifndef FOV_OPS_RESIZE_PIECES_H
#define FOV_OPS_RESIZE_PIECES_H

#include "ops/resize/resize.h"

#define PICK_ZERO 0x80U

enum {
    PIECE_BYTES = 16,
    PIECE_LANES = 4,
    PIECE_GROUP = 4,  // Counts of pieces are multiples of this, which fills any vector.
};

// METHOD_PICK's outputs are single bytes. The others' are 32-bit lanes: of floats, or for fixed
// point of two taps at a time, 16 bits each.
typedef struct row_pieces {
    int count;
    bool all_full;       // So the pieces' outputs lie end to end.
    int32_t *from, *to;  // Each piece's place in the input row and the output row, in bytes.
    int32_t *picks;      // PIECE_LANES a piece.
    int32_t *weights;    // For each step, PIECE_LANES a piece.
    int steps, step_bytes;

    // Pieces from inner_first to inner_end read only inside the input row. The others need a copy
    // with margins, of its bytes before head_end and from tail_start on.
    int inner_first, inner_end;
    int pixel_bytes, row_bytes, head_end, tail_start;
    int left_pixels, right_pixels;  // In the margins.
} row_pieces;

// Rows that METHOD_FLOAT reads are of f32, whatever the image's depth.
fov_status fov_pieces_plan(const resize_plan *plan, const fov_bytes *x_table, row_pieces *pieces);
void fov_pieces_free(row_pieces *pieces);

#endif
