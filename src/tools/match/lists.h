// The best matches so far of each query. A match is a key, with its distance above its train index,
// so that one comparison ranks by distance and breaks ties. A list is a heap with its worst key on
// top, and ends up the same in whatever order matches arrive.
#ifndef FOV_MATCH_LISTS_H
#define FOV_MATCH_LISTS_H

#include "tools/match/metric.h"

#define INFINITY_BITS 0x7f800000

typedef struct list_shape {
    uint64_t ceiling;    // Keys are below this.
    int32_t room;        // Of each list, or 0 if `starts` says where each begins.
    int32_t counts_all;  // A full list goes on counting keys, but keeps no more.
} list_shape;

typedef struct match_list {
    GLOBAL uint64_t *keys;
    GLOBAL int32_t *count;
    int32_t room;
} match_list;

// As unsigned bits, distances keep their order, and NaN comes after infinity.
DEVICE uint64_t key_of(float distance, uint32_t index)
{
    return (uint64_t)(uint32_t)bits_from_float(distance) << 32 | index;
}

DEVICE float distance_of_key(uint64_t key)
{
    return float_from_bits((int32_t)(key >> 32));
}

DEVICE match_list list_at(list_shape shape, GLOBAL uint64_t *keys, GLOBAL int32_t *counts,
                          GLOBAL const int32_t *starts, int64_t i)
{
    const match_list list = {keys + (shape.room ? i * shape.room : starts[i]), counts + i,
                             shape.room ? shape.room : starts[i + 1] - starts[i]};
    return list;
}

// What a key must be below to be of any use.
DEVICE uint64_t list_bar(list_shape shape, match_list list)
{
    if (*list.count < list.room || shape.counts_all)
        return shape.ceiling;
    return list.room ? list.keys[0] : 0;
}

// The screen's limit for train rows from `first` on. Past the bar's own row, a tie is no use.
DEVICE int32_t limit_of_bar(match_metric metric, float scale, uint64_t bar, uint32_t first)
{
    const int32_t bits = (int32_t)(bar >> 32) - ((uint32_t)bar <= first);
    return bits < 0 ? -1 : screen_limit(metric, scale, float_from_bits(bits));
}

DEVICE void replace_top(GLOBAL uint64_t *keys, int32_t count, uint64_t key)
{
    int64_t at = 0;
    for (int64_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && keys[child + 1] > keys[child];
        if (keys[child] < key)
            break;
        keys[at] = keys[child];
    }
    keys[at] = key;
}

// The key is below the list's bar.
DEVICE void list_add(list_shape shape, match_list list, uint64_t key)
{
    int32_t at = *list.count;
    if (at < list.room || shape.counts_all)
        *list.count = at + 1;
    if (at < list.room) {
        for (; at > 0 && list.keys[(at - 1) / 2] < key; at = (at - 1) / 2)
            list.keys[at] = list.keys[(at - 1) / 2];
        list.keys[at] = key;
    } else if (!shape.counts_all) {
        replace_top(list.keys, list.room, key);
    }
}

DEVICE void list_sort(match_list list)
{
    for (int32_t last = *list.count - 1; last > 0; last--) {
        const uint64_t moved = list.keys[last];
        list.keys[last] = list.keys[0];
        replace_top(list.keys, last, moved);
    }
}

// How lists become a call's results.
typedef struct list_report {
    gpu_view indices, distances;
    uint64_t ceiling;        // May be below the lists' own.
    int32_t lists, queries;  // In the whole batch, and in one image of it.
    int32_t width;           // Of the results, or 0 if they lie end to end as `starts` says.
    int32_t train_rows;      // Not 0 for a cross-check: so many keys of `back` go with each image.
    float ratio;
    int32_t unused;
} list_report;

// back has the nearest query of each train row.
DEVICE void report_list(list_report report, match_list list, int32_t i,
                        GLOBAL const int32_t *starts, GLOBAL const uint64_t *back,
                        GLOBAL uint8_t *indices, GLOBAL uint8_t *distances)
{
    const int32_t image = i / report.queries, query = i % report.queries;
    list_sort(list);
    int32_t count = *list.count;
    if (report.ratio > 0 && count > 1 &&
        !(distance_of_key(list.keys[0]) < report.ratio * distance_of_key(list.keys[1])))
        count = 0;
    if (report.train_rows && count > 0 &&
        (int32_t)back[(int64_t)image * report.train_rows + (int32_t)list.keys[0]] != query)
        count = 0;

    const int32_t width = report.width ? report.width : count, first = report.width ? 0 : starts[i];
    GLOBAL int32_t *index = (GLOBAL int32_t *)(indices + row_offset(report.indices, image, query));
    GLOBAL float *distance =
        (GLOBAL float *)(distances + row_offset(report.distances, image, query));
    for (int32_t n = 0; n < width; n++) {
        const bool matches = n < count && list.keys[n] < report.ceiling;
        const uint64_t key = matches ? list.keys[n] : key_of(float_from_bits(INFINITY_BITS), ~0U);
        index[first + n] = (int32_t)key;
        distance[first + n] = distance_of_key(key);
    }
}

#endif
