#include "cli/calc/job.h"

#include "cli/calc/output.h"
#include "cli/calc/report.h"
#include "cli/library.h"
#include "cli/progress.h"

#include <string.h>

// Room for an image that the program cannot use where it lies. Each is made when first needed.
typedef struct transfer {
    fov_image host, device;
} transfer;

typedef struct pipeline {
    const calc_job *job;
    const calc_call *reduction;  // NULL if the result is an image.
    calc_inputs inputs;
    calc_program program;
    calc_output output;
    io_text_file report;
    fov_queue *queue;
    bool on_cpu;
    transfer uploads[FOV_PROGRAM_MAX_INPUTS], download;
    fov_image sources[FOV_PROGRAM_MAX_INPUTS];
    cli_progress progress;
} pipeline;

static bool make_room(fov_device *device, const fov_image *like, fov_image *room)
{
    return room->buffer || succeeded(fov_image_create(device, like->width, like->height,
                                                      like->channels, like->depth, room));
}

static bool make_frame_room(const AVFrame *frame, fov_value value, fov_image *room)
{
    const fov_image like = {.width = frame->width,
                            .height = frame->height,
                            .channels = value.channels,
                            .depth = value.depth};
    return make_room(NULL, &like, room);
}

static bool load_source(pipeline *line, int index)
{
    const calc_source *source = &line->program.sources[index];
    const calc_input *input = &line->inputs.all[source->file];
    transfer *upload = &line->uploads[index];
    fov_image *image = &line->sources[index];
    if (input->is_still && line->inputs.frame_index > 0)
        return true;
    if (!io_picture_view(input->frame, source->value.channels, image)) {
        TRY(make_frame_room(input->frame, source->value, &upload->host));
        io_picture_get(input->frame, source->first_channel, source->value.channels, &upload->host);
        *image = upload->host;
    }
    if (line->on_cpu)
        return true;
    TRY(make_room(line->job->device, image, &upload->device));
    TRY(succeeded(fov_copy(line->queue, image, &upload->device)));
    *image = upload->device;
    return true;
}

// dst is in host memory.
static bool run_program(pipeline *line, const fov_image *dst)
{
    const fov_image *sources[FOV_PROGRAM_MAX_INPUTS];
    for (int i = 0; i < line->program.source_count; i++) {
        TRY(load_source(line, i));
        sources[i] = &line->sources[i];
    }
    if (line->on_cpu)
        return succeeded(fov_program_run(line->queue, line->program.steps, sources, &dst));
    const fov_image *result = &line->download.device;
    return make_room(line->job->device, dst, &line->download.device) &&
           succeeded(fov_program_run(line->queue, line->program.steps, sources, &result)) &&
           succeeded(fov_copy(line->queue, result, dst));
}

static bool fill_frame(pipeline *line, AVFrame *frame)
{
    const fov_value result = line->program.result.value;
    fov_image view, *room = &line->download.host;
    if (io_picture_view(frame, result.channels, &view))
        return run_program(line, &view);
    TRY(make_frame_room(frame, result, room) && run_program(line, room));
    io_picture_set(frame, 0, line->output.kind.colours, room);
    return true;
}

static bool write_frame(pipeline *line)
{
    const AVFrame *lead = line->inputs.lead->frame;
    const io_pixels pixels = io_pixels_for(lead, io_picture_format(line->output.kind));
    AVFrame *frame = io_frame_create(lead, pixels.format, lead->width, lead->height);
    TRY(frame);
    frame->color_range = pixels.range;
    frame->colorspace = pixels.matrix;
    if (io_colour_model_of(lead->format) != io_colour_model_of(pixels.format))
        av_frame_remove_side_data(frame, AV_FRAME_DATA_ICC_PROFILE);  // It is for one model.
    const bool written = fill_frame(line, frame) && calc_output_put(&line->output, frame);
    av_frame_free(&frame);
    return written;
}

static bool report_frame(pipeline *line)
{
    const calc_function *reduction = &line->reduction->function;
    fov_image shape = {.height = 1, .depth = FOV_F64}, *numbers = &line->download.host;
    TRY(succeeded(fov_reduction_shape((fov_reduction)reduction->variant,
                                      line->program.result.value.channels, &shape.width,
                                      &shape.channels)));
    TRY(make_room(NULL, &shape, numbers) && run_program(line, numbers));
    progress_erase(&line->progress);  // The row may go to the same terminal.
    return calc_report_add(&line->report, reduction, line->inputs.frame_index, numbers);
}

static bool run_frames(pipeline *line)
{
    const calc_job *job = line->job;
    const calc_input *lead = line->inputs.lead;
    TRY(succeeded(fov_queue_create(job->device, NULL, &line->queue)));
    progress_start(&line->progress,
                   lead->is_still ? 1 : io_reader_timing(lead->reader).expected_frames, job->quiet);
    for (bool more = true; more;) {
        TRY(line->reduction ? report_frame(line) : write_frame(line));
        progress_advance(&line->progress);
        TRY(calc_inputs_advance(&line->inputs, &more));
    }
    if (line->reduction)
        return io_text_file_finish(&line->report) && io_text_file_publish(&line->report);
    return io_writer_finish(line->output.writer) && io_writer_publish(line->output.writer);
}

static bool open_destination(pipeline *line)
{
    const calc_job *job = line->job;
    if (line->reduction)
        return io_text_file_open(job->output ? job->output : "-", job->replace, &line->report);
    const io_writer_params writing = {job->codec, io_reader_timing(line->inputs.lead->reader),
                                      job->replace};
    return io_writer_open(job->output, &writing, &line->output.writer);
}

static exit_status run_pipeline(pipeline *line)
{
    const calc_job *job = line->job;
    if (!calc_inputs_open(&job->names, &line->inputs))
        return EXIT_FAILED;
    if (!calc_compile(&job->expression, line->inputs.kinds, &line->program))
        return EXIT_USAGE;
    if (!open_destination(line))
        return EXIT_FAILED;
    if (!line->reduction &&
        !calc_output_plan(&line->output, job->output, &line->inputs, &line->program))
        return EXIT_USAGE;
    return run_frames(line) ? EXIT_DONE : EXIT_FAILED;
}

static void release_transfer(transfer *room)
{
    fov_image_release(&room->host);
    fov_image_release(&room->device);
}

static void close_pipeline(pipeline *line)
{
    progress_erase(&line->progress);
    io_text_file_close(&line->report);
    calc_output_close(&line->output);
    fov_queue_destroy(&line->queue);
    for (int i = 0; i < FOV_PROGRAM_MAX_INPUTS; i++)
        release_transfer(&line->uploads[i]);
    release_transfer(&line->download);
    fov_program_destroy(&line->program.steps);
    calc_inputs_close(&line->inputs);
}

exit_status run_calc_job(const calc_job *job)
{
    const fov_device_info *device = fov_device_describe(job->device);
    pipeline line = {job, calc_reduction_of(&job->expression),
                     .on_cpu = !strcmp(device->backend, "cpu")};
    const exit_status status = run_pipeline(&line);
    if (status == EXIT_DONE)
        progress_summarise(&line.progress, line.inputs.width, line.inputs.height, device->name);
    close_pipeline(&line);
    return status;
}
