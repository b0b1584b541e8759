// How the CPU sums across a row without gathering. The row's outputs are cut into pieces: as many
// as fit in a piece and find their first taps within one window of input. A load and a shuffle
// then line a piece's taps up, and the same shuffle, further along, lines up each later tap.
// That one scheme serves every scale and channel count.
//
// Bytes can be shuffled only within 16, so that is the size of their pieces and windows. Words can
// cross a whole vector, so a piece of them is one vector, and its window is one or two. Pixels of
// three floats or more are still summed as bytes are, but for the widest vectors.
#ifndef FOV_OPS_RESIZE_PIECES_H
#define FOV_OPS_RESIZE_PIECES_H

#include "ops/resize/resize.h"

#define PICK_ZERO 0x80U

enum {
    PIECE_BYTES = 16,
    PIECE_LANES = 4,
    WIDEST_VECTOR = 64,
};

// Outputs are 32-bit lanes: of floats, of words to be picked, or for fixed point of two taps at a
// time, 16 bits each. Pixels that are not whole words are picked as single bytes.
typedef struct row_pieces {
    int count;  // Fills whole vectors.
    bool of_words;
    bool two_vectors;    // In a window of words.
    bool all_full;       // So the pieces' outputs lie end to end.
    bool pairs_steps;    // A window serves two steps.
    int32_t *from, *to;  // Each piece's place in the input row and the output row, in bytes.
    int32_t *lanes;      // For each vector: its picks, and then each step's weights.
    int steps, step_bytes;

    // Pieces from inner_first to inner_end read only inside the input row. The others need a copy
    // with margins, of its bytes before head_end and from tail_start on.
    int inner_first, inner_end;
    int pixel_bytes, row_bytes, head_end, tail_start;
    int left_pixels, right_pixels;  // In the margins.
} row_pieces;

// For vectors of this many lanes. Rows that METHOD_FLOAT reads are of f32, whatever the image's
// depth. False if memory ran out.
bool fov_pieces_plan(const resize_plan *plan, const fov_bytes *x_table, int lanes,
                     row_pieces *pieces);
void fov_pieces_free(row_pieces *pieces);

#endif
