#include "tools/btv/solver.h"

#include "ops/border.h"
#include "tools/stage/plane_image.h"

#include <foveal/layout.h>
#include <foveal/pointwise.h>
#include <foveal/resize.h>

#include <stdlib.h>

#define MAX_CHANNELS 3

static void plan_planes(btv_solver *s, const fov_image *frame)
{
    const btv_options *o = &s->options;
    btv_planes *p = &s->planes;
    stage_runner *runner = &s->runner;
    const int width = frame->width, height = frame->height, channels = frame->channels;
    const int wide = width * o->scale, tall = height * o->scale, ring = 2 * o->radius + 1;
    *p = (btv_planes){.width = width,
                      .height = height,
                      .channels = channels,
                      .scale = o->scale,
                      .ring_size = ring,
                      .blur_size = o->blur_size,
                      .terms = CEIL_DIV(o->blur_size, o->scale),
                      .tau = o->tau,
                      .lambda = o->lambda,
                      .prior = o->prior};
    for (int i = 0; i < o->blur_size; i++)
        p->blur[i] = (float)o->blur[i];

    p->frames = fov_stage_layers(runner, width, height, ring * channels);
    p->map = fov_stage_plane(runner, 2 * wide, tall);
    p->sample_places = fov_stage_layers(runner, wide, tall, ring);
    p->return_places = fov_stage_layers(runner, wide, tall, ring);
    if (fov_queue_is_cpu(runner->queue)) {
        p->sample_lengths = fov_stage_layers(runner, CEIL_DIV(wide, 4), tall, ring);
        p->return_lengths = fov_stage_layers(runner, CEIL_DIV(wide, 4), tall, ring);
    }
    // Terms of weight 0 read beyond the last sample, and the CPU mirrors the ends of a row.
    p->signs =
        fov_stage_layers(runner, width + p->terms + PLANE_ALIGNMENT, height, ring * channels);
    p->corrections = shifted(
        fov_stage_layers(runner, wide + 2 * PLANE_ALIGNMENT, height + p->terms, ring * channels),
        PLANE_ALIGNMENT, 0);
    p->estimate = fov_stage_layers(runner, wide, tall, channels);
    p->next = fov_stage_layers(runner, wide, tall, channels);
    p->column_spread = fov_stage_plane(runner, wide, 1 + p->terms);
    p->row_spread = fov_stage_plane(runner, tall + 1, 1 + p->terms);
    s->flows = fov_stage_layers(runner, 2 * width, height, 2 * ring);
    s->still = fov_stage_plane(runner, 2 * width, height);
    s->chain = fov_stage_plane(runner, 2 * width, height);
}

// The blur of samples among zeros, along one axis, with its mirrored edges folded in.
static fov_status upload_spread(const btv_solver *s, plane spread, int length)
{
    const btv_planes *p = &s->planes;
    const int stride = spread.stride;
    float *table = calloc((size_t)stride * (size_t)(1 + p->terms), sizeof *table);
    if (!table)
        return FAIL(FOV_ERR_MEMORY, "out of memory for the blur's weights");
    for (int i = 0; i < stride; i++) {
        const int centre = MIN_OF(i, length - 1);  // Spare lanes stay near the last one.
        int samples[BTV_MAX_SIZE], first = length / p->scale - 1;
        for (int tap = 0; tap < p->blur_size; tap++) {
            const int at =
                border_index(centre + tap - p->blur_size / 2, length, BORDER_REFLECT_101);
            samples[tap] = at % p->scale ? NO_PIXEL : at / p->scale;
            first = MIN_OF(first, CEIL_DIV(at, p->scale));
        }
        table[i] = (float)first;
        for (int tap = 0; tap < p->blur_size && i < length; tap++) {
            if (samples[tap] != NO_PIXEL)
                table[(1 + samples[tap] - first) * stride + i] += p->blur[tap];
        }
    }
    const fov_image src = fov_image_wrap(table, stride, 1 + p->terms, 1, FOV_F32, 0);
    const fov_image dst =
        plane_image(&s->runner, spread, 0, (stage_domain){stride, src.height, 1}, 1);
    const fov_status status = fov_copy(s->runner.queue, &src, &dst);
    free(table);
    return status;
}

fov_status fov_btv_solver_open(btv_solver *s, fov_queue *queue, const btv_options *options,
                               const fov_image *frame)
{
    *s = (btv_solver){.options = *options, .runner = {queue}};
    plan_planes(s, frame);
    TRY(fov_stage_open(&s->runner));
    const int wide = frame->width * options->scale, tall = frame->height * options->scale;
    TRY(upload_spread(s, s->planes.column_spread, wide));
    TRY(upload_spread(s, s->planes.row_spread, tall));
    return fov_image_create_batch(fov_queue_device(queue), wide, tall, 1, FOV_U8, frame->channels,
                                  &s->channels);
}

void fov_btv_solver_close(btv_solver *s)
{
    fov_stage_close(&s->runner);
    fov_image_release(&s->channels);
}

static stage_domain small(const btv_planes *p, int layers)
{
    return (stage_domain){p->width, p->height, layers};
}

static stage_domain large(const btv_planes *p, int layers)
{
    return (stage_domain){p->width * p->scale, p->height * p->scale, layers};
}

static fov_image frame_in_ring(const btv_solver *s, int64_t index)
{
    const btv_planes *p = &s->planes;
    return plane_image(&s->runner, p->frames, (int)(index % p->ring_size) * p->channels,
                       small(p, p->channels), 1);
}

// A corner of the u8 planes, as a batch and as separate images.
static fov_status channels_like(const btv_solver *s, const fov_image *model, fov_image *all,
                                fov_image *each)
{
    TRY(fov_image_crop(&s->channels, 0, 0, model->width, model->height, all));
    for (int c = 0; c < all->batch; c++)
        TRY(fov_image_select(all, c, &each[c]));
    return FOV_OK;
}

fov_status fov_btv_solver_add(btv_solver *s, int64_t index, const fov_image *frame)
{
    const fov_image slot = frame_in_ring(s, index);
    fov_image all = *frame, each[MAX_CHANNELS];
    if (frame->channels > 1) {
        TRY(channels_like(s, frame, &all, each));
        TRY(fov_split(s->runner.queue, frame, each, frame->channels));
    }
    return fov_convert(s->runner.queue, &all, 1, 0, &slot, NULL);
}

fov_image fov_btv_solver_flow(const btv_solver *s, int64_t index, btv_direction direction)
{
    const int layer = 2 * (int)(index % s->planes.ring_size) + (int)direction;
    return plane_image(&s->runner, s->flows, layer, small(&s->planes, 1), 2);
}

typedef enum motion_use {
    TO_SAMPLE,  // From a frame to the one being enlarged.
    TO_RETURN,  // The other way.
} motion_use;

static fov_status place(btv_solver *s, const fov_image *motion, int frame, motion_use use)
{
    btv_planes p = s->planes;
    const fov_image map = plane_image(&s->runner, p.map, 0, large(&p, 1), 2);
    TRY(fov_motion_map(s->runner.queue, motion, &map));
    p.places = layer_of(use == TO_SAMPLE ? p.sample_places : p.return_places, frame);
    p.lengths = layer_of(use == TO_SAMPLE ? p.sample_lengths : p.return_lengths, frame);
    RUN_STAGE(&s->runner, btv_place, large(&p, 1), &p);
    if (fov_queue_is_cpu(s->runner.queue))
        RUN_STAGE(&s->runner, btv_find_runs, large(&p, 1), &p);
    return s->runner.status;
}

// As OpenCV, adds the flows between neighbours at the same pixel, outwards from frame `index`.
static fov_status place_window(btv_solver *s, int64_t first, int64_t index, int64_t last,
                               motion_use use)
{
    const fov_image still = plane_image(&s->runner, s->still, 0, small(&s->planes, 1), 2);
    const fov_image chain = plane_image(&s->runner, s->chain, 0, small(&s->planes, 1), 2);
    TRY(place(s, &still, (int)(index - first), use));
    for (int step = -1; step <= 1; step += 2) {
        const btv_direction direction =
            (step < 0) == (use == TO_SAMPLE) ? BTV_FORWARD : BTV_BACKWARD;
        const fov_image *sum = &still;
        for (int64_t k = index + step; k >= first && k <= last; k += step, sum = &chain) {
            const fov_image flow = fov_btv_solver_flow(s, step < 0 ? k + 1 : k, direction);
            TRY(fov_add(s->runner.queue, sum, &flow, &chain, NULL));
            TRY(place(s, &chain, (int)(k - first), use));
        }
    }
    return FOV_OK;
}

static fov_status write_result(const btv_solver *s, const fov_image *dst)
{
    const btv_planes *p = &s->planes;
    const int margin = s->options.margin;
    const fov_image kept = plane_image(&s->runner, shifted(p->estimate, margin, margin), 0,
                                       (stage_domain){dst->width, dst->height, p->channels}, 1);
    if (p->channels == 1)
        return fov_convert(s->runner.queue, &kept, 1, 0, dst, NULL);
    fov_image all, each[MAX_CHANNELS];
    TRY(channels_like(s, dst, &all, each));
    TRY(fov_convert(s->runner.queue, &kept, 1, 0, &all, NULL));
    return fov_merge(s->runner.queue, each, p->channels, dst);
}

fov_status fov_btv_solver_enlarge(btv_solver *s, int64_t first, int64_t index, int64_t last,
                                  const fov_image *dst)
{
    btv_planes *p = &s->planes;
    p->first_slot = (int)(first % p->ring_size);
    p->window_size = (int)(last - first + 1);
    TRY(place_window(s, first, index, last, TO_SAMPLE));
    TRY(place_window(s, first, index, last, TO_RETURN));

    const fov_image frame = frame_in_ring(s, index);
    const stage_domain rows = {p->width * p->scale, p->height, p->window_size};
    const fov_image widened = plane_image(&s->runner, p->corrections, 0,
                                          (stage_domain){rows.width, rows.height, p->channels}, 1);
    TRY(fov_resize(s->runner.queue, &frame, &widened,
                   FOV_PARAMS(fov_resize_params, .interpolation = FOV_INTER_CUBIC)));
    RUN_STAGE(&s->runner, btv_start, large(p, p->channels), p);
    for (int i = 0; i < s->options.iterations; i++) {
        RUN_STAGE(&s->runner, btv_compare, small(p, p->window_size), p);
        if (!fov_queue_is_cpu(s->runner.queue))
            RUN_STAGE(&s->runner, btv_spread, rows, p);
        RUN_STAGE(&s->runner, btv_descend, large(p, 1), p);
        TRY(s->runner.status);
        swap_planes(&p->estimate, &p->next);
    }
    return write_result(s, dst);
}
