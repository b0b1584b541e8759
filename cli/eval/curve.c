#include "cli/eval/curve.h"

#include "io/failure.h"

#include <math.h>
#include <stdlib.h>

static const double least_overlap = 0.5;
static const double least_miss_rate = 1e-10;  // Stands for 0, which has no logarithm.

typedef struct corners {
    double left, top, right, bottom;
} corners;

typedef enum verdict {
    FALSE_POSITIVE,
    HIT,
    IGNORED,
} verdict;

typedef struct detection {
    double score;
    corners box;
    verdict verdict;
} detection;

typedef struct label {
    corners box;
    bool ignore, claimed;
} label;

static corners corners_of(const io_box *row, double aspect)
{
    const double x = row->x + row->width / 2, y = row->y + row->height / 2;
    const double width = aspect ? aspect * row->height : row->width;
    return (corners){x - width / 2, y - row->height / 2, x + width / 2, y + row->height / 2};
}

static double area(corners box)
{
    return (box.right - box.left) * (box.bottom - box.top);
}

static double intersection(corners a, corners b)
{
    if (a.left >= b.right || b.left >= a.right || a.top >= b.bottom || b.top >= a.bottom)
        return 0;
    return area((corners){fmax(a.left, b.left), fmax(a.top, b.top), fmin(a.right, b.right),
                          fmin(a.bottom, b.bottom)});
}

// Place settles ties, so that the order of rows does not matter.
static int best_first(const void *first, const void *second)
{
    const detection *a = first, *b = second;
    const double keys[] = {b->score - a->score, a->box.left - b->box.left, a->box.top - b->box.top,
                           a->box.right - b->box.right, a->box.bottom - b->box.bottom};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i] != 0)
            return keys[i] < 0 ? -1 : 1;
    return 0;
}

static verdict judge(corners box, label *labels, size_t count)
{
    label *best = NULL;
    double best_overlap = 0;
    bool excused = false;
    for (label *other = labels; other < labels + count; other++) {
        const double shared = other->claimed ? 0 : intersection(box, other->box);
        if (shared == 0)
            continue;
        const double overlap = shared / (area(box) + area(other->box) - shared);
        if (other->ignore) {
            excused |= shared >= least_overlap * area(box);
        } else if (overlap > best_overlap) {
            best = other;
            best_overlap = overlap;
        }
    }
    if (!best || best_overlap < least_overlap)
        return excused ? IGNORED : FALSE_POSITIVE;
    best->claimed = true;
    return HIT;
}

// Returns the number of detections that it has written.
static size_t judge_image(const eval_image *image, double aspect, label *labels,
                          detection *detections, size_t *objects)
{
    size_t label_count = 0, count = 0;
    for (const io_box *row = image->truth; row < image->truth + image->truth_count; row++) {
        if (row->is_empty)
            continue;
        labels[label_count++] = (label){corners_of(row, row->ignore ? 0 : aspect), row->ignore};
        *objects += !row->ignore;
    }
    for (const io_box *row = image->found; row < image->found + image->found_count; row++)
        if (!row->is_empty)
            detections[count++] = (detection){row->score, corners_of(row, aspect)};
    qsort(detections, count, sizeof *detections, best_first);
    for (size_t i = 0; i < count; i++)
        detections[i].verdict = judge(detections[i].box, labels, label_count);
    return count;
}

// Equal scores pass or fail together.
static void sweep(detection *detections, size_t count, eval_curve *curve)
{
    qsort(detections, count, sizeof *detections, best_first);
    curve->points[curve->count++] = (eval_point){0, 1};
    for (size_t i = 0; i < count; i++) {
        curve->hits += detections[i].verdict == HIT;
        curve->false_positives += detections[i].verdict == FALSE_POSITIVE;
        if (i + 1 == count || detections[i + 1].score != detections[i].score)
            curve->points[curve->count++] =
                (eval_point){(double)curve->false_positives / (double)curve->images,
                             1 - (double)curve->hits / (double)curve->objects};
    }
}

static void average(eval_curve *curve)
{
    const double rounding = 1 + 1e-9;
    double sum = 0;
    size_t at = 0;
    for (int i = 0; i < EVAL_REFERENCES; i++) {
        const double allowed = pow(10, -2 + i / 4.0);
        while (at + 1 < curve->count && curve->points[at + 1].false_per_image <= allowed * rounding)
            at++;
        curve->references[i] = (eval_point){allowed, curve->points[at].miss_rate};
        sum += log(fmax(curve->points[at].miss_rate, least_miss_rate));
    }
    curve->log_average = exp(sum / EVAL_REFERENCES);
}

bool eval_trace_curve(const eval_images *images, double aspect, eval_curve *curve)
{
    *curve =
        (eval_curve){calloc(images->found.count + 1, sizeof(eval_point)), .images = images->count};
    label *labels = calloc(images->truth.count + 1, sizeof *labels);
    detection *detections = calloc(images->found.count + 1, sizeof *detections);
    const bool allocated = curve->points && labels && detections;
    size_t count = 0;
    for (size_t i = 0; allocated && i < images->count; i++)
        count +=
            judge_image(&images->items[i], aspect, labels, detections + count, &curve->objects);
    if (allocated && curve->objects) {
        sweep(detections, count, curve);
        average(curve);
    }
    free(detections);
    free(labels);
    return allocated || OUT_OF_MEMORY("the curve");
}
