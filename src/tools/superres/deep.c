#include "tools/superres/deep.h"

#include "tools/superres/planes.h"

#include <foveal/color.h>
#include <foveal/layout.h>
#include <foveal/pointwise.h>

#define SOLVER_WHITE 255.0
#define MAX_CHANNELS 4
#define ALPHA 3

fov_status fov_deep_plan(deep_frames *deep, stage_runner *runner, const window *w,
                         const superres_settings *settings, fov_depth depth)
{
    *deep = (deep_frames){0};
    if (depth == FOV_U8)
        return FOV_OK;
    deep->white = (1 << (settings->bits ? settings->bits : 16)) - 1;
    deep->order = settings->order;

    fov_device *device = fov_queue_device(runner->queue);
    const int width = w->width, height = w->height, channels = w->pixels.channels;
    TRY(fov_image_create(device, width, height, channels, FOV_U8, &deep->narrow));
    if (channels == 1)
        return FOV_OK;
    deep->difference = fov_stage_plane(runner, width, height);
    TRY(fov_image_create(device, width, height, 1, FOV_U16, &deep->grey));
    TRY(fov_image_create_batch(device, width, height, 1, FOV_U16, w->slots * channels,
                               &deep->ring));
    return fov_image_create_batch(device, width * w->scale, height * w->scale, 1, FOV_U16, channels,
                                  &deep->enlarged);
}

void fov_deep_close(deep_frames *deep)
{
    fov_image_release(&deep->narrow);
    fov_image_release(&deep->grey);
    fov_image_release(&deep->ring);
    fov_image_release(&deep->enlarged);
}

fov_status fov_deep_narrow(const deep_frames *deep, fov_queue *queue, const fov_image *frame)
{
    return fov_convert(queue, frame, SOLVER_WHITE / deep->white, 0, &deep->narrow, NULL);
}

static fov_image result_view(const stage_runner *runner, const window *w, plane canvas)
{
    const stage_domain size = {w->width * w->scale, w->height * w->scale, 1};
    return plane_image(runner, shifted(canvas, w->margin, w->margin), 0, size, 1);
}

static fov_status select_channels(const fov_image *batch, int pixel_channels, int slot,
                                  fov_image *channels)
{
    for (int i = 0; i < pixel_channels; i++)
        TRY(fov_image_select(batch, slot * pixel_channels + i, &channels[i]));
    return FOV_OK;
}

fov_status fov_deep_keep(const deep_frames *deep, stage_runner *runner, const window *w,
                         const fov_image *frame)
{
    fov_queue *queue = runner->queue;
    const int count = frame->channels;
    if (count > 1) {
        fov_image channels[MAX_CHANNELS];
        TRY(select_channels(&deep->ring, count, w->slot, channels));
        TRY(fov_split(queue, frame, channels, count));
        const fov_color from = deep->order == FOV_ORDER_RGB ? FOV_COLOR_RGB : FOV_COLOR_BGR;
        TRY(fov_convert_color(queue, frame, from, FOV_COLOR_GRAY, &deep->grey));
    }
    const fov_image luma = frame_view(runner, w, w->luma, w->slot);
    return fov_convert(queue, count > 1 ? &deep->grey : frame, SOLVER_WHITE / deep->white, 0, &luma,
                       NULL);
}

// A colour is the estimate plus its enlarged difference from luma. Alpha has no part in either.
static fov_status write_colour(const deep_frames *deep, stage_runner *runner, const window *w,
                               const fov_image *dst)
{
    fov_queue *queue = runner->queue;
    const double gain = deep->white / SOLVER_WHITE;
    const fov_image luma = frame_view(runner, w, w->luma, w->slot);
    const fov_image difference = frame_view(runner, w, deep->difference, 0);
    const fov_image estimate = result_view(runner, w, w->estimate);
    const fov_image bicubic = result_view(runner, w, w->seen);
    fov_image small[MAX_CHANNELS], large[MAX_CHANNELS];
    TRY(select_channels(&deep->ring, dst->channels, w->slot, small));
    TRY(select_channels(&deep->enlarged, dst->channels, 0, large));
    for (int i = 0; i < dst->channels; i++) {
        const double luma_share = i == ALPHA ? 0 : 1;
        TRY(fov_convert(queue, &small[i], 1 / gain, 0, &difference, NULL));
        TRY(fov_scale_add(queue, &luma, &difference, -luma_share, &difference, NULL));
        enlarge_plane(runner, *w, deep->difference, w->seen);
        TRY(runner->status);
        TRY(fov_scale_add(queue, &estimate, &bicubic, luma_share, &bicubic, NULL));
        TRY(fov_convert(queue, &bicubic, gain, 0, &large[i], NULL));
    }
    return fov_merge(queue, large, dst->channels, dst);
}

fov_status fov_deep_write(const deep_frames *deep, stage_runner *runner, const window *w,
                          const fov_image *dst)
{
    fov_queue *queue = runner->queue;
    const fov_image estimate = result_view(runner, w, w->estimate);
    if (w->detail < 1) {
        const fov_image bicubic = result_view(runner, w, w->seen);
        enlarge_plane(runner, *w, own_luma(w), w->seen);
        TRY(runner->status);
        TRY(fov_add_weighted(queue, &estimate, &bicubic, w->detail, 1 - w->detail, 0, &estimate,
                             NULL));
    }
    TRY(dst->channels > 1
            ? write_colour(deep, runner, w, dst)
            : fov_convert(queue, &estimate, deep->white / SOLVER_WHITE, 0, dst, NULL));
    return deep->white < UINT16_MAX ? fov_min(queue, dst, FOV_SCALAR(deep->white), dst, NULL)
                                    : FOV_OK;
}
