// The host's ways into a window's planes.
#ifndef FOV_TOOLS_SUPERRES_PLANES_H
#define FOV_TOOLS_SUPERRES_PLANES_H

#include "tools/stage/plane_image.h"
#include "tools/superres/window.h"

static inline stage_domain frames_of(const window *w, int count)
{
    return (stage_domain){w->width, w->height, count};
}

static inline stage_domain canvas_of(const window *w)
{
    return (stage_domain){w->canvas_width, w->canvas_height, 1};
}

static inline fov_image frame_view(const stage_runner *runner, const window *w, plane of, int layer)
{
    return plane_image(runner, of, layer, frames_of(w, 1), 1);
}

// Fills `widened` from the frame in hand, and so spoils a round's weights.
static inline void widen_frame(stage_runner *runner, const window *w)
{
    const stage_domain wide = {w->canvas_width, w->height, 1};
    RUN_STAGE(runner, widen, wide, w);
}

// By bicubic, from a plane at the frames' size to one on the canvas. It spoils the weights too.
static inline void enlarge_plane(stage_runner *runner, window w, plane from, plane to)
{
    w.luma = from;
    w.estimate = to;
    w.pixels.channels = 1;
    widen_frame(runner, &w);
    RUN_STAGE(runner, start_estimate, canvas_of(&w), &w);
}

#endif
