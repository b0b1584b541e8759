#include "cli/superres/job.h"

#include "cli/library.h"
#include "cli/progress.h"
#include "cli/superres/compare.h"
#include "cli/superres/frames.h"
#include "io/path.h"
#include "io/writer.h"

#include <inttypes.h>
#include <libavutil/fifo.h>
#include <stdio.h>

typedef struct pipeline {
    const superres_job *job;
    io_reader *reader;
    io_converter converter;  // For the opencv preset.
    fov_queue *queue;
    fov_superres *resolver;  // NULL until the first frame, whose depth it needs.
    int64_t next_frame;
    AVFifo *waiting;  // Input frames whose results are still to come, for their tags and chroma.
    io_writer *writer;
    io_writer *comparison_writer;  // NULL without --compare.
    cli_comparison comparison;
    cli_progress progress;
    int width, height;    // Of results.
    int64_t unsaid_shot;  // The first frame from which a shot has not been described.
    bool said_interlaced;
} pipeline;

static bool open_reader(pipeline *line)
{
    const superres_job *job = line->job;
    io_reader_params reading = {job->pictures, .index = &job->index, .crop = job->crop,
                                .deinterlace = !job->keeps_fields};
    fov_superres *planner = NULL;
    const bool planned = succeeded(fov_superres_create(line->queue, &job->params, &planner)) &&
                         succeeded(fov_superres_needs(planner, &reading.start, &reading.stop));
    fov_superres_destroy(&planner);
    line->next_frame = reading.start;
    return planned && io_reader_open(job->input, &reading, &line->reader);
}

static bool open_pipeline(pipeline *line)
{
    const superres_job *job = line->job;
    TRY(succeeded(fov_queue_create(job->device, NULL, &line->queue)) && open_reader(line));
    const io_timing timing = io_reader_timing(line->reader);
    const int64_t start = job->params.start, stop = job->params.stop;
    const int64_t expected = FFMAX((stop ? stop : timing.expected_frames) - start, 0);

    io_writer_params writing = {
        job->codec, timing, job->replace,
        .original = {job->pictures ? NULL : job->input, start > 0, stop > 0}};
    TRY(io_writer_open(job->output, &writing, &line->writer));
    if (job->compare) {
        writing.codec = NULL;
        writing.original.path = NULL;
        TRY(io_writer_open(job->compare, &writing, &line->comparison_writer));
        comparison_start(&line->comparison, line->comparison_writer, &job->params, expected);
    }

    line->waiting = av_fifo_alloc2(1, sizeof(AVFrame *), AV_FIFO_FLAG_AUTO_GROW);
    progress_start(&line->progress, expected, job->quiet);
    return line->waiting || OUT_OF_MEMORY("a queue of frames");
}

static void close_pipeline(pipeline *line)
{
    progress_erase(&line->progress);
    comparison_release(&line->comparison);
    io_writer_close(&line->comparison_writer);
    io_writer_close(&line->writer);
    for (AVFrame *frame; line->waiting && av_fifo_read(line->waiting, &frame, 1) >= 0;)
        av_frame_free(&frame);
    av_fifo_freep2(&line->waiting);
    fov_superres_destroy(&line->resolver);
    fov_queue_destroy(&line->queue);
    io_converter_release(&line->converter);
    io_reader_close(&line->reader);
}

__attribute__((format(printf, 2, 3))) static void say(pipeline *line, const char *format, ...)
{
    if (line->job->quiet)
        return;
    progress_erase(&line->progress);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

// The opencv preset takes whole RGB or grey frames of 8 bits, as cv::VideoCapture gives them. The
// others take plane 0 alone. For YUV that is luma, so there is no trip through RGB.
static AVFrame *for_resolver(pipeline *line, const AVFrame *frame)
{
    if (line->job->params.preset != FOV_SUPERRES_OPENCV)
        return io_frame_share(frame);
    const bool grey = io_colour_model_of(frame->format) == IO_GREY;
    return io_convert(&line->converter, frame,
                      io_pixels_for(frame, grey ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB24));
}

static bool create_resolver(pipeline *line, const AVFrame *read, const AVFrame *frame)
{
    const superres_job *job = line->job;
    fov_superres_params params = job->params;
    const int bits = io_bits_of(frame->format);
    params.bits = bits > 8 ? bits : 0;
    TRY(succeeded(fov_superres_create(line->queue, &params, &line->resolver)));

    const enum AVPixelFormat stored =
        io_writer_stored_format(line->writer, frame->format, frame->width, frame->height);
    const int kept = FFMIN(bits, io_bits_of(stored));
    if (io_bits_of(read->format) > FFMAX(kept, 8))
        say(line, "the output has %d bits a sample, which is all that this %s holds\n", kept,
            kept == bits ? "preset" : "format");
    if (io_path_is_picture(job->output) && !io_reader_is_picture(line->reader))
        say(line, "the still is of frame %" PRId64 "\n", params.start);
    return true;
}

static bool push_frame(pipeline *line, const AVFrame *read, const AVFrame *frame)
{
    TRY(line->resolver || create_resolver(line, read, frame));
    if (!line->said_interlaced && io_reader_has_deinterlaced(line->reader)) {
        say(line, "the input is interlaced: deinterlacing it with FFmpeg's bwdif filter\n");
        line->said_interlaced = true;
    }
    const io_plane plane = io_frame_samples(frame, 0);
    TRY(succeeded(fov_superres_push(line->resolver, &plane.image)));
    return succeeded(fov_superres_result_size(line->resolver, frame->width, frame->height,
                                              &line->width, &line->height));
}

static bool take_frame(pipeline *line, const AVFrame *read)
{
    AVFrame *frame = for_resolver(line, read);
    const bool pushed = frame && push_frame(line, read, frame);
    const fov_superres_params *params = &line->job->params;
    const int64_t index = line->next_frame++;
    const bool waits = pushed && index >= params->start && (!params->stop || index < params->stop);
    if (waits && av_fifo_write(line->waiting, &frame, 1) >= 0)
        return true;
    av_frame_free(&frame);
    return waits ? OUT_OF_MEMORY("a queue of frames") : pushed;
}

static void describe_shot(pipeline *line)
{
    const fov_superres_params *params = &line->job->params;
    const fov_superres_shot *shot = fov_superres_describe(line->resolver);
    if (!shot || shot->first_frame < line->unsaid_shot)
        return;
    line->unsaid_shot = shot->first_frame + 1;
    say(line, "shot from frame %" PRId64 ": blur %.2f (%s), noise %.1f\n",
        FFMAX(shot->first_frame, params->start), shot->blur,
        params->blur == FOV_SUPERRES_BLUR_AUTO ? "estimated" : "given", shot->noise);
}

static bool deliver(pipeline *line, const AVFrame *frame, AVFrame *result)
{
    const io_plane plane = io_frame_samples(result, 0);
    TRY(succeeded(fov_superres_pull(line->resolver, &plane.image)));
    describe_shot(line);
    TRY(io_frame_enlarge(frame, result, 1, &line->job->params));
    TRY(io_writer_put(line->writer, result));
    if (line->comparison_writer)
        TRY(comparison_add(&line->comparison, frame, result));
    progress_advance(&line->progress);
    return true;
}

static bool pull_result(pipeline *line)
{
    AVFrame *frame = NULL;
    av_fifo_read(line->waiting, &frame, 1);
    AVFrame *result = io_frame_create(frame, frame->format, line->width, line->height);
    const bool delivered = result && deliver(line, frame, result);
    av_frame_free(&result);
    av_frame_free(&frame);
    return delivered;
}

static bool end_clip(pipeline *line)
{
    return check_range(line->job, io_reader_frames_seen(line->reader)) &&
           succeeded(fov_superres_end(line->resolver));
}

static bool resolve_clip(pipeline *line)
{
    for (bool more = true; more;) {
        AVFrame *frame;
        TRY(io_reader_next(line->reader, &frame));
        more = frame != NULL;
        const bool taken = more ? take_frame(line, frame) : end_clip(line);
        av_frame_free(&frame);
        TRY(taken);
        while (fov_superres_ready(line->resolver))
            TRY(pull_result(line));
    }
    fov_superres_destroy(&line->resolver);  // Its memory makes room for the comparison picture.
    return true;
}

static bool publish(pipeline *line)
{
    TRY(io_writer_finish(line->writer));
    if (line->comparison_writer) {
        TRY(comparison_end(&line->comparison) && io_writer_finish(line->comparison_writer));
        TRY(io_writer_publish(line->comparison_writer));
    }
    return io_writer_publish(line->writer);
}

bool run_superres_job(const superres_job *job)
{
    pipeline line = {.job = job, .converter.is_quick = true};
    const bool done = open_pipeline(&line) && resolve_clip(&line) && publish(&line);
    if (done)
        progress_summarise(&line.progress, line.width, line.height,
                           fov_device_describe(job->device)->name);
    close_pipeline(&line);
    return done;
}
