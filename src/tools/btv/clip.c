#include "tools/btv/clip.h"

#include "core/image.h"
#include "core/queue.h"
#include "tools/btv/solver.h"
#include "tools/farneback/farneback.h"

#include <foveal/color.h>

#include <stdlib.h>

struct btv_clip {
    fov_queue *queue;
    btv_options options;
    btv_solver solver;
    farneback flow;
    fov_image grey;              // The last two frames.
    fov_image uploaded, result;  // Only on a GPU.
    int64_t expanded[2];         // The frame that each of the flow's two holds, plus 1.
};

fov_status fov_btv_create(fov_queue *queue, const fov_superres_params *params, btv_clip **clip)
{
    *clip = NULL;
    if (params->preset != FOV_SUPERRES_OPENCV)
        return params->opencv ? FAIL(FOV_ERR_ARGUMENT, "opencv: is given with another preset")
                              : FOV_OK;
    if (params->radius || params->bits)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is no option of the opencv preset",
                    params->radius ? "radius" : "bits");
    btv_options options;
    TRY(fov_btv_options(params, &options));
    *clip = malloc(sizeof **clip);
    if (!*clip)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a super-resolver");
    **clip = (btv_clip){.queue = queue, .options = options};
    return FOV_OK;
}

void fov_btv_close(btv_clip *clip)
{
    fov_btv_solver_close(&clip->solver);
    fov_farneback_close(&clip->flow);
    fov_image_release(&clip->grey);
    fov_image_release(&clip->uploaded);
    fov_image_release(&clip->result);
}

void fov_btv_destroy(btv_clip *clip)
{
    if (clip)
        fov_btv_close(clip);
    free(clip);
}

int64_t fov_btv_result_side(const btv_clip *clip, int side)
{
    return (int64_t)side * clip->options.scale - 2 * clip->options.margin;
}

fov_status fov_btv_open(btv_clip *clip, const fov_image *frame)
{
    fov_device *device = fov_queue_device(clip->queue);
    const int width = frame->width, height = frame->height, channels = frame->channels;
    TRY(fov_btv_solver_open(&clip->solver, clip->queue, &clip->options, frame));
    TRY(fov_farneback_open(&clip->flow, clip->queue, &clip->options.flow, width, height));
    TRY(fov_image_create_batch(device, width, height, 1, FOV_U8, 2, &clip->grey));
    if (fov_queue_is_cpu(clip->queue))
        return FOV_OK;
    TRY(fov_image_create(device, width, height, channels, FOV_U8, &clip->uploaded));
    return fov_image_create(device, (int)fov_btv_result_side(clip, width),
                            (int)fov_btv_result_side(clip, height), channels, FOV_U8,
                            &clip->result);
}

fov_status fov_btv_check(const btv_clip *clip, const fov_image *frame)
{
    return fov_btv_check_frame(&clip->options, frame);
}

static fov_status keep_grey(btv_clip *clip, int64_t index, const fov_image *frame)
{
    fov_image grey;
    TRY(fov_image_select(&clip->grey, (int)(index % 2), &grey));
    if (frame->channels == 1)
        return fov_copy(clip->queue, frame, &grey);
    const fov_color from = clip->options.order == FOV_ORDER_RGB ? FOV_COLOR_RGB : FOV_COLOR_BGR;
    return fov_convert_color(clip->queue, frame, from, FOV_COLOR_GRAY, &grey);
}

// A frame is expanded only when a flow is wanted that the caller has not given.
static fov_status estimate_flow(btv_clip *clip, int64_t index, int64_t from, const fov_image *flow)
{
    for (int64_t k = index - 1; k <= index; k++) {
        const int which = (int)(k % 2);
        if (clip->expanded[which] == k + 1)
            continue;
        fov_image grey;
        TRY(fov_image_select(&clip->grey, which, &grey));
        TRY(fov_farneback_load(&clip->flow, which, &grey));
        clip->expanded[which] = k + 1;
    }
    return fov_farneback_estimate(&clip->flow, (int)(from % 2), flow);
}

fov_status fov_btv_add(btv_clip *clip, int64_t index, const fov_image *frame,
                       const fov_image *forward, const fov_image *backward)
{
    if (clip->uploaded.buffer && fov_image_on_host(frame)) {
        TRY(fov_copy(clip->queue, frame, &clip->uploaded));
        frame = &clip->uploaded;
    }
    TRY(fov_btv_solver_add(&clip->solver, index, frame));
    TRY(keep_grey(clip, index, frame));
    if (index == 0 || clip->options.radius == 0)
        return FOV_OK;
    fov_image flow = fov_btv_solver_flow(&clip->solver, index, BTV_FORWARD);
    TRY(forward ? fov_copy(clip->queue, forward, &flow)
                : estimate_flow(clip, index, index - 1, &flow));
    flow = fov_btv_solver_flow(&clip->solver, index, BTV_BACKWARD);
    return backward ? fov_copy(clip->queue, backward, &flow)
                    : estimate_flow(clip, index, index, &flow);
}

// As in OpenCV, a window has its full length at the start of a clip, and shortens at the end.
int64_t fov_btv_window_start(const btv_clip *clip, int64_t result)
{
    return MAX_OF(result - clip->options.radius, 0);
}

int64_t fov_btv_window_end(const btv_clip *clip, int64_t result)
{
    return fov_btv_window_start(clip, result) + 2 * clip->options.radius + 1;
}

fov_status fov_btv_enlarge(btv_clip *clip, int64_t index, int64_t added, const fov_image *dst)
{
    const bool downloads = clip->result.buffer && fov_image_on_host(dst);
    TRY(fov_btv_solver_enlarge(&clip->solver, fov_btv_window_start(clip, index), index,
                               MIN_OF(fov_btv_window_end(clip, index), added) - 1,
                               downloads ? &clip->result : dst));
    return downloads ? fov_copy(clip->queue, &clip->result, dst) : FOV_OK;
}
