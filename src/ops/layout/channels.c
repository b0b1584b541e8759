// Split and merge.
#include "core/check.h"
#include "ops/layout/layout.h"

#include <foveal/layout.h>

static fov_status check_part(const fov_queue *queue, const channels_plan *plan, int index,
                             const char *whole_name)
{
    const fov_image *part = &plan->parts[index], *whole = plan->whole;
    TRY((plan->merges ? fov_check_input : fov_check_output)(queue, part, ""));
    TRY(fov_check_depth(part, "", DEPTH_BIT(whole->depth)));
    TRY(fov_check_shape(part, "", whole->width, whole->height, part->channels, whole->batch));
    for (int i = 0; !plan->merges && i < index; i++)
        TRY(fov_check_apart(part, "", &plan->parts[i], "an earlier part"));
    return fov_check_apart_or_same(part, "", whole, whole_name);
}

static fov_status run(fov_queue *queue, const channels_plan *plan, const char *whole_name)
{
    if (!plan->parts)
        return FAIL(FOV_ERR_ARGUMENT, "parts: is NULL");
    if (plan->count < 1 || plan->count > FOV_MAX_CHANNELS)
        return FAIL(FOV_ERR_ARGUMENT, "count: is %d, not 1 to %d", plan->count, FOV_MAX_CHANNELS);
    int channels = 0;
    for (int i = 0; i < plan->count; i++) {
        const fov_status status = check_part(queue, plan, i, whole_name);
        if (status != FOV_OK)
            return FAIL(status, "parts[%d]%s", i, fov_last_error());
        channels += plan->parts[i].channels;
    }
    if (channels != plan->whole->channels)
        return FAIL(FOV_ERR_SHAPE, "parts: have %d channels in all, but %s has %d", channels,
                    whole_name, plan->whole->channels);
    if (plan->count > 1)
        return RUN_MOVE(channels, queue, plan);
    return plan->merges ? fov_copy(queue, plan->parts, plan->whole)
                        : fov_copy(queue, plan->whole, plan->parts);
}

fov_status fov_split(fov_queue *queue, const fov_image *src, const fov_image *parts, int count)
{
    TRY(fov_check_input(queue, src, "src"));
    return run(queue, &(channels_plan){src, parts, count, .merges = false}, "src");
}

fov_status fov_merge(fov_queue *queue, const fov_image *parts, int count, const fov_image *dst)
{
    TRY(fov_check_output(queue, dst, "dst"));
    return run(queue, &(channels_plan){dst, parts, count, .merges = true}, "dst");
}
