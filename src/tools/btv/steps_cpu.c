// BTV-L1's public steps on the CPU, a row at a time.
#include "core/threads.h"
#include "tools/btv/signs.h"
#include "tools/btv/steps.h"

typedef struct step_job {
    const btv_step *step;
    const fov_image *a, *b, *dst;
    int tasks;
} step_job;

typedef struct step_row {
    const float *a, *b;
    float *dst;
    int y;
} step_row;

INLINE void do_lanes(int kind, const btv_step *step, step_row row, int x, int count)
{
    vf value;
    if (kind == STEP_POSITIONS)
        value = position_after(load_lanes(row.a + x, count), step->scale, x, row.y);
    else if (kind == STEP_SIGN)
        value = sign_of_difference(load_lanes(row.a + x, count), load_lanes(row.b + x, count));
    else
        value = btv_gradient(&step->prior, (neighbourhood){row.a + x, step->channels,
                                                           step->a.row_stride / 4, count});
    memcpy(row.dst + x, &value, sizeof(float) * (size_t)count);
}

INLINE void do_row(int kind, const btv_step *step, step_row row)
{
    int x = 0;
    for (; x + LANES <= step->length; x += LANES)
        do_lanes(kind, step, row, x, LANES);
    if (x < step->length)
        do_lanes(kind, step, row, x, step->length - x);
}

static void gradient_row(const btv_step *step, step_row row)
{
    const int reach = step->prior.reach, margin = reach * step->channels;
    const int end = step->length - margin;
    if (row.y < reach || row.y >= step->height - reach || end <= margin) {
        memset(row.dst, 0, sizeof(float) * (size_t)step->length);
        return;
    }
    memset(row.dst, 0, sizeof(float) * (size_t)margin);
    memset(row.dst + end, 0, sizeof(float) * (size_t)margin);
    if (end - margin < LANES) {
        do_lanes(STEP_GRADIENT, step, row, margin, end - margin);
        return;
    }
    // It is never in place, so the last vector may go over some elements again.
    for (int x = margin; x < end; x += LANES)
        do_lanes(STEP_GRADIENT, step, row, MIN_OF(x, end - LANES), LANES);
}

INLINE void spread_pixels(const btv_step *step, step_row row, int channels)
{
    for (int x = 0; x < step->length; x += channels * step->scale, row.a += channels)
        memcpy(row.dst + x, row.a, sizeof(float) * (size_t)channels);
}

static void zeros_row(const btv_step *step, step_row row)
{
    memset(row.dst, 0, sizeof(float) * (size_t)step->length);
    if (row.y % step->scale)
        return;
    switch (step->channels) {
    case 1: spread_pixels(step, row, 1); break;
    case 3: spread_pixels(step, row, 3); break;
    case 4: spread_pixels(step, row, 4); break;
    default: spread_pixels(step, row, step->channels);
    }
}

static void run_task(void *context, int task)
{
    const step_job *job = context;
    const btv_step step = *job->step;
    const int64_t rows = (int64_t)step.height * step.batch;
    const int64_t end = fov_part_start(rows, job->tasks, task + 1);
    for (int64_t i = fov_part_start(rows, job->tasks, task); i < end; i++) {
        const int64_t index = i / step.height, y = i % step.height;
        const int64_t from = step.kind == STEP_ZEROS ? y / step.scale : y;
        const step_row row = {(const float *)fov_row(job->a, index, from),
                              (const float *)fov_row(job->b, index, from),
                              (float *)fov_row(job->dst, index, y), (int)y};
        switch (step.kind) {
        case STEP_POSITIONS: do_row(STEP_POSITIONS, &step, row); break;
        case STEP_SIGN: do_row(STEP_SIGN, &step, row); break;
        case STEP_ZEROS: zeros_row(&step, row); break;
        default: gradient_row(&step, row);
        }
    }
}

void ISA_SYMBOL(fov_btv_step_cpu)(const btv_step *step, const fov_image *a, const fov_image *b,
                                  const fov_image *dst)
{
    const int work = 2 + step->prior.reach * step->prior.reach;
    step_job job = {step, a, b, dst, fov_parallel_tasks(work * fov_image_bytes(dst))};
    fov_parallel_for(job.tasks, run_task, &job);
}
