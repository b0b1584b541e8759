// Threads take bands of rows, and run the stages down each strip of a band in turn.
#include "ops/filter/filter_cpu.h"

#include "core/threads.h"
#include "ops/task_memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROWS_AHEAD = 2,
    SHORTEST_LINE = 768,  // In bytes, as is the next.
    LONG_LINE = 4096,
};

// A stage's latest lines. Each pointer stands twice, so that those from any newest on are adjacent.
typedef struct line_ring {
    uint8_t *memory;
    int64_t pitch;
    const uint8_t **lines;
    int newest;
} line_ring;

typedef struct filter_task {
    line_ring rings[MAX_STAGES];
    const uint8_t **tap_lines;
    uint8_t *padded, *finished;
} filter_task;

// Where a strip lies.
typedef struct strip {
    int index, top, rows, x, pixels;
    int64_t elements;
} strip;

// What a stage makes of each of its lines.
static int64_t count_of(const filter_stage *stage, const strip *at)
{
    return (at->elements + stage->reach + BLOCK - 1) & -BLOCK;
}

// Gives the bytes that a task needs. Without memory, it only counts them.
static int64_t lay_out(const filter_job *job, uint8_t *memory, filter_task *task)
{
    const filter_plan *plan = job->plan;
    const int64_t count = ROUND_UP((int64_t)job->strip * plan->src->channels, BLOCK);
    const int64_t halo = (int64_t)plan_width(plan) * plan->src->channels;
    int64_t used = 0;
    for (int i = 0; i < job->stages.count; i++) {
        const filter_stage *stage = &job->stages.of[i];
        line_ring *ring = &task->rings[i];
        const int64_t elements = count + MAX_OF(stage->beyond, i ? 0 : ROUND_UP(halo, BLOCK));
        // An odd number of cache lines keeps a ring's lines from meeting in one set of the cache.
        ring->pitch = elements * stage->planes * depth_bytes(stage->depth) | LINE_BYTES;
        ring->memory = take_memory(memory, &used, ring->pitch * stage->kept);
        ring->lines = take_memory(memory, &used, 2 * (int64_t)sizeof(void *) * stage->kept);
        ring->newest = 0;
    }
    task->tap_lines = take_memory(memory, &used, (int64_t)sizeof(void *) * job->stages.tap_count);
    task->padded = take_memory(memory, &used,
                               task->rings[0].pitch / depth_bytes(job->stages.of[0].depth) *
                                   depth_bytes(plan->src->depth));
    task->finished = take_memory(memory, &used, count * depth_bytes(plan->dst->depth));
    return used;
}

// Drops the oldest line, and gives its memory.
static uint8_t *advance(line_ring *ring, int kept)
{
    ring->newest = ring->newest ? ring->newest - 1 : kept - 1;
    return ring->memory + ring->newest * ring->pitch;
}

static void keep(line_ring *ring, int kept, const uint8_t *line)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): lay_out gave each stage lines.
    ring->lines[ring->newest] = ring->lines[ring->newest + kept] = line;
}

static void read_source(const filter_job *job, filter_task *task, const strip *at, int y)
{
    const filter_plan *plan = job->plan;
    const fov_image *src = plan->src;
    const filter_stage *stage = &job->stages.of[0];
    const int x = at->x - plan->anchor_x, pixels = at->pixels + plan_width(plan) - 1;
    const int64_t count = ROUND_UP(at->elements, BLOCK) + stage->beyond,
                  pixel = fov_pixel_bytes(src);

    uint8_t *line = advance(&task->rings[0], stage->kept);
    const uint8_t *from = bordered_row_of(&job->source, at->index, y);
    if (from && x >= 0 && count <= (int64_t)(src->width - x) * src->channels) {
        from += x * pixel;
    } else {
        uint8_t *padded = src->depth == stage->depth ? line : task->padded;
        job->lines->pad(&job->source, from, x, pixels, padded);
        from = padded;
    }
    if (src->depth != stage->depth) {
        convert_source(job, line, from, count_of(stage, at));
        from = line;
    }
    keep(&task->rings[0], stage->kept, from);
}

// Where the strip is in row y, if there is one.
static const uint8_t *place_to_fetch(const fov_image *image, const strip *at, int y)
{
    return y >= 0 && y < image->height
               ? fov_row(image, at->index, y) + at->x * fov_pixel_bytes(image)
               : NULL;
}

static void run_stage(const filter_job *job, filter_task *task, int number, const strip *at,
                      int line, uint8_t *out)
{
    const filter_stage *stage = &job->stages.of[number];
    const stage_tap *taps = job->stages.taps + stage->first_tap;
    line_taps all = stage->taps;
    if (line < stage->runs_over)
        all.count = line ? 2 : 1;
    all.lines = task->tap_lines;
    for (int i = 0; i < all.count; i++) {
        const line_ring *ring = &task->rings[taps[i].stage];
        all.lines[i] = ring->lines[ring->newest + taps[i].age] + taps[i].offset;
    }
    const filter_plan *plan = job->plan;
    const int y = at->top + line, later = y - plan->anchor_y + stage->lag + ROWS_AHEAD;
    const bool writes = number == job->stages.count - 1 && !job->streams;
    aim_ahead(plan, number == 1 ? place_to_fetch(plan->src, at, later) : NULL,
              writes ? place_to_fetch(plan->dst, at, y + 1) : NULL, &all);
    stage->loop(out, &all, count_of(stage, at));
}

static void write_result(const filter_job *job, filter_task *task, const strip *at, int line)
{
    const filter_plan *plan = job->plan;
    const fov_image *dst = plan->dst;
    const int last = job->stages.count - 1;
    uint8_t *to = fov_row(dst, at->index, at->top + line) + at->x * fov_pixel_bytes(dst);
    uint8_t *out = job->streams || at->elements % BLOCK ? task->finished : to;

    const bool finishes = job->stages.must_finish;
    uint8_t *numbers = finishes ? task->rings[last].memory : out;
    run_stage(job, task, last, at, line, numbers);
    if (finishes)
        job->loops->finish(out, numbers, plan, ROUND_UP(at->elements, BLOCK));
    job->lines->put(dst, job->streams, to, out, at->pixels * fov_pixel_bytes(dst));
}

static void run_strip(const filter_job *job, filter_task *task, const strip *at)
{
    const int last = job->stages.count - 1, lag = job->stages.of[last].lag;
    for (int read = 0; read < at->rows + lag; read++) {
        read_source(job, task, at, at->top + read - job->plan->anchor_y);
        for (int i = 1; i < last && read >= job->stages.of[i].lag; i++) {
            const filter_stage *stage = &job->stages.of[i];
            uint8_t *line = advance(&task->rings[i], stage->kept);
            run_stage(job, task, i, at, read - stage->lag, line);
            keep(&task->rings[i], stage->kept, line);
        }
        if (read >= lag)
            write_result(job, task, at, read - lag);
    }
}

static void run_task(void *context, int number)
{
    const filter_job *job = context;
    const fov_image *src = job->plan->src;
    filter_task task = {0};
    uint8_t *memory = job->memory + number * job->task_bytes;
    lay_out(job, memory, &task);
    // Loops run on past a line's end, where stray subnormals would slow them.
    for (int i = 0; i < job->stages.count; i++)
        if (i == 0 || job->stages.of[i].reach)
            memset(task.rings[i].memory, 0, (size_t)(task.rings[i].pitch * job->stages.of[i].kept));
    memset(task.padded, 0, (size_t)(task.finished - task.padded));

    const int64_t all_rows = (int64_t)src->height * src->batch;
    const int64_t end = fov_part_start(all_rows, job->tasks, number + 1);
    for (int64_t row = fov_part_start(all_rows, job->tasks, number); row < end;) {
        const int top = (int)(row % src->height), rows = (int)MIN_OF(src->height - top, end - row);
        for (int x = 0; x < src->width; x += job->strip) {
            strip at = {(int)(row / src->height), top, rows, x, MIN_OF(job->strip, src->width - x)};
            at.elements = (int64_t)at.pixels * src->channels;
            run_strip(job, &task, &at);
        }
        row += rows;
    }
    job->moves->fence();
}

// Strips are equal, whole blocks, and as wide as lets their lines stay in the nearest cache.
static int choose_strip(const filter_job *job)
{
    const fov_image *src = job->plan->src;
    int64_t element_bytes =
        depth_bytes(job->plan->dst->depth) + ROWS_AHEAD * depth_bytes(src->depth);
    for (const filter_stage *stage = job->stages.of; stage < job->stages.of + job->stages.count;
         stage++)
        element_bytes += depth_bytes(stage->depth) * stage->kept * stage->planes;
    // Narrow numbers take more arithmetic for each byte, which hides the wait for the next cache.
    const int64_t size = depth_bytes(job->plan->number);
    const int64_t in_cache = (size > 2 ? 1 : 4) * BYTES_IN_CACHE / element_bytes;
    // Where they cannot fit, long lines at least spread the cost of setting up their taps.
    const int64_t fitting =
        (in_cache * size < SHORTEST_LINE ? LONG_LINE / size : in_cache) / src->channels;
    const int64_t wanted = MAX_OF(fitting, 4 * plan_width(job->plan));
    const int64_t strips = MAX_OF((src->width + wanted / 2) / wanted, 1);
    const int grain = BLOCK / ((src->channels | BLOCK) & -(src->channels | BLOCK));
    return (int)MIN_OF(ROUND_UP(CEIL_DIV(src->width, strips), grain), src->width);
}

// Each band reads its window's height again, so there are fewer where that is large.
static int count_tasks(const filter_job *job)
{
    const fov_image *src = job->plan->src;
    const int64_t numbers =
        fov_image_bytes(src) / depth_bytes(src->depth) * depth_bytes(job->plan->number);
    const int64_t rows = (int64_t)src->height * src->batch, threads = fov_cpu_threads();
    const int64_t worthwhile = fov_parallel_tasks(numbers * (job->stages.tap_count + 4) / 4 +
                                                  rows * job->stages.count * BYTES_A_START);
    const int64_t bands = MAX_OF(rows / plan_height(job->plan) / 16 / threads, 1) * threads;
    return (int)MIN_OF(MIN_OF(worthwhile, bands), rows);
}

fov_status fov_filter_cpu(const filter_plan *plan)
{
    const fov_image *src = plan->src;
    double constant[FOV_MAX_CHANNELS];
    if (plan->border == FOV_BORDER_CONSTANT)
        fov_border_elements(plan->border_value, src->depth, src->channels, src->channels, constant);
    filter_job job = {plan,
                      ISA_PICK(fov_filter_loops),
                      ISA_PICK(fov_moving_loops),
                      ISA_PICK(fov_line_moves),
                      .source = {src, plan->border, plan->border, constant},
                      .streams = fov_streaming_pays(plan->dst, fov_image_bytes(src) +
                                                                   fov_image_bytes(plan->dst))};
    TRY(fov_plan_stages(plan, job.loops, &job.stages));
    job.strip = choose_strip(&job);
    job.tasks = count_tasks(&job);
    const bool is_narrow = fov_filter_is_narrow(&job);
    job.task_bytes =
        is_narrow ? fov_narrow_task_bytes(&job) : lay_out(&job, NULL, &(filter_task){0});
    const fov_status status = task_memory(job.tasks, &job.task_bytes, &job.memory);
    if (status == FOV_OK)
        fov_parallel_for(job.tasks, is_narrow ? fov_run_narrow_task : run_task, &job);
    free(job.memory);
    free(job.stages.taps);
    return status;
}
