// Small things that the host does for all of the cascade's kernels.
#ifndef FOV_TOOLS_CASCADE_GPU_BUFFERS_H
#define FOV_TOOLS_CASCADE_GPU_BUFFERS_H

#include "gpu/kernel.h"
#include "tools/cascade/gpu/layout.h"
#include "tools/cascade/search.h"

static inline fov_status upload_table(fov_queue *queue, const void *table, size_t bytes,
                                      fov_buffer **buffer)
{
    fov_image there;
    TRY(fov_image_create(queue->device, (int)bytes, 1, 1, FOV_U8, &there));
    *buffer = there.buffer;
    const fov_image here = fov_image_wrap((void *)table, (int)bytes, 1, 1, FOV_U8, 0);
    return fov_copy(queue, &here, &there);
}

static inline gpu_pixels describe_pixels(const search_job *job)
{
    const fov_image *images = &job->images;
    const int last = images->channels > 1 ? 2 : 0, red = job->order == FOV_ORDER_RGB ? 0 : last;
    return (gpu_pixels){fov_gpu_view(images),
                        images->width,
                        images->height,
                        images->channels,
                        red,
                        last / 2,
                        last - red};
}

static inline fov_grid tiles_over(int width, int height, int batch)
{
    return (fov_grid){{CEIL_DIV(width, TILE_X), CEIL_DIV(height, TILE_Y), batch}, {TILE_X, TILE_Y}};
}

#endif
