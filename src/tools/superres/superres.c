// The stream: which frames are in, which results are due, and the transfers to and from a GPU.
//
// A GPU runs one result ahead of the caller. While it works on that, a second queue downloads the
// result before and uploads the next frame.
#include "core/check.h"
#include "tools/btv/clip.h"
#include "tools/superres/restorer.h"

#include <stdlib.h>

struct fov_superres {
    fov_queue *queue;
    superres_settings settings;
    btv_clip *opencv;  // With that preset, which leaves the rest unused.
    restorer restorer;
    fov_image shape;  // Of the first frame.
    int64_t pushed, pulled;
    bool ended;
    bool broken;  // A device failed part of the way through a frame.

    // Only on a GPU.
    fov_queue *transfers;
    fov_image uploaded, results[2];
    int64_t started;  // Results whose work is queued.
};

static int results_ahead(const fov_superres *s)
{
    return fov_queue_is_cpu(s->queue) ? 0 : 1;
}

static bool has_window(const fov_superres *s, int64_t index)
{
    return index < s->pushed && (s->ended || index + s->settings.radius < s->pushed);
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

fov_status fov_superres_create(fov_queue *queue, const fov_superres_params *params,
                               fov_superres **resolver)
{
    if (!resolver)
        return FAIL(FOV_ERR_ARGUMENT, "resolver: is NULL");
    btv_clip *opencv;
    TRY(fov_btv_create(queue, params, &opencv));
    superres_settings settings = {0};
    if (!opencv)
        TRY(fov_superres_settings(params, &settings));
    fov_superres *s = malloc(sizeof *s);
    if (!s) {
        fov_btv_destroy(opencv);
        return FAIL(FOV_ERR_MEMORY, "out of memory for a super-resolver");
    }
    *s = (fov_superres){.queue = queue, .settings = settings, .opencv = opencv};
    *resolver = s;
    return FOV_OK;
}

static void release_memory(fov_superres *s)
{
    fov_queue_destroy(&s->transfers);
    fov_image_release(&s->uploaded);
    fov_image_release(&s->results[0]);
    fov_image_release(&s->results[1]);
    fov_restorer_close(&s->restorer);
}

void fov_superres_destroy(fov_superres **resolver)
{
    if (!resolver || !*resolver)
        return;
    fov_btv_destroy((*resolver)->opencv);
    release_memory(*resolver);
    free(*resolver);
    *resolver = NULL;
}

static fov_status allocate_memory(fov_superres *s, const fov_image *frame)
{
    s->shape = *frame;
    TRY(fov_restorer_open(&s->restorer, s->queue, &s->settings, frame, results_ahead(s)));
    if (fov_queue_is_cpu(s->queue))
        return FOV_OK;
    fov_device *device = s->queue->device;
    const int width = frame->width, height = frame->height, scale = s->settings.scale;
    TRY(fov_queue_create(device, NULL, &s->transfers));
    TRY(fov_image_create(device, width, height, frame->channels, FOV_U8, &s->uploaded));
    for (int i = 0; i < COUNT_OF(s->results); i++)
        TRY(fov_image_create(device, width * scale, height * scale, frame->channels, FOV_U8,
                             &s->results[i]));
    return FOV_OK;
}

static fov_status add_frame(fov_superres *s, const fov_image *frame)
{
    if (s->transfers && fov_image_on_host(frame)) {
        TRY(fov_copy(s->transfers, frame, &s->uploaded));
        frame = &s->uploaded;
    }
    return fov_restorer_add(&s->restorer, s->pushed++, frame);
}

fov_status fov_superres_push(fov_superres *resolver, const fov_image *frame)
{
    fov_superres *s = resolver;
    TRY(check_resolver(s));
    if (s->opencv)
        return fov_btv_push(s->opencv, frame, NULL, NULL);
    if (s->ended)
        return FAIL(FOV_ERR_ARGUMENT, "resolver: takes no frame after the end");
    if (fov_superres_ready(s))
        return FAIL(FOV_ERR_ARGUMENT, "resolver: has a result that must be pulled first");
    TRY(fov_check_upload(s->queue, frame, "frame"));
    TRY(fov_flow_check_frame(frame, "frame", FOV_SUPERRES_MAX_SIDE / s->settings.scale));
    const fov_image *shape = s->pushed ? &s->shape : frame;
    TRY(fov_check_shape(frame, "frame", shape->width, shape->height, shape->channels, 1));

    if (s->pushed == 0) {
        const fov_status status = allocate_memory(s, frame);
        if (status != FOV_OK) {
            release_memory(s);
            return status;
        }
    }
    return break_on_failure(s, add_frame(s, frame));
}

fov_status fov_superres_push_with_flow(fov_superres *resolver, const fov_image *frame,
                                       const fov_image *forward, const fov_image *backward)
{
    if (!forward && !backward)
        return fov_superres_push(resolver, frame);
    TRY(check_resolver(resolver));
    if (!resolver->opencv)
        return FAIL(FOV_ERR_UNSUPPORTED, "resolver: takes flow only with the opencv preset");
    return fov_btv_push(resolver->opencv, frame, forward, backward);
}

fov_status fov_superres_result_size(const fov_superres *resolver, int frame_width, int frame_height,
                                    int *width, int *height)
{
    TRY(check_resolver(resolver));
    if (!width || !height)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", width ? "height" : "width");
    int64_t sides[] = {frame_width, frame_height};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        sides[i] = resolver->opencv ? fov_btv_result_side(resolver->opencv, (int)sides[i])
                                    : sides[i] * resolver->settings.scale;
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
    if (resolver->opencv)
        return fov_btv_end(resolver->opencv);
    resolver->ended = true;
    return FOV_OK;
}

bool fov_superres_ready(const fov_superres *resolver)
{
    const fov_superres *s = resolver;
    if (s && s->opencv)
        return fov_btv_ready(s->opencv);
    return s && !s->broken && has_window(s, s->pulled + (s->ended ? 0 : results_ahead(s)));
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

    if (has_window(s, s->started))
        TRY(start_result(s));
    return fov_image_on_host(dst) ? fov_copy(s->transfers, result, dst) : FOV_OK;
}

fov_status fov_superres_pull(fov_superres *resolver, const fov_image *dst)
{
    fov_superres *s = resolver;
    TRY(check_resolver(s));
    if (s->opencv)
        return fov_btv_pull(s->opencv, dst);
    if (!fov_superres_ready(s))
        return FAIL(FOV_ERR_ARGUMENT, "resolver: has no result ready");
    const int scale = s->settings.scale;
    TRY(fov_check_download(s->queue, dst, "dst"));
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(FOV_U8)));
    TRY(fov_check_shape(dst, "dst", s->shape.width * scale, s->shape.height * scale,
                        s->shape.channels, 1));

    const fov_status status = s->transfers
                                  ? pull_from_gpu(s, dst)
                                  : fov_restorer_enlarge(&s->restorer, s->pulled, s->pushed, dst);
    s->pulled++;
    return break_on_failure(s, status);
}

const fov_superres_shot *fov_superres_describe(const fov_superres *resolver)
{
    const fov_superres *s = resolver;
    return s && !s->broken && s->pulled ? &s->restorer.summaries[(s->pulled - 1) % 2] : NULL;
}
