#include "pointwise/reshape/reshape.h"

#include "core/check.h"
#include "pointwise/reduce/reduce.h"

static fov_resize_params resizing_of(const fov_program *program, int input)
{
    const input_size *size = &program->sizes[input];
    return (fov_resize_params){sizeof(fov_resize_params),
                               program->outline.inputs[input].interpolation, size->scale_x,
                               size->scale_y};
}

static resize_span visible_part(int length, int start, int room)
{
    const int first = MAX_OF(0, -start);
    return (resize_span){length, first, MIN_OF(length, room - start) - first};
}

resize_plan fov_plan_placed(const reshape_job *job, int input, const placed_image *placed)
{
    const fov_resize_params options = resizing_of(job->program, input);
    return fov_resize_plan(&placed->src, visible_part(placed->width, placed->left, job->width),
                           visible_part(placed->height, placed->top, job->height), &options);
}

// 0 if the input leaves it to the other images.
static int resized_length(int length, int given, double scale)
{
    return given || scale == 0 ? given : (int)MAX_OF(1, MIN_OF(rint(length * scale), INT32_MAX));
}

// The first image that has a say gives each side.
static fov_status find_shape(const fov_program *program, named_images inputs, named_images outputs,
                             fov_image *shape)
{
    const program_outline *outline = &program->outline;
    *shape = (fov_image){0};
    for (int i = outline->input_count - 1; i >= 0; i--) {
        const fov_image *input = inputs.images[i];
        if (outline->inputs[i].index_bits)
            continue;
        int width = input->width, height = input->height;
        if (is_resized(program, i)) {
            width = resized_length(width, program->sizes[i].width, program->sizes[i].scale_x);
            height = resized_length(height, program->sizes[i].height, program->sizes[i].scale_y);
        }
        shape->width = width ? width : shape->width;
        shape->height = height ? height : shape->height;
        shape->batch = input->batch;
    }
    if (outline->reduction.used && (!shape->width || !shape->height))
        return FAIL(FOV_ERR_SHAPE, "program: ends in a reduction, so an input must give its size");
    if (outline->reduction.used)
        return FOV_OK;
    const fov_image *first = outputs.images[0];
    const int planes = is_planar(program, 0) ? outline->channels : 1;
    shape->width = shape->width ? shape->width : first->width;
    shape->height = shape->height ? shape->height : first->height;
    shape->batch = shape->batch ? shape->batch : MAX_OF(1, first->batch / planes);
    return FOV_OK;
}

static fov_status check_resized(const fov_queue *queue, const fov_program *program, int input,
                                named_images inputs, const fov_image *shape)
{
    const input_size *size = &program->sizes[input];
    const fov_image *src = inputs.images[input];
    const int width = resized_length(src->width, size->width, size->scale_x);
    const int height = resized_length(src->height, size->height, size->scale_y);
    if ((width && width != shape->width) || (height && height != shape->height))
        return FAIL(FOV_ERR_SHAPE, "%s: is resized to %dx%d, but another image is %dx%d",
                    inputs.names[input], width ? width : shape->width,
                    height ? height : shape->height, shape->width, shape->height);
    const fov_resize_params options = resizing_of(program, input);
    return fov_resize_check_source(queue, src, inputs.names[input], shape->width, shape->height,
                                   &options);
}

// A run in which some inputs have given way to resized copies.
typedef struct staged_run {
    fov_program program;
    const fov_image *inputs[FOV_PROGRAM_MAX_INPUTS];
    fov_image copies[FOV_PROGRAM_MAX_INPUTS];
} staged_run;

static fov_status resize_beforehand(fov_queue *queue, const fov_image *shape, staged_run *run)
{
    program_outline *outline = &run->program.outline;
    const bool all = outline->reduction.used || outline->channels > RESHAPE_MAX_CHANNELS;
    for (int i = 0; i < FOV_PROGRAM_MAX_INPUTS; i++) {
        const fov_image *src = run->inputs[i];
        if (!is_resized(&run->program, i) || (!all && src->depth != FOV_F64))
            continue;
        const fov_resize_params options = resizing_of(&run->program, i);
        TRY(fov_image_create_batch(fov_queue_device(queue), shape->width, shape->height,
                                   src->channels, src->depth, src->batch, &run->copies[i]));
        TRY(fov_resize(queue, src, &run->copies[i], &options));
        run->inputs[i] = &run->copies[i];
        outline->resized_inputs &= (uint8_t) ~(1U << i);
    }
    return FOV_OK;
}

static fov_status run_staged(fov_queue *queue, const fov_image *shape, staged_run *run,
                             const char *const *input_names, named_images outputs)
{
    TRY(resize_beforehand(queue, shape, run));
    const fov_program *program = &run->program;
    const named_images inputs = {run->inputs, input_names};
    if (program->outline.reduction.used)
        return fov_run_reduction(queue, program, inputs, outputs.images[0], outputs.names[0]);
    if (!fov_program_reshapes(program))
        return fov_run_program(queue, program, inputs, outputs);

    reshape_job job = {program,      run->inputs,   outputs.images,
                       shape->width, shape->height, shape->batch};
    placed_image placed[FOV_PROGRAM_MAX_INPUTS];
    for (int i = 0; i < FOV_PROGRAM_MAX_INPUTS; i++) {
        placed[i] = (placed_image){*run->inputs[i], shape->width, shape->height};
        job.placed[i] = &placed[i];
    }
    return fov_reshape(queue, &job);
}

fov_status fov_run_reshaping(fov_queue *queue, const fov_program *program, named_images inputs,
                             named_images outputs)
{
    fov_image shape;
    TRY(find_shape(program, inputs, outputs, &shape));
    for (int i = 0; i < program->outline.input_count; i++)
        if (is_resized(program, i))
            TRY(check_resized(queue, program, i, inputs, &shape));
    const bool reduces = program->outline.reduction.used;
    const program_job job = {program, inputs.images, reduces ? NULL : outputs.images, &shape};
    TRY(reduces ? fov_check_job_inputs(queue, &job, inputs)
                : fov_check_job(queue, &job, inputs, outputs));

    staged_run run = {*program};
    for (int i = 0; i < FOV_PROGRAM_MAX_INPUTS; i++)
        run.inputs[i] = i < program->outline.input_count ? inputs.images[i] : &run.copies[i];
    const fov_status status = run_staged(queue, &shape, &run, inputs.names, outputs);
    for (int i = 0; i < program->outline.input_count; i++)
        fov_image_release(&run.copies[i]);
    return status;
}
