// The frames around the one being enlarged, and all that is derived from them: the arguments of the
// super-resolver's stages.
#ifndef FOV_TOOLS_SUPERRES_WINDOW_H
#define FOV_TOOLS_SUPERRES_WINDOW_H

#include "tools/stage/picture.h"

typedef struct region {
    int32_t left, top, width, height;
} region;

typedef struct window {
    // At the frames' size, with a layer for each slot of a ring: the frame in hand and later ones.
    plane luma, colour;

    // At the frames' size, for each pair of adjacent frames in a second ring that spans the window.
    plane adjacent_motion, roughness;  // Two layers a pair: backwards in time, and forwards.
    plane change;                      // Pixel by pixel, less the change in brightness.

    // Of the newest pair.
    plane flow_u, flow_v;
    plane gap, drift;  // In brightness: pixel by pixel, and blurred.

    // At the frames' size, with a layer for each neighbour: the earlier ones, nearest first, and
    // then the later ones.
    plane levelled;             // Luma at the brightness of the frame in hand.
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

    // For the survey: a layer for each slot, and one for each frame of a probe.
    plane spots, findings;

    picture pixels;
    int32_t width, height;  // Of a frame.
    int32_t canvas_width, canvas_height, margin;
    int32_t scale;
    float origin;  // Where a frame's first pixel lies on the canvas, in x and y.

    int32_t slots, slot;  // In the ring, and of the frame in hand.
    int32_t pairs, pair;  // In their ring, and of the frame in hand with the one before.
    int32_t earlier, neighbours;
    int32_t distance;  // In frames, of the neighbours whose motion is being chained.
    int32_t bands;     // Of the canvas, for the CPU's threads.

    // Only in a probe.
    region content;    // What lies within the bars.
    uint32_t repeats;  // A bit for each neighbour that shows nothing new.

    float prior_weight;
    float tolerance;  // Scales the misfit that this round allows.
    float detail;     // How much of the estimate's departure from bicubic the result keeps.
    float momentum, step_length;
} window;

DEVICE plane own_luma(const window *w)
{
    return layer_of(w->luma, w->slot);
}

DEVICE int slot_before(const window *w)
{
    return (w->slot ? w->slot : w->slots) - 1;
}

#endif
