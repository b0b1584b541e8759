// The CPU's schedule. Each task makes a band of output rows. It sums across each input row that the
// band needs once, into a ring of as many rows as there are taps, and sums down from that ring.
#include "core/threads.h"
#include "ops/resize/down_cpu.h"
#include "ops/resize/halve_cpu.h"

#include <stdlib.h>

enum {
    WIDEST_VECTOR = PIECE_GROUP * PIECE_BYTES
};

typedef struct resize_job {
    const resize_plan *plan;
    fov_bytes x_table, y_table;
    row_pieces pieces;  // If uses_pieces.
    int tasks;
    atomic_bool out_of_memory;
} resize_job;

// One task's memory: a single block, which starts at `ring`.
typedef struct workspace {
    uint8_t *ring, *zeros, *copy;
    size_t ring_stride;
    int64_t *held;  // Which input row each of the ring's has, counted from 1 through the batch.
    row_sources sources;
} workspace;

static bool sums_doubles(const resize_plan *plan)
{
    return plan->method == METHOD_FLOAT && plan->src->depth == FOV_F64;
}

static bool uses_pieces(const resize_plan *plan)
{
    return PICKS_ARE_FAST && !sums_doubles(plan);
}

static int64_t sum_bytes(const resize_plan *plan)
{
    if (plan->method == METHOD_PICK || sums_doubles(plan))
        return depth_bytes(plan->src->depth);
    return plan->method == METHOD_LINEAR ? sizeof(int16_t) : sizeof(int32_t);
}

// Room for a loop's last few vectors to start anywhere in that many bytes.
static size_t padded(int64_t bytes)
{
    return (size_t)ROUND_UP(bytes + 4 * WIDEST_VECTOR, WIDEST_VECTOR);
}

static bool create_workspace(const resize_job *job, workspace *space)
{
    const resize_plan *plan = job->plan;
    const row_pieces *pieces = &job->pieces;
    const size_t taps = (size_t)plan->y.taps;
    const size_t stride = padded(plan->dst->width * plan->dst->channels * sum_bytes(plan));
    const size_t left = padded(pieces->left_pixels * pieces->pixel_bytes);
    const size_t rest = padded(pieces->row_bytes + pieces->right_pixels * pieces->pixel_bytes);
    const size_t list = padded(plan->y.taps * (int64_t)sizeof(int64_t));
    const size_t bytes = (taps + 1) * stride + left + rest + 3 * list;
    uint8_t *block = aligned_alloc(WIDEST_VECTOR, bytes);
    if (!block)
        return false;
    memset(block, 0, bytes);

    uint8_t *zeros = block + taps * stride, *copy = zeros + stride + left, *lists = copy + rest;
    *space = (workspace){block,
                         zeros,
                         copy,
                         stride,
                         (int64_t *)lists,
                         .sources = {(const void **)(lists + list), (float *)(lists + 2 * list)}};
    return true;
}

// The sums across input row y, from the ring if it has them.
static const void *sums_of_row(const resize_job *job, workspace *space, int index, int y)
{
    const resize_plan *plan = job->plan;
    const int slot = y % plan->y.taps;
    const int64_t number = (int64_t)index * plan->src->height + y + 1;
    uint8_t *sums = space->ring + (size_t)slot * space->ring_stride;
    if (space->held[slot] == number)
        return sums;

    space->held[slot] = number;
    const uint8_t *row = fov_row(plan->src, index, y);
    if (uses_pieces(plan))
        sum_across(plan, &job->pieces, row, space->copy, sums);
    else
        sum_across_plainly(plan, &job->x_table, row, sums);
    return sums;
}

static void make_row(const resize_job *job, workspace *space, int index, int y)
{
    const resize_plan *plan = job->plan;
    const int taps = plan->y.taps, first = axis_firsts(&job->y_table)[y];
    const float *weights = axis_weights(&plan->y, &job->y_table, y);
    const bool upwards = ADDS_UPWARDS(plan->src->depth, plan->y.filter == FILTER_LANCZOS4);
    for (int tap = 0; tap < taps; tap++) {
        const int turn = upwards ? taps - 1 - tap : tap;
        const int input = clamp_index(first + tap, plan->src->height);
        space->sources.weights[turn] = weights[tap];
        space->sources.rows[turn] =
            weights[tap] != 0 ? sums_of_row(job, space, index, input) : space->zeros;
    }
    space->sources.y = y;
    sum_down(plan, space->sources, fov_row(plan->dst, index, y));
}

// Bands are counted in rows through the batch.
static int64_t band_start(const resize_job *job, int task)
{
    return fov_part_start((int64_t)job->plan->dst->height * job->plan->dst->batch, job->tasks,
                          task);
}

static void make_band(void *context, int task)
{
    resize_job *job = context;
    workspace space;
    if (!create_workspace(job, &space)) {
        job->out_of_memory = true;
        return;
    }
    const int64_t height = job->plan->dst->height, end = band_start(job, task + 1);
    for (int64_t row = band_start(job, task); row < end; row++)
        make_row(job, &space, (int)(row / height), (int)(row % height));
    free(space.ring);
}

static void halve_band(void *context, int task)
{
    const resize_job *job = context;
    const int64_t height = job->plan->dst->height, end = band_start(job, task + 1);
    for (int64_t row = band_start(job, task); row < end; row++)
        halve_row(job->plan, (int)(row / height), (int)(row % height));
}

// A band starts with an empty ring, so it should be several rings high.
static int count_tasks(const resize_plan *plan)
{
    const int64_t inputs = (int64_t)plan->src->height * plan->src->batch;
    const int64_t outputs = (int64_t)plan->dst->height * plan->dst->batch;
    const int64_t bands = MAX_OF(inputs / (4 * plan->y.taps), fov_cpu_threads());
    const int worthwhile =
        fov_parallel_tasks(fov_image_bytes(plan->src) + fov_image_bytes(plan->dst));
    return (int)MIN_OF(worthwhile, MIN_OF(bands, outputs));
}

static fov_status run(resize_job *job)
{
    const resize_plan *plan = job->plan;
    if (plan->x.filter == FILTER_HALVE) {
        fov_parallel_for(job->tasks, halve_band, job);
        return FOV_OK;
    }
    TRY(fov_axis_table(&plan->x, &job->x_table));
    TRY(fov_axis_table(&plan->y, &job->y_table));
    if (uses_pieces(plan))
        TRY(fov_pieces_plan(plan, &job->x_table, &job->pieces));
    fov_parallel_for(job->tasks, make_band, job);
    return job->out_of_memory ? FAIL(FOV_ERR_MEMORY, "out of memory for resize's rows") : FOV_OK;
}

fov_status ISA_SYMBOL(fov_resize_cpu)(const resize_plan *plan)
{
    resize_job job = {plan, .tasks = count_tasks(plan)};
    const fov_status status = run(&job);
    fov_pieces_free(&job.pieces);
    free(job.x_table.data);
    free(job.y_table.data);
    return status;
}
