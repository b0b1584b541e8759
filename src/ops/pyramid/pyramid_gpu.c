#include "ops/filter/tile_gpu.h"
#include "ops/pyramid/pyramid.h"

extern const gpu_source fov_pyramid_source;

enum {
    MOST_ROWS = 4,
    LEAST_STEP = 8,  // Bytes of a thread's row of the smaller image.
};

// As many as let both tiles fit.
static int rows_of_thread(const fov_device *device, const pyramid_plan *plan, int pixels)
{
    const int pixel = (int)fov_pixel_bytes(plan->dst), small = TILE_LANES * pixels * pixel;
    for (int rows = most_rows(device, plan->goes_up ? MOST_ROWS : MOST_ROWS / 2); rows > 1;
         rows--) {
        const int all = TILE_WARPS * rows;
        const int bytes = plan->goes_up
                              ? (all + 2) * (small + 2 * TILE_MARGIN(pixel)) + 4 * all * small
                              : (2 * all + 3) * 2 * (small + TILE_MARGIN(2 * pixel)) + all * small;
        if (bytes <= TILE_MOST_BYTES)
            return rows;
    }
    return 1;
}

fov_status fov_pyramid_gpu(fov_queue *queue, const pyramid_plan *plan)
{
    const fov_image *src = plan->source.image, *dst = plan->dst;
    const int pixel = (int)fov_pixel_bytes(src);
    int pixels = 1;
    while (pixels * pixel < LEAST_STEP || pixels * pixel % 4)
        pixels *= 2;

    tile_images images = describe_images(src, dst, plan->source.before, plan->source.after);
    gpu_kernel kernel = {
        &fov_pyramid_source, "pyramid", {{"IN", src->depth}, {"UP", plan->goes_up}, {"ROWS", 0}}};
    fov_grid grid = cover_with_tiles(&images, TILE_LANES, TILE_WARPS);
    if (src->channels <= TILE_MOST_CHANNELS && !plan->body.ends_early) {
        const int rows = rows_of_thread(queue->device, plan, pixels),
                  growth = plan->goes_up ? 2 : 1;
        kernel = (gpu_kernel){&fov_pyramid_source,
                              "pyramid",
                              {{"IN", src->depth},
                               {"UP", plan->goes_up},
                               {"ROWS", rows},
                               {"PIXELS", pixels},
                               {"CHANNELS", src->channels},
                               {"SKEWED_IN", is_skewed(src)},
                               {"SKEWED_OUT", is_skewed(dst)}}};
        grid = cover_with_tiles(&images, TILE_LANES * pixels * growth * src->channels,
                                TILE_WARPS * rows * growth);
    }
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_BUFFER(src->buffer), GPU_BUFFER(dst->buffer),
                      GPU_VALUE(images), GPU_VALUE(plan->body));
}
