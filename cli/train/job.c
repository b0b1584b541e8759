#include "cli/train/job.h"

#include "cli/library.h"
#include "cli/progress.h"
#include "cli/train/labels.h"
#include "io/feed.h"
#include "io/path.h"
#include "io/text_file.h"

#include <string.h>
#include <unistd.h>

typedef struct training {
    const train_job *job;
    train_labels labels;
    size_t next_box;
    io_sources backgrounds;
    io_text_file output;
    fov_trainer *trainer;
    fov_cascade *model;
    cli_progress progress;
} training;

static bool open_files(training *work)
{
    const train_job *job = work->job;
    TRY(train_labels_load(job->boxes, job->images, &work->labels));
    TRY(io_sources_add_folder(&work->backgrounds, job->negatives));
    TRY(io_path_spares(job->output, job->boxes));
    TRY(io_sources_spare(&work->labels.images, job->output));
    TRY(io_sources_spare(&work->backgrounds, job->output));
    if (io_path_is_pipe(job->output) && isatty(STDOUT_FILENO))
        return FAIL("standard output: is a terminal; pipe it or name a file");
    return io_text_file_open(job->output, job->replace, &work->output);
}

static bool report(void *context, const fov_train_progress *state)
{
    training *work = context;
    const bool boosting = state->phase == FOV_TRAIN_BOOSTING;
    if (boosting && state->done == state->total && !work->job->quiet) {
        progress_erase(&work->progress);
        fprintf(
            stderr,
            "round %d of %d: %d trees, %d positives, %d negatives (%d new), loss %.3g, %.1f s\n",
            state->round, state->rounds, state->total, state->positives, state->negatives,
            state->new_negatives, state->loss, progress_clock() - work->progress.started);
        return true;
    }
    char text[96];
    snprintf(text, sizeof text, "round %d of %d: %s %d of %d", state->round, state->rounds,
             boosting ? "growing tree" : "searching background", state->done, state->total);
    progress_show(&work->progress, text);
    return true;
}

static bool add_objects(training *work, const char *path, const fov_image *image)
{
    const io_boxes *boxes = &work->labels.boxes;
    for (; work->next_box < boxes->count; work->next_box++) {
        const io_box *row = &boxes->rows[work->next_box];
        if (strcmp(row->image, path) != 0)
            break;
        const fov_box box = {(float)row->x, (float)row->y, (float)row->width, (float)row->height};
        if (fov_trainer_add_object(work->trainer, image, &box) != FOV_OK)
            return FAIL("%s:%d: %s (%s is %dx%d)", work->job->boxes, row->line, fov_last_error(),
                        path, image->width, image->height);
    }
    return true;
}

static bool add_background(training *work, const char *path, const fov_image *image)
{
    return fov_trainer_add_background(work->trainer, image) == FOV_OK ||
           FAIL("%s: %s", path, fov_last_error());
}

static bool add_each(training *work, const io_sources *sources,
                     bool (*add)(training *, const char *path, const fov_image *))
{
    io_feed *feed;
    bool added = io_feed_open(sources, &feed);
    for (size_t i = 0; added && i < sources->count; i++) {
        AVFrame *frame;
        added = io_feed_next(feed, &frame);
        if (added) {
            const io_plane plane = io_frame_plane(frame, 0);
            added = add(work, sources->items[i].path, &plane.image);
        }
        av_frame_free(&frame);
        io_feed_advance(feed);
        char text[64];
        snprintf(text, sizeof text, "reading %s %zu of %zu",
                 add == add_objects ? "image" : "background", i + 1, sources->count);
        progress_show(&work->progress, text);
    }
    io_feed_close(&feed);
    return added;
}

static bool save(training *work)
{
    const void *bytes;
    size_t size;
    TRY(succeeded(fov_cascade_encode(work->model, &bytes, &size)));
    fwrite(bytes, 1, size, work->output.stream);
    return io_text_file_finish(&work->output) && io_text_file_publish(&work->output);
}

static void summarise(const training *work)
{
    const fov_cascade_info *model = fov_cascade_describe(work->model);
    fprintf(stderr,
            "%d trees for a %gx%g object in a %dx%d window, threshold %.4g, from %zu boxes and %zu "
            "backgrounds in %.1f s on cpu\n",
            model->trees, model->object_width, model->object_height, model->window_width,
            model->window_height, model->threshold, work->labels.boxes.count,
            work->backgrounds.count, progress_clock() - work->progress.started);
}

static exit_status train(training *work)
{
    fov_train_params params = work->job->params;
    params.progress = report;
    params.context = work;
    if (!open_files(work) ||
        (!params.object_width && !train_labels_choose_size(&work->labels, &params)))
        return EXIT_FAILED;
    const fov_status status = fov_trainer_create(&params, &work->trainer);
    if (!succeeded(status))
        return status == FOV_ERR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;

    const bool trained = add_each(work, &work->labels.images, add_objects) &&
                         add_each(work, &work->backgrounds, add_background) &&
                         succeeded(fov_trainer_run(work->trainer, &work->model)) && save(work);
    return trained ? EXIT_DONE : EXIT_FAILED;
}

exit_status run_train_job(const train_job *job)
{
    training work = {.job = job};
    progress_start(&work.progress, 0, job->quiet);
    const exit_status status = train(&work);
    progress_erase(&work.progress);
    if (status == EXIT_DONE && !job->quiet)
        summarise(&work);
    fov_cascade_release(&work.model);
    fov_trainer_destroy(&work.trainer);
    io_text_file_close(&work.output);
    io_sources_release(&work.backgrounds);
    train_labels_release(&work.labels);
    return status;
}
