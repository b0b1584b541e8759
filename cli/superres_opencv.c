#include "cli/superres_opencv.h"

#include "cli/progress.h"
#include "io/convert.h"
#include "io/reader.h"
#include "io/writer.h"

#include <foveal/btv.h>
#include <foveal/filter.h>

#include <libavutil/fifo.h>

#include <limits.h>
#include <stdio.h>

#define MAX_REAL 1e6

void print_opencv_help(void)
{
    puts("\n--preset opencv is OpenCV's BTV-L1. It takes a scale up to 16, cuts the kernel's size\n"
         "from each side of the output, and has OpenCV's properties, here with their defaults:\n"
         "  --iterations 180  --tau 1.3  --lambda 0.03  --alpha 0.7  --kernel-size 7\n"
         "  --blur-kernel-size 5  --blur-sigma 0  --temporal-area-radius 4\n"
         "  --flow-pyr-scale 0.5  --flow-levels 5  --flow-winsize 13  --flow-iterations 10\n"
         "  --flow-poly-n 5  --flow-poly-sigma 1.1  --flow-gaussian (off)");
}

static bool parse_count(const char *option, const char *text, int most, int *value)
{
    TRY(parse_integer(option, text, 0, most, value));
    *value = *value ? *value : FOV_EXACTLY_ZERO;
    return true;
}

static bool parse_weight(const char *option, const char *text, double most, double *value)
{
    TRY(parse_real(option, text, 0, most, value));
    *value = *value > 0 ? *value : FOV_EXACTLY_ZERO;
    return true;
}

static bool take_flow_option(fov_flow_farneback_params *flow, int option, const char *value)
{
    switch (option) {
    case OPTION_FLOW_PYR_SCALE:
        return parse_real("--flow-pyr-scale", value, 0.01, 0.99, &flow->pyr_scale);
    case OPTION_FLOW_LEVELS: return parse_count("--flow-levels", value, 64, &flow->levels);
    case OPTION_FLOW_WINSIZE:
        return parse_integer("--flow-winsize", value, 1, FOV_FILTER_MAX_SIDE, &flow->winsize);
    case OPTION_FLOW_ITERATIONS:
        return parse_count("--flow-iterations", value, INT_MAX, &flow->iterations);
    case OPTION_FLOW_POLY_N:
        return parse_integer("--flow-poly-n", value, 1, FOV_FARNEBACK_MAX_POLY_N, &flow->poly_n);
    case OPTION_FLOW_POLY_SIGMA:
        return parse_real("--flow-poly-sigma", value, 0.1, MAX_REAL, &flow->poly_sigma);
    default: flow->gaussian = true; return true;
    }
}

bool take_opencv_option(opencv_settings *settings, int option, const char *value)
{
    fov_superres_opencv_params *method = &settings->method;
    const int largest = FOV_BTV_MAX_KERNEL_SIZE;
    settings->any_given = true;
    switch (option) {
    case OPTION_ITERATIONS:
        return parse_integer("--iterations", value, 1, INT_MAX, &method->iterations);
    case OPTION_TAU: return parse_weight("--tau", value, MAX_REAL, &method->tau);
    case OPTION_LAMBDA: return parse_weight("--lambda", value, MAX_REAL, &method->lambda);
    case OPTION_ALPHA: return parse_weight("--alpha", value, 1, &method->alpha);
    case OPTION_KERNEL_SIZE:
        return parse_integer("--kernel-size", value, 1, largest, &method->kernel_size);
    case OPTION_BLUR_KERNEL_SIZE:
        TRY(parse_integer("--blur-kernel-size", value, 1, largest, &method->blur_kernel_size));
        return method->blur_kernel_size % 2 ||
               FAIL("--blur-kernel-size takes an odd number, not '%s'", value);
    case OPTION_BLUR_SIGMA:
        return parse_real("--blur-sigma", value, 0, MAX_REAL, &method->blur_sigma);
    case OPTION_TEMPORAL_AREA_RADIUS:
        return parse_count("--temporal-area-radius", value, FOV_SUPERRES_OPENCV_MAX_RADIUS,
                           &method->temporal_area_radius);
    default: return take_flow_option(&settings->flow, option, value);
    }
}

bool settle_opencv_options(opencv_settings *settings, superres_job *job)
{
    if (job->params.preset != FOV_SUPERRES_OPENCV)
        return !settings->any_given || FAIL("OpenCV's properties need --preset opencv");
    if (job->params.blur != FOV_BLUR_AUTO)
        return FAIL("--preset opencv takes --blur-sigma in place of --blur");
    if (job->compare)
        return FAIL("--compare does not work with --preset opencv, whose output is cropped");
    settings->flow.size = sizeof settings->flow;
    settings->method.size = sizeof settings->method;
    settings->method.optical_flow = &settings->flow;
    job->params.opencv = &settings->method;
    return true;
}

// Unlike the other presets, this one takes whole RGB or grey frames, as cv::VideoCapture gives
// them, and no plane goes around it.
typedef struct pipeline {
    io_reader *reader;
    io_converter converter;
    fov_queue *queue;
    fov_superres *resolver;
    AVFifo *waiting;  // Input frames whose results are still to come, for their tags.
    io_writer *writer;
    cli_progress progress;
    int width, height;  // Of results.
} pipeline;

static bool open_pipeline(pipeline *line, const superres_job *job)
{
    TRY(io_reader_open(job->input, &line->reader));
    const io_timing timing = io_reader_timing(line->reader);
    const io_writer_params writing = {job->codec, timing, job->replace};
    TRY(io_writer_open(job->output, &writing, &line->writer));
    TRY(LIBRARY(fov_queue_create(job->device, NULL, &line->queue)));
    TRY(LIBRARY(fov_superres_create(line->queue, &job->params, &line->resolver)));
    line->waiting = av_fifo_alloc2(1, sizeof(AVFrame *), AV_FIFO_FLAG_AUTO_GROW);
    progress_start(&line->progress, timing.expected_frames, job->quiet);
    return line->waiting || FAIL("out of memory for a queue of frames");
}

static void close_pipeline(pipeline *line)
{
    progress_erase(&line->progress);
    io_writer_close(&line->writer);
    for (AVFrame *frame; line->waiting && av_fifo_read(line->waiting, &frame, 1) >= 0;)
        av_frame_free(&frame);
    av_fifo_freep2(&line->waiting);
    fov_superres_destroy(&line->resolver);
    fov_queue_destroy(&line->queue);
    io_converter_release(&line->converter);
    io_reader_close(&line->reader);
}

// Takes over the decoded frame.
static bool push_frame(pipeline *line, AVFrame *decoded)
{
    const bool grey = io_colour_model_of(decoded->format) == IO_GREY;
    AVFrame *frame = io_convert(&line->converter, decoded,
                                io_pixels_for(decoded, grey ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB24));
    av_frame_free(&decoded);
    TRY(frame);
    if (av_fifo_write(line->waiting, &frame, 1) < 0) {
        av_frame_free(&frame);
        return FAIL("out of memory for a queue of frames");
    }
    const io_plane plane = io_frame_plane(frame, 0);
    TRY(LIBRARY(fov_superres_push(line->resolver, &plane.image)));
    return LIBRARY(fov_superres_result_size(line->resolver, frame->width, frame->height,
                                            &line->width, &line->height));
}

static bool pull_result(pipeline *line)
{
    AVFrame *frame = NULL;
    av_fifo_read(line->waiting, &frame, 1);
    AVFrame *result = io_frame_create(frame, frame->format, line->width, line->height);
    av_frame_free(&frame);
    TRY(result);
    const io_plane plane = io_frame_plane(result, 0);
    const bool delivered = LIBRARY(fov_superres_pull(line->resolver, &plane.image)) &&
                           io_writer_put(line->writer, result);
    av_frame_free(&result);
    progress_advance(&line->progress);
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
    return io_writer_finish(line->writer) && io_writer_publish(line->writer);
}

bool run_opencv_job(const superres_job *job)
{
    pipeline line = {.converter.is_quick = true};
    const bool done = open_pipeline(&line, job) && resolve_clip(&line);
    if (done)
        progress_summarise(&line.progress, line.width, line.height,
                           fov_device_describe(job->device)->name);
    close_pipeline(&line);
    return done;
}
