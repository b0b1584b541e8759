// The CPU's schedule. Each task makes a band of output rows.
#include "core/threads.h"
#include "ops/resize/rows.h"

enum {
    LEAST_TO_STREAM = 1 << 20
};

typedef struct resize_job {
    resize_tables tables;
    const fov_image *dst;
    int bands;
    atomic_bool out_of_memory;
} resize_job;

// Bands are counted in rows through the batch.
static void make_band(void *context, int band)
{
    resize_job *job = context;
    const int64_t height = job->dst->height, rows = height * job->dst->batch;
    resize_ring ring;
    if (!fov_resize_ring_create(&job->tables, &ring)) {
        job->out_of_memory = true;
        return;
    }
    const int64_t end = fov_part_start(rows, job->bands, band + 1);
    for (int64_t row = fov_part_start(rows, job->bands, band); row < end; row++)
        job->tables.maker->make(&job->tables, &ring, (int)(row / height), (int)(row % height),
                                fov_row(job->dst, row / height, row % height));
    job->tables.maker->fence();
    fov_resize_ring_free(&ring);
}

fov_status fov_resize_cpu(const resize_plan *plan, const fov_image *dst)
{
    resize_job job = {.dst = dst, .bands = fov_resize_bands(plan, fov_image_bytes(dst))};
    job.out_of_memory = !fov_resize_tables_create(plan, &job.tables);
    // Writing through the caches reads each line first, which is a waste if it cannot stay there.
    const int64_t rows_read = MIN_OF(plan->y.inputs, (int64_t)plan->y.outputs * plan->y.taps);
    const int64_t bytes = rows_read * fov_row_bytes(&plan->src) * dst->batch + fov_image_bytes(dst);
    job.tables.streams = bytes >= LEAST_TO_STREAM && bytes > fov_cpu_device()->cache_bytes / 4 * 3;
    if (!job.out_of_memory)
        fov_parallel_for(job.bands, make_band, &job);
    fov_resize_tables_free(&job.tables);
    return job.out_of_memory ? FAIL(FOV_ERR_MEMORY, "out of memory for resize's rows") : FOV_OK;
}
