// Multi-frame super-resolution of a stream of frames.
//
//     fov_superres_create(queue, NULL, &resolver);
//     for (bool more = true; more;) {
//         more = read_frame(&frame);
//         if (more)
//             fov_superres_push(resolver, &frame);
//         else
//             fov_superres_end(resolver);
//         while (fov_superres_ready(resolver)) {
//             fov_superres_pull(resolver, &result);
//             write_frame(&result);
//         }
//     }
//     fov_superres_destroy(&resolver);
//
// Each frame gives one result, in order, a few frames later. Memory does not grow with the length
// of the clip, and the bytes are the same on every device.
#ifndef FOVEAL_SUPERRES_H
#define FOVEAL_SUPERRES_H

#include <foveal/flow.h>

// One clip's state. Use it from one thread at a time.
typedef struct fov_superres fov_superres;

typedef enum fov_superres_preset {
    FOV_SUPERRES_BALANCED,
    FOV_SUPERRES_FAST,
    FOV_SUPERRES_BEST,
    // Another method: OpenCV 4's BTV-L1, step for step. Frames are u8 with 1 or 3 channels,
    // enlarged separately. As there, results lack kernel_size pixels on each side, and alignment is
    // always FOV_SUPERRES_ALIGN_CORNER. docs/opencv-preset.md compares the two.
    FOV_SUPERRES_OPENCV,
} fov_superres_preset;

// The blur that the camera, or an earlier reduction, put on the frames.
typedef enum fov_superres_blur {
    FOV_SUPERRES_BLUR_AUTO,      // Estimated for each shot.
    FOV_SUPERRES_BLUR_BICUBIC,   // Antialiased bicubic reduction, as most resizers do.
    FOV_SUPERRES_BLUR_GAUSSIAN,  // Of blur_sigma.
} fov_superres_blur;

// Where input pixel i lies in the result.
typedef enum fov_superres_align {
    FOV_SUPERRES_ALIGN_CENTER,  // On scale * i + (scale - 1) / 2, as after a resize.
    FOV_SUPERRES_ALIGN_CORNER,  // On scale * i.
} fov_superres_align;

#define FOV_SUPERRES_MIN_SIGMA 0.1
#define FOV_SUPERRES_MAX_SIGMA 6.0
#define FOV_SUPERRES_MAX_SIDE 32768  // Of a result.
#define FOV_SUPERRES_MAX_RADIUS 31

#define FOV_SUPERRES_OPENCV_MAX_SCALE 16
#define FOV_SUPERRES_OPENCV_MAX_RADIUS 64

// The properties of cv::superres::SuperResolution. 0 means OpenCV's default, which is given last.
// tau, lambda, alpha and temporal_area_radius may be FOV_EXACTLY_ZERO.
typedef struct fov_superres_opencv_params {
    size_t size;               // Set by FOV_PARAMS.
    int iterations;            // 180.
    double tau;                // The length of a step. 1.3.
    double lambda;             // The weight of the prior. 0.03.
    double alpha;              // How the prior decays with distance, up to 1. 0.7.
    int kernel_size;           // Of the prior, up to 31. 7.
    int blur_kernel_size;      // Odd, up to 31. 5.
    double blur_sigma;         // In result pixels. Follows from blur_kernel_size.
    int temporal_area_radius;  // Frames on each side. 4.
    const fov_flow_farneback_params *optical_flow;  // May be NULL.
} fov_superres_opencv_params;

typedef struct fov_superres_params {
    size_t size;  // Set by FOV_PARAMS.
    int scale;    // 2, 3 or 4, or more with FOV_SUPERRES_OPENCV. 0 means 4.
    fov_superres_preset preset;
    fov_superres_blur blur;
    fov_superres_align align;
    double blur_sigma;                         // In result pixels. Only with a Gaussian blur.
    fov_channel_order order;                   // Of colour frames, and so of results.
    const fov_superres_opencv_params *opencv;  // Only with FOV_SUPERRES_OPENCV. May be NULL.

    // Only the results from `start` up to, but without, `stop` are made, with the bytes that they
    // have in a whole run. A stop of 0 is the clip's end. See fov_superres_needs.
    int64_t start, stop;

    // Not with FOV_SUPERRES_OPENCV:
    int radius;  // Frames on each side that are fused into a result. 0 leaves it to the preset.
    int bits;    // That u16 frames use, from 9 to 16, counted from the lowest. 0 means 16.
} fov_superres_params;

// Work runs on queue, which must outlive the resolver. params may be NULL.
FOV_API fov_status fov_superres_create(fov_queue *queue, const fov_superres_params *params,
                                       fov_superres **resolver);

// Frees the resolver and clears the handle, which may be NULL.
FOV_API void fov_superres_destroy(fov_superres **resolver);

// The frames of the clip that the results asked for depend on. Push from *start on, which is under
// 96 frames before the first result. The frame before *stop ends the clip, unless *stop is 0.
FOV_API fov_status fov_superres_needs(const fov_superres *resolver, int64_t *start, int64_t *stop);

// Takes a copy of the next frame: one image with 1, 3 or 4 channels, in host memory or on the
// queue's device. Detail is recovered in luma; colour and alpha are enlarged by bicubic.
// The first frame fixes the shape and depth, and allocates all memory.
// Returns FOV_ERR_ARGUMENT while a result is ready, and after the end.
// Python: foveal.superres
// Depths: u8, u16.
// OpenCV: Judged by its gain over bicubic. FOV_SUPERRES_OPENCV matches OpenCV 4.6's BTV-L1 to a
//     PSNR of 60 dB.
FOV_API fov_status fov_superres_push(fov_superres *resolver, const fov_image *frame);

// The same with the caller's own flow, which only FOV_SUPERRES_OPENCV takes. forward is from the
// frame before to this one and backward the reverse, as flow.h gives them, in host memory or on the
// queue's device. One that is NULL is estimated. The first frame takes neither.
FOV_API fov_status fov_superres_push_with_flow(fov_superres *resolver, const fov_image *frame,
                                               const fov_image *forward, const fov_image *backward);

// The size of the results for frames of this size.
FOV_API fov_status fov_superres_result_size(const fov_superres *resolver, int frame_width,
                                            int frame_height, int *width, int *height);

// Says that no frame follows, which makes the remaining results ready.
FOV_API fov_status fov_superres_end(fov_superres *resolver);

FOV_API bool fov_superres_ready(const fov_superres *resolver);

// Writes the next result to dst: the frames' channels and depth at fov_superres_result_size, in
// host memory or on the queue's device. Returns FOV_ERR_ARGUMENT if none is ready.
FOV_API fov_status fov_superres_pull(fov_superres *resolver, const fov_image *dst);

// What a result was made with. A shot runs from one cut to the next. It is measured at its first
// frame and at every 32nd of the clip, so its figures can change at those.
typedef struct fov_superres_shot {
    int64_t first_frame;  // Counted from 0. The first one pushed, if the shot began before that.
    // The blur that was undone, estimated or given, as the sigma in result pixels of the Gaussian
    // that is most like it.
    double blur;
    double noise;  // Sigma of the frames' luma, in 255ths of white. 0 if no two frames differ.
} fov_superres_shot;

// Describes the last result that was pulled, until the next call with this resolver. NULL if there
// is none, and with FOV_SUPERRES_OPENCV.
FOV_API const fov_superres_shot *fov_superres_describe(const fov_superres *resolver);

#endif
