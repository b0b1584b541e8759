// Takes one clip from its input through the resolver to its outputs.
#ifndef FOV_CLI_SUPERRES_JOB_H
#define FOV_CLI_SUPERRES_JOB_H

#include "io/codecs.h"

#include <foveal/superres.h>

typedef struct superres_job {
    const char *input, *output;
    const char *compare;         // May be NULL.
    const AVCodec *codec;        // May be NULL.
    fov_superres_params params;  // With the scale spelled out.
    fov_device *device;
    bool replace, quiet;
} superres_job;

bool run_superres_job(const superres_job *job);

#endif
