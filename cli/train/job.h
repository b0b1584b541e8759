// Takes labelled images and backgrounds through the trainer to a model's file.
#ifndef FOV_CLI_TRAIN_JOB_H
#define FOV_CLI_TRAIN_JOB_H

#include "cli/command.h"

#include <foveal/train.h>

typedef struct train_job {
    const char *boxes, *images, *negatives, *output;
    fov_train_params params;  // Without an object's size, it is taken from the boxes.
    bool replace, quiet;
} train_job;

exit_status run_train_job(const train_job *job);

#endif
