// A search whose arguments have passed their checks, and what each kind of device does for it.
#ifndef FOV_MATCH_SEARCH_H
#define FOV_MATCH_SEARCH_H

#include "core/image.h"
#include "core/isa.h"
#include "core/queue.h"
#include "tools/match/lists.h"

typedef struct match_job {
    fov_queue *queue;
    const fov_image *query, *train;
    int sets;
    int32_t train_rows;  // Of all sets.
    fov_match_params params;
} match_job;

fov_status fov_match_nearest(const match_job *job, const fov_image *indices,
                             const fov_image *distances);
fov_status fov_match_within(const match_job *job, fov_matches *matches);

// Above the key of every match.
static inline uint64_t ceiling_of(bool has_radius, float radius)
{
    return key_of(has_radius ? fminf(fabsf(radius), LARGEST_FLOAT) : LARGEST_FLOAT, UINT32_MAX);
}

typedef struct match_lists {
    list_shape shape;
    int32_t count;
    fov_buffer *keys, *counts;
    fov_buffer *starts;  // Borrowed. Any buffer where it is not read, as kernels take no NULL.
} match_lists;

// Adds one train set's matches to the lists of one image's queries.
typedef struct match_pass {
    fov_match_norm norm;
    fov_image query, train;
    int32_t first_index;  // Of the set's first row.
    int64_t first_list;
    bool has_mask;
    fov_image mask;
    int64_t mask_query_step, mask_row_step;
} match_pass;

typedef struct match_engine {
    fov_status (*clear)(fov_queue *queue, const match_lists *lists);
    fov_status (*search)(fov_queue *queue, const match_pass *pass, const match_lists *lists);
    // back is any buffer if there is no cross-check.
    fov_status (*report)(fov_queue *queue, const match_lists *lists, const list_report *report,
                         fov_buffer *back, const fov_image *indices, const fov_image *distances);
} match_engine;

ISA_DECLARE(const match_engine, fov_match_cpu);
extern const match_engine fov_match_gpu;

#endif
