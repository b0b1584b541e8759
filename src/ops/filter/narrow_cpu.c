// A narrow image's rows are too short to pay for starting a stage. So several lie end to end, with
// their borders, and each stage takes them as one line. What it makes of the borders is dropped.
// Such rows are also too short to pay for streaming.
#include "core/threads.h"
#include "ops/filter/filter_cpu.h"

#include <string.h>

enum {
    LONGEST_ROW_BYTES = 2 << 10,
    LEAST_HEIGHT = 16,
    ROW_ALIGNMENT = 32,  // In bytes, so that taps above and below are whole vectors apart.
    LEAST_ROWS = 6,
};

// In elements and rows, for every stage alike.
typedef struct group_shape {
    int64_t pitch, room;
    int rows;
} group_shape;

// A stage's memory has the rows that it keeps from the last group, and then this group's.
typedef struct narrow_task {
    uint8_t *rows[MAX_STAGES];
    const uint8_t **tap_lines;
    uint8_t *padded, *finished;
} narrow_task;

bool fov_filter_is_narrow(const filter_job *job)
{
    const fov_image *src = job->plan->src;
    for (int i = 0; i < job->stages.count; i++)
        if (job->stages.of[i].runs_over || job->stages.of[i].planes > 1)
            return false;
    return src->height >= LEAST_HEIGHT && 2 * plan_width(job->plan) <= src->width &&
           2 * plan_height(job->plan) <= src->height &&
           (int64_t)src->width * src->channels * depth_bytes(job->plan->number) <=
               LONGEST_ROW_BYTES;
}

static group_shape shape_of(const filter_job *job)
{
    const filter_plan *plan = job->plan;
    const int64_t elements =
        (int64_t)(plan->src->width + plan_width(plan) - 1) * plan->src->channels;
    const int64_t pitch = ROUND_UP(elements, ROW_ALIGNMENT / depth_bytes(plan->number));
    int64_t row_bytes = pitch * depth_bytes(job->stages.of[0].depth);
    for (int i = 1; i < job->stages.count; i++)
        row_bytes += pitch * depth_bytes(job->stages.of[i].depth);
    const int rows =
        (int)MAX_OF(BYTES_IN_CACHE / 2 / row_bytes, MAX_OF(LEAST_ROWS, plan_height(plan)));
    return (group_shape){pitch, (rows + 1) * pitch + BLOCK, rows};
}

static int64_t kept_bytes(const filter_stage *stage, group_shape shape)
{
    return (stage->kept - 1) * shape.pitch * depth_bytes(stage->depth);
}

// Gives the bytes that a task needs. Without memory, it only counts them.
static int64_t lay_out(const filter_job *job, group_shape shape, uint8_t *memory, narrow_task *task)
{
    int64_t used = 0;
    for (int i = 0; i < job->stages.count; i++) {
        const filter_stage *stage = &job->stages.of[i];
        take_memory(memory, &used, kept_bytes(stage, shape));
        task->rows[i] = take_memory(memory, &used, shape.room * depth_bytes(stage->depth));
    }
    const filter_plan *plan = job->plan;
    const bool converts = plan->src->depth != job->stages.of[0].depth;
    task->tap_lines = take_memory(memory, &used, (int64_t)sizeof(void *) * job->stages.tap_count);
    task->padded = converts ? take_memory(memory, &used, shape.room * depth_bytes(plan->src->depth))
                            : task->rows[0];
    task->finished = job->stages.must_finish
                         ? take_memory(memory, &used, shape.room * depth_bytes(plan->dst->depth))
                         : task->rows[job->stages.count - 1];
    return used;
}

int64_t fov_narrow_task_bytes(const filter_job *job)
{
    return lay_out(job, shape_of(job), NULL, &(narrow_task){0});
}

// Meanwhile it fetches the next group of the source, and this group of dst.
static void run_stages(const filter_job *job, group_shape shape, const narrow_task *task, int rows,
                       const uint8_t *next_src, const uint8_t *dst)
{
    const int64_t count = ROUND_UP(rows * shape.pitch, BLOCK);
    const filter_plan *plan = job->plan;
    const int last = job->stages.count - 1;
    if (task->padded != task->rows[0])
        convert_source(job, task->rows[0], task->padded, count);
    for (int i = 1; i <= last; i++) {
        const filter_stage *stage = &job->stages.of[i];
        line_taps taps = stage->taps;
        taps.lines = task->tap_lines + stage->first_tap;
        aim_ahead(plan, i == 1 ? next_src : NULL, i == last ? dst : NULL, &taps);
        stage->loop(task->rows[i], &taps, count);
    }
    if (job->stages.must_finish)
        job->loops->finish(task->finished, task->rows[last], plan, count);
    for (int i = 0; i < last; i++) {
        const filter_stage *stage = &job->stages.of[i];
        uint8_t *kept = task->rows[i] - kept_bytes(stage, shape);
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): lay_out gave each stage rows.
        memmove(kept, kept + rows * shape.pitch * depth_bytes(stage->depth),
                (size_t)kept_bytes(stage, shape));
    }
}

// Row y, if there is one and those below follow it closely.
static const uint8_t *row_to_fetch(const fov_image *image, int index, int y)
{
    const bool is_close = image->row_stride > 0 && image->row_stride < 2 * fov_row_bytes(image);
    return is_close && y < image->height ? fov_row(image, index, MAX_OF(y, 0)) : NULL;
}

static void run_band(const filter_job *job, group_shape shape, const narrow_task *task, int index,
                     int top, int height)
{
    const filter_plan *plan = job->plan;
    const fov_image *src = plan->src, *dst = plan->dst;
    const int lag = job->stages.of[job->stages.count - 1].lag;
    for (int y = -lag, rows; y < height; y += rows) {  // Of dst, in the band.
        rows = MIN_OF(shape.rows, height - y);
        const int read = top + y + lag - plan->anchor_y;
        job->lines->pad_rows(&job->source, index, read, rows, plan->anchor_x,
                             plan_width(plan) - 1 - plan->anchor_x, task->padded,
                             shape.pitch * depth_bytes(src->depth));
        run_stages(job, shape, task, rows, row_to_fetch(src, index, read + rows),
                   row_to_fetch(dst, index, top + y));
        for (int i = MAX_OF(-y, 0); i < rows; i++)
            job->lines->put(dst, false, fov_row(dst, index, top + y + i),
                            task->finished + i * shape.pitch * depth_bytes(dst->depth),
                            fov_row_bytes(dst));
    }
}

void fov_run_narrow_task(void *context, int number)
{
    const filter_job *job = context;
    const group_shape shape = shape_of(job);
    uint8_t *memory = job->memory + number * job->task_bytes;
    narrow_task task = {0};
    // Loops run on past a row's end, where stray subnormals would slow them.
    memset(memory, 0, (size_t)lay_out(job, shape, memory, &task));
    for (int i = 0; i < job->stages.tap_count; i++) {
        const stage_tap *tap = &job->stages.taps[i];
        task.tap_lines[i] = task.rows[tap->stage] + tap->offset -
                            tap->age * shape.pitch * depth_bytes(job->stages.of[tap->stage].depth);
    }

    const int64_t height = job->plan->src->height, all_rows = height * job->plan->src->batch;
    const int64_t end = fov_part_start(all_rows, job->tasks, number + 1);
    for (int64_t row = fov_part_start(all_rows, job->tasks, number), rows; row < end; row += rows) {
        rows = MIN_OF(height - row % height, end - row);
        run_band(job, shape, &task, (int)(row / height), (int)(row % height), (int)rows);
    }
}
