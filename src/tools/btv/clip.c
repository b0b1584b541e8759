#include "tools/btv/clip.h"

#include "core/check.h"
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
    int64_t pushed, pulled;
    bool ended;
    bool broken;  // A device failed part of the way through a frame.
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

static void release_memory(btv_clip *c)
{
    fov_btv_solver_close(&c->solver);
    fov_farneback_close(&c->flow);
    fov_image_release(&c->grey);
    fov_image_release(&c->uploaded);
    fov_image_release(&c->result);
}

void fov_btv_destroy(btv_clip *clip)
{
    if (clip)
        release_memory(clip);
    free(clip);
}

int64_t fov_btv_result_side(const btv_clip *clip, int side)
{
    return (int64_t)side * clip->options.scale - 2 * clip->options.margin;
}

static fov_status allocate_memory(btv_clip *c, const fov_image *frame)
{
    fov_device *device = fov_queue_device(c->queue);
    const int width = frame->width, height = frame->height, channels = frame->channels;
    TRY(fov_btv_solver_open(&c->solver, c->queue, &c->options, frame));
    TRY(fov_farneback_open(&c->flow, c->queue, &c->options.flow, width, height));
    TRY(fov_image_create_batch(device, width, height, 1, FOV_U8, 2, &c->grey));
    if (fov_queue_is_cpu(c->queue))
        return FOV_OK;
    TRY(fov_image_create(device, width, height, channels, FOV_U8, &c->uploaded));
    return fov_image_create(device, (int)fov_btv_result_side(c, width),
                            (int)fov_btv_result_side(c, height), channels, FOV_U8, &c->result);
}

static fov_status check_unbroken(const btv_clip *c)
{
    return c->broken ? FAIL(FOV_ERR_ARGUMENT, "resolver: has failed, and can only be destroyed")
                     : FOV_OK;
}

static fov_status check_flow(const btv_clip *c, const fov_image *flow, const char *name,
                             const fov_image *frame)
{
    if (c->pushed == 0)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is given, but no frame came before this one", name);
    TRY(fov_check_upload(c->queue, flow, name));
    TRY(fov_check_depth(flow, name, DEPTH_BIT(FOV_F32)));
    return fov_check_shape(flow, name, frame->width, frame->height, 2, 1);
}

static fov_status keep_grey(btv_clip *c, int64_t index, const fov_image *frame)
{
    fov_image grey;
    TRY(fov_image_select(&c->grey, (int)(index % 2), &grey));
    if (frame->channels == 1)
        return fov_copy(c->queue, frame, &grey);
    const fov_color from = c->options.order == FOV_ORDER_RGB ? FOV_COLOR_RGB : FOV_COLOR_BGR;
    return fov_convert_color(c->queue, frame, from, FOV_COLOR_GRAY, &grey);
}

// A frame is expanded only when a flow is wanted that the caller has not given.
static fov_status estimate_flow(btv_clip *c, int64_t index, int64_t from, const fov_image *flow)
{
    for (int64_t k = index - 1; k <= index; k++) {
        const int which = (int)(k % 2);
        if (c->expanded[which] == k + 1)
            continue;
        fov_image grey;
        TRY(fov_image_select(&c->grey, which, &grey));
        TRY(fov_farneback_load(&c->flow, which, &grey));
        c->expanded[which] = k + 1;
    }
    return fov_farneback_estimate(&c->flow, (int)(from % 2), flow);
}

static fov_status add_frame(btv_clip *c, const fov_image *frame, const fov_image *forward,
                            const fov_image *backward)
{
    const int64_t index = c->pushed++;
    if (c->uploaded.buffer && fov_image_on_host(frame)) {
        TRY(fov_copy(c->queue, frame, &c->uploaded));
        frame = &c->uploaded;
    }
    TRY(fov_btv_solver_add(&c->solver, index, frame));
    TRY(keep_grey(c, index, frame));
    if (index == 0 || c->options.radius == 0)
        return FOV_OK;
    fov_image flow = fov_btv_solver_flow(&c->solver, index, BTV_FORWARD);
    TRY(forward ? fov_copy(c->queue, forward, &flow) : estimate_flow(c, index, index - 1, &flow));
    flow = fov_btv_solver_flow(&c->solver, index, BTV_BACKWARD);
    return backward ? fov_copy(c->queue, backward, &flow) : estimate_flow(c, index, index, &flow);
}

fov_status fov_btv_push(btv_clip *clip, const fov_image *frame, const fov_image *forward,
                        const fov_image *backward)
{
    btv_clip *c = clip;
    TRY(check_unbroken(c));
    if (c->ended)
        return FAIL(FOV_ERR_ARGUMENT, "resolver: takes no frame after the end");
    if (fov_btv_ready(c))
        return FAIL(FOV_ERR_ARGUMENT, "resolver: has a result that must be pulled first");
    TRY(fov_check_upload(c->queue, frame, "frame"));
    TRY(fov_btv_check_frame(&c->options, frame));
    const btv_planes *p = &c->solver.planes;
    TRY(c->pushed
            ? fov_check_shape(frame, "frame", p->width, p->height, p->channels, 1)
            : fov_check_shape(frame, "frame", frame->width, frame->height, frame->channels, 1));
    if (forward)
        TRY(check_flow(c, forward, "forward", frame));
    if (backward)
        TRY(check_flow(c, backward, "backward", frame));

    fov_status status = c->pushed ? FOV_OK : allocate_memory(c, frame);
    if (status != FOV_OK) {
        release_memory(c);
        return status;
    }
    status = add_frame(c, frame, forward, backward);
    c->broken = status != FOV_OK;
    return status;
}

fov_status fov_btv_end(btv_clip *clip)
{
    TRY(check_unbroken(clip));
    clip->ended = true;
    return FOV_OK;
}

// As in OpenCV, a window has its full length at the start of a clip, and shortens at the end.
static int64_t window_start(const btv_clip *c, int64_t result)
{
    return MAX_OF(result - c->options.radius, 0);
}

int64_t fov_btv_needed(const btv_clip *clip, int64_t result)
{
    return window_start(clip, result) + 2 * clip->options.radius + 1;
}

int64_t fov_btv_start_at(btv_clip *clip, int64_t result)
{
    const int64_t first = window_start(clip, result);
    clip->pulled = result - first;
    return first;
}

bool fov_btv_ready(const btv_clip *clip)
{
    return !clip->broken && clip->pulled < clip->pushed &&
           (clip->ended || fov_btv_needed(clip, clip->pulled) <= clip->pushed);
}

fov_status fov_btv_pull(btv_clip *clip, const fov_image *dst)
{
    btv_clip *c = clip;
    TRY(check_unbroken(c));
    if (!fov_btv_ready(c))
        return FAIL(FOV_ERR_ARGUMENT, "resolver: has no result ready");
    const btv_planes *p = &c->solver.planes;
    TRY(fov_check_download(c->queue, dst, "dst"));
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(FOV_U8)));
    TRY(fov_check_shape(dst, "dst", (int)fov_btv_result_side(c, p->width),
                        (int)fov_btv_result_side(c, p->height), p->channels, 1));

    const bool downloads = c->result.buffer && fov_image_on_host(dst);
    const int64_t first = window_start(c, c->pulled);
    const int64_t last = MIN_OF(first + 2 * c->options.radius, c->pushed - 1);
    fov_status status =
        fov_btv_solver_enlarge(&c->solver, first, c->pulled++, last, downloads ? &c->result : dst);
    if (status == FOV_OK && downloads)
        status = fov_copy(c->queue, &c->result, dst);
    c->broken = status != FOV_OK;
    return status;
}
