// Miss rate against false positives per image, by the Caltech pedestrian benchmark's protocol.
#ifndef FOV_CLI_EVAL_CURVE_H
#define FOV_CLI_EVAL_CURVE_H

#include "cli/eval/images.h"

enum {
    EVAL_REFERENCES = 9
};

// Of the detections with at least some score.
typedef struct eval_point {
    double false_per_image, miss_rate;
} eval_point;

typedef struct eval_curve {
    eval_point *points;  // From no detections to all, with one for each distinct score.
    size_t count;
    eval_point references[EVAL_REFERENCES];  // From 0.01 to 1 false positives per image.
    double log_average;                      // Of their miss rates.
    size_t images, objects, hits, false_positives;
} eval_curve;

// Each box but those to ignore gets a width of `aspect` times its height, unless that is 0.
// Without objects there is no curve. Free `points` even if this fails.
bool eval_trace_curve(const eval_images *images, double aspect, eval_curve *curve);

#endif
