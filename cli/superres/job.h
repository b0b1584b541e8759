// Takes one clip from its input through the resolver to its outputs.
#ifndef FOV_CLI_SUPERRES_JOB_H
#define FOV_CLI_SUPERRES_JOB_H

#include "io/codecs.h"
#include "io/reader.h"

#include <foveal/superres.h>

typedef struct superres_job {
    const char *input, *output;
    const io_sources *pictures;  // NULL unless the input is a folder or a list of them.
    const char *compare;         // May be NULL.
    const AVCodec *codec;        // May be NULL.
    fov_superres_params params;  // With the scale spelled out.
    io_index index;              // Of the input, as far as the range needs it.
    io_region crop;              // None if its width is 0.
    bool keeps_fields;
    fov_device *device;
    bool replace, quiet;
} superres_job;

bool run_superres_job(const superres_job *job);

#endif
