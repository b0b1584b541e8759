// The public builder: checks the caller's values, and undoes a call that fails.
#include "core/check.h"
#include "pointwise/build.h"
#include "pointwise/reduce/reduce.h"
#include "pointwise/reshape/reshape.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct edit {
    builder b;
    program_outline before;
} edit;

static fov_status begin_edit(fov_program *program, edit *e)
{
    if (!program)
        return FAIL(FOV_ERR_ARGUMENT, "program: is NULL");
    if (program->outline.reduction.used)
        return FAIL(FOV_ERR_ARGUMENT, "program: has ended in a reduction");
    *e = (edit){{program, FOV_OK}, program->outline};
    return FOV_OK;
}

static fov_status end_edit(edit *e)
{
    if (e->b.status != FOV_OK)
        e->b.program->outline = e->before;
    return e->b.status;
}

static fov_status end_edit_with(edit *e, fov_value made, fov_value *result)
{
    if (e->b.status == FOV_OK && !result)
        e->b.status = FAIL(FOV_ERR_ARGUMENT, "result: is NULL");
    if (e->b.status == FOV_OK)
        *result = made;
    return end_edit(e);
}

static fov_status check_form(fov_depth depth, int channels, const char *name)
{
    const fov_image form = {
        .width = 1, .height = 1, .batch = 1, .channels = channels, .depth = depth};
    return fov_check_format(&form, name);
}

static fov_status check_computed(const fov_program *program, const fov_value *value,
                                 const char *name)
{
    if (value->id == 0)
        return FAIL(FOV_ERR_ARGUMENT, "%s: cannot be a constant", name);
    const bool exists = value->id > 0 && value->id <= program->outline.step_count;
    const step *s = exists ? &program->steps[value->id - 1] : NULL;
    if (!s || s->depth != value->depth || channels_of(program, s) != value->channels)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is not a value of this program", name);
    return FOV_OK;
}

static fov_status check_value(const fov_program *program, const fov_value *value, const char *name)
{
    return value->id == 0 ? fov_check_scalar(value->channels, name)
                          : check_computed(program, value, name);
}

fov_status fov_program_create(fov_program **program)
{
    if (!program)
        return FAIL(FOV_ERR_ARGUMENT, "program: is NULL");
    fov_program *created = malloc(sizeof *created);
    if (!created)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a program");
    *program = start_program(created).program;
    return FOV_OK;
}

void fov_program_destroy(fov_program **program)
{
    if (!program)
        return;
    free(*program);
    *program = NULL;
}

fov_status fov_program_input(fov_program *program, fov_depth depth, int channels, fov_value *value)
{
    edit e;
    TRY(begin_edit(program, &e));
    TRY(check_form(depth, channels, "input"));
    fov_build_admit(&e.b, channels, "input");
    return end_edit_with(&e, fov_build_input(&e.b, depth, channels), value);
}

fov_status fov_program_resized_input(fov_program *program, fov_depth depth, int channels, int width,
                                     int height, const fov_resize_params *params, fov_value *value)
{
    fov_resize_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    TRY(fov_resize_check_params(&options));
    if (width < 0 || height < 0)
        return FAIL(FOV_ERR_SHAPE, "%s: is negative", width < 0 ? "width" : "height");
    TRY(check_form(depth, channels, "input"));
    TRY(fov_resize_check_depth(&(fov_image){.depth = depth}, "input", options.interpolation));
    TRY(fov_program_input(program, depth, channels, value));

    program_outline *outline = &program->outline;
    const int added = outline->input_count - 1;
    outline->resized_inputs |= (uint8_t)(1U << added);
    outline->inputs[added].interpolation = (uint8_t)options.interpolation;
    program->sizes[added] = (input_size){width, height, options.scale_x, options.scale_y};
    return FOV_OK;
}

fov_status fov_program_apply(fov_program *program, const fov_operation *operation,
                             const fov_value *images, const double *numbers, fov_depth depth,
                             fov_value *result)
{
    edit e;
    const operation_row *row;
    TRY(begin_edit(program, &e));
    TRY(fov_operation_row(operation, &row));
    TRY(fov_check_arguments(operation, images, numbers));
    TRY(check_form(depth, 1, "depth"));
    for (int i = 0; i < operation->image_count; i++)
        TRY(check_value(program, &images[i], operation->argument_names[i]));
    for (int i = 0; i < operation->image_count; i++)
        fov_build_admit(&e.b, images[i].channels, operation->argument_names[i]);
    return end_edit_with(&e, fov_build_apply(&e.b, row, images, numbers, depth, false), result);
}

fov_status fov_program_select(fov_program *program, fov_value mask, fov_value chosen,
                              fov_value otherwise, fov_depth depth, fov_value *result)
{
    edit e;
    TRY(begin_edit(program, &e));
    TRY(check_form(depth, 1, "depth"));
    TRY(check_computed(program, &mask, "mask"));
    TRY(check_value(program, &chosen, "chosen"));
    TRY(check_value(program, &otherwise, "otherwise"));
    fov_build_admit(&e.b, chosen.channels, "chosen");
    fov_build_admit(&e.b, otherwise.channels, "otherwise");
    return end_edit_with(&e, fov_build_select(&e.b, mask, chosen, otherwise, depth), result);
}

fov_status fov_program_lookup(fov_program *program, fov_value src, fov_depth depth, int channels,
                              fov_value *result)
{
    edit e;
    TRY(begin_edit(program, &e));
    TRY(check_computed(program, &src, "src"));
    TRY(check_form(depth, channels, "table"));
    fov_build_admit(&e.b, channels, "table");
    return end_edit_with(&e, fov_build_lookup(&e.b, src, depth, channels), result);
}

fov_status fov_program_output(fov_program *program, fov_value value)
{
    edit e;
    TRY(begin_edit(program, &e));
    TRY(check_computed(program, &value, "value"));
    fov_build_output(&e.b, value);
    return end_edit(&e);
}

fov_status fov_program_planar_output(fov_program *program, fov_value value)
{
    if (value.channels > RESHAPE_MAX_CHANNELS)
        return FAIL(FOV_ERR_UNSUPPORTED, "value: has %d channels, but planes are made of 4 at most",
                    value.channels);
    TRY(fov_program_output(program, value));
    if (value.channels > 1)  // One channel is a plane already.
        program->outline.planar_outputs |= (uint8_t)(1U << (program->outline.output_count - 1));
    return FOV_OK;
}

static bool reads_an_image(const program_outline *outline)
{
    for (int i = 0; i < outline->input_count; i++)
        if (!outline->inputs[i].index_bits)
            return true;
    return false;
}

fov_status fov_program_reduce(fov_program *program, fov_reduction kind, fov_value a,
                              const fov_value *b, const fov_value *mask)
{
    edit e;
    TRY(begin_edit(program, &e));
    if (program->outline.output_count > 0)
        return FAIL(FOV_ERR_ARGUMENT, "program: has an output, so it cannot end in a reduction");
    TRY(check_computed(program, &a, "a"));
    if (b)
        TRY(check_computed(program, b, "b"));
    if (mask)
        TRY(check_computed(program, mask, "mask"));
    if (!reads_an_image(&program->outline))
        return FAIL(FOV_ERR_SHAPE, "program: reads no image, so its reduction has no size");
    e.b.status = fov_build_reduction(&e.b, kind, a, "a", b, mask);
    return end_edit(&e);
}

fov_status fov_program_run(fov_queue *queue, const fov_program *program,
                           const fov_image *const *inputs, const fov_image *const *outputs)
{
    static const char *const input_names[FOV_PROGRAM_MAX_INPUTS] = {
        "inputs[0]", "inputs[1]", "inputs[2]", "inputs[3]",
        "inputs[4]", "inputs[5]", "inputs[6]", "inputs[7]"};
    static const char *const output_names[FOV_PROGRAM_MAX_OUTPUTS] = {"outputs[0]", "outputs[1]",
                                                                      "outputs[2]", "outputs[3]"};
    if (!program || !outputs || (!inputs && program->outline.input_count > 0))
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL",
                    !program   ? "program"
                    : !outputs ? "outputs"
                               : "inputs");
    if (program->outline.output_count == 0)
        return FAIL(FOV_ERR_ARGUMENT, "program: has no output");

    const named_images in = {inputs, input_names}, out = {outputs, output_names};
    for (int i = 0; i < program->outline.input_count; i++)
        TRY(fov_check_input(queue, inputs[i], input_names[i]));
    const bool reduces = program->outline.reduction.used;
    for (int i = 0; !reduces && i < program->outline.output_count; i++)
        TRY(fov_check_output(queue, outputs[i], output_names[i]));
    if (fov_program_reshapes(program))
        return fov_run_reshaping(queue, program, in, out);
    return reduces ? fov_run_reduction(queue, program, in, outputs[0], output_names[0])
                   : fov_run_program(queue, program, in, out);
}
