// The method itself: a ring of frames in, one enlarged frame out.
#ifndef FOV_TOOLS_SUPERRES_RESTORER_H
#define FOV_TOOLS_SUPERRES_RESTORER_H

#include "tools/superres/deep.h"
#include "tools/superres/descent.h"
#include "tools/superres/shot.h"

typedef struct restorer {
    superres_settings settings;
    stage_runner runner;
    flow_estimator flow;
    window planes;
    deep_frames deep;
    descent descent;
    surveyor survey;
    shot shot;
    shot_model model;
    stage_taps reach;  // How far, and how strongly, a sample holds the estimate.
    // Of the last two results, by their index modulo 2, since a GPU runs one ahead.
    fov_superres_shot summaries[2];
} restorer;

// Allocates for frames like this one. The rings hold a window and `spare` frames more.
fov_status fov_restorer_open(restorer *r, fov_queue *queue, const superres_settings *settings,
                             const fov_image *frame, int spare);
void fov_restorer_close(restorer *r);

// Takes the clip's frames in order. Images are on the queue's device.
fov_status fov_restorer_add(restorer *r, int64_t index, const fov_image *frame);

// Enlarges the next frame, whose window is in the ring, of a clip that has `count` frames so far.
fov_status fov_restorer_enlarge(restorer *r, int64_t index, int64_t count, const fov_image *dst);

// Passes over that frame, but learns from it what later ones need.
fov_status fov_restorer_skip(restorer *r, int64_t index, int64_t count);

#endif
