// Threads take bands of rows. Sums are made at every element of a line, which vectorises whatever
// the channels, and pixels are dropped or woven in a step of their own.
#include "core/threads.h"
#include "ops/pyramid/pyramid.h"
#include "simd/simd.h"

#include <stdlib.h>

enum {
    RING_LINES = 5,
    LINES = RING_LINES + 3,
    SPARE_PIXELS = 8,
};

typedef struct pyramid_task {
    const pyramid_plan *plan;
    int index;
    bool streams;
    uint8_t *ring[RING_LINES], *spare[LINES - RING_LINES];
} pyramid_task;

// Makes some rows of the smaller image's, or what they become.
typedef void band_fn(const pyramid_task *task, int top, int end);

typedef struct pyramid_job {
    const pyramid_plan *plan;
    band_fn *band;
    int height, tasks;
    bool streams;
    int64_t task_bytes;
    uint8_t *memory;
} pyramid_job;

#define FOR_LINE(i, count) NO_DEPENDENCE for (int64_t i = 0, end_ = (count); i < end_; i++)

// Copies `moved` bytes of each pixel, which may be more than it has: the next one covers them.
INLINE void move_pixels(uint8_t *restrict out, const uint8_t *a, const uint8_t *b, int64_t count,
                        int64_t pixel, size_t moved)
{
    for (int64_t i = 0; !b && i < count; i++)
        memcpy(out + i * pixel, a + 2 * i * pixel, moved);
    for (int64_t i = 0; b && i < count; i++) {
        memcpy(out + 2 * i * pixel, a + i * pixel, moved);
        memcpy(out + (2 * i + 1) * pixel, b + i * pixel, moved);
    }
}

// Takes the pixels of a and b in turn, or without b every other one of a. May run 4 bytes over.
static void rearrange(void *out, const void *a, const void *b, int64_t count, int64_t pixel)
{
    switch (pixel) {
    case 1: move_pixels(out, a, b, count, 1, 1); break;
    case 2: move_pixels(out, a, b, count, 2, 2); break;
    case 3: move_pixels(out, a, b, count, 3, 4); break;
    case 4: move_pixels(out, a, b, count, 4, 4); break;
    case 6: move_pixels(out, a, b, count, 6, 8); break;
    case 8: move_pixels(out, a, b, count, 8, 8); break;
    case 12: move_pixels(out, a, b, count, 12, 16); break;
    case 16: move_pixels(out, a, b, count, 16, 16); break;
    default: move_pixels(out, a, b, count, pixel, (size_t)pixel); break;
    }
}

static void keep_even_pixels(const pyramid_plan *plan, uint8_t *out, const void *full)
{
    const int64_t pixel = fov_pixel_bytes(plan->dst), last = plan->dst->width - 1;
    rearrange(out, full, NULL, last + 1, pixel);
    if (plan->body.ends_early)
        memcpy(out + last * pixel, (const uint8_t *)full + (2 * last - 1) * pixel, (size_t)pixel);
}

static const void *source_row(const pyramid_task *task, int y)
{
    return fov_bordered_row(&task->plan->source, task->index, y);
}

// Where a row of results is made, and the step that puts it in dst.
static void *result_room(const pyramid_task *task, int y)
{
    return task->streams ? task->spare[2] : fov_row(task->plan->dst, task->index, y);
}

static void put_result(const pyramid_task *task, int y, const void *line)
{
    uint8_t *to = fov_row(task->plan->dst, task->index, y);
    if (task->streams)
        stream_line(task->plan->dst, to, line, fov_row_bytes(task->plan->dst));
    else if (line != to)
        memcpy(to, line, (size_t)fov_row_bytes(task->plan->dst));
}

// Gives a line of sums, whose pixel 0 is at `sums`, the borders that its image has.
static void pad_sums(const pyramid_plan *plan, uint8_t *sums, int64_t pixel)
{
    const int width = plan->source.image->width;
    for (int x = -2; x <= 2 * plan->dst->width; x = x == -1 ? width : x + 1)
        memcpy(sums + x * pixel, sums + border_index(x, width, plan->source.before) * pixel,
               (size_t)pixel);
}

#define ACROSS(formula, line, i, n)                                                                \
    formula(line[i], line[i + n], line[i + 2 * n], line[i + 3 * n], line[i + 4 * n])

// Integer sums do not depend on their order, so these go down first, on half of the rows.
#define HALVE_INTEGERS(name, element, number)                                                      \
    static void name(const pyramid_task *task, int top, int end)                                   \
    {                                                                                              \
        const pyramid_plan *plan = task->plan;                                                     \
        const int64_t n = plan->dst->channels, width = plan->dst->width;                           \
        number *line = (number *)task->spare[0] + BLOCK * n - 2 * n, *sums = line + 2 * n;         \
        element *full = (element *)task->spare[1];                                                 \
        for (int y = top; y < end; y++) {                                                          \
            const element *a = source_row(task, 2 * y - 2), *b = source_row(task, 2 * y - 1),      \
                          *c = source_row(task, 2 * y), *d = source_row(task, 2 * y + 1),          \
                          *e = source_row(task, 2 * y + 2);                                        \
            FOR_LINE (i, plan->source.image->width * n)                                            \
                sums[i] = (number)FIVE_TAPS(a[i], b[i], c[i], d[i], e[i]);                         \
            pad_sums(plan, (uint8_t *)sums, n *(int64_t)sizeof *sums);                             \
            FOR_LINE (i, (2 * width - 1) * n)                                                      \
                full[i] =                                                                          \
                    (element)ROUND_INTEGER(number, ACROSS(FIVE_TAPS, line, i, n), DOWN_BITS);      \
            keep_even_pixels(plan, task->spare[2], full);                                          \
            put_result(task, y, task->spare[2]);                                                   \
        }                                                                                          \
    }

#define HALVE_FLOATS(name, number)                                                                 \
    static void name##_across(const pyramid_task *task, int y, uint8_t *out)                       \
    {                                                                                              \
        const pyramid_plan *plan = task->plan;                                                     \
        const int64_t n = plan->dst->channels, width = plan->dst->width;                           \
        const number *line = (number *)task->spare[0];                                             \
        number *full = (number *)task->spare[1];                                                   \
        const int body = 2 * plan->body.across_end - 1, rest = 2 * (int)width - 1 - body;          \
        const number *row = source_row(task, y);                                                   \
        FOR_LINE (i, (body - 2) * n)                                                               \
            full[2 * n + i] = ACROSS(FIVE_ACROSS_IN_BODY, row, i, n);                              \
        fov_pad_line(&plan->source, (const uint8_t *)row, -2, 5, task->spare[0]);                  \
        FOR_LINE (i, n)                                                                            \
            full[i] = ACROSS(FIVE_TAPS, line, i, n);                                               \
        fov_pad_line(&plan->source, (const uint8_t *)row, body - 2, rest + 4, task->spare[0]);     \
        FOR_LINE (i, rest * n)                                                                     \
            full[body * n + i] = ACROSS(FIVE_TAPS, line, i, n);                                    \
        keep_even_pixels(plan, out, full);                                                         \
    }                                                                                              \
                                                                                                   \
    static void name(const pyramid_task *task, int top, int end)                                   \
    {                                                                                              \
        const int64_t body = task->plan->body.down_end;                                            \
        const int64_t count = (int64_t)task->plan->dst->width * task->plan->dst->channels;         \
        for (int y = top, made = 2 * top; y < end; y++) {                                          \
            for (; made < 2 * y + RING_LINES; made++)                                              \
                name##_across(task, made - 2, task->ring[made % RING_LINES]);                      \
            const number *rows[RING_LINES];                                                        \
            for (int i = 0; i < RING_LINES; i++)                                                   \
                rows[i] = (number *)task->ring[(2 * y + i) % RING_LINES];                          \
            const number *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3], *e = rows[4];     \
            number *out = result_room(task, y);                                                    \
            FOR_LINE (i, body)                                                                     \
                out[i] = SCALE_FLOAT(number, FIVE_DOWN_IN_BODY(a[i], b[i], c[i], d[i], e[i]),      \
                                     DOWN_BITS);                                                   \
            NO_DEPENDENCE                                                                          \
            for (int64_t i = body; i < count; i++)                                                 \
                out[i] = SCALE_FLOAT(number, FIVE_TAPS(a[i], b[i], c[i], d[i], e[i]), DOWN_BITS);  \
            put_result(task, y, out);                                                              \
        }                                                                                          \
    }

#define DOUBLE(name, element, number, FINISH)                                                      \
    static void name##_across(const pyramid_task *task, int y, uint8_t *out)                       \
    {                                                                                              \
        const fov_image *src = task->plan->source.image;                                           \
        const int64_t n = src->channels, last = (src->width - 1) * n;                              \
        const element *a = (element *)task->spare[2], *b = a + n, *c = b + n;                      \
        number *on = (number *)task->spare[0], *between = (number *)task->spare[1];                \
        fov_pad_line(&task->plan->source, source_row(task, y), -1, src->width + 2,                 \
                     task->spare[2]);                                                              \
        FOR_LINE (i, last + n) {                                                                   \
            on[i] = (number)ON_A_PIXEL(a[i], b[i], c[i]);                                          \
            between[i] = (number)BETWEEN_PIXELS(b[i], c[i]);                                       \
        }                                                                                          \
        for (int64_t i = 0; i < n; i++) {                                                          \
            on[last + i] = (number)ON_THE_LAST(a[last + i], b[last + i]);                          \
            on[i] = last ? (number)ON_THE_FIRST(b[i], c[i]) : between[i];                          \
        }                                                                                          \
        rearrange(out, on, between, src->width, n *(int64_t)sizeof *on);                           \
    }                                                                                              \
                                                                                                   \
    static void name(const pyramid_task *task, int top, int end)                                   \
    {                                                                                              \
        const fov_image *dst = task->plan->dst;                                                    \
        const int64_t count = (int64_t)dst->width * dst->channels;                                 \
        for (int y = top, made = top; y < end; y++) {                                              \
            for (; made < y + 3; made++)                                                           \
                name##_across(task, made - 1, task->ring[made % 3]);                               \
            const number *a = (number *)task->ring[y % 3], *b = (number *)task->ring[(y + 1) % 3], \
                         *c = (number *)task->ring[(y + 2) % 3];                                   \
            element *out = result_room(task, 2 * y);                                               \
            FOR_LINE (i, count)                                                                    \
                out[i] = (element)FINISH(number, ON_A_PIXEL(a[i], b[i], c[i]), UP_BITS);           \
            put_result(task, 2 * y, out);                                                          \
            if (2 * y + 1 == dst->height)                                                          \
                break;                                                                             \
            out = result_room(task, 2 * y + 1);                                                    \
            FOR_LINE (i, count)                                                                    \
                out[i] = (element)FINISH(number, BETWEEN_PIXELS(b[i], c[i]), UP_BITS);             \
            put_result(task, 2 * y + 1, out);                                                      \
        }                                                                                          \
    }

HALVE_INTEGERS(halve_u8, uint8_t, uint16_t)
HALVE_INTEGERS(halve_u16, uint16_t, int32_t)
HALVE_INTEGERS(halve_s16, int16_t, int32_t)
HALVE_FLOATS(halve_f32, float)
HALVE_FLOATS(halve_f64, double)
DOUBLE(double_u8, uint8_t, uint16_t, ROUND_INTEGER)
DOUBLE(double_u16, uint16_t, int32_t, ROUND_INTEGER)
DOUBLE(double_s16, int16_t, int32_t, ROUND_INTEGER)
DOUBLE(double_f32, float, float, SCALE_FLOAT)
DOUBLE(double_f64, double, double, SCALE_FLOAT)

static void run_task(void *context, int number)
{
    const pyramid_job *job = context;
    const pyramid_plan *plan = job->plan;
    pyramid_task task = {plan, .streams = job->streams};
    for (int i = 0; i < LINES; i++)
        *(i < RING_LINES ? &task.ring[i] : &task.spare[i - RING_LINES]) =
            job->memory + number * job->task_bytes + i * (job->task_bytes / LINES);

    const int64_t all_rows = (int64_t)job->height * plan->dst->batch;
    const int64_t end = fov_part_start(all_rows, job->tasks, number + 1);
    for (int64_t row = fov_part_start(all_rows, job->tasks, number); row < end;) {
        const int top = (int)(row % job->height), rows = (int)MIN_OF(job->height - top, end - row);
        task.index = (int)(row / job->height);
        job->band(&task, top, top + rows);
        row += rows;
    }
    vi_stream_fence();
}

fov_status ISA_SYMBOL(fov_pyramid_cpu)(const pyramid_plan *plan)
{
    static band_fn *const bands[][2] = {
        [FOV_U8] = {halve_u8, double_u8},    [FOV_U16] = {halve_u16, double_u16},
        [FOV_S16] = {halve_s16, double_s16}, [FOV_F32] = {halve_f32, double_f32},
        [FOV_F64] = {halve_f64, double_f64},
    };
    const fov_image *src = plan->source.image, *dst = plan->dst;
    const int64_t number = depth_bytes(src->depth) * (fov_depth_is_float(src->depth) ? 1 : 2);
    const int64_t pixels = MAX_OF(src->width, dst->width) + BLOCK + SPARE_PIXELS;
    pyramid_job job = {
        plan, bands[src->depth][plan->goes_up], plan->goes_up ? src->height : dst->height,
        .task_bytes = LINES * (ROUND_UP(pixels * src->channels * number, LINE_BYTES) | LINE_BYTES)};
    const int64_t bytes = fov_image_bytes(src) + fov_image_bytes(dst);
    job.streams = fov_streaming_pays(dst, bytes);
    job.tasks = (int)MIN_OF(fov_parallel_tasks(8 * bytes), (int64_t)job.height * dst->batch);
    TRY(fov_task_memory(job.tasks, &job.task_bytes, &job.memory));
    fov_parallel_for(job.tasks, run_task, &job);
    free(job.memory);
    return FOV_OK;
}
