// Takes pictures and videos through the detector to tables and drawings.
#ifndef FOV_CLI_DETECT_JOB_H
#define FOV_CLI_DETECT_JOB_H

#include "cli/command.h"

#include <foveal/detect.h>

typedef struct detect_job {
    char **inputs;                  // They end with NULL.
    const char *csv, *json, *draw;  // These and the next may be NULL.
    const char *model, *roi;
    fov_detect_params params;
    fov_device *device;
    bool replace, quiet;
} detect_job;

exit_status run_detect_job(const detect_job *job);

#endif
