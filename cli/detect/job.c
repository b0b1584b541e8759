#include "cli/detect/job.h"

#include "cli/detect/drawing.h"
#include "cli/detect/inputs.h"
#include "cli/detect/report.h"
#include "cli/library.h"
#include "cli/progress.h"
#include "io/feed.h"
#include "io/path.h"
#include "io/table/name.h"

#include <foveal/cascade_xml.h>

#include <unistd.h>

typedef struct search {
    const detect_job *job;
    fov_queue *queue;
    fov_detector *detector;
    fov_detect_params params;
    fov_image mask;
    io_sources sources;
    io_feed *feed;
    detect_report reports[REPORT_FORMATS];
    detect_drawing drawing;
    cli_progress progress;
    bool prints_on_terminal;
    size_t done, failed;  // Inputs.
    int64_t boxes;
    io_cause input_fault;  // Unlike any other failure, it does not end the job.
} search;

static bool create_detector(search *work)
{
    const detect_job *job = work->job;
    fov_cascade *model = NULL;
    if (job->model)
        TRY(succeeded(fov_cascade_load_any(job->model, &model)));
    const bool created = succeeded(fov_queue_create(job->device, NULL, &work->queue)) &&
                         succeeded(fov_detector_create(work->queue, model, &work->detector));
    fov_cascade_release(&model);
    return created;
}

// What --min-height may be depends on the model, and the detector says so even for one pixel.
static bool check_min_height(const search *work)
{
    const fov_image pixel = fov_image_wrap(&(uint8_t){0}, 1, 1, 1, FOV_U8, 0);
    const fov_detections *found;
    return !work->params.min_height ||
           fov_detect(work->detector, &pixel, &work->params, &found) != FOV_ERR_ARGUMENT ||
           FAIL("--min-height does not suit the model: %s", fov_last_error());
}

// The only input's fault is the command's.
static void count_fault(search *work, bool is_only_input)
{
    work->failed++;
    progress_erase(&work->progress);
    if (is_only_input)
        io_set_failure("%s", work->input_fault.text);
    else
        fprintf(stderr, "foveal: %s\n", work->input_fault.text);
}

static bool list_inputs(search *work)
{
    char **inputs = work->job->inputs;
    for (char **input = inputs; *input; input++) {
        if (io_is_folder(*input)) {
            io_divert_failure(&work->input_fault);
            const bool listed = io_sources_add_folder(&work->sources, *input);
            io_divert_failure(NULL);
            if (!listed)
                count_fault(work, !inputs[1]);
        } else {
            TRY(io_sources_add(&work->sources, *input, detect_is_video(*input)));
        }
    }
    return work->sources.count || FAIL("there is nothing to search");
}

static bool open_report(search *work, report_format format, const char *path)
{
    if (!path)
        return true;
    const detect_job *job = work->job;
    TRY(io_path_spares(path, job->model) && io_path_spares(path, job->roi));
    TRY(io_sources_spare(&work->sources, path));
    detect_report *report = &work->reports[format];
    *report = (detect_report){.format = format, .with_frames = detect_has_video(&work->sources)};
    work->prints_on_terminal |= io_path_is_pipe(path) && isatty(STDOUT_FILENO);
    return io_text_file_open(path, job->replace, &report->file);
}

static bool open_files(search *work)
{
    const detect_job *job = work->job;
    if (job->roi) {
        TRY(detect_load_mask(job->roi, work->queue, job->device, &work->mask));
        work->params.roi = &work->mask;
    }
    TRY(list_inputs(work));
    TRY(drawing_open(job, &work->sources, &work->drawing));  // Its folder may hold the tables too.
    if (job->csv && job->json && io_paths_collide(job->csv, job->json))
        return FAIL("%s: is named for two outputs", job->csv);
    TRY(open_report(work, REPORT_CSV, job->csv) && open_report(work, REPORT_JSON, job->json));

    const char *shared;
    TRY(detect_find_shared_name(&work->sources, &shared));
    if (shared && (job->csv || job->json))
        io_warn("several inputs are named %s, and their rows cannot be told apart", shared);
    return io_feed_open(&work->sources, &work->feed);
}

static bool search_frame(search *work, const char *path, const AVFrame *frame,
                         const fov_detections **found, fov_status *status)
{
    const fov_image *mask = work->params.roi;
    if (mask && (mask->width != frame->width || mask->height != frame->height))
        return FAIL("%s: is %dx%d, but the mask %s is %dx%d", path, frame->width, frame->height,
                    work->job->roi, mask->width, mask->height);
    const io_plane plane = io_frame_plane(frame, 0);
    *status = fov_detect(work->detector, &plane.image, &work->params, found);
    return *status == FOV_OK || FAIL("%s: %s", path, fov_last_error());
}

// There is no frame and nothing found at the input's end, and after its fault.
static bool next_result(search *work, const char *path, AVFrame **frame, frame_result *result)
{
    fov_status status = FOV_OK;
    result->found = NULL;
    io_divert_failure(&work->input_fault);
    if (!io_feed_next(work->feed, frame) || !*frame ||
        !search_frame(work, path, *frame, &result->found, &status))
        av_frame_free(frame);
    io_divert_failure(NULL);
    const bool device_failed = status == FOV_ERR_DRIVER || status == FOV_ERR_UNAVAILABLE;
    return !device_failed || FAIL("%s", work->input_fault.text);
}

static bool deliver(search *work, size_t index, AVFrame *frame, frame_result *result)
{
    const io_timing timing = io_feed_timing(work->feed);
    TRY(drawing_add(&work->drawing, index, timing, frame, result->found));
    result->width = frame->width;
    result->height = frame->height;
    if (work->prints_on_terminal)
        progress_erase(&work->progress);
    for (int format = 0; format < REPORT_FORMATS; format++)
        TRY(report_add(&work->reports[format], result));
    work->boxes += result->found->count;
    if (work->sources.count == 1 && work->sources.items[0].is_video)
        work->progress.expected_frames = timing.expected_frames;
    progress_advance(&work->progress);
    return true;
}

static bool search_frames(search *work, size_t index, const char *name)
{
    for (frame_result result = {name};; result.frame++) {
        AVFrame *frame;
        TRY(next_result(work, work->sources.items[index].path, &frame, &result));
        if (!result.found)
            return true;
        const bool delivered = deliver(work, index, frame, &result);
        av_frame_free(&frame);
        TRY(delivered);
    }
}

static bool search_input(search *work, size_t index)
{
    char *name = io_name_as_text(detect_input_name(&work->sources.items[index]));
    const bool searched = name && search_frames(work, index, name);
    free(name);
    TRY(searched);
    io_feed_advance(work->feed);
    const bool complete = !work->input_fault.text[0];
    if (complete)
        work->done++;
    else
        count_fault(work, work->sources.count == 1 && !work->failed);
    for (int format = 0; format < REPORT_FORMATS; format++)
        TRY(report_end_input(&work->reports[format], complete));
    return drawing_end_input(&work->drawing, complete);
}

static bool publish(search *work)
{
    for (int format = 0; format < REPORT_FORMATS; format++)
        TRY(report_finish(&work->reports[format]));
    if (!work->done)
        return true;
    TRY(drawing_finish(&work->drawing) && drawing_publish(&work->drawing));
    for (int format = 0; format < REPORT_FORMATS; format++)
        TRY(io_text_file_publish(&work->reports[format].file));
    return true;
}

static bool search_all(search *work)
{
    const detect_job *job = work->job;
    const io_sources *sources = &work->sources;
    progress_start(&work->progress, detect_has_video(sources) ? 0 : (int64_t)sources->count,
                   job->quiet);
    for (size_t index = 0; index < sources->count; index++)
        TRY(search_input(work, index));
    TRY(publish(work));
    if (work->failed)
        return FAIL("%zu of %zu inputs failed", work->failed, work->failed + work->done);

    char boxes[40];
    snprintf(boxes, sizeof boxes, "with %" PRId64 " box%s", work->boxes,
             work->boxes == 1 ? "" : "es");
    progress_conclude(&work->progress, boxes, fov_device_describe(job->device)->name);
    return true;
}

exit_status run_detect_job(const detect_job *job)
{
    search work = {.job = job, .params = job->params};
    const exit_status status = !create_detector(&work)                  ? EXIT_FAILED
                               : !check_min_height(&work)               ? EXIT_USAGE
                               : open_files(&work) && search_all(&work) ? EXIT_DONE
                                                                        : EXIT_FAILED;
    progress_erase(&work.progress);
    for (int format = 0; format < REPORT_FORMATS; format++)
        io_text_file_close(&work.reports[format].file);
    drawing_close(&work.drawing);
    io_feed_close(&work.feed);
    io_sources_release(&work.sources);
    fov_detector_destroy(&work.detector);
    fov_image_release(&work.mask);
    fov_queue_destroy(&work.queue);
    return status;
}
