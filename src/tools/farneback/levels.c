// Farnebäck's pyramid: its memory, and the order of the stages and of the public operations.
#include "tools/farneback/farneback.h"
#include "tools/stage/plane_image.h"

#include <foveal/filter.h>
#include <foveal/layout.h>
#include <foveal/pointwise.h>
#include <foveal/resize.h>

#include <stdlib.h>

#define SMALLEST_LEVEL 32

static fov_image image_of(const farneback *f, const farneback_level *level, plane in, int layer,
                          int layers)
{
    return plane_image(&f->runner, in, layer, (stage_domain){level->width, level->height, layers},
                       1);
}

static fov_status plan_levels(farneback *f, int width, int height)
{
    double scale = 1;
    do {
        if (f->level_count == COUNT_OF(f->levels))
            return FAIL(FOV_ERR_UNSUPPORTED, "levels: %d would be used, but the limit is %d",
                        f->options.levels, FARNEBACK_MAX_LEVELS);
        farneback_level *level = &f->levels[f->level_count++];
        *level = (farneback_level){(int)rint(width * scale), (int)rint(height * scale), scale};
        for (int frame = 0; frame < 2; frame++)
            level->expansions[frame] =
                fov_stage_layers(&f->runner, level->width, level->height, TERM_COUNT);
        level->field = fov_stage_layers(&f->runner, level->width, level->height, 2);
        scale *= f->options.pyr_scale;
    } while (f->level_count <= f->options.levels &&
             MIN_OF(width, height) * scale >= SMALLEST_LEVEL);
    f->equations = fov_stage_layers(&f->runner, width, height, EQUATION_COUNT);
    f->pooled = fov_stage_layers(&f->runner, width, height, EQUATION_COUNT);
    return FOV_OK;
}

fov_status fov_farneback_open(farneback *f, fov_queue *queue,
                              const fov_flow_farneback_params *options, int width, int height)
{
    *f = (farneback){.options = *options,
                     .fit = fov_farneback_fit(options->poly_n, options->poly_sigma),
                     .runner = {queue}};
    TRY(plan_levels(f, width, height));
    f->window = malloc(sizeof *f->window * (size_t)(options->winsize | 1));
    if (!f->window)
        return FAIL(FOV_ERR_MEMORY, "out of memory for the flow's window");
    fov_farneback_window(options->winsize, options->gaussian, f->window);
    // No result depends on the guards around the planes, so the arena is not worth clearing.
    return fov_buffer_create(fov_queue_device(queue), (size_t)f->runner.arena_size * sizeof(float),
                             &f->runner.arena);
}

void fov_farneback_close(farneback *f)
{
    fov_stage_close(&f->runner);
    free(f->window);
    f->window = NULL;
}

static stage_domain domain_of(const farneback_level *level)
{
    return (stage_domain){level->width, level->height, 1};
}

// The pooled planes are idle meanwhile, and hold the frame, its blur and the reduction of that.
fov_status fov_farneback_load(farneback *f, int frame, const fov_image *image)
{
    fov_queue *queue = f->runner.queue;
    const fov_image whole = image_of(f, f->levels, f->pooled, 0, 1);
    const fov_image blurred = image_of(f, f->levels, f->pooled, 1, 1);
    TRY(fov_convert(queue, image, 1, 0, &whole, NULL));
    for (int i = 0; i < f->level_count; i++) {
        const farneback_level *level = &f->levels[i];
        const double sigma = (1 / level->scale - 1) / 2;
        const int side = MAX_OF((int)rint(5 * sigma) | 1, 3);
        TRY(fov_gaussian_blur(queue, &whole, side, side, sigma, sigma, &blurred, NULL));
        const fov_image reduced = image_of(f, level, f->pooled, 2, 1);
        if (i > 0)
            TRY(fov_resize(queue, &blurred, &reduced, NULL));

        const fit_arguments fit = {.image = layer_of(f->pooled, i > 0 ? 2 : 1),
                                   .moments = f->equations,
                                   .expansion = level->expansions[frame],
                                   .width = level->width,
                                   .height = level->height,
                                   .weights = f->fit};
        RUN_STAGE(&f->runner, farneback_moments, domain_of(level), &fit);
        RUN_STAGE(&f->runner, farneback_expand, domain_of(level), &fit);
        TRY(f->runner.status);
    }
    return FOV_OK;
}

static fov_status refine(farneback *f, const farneback_level *level, int from, int start,
                         double field_gain)
{
    const fov_image equations = image_of(f, level, f->equations, 0, EQUATION_COUNT);
    const fov_image pooled = image_of(f, level, f->pooled, 0, EQUATION_COUNT);
    const int side = f->options.winsize | 1;
    step_arguments step = {.from = level->expansions[from],
                           .to = level->expansions[!from],
                           .field = level->field,
                           .equations = f->equations,
                           .pooled = f->pooled,
                           .width = level->width,
                           .height = level->height,
                           .start = start,
                           .field_gain = (float)field_gain};
    for (int i = 0;; i++) {
        step.is_last = i == f->options.iterations;
        RUN_STAGE(&f->runner, farneback_step, domain_of(level), &step);
        if (step.is_last || f->runner.status != FOV_OK)
            return f->runner.status;
        TRY(fov_separable_filter(f->runner.queue, &equations, f->window, side, f->window, side, 0,
                                 &pooled,
                                 FOV_PARAMS(fov_filter_params, .border = FOV_BORDER_REPLICATE)));
        step.start = START_FROM_POOLED;
    }
}

static fov_status resize_field(const farneback *f, const farneback_level *from,
                               const farneback_level *to, fov_interpolation interpolation)
{
    const fov_image src = image_of(f, from, from->field, 0, 2);
    const fov_image dst = image_of(f, to, to->field, 0, 2);
    return fov_resize(f->runner.queue, &src, &dst,
                      FOV_PARAMS(fov_resize_params, .interpolation = interpolation));
}

fov_status fov_farneback_estimate(farneback *f, int from, const fov_image *flow)
{
    const farneback_level *finest = f->levels, *level = &f->levels[f->level_count - 1];
    const fov_image parts[] = {image_of(f, finest, finest->field, 0, 1),
                               image_of(f, finest, finest->field, 1, 1)};
    const bool guessed = f->options.use_initial_flow;
    if (guessed)
        TRY(fov_split(f->runner.queue, flow, parts, 2));
    if (guessed && level != finest)
        TRY(resize_field(f, finest, level, FOV_INTER_AREA));
    TRY(refine(f, level, from, guessed ? START_FROM_FIELD : START_AT_ZERO, level->scale));
    for (; level != finest; level--) {
        TRY(resize_field(f, level, level - 1, FOV_INTER_LINEAR));
        TRY(refine(f, level - 1, from, START_FROM_FIELD, 1 / f->options.pyr_scale));
    }
    return fov_merge(f->runner.queue, parts, 2, flow);
}
