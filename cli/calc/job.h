// Takes each frame of the inputs through the program, to a file or a report.
#ifndef FOV_CLI_CALC_JOB_H
#define FOV_CLI_CALC_JOB_H

#include "cli/calc/parse.h"
#include "cli/command.h"
#include "io/codecs.h"

typedef struct calc_job {
    calc_names names;
    calc_expression expression;
    const char *output;    // May be NULL for a reduction.
    const AVCodec *codec;  // May be NULL.
    fov_device *device;
    bool replace, quiet;
} calc_job;

exit_status run_calc_job(const calc_job *job);

#endif
