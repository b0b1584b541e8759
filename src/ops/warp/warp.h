// Remap and the warps are one sampler. In reading order:
//   warp.c          checks the arguments; matrix.c makes and inverts matrices
//   plan.c          chooses the filter, and fills in job.h's job
//   position.h      where a pixel of dst comes from
//   blend.h         how the taps around that are blended; lanczos.c has that filter's table
//   warp_cpu.c      the CPU's schedule, which hands runs of pixels to sample_cpu.c
//   warp_gpu.c      launches tile.kernel if tile.c finds that it fits, and otherwise warp.kernel
//   maps_cpu.c, maps.kernel   convert maps
#ifndef FOV_OPS_WARP_WARP_H
#define FOV_OPS_WARP_WARP_H

#include "core/image.h"
#include "core/isa.h"
#include "ops/warp/job.h"

#include <foveal/warp.h>

// Either image may be NULL if the mapping does not have it.
typedef struct warp_maps {
    int mapping;
    const fov_image *first, *second;
} warp_maps;

typedef struct warp_plan {
    const fov_image *src, *dst;
    warp_maps maps;
    int filter;
    bool on_grid;  // Positions are snapped.
    warp_job job;
} warp_plan;

// The matrix is 3x3 and takes dst's positions to src's. NULL with maps.
warp_plan fov_plan_warp(const fov_image *src, const fov_image *dst, warp_maps maps,
                        const double *matrix, const fov_remap_params *options);

// Zeros if there is no inverse.
void fov_invert_3x3(const double matrix[9], double inverse[9]);

// TABLE_FLOATS that last for ever.
const float *fov_lanczos4_table(void);

// Whether every byte of one image of the batch is within an int32 of its first.
static inline bool has_short_offsets(const fov_image *image)
{
    const int64_t stride = image->row_stride < 0 ? -image->row_stride : image->row_stride;
    return stride * image->height + fov_row_bytes(image) < INT32_MAX - 16;
}

typedef void warp_cpu_fn(const warp_plan *plan);
ISA_DECLARE(warp_cpu_fn, fov_warp_cpu);

// Whether tile.kernel can do the plan, with groups that cover so many pixels in each pass.
bool fov_plan_tiles(const fov_device *device, const warp_plan *plan, int width, int height,
                    warp_tile *tile);
fov_status fov_warp_gpu(fov_queue *queue, const warp_plan *plan);

typedef void convert_maps_cpu_fn(const warp_maps *from, const warp_maps *to);
ISA_DECLARE(convert_maps_cpu_fn, fov_convert_maps_cpu);
fov_status fov_convert_maps_gpu(fov_queue *queue, const warp_maps *from, const warp_maps *to);

#endif
