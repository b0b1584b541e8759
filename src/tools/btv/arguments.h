// What the host hands to BTV-L1's steps and stages.
#ifndef FOV_TOOLS_BTV_ARGUMENTS_H
#define FOV_TOOLS_BTV_ARGUMENTS_H

#include "tools/stage/plane.h"

#define BTV_MAX_SIZE 31  // Of the prior's kernel and of the blur.

typedef struct btv_prior {
    int32_t reach;
    float powers[BTV_MAX_SIZE];  // Of alpha.
} btv_prior;

enum {
    STEP_POSITIONS,
    STEP_ZEROS,
    STEP_SIGN,
    STEP_GRADIENT
};

// One public step. Sizes are the output's, and its rows have `length` elements.
typedef struct btv_step {
    gpu_view a, b, dst;
    int32_t kind;
    int32_t length, height, batch, channels, scale;
    btv_prior prior;
} btv_step;

// A place is a pixel of the estimate, as row * PLACE_ROW + column. Outside it, the row is the one
// below the last, where everything is zero.
#define PLACE_ROW 32768

DEVICE int row_of_place(int place)
{
    return (int)((uint32_t)place / PLACE_ROW);
}

DEVICE int column_of_place(int place)
{
    return place & (PLACE_ROW - 1);
}

// The solver's planes. "Small" is a frame's size and "large" the estimate's.
typedef struct btv_planes {
    plane frames;  // Small: the ring, by slot and channel.
    plane map;     // Large, in pairs: the motion that is being turned into places.
    // Large, by window frame: where its pixels lie in the estimate, and the reverse. The CPU keeps
    // only the first place of each run, and its length in a byte.
    plane sample_places, sample_lengths, return_places, return_lengths;
    plane places, lengths;  // The layer of those that is being written.
    plane signs;            // Small: by window frame and channel.
    plane corrections;      // Large across and small down: the signs, spread along their rows.
    plane estimate, next;   // Large: by channel.
    // For each large column or row, the first small one that spreads to it, and on the lines below
    // that the weights of `terms` of them.
    plane column_spread, row_spread;

    int32_t width, height, channels, scale;  // Of a frame.
    int32_t ring_size, first_slot, window_size;
    int32_t blur_size, terms;
    float tau, lambda;
    float blur[BTV_MAX_SIZE];
    btv_prior prior;
} btv_planes;

#endif
