// Detections as CSV or JSON.
#ifndef FOV_CLI_DETECT_REPORT_H
#define FOV_CLI_DETECT_REPORT_H

#include "io/text_file.h"

#include <foveal/detect.h>

typedef enum report_format {
    REPORT_CSV,
    REPORT_JSON,
    REPORT_FORMATS,
} report_format;

typedef struct detect_report {
    io_text_file file;  // If it is all zero, each call does nothing.
    report_format format;
    bool with_frames;
    bool has_header;
    off_t kept_size;  // Up to the end of the last input that was done.
} detect_report;

typedef struct frame_result {
    const char *name;  // From io_name_as_text.
    int64_t frame;
    int width, height;
    const fov_detections *found;
} frame_result;

bool report_add(detect_report *report, const frame_result *result);

// Keeps what an input has added, or takes it back where that is possible.
bool report_end_input(detect_report *report, bool keep);

bool report_finish(detect_report *report);

#endif
