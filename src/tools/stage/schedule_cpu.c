// Stages on the CPU. Threads take bands of rows. A filter goes down its band in tiles, keeping the
// rows that it needs in a ring that stays in cache, so each plane crosses the memory bus once.
#include "core/threads.h"
#include "tools/stage/filters_cpu.h"
#include "tools/stage/stage.h"

enum {
    HALO = STAGE_MAX_RADIUS,  // Also a whole number of vectors.
    SCRATCH_SIZE = 24 << 10,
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

// Columns [left, right) of a band. Its lines start HALO before `left`.
typedef struct tile {
    int left, right, line_size;
    int ring_rows;
    float *ring;       // Rows as the stage gave them, each a line for every plane.
    float *half_done;  // STRIP lines for every plane.
    float *filtered;   // A line for every plane.
} tile;

static int lines_needed(const stage_job *job)
{
    return (2 * job->taps->radius + 2 * STRIP + 1) * job->which->planes;
}

static float *line_in_ring(const stage_job *job, const tile *t, int y, int p)
{
    return t->ring + (y % t->ring_rows * job->which->planes + p) * t->line_size;
}

static void fill_row(const stage_job *job, const tile *t, site at)
{
    const int radius = job->taps->radius, width = job->domain.width, shift = HALO - t->left;
    at.x = MAX_OF(t->left - HALO, 0);
    float *line = line_in_ring(job, t, at.y, 0);
    job->which->fill(job->args, at, MIN_OF(t->right + radius, width), line + (shift + at.x),
                     t->line_size);
    for (int p = 0; p < job->which->planes; p++, line += t->line_size) {
        for (int x = t->left - radius; x < 0; x++)
            line[shift + x] = line[shift];
        for (int x = width; x < t->right + radius; x++)
            line[shift + x] = line[shift + width - 1];
    }
}

static void filter_strip(const stage_job *job, const tile *t, site at, int rows)
{
    const int radius = job->taps->radius, planes = job->which->planes;
    for (int p = 0; p < planes; p++) {
        const float *lines[2 * HALO + STRIP];
        for (int i = 0; i < 2 * radius + STRIP; i++)
            lines[i] = line_in_ring(
                job, t, MIN_OF(MAX_OF(at.y - radius + i, 0), job->domain.height - 1), p);
        filter_down(job->taps, lines, t->half_done + p * STRIP * t->line_size, t->line_size,
                    t->line_size);
    }
    at.x = t->left;
    for (int row = 0; row < rows; row++, at.y++) {
        for (int p = 0; p < planes; p++) {
            float *out = t->filtered + p * t->line_size;
            filter_across(job->taps, t->half_done + (p * STRIP + row) * t->line_size + HALO, out,
                          t->right - t->left, out);
        }
        job->which->drain(job->args, at, t->right, t->filtered, t->line_size);
    }
}

static void filter_tile(const stage_job *job, site at, int left, int right, int top, int bottom)
{
    _Alignas(64) float scratch[SCRATCH_SIZE];
    const int radius = job->taps->radius, planes = job->which->planes;
    tile t = {left, right, ROUND_UP(right - left, HALO) + 2 * HALO, 2 * radius + STRIP, scratch};
    t.half_done = t.ring + t.ring_rows * planes * t.line_size;
    t.filtered = t.half_done + STRIP * planes * t.line_size;
    // The lines' unused ends are filtered too, and a stray subnormal there would be slow.
    memset(t.ring, 0, sizeof(float) * (size_t)(t.half_done - t.ring));

    site next = at;
    next.y = MAX_OF(top - radius, 0);
    for (at.y = top; at.y < bottom; at.y += STRIP) {
        const int rows = MIN_OF(STRIP, bottom - at.y);
        for (; next.y < MIN_OF(at.y + rows + radius, job->domain.height); next.y++)
            fill_row(job, &t, next);
        filter_strip(job, &t, at, rows);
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
    const int widest = (SCRATCH_SIZE / lines_needed(job) / HALO - 2) * HALO;
    const int step = ROUND_UP(CEIL_DIV(width, CEIL_DIV(width, widest)), HALO);
    for (int left = 0; left < width; left += step)
        filter_tile(job, at, left, MIN_OF(left + step, width), top, bottom);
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
    if (which->kind == STAGE_ITEM && domain.width == 1)
        tasks = rows;  // The caller has cut its own bands.
    if (taps) {
        const int tall_bands = rows / (ROWS_PER_TAP * (2 * taps->radius + 1));
        tasks = MIN_OF(tasks, MAX_OF(threads, tall_bands / threads * threads));
    }
    stage_job job = {which, memory, domain, args, taps, tasks};
    fov_parallel_for(tasks, run_task, &job);
}
