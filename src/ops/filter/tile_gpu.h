// What the host needs to launch a kernel of tile.h.
#ifndef FOV_OPS_FILTER_TILE_GPU_H
#define FOV_OPS_FILTER_TILE_GPU_H

#include "gpu/kernel.h"
#include "ops/filter/tile.h"
#include "ops/images.h"

static inline bool is_skewed(const fov_image *image)
{
    return fov_row_places(image) % TILE_PIECE != 0;
}

// A thread's rows are unrolled, which a CPU's OpenCL takes seconds to compile and gains little by.
static inline int most_rows(const fov_device *device, int on_a_gpu)
{
    return device->info.is_gpu ? on_a_gpu : 2;
}

static inline tile_images describe_images(const fov_image *src, const fov_image *dst, int before,
                                          int after)
{
    return (tile_images){fov_gpu_view(src), fov_gpu_view(dst), src->width, src->height, dst->width,
                         dst->height,       src->channels,     src->batch, before,      after};
}

// A group for each tile of this many of dst's elements and rows. The batch runs along y and then z.
static inline fov_grid cover_with_tiles(tile_images *images, int elements, int rows)
{
    images->tiles_across = CEIL_DIV(images->dst_width * images->channels, elements);
    const int64_t tiles = (int64_t)images->tiles_across * CEIL_DIV(images->dst_height, rows);
    const int64_t layers = CEIL_DIV((int64_t)images->batch, GPU_MAX_GROUPS);
    return (fov_grid){
        {(uint32_t)tiles, (uint32_t)CEIL_DIV(images->batch, layers), (uint32_t)layers},
        {TILE_LANES, TILE_WARPS}};
}

#endif
