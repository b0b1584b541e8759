#include "ops/warp/warp.h"

#include "ops/images.h"

#include <string.h>

#define MAX_SIDE (1 << 24)  // Floats then number every pixel.

static fov_status check_size(const fov_image *image, const char *name)
{
    if (image->width > MAX_SIDE || image->height > MAX_SIDE ||
        (int64_t)image->width * image->channels > MAX_LENGTH)
        return FAIL(FOV_ERR_UNSUPPORTED,
                    "%s: has a side of over 2^24 pixels, or a row of over 2^26 elements", name);
    return FOV_OK;
}

static fov_status check_images(const fov_queue *queue, const fov_image *src, const fov_image *dst,
                               fov_remap_params *options)
{
    const fov_interpolation interpolation = options->interpolation;
    if ((unsigned)interpolation > FOV_INTER_LANCZOS4 || interpolation == FOV_INTER_NEAREST_EXACT)
        return FAIL(FOV_ERR_ARGUMENT, "interpolation: %d is not one that warps take",
                    (int)interpolation);
    TRY(fov_settle_border(&options->border, FOV_BORDER_CONSTANT, true));
    TRY(fov_check_input(queue, src, "src"));
    TRY(fov_check_output(queue, dst, "dst"));
    TRY(check_size(src, "src"));
    TRY(check_size(dst, "dst"));
    if (interpolation != FOV_INTER_NEAREST) {
        TRY(fov_check_depth(src, "src", USUAL_DEPTHS));
        if (src->depth == FOV_F64)
            TRY(fov_device_require_f64(fov_queue_device(queue), "src"));
    }
    TRY(fov_check_all_but_size(dst, src));
    return fov_check_apart_or_same(dst, "dst", src, "src");
}

// Finds the form of maps that are valid views.
static fov_status recognise_maps(warp_maps *maps, const char *first_name, const char *second_name)
{
    const fov_image *first = maps->first, *second = maps->second;
    TRY(check_size(first, first_name));
    TRY(fov_check_depth(first, first_name, DEPTH_BIT(FOV_F32) | DEPTH_BIT(FOV_S16)));
    const bool is_float = first->depth == FOV_F32;
    if (first->channels != 2 && !(is_float && first->channels == 1))
        return FAIL(FOV_ERR_SHAPE, "%s: has %d channels, but must have %s", first_name,
                    first->channels, is_float ? "1 or 2" : "2");
    if (is_float && (first->channels == 1) != (second != NULL))
        return FAIL(FOV_ERR_ARGUMENT, "%s: is %s, but %s holds %s", second_name,
                    second ? "given" : "missing", first_name, second ? "both x and y" : "only x");
    if (!second) {
        maps->mapping = is_float ? MAPPING_PAIRS : MAPPING_WHOLE;
        return FOV_OK;
    }
    maps->mapping = is_float ? MAPPING_PLANES : MAPPING_FIXED;
    TRY(fov_check_depth(second, second_name,
                        is_float ? DEPTH_BIT(FOV_F32) : DEPTH_BIT(FOV_U16) | DEPTH_BIT(FOV_S16)));
    return fov_check_shape(second, second_name, first->width, first->height, 1, first->batch);
}

static fov_status read_maps(const fov_queue *queue, warp_maps *maps)
{
    TRY(fov_check_input(queue, maps->first, "map1"));
    if (maps->second)
        TRY(fov_check_input(queue, maps->second, "map2"));
    return recognise_maps(maps, "map1", "map2");
}

static fov_status check_apart_from_maps(const fov_image *dst, const char *name,
                                        const warp_maps *maps)
{
    TRY(fov_check_apart(dst, name, maps->first, "map1"));
    return maps->second ? fov_check_apart(dst, name, maps->second, "map2") : FOV_OK;
}

static fov_status run(fov_queue *queue, const warp_plan *plan)
{
    if (!fov_queue_is_cpu(queue))
        return fov_warp_gpu(queue, plan);
    ISA_PICK(fov_warp_cpu)(plan);
    return FOV_OK;
}

static fov_status sample(fov_queue *queue, const fov_image *src, const fov_image *dst,
                         warp_maps maps, const double *matrix, const fov_remap_params *options)
{
    warp_plan plan = fov_plan_warp(src, dst, maps, matrix, options);
    if (!fov_same_elements(src, dst))
        return run(queue, &plan);

    fov_image copy;
    TRY(fov_image_clone(queue, src, &copy));
    plan.src = &copy;
    const fov_status status = run(queue, &plan);
    fov_image_release(&copy);
    return status;
}

fov_status fov_remap(fov_queue *queue, const fov_image *src, const fov_image *map1,
                     const fov_image *map2, const fov_image *dst, const fov_remap_params *params)
{
    fov_remap_params options;
    warp_maps maps = {.first = map1, .second = map2};
    TRY(fov_read_params(params, &options, sizeof options));
    TRY(read_maps(queue, &maps));
    TRY(check_images(queue, src, dst, &options));
    TRY(fov_check_shape(map1, "map1", dst->width, dst->height, map1->channels,
                        map1->batch == 1 ? 1 : dst->batch));
    TRY(check_apart_from_maps(dst, "dst", &maps));

    fov_image repeated[2] = {*map1, map2 ? *map2 : *map1};
    if (map1->batch == 1)
        repeated[0].batch_stride = repeated[1].batch_stride = 0;
    maps = (warp_maps){maps.mapping, &repeated[0], map2 ? &repeated[1] : NULL};
    return sample(queue, src, dst, maps, NULL, &options);
}

static fov_status warp(fov_queue *queue, const fov_image *src, int mapping, const double *matrix,
                       const fov_image *dst, const fov_warp_params *params)
{
    fov_warp_params given;
    TRY(fov_read_params(params, &given, sizeof given));
    fov_remap_params options = {.interpolation = given.interpolation, .border = given.border};
    memcpy(options.border_value, given.border_value, sizeof options.border_value);
    if (!matrix)
        return FAIL(FOV_ERR_ARGUMENT, "matrix: is NULL");
    TRY(check_images(queue, src, dst, &options));

    double backwards[9] = {0};
    if (given.inverse)
        memcpy(backwards, matrix, (mapping == MAPPING_AFFINE ? 6 : 9) * sizeof *matrix);
    else if (mapping == MAPPING_AFFINE)
        TRY(fov_invert_affine(matrix, backwards));
    else
        fov_invert_3x3(matrix, backwards);
    return sample(queue, src, dst, (warp_maps){mapping}, backwards, &options);
}

fov_status fov_warp_affine(fov_queue *queue, const fov_image *src, const double matrix[6],
                           const fov_image *dst, const fov_warp_params *params)
{
    return warp(queue, src, MAPPING_AFFINE, matrix, dst, params);
}

fov_status fov_warp_perspective(fov_queue *queue, const fov_image *src, const double matrix[9],
                                const fov_image *dst, const fov_warp_params *params)
{
    return warp(queue, src, MAPPING_PERSPECTIVE, matrix, dst, params);
}

fov_status fov_convert_maps(fov_queue *queue, const fov_image *map1, const fov_image *map2,
                            const fov_image *dst1, const fov_image *dst2)
{
    warp_maps from = {.first = map1, .second = map2}, to = {.first = dst1, .second = dst2};
    TRY(read_maps(queue, &from));
    TRY(fov_check_output(queue, dst1, "dst1"));
    TRY(fov_check_shape(dst1, "dst1", map1->width, map1->height, dst1->channels, map1->batch));
    TRY(check_apart_from_maps(dst1, "dst1", &from));
    if (dst2) {
        TRY(fov_check_output(queue, dst2, "dst2"));
        TRY(check_apart_from_maps(dst2, "dst2", &from));
        TRY(fov_check_apart(dst2, "dst2", dst1, "dst1"));
    }
    TRY(recognise_maps(&to, "dst1", "dst2"));

    if (from.mapping == MAPPING_FIXED && to.mapping == MAPPING_WHOLE)
        return fov_copy(queue, map1, dst1);
    if (!fov_queue_is_cpu(queue))
        return fov_convert_maps_gpu(queue, &from, &to);
    ISA_PICK(fov_convert_maps_cpu)(&from, &to);
    return FOV_OK;
}
