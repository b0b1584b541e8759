// The CPU's schedule. Each task takes a range of bands, counted through the batch. If one starts
// within an image, a first pass, which is shared out by columns, finds the column sums above it.
#include "core/threads.h"
#include "ops/integral/rows_cpu.h"
#include "ops/task_memory.h"
#include "simd/writer.h"

#include <stdlib.h>

enum {
    ROWS_AHEAD = 4,
    STRIP_BYTES = 2 * WRITER_STRIP,  // Of sums.
};

typedef struct integral_job {
    const integral_plan *plan;
    add_row_fn *add_row;
    scan_method method;
    int bands, tasks;  // Bands of one image.
    int strip_pixels;
    bool streams;
    // Each task has a workspace, with parts of these sizes.
    int64_t buffer_bytes, row_bytes, carry_bytes, task_bytes;
    uint8_t *memory;
} integral_job;

typedef struct workspace {
    uint8_t *buffer, *above, *band, *carries;
} workspace;

static workspace workspace_of(const integral_job *job, int task)
{
    // The buffer comes first, because stores across a page's end are slow. Zeros follow it.
    uint8_t *buffer = job->memory + task * job->task_bytes;
    uint8_t *above = buffer + job->buffer_bytes + LINE_BYTES;
    return (workspace){buffer, above, above + job->row_bytes, above + 2 * job->row_bytes};
}

static int64_t first_band(const integral_job *job, int task)
{
    return fov_part_start((int64_t)job->bands * job->plan->src->batch, job->tasks, task);
}

static void sum_columns_above(void *context, int part)
{
    const integral_job *job = context;
    const fov_image *src = job->plan->src;
    const int64_t elements = (int64_t)src->width * src->channels, unit = LINE_BYTES;
    const int64_t first = fov_part_start(CEIL_DIV(elements, unit), job->tasks, part) * unit;
    const int64_t end = fov_part_start(CEIL_DIV(elements, unit), job->tasks, part + 1) * unit;
    const int64_t count = MIN_OF(end, elements) - first, size = depth_bytes(job->method.columns);
    const int64_t bytes = ROUND_UP(count * size, VECTOR);
    uint8_t *band = workspace_of(job, part).band;

    for (int task = 1; task < job->tasks && count > 0; task++) {
        const int64_t start = first_band(job, task), index = start / job->bands;
        uint8_t *above = workspace_of(job, task).above + first * size;
        int64_t from = index * job->bands;
        if (first_band(job, task - 1) > from) {
            from = first_band(job, task - 1);
            memcpy(above, workspace_of(job, task - 1).above + first * size, (size_t)bytes);
        }
        for (int64_t y = from % job->bands * BAND_ROWS; y < start % job->bands * BAND_ROWS; y++) {
            const uint8_t *row = fov_row(src, index, y) + first * depth_bytes(src->depth);
            if (y + ROWS_AHEAD < src->height)
                prefetch_lines(row + ROWS_AHEAD * src->row_stride, count * depth_bytes(src->depth));
            job->add_row(job->plan->squares, row, count, band);
            if (y % BAND_ROWS == BAND_ROWS - 1)
                close_band(job->method.columns, above, band, bytes);
        }
    }
}

static void make_row(const integral_job *job, const workspace *space, const uint8_t *from,
                     const uint8_t *next, line_writer *writer)
{
    const fov_image *src = job->plan->src;
    const int64_t in = fov_pixel_bytes(src), out = fov_pixel_bytes(job->plan->dst);
    const int64_t column = src->channels * depth_bytes(job->method.columns);
    uint8_t *const zero = writer_room(writer);
    for (int64_t i = 0; i < job->carry_bytes; i += VECTOR) {
        vi_store_bytes(space->carries + i, vi_set(0));
        vi_store_bytes(zero + i, vi_set(0));
    }
    writer_advance(writer, out);
    for (int64_t x = 0; x < src->width; x += job->strip_pixels) {
        const int pixels = (int)MIN_OF(job->strip_pixels, src->width - x);
        if (next)
            prefetch_lines(next + x * in, pixels * in);
        if (next && !job->streams)
            prefetch_lines(writer->to + job->plan->dst->row_stride, pixels * out);
        scan_strip strip = {space->above + x * column,
                            space->band + x * column,
                            space->carries,
                            NULL,
                            CEIL_DIV(pixels, RUN_PIXELS),
                            src->channels,
                            from + x * in,
                            job->plan->squares};
        uint8_t whole_runs[STRIP_BYTES / 4];
        if (!job->method.takes_bytes) {
            job->add_row(strip.squares, strip.bytes, pixels * src->channels,
                         job->method.columns == FOV_S32 ? strip.above : space->band + x * column);
        } else if (pixels % RUN_PIXELS) {
            memset(whole_runs + pixels - pixels % RUN_PIXELS, 0, RUN_PIXELS);
            copy_bytes(whole_runs, strip.bytes, pixels);
            strip.bytes = whole_runs;
        }
        const bool is_exact = src->channels == 1 && pixels % RUN_PIXELS == 0;
        strip.to = writer_begin(writer, is_exact || x + pixels + SLICE < src->width);
        job->method.scan(&strip);
        writer_end(writer, pixels * out);
    }
}

static void make_bands(void *context, int task)
{
    const integral_job *job = context;
    const fov_image *src = job->plan->src, *dst = job->plan->dst;
    const workspace space = workspace_of(job, task);
    line_writer writer = {space.buffer, job->streams};
    if (job->method.takes_bytes)
        scan_groups(space.above, job->row_bytes);
    for (int64_t band = first_band(job, task), end = first_band(job, task + 1); band < end;
         band++) {
        const int64_t index = band / job->bands, top = band % job->bands * BAND_ROWS;
        if (top == 0) {
            memset(space.above, 0, (size_t)job->row_bytes);
            memset(fov_row(dst, index, 0), 0, (size_t)fov_row_bytes(dst));
        }
        for (int64_t y = top; y < MIN_OF(top + BAND_ROWS, src->height); y++) {
            writer_seek_row(&writer, fov_row(dst, index, y + 1), dst);
            make_row(job, &space, fov_row(src, index, y),
                     y + 1 < src->height ? fov_row(src, index, y + 1) : NULL, &writer);
        }
        if (job->method.columns != FOV_S32)
            close_band(dst->depth, space.above, space.band, job->row_bytes);
    }
    writer_finish(&writer);
}

fov_status ISA_SYMBOL(fov_integral_cpu)(const integral_plan *plan)
{
    const fov_image *src = plan->src, *dst = plan->dst;
    const int64_t bytes = fov_image_bytes(src) + fov_image_bytes(dst), pixel = fov_pixel_bytes(dst);
    const scan_method method = choose_scan(plan);
    integral_job job = {plan, choose_add_row(src->depth, method.columns), method,
                        .bands = (int)CEIL_DIV((int64_t)src->height, BAND_ROWS),
                        .streams = fov_streaming_pays(dst, plan->bytes)};
    // More tasks than threads would lengthen the first pass.
    const int worthwhile = MIN_OF(fov_parallel_tasks(2 * bytes), fov_cpu_threads());
    job.tasks = (int)MIN_OF(worthwhile, (int64_t)job.bands * src->batch);
    job.strip_pixels = (int)CEIL_DIV(STRIP_BYTES, RUN_PIXELS * pixel) * RUN_PIXELS;
    job.row_bytes =
        ROUND_UP((int64_t)src->width, RUN_PIXELS) * src->channels * depth_bytes(method.columns) +
        LINE_BYTES;
    job.carry_bytes = ROUND_UP(pixel, LINE_BYTES);
    job.buffer_bytes = job.strip_pixels * pixel + WRITER_SLACK;
    job.task_bytes = job.buffer_bytes + LINE_BYTES + 2 * job.row_bytes + job.carry_bytes;

    TRY(task_memory(job.tasks, &job.task_bytes, &job.memory));
    memset(job.memory, 0, (size_t)(job.tasks * job.task_bytes));
    if (src->batch % job.tasks)
        fov_parallel_for(job.tasks, sum_columns_above, &job);
    fov_parallel_for(job.tasks, make_bands, &job);
    free(job.memory);
    return FOV_OK;
}
