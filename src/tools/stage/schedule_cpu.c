// Stages on the CPU. Threads take bands of rows. A filter goes down its band in tiles, keeping the
// rows that it needs in a ring that stays in cache, so each plane crosses the memory bus once.
#include "core/threads.h"
#include "simd/simd.h"
#include "tools/stage/stage.h"

enum {
    BLOCK = PLANE_ALIGNMENT,  // Columns filtered at once: enough sums to hide their latency.
    HALO = STAGE_MAX_RADIUS,
    SCRATCH_SIZE = 16 << 10,
    BYTES_PER_ELEMENT = 32,  // Roughly what a stage moves, to judge how many tasks it is worth.
    BYTES_PER_ITEM = 1024,
    ROWS_PER_TAP = 4,  // Bands overlap by the filter's length, so they should be much taller.
};

typedef struct stage_job {
    const stage *which;
    site memory;
    stage_domain domain;
    const void *args;
    const stage_taps *taps;
    int tasks;
} stage_job;

// lines[i] holds the values at distance i, from -radius to radius.
static void filter_lines(const float *const *lines, const stage_taps *taps, float *out, int count)
{
    const int radius = taps->radius;
    for (int x = 0; x < count; x += BLOCK) {
        vf sums[BLOCK / LANES];
        UNROLL
        for (int k = 0; k < BLOCK / LANES; k++)
            sums[k] = taps->at[0] * vf_load(lines[0] + x + k * LANES);
        for (int i = 1; i <= radius; i++) {
            const float *before = lines[-i] + x, *after = lines[i] + x;
            UNROLL
            for (int k = 0; k < BLOCK / LANES; k++)
                sums[k] += taps->at[i] * (vf_load(before + k * LANES) + vf_load(after + k * LANES));
        }
        UNROLL
        for (int k = 0; k < BLOCK / LANES; k++)
            vf_store(out + x + k * LANES, sums[k]);
    }
}

// Filters columns [left, right) of rows [top, bottom). Lines start HALO before `left`.
static void filter_tile(const stage_job *job, site at, int left, int right, int top, int bottom)
{
    _Alignas(64) float scratch[SCRATCH_SIZE];
    const int radius = job->taps->radius, length = 2 * radius + 1, planes = job->which->planes;
    const int width = job->domain.width, height = job->domain.height;
    const int line_size = ROUND_UP(right - left, BLOCK) + 2 * HALO, row_size = planes * line_size;
    float *filtered = scratch + length * row_size, *half_done = filtered + row_size;
    memset(scratch, 0, sizeof(float) * (size_t)(length * row_size));

    const float *columns[2 * HALO + 1], *rows[2 * HALO + 1];
    for (int i = -radius; i <= radius; i++)
        columns[HALO + i] = half_done + HALO + i;

    for (int y = top, next = MAX_OF(top - radius, 0); y < bottom; y++) {
        for (; next <= MIN_OF(y + radius, height - 1); next++) {
            at.x = MAX_OF(left - HALO, 0), at.y = next;
            job->which->fill(job->args, at, MIN_OF(right + radius, width),
                             scratch + next % length * row_size + HALO + at.x - left, line_size);
        }
        for (int i = -radius, slot = MAX_OF(y - radius, 0) % length; i <= radius; i++) {
            rows[HALO + i] = scratch + slot * row_size;
            if (y + i >= 0 && y + i < height - 1)
                slot = slot + 1 == length ? 0 : slot + 1;
        }

        for (int p = 0; p < planes; p++) {
            filter_lines(rows + HALO, job->taps, half_done, line_size);
            for (int i = -radius; i <= radius; i++)
                rows[HALO + i] += line_size;
            for (int x = left - radius; x < 0; x++)
                half_done[HALO + x - left] = half_done[HALO - left];
            for (int x = width; x < right + radius; x++)
                half_done[HALO + x - left] = half_done[HALO + width - 1 - left];
            filter_lines(columns + HALO, job->taps, filtered + p * line_size, right - left);
        }
        at.x = left, at.y = y;
        job->which->drain(job->args, at, right, filtered, line_size);
    }
}

static void run_band(const stage_job *job, int layer, int top, int bottom)
{
    site at = job->memory;
    at.layer = layer;
    const int width = job->domain.width;
    if (!job->taps) {
        for (at.y = top; at.y < bottom; at.y++)
            job->which->row(job->args, at, width);
        return;
    }
    const int lines = (2 * job->taps->radius + 2) * job->which->planes + 1;
    const int widest = (SCRATCH_SIZE / lines - 2 * HALO) / BLOCK * BLOCK;
    const int tile = ROUND_UP(CEIL_DIV(width, CEIL_DIV(width, widest)), BLOCK);
    for (int left = 0; left < width; left += tile)
        filter_tile(job, at, left, MIN_OF(left + tile, width), top, bottom);
}

static void run_task(void *context, int task)
{
    const stage_job *job = context;
    const int height = job->domain.height, rows = height * job->domain.layers;
    const int end = (int)fov_part_start(rows, job->tasks, task + 1);
    for (int row = (int)fov_part_start(rows, job->tasks, task); row < end;) {
        const int top = row % height, bottom = MIN_OF(height, top + end - row);
        run_band(job, row / height, top, bottom);
        row += bottom - top;
    }
}

void ISA_SYMBOL(fov_stage_run_cpu)(const stage *which, site memory, stage_domain domain,
                                   const void *args, const stage_taps *taps)
{
    const int rows = domain.height * domain.layers, threads = fov_cpu_threads();
    const int64_t bytes = which->kind == STAGE_ITEM ? BYTES_PER_ITEM : BYTES_PER_ELEMENT;
    int tasks = MIN_OF(rows, fov_parallel_tasks(bytes * domain.width * rows));
    if (taps) {
        const int tall_bands = rows / (ROWS_PER_TAP * (2 * taps->radius + 1));
        tasks = MIN_OF(tasks, MAX_OF(threads, tall_bands / threads * threads));
    }
    stage_job job = {which, memory, domain, args, taps, tasks};
    fov_parallel_for(tasks, run_task, &job);
}
