// The CPU's schedule. Each task makes a band of output rows.
#include "core/streaming.h"
#include "core/threads.h"
#include "ops/resize/rows.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_KEPT_ELEMENTS = 1 << 15  // Of a row and a column, for their tables to be kept.
};

typedef struct kept_tables {
    resize_plan plan;  // With no hold on its image.
    resize_tables tables;
} kept_tables;

// Tables take as long as a small image does, and the next image often has the same sizes. A call
// takes them for itself, so others make their own meanwhile.
static kept_tables *_Atomic latest;

typedef struct resize_job {
    const resize_tables *tables;
    const fov_image *dst;
    int bands;
    bool stages;  // Rows are streamed from a line of their own, since the maker cannot.
    atomic_bool out_of_memory;
} resize_job;

static void drop_tables(kept_tables *kept)
{
    if (kept)
        fov_resize_tables_free(&kept->tables);
    free(kept);
}

void fov_resize_drop_kept_tables(void)
{
    drop_tables(atomic_exchange(&latest, NULL));
}

static bool same_axis(const resize_axis *a, const resize_axis *b)
{
    return !memcmp(a, b, sizeof *a);  // NOLINT(bugprone-suspicious-memory-comparison): no padding.
}

static bool tables_suit(const kept_tables *kept, const resize_plan *plan)
{
    const resize_plan *old = &kept->plan;
    return same_axis(&old->x, &plan->x) && same_axis(&old->y, &plan->y) &&
           old->method == plan->method && old->src.depth == plan->src.depth &&
           old->src.channels == plan->src.channels && plan_halves(old) == plan_halves(plan) &&
           kept->tables.maker == ISA_PICK(fov_row_maker);
}

// NULL if memory ran out.
static kept_tables *take_tables(const resize_plan *plan)
{
    kept_tables *kept = atomic_exchange(&latest, NULL);
    if (kept && tables_suit(kept, plan)) {
        kept->plan = *plan;
        return kept;
    }
    drop_tables(kept);
    if (!(kept = malloc(sizeof *kept)))
        return NULL;
    kept->plan = *plan;
    if (fov_resize_tables_create(&kept->plan, &kept->tables))
        return kept;
    drop_tables(kept);
    return NULL;
}

static void return_tables(kept_tables *kept)
{
    const resize_plan *plan = &kept->plan;
    const int64_t elements = (int64_t)MAX_OF(plan->x.outputs, plan->x.inputs) * plan->src.channels +
                             MAX_OF(plan->y.outputs, plan->y.inputs);
    drop_tables(elements > MOST_KEPT_ELEMENTS ? kept : atomic_exchange(&latest, kept));
}

// Bands are counted in rows through the batch.
static void make_rows(const resize_job *job, int band, resize_ring *ring, uint8_t *line)
{
    const int64_t height = job->dst->height, rows = height * job->dst->batch;
    const int64_t end = fov_part_start(rows, job->bands, band + 1), bytes = fov_row_bytes(job->dst);
    int64_t row = fov_part_start(rows, job->bands, band);
    for (int index = (int)(row / height), y = (int)(row % height); row < end; row++, y++) {
        if (y == height)
            index++, y = 0;
        uint8_t *out = fov_row(job->dst, index, y);
        prefetch_later_ends(out, bytes, job->dst->row_stride);
        job->tables->maker->make(job->tables, ring, index, y, line ? line : out);
        if (line)
            job->tables->maker->stream(out, line, bytes);
    }
    job->tables->maker->fence();
}

static void make_band(void *context, int band)
{
    resize_job *job = context;
    resize_ring ring;
    const size_t bytes = (size_t)ROUND_UP(fov_row_bytes(job->dst), LINE_BYTES);
    uint8_t *line = job->stages ? aligned_alloc(LINE_BYTES, bytes) : NULL;
    if (fov_resize_ring_create(job->tables, &ring) && (line || !job->stages))
        make_rows(job, band, &ring, line);
    else
        job->out_of_memory = true;
    fov_resize_ring_free(&ring);
    free(line);
}

fov_status fov_resize_cpu(const resize_plan *plan, const fov_image *dst)
{
    kept_tables *kept = take_tables(plan);
    if (!kept)
        return FAIL(FOV_ERR_MEMORY, "out of memory for resize's tables");
    const int64_t rows_read = MIN_OF(plan->y.inputs, (int64_t)plan->y.outputs * plan->y.taps);
    const int64_t bytes = rows_read * fov_row_bytes(&plan->src) * dst->batch + fov_image_bytes(dst);
    const bool streams = fov_streaming_pays(dst, bytes);
    kept->tables.streams =
        streams && !plan_halves(plan) && (plan->method == METHOD_PICK || dst->depth == FOV_F32);
    resize_job job = {&kept->tables, dst, fov_resize_bands(plan, fov_image_bytes(dst)),
                      streams && !kept->tables.streams};
    fov_parallel_for(job.bands, make_band, &job);
    return_tables(kept);
    return job.out_of_memory ? FAIL(FOV_ERR_MEMORY, "out of memory for resize's rows") : FOV_OK;
}
