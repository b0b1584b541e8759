#include "cli/detect/drawing.h"

#include "cli/detect/inputs.h"
#include "cli/detect/paint.h"
#include "io/failure.h"
#include "io/frame.h"
#include "io/path.h"

#include <libavutil/avstring.h>

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool names_folder(const char *path)
{
    return io_is_folder(path) || (!io_path_is_pipe(path) && !strchr(io_path_base_name(path), '.'));
}

// An input's own name, with a further extension if FFmpeg cannot write its format.
static bool add_target(detect_drawing *drawing, const io_source *source)
{
    const char *name = detect_input_name(source);
    const AVOutputFormat *format = av_guess_format(NULL, name, NULL);
    const char *extension = format && io_codec_default(format, name) ? ""
                            : source->is_video                       ? ".mkv"
                                                                     : ".png";
    char file[NAME_MAX + sizeof ".png"];
    snprintf(file, sizeof file, "%s%s", name, extension);
    char *path = io_path_in(drawing->job->draw, file);
    const bool added = path && io_sources_add(&drawing->targets, path, source->is_video);
    free(path);
    return added;
}

static bool plan_folder(detect_drawing *drawing)
{
    const char *folder = drawing->job->draw, *shared;
    for (size_t i = 0; i < drawing->sources->count; i++)
        TRY(add_target(drawing, &drawing->sources->items[i]));
    TRY(detect_find_shared_name(&drawing->targets, &shared));
    if (shared)
        return FAIL("%s: two inputs would both be drawn as %s", folder, shared);
    if (io_is_folder(folder))
        return true;
    drawing->made_folder = !mkdir(folder, ACCESSPERMS);
    return drawing->made_folder || FAIL("%s: cannot make a folder: %s", folder, strerror(errno));
}

static bool check_target(const detect_drawing *drawing, const char *path)
{
    const detect_job *job = drawing->job;
    TRY(io_path_spares(path, job->model) && io_path_spares(path, job->roi));
    if ((job->csv && io_paths_collide(job->csv, path)) ||
        (job->json && io_paths_collide(job->json, path)))
        return FAIL("%s: is named for two outputs", path);
    struct stat file;
    const bool is_staged = stat(path, &file) || S_ISREG(file.st_mode);
    if (!job->replace && !io_path_is_pipe(path) && is_staged && io_path_exists(path))
        return FAIL("%s: already exists; use -y to replace it", path);
    return true;
}

bool drawing_open(const detect_job *job, const io_sources *sources, detect_drawing *drawing)
{
    if (!job->draw)
        return true;
    *drawing = (detect_drawing){job, sources, .is_folder = names_folder(job->draw)};
    TRY(drawing->is_folder ? plan_folder(drawing)
                           : io_sources_add(&drawing->targets, job->draw, true));
    TRY(io_sources_spare_all(sources, &drawing->targets));
    for (size_t i = 0; i < drawing->targets.count; i++)
        TRY(check_target(drawing, drawing->targets.items[i].path));
    return true;
}

static bool joins_inputs(const detect_drawing *drawing)
{
    return !drawing->is_folder && drawing->sources->count > 1;
}

static bool start_file(detect_drawing *drawing, size_t index, io_timing timing,
                       const AVFrame *frame)
{
    const io_source *target = &drawing->targets.items[drawing->is_folder ? index : 0];
    if (joins_inputs(drawing))
        timing.time_base = av_inv_q(timing.frame_rate);
    const io_writer_params params = {
        .timing = timing, .replace = drawing->job->replace, .is_one_file = !target->is_video};
    drawing->frames = 0;
    drawing->width = frame->width;
    drawing->height = frame->height;
    TRY(io_writer_open(target->path, &params, &drawing->writer));
    if (joins_inputs(drawing) && io_writer_is_picture(drawing->writer))
        return FAIL("%s: holds one picture, but there are %zu inputs; name a folder or a video",
                    target->path, drawing->sources->count);
    return true;
}

bool drawing_add(detect_drawing *drawing, size_t index, io_timing timing, AVFrame *frame,
                 const fov_detections *found)
{
    if (!drawing->job)
        return true;
    if (!drawing->writer)
        TRY(start_file(drawing, index, timing, frame));
    if (frame->width != drawing->width || frame->height != drawing->height)
        return FAIL("%s: the size changes from %dx%d to %dx%d in %s%s", drawing->job->draw,
                    drawing->width, drawing->height, frame->width, frame->height,
                    drawing->sources->items[index].path,
                    joins_inputs(drawing) ? "; name a folder to draw in" : "");
    if (av_frame_make_writable(frame) < 0)
        return OUT_OF_MEMORY("a frame");
    if (joins_inputs(drawing))
        frame->pts = drawing->frames;
    drawing->frames++;
    const io_plane plane = io_frame_plane(frame, 0);
    paint_detections(&plane.image, found);
    return io_writer_put(drawing->writer, frame);
}

bool drawing_end_input(detect_drawing *drawing, bool keep)
{
    if (!drawing->is_folder)
        return true;
    const bool done = !keep || (drawing_finish(drawing) && drawing_publish(drawing));
    io_writer_close(&drawing->writer);
    return done;
}

bool drawing_finish(detect_drawing *drawing)
{
    return !drawing->writer || io_writer_finish(drawing->writer);
}

bool drawing_publish(detect_drawing *drawing)
{
    return !drawing->writer || io_writer_publish(drawing->writer);
}

void drawing_close(detect_drawing *drawing)
{
    io_writer_close(&drawing->writer);
    io_sources_release(&drawing->targets);
    if (drawing->made_folder)
        rmdir(drawing->job->draw);  // Only if nothing was drawn.
}
