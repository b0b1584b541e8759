#include "pointwise/run.h"

#include "core/check.h"
#include "pointwise/reshape/reshape.h"
#include "pointwise/table.h"

fov_status fov_check_scalar(int channels, const char *name)
{
    if (channels < 1 || channels > FOV_MAX_SCALAR)
        return FAIL(FOV_ERR_SHAPE, "%s: is a scalar of %d numbers, not 1 to %d", name, channels,
                    FOV_MAX_SCALAR);
    return FOV_OK;
}

fov_status fov_check_arguments(const fov_operation *operation, const void *images,
                               const double *numbers)
{
    if (!images || (!numbers && operation->number_count > 0))
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", images ? "numbers" : "images");
    return FOV_OK;
}

fov_views fov_job_views(const program_job *job)
{
    const program_outline *outline = &job->program->outline;
    fov_views views;
    views.count = 0;
    for (int i = 0; i < outline->input_count; i++)
        if (!outline->inputs[i].index_bits)
            views.of[views.count++] = job->inputs[i];
    for (int i = 0; job->outputs && i < outline->output_count; i++)
        views.of[views.count++] = job->outputs[i];
    return views;
}

bool fov_ignores_channels(const fov_program *program)
{
    const program_outline *outline = &program->outline;
    for (const step *s = program->steps;
         outline->channels > 1 && s < program->steps + outline->step_count; s++)
        if (!s->wide || (s->kind == STEP_CONSTANT && s->which > 1) ||
            (s->kind == STEP_LOOKUP && outline->inputs[s->which].wide))
            return false;
    return true;
}

static fov_status check_inputs(const program_job *job, const char *const *names)
{
    const program_outline *outline = &job->program->outline;
    for (int i = 0; i < outline->input_count; i++) {
        const program_input *input = &outline->inputs[i];
        const fov_image *image = job->inputs[i];
        const int channels = input->wide ? outline->channels : 1;
        if (input->index_bits)
            TRY(fov_check_shape(image, names[i], 1 << input->index_bits, 1, channels, 1));
        else {
            const fov_image *sized = is_resized(job->program, i) ? image : job->shape;
            TRY(fov_check_shape(image, names[i], sized->width, sized->height, channels,
                                job->shape->batch));
        }
        TRY(fov_check_depth(image, names[i], DEPTH_BIT(input->depth)));
    }
    return FOV_OK;
}

static fov_status check_output(const program_job *job, int index, named_images inputs,
                               named_images outputs)
{
    const program_outline *outline = &job->program->outline;
    const step *source = &job->program->steps[outline->outputs[index]];
    const fov_image *output = outputs.images[index];
    const char *name = outputs.names[index];
    const bool planar = is_planar(job->program, index);
    const int channels = channels_of(job->program, source);
    const int64_t batch = (int64_t)job->shape->batch * (planar ? channels : 1);
    if (batch > INT32_MAX)
        return FAIL(FOV_ERR_UNSUPPORTED, "%s: would be 2^31 planes or more", name);
    TRY(fov_check_shape(output, name, job->shape->width, job->shape->height, planar ? 1 : channels,
                        (int)batch));
    TRY(fov_check_depth(output, name, DEPTH_BIT(source->depth)));
    for (int i = 0; i < outline->input_count; i++) {
        const bool is_pointwise = !outline->inputs[i].index_bits && !is_resized(job->program, i);
        TRY((is_pointwise ? fov_check_apart_or_same
                          : fov_check_apart)(output, name, inputs.images[i], inputs.names[i]));
    }
    for (int i = 0; i < index; i++)
        TRY(fov_check_apart(output, name, outputs.images[i], outputs.names[i]));
    return FOV_OK;
}

static bool needs_f64(const step *s)
{
    const bool is_real = s->kind == STEP_APPLY && fov_operation_rows[s->which].work == WORK_REAL;
    return s->depth == FOV_F64 || (is_real && s->depth == FOV_S32);
}

// Blames the first image that is f64, or else the first whose s32 made the work f64.
static fov_status check_doubles(const fov_device *device, const program_job *job,
                                named_images inputs, named_images outputs)
{
    const program_outline *outline = &job->program->outline;
    bool needed = false;
    for (const step *s = job->program->steps; s < job->program->steps + outline->step_count; s++)
        needed |= needs_f64(s);
    if (!needed)
        return FOV_OK;
    for (fov_depth depth = FOV_F64; depth >= FOV_S32; depth -= FOV_F64 - FOV_S32) {
        for (int i = 0; i < outline->input_count; i++)
            if (inputs.images[i]->depth == depth)
                return fov_device_require_f64(device, inputs.names[i]);
        for (int i = 0; job->outputs && i < outline->output_count; i++)
            if (outputs.images[i]->depth == depth)
                return fov_device_require_f64(device, outputs.names[i]);
    }
    return fov_device_require_f64(device, "program");
}

fov_status fov_check_job_inputs(const fov_queue *queue, const program_job *job, named_images inputs)
{
    TRY(check_inputs(job, inputs.names));
    if (fov_queue_is_cpu(queue) || queue->device->info.has_f64)
        return FOV_OK;
    return check_doubles(queue->device, job, inputs, inputs);
}

fov_status fov_check_job(const fov_queue *queue, const program_job *job, named_images inputs,
                         named_images outputs)
{
    TRY(check_inputs(job, inputs.names));
    for (int i = 0; i < job->program->outline.output_count; i++)
        TRY(check_output(job, i, inputs, outputs));
    if (fov_queue_is_cpu(queue) || queue->device->info.has_f64)
        return FOV_OK;
    return check_doubles(queue->device, job, inputs, outputs);
}

fov_status fov_run_program(fov_queue *queue, const fov_program *program, named_images inputs,
                           named_images outputs)
{
    program_job job = {program, inputs.images, outputs.images};
    const bool starts_with_image =
        program->outline.input_count && !program->outline.inputs[0].index_bits;
    job.shape = starts_with_image ? inputs.images[0] : outputs.images[0];
    TRY(fov_check_job(queue, &job, inputs, outputs));
    return fov_queue_is_cpu(queue) ? fov_store_cpu(&job) : fov_store_gpu(queue, &job);
}
