#include "cli/superres_job.h"

#include "cli/bicubic.h"
#include "cli/compare.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "io/reader.h"
#include "io/writer.h"

#include <inttypes.h>
#include <libavutil/fifo.h>
#include <stdio.h>

typedef struct pipeline {
    const superres_job *job;
    io_reader *reader;
    fov_queue *queue;
    fov_superres *resolver;
    AVFifo *waiting;  // Input frames whose results are still to come, for their tags and chroma.
    io_writer *writer;
    io_writer *comparison_writer;  // NULL without --compare.
    cli_comparison comparison;
    cli_progress progress;
    int width, height;    // Of results.
    int64_t unsaid_shot;  // The first frame from which a shot has not been described.
} pipeline;

static bool open_pipeline(pipeline *line)
{
    const superres_job *job = line->job;
    TRY(io_reader_open(job->input, &line->reader));
    const io_timing timing = io_reader_timing(line->reader);

    io_writer_params writing = {job->codec, timing, job->replace};
    TRY(io_writer_open(job->output, &writing, &line->writer));
    if (job->compare) {
        writing.codec = NULL;
        TRY(io_writer_open(job->compare, &writing, &line->comparison_writer));
        comparison_start(&line->comparison, line->comparison_writer, &job->params,
                         timing.expected_frames);
    }

    TRY(LIBRARY(fov_queue_create(job->device, NULL, &line->queue)));
    TRY(LIBRARY(fov_superres_create(line->queue, &job->params, &line->resolver)));
    line->waiting = av_fifo_alloc2(1, sizeof(AVFrame *), AV_FIFO_FLAG_AUTO_GROW);
    progress_start(&line->progress, timing.expected_frames, job->quiet);
    return line->waiting || FAIL("out of memory for a queue of frames");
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
    io_reader_close(&line->reader);
}

// Only plane 0 goes through the resolver. For YUV that is luma, so there is no trip through RGB.
static bool push_frame(pipeline *line, AVFrame *frame)
{
    if (av_fifo_write(line->waiting, &frame, 1) < 0) {
        av_frame_free(&frame);
        return FAIL("out of memory for a queue of frames");
    }
    line->width = frame->width * line->job->params.scale;
    line->height = frame->height * line->job->params.scale;
    const io_plane plane = io_frame_plane(frame, 0);
    return LIBRARY(fov_superres_push(line->resolver, &plane.image));
}

static void describe_shot(pipeline *line)
{
    const fov_superres_shot *shot = fov_superres_describe(line->resolver);
    if (line->job->quiet || !shot || shot->first_frame < line->unsaid_shot)
        return;
    line->unsaid_shot = shot->first_frame + 1;
    progress_erase(&line->progress);
    fprintf(stderr, "shot from frame %" PRId64 ": blur %.2f (%s), noise %.1f\n",
            shot->first_frame + 1, shot->blur,
            line->job->params.blur == FOV_BLUR_AUTO ? "estimated" : "given", shot->noise);
}

static bool deliver(pipeline *line, const AVFrame *frame, AVFrame *result)
{
    const io_plane plane = io_frame_plane(result, 0);
    TRY(LIBRARY(fov_superres_pull(line->resolver, &plane.image)));
    describe_shot(line);
    TRY(bicubic_enlarge(frame, result, 1, &line->job->params));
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

static bool resolve_clip(pipeline *line)
{
    for (bool more = true; more;) {
        AVFrame *frame;
        TRY(io_reader_next(line->reader, &frame));
        more = frame != NULL;
        TRY(more ? push_frame(line, frame) : LIBRARY(fov_superres_end(line->resolver)));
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
    pipeline line = {.job = job};
    const bool done = open_pipeline(&line) && resolve_clip(&line) && publish(&line);
    if (done)
        progress_summarise(&line.progress, line.width, line.height,
                           fov_device_describe(job->device)->name);
    close_pipeline(&line);
    return done;
}
