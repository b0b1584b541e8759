// The state of a search on the CPU, and what becomes of the rows that pass its screen.
#ifndef FOV_MATCH_CANDIDATES_CPU_H
#define FOV_MATCH_CANDIDATES_CPU_H

#include "tools/match/codes_cpu.h"
#include "tools/match/measure_cpu.h"
#include "tools/match/search.h"

#include <sched.h>

// Some rows of an image, and their codes.
typedef struct cpu_block {
    int64_t first;
    int count, room;
    uint8_t *codes;
    int32_t *terms;
} cpu_block;

typedef struct cpu_search {
    const match_pass *pass;
    const match_lists *lists;
    cpu_coder coder;
    bool screens;  // Otherwise every pair is measured.
    cpu_block queries, train;
    int strip_rows;
    int tasks;         // Of the encoding.
    int task_queries;  // Of the search, whose tasks each take these through one part of the rows.
    int parts;
    atomic_flag list_lock;  // Taken only where parts share their lists.
} cpu_search;

// What a task knows of one of its queries. The bar may be out of date, which only costs time.
typedef struct cpu_query {
    const uint8_t *descriptor, *mask;
    match_list list;
    uint64_t bar;
    int32_t term;
} cpu_query;

// Adds the key if it is still below the list's bar, and brings the query's bar up to date.
static void offer(cpu_search *search, cpu_query *query, uint64_t key)
{
    const list_shape shape = search->lists->shape;
    while (search->parts > 1 && atomic_flag_test_and_set(&search->list_lock))
        sched_yield();
    if (key < list_bar(shape, query->list))
        list_add(shape, query->list, key);
    query->bar = list_bar(shape, query->list);
    if (search->parts > 1)
        atomic_flag_clear(&search->list_lock);
}

INLINE bool is_allowed(const cpu_search *search, const cpu_query *query, int64_t row)
{
    return !query->mask || query->mask[row * search->pass->mask_row_step];
}

// Gives whether the bar may have moved.
static bool try_row(cpu_search *search, cpu_query *query, int64_t row)
{
    const match_pass *pass = search->pass;
    const float distance =
        measure(search->coder.metric, query->descriptor, fov_row(&pass->train, 0, row));
    const uint64_t key = key_of(distance, (uint32_t)(pass->first_index + row));
    if (key >= query->bar)
        return false;
    offer(search, query, key);
    return true;
}

// The norm, depth and length are constants where the caller knows them.
INLINE void try_rows_as(cpu_search *search, cpu_query *query, int64_t first, int rows, int norm,
                        bool is_float, int length)
{
    const match_metric metric = {norm, is_float, length};
    const uint8_t *train = fov_row(&search->pass->train, 0, first), *mine = query->descriptor;
    const int64_t stride = search->pass->train.row_stride;
    const uint32_t index = (uint32_t)(search->pass->first_index + first);
    float farthest = distance_of_key(query->bar);
    for (int i = 0; i < rows; i++) {
        const float distance = measure(metric, mine, train + i * stride);
        if (__builtin_expect(distance <= farthest, 0) && key_of(distance, index + i) < query->bar) {
            offer(search, query, key_of(distance, index + i));
            farthest = distance_of_key(query->bar);
        }
    }
}

// For a search without a screen.
static void try_every_row(cpu_search *search, cpu_query *query, int64_t first, int rows)
{
    const match_metric metric = search->coder.metric;
    if (query->mask) {
        for (int64_t row = first; row < first + rows; row++)
            if (is_allowed(search, query, row))
                try_row(search, query, row);
    } else if (metric.norm == NORM_HAMMING && metric.length == 32) {
        try_rows_as(search, query, first, rows, NORM_HAMMING, false, 32);
    } else if (metric.norm == NORM_L2 && metric.is_float) {
        try_rows_as(search, query, first, rows, NORM_L2, true, metric.length);
    } else {
        try_rows_as(search, query, first, rows, metric.norm, metric.is_float, metric.length);
    }
}

// For the rows from this one on.
INLINE int32_t limit_from(const cpu_search *search, const cpu_query *query, int64_t row)
{
    const cpu_coder *coder = &search->coder;
    const uint32_t index = (uint32_t)(search->pass->first_index + row);
    return limit_of_sums(coder, limit_of_bar(coder->metric, coder->scale, query->bar, index),
                         query->term);
}

// A bit for each of up to 64 rows whose sum is within the limit.
INLINE uint64_t rows_within(const int32_t *sums, int rows, int32_t limit)
{
    uint64_t bits = 0;
    FOR_EACH_OF (64 / LANES, v)
        bits |= (uint64_t)lanes_within(vi_load(sums + v * LANES), limit) << v * LANES;
    return rows < 64 ? bits & ((UINT64_C(1) << rows) - 1) : bits;
}

// Puts the sums of the rows that the mask rules out beyond every limit.
static void apply_mask(const cpu_search *search, const cpu_query *query, int32_t *sums,
                       int64_t first, int rows)
{
    int i = 0;
    for (; search->pass->mask_row_step == 1 && i + LANES <= rows; i += LANES)
        vi_store(sums + i, vi_select(vi_load_u8(query->mask + first + i) == 0, vi_set(INT32_MAX),
                                     vi_load(sums + i)));
    for (; i < rows; i++)
        sums[i] = is_allowed(search, query, first + i) ? sums[i] : INT32_MAX;
}

// A sum that about `wanted` rows are within: that one of the lanes' least sums, in order.
static int32_t sum_of_rank(const int32_t *sums, int rows, int wanted)
{
    vi least = vi_set(INT32_MAX), below = {0};
    for (int i = 0; i + LANES <= rows; i += LANES)
        least = vi_min(least, vi_load(sums + i));
    FOR_EACH_OF (LANES, lane)
        below -= least > least[lane];
    const vi chosen = vi_select(below < wanted, least, vi_set(INT32_MIN));
    int32_t sum = INT32_MIN;
    FOR_EACH_OF (LANES, lane)
        sum = MAX_OF(sum, chosen[lane]);
    return sum;
}

// Measures the rows whose sums are within `most` and the limit, and strikes them out.
static int32_t try_rows(cpu_search *search, cpu_query *query, int32_t limit, int32_t most,
                        int32_t *sums, int64_t first, int rows)
{
    // Gathering first spares a mispredicted branch for each row, and lets their memory arrive.
    uint16_t passed[STRIP_ROWS + 1];
    int count = 0;
    for (int at = 0; at < rows; at += 64) {
        uint64_t bits = rows_within(sums + at, rows - at, MIN_OF(limit, most));
        do {
            passed[count] = (uint16_t)(at + __builtin_ctzll(bits | UINT64_C(1) << 63));
            count += bits != 0;
        } while (bits &= bits - 1);
    }
    for (int n = 0; n < count; n++) {
        const int i = passed[n];
        if (sums[i] <= limit && try_row(search, query, first + i))
            limit = limit_from(search, query, first + i);
        sums[i] = INT32_MAX;
    }
    return limit;
}

// Gives what the limit has become.
static int32_t try_strip(cpu_search *search, cpu_query *query, int32_t limit, int32_t *sums,
                         int64_t first, int rows)
{
    if (query->mask)
        apply_mask(search, query, sums, first, rows);
    // While the list is short every row passes, so the likeliest go first and set a bar.
    if (query->bar == ceiling_of(false, 0) && !search->lists->shape.counts_all) {
        try_rows(search, query, limit, sum_of_rank(sums, rows, query->list.room), sums, first,
                 rows);
        limit = limit_from(search, query, first);
    }
    return try_rows(search, query, limit, limit, sums, first, rows);
}

#endif
