// Preprocessing is a program with one resized input and one planar output.
#include "ops/images.h"
#include "tools/preprocess/fit.h"

#include <stdio.h>
#include <stdlib.h>

#define IMAGE_DEPTHS                                                                               \
    (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_U16) | DEPTH_BIT(FOV_S16) | DEPTH_BIT(FOV_F32))

typedef struct request {
    fov_queue *queue;
    const fov_image *views, *dst;
    int view_count, image_count, planes;
    fov_preprocess_params options;
} request;

// Formatting a name for each of many images would show, so only a failure gets its number.
static fov_status blame(fov_status status, const char *name, int index)
{
    return status == FOV_OK ? FOV_OK : FAIL(status, "%s[%d]%s", name, index, fov_last_error());
}

static fov_status check_numbers(const double *numbers, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        if (!isfinite((float)numbers[i]))
            return FAIL(FOV_ERR_ARGUMENT, "%s: has %g, but must be finite", name, numbers[i]);
    return FOV_OK;
}

static fov_status check_options(const fov_preprocess_params *options)
{
    if ((unsigned)options->fit > FOV_FIT_LETTERBOX)
        return FAIL(FOV_ERR_ARGUMENT, "fit: %d is not a fit", (int)options->fit);
    if (options->shorter_side < 0)
        return FAIL(FOV_ERR_ARGUMENT, "shorter_side: is %d, but must be positive",
                    options->shorter_side);
    if (options->shorter_side && options->fit != FOV_FIT_CENTER_CROP)
        return FAIL(FOV_ERR_ARGUMENT, "shorter_side: is only for a centre crop");
    TRY(fov_resize_check_params(&(fov_resize_params){.interpolation = options->interpolation}));
    TRY(check_numbers(&options->scale, 1, "scale"));
    TRY(check_numbers(options->mean, COUNT_OF(options->mean), "mean"));
    return check_numbers(options->std, COUNT_OF(options->std), "std");
}

static fov_status check_view(const request *r, const fov_image *view)
{
    TRY(fov_check_input(r->queue, view, ""));
    TRY(fov_check_depth(view, "", view == r->views ? IMAGE_DEPTHS : DEPTH_BIT(r->views->depth)));
    if (view->channels > RESHAPE_MAX_CHANNELS)
        return FAIL(FOV_ERR_SHAPE, ": has %d channels, not 1 to 4; they come last", view->channels);
    return fov_check_apart(view, "", r->dst, "dst");
}

static fov_status check_images(request *r)
{
    if (!r->views || r->view_count < 1)
        return FAIL(FOV_ERR_ARGUMENT, r->views ? "count: must be at least 1" : "images: is NULL");
    TRY(fov_check_output(r->queue, r->dst, "dst"));
    TRY(fov_check_depth(r->dst, "dst", DEPTH_BIT(FOV_F32) | DEPTH_BIT(FOV_F16)));
    int64_t images = 0;
    for (int i = 0; i < r->view_count; i++) {
        TRY(blame(check_view(r, &r->views[i]), "images", i));
        images += r->views[i].batch;
    }
    if (r->dst->channels != 1 || images < 1 || r->dst->batch % images != 0 ||
        r->dst->batch / images > RESHAPE_MAX_CHANNELS)
        return FAIL(FOV_ERR_SHAPE,
                    "dst: must have one channel, and 1 to 4 planes for each of %lld images",
                    (long long)images);
    r->image_count = (int)images;
    r->planes = r->dst->batch / r->image_count;
    for (int i = 0; i < r->view_count; i++) {
        const int channels = r->views[i].channels;
        if (channels != r->planes && (r->planes != 3 || channels == 2))
            return FAIL(FOV_ERR_SHAPE, "images[%d]: has %d channels, which cannot make %d planes",
                        i, channels, r->planes);
    }
    return FOV_OK;
}

static fov_crop crop_of(const request *r, int index)
{
    return r->options.crops ? r->options.crops[index] : (fov_crop){0};
}

static fov_status apply_crop(fov_crop crop, fov_image *image)
{
    if ((crop.x | crop.y | crop.width | crop.height) == 0 ||
        fov_image_crop(image, crop.x, crop.y, crop.width, crop.height, image) == FOV_OK)
        return FOV_OK;
    return FAIL(FOV_ERR_ARGUMENT, ": %dx%d at (%d, %d) is empty or not inside the image's %dx%d",
                crop.width, crop.height, crop.x, crop.y, image->width, image->height);
}

static fov_status fit(const request *r, placed_image *placed)
{
    fov_fit_image(&r->options, r->dst->width, r->dst->height, placed);
    if ((int64_t)placed->width * placed->src.channels > MAX_LENGTH || placed->height > MAX_LENGTH)
        return FAIL(FOV_ERR_UNSUPPORTED,
                    ": would be resized to over 2^26 rows, or elements in a row");
    return fov_resize_check_source(r->queue, &placed->src, "", placed->width, placed->height,
                                   &(fov_resize_params){0});
}

static fov_status place_list(const request *r, placed_image *placed)
{
    for (int view = 0, index = 0; view < r->view_count; view++) {
        for (int k = 0; k < r->views[view].batch; k++, index++) {
            TRY(fov_image_select(&r->views[view], k, &placed[index].src));
            TRY(blame(apply_crop(crop_of(r, index), &placed[index].src), "crops", index));
            TRY(blame(fit(r, &placed[index]), "images", view));
        }
    }
    return FOV_OK;
}

// The program keeps the images' order of channels, which only the planes change.
static fov_status write_program(const request *r, const reshape_job *job, fov_program *program)
{
    const fov_preprocess_params *options = &r->options;
    fov_value value, mean = {0, r->planes, FOV_F64}, std = mean;
    for (int c = 0; c < r->planes; c++) {
        const int plane = plane_of(job, c);
        mean.numbers[c] = options->mean[plane];
        std.numbers[c] = options->std[plane] != 0 ? options->std[plane] : 1;
    }
    const double scale[] = {options->scale != 0 ? options->scale : 1, 0}, as_it_is[] = {1, 0};
    const fov_operation *convert = fov_operation_find("convert");
    TRY(fov_program_resized_input(
        program, r->views->depth, r->planes, 0, 0,
        FOV_PARAMS(fov_resize_params, .interpolation = options->interpolation), &value));
    TRY(fov_program_apply(program, convert, FOV_VALUES(value), scale, FOV_F32, &value));
    TRY(fov_program_apply(program, fov_operation_find("subtract"), FOV_VALUES(value, mean), NULL,
                          FOV_F32, &value));
    TRY(fov_program_apply(program, fov_operation_find("divide"), FOV_VALUES(value, std), as_it_is,
                          FOV_F32, &value));
    TRY(fov_program_apply(program, convert, FOV_VALUES(value), as_it_is, r->dst->depth, &value));
    return fov_program_planar_output(program, value);
}

static fov_status run(const request *r, bool is_listed, placed_image *placed, fov_program *program)
{
    placed->src = *r->views;
    TRY(is_listed ? place_list(r, placed) : blame(fit(r, placed), "images", 0));
    reshape_job job = {program,
                       (const fov_image *[]){r->views},
                       (const fov_image *[]){r->dst},
                       r->dst->width,
                       r->dst->height,
                       r->image_count,
                       {placed},
                       is_listed,
                       .swaps_planes = r->options.swap_rb && r->planes >= 3};
    for (int c = 0; c < RESHAPE_MAX_CHANNELS; c++)
        job.padding[c] = r->options.padding[c];
    TRY(write_program(r, &job, program));
    TRY(fov_reshape(r->queue, &job));
    for (int i = 0; r->options.mappings && i < r->image_count; i++)
        r->options.mappings[i] = fov_fit_mapping_of(&placed[is_listed ? i : 0], crop_of(r, i));
    return FOV_OK;
}

fov_status fov_preprocess(fov_queue *queue, const fov_image *images, int count,
                          const fov_image *dst, const fov_preprocess_params *params)
{
    request r = {queue, images, dst, count};
    TRY(fov_read_params(params, &r.options, sizeof r.options));
    TRY(check_options(&r.options));
    TRY(check_images(&r));

    const bool is_listed = count > 1 || r.options.crops;
    placed_image *placed = calloc(is_listed ? (size_t)r.image_count : 1, sizeof *placed);
    if (!placed)
        return FAIL(FOV_ERR_MEMORY, "out of memory for the images' places");
    fov_program *program = NULL;
    fov_status status = fov_program_create(&program);
    if (status == FOV_OK)
        status = run(&r, is_listed, placed, program);
    fov_program_destroy(&program);
    free(placed);
    return status;
}
