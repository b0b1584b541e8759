// --draw: one picture, sequence or video of all frames, or a folder with a file for each input.
#ifndef FOV_CLI_DETECT_DRAWING_H
#define FOV_CLI_DETECT_DRAWING_H

#include "cli/detect/job.h"
#include "io/folder.h"
#include "io/writer.h"

// All zero without --draw, when each call does nothing.
typedef struct detect_drawing {
    const detect_job *job;
    const io_sources *sources;
    io_sources targets;  // One for each source, or one for all.
    bool is_folder, made_folder;
    io_writer *writer;
    int64_t frames;  // That it has been given, all of this size.
    int width, height;
} detect_drawing;

// Checks every file that it is to write. Close the drawing even if this fails.
bool drawing_open(const detect_job *job, const io_sources *sources, detect_drawing *drawing);

// Paints on the frame, which is of source number `index`.
bool drawing_add(detect_drawing *drawing, size_t index, io_timing timing, AVFrame *frame,
                 const fov_detections *found);

// In a folder, publishes or discards the input's file.
bool drawing_end_input(detect_drawing *drawing, bool keep);

bool drawing_finish(detect_drawing *drawing);
bool drawing_publish(detect_drawing *drawing);
void drawing_close(detect_drawing *drawing);

#endif
