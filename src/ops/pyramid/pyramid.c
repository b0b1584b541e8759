#include "ops/pyramid/pyramid.h"

#include "ops/filter/filter.h"
#include "ops/images.h"

#include <foveal/pyramid.h>

#include <stdlib.h>

static fov_status check(const fov_queue *queue, const fov_image *src, const fov_image *dst,
                        bool goes_up)
{
    TRY(fov_check_filter_images(queue, src, dst, USUAL_DEPTHS));
    TRY(fov_check_all_but_size(dst, src));
    const fov_image *small = goes_up ? src : dst, *large = goes_up ? dst : src;
    const int gap =
        MAX_OF(abs(2 * small->width - large->width), abs(2 * small->height - large->height));
    if (gap > (goes_up ? 1 : 2))
        return FAIL(FOV_ERR_SHAPE, "dst: is %dx%d, which is not %s of %dx%d", dst->width,
                    dst->height, goes_up ? "the double" : "half", src->width, src->height);
    if (src->depth == FOV_F64)
        TRY(fov_device_require_f64(fov_queue_device(queue), "src"));
    return fov_check_apart(dst, "dst", src, "src");
}

static fov_status run(fov_queue *queue, const pyramid_plan *plan)
{
    return fov_queue_is_cpu(queue) ? ISA_PICK(fov_pyramid_cpu)(plan) : fov_pyramid_gpu(queue, plan);
}

// OpenCV's body is what fills 16-byte vectors, of the pixels that need no border.
static pyramid_body find_body(const fov_image *src, const fov_image *dst)
{
    const int channels = src->channels, lanes = 16 / (int)depth_bytes(src->depth);
    const int inner = MAX_OF(MIN_OF((src->width - 3) / 2, dst->width - 1), 0);
    const bool ends_early = src->width > 2 && 2 * (dst->width - 1) == src->width;
    if (src->depth == FOV_F64)
        return (pyramid_body){1 + (channels == 1 ? inner / lanes * lanes : 0), 0, ends_early};
    const int across = channels > 4    ? 0
                       : channels == 3 ? MAX_OF(inner - 1, 0)
                       : channels == 4 ? inner
                                       : inner / lanes * lanes;
    return (pyramid_body){1 + across, dst->width * channels / lanes * lanes, ends_early};
}

static fov_status read_border(const fov_pyramid_params *params, fov_border *border)
{
    fov_pyramid_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    if (options.border == FOV_BORDER_CONSTANT)
        return FAIL(FOV_ERR_ARGUMENT, "border: a pyramid's cannot be constant");
    *border = options.border;
    return fov_settle_border(border, FOV_BORDER_REFLECT_101, false);
}

fov_status fov_pyramid_down(fov_queue *queue, const fov_image *src, const fov_image *dst,
                            const fov_pyramid_params *params)
{
    return fov_pyramid_build(queue, src, dst, 1, params);
}

fov_status fov_pyramid_build(fov_queue *queue, const fov_image *src, const fov_image *levels,
                             int count, const fov_pyramid_params *params)
{
    fov_border border;
    TRY(read_border(params, &border));
    if (count < 0)
        return FAIL(FOV_ERR_ARGUMENT, "count: is %d, but cannot be negative", count);
    for (int i = 0; i < count; i++) {
        TRY(check(queue, i ? &levels[i - 1] : src, i ? &levels[i] : levels, false));
        for (int earlier = 0; earlier < i; earlier++)
            TRY(fov_check_apart(&levels[i], "levels", earlier ? &levels[earlier - 1] : src,
                                "an earlier one"));
    }
    for (int i = 0; i < count; src = &levels[i++])
        TRY(run(queue, &(pyramid_plan){
                           {src, border, border}, &levels[i], false, find_body(src, &levels[i])}));
    return FOV_OK;
}

static fov_status copy_within(fov_queue *queue, const fov_image *image, int width, int height,
                              const int from[2], const int to[2])
{
    fov_image source, target;
    TRY(fov_image_crop(image, from[0], from[1], width, height, &source));
    TRY(fov_image_crop(image, to[0], to[1], width, height, &target));
    return fov_copy(queue, &source, &target);
}

fov_status fov_pyramid_up(fov_queue *queue, const fov_image *src, const fov_image *dst)
{
    TRY(check(queue, src, dst, true));
    const int width = MIN_OF(dst->width, 2 * src->width),
              height = MIN_OF(dst->height, 2 * src->height);
    fov_image doubled;
    TRY(fov_image_crop(dst, 0, 0, width, height, &doubled));
    // The enlarged image is reflected about its last zero, which repeats the source's last pixel.
    TRY(run(queue,
            &(pyramid_plan){{src, FOV_BORDER_REFLECT_101, FOV_BORDER_REPLICATE}, &doubled, true}));

    // OpenCV repeats for a further column, but reflects for a further row.
    if (dst->width > width)
        TRY(copy_within(queue, dst, 1, height, (int[]){width - 1, 0}, (int[]){width, 0}));
    if (dst->height > height)
        TRY(copy_within(queue, dst, dst->width, 1, (int[]){0, height - 2}, (int[]){0, height}));
    return FOV_OK;
}
