// A reduction's results as CSV, a row for each frame.
#ifndef FOV_CLI_CALC_REPORT_H
#define FOV_CLI_CALC_REPORT_H

#include "cli/calc/functions.h"
#include "io/staging.h"

#include <stdio.h>

// Starts at zero.
typedef struct calc_report {
    const char *name;
    io_staging *staging;  // NULL for standard output.
    FILE *file;
} calc_report;

// A NULL path is standard output. Close the report even if this fails.
bool calc_report_open(const char *path, bool replace, calc_report *report);
void calc_report_close(calc_report *report);

// `numbers` is the reduction's dst, in host memory. Frame 0 brings the header.
bool calc_report_add(calc_report *report, const calc_function *reduction, int64_t frame_index,
                     const fov_image *numbers);

bool calc_report_publish(calc_report *report);

#endif
