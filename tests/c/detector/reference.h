// The detector as docs/detection.md describes it, one number at a time, and inputs for it.
#ifndef FOV_TESTS_DETECTOR_REFERENCE_H
#define FOV_TESTS_DETECTOR_REFERENCE_H

#include "harness/harness.h"

// Random trees that reject most windows, some early and some late. It lasts until the case ends.
fov_cascade_arrays random_arrays(test_case *t, fov_cascade_kind kind, int trees);

// These are freed when the case ends.
fov_cascade *keep_model(fov_cascade *model);
fov_cascade *model_of(const fov_cascade_arrays *arrays);
fov_detector *detector_of(fov_queue *queue, fov_cascade *model);

// Overlapping coloured boxes and discs with some noise, in host memory.
fov_image random_clutter(test_case *t, shape size);

// The bytes of L, U and V that the library gives a host image, as a batch of three.
fov_image library_colours(const fov_image *image, fov_channel_order order);

// For FOV_CASCADE_CELLS, and images and a roi in host memory.
fov_detections reference_detections(const fov_cascade_arrays *arrays, const fov_image *images,
                                    const fov_detect_params *params);

float overlap_of_union(fov_box a, fov_box b);

// The counts, boxes and scores have the bits that they had on the targets before this one.
void expect_detections_everywhere(test_case *t, const fov_detections *found);

#endif
