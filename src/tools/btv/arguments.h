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

// The solver's planes. "Small" is a frame's size and "large" the estimate's. A place is the offset
// in bytes of a pixel of a large plane, or of the zeros below that plane if the pixel is outside.
typedef struct btv_planes {
    plane frames;          // Small: the ring, by slot and channel.
    plane map;             // Large, in pairs: the motion that is being turned into places.
    plane sample_places;   // Small across and large down: by window frame and by tap across.
    plane return_places;   // Large: by window frame.
    plane signs;           // Small: by window frame and channel.
    plane corrections;     // Large: the signs, spread by the blur's transpose.
    plane estimate, next;  // Large: by channel.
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
