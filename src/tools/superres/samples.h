// Where the pixels of a window's frames lie on the canvas.
#ifndef FOV_TOOLS_SUPERRES_SAMPLES_H
#define FOV_TOOLS_SUPERRES_SAMPLES_H

#include "tools/stage/define.h"
#include "tools/superres/window.h"

// Motion is stored as two 16-bit numbers, to 1/128 of a pixel. A frame that has moved further than
// they reach is misplaced, and so loses its confidence.
#define MOTION_UNIT 128.0F
#define MOST_MOTION 255.0F

typedef struct motion {
    vf u, v;
} motion;

DEVICE motion unpack_motion(vf packed)
{
    const vi bits = vi_from_bits(packed);
    const motion found = {vf_from_int(((bits & 0xffff) ^ 0x8000) - 0x8000) * (1 / MOTION_UNIT),
                          vf_from_int(bits >> 16) * (1 / MOTION_UNIT)};
    return found;
}

DEVICE vf pack_motion(vf u, vf v)
{
    const vi low = vi_round(vf_clamp(u, -MOST_MOTION, MOST_MOTION) * MOTION_UNIT);
    const vi high = vi_round(vf_clamp(v, -MOST_MOTION, MOST_MOTION) * MOTION_UNIT);
    return vf_from_bits((low & 0xffff) | high * 0x10000);
}

// The pair that leads from a neighbour towards the frame in hand.
DEVICE int inward_pair(const window *w, int neighbour)
{
    const int pair = w->pair + (neighbour < w->earlier ? -neighbour : 1 + neighbour - w->earlier);
    return pair < 0 ? pair + w->pairs : pair < w->pairs ? pair : pair - w->pairs;
}

// The layer of adjacent_motion and roughness that does.
DEVICE int inward_layer(const window *w, int neighbour)
{
    return 2 * inward_pair(w, neighbour) + (neighbour < w->earlier);
}

// A mask of the lanes that are pixels, and that the motion leaves inside the frame.
DEVICE vi stays_inside(const window *w, site at, motion moved)
{
    const vf x = columns_of(at) + moved.u, y = (float)at.y + moved.v;
    return (vi_count_from(at.x) < w->width) & (x >= -0.5F) & (x <= (float)w->width - 0.5F) &
           (y >= -0.5F) & (y <= (float)w->height - 0.5F);
}

DEVICE cell cell_on_canvas(const window *w, site at, motion moved)
{
    const float scale = (float)w->scale;
    return cell_at((columns_of(at) + moved.u) * scale + w->origin,
                   ((float)at.y + moved.v) * scale + w->origin, w->canvas_width, w->canvas_height);
}

#endif
