#include "workloads/workbench.h"

#include <string.h>

bool must_repeat(workbench *bench, fov_status status)
{
    if (status != FOV_OK && bench->should_repeat && bench->should_repeat(status))
        return true;
    bench->status = status;
    return false;
}

static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return bits ^ bits >> 29;
}

fov_image host_noise(workbench *bench, int width, int height, int channels, fov_depth depth)
{
    const fov_image noise = fov_image_wrap(bench->staging, width, height, channels, depth, 0);
    const uint64_t seed = (uint64_t)(bench->image_count + 1) << 32;
    for (int64_t i = 0; i * 8 < noise.row_stride * height; i++) {
        const uint64_t bits = mix(mix(seed + (uint64_t)i));
        const float pair[] = {(uint8_t)bits, (uint8_t)(bits >> 8)};
        if (depth == FOV_F64)
            bench->staging[i] = pair[0];
        else
            memcpy(&bench->staging[i], depth == FOV_F32 ? (const void *)pair : &bits, sizeof bits);
    }
    return noise;
}

const fov_image *sized_image(workbench *bench, int width, int height, int channels, fov_depth depth)
{
    const fov_image noise = host_noise(bench, width, height, channels, depth);
    fov_image *made = &bench->images[bench->image_count++];
    fov_device *device = fov_queue_device(bench->queue);
    UNCOUNTED(fov_image_create(device, width, height, channels, depth, made))
    {
    }
    UNCOUNTED(fov_copy(bench->queue, &noise, made))
    {
    }
    return made;
}

void hash_bytes(workbench *bench, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size && bench->status == FOV_OK; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, (const char *)bytes + at, sizeof word);
        else
            memcpy(&word, (const char *)bytes + at, size - at);
        bench->hash = mix(bench->hash + word + 1);
    }
}

void hash_image(workbench *bench, const fov_image *pixels)
{
    const fov_image copy = fov_image_wrap(bench->staging, pixels->width, pixels->height,
                                          pixels->channels, pixels->depth, 0);
    UNCOUNTED(fov_copy(bench->queue, pixels, &copy))
    {
    }
    hash_bytes(bench, copy.host, (size_t)(copy.row_stride * copy.height));
}

const workload *workload_at(int index)
{
    const workload *const lists[] = {operation_workloads, tool_workloads, NULL};
    for (const workload *const *list = lists; *list; list++)
        for (const workload *work = *list; work->name; work++)
            if (index-- == 0)
                return work;
    return NULL;
}

fov_status run_workload(workbench *bench, const workload *work, int variant)
{
    bench->status = FOV_OK;
    bench->hash = 0;
    work->run(bench, variant);
    while (bench->image_count > 0) {
        fov_image *each = &bench->images[--bench->image_count];
        hash_image(bench, each);
        fov_image_release(each);
    }
    return bench->status;
}
