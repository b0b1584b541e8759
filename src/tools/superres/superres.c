// The stream: which frames are in, which results are due, and the transfers to and from a GPU.
//
// A GPU runs one result ahead of the caller. While it works on that, a second queue downloads the
// result before and uploads the next frame.
#include "core/check.h"
#include "tools/btv/clip.h"
#include "tools/superres/restorer.h"

#include <stdlib.h>

#define MAX_FRAME (INT64_MAX / 2)

struct fov_superres {
    fov_queue *queue;
    superres_settings settings;
    btv_clip *opencv;  // With that preset, in place of the settings and the restorer.
    restorer restorer;
    fov_image shape;  // Of the first frame.
    fov_superres_shot described;

    // Frames are counted from `origin`, the first one that is pushed.
    int64_t origin;
    int64_t start, stop;  // Of the results that are wanted.
    int64_t needed;       // Frames for those.
    int64_t pushed, pulled;
    bool ended;
    bool broken;  // A device failed part of the way through a frame.

    // Only for the restorer on a GPU.
    fov_queue *transfers;
    fov_image uploaded, results[2];
    int64_t started;  // Results whose work is queued.
};

static int results_ahead(const fov_superres *s)
{
    return s->opencv || fov_queue_is_cpu(s->queue) ? 0 : 1;
}

static int64_t window_end(const fov_superres *s, int64_t index)
{
    return s->opencv ? fov_btv_window_end(s->opencv, index) : index + s->settings.radius + 1;
}

static int64_t result_side(const fov_superres *s, int side)
{
    return s->opencv ? fov_btv_result_side(s->opencv, side) : (int64_t)side * s->settings.scale;
}

static bool has_window(const fov_superres *s, int64_t index)
{
    return index < s->pushed && (s->ended || window_end(s, index) <= s->pushed);
}

static fov_status check_resolver(const fov_superres *s)
{
    if (!s)
        return FAIL(FOV_ERR_ARGUMENT, "resolver: is NULL");
    if (s->broken)
        return FAIL(FOV_ERR_ARGUMENT, "resolver: has failed, and can only be destroyed");
    return FOV_OK;
}

static fov_status break_on_failure(fov_superres *s, fov_status status)
{
    s->broken = status != FOV_OK;
    return status;
}

static fov_status check_range(const fov_superres_params *given)
{
    if (given->start < 0 || given->start >= MAX_FRAME)
        return FAIL(FOV_ERR_ARGUMENT, "start: %lld is no frame", (long long)given->start);
    if (given->stop && given->stop <= given->start)
        return FAIL(FOV_ERR_ARGUMENT, "stop: %lld is not after start, which is %lld",
                    (long long)given->stop, (long long)given->start);
    return FOV_OK;
}

static void plan_range(fov_superres *s, const fov_superres_params *given)
{
    s->origin =
        s->opencv ? fov_btv_window_start(s->opencv, given->start) : lead_in_start(given->start);
    s->start = given->start - s->origin;
    s->stop = s->needed = INT64_MAX;
    if (given->stop == 0 || given->stop >= MAX_FRAME)
        return;
    s->stop = given->stop - s->origin;
    s->needed = window_end(s, s->stop - 1);
}

fov_status fov_superres_create(fov_queue *queue, const fov_superres_params *params,
                               fov_superres **resolver)
{
    if (!resolver)
        return FAIL(FOV_ERR_ARGUMENT, "resolver: is NULL");
    fov_superres_params given;
    TRY(fov_read_params(params, &given, sizeof given));
    TRY(check_range(&given));
    btv_clip *opencv;
    TRY(fov_btv_create(queue, &given, &opencv));
    superres_settings settings = {0};
    if (!opencv)
        TRY(fov_superres_settings(params, &settings));
    fov_superres *s = malloc(sizeof *s);
    if (!s) {
        fov_btv_destroy(opencv);
        return FAIL(FOV_ERR_MEMORY, "out of memory for a super-resolver");
    }
    *s = (fov_superres){.queue = queue, .settings = settings, .opencv = opencv};
    plan_range(s, &given);
    s->pulled = opencv ? s->start : 0;
    *resolver = s;
    return FOV_OK;
}

fov_status fov_superres_needs(const fov_superres *resolver, int64_t *start, int64_t *stop)
{
    TRY(check_resolver(resolver));
    if (!start || !stop)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", start ? "stop" : "start");
    *start = resolver->origin;
    *stop = resolver->needed == INT64_MAX ? 0 : resolver->origin + resolver->needed;
    return FOV_OK;
}

static void release_memory(fov_superres *s)
{
    fov_queue_destroy(&s->transfers);
    fov_image_release(&s->uploaded);
    fov_image_release(&s->results[0]);
    fov_image_release(&s->results[1]);
    fov_restorer_close(&s->restorer);
    if (s->opencv)
        fov_btv_close(s->opencv);
}

void fov_superres_destroy(fov_superres **resolver)
{
    if (!resolver || !*resolver)
        return;
    release_memory(*resolver);
    fov_btv_destroy((*resolver)->opencv);
    free(*resolver);
    *resolver = NULL;
}

static fov_status allocate_memory(fov_superres *s, const fov_image *frame)
{
    s->shape = *frame;
    if (s->opencv)
        return fov_btv_open(s->opencv, frame);
    TRY(fov_restorer_open(&s->restorer, s->queue, &s->settings, frame, results_ahead(s)));
    if (fov_queue_is_cpu(s->queue))
        return FOV_OK;
    fov_device *device = s->queue->device;
    const int width = frame->width, height = frame->height, scale = s->settings.scale;
    TRY(fov_queue_create(device, NULL, &s->transfers));
    TRY(fov_image_create(device, width, height, frame->channels, frame->depth, &s->uploaded));
    for (int i = 0; i < COUNT_OF(s->results); i++)
        TRY(fov_image_create(device, width * scale, height * scale, frame->channels, frame->depth,
                             &s->results[i]));
    return FOV_OK;
}

static fov_status skip_lead_in(fov_superres *s)
{
    for (; s->pulled < s->start && has_window(s, s->pulled); s->started = ++s->pulled)
        TRY(fov_restorer_skip(&s->restorer, s->pulled, s->pushed));
    return FOV_OK;
}

static fov_status add_frame(fov_superres *s, const fov_image *frame, const fov_image *forward,
                            const fov_image *backward)
{
    if (s->transfers && fov_image_on_host(frame)) {
        TRY(fov_copy(s->transfers, frame, &s->uploaded));
        frame = &s->uploaded;
    }
    const int64_t index = s->pushed++;
    TRY(s->opencv ? fov_btv_add(s->opencv, index, frame, forward, backward)
                  : fov_restorer_add(&s->restorer, index, frame));
    s->ended = s->pushed == s->needed;
    return skip_lead_in(s);
}

static fov_status check_for_restorer(const fov_superres *s, const fov_image *frame)
{
    const unsigned depths = DEPTH_BIT(FOV_U16) | (s->settings.bits ? 0 : DEPTH_BIT(FOV_U8));
    TRY(fov_check_depth(frame, "frame", s->pushed ? DEPTH_BIT(s->shape.depth) : depths));
    fov_image narrow = *frame;  // As the flow gets it.
    narrow.depth = FOV_U8;
    return fov_flow_check_frame(&narrow, "frame", FOV_SUPERRES_MAX_SIDE / s->settings.scale);
}

static fov_status check_flow(const fov_superres *s, const fov_image *flow, const char *name)
{
    if (!flow)
        return FOV_OK;
    if (s->pushed == 0)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is given, but no frame came before this one", name);
    TRY(fov_check_upload(s->queue, flow, name));
    TRY(fov_check_depth(flow, name, DEPTH_BIT(FOV_F32)));
    return fov_check_shape(flow, name, s->shape.width, s->shape.height, 2, 1);
}

static fov_status check_frame(const fov_superres *s, const fov_image *frame,
                              const fov_image *forward, const fov_image *backward)
{
    TRY(fov_check_upload(s->queue, frame, "frame"));
    const fov_image *shape = s->pushed ? &s->shape : frame;
    TRY(s->opencv ? fov_btv_check(s->opencv, frame) : check_for_restorer(s, frame));
    TRY(fov_check_shape(frame, "frame", shape->width, shape->height, shape->channels, 1));
    TRY(check_flow(s, forward, "forward"));
    return check_flow(s, backward, "backward");
}

fov_status fov_superres_push_with_flow(fov_superres *resolver, const fov_image *frame,
                                       const fov_image *forward, const fov_image *backward)
{
    fov_superres *s = resolver;
    TRY(check_resolver(s));
    if ((forward || backward) && !s->opencv)
        return FAIL(FOV_ERR_UNSUPPORTED, "resolver: takes flow only with the opencv preset");
    if (s->ended)
        return FAIL(FOV_ERR_ARGUMENT, "resolver: takes no frame after the end");
    if (fov_superres_ready(s))
        return FAIL(FOV_ERR_ARGUMENT, "resolver: has a result that must be pulled first");
    TRY(check_frame(s, frame, forward, backward));

    if (s->pushed == 0) {
        const fov_status status = allocate_memory(s, frame);
        if (status != FOV_OK) {
            release_memory(s);
            return status;
        }
    }
    return break_on_failure(s, add_frame(s, frame, forward, backward));
}

fov_status fov_superres_push(fov_superres *resolver, const fov_image *frame)
{
    return fov_superres_push_with_flow(resolver, frame, NULL, NULL);
}

fov_status fov_superres_result_size(const fov_superres *resolver, int frame_width, int frame_height,
                                    int *width, int *height)
{
    TRY(check_resolver(resolver));
    if (!width || !height)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", width ? "height" : "width");
    int64_t sides[] = {frame_width, frame_height};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        sides[i] = result_side(resolver, (int)sides[i]);
        if (sides[i] < 1 || sides[i] > FOV_SUPERRES_MAX_SIDE)
            return FAIL(FOV_ERR_SHAPE, "frame: of %dx%d gives no result of 1 to %d pixels a side",
                        frame_width, frame_height, FOV_SUPERRES_MAX_SIDE);
    }
    *width = (int)sides[0];
    *height = (int)sides[1];
    return FOV_OK;
}

fov_status fov_superres_end(fov_superres *resolver)
{
    TRY(check_resolver(resolver));
    resolver->ended = true;
    return break_on_failure(resolver, skip_lead_in(resolver));
}

bool fov_superres_ready(const fov_superres *resolver)
{
    const fov_superres *s = resolver;
    if (!s || s->broken || s->pulled >= s->stop)
        return false;
    return has_window(s, s->pulled + (s->ended ? 0 : results_ahead(s)));
}

static fov_status start_result(fov_superres *s)
{
    const int64_t index = s->started++;
    return fov_restorer_enlarge(&s->restorer, index, s->pushed, &s->results[index % 2]);
}

static fov_status pull_from_gpu(fov_superres *s, const fov_image *dst)
{
    const fov_image *result = &s->results[s->pulled % 2];
    if (s->started == s->pulled)
        TRY(start_result(s));
    // Handed over now, these wait for this result and not for the next one.
    TRY(fov_queue_acquire(s->transfers, s->uploaded.buffer));
    if (fov_image_on_host(dst))
        TRY(fov_queue_acquire(s->transfers, result->buffer));
    else
        TRY(fov_copy(s->queue, result, dst));

    if (s->started < s->stop && has_window(s, s->started))
        TRY(start_result(s));
    return fov_image_on_host(dst) ? fov_copy(s->transfers, result, dst) : FOV_OK;
}

fov_status fov_superres_pull(fov_superres *resolver, const fov_image *dst)
{
    fov_superres *s = resolver;
    TRY(check_resolver(s));
    if (!fov_superres_ready(s))
        return FAIL(FOV_ERR_ARGUMENT, "resolver: has no result ready");
    TRY(fov_check_download(s->queue, dst, "dst"));
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(s->shape.depth)));
    TRY(fov_check_shape(dst, "dst", (int)result_side(s, s->shape.width),
                        (int)result_side(s, s->shape.height), s->shape.channels, 1));
    if (s->opencv)
        return break_on_failure(s, fov_btv_enlarge(s->opencv, s->pulled++, s->pushed, dst));

    const fov_status status = s->transfers
                                  ? pull_from_gpu(s, dst)
                                  : fov_restorer_enlarge(&s->restorer, s->pulled, s->pushed, dst);
    s->described = s->restorer.summaries[s->pulled++ % 2];
    s->described.first_frame += s->origin;
    return break_on_failure(s, status);
}

const fov_superres_shot *fov_superres_describe(const fov_superres *resolver)
{
    const fov_superres *s = resolver;
    return s && !s->broken && !s->opencv && s->pulled > s->start ? &s->described : NULL;
}
