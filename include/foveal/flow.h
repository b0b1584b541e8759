// Dense optical flow.
#ifndef FOVEAL_FLOW_H
#define FOVEAL_FLOW_H

#include <foveal/image.h>

typedef struct fov_flow_dis_params {
    size_t size;              // Set by FOV_PARAMS.
    fov_channel_order order;  // Of colour input, whose luma is used.
} fov_flow_dis_params;

// The field with from(p) = to(p + flow(p)), as near as can be found, by Dense Inverse Search
// (Kroeger et al., 2016) down to full resolution. Same bits on every device.
// from and to have 1, 3 or 4 channels, one shape and at most 32768 pixels a side. flow has their
// size and batch count and two channels, x then y. params may be NULL.
// Python: foveal.flow_dis
// Depths: u8 to f32.
// OpenCV: Judged by its error against known motion.
FOV_API fov_status fov_flow_dis(fov_queue *queue, const fov_image *from, const fov_image *to,
                                const fov_image *flow, const fov_flow_dis_params *params);

#define FOV_FARNEBACK_MAX_POLY_N 32

// cv::calcOpticalFlowFarneback's arguments. The defaults are cv::FarnebackOpticalFlow's.
typedef struct fov_flow_farneback_params {
    size_t size;            // Set by FOV_PARAMS.
    double pyr_scale;       // Of each level to the one before: under 1. 0 means 0.5.
    int levels;             // Most reduced levels; none has a side under 32. 0 means 5.
    int winsize;            // Of the window over which motion is pooled. 0 means 13.
    int iterations;         // At each level. 0 means 10.
    int poly_n;             // Radius of the polynomial's fit. 0 means 5.
    double poly_sigma;      // Of the fit's weights. 0 means 1.1.
    bool gaussian;          // The window is a Gaussian and not a box.
    bool use_initial_flow;  // flow holds a first guess.
} fov_flow_farneback_params;

// The same field by polynomial expansion (Farnebäck, 2003), as cv::calcOpticalFlowFarneback.
// Same bits on every device.
//
// from and to have one channel, one shape, and at most 32768 pixels a side. flow is as above, and
// may not overlap them. levels and iterations may be FOV_EXACTLY_ZERO. params may be NULL. Returns
// FOV_ERR_UNSUPPORTED for over 64 levels.
// Python: cv.calcOpticalFlowFarneback
// Depths: all to f32.
// OpenCV: It sums partly in f64, so the two differ by about 1e-6 pixel where there is texture, and
//     by more where the motion is not determined.
// Differs: A window of 1 is one pixel, and edges are damped on sides under 10 pixels as on any
//     other.
FOV_API fov_status fov_flow_farneback(fov_queue *queue, const fov_image *from, const fov_image *to,
                                      const fov_image *flow,
                                      const fov_flow_farneback_params *params);

#endif
