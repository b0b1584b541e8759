#include "cli/calc/output.h"

#include "cli/library.h"

// An expression that reads an input's alpha is compositing, and has used that alpha up.
static bool reads_alpha(const calc_program *program, int file, io_picture_kind kind)
{
    for (int i = 0; i < program->source_count; i++)
        if (program->sources[i].file == file && program->sources[i].first_channel == kind.colours)
            return true;
    return false;
}

static const calc_input *find_alpha(const calc_inputs *inputs, const calc_program *program)
{
    for (int i = 0; i < inputs->count && !program->result.is_truth; i++)
        if (inputs->kinds[i].alpha && !reads_alpha(program, i, inputs->kinds[i]))
            return &inputs->all[i];
    return NULL;
}

static enum AVPixelFormat stored_format(const calc_output *output, const calc_inputs *inputs)
{
    return io_writer_stored_format(output->writer, io_picture_format(output->kind), inputs->width,
                                   inputs->height);
}

// swscale would make these changes too, but by way of YUV, which rounds and clips.
static void choose_kind(calc_output *output, const calc_inputs *inputs, fov_value result)
{
    const bool is_unsigned = result.depth == FOV_U8 || result.depth == FOV_U16;
    io_picture_kind *kind = &output->kind;
    *kind = (io_picture_kind){is_unsigned ? result.depth : FOV_F32, result.channels,
                              output->alpha != NULL};
    enum AVPixelFormat stored = stored_format(output, inputs);
    if (kind->alpha && !io_picture_kind_of(stored).alpha) {
        kind->alpha = false;
        output->alpha = NULL;
        stored = stored_format(output, inputs);
    }
    const fov_depth depth = io_picture_kind_of(stored).depth;
    kind->depth = depth == FOV_F32 ? depth : FFMIN(depth, kind->depth);
    if (io_colour_model_of(stored) == IO_RGB)
        kind->colours = 3;
}

// Between integers and floats, only float inputs tell us what white is.
static bool find_scale(const char *path, const calc_program *program, fov_depth to, double *scale)
{
    const fov_depth from = program->result.depth;
    const bool is_unsigned = from == FOV_U8 || from == FOV_U16;
    const bool has_white = is_unsigned || (from > FOV_S32 && program->input_depth == FOV_F32);
    if (is_unsigned && to == FOV_F32)
        return FAIL("%s: holds floats, but the result is %s; put f32() around the expression", path,
                    fov_depth_name(from));
    if (!has_white && to != FOV_F32)
        return FAIL("%s: cannot hold %s; put u8() or u16() around the expression, or write .exr",
                    path, fov_depth_name(from));
    *scale = io_picture_white(to) / io_picture_white(from);
    return true;
}

bool calc_output_plan(calc_output *output, const char *path, const calc_inputs *inputs,
                      calc_program *program)
{
    fov_value *result = &program->result.value;
    double scale;
    output->alpha = find_alpha(inputs, program);
    choose_kind(output, inputs, *result);
    TRY(find_scale(path, program, output->kind.depth, &scale));
    TRY(calc_check(fov_program_apply(program->steps, fov_operation_find("convert"), result,
                                     (const double[]){scale, 0}, output->kind.depth, result)));
    return calc_check(fov_program_output(program->steps, *result));
}

static bool add_alpha(calc_output *output, AVFrame *frame)
{
    const io_picture_kind from = io_picture_kind_of(output->alpha->frame->format),
                          to = output->kind;
    fov_image *read = &output->alpha_read, *scaled = &output->alpha_scaled;
    const bool is_first = !read->buffer;
    if (is_first) {
        TRY(succeeded(fov_image_create(NULL, frame->width, frame->height, 1, from.depth, read)));
        TRY(succeeded(fov_image_create(NULL, frame->width, frame->height, 1, to.depth, scaled)));
    }
    if (is_first || !output->alpha->is_still) {
        const double scale = io_picture_white(to.depth) / io_picture_white(from.depth);
        io_picture_get(output->alpha->frame, from.colours, 1, read);
        TRY(succeeded(fov_convert(NULL, read, scale, 0, scaled, NULL)));
    }
    io_picture_set(frame, to.colours, 1, scaled);
    return true;
}

bool calc_output_put(calc_output *output, AVFrame *frame)
{
    return (!output->alpha || add_alpha(output, frame)) && io_writer_put(output->writer, frame);
}

void calc_output_close(calc_output *output)
{
    io_writer_close(&output->writer);
    fov_image_release(&output->alpha_read);
    fov_image_release(&output->alpha_scaled);
}
