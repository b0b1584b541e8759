// Object detection by soft cascades.
//
//     fov_detector_create(queue, NULL, &detector);
//     fov_detect(detector, &frame, NULL, &found);
//     for (int64_t i = 0; i < found->count; i++)
//         draw(found->items[i].box);
//     fov_detector_destroy(&detector);
//
// Boxes and scores have the same bits on every device.
#ifndef FOVEAL_DETECT_H
#define FOVEAL_DETECT_H

#include <foveal/cascade.h>
#include <foveal/image.h>

// A model on a queue, with working memory for the latest image size. Use it from one thread at a
// time.
typedef struct fov_detector fov_detector;

// Of an image, also once min_height has enlarged it.
#define FOV_DETECT_MAX_SIDE 32768
#define FOV_DETECT_MAX_PIXELS (1 << 27)

// In pixels, from the image's top left corner.
typedef struct fov_box {
    float x, y, width, height;
} fov_box;

typedef struct fov_detection {
    fov_box box;  // The object. It may reach a little past the image's edges.
    float score;
    int32_t index;  // Of its image in the batch.
} fov_detection;

// Owned by the detector until its next call. The library may append fields.
typedef struct fov_detections {
    int64_t count;
    const fov_detection *items;  // By index, and then best first.
    int levels;                  // How many sizes were searched.
    int64_t windows;             // Of all levels, in one image, with or without a roi.
    int64_t accepted;            // Windows of the batch that scored enough, before suppression.
} fov_detections;

typedef struct fov_detect_params {
    size_t size;         // Set by FOV_PARAMS.
    bool has_threshold;  // Otherwise the model's own applies.
    double threshold;    // The least score to report. -INFINITY keeps all that pass every tree.
    // The height in pixels of the smallest objects to look for. 0 means the model's object_height,
    // and for OpenCV's models 0.4 of it. Less than that enlarges the image, at most 8 times.
    double min_height;
    double max_height;  // 0 means no limit. OpenCV's models stop at 2.5 times the object_height.
    // u8, one channel, the images' size, and a batch of 1 or of theirs; in host memory or on the
    // queue's device. A window is tried only where this is not 0 under the middle of its box, or,
    // for OpenCV's models, under its top left corner.
    const fov_image *roi;
    fov_channel_order order;
    bool keep_overlaps;  // Skip suppression, which drops a box that shares over 65% with a better.
    bool whole_windows;  // Report the window with its margins, as OpenCV did.
} fov_detect_params;

// Work runs on queue, which must outlive the detector. It takes its own reference to the model;
// NULL means fov_cascade_people's.
FOV_API fov_status fov_detector_create(fov_queue *queue, fov_cascade *model,
                                       fov_detector **detector);

// Frees the detector and clears the handle, which may be NULL.
FOV_API void fov_detector_destroy(fov_detector **detector);

// Searches images with 1, 3 or 4 channels, in host memory or on the queue's device, and waits for
// the boxes. There is no limit on their number. An image smaller than the object gives none. params
// may be NULL. Returns FOV_ERR_UNSUPPORTED for an image past the limits above.
// Python: foveal.Detector
// Depths: u8.
// OpenCV: Judged by its miss rate. With OpenCV's models of 2013, scores are within 0.01 of an
//     implementation in f64.
FOV_API fov_status fov_detect(fov_detector *detector, const fov_image *images,
                              const fov_detect_params *params, const fov_detections **found);

#endif
