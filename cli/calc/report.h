// A reduction's results as CSV, a row for each frame.
#ifndef FOV_CLI_CALC_REPORT_H
#define FOV_CLI_CALC_REPORT_H

#include "cli/calc/functions.h"
#include "io/text_file.h"

// `numbers` is the reduction's dst, in host memory. Frame 0 brings the header.
bool calc_report_add(io_text_file *report, const calc_function *reduction, int64_t frame_index,
                     const fov_image *numbers);

#endif
