#include "tools/superres/exposure.h"

#include "tools/stage/plane_image.h"

#include <foveal/filter.h>
#include <foveal/pointwise.h>
#include <foveal/warp.h>

#define MOST_DRIFT 16.0   // Grey levels a frame. A greater gap is more likely wrong motion.
#define DRIFT_SIGMA 12.0  // Pixels. Aliasing averages out over these, and light can still vary.
#define DRIFT_SIDE 61
#define LEAST_DRIFT 0.25  // Grey levels. Errors of the motion leave this much in steady light.

exposure fov_exposure_plan(stage_runner *runner, const window *w)
{
    exposure e;
    e.change = fov_stage_layers(runner, w->width, w->height, w->slots);
    e.levelled = fov_stage_layers(runner, w->width, w->height, w->slots);
    return e;
}

static fov_image view(const stage_runner *runner, const window *w, plane of, int layer)
{
    return plane_image(runner, of, layer, (stage_domain){w->width, w->height, 1}, 1);
}

// Of the frame this many after the one in hand.
static fov_image in_ring(const stage_runner *runner, const window *w, plane ring, int later)
{
    return view(runner, w, ring, (w->slot + later + w->slots) % w->slots);
}

static fov_status follow(const exposure *e, const stage_runner *runner, const window *w)
{
    fov_queue *queue = runner->queue;
    const fov_image now = in_ring(runner, w, w->luma, 0), before = in_ring(runner, w, w->luma, -1);
    const fov_image u = view(runner, w, w->flow_u, 0), v = view(runner, w, w->flow_v, 0);
    // Between results, these planes are free.
    const fov_image gap = view(runner, w, e->levelled, 0), drift = view(runner, w, e->levelled, 1);
    const fov_image change = in_ring(runner, w, e->change, 0);
    TRY(fov_remap(queue, &before, &u, &v, &gap,
                  FOV_PARAMS(fov_remap_params, .interpolation = FOV_INTER_LINEAR,
                             .border = FOV_BORDER_REPLICATE, .relative = true)));
    TRY(fov_subtract(queue, &now, &gap, &gap, NULL));
    TRY(fov_min(queue, &gap, FOV_SCALAR(MOST_DRIFT), &gap, NULL));
    TRY(fov_max(queue, &gap, FOV_SCALAR(-MOST_DRIFT), &gap, NULL));
    TRY(fov_gaussian_blur(queue, &gap, DRIFT_SIDE, DRIFT_SIDE, DRIFT_SIGMA, DRIFT_SIGMA, &drift,
                          NULL));
    TRY(fov_subtract(queue, &now, &before, &change, NULL));
    TRY(fov_threshold_tozero(queue, &drift, LEAST_DRIFT, &gap, NULL));
    TRY(fov_subtract(queue, &change, &gap, &change, NULL));
    TRY(fov_threshold_tozero_inv(queue, &drift, -LEAST_DRIFT, &gap, NULL));
    return fov_subtract(queue, &change, &gap, &change, NULL);
}

void fov_exposure_follow(const exposure *e, stage_runner *runner, const window *w)
{
    if (runner->status == FOV_OK)
        runner->status = follow(e, runner, w);
}

static fov_status level(const exposure *e, const stage_runner *runner, const window *w)
{
    fov_queue *queue = runner->queue;
    const fov_image own = in_ring(runner, w, w->luma, 0), kept = in_ring(runner, w, e->levelled, 0);
    TRY(fov_copy(queue, &own, &kept));
    for (int i = 0; i < w->neighbours; i++) {
        const bool is_earlier = i < w->earlier;
        const int frame = is_earlier ? -1 - i : 1 + i - w->earlier;
        const fov_image inner = in_ring(runner, w, e->levelled, is_earlier ? frame + 1 : frame - 1);
        const fov_image change = in_ring(runner, w, e->change, frame + is_earlier);
        const fov_image outer = in_ring(runner, w, e->levelled, frame);
        TRY((is_earlier ? fov_subtract : fov_add)(queue, &inner, &change, &outer, NULL));
    }
    return FOV_OK;
}

void fov_exposure_level(const exposure *e, stage_runner *runner, window *w)
{
    if (runner->status == FOV_OK)
        runner->status = level(e, runner, w);
    w->luma = e->levelled;
}
