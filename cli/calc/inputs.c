#include "cli/calc/inputs.h"

#include "io/failure.h"

static bool check_sizes(const calc_inputs *inputs)
{
    for (const calc_input *input = inputs->all; input < inputs->all + inputs->count; input++) {
        const AVFrame *frame = input->frame;
        if (frame->width == inputs->width && frame->height == inputs->height)
            continue;
        if (inputs->frame_index > 0)
            return FAIL("%s: the orientation changes at frame %" PRId64, input->label,
                        inputs->frame_index);
        return FAIL("the sizes differ: %s is %dx%d, but %s is %dx%d", inputs->all[0].label,
                    inputs->width, inputs->height, input->label, frame->width, frame->height);
    }
    return true;
}

static bool read_first(calc_input *input)
{
    TRY(io_reader_next(input->reader, &input->frame));
    if (!io_reader_is_picture(input->reader))
        return true;
    TRY(io_reader_next(input->reader, &input->ahead));
    input->is_still = !input->ahead;
    return true;
}

bool calc_inputs_open(const calc_names *names, calc_inputs *inputs)
{
    *inputs = (calc_inputs){.count = names->file_count, .lead = inputs->all};
    // All are opened before any is waited for, so that they decode side by side.
    for (int i = 0; i < inputs->count; i++) {
        inputs->all[i].label = names->files[i]->name;
        TRY(io_reader_open(names->files[i]->path, &(io_reader_params){.as_pictures = true},
                           &inputs->all[i].reader));
    }
    for (int i = 0; i < inputs->count; i++) {
        calc_input *input = &inputs->all[i];
        TRY(read_first(input));
        inputs->kinds[i] = io_picture_kind_of(input->frame->format);
        if (inputs->lead->is_still && !input->is_still)
            inputs->lead = input;
        if (i == 0) {
            inputs->width = input->frame->width;
            inputs->height = input->frame->height;
        }
    }
    return check_sizes(inputs);
}

void calc_inputs_close(calc_inputs *inputs)
{
    for (calc_input *input = inputs->all; input < inputs->all + inputs->count; input++) {
        av_frame_free(&input->frame);
        av_frame_free(&input->ahead);
        io_reader_close(&input->reader);
    }
}

bool calc_inputs_advance(calc_inputs *inputs, bool *more)
{
    const calc_input *ended = NULL, *continues = NULL;
    inputs->frame_index++;
    for (calc_input *input = inputs->all; input < inputs->all + inputs->count; input++) {
        if (input->is_still)
            continue;
        av_frame_free(&input->frame);
        FFSWAP(AVFrame *, input->frame, input->ahead);
        TRY(input->frame || io_reader_next(input->reader, &input->frame));
        *(input->frame ? &continues : &ended) = input;
    }
    *more = continues != NULL;
    if (ended && continues)
        return FAIL("the lengths differ: %s ends after %" PRId64 " frame%s, but %s goes on",
                    ended->label, inputs->frame_index, inputs->frame_index == 1 ? "" : "s",
                    continues->label);
    return !*more || check_sizes(inputs);
}
