// The frames around the one being enlarged, and all that is derived from them: the arguments of the
// super-resolver's stages.
#ifndef FOV_TOOLS_SUPERRES_WINDOW_H
#define FOV_TOOLS_SUPERRES_WINDOW_H

#include "tools/stage/picture.h"

#define NOISE_BINS 128
#define NOISE_SPACING 4  // Between the samples from which noise is measured.

typedef struct window {
    // At the frames' size, with a layer for each slot of a ring of frames.
    plane luma, colour;
    // Two layers a slot: towards the frame before, and the frame after.
    plane adjacent_motion, roughness;
    plane flow_u, flow_v;

    // At the frames' size, with a layer for each neighbour: the earlier ones, nearest first, and
    // then the later ones.
    plane motion, next_motion;  // To the frame being enlarged.
    plane confidence, misfit;
    plane leniency;  // One layer: 1 where motion is smooth, and 0 where it is ragged.

    // At the result's width and the frames' height: luma, then each channel's difference from it.
    plane widened;

    // On the canvas: the result and a margin.
    plane estimate, previous_estimate;
    plane seen;                 // The estimate through the camera's blur.
    plane mass, links, target;  // The stencil and its right-hand side, in fixed point.
    plane smoothness, step_size;

    plane noise_counts, prior_weight;  // NOISE_BINS elements, and one.

    picture pixels;
    int32_t width, height;  // Of a frame.
    int32_t canvas_width, canvas_height, margin;
    int32_t scale;
    float origin;  // Where a frame's first pixel lies on the canvas, in x and y.

    int32_t slots, slot;  // In the ring, and of the frame in hand.
    int32_t earlier, neighbours;
    int32_t distance;  // In frames, of the neighbours whose motion is being chained.
    int32_t bands;     // Of the canvas, for the CPU's threads.

    float clean_prior_weight;  // For footage without noise.
    float tolerance;           // Scales the misfit that this round allows.
    float momentum, step_length;
} window;

#endif
