// OpenCV's BTV-L1: a ring of frames and of the flow between them in, one enlarged frame out.
#ifndef FOV_TOOLS_BTV_SOLVER_H
#define FOV_TOOLS_BTV_SOLVER_H

#include "tools/btv/steps.h"
#include "tools/stage/stage.h"

#include <foveal/superres.h>

// The caller's options, checked and spelled out.
typedef struct btv_options {
    int scale, iterations, radius;
    int margin;  // What is cut from each side of a result.
    float tau, lambda;
    btv_prior prior;
    int blur_size;
    double blur[BTV_MAX_SIZE];
    fov_channel_order order;
    fov_flow_farneback_params flow;
} btv_options;

// options.c
fov_status fov_btv_options(const fov_superres_params *params, btv_options *options);
fov_status fov_btv_check_frame(const btv_options *options, const fov_image *frame);

typedef enum btv_direction {
    BTV_FORWARD,   // From the frame before to this one.
    BTV_BACKWARD,  // From this one to the frame before.
} btv_direction;

typedef struct btv_solver {
    btv_options options;
    stage_runner runner;
    btv_planes planes;
    plane flows;         // Small, in pairs: by slot and direction.
    plane still, chain;  // The same: no motion, and a sum of flows.
    fov_image channels;  // u8 and large: a batch with an image for each channel.
} btv_solver;

// Allocates for frames like this one. Closing is due after a failure too.
fov_status fov_btv_solver_open(btv_solver *s, fov_queue *queue, const btv_options *options,
                               const fov_image *frame);
void fov_btv_solver_close(btv_solver *s);

// Takes the clip's frames in order. Images are on the queue's device.
fov_status fov_btv_solver_add(btv_solver *s, int64_t index, const fov_image *frame);

// Where the caller is to write a frame's flow.
fov_image fov_btv_solver_flow(const btv_solver *s, int64_t index, btv_direction direction);

// Enlarges frame `index` from the frames `first` to `last`, which are in the ring.
fov_status fov_btv_solver_enlarge(btv_solver *s, int64_t first, int64_t index, int64_t last,
                                  const fov_image *dst);

#endif
