// Finds the image that, blurred by the camera and moved to each frame, best explains them all.
// docs/super-resolution.md gives the method. Only the survey waits for a GPU.
#include "tools/superres/restorer.h"

#include "tools/superres/camera.h"
#include "tools/superres/planes.h"

#include <foveal/filter.h>

#include <stdlib.h>

#define FIRST_ROUND_TOLERANCE 1.5F  // Bicubic explains no frame well.
#define PROBE_ROUNDS 2              // After these, what misfit remains is noise.
#define BANDS_PER_THREAD 2
#define DRIFT_SIGMA 12.0  // Pixels. Aliasing averages out over these, and light can still vary.
#define DRIFT_SIDE 61

static void plan_frames(restorer *r)
{
    stage_runner *runner = &r->runner;
    window *w = &r->planes;
    const int width = w->width, height = w->height, neighbours = 2 * r->settings.radius;
    fov_flow_plan(&r->flow, runner, width, height, 2, r->settings.flow_passes);
    w->flow_u = r->flow.levels[0].u;
    w->flow_v = r->flow.levels[0].v;
    w->luma = fov_stage_layers(runner, width, height, w->slots);
    w->colour = fov_stage_layers(runner, width, height, w->pixels.channels > 1 ? w->slots : 0);
    w->adjacent_motion = fov_stage_layers(runner, width, height, 2 * w->pairs);
    w->roughness = fov_stage_layers(runner, width, height, 2 * w->pairs);
    w->change = fov_stage_layers(runner, width, height, w->pairs);
    w->levelled = fov_stage_layers(runner, width, height, neighbours);
    // Frames come in between results, when these layers are free.
    w->gap = layer_of(w->levelled, 0);
    w->drift = layer_of(w->levelled, 1);
    w->motion = fov_stage_layers(runner, width, height, neighbours);
    // Motion is refined just before the misfit is measured anew, so they share their planes.
    w->misfit = w->next_motion = fov_stage_layers(runner, width, height, neighbours);
    w->confidence = fov_stage_layers(runner, width, height, neighbours);
    w->leniency = fov_stage_plane(runner, width, height);
}

static void plan_canvas(restorer *r)
{
    window *w = &r->planes;
    // Samples lie up to 2 pixels outside the result, and the blur of none may meet the edge.
    w->margin = fov_camera_radius(&r->settings) + 3;
    w->origin = (float)w->margin + r->settings.phase;
    w->canvas_width = ROUND_UP(w->width * w->scale + 2 * w->margin, PLANE_ALIGNMENT);
    w->canvas_height = w->height * w->scale + 2 * w->margin;

    w->estimate = fov_stage_plane(&r->runner, w->canvas_width, w->canvas_height);
    w->previous_estimate = fov_stage_plane(&r->runner, w->canvas_width, w->canvas_height);
    // Frames are widened before the first round and after the last, and the estimate is seen before
    // a round's weights are frozen. So both share the weights' planes.
    plane *const weights[] = {&w->mass, &w->links, &w->target, &w->smoothness, &w->step_size};
    w->widened = fov_stage_layers(&r->runner, w->canvas_width, w->canvas_height, COUNT_OF(weights));
    for (int i = 0; i < COUNT_OF(weights); i++)
        *weights[i] = layer_of(w->widened, i);
    w->seen = w->step_size;
}

// The solver diverges if it underestimates the hold. The magnitudes of the camera's taps bound it
// among other samples; one that stands alone needs their sum as a factor on top.
static stage_taps reach_of(stage_taps camera, bool samples_stand_alone)
{
    float sum = 0;
    for (int i = -camera.radius; i <= camera.radius; i++)
        sum += fabsf(camera.at[abs(i)]);
    for (int i = 0; i <= camera.radius; i++)
        camera.at[i] = fabsf(camera.at[i]) * (samples_stand_alone ? sum : 1);
    return camera;
}

fov_status fov_restorer_open(restorer *r, fov_queue *queue, const superres_settings *settings,
                             const fov_image *frame, int spare)
{
    *r = (restorer){.settings = *settings, .runner = {queue}};
    r->planes = (window){.pixels.channels = frame->channels,
                         .width = frame->width,
                         .height = frame->height,
                         .scale = settings->scale,
                         .slots = settings->radius + 1 + spare,
                         .pairs = 2 * settings->radius + spare};
    plan_frames(r);
    plan_canvas(r);
    r->descent = fov_descent_plan(&r->runner, &r->planes);
    TRY(fov_deep_plan(&r->deep, &r->runner, &r->planes, settings, frame->depth));
    TRY(fov_survey_plan(&r->survey, &r->runner, &r->planes, settings->radius));
    return fov_stage_open(&r->runner);
}

void fov_restorer_close(restorer *r)
{
    fov_deep_close(&r->deep);
    fov_survey_close(&r->survey);
    fov_stage_close(&r->runner);
}

static window window_at(const restorer *r, int64_t index)
{
    window w = r->planes;
    w.slot = (int)(index % w.slots);
    w.pair = (int)(index % w.pairs);
    return w;
}

static fov_status follow_exposure(stage_runner *runner, const window *w)
{
    RUN_STAGE(runner, find_gap, frames_of(w, 1), w);
    TRY(runner->status);
    const fov_image gap = frame_view(runner, w, w->gap, 0);
    const fov_image drift = frame_view(runner, w, w->drift, 0);
    TRY(fov_gaussian_blur(runner->queue, &gap, DRIFT_SIDE, DRIFT_SIDE, DRIFT_SIGMA, DRIFT_SIGMA,
                          &drift, NULL));
    RUN_STAGE(runner, keep_change, frames_of(w, 1), w);
    return runner->status;
}

fov_status fov_restorer_add(restorer *r, int64_t index, const fov_image *frame)
{
    stage_runner *runner = &r->runner;
    window w = window_at(r, index);
    const bool is_deep = frame->depth != FOV_U8;
    if (is_deep)
        TRY(fov_deep_narrow(&r->deep, runner->queue, frame));
    const fov_image *narrow = is_deep ? &r->deep.narrow : frame;
    w.pixels = fov_stage_picture(runner, narrow, r->settings.order);
    RUN_STAGE(runner, keep_frame, frames_of(&w, 1), &w);
    if (is_deep)
        TRY(fov_deep_keep(&r->deep, runner, &w, frame));
    fov_flow_load(&r->flow, runner, (int)(index % 2), narrow, r->settings.order);
    if (index > 0) {
        fov_flow_estimate(&r->flow, runner, (int)(index % 2));
        RUN_STAGE(runner, keep_flow, frames_of(&w, 2), &w);
        TRY(follow_exposure(runner, &w));
        const stage_domain spots = {SPOTS_ACROSS, SPOTS_DOWN, 1};
        RUN_STAGE(runner, compare_spots, spots, &w);
    }
    return runner->status;
}

static void register_neighbours(stage_runner *runner, window *w)
{
    if (w->neighbours == 0)
        return;
    RUN_STAGE(runner, level_neighbours, frames_of(w, 1), w);
    for (w->distance = 1; w->distance <= MAX_OF(w->earlier, w->neighbours - w->earlier);
         w->distance++)
        RUN_STAGE(runner, chain_motion, frames_of(w, 2), w);
    RUN_STAGE(runner, judge_motion, frames_of(w, 1), w);
    RUN_STAGE(runner, compare_frames, frames_of(w, w->neighbours), w);
    RUN_STAGE(runner, rate_frames, frames_of(w, w->neighbours), w);
}

static void weigh_neighbours(restorer *r, window *w)
{
    stage_runner *runner = &r->runner;
    if (w->neighbours == 0)
        return;
    RUN_FILTER(runner, look, canvas_of(w), w, &r->model.camera);
    RUN_STAGE(runner, refine_motion, frames_of(w, w->neighbours), w);
    swap_planes(&w->motion, &w->next_motion);
    w->misfit = w->next_motion;
    RUN_STAGE(runner, measure_misfit, frames_of(w, w->neighbours), w);
}

static void freeze_weights(restorer *r, window *w, int round)
{
    stage_runner *runner = &r->runner;
    w->tolerance = r->model.tolerance * (round == 0 ? FIRST_ROUND_TOLERANCE : 1);
    w->bands = BANDS_PER_THREAD * fov_cpu_threads();
    const stage_domain bands = {1, w->bands, 1};
    RUN_STAGE(runner, clear_stencil, canvas_of(w), w);
    RUN_STAGE(runner, scatter_samples, fov_queue_is_cpu(runner->queue) ? bands : frames_of(w, 1),
              w);
    RUN_STAGE(runner, find_edges, canvas_of(w), w);
    RUN_FILTER(runner, size_steps, canvas_of(w), w, &r->reach);
}

static void solve(restorer *r, window *w, int rounds)
{
    w->prior_weight = r->model.prior_weight + r->model.prior_per_neighbour * (float)w->neighbours;
    enlarge_plane(&r->runner, *w, own_luma(w), w->estimate);
    register_neighbours(&r->runner, w);
    for (int round = 0; round < rounds; round++) {
        weigh_neighbours(r, w);
        freeze_weights(r, w, round);
        fov_descend(&r->descent, &r->runner, w, &r->model.camera, r->settings.steps[round]);
    }
}

static void adopt_model(restorer *r, const shot *of)
{
    r->model = fov_shot_model(of, &r->settings);
    r->reach = reach_of(r->model.camera, MIN_OF(r->planes.width, r->planes.height) < 4);
}

// Measures a frame and those after it in its window and its shot.
static probe probe_at(restorer *r, int64_t index, int64_t count)
{
    stage_runner *runner = &r->runner;
    window w = window_at(r, index);
    probe found = {.blur = UNKNOWN_SOFTNESS, .noise = NAN};
    found.stillness = fov_survey_window(&r->survey, runner, &w, index, count, r->settings.radius);
    w.content = fov_survey_content(&r->survey, runner, &w);
    if (r->settings.blur == FOV_SUPERRES_BLUR_AUTO)
        found.blur = fov_survey_blur(&r->survey, runner, &w);
    if (__builtin_popcount(w.repeats) < w.neighbours) {
        shot alone = fov_shot_start(index);  // So that no probe depends on an earlier one.
        fov_shot_add(&alone, found);
        alone.probes[0].blur.usual_step = NAN;  // Restraint would leave misfit that is no noise.
        adopt_model(r, &alone);
        solve(r, &w, PROBE_ROUNDS);
        weigh_neighbours(r, &w);
        found.noise = fov_survey_noise(&r->survey, runner, &w);
    }
    return found;
}

static void follow_shot(restorer *r, int64_t index, int64_t count)
{
    if (index == 0 || fov_survey_change(&r->survey, &r->runner, &r->planes, index, count).is_cut)
        r->shot = fov_shot_start(index);
    if (index == r->shot.first_frame || index % PROBE_SPACING == 0) {
        fov_shot_add(&r->shot, probe_at(r, index, count));
        adopt_model(r, &r->shot);
    }
    r->summaries[index % 2] = r->model.summary;
}

fov_status fov_restorer_skip(restorer *r, int64_t index, int64_t count)
{
    follow_shot(r, index, count);
    return r->runner.status;
}

fov_status fov_restorer_enlarge(restorer *r, int64_t index, int64_t count, const fov_image *dst)
{
    stage_runner *runner = &r->runner;
    const superres_settings *settings = &r->settings;
    follow_shot(r, index, count);
    window w = window_at(r, index);
    w.earlier = (int)MIN_OF(index, settings->radius);
    w.neighbours = w.earlier + (int)MIN_OF(count - 1 - index, settings->radius);
    solve(r, &w, settings->rounds);

    w.detail = r->model.detail;
    TRY(runner->status);
    if (dst->depth != FOV_U8)
        return fov_deep_write(&r->deep, runner, &w, dst);
    if (dst->channels > 1 || w.detail < 1)
        widen_frame(runner, &w);
    w.pixels = fov_stage_picture(runner, dst, settings->order);
    const stage_domain result = {dst->width, dst->height, 1};
    RUN_STAGE(runner, write_result, result, &w);
    return runner->status;
}
