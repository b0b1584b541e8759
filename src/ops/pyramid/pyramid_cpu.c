// Threads take bands of rows. With several channels, sums are made at every element of a line,
// which vectorises, and pixels are dropped or woven in a step of their own.
#include "core/threads.h"
#include "ops/pyramid/pyramid.h"
#include "ops/task_memory.h"
#include "pointwise/loops.h"
#include "simd/byte_pairs.h"
#include "simd/writer.h"
#include "simd/zip.h"

#include <stdlib.h>

enum {
    RING_LINES = 5,
    LINES = RING_LINES + 3,
    SPARE_PIXELS = 2 * LINE_BYTES + 8,
    CHUNK = 256,  // Elements between prefetches.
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

#define MOVES ISA_SYMBOL(fov_line_moves)
#define FOR_LINE(i, count) NO_DEPENDENCE for (int64_t i = 0, end_ = (count); i < end_; i++)

// The same, with `fetch` before each chunk. The compiler vectorises no loop that prefetches.
#define FOR_LINE_FETCHING(i, count, fetch)                                                         \
    for (int64_t first = 0, all_ = (count); first < all_ && (fetch, true); first += CHUNK)         \
    NO_DEPENDENCE for (int64_t i = first, end_ = MIN_OF(first + CHUNK, all_); i < end_; i++)
#define FETCH(row) prefetch_lines((const uint8_t *)((row) + first), CHUNK *(int64_t)sizeof *(row))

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
    return bordered_row_of(&task->plan->source, task->index, y);
}

// Where a row of results is made, and the step that puts it in dst.
static void *result_room(const pyramid_task *task, int y)
{
    return task->streams ? task->spare[2] : fov_row(task->plan->dst, task->index, y);
}

static void put_result(const pyramid_task *task, int y, const void *line)
{
    const fov_image *dst = task->plan->dst;
    uint8_t *to = fov_row(dst, task->index, y);
    MOVES.put(dst, task->streams, to, line, fov_row_bytes(dst));
    if (!task->streams && y + 1 < dst->height)
        prefetch_lines(to + dst->row_stride, MIN_OF(fov_row_bytes(dst), WRITER_STRIP));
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
        number *line = (number *)task->spare[0] + LINE_BYTES * n - 2 * n, *sums = line + 2 * n;    \
        element *full = (element *)task->spare[1];                                                 \
        for (int y = top; y < end; y++) {                                                          \
            const element *a = source_row(task, 2 * y - 2), *b = source_row(task, 2 * y - 1),      \
                          *c = source_row(task, 2 * y), *d = source_row(task, 2 * y + 1),          \
                          *e = source_row(task, 2 * y + 2), *f = source_row(task, 2 * y + 3),      \
                          *g = source_row(task, 2 * y + 4);                                        \
            FOR_LINE_FETCHING (i, plan->source.image->width * n, (FETCH(f), FETCH(g)))             \
                sums[i] = (number)FIVE_TAPS(a[i], b[i], c[i], d[i], e[i]);                         \
            pad_sums(plan, (uint8_t *)sums, n *(int64_t)sizeof *sums);                             \
            FOR_LINE (i, (2 * width - 1) * n)                                                      \
                full[i] =                                                                          \
                    (element)ROUND_INTEGER(number, ACROSS(FIVE_TAPS, line, i, n), DOWN_BITS);      \
            keep_even_pixels(plan, task->spare[2], full);                                          \
            put_result(task, y, task->spare[2]);                                                   \
        }                                                                                          \
    }

INLINE v_u16 halve_across(const uint8_t *from)
{
    return v_u16_dot_bytes(vi_load_bytes(from), vi_set(0x04010401)) +
           v_u16_dot_bytes(vi_load_bytes(from + 2), vi_set(0x04060406)) +
           ((v_u16)vi_load_bytes(from + 4) & 0xff);
}

// Bytes of one channel go across first, a pair at a time. Each result takes two new rows, and
// leaves the sum of the next one's first three, and its own last.
static void halve_grey(const pyramid_task *task, int top, int end)
{
    const pyramid_plan *plan = task->plan;
    const int width = plan->dst->width;
    v_u16 *const begun = (v_u16 *)task->ring[0], *const lasts = (v_u16 *)task->ring[1];
    uint8_t *const upper = task->spare[0], *const lower = task->spare[1],
                   *const out = task->spare[2];
    for (int y = top - 2; y < end; y++) {
        MOVES.pad(&plan->source, source_row(task, 2 * y + 1), -2, 2 * width + 3, upper);
        MOVES.pad(&plan->source, source_row(task, 2 * y + 2), -2, 2 * width + 3, lower);
        const uint8_t *next[] = {source_row(task, 2 * y + 3), source_row(task, 2 * y + 4)};
        for (int64_t x = 0, i = 0; x < width; x += VECTOR_BYTES) {
            prefetch_lines(next[0] + 2 * x, 2 * VECTOR_BYTES);
            prefetch_lines(next[1] + 2 * x, 2 * VECTOR_BYTES);
            v_s16 results[2];
            UNROLL
            for (int half = 0; half < 2; half++, i++) {
                const v_u16 d = halve_across(upper + i * VECTOR_BYTES) * 4;
                const v_u16 e = halve_across(lower + i * VECTOR_BYTES);
                results[half] = (v_s16)ROUND_INTEGER(v_u16, begun[i] + d + e, DOWN_BITS);
                begun[i] = lasts[i] + d + e * 6;
                lasts[i] = e;
            }
            vi_store_bytes(out + x, vi_pack_s16(results[0], results[1]));
        }
        if (y >= top)
            put_result(task, y, out);
    }
}

// The body's `count` sums across, for single floats. There are at least LANES.
static void halve_plane_across(const float *row, const float *next, int64_t count, float *out)
{
    const vi lane = vi_count_from(0),
             in_order = lane / 2 % PIECES * 4 + lane / (LANES / 2) * 2 + lane % 2;
    for (int64_t next_x = 0; next_x < count; next_x += LANES) {
        const int64_t x = MIN_OF(next_x, count - LANES);
        __builtin_prefetch(next + 2 * x);
        __builtin_prefetch(next + 2 * x + LANES);
        vf v[3][2];  // The last taps are read from one element sooner, to end with the row.
        UNROLL
        for (int i = 0; i < 3; i++) {
            const float *from = row + 2 * x + MIN_OF(2 * i, 3);
            vf_unzip((vf)vi_load_once(from), (vf)vi_load_once(from + LANES), v[i]);
        }
        const vf sums = FIVE_ACROSS_IN_BODY(v[0][0], v[0][1], v[1][0], v[1][1], v[2][1]);
        vf_store(out + x, vf_permute(sums, in_order));
    }
}

#define HALVE_FLOATS(name, number)                                                                 \
    static void name##_across(const pyramid_task *task, int y, number *out)                        \
    {                                                                                              \
        const pyramid_plan *plan = task->plan;                                                     \
        const int64_t n = plan->dst->channels, body = plan->body.across_end - 1;                   \
        const int width = plan->source.image->width, last = plan->dst->width - 1;                  \
        const number *row = source_row(task, y), *next = source_row(task, y + 1);                  \
        if (sizeof *out == 4 && n == 1 && body >= LANES) {                                         \
            halve_plane_across((const float *)row, (const float *)next, body, (float *)out + 1);   \
        } else {                                                                                   \
            number *full = (number *)task->spare[1];                                               \
            FOR_LINE_FETCHING (i, (2 * body - 1) * n, FETCH(next))                                 \
                full[i] = ACROSS(FIVE_ACROSS_IN_BODY, row, i, n);                                  \
            rearrange(out + n, full, NULL, body, n * (int64_t)sizeof *out);                        \
        }                                                                                          \
        for (int x = 0; x <= last; x += x ? 1 : plan->body.across_end) {                           \
            const int first = 2 * x - 2 - (x == last && plan->body.ends_early);                    \
            const number *t[5];                                                                    \
            for (int i = 0; i < 5; i++)                                                            \
                t[i] = row + border_index(first + i, width, plan->source.before) * n;              \
            FOR_LINE (i, n)                                                                        \
                out[x * n + i] = FIVE_TAPS(t[0][i], t[1][i], t[2][i], t[3][i], t[4][i]);           \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static void name(const pyramid_task *task, int top, int end)                                   \
    {                                                                                              \
        const int64_t body = task->plan->body.down_end;                                            \
        const int64_t count = (int64_t)task->plan->dst->width * task->plan->dst->channels;         \
        for (int y = top, made = 2 * top; y < end; y++) {                                          \
            for (; made < 2 * y + RING_LINES; made++)                                              \
                name##_across(task, made - 2, (number *)task->ring[made % RING_LINES]);            \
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
        MOVES.pad(&task->plan->source, source_row(task, y), -1, src->width + 2, task->spare[2]);   \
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
    const int64_t pixels = MAX_OF(src->width, dst->width) + SPARE_PIXELS;
    pyramid_job job = {
        plan, bands[src->depth][plan->goes_up], plan->goes_up ? src->height : dst->height,
        .task_bytes = LINES * (ROUND_UP(pixels * src->channels * number, LINE_BYTES) | LINE_BYTES)};
    if (job.band == halve_u8 && src->channels == 1 && !plan->body.ends_early)
        job.band = halve_grey;
    const int64_t bytes = fov_image_bytes(src) + fov_image_bytes(dst);
    job.streams = fov_streaming_pays(dst, bytes);
    job.tasks = (int)MIN_OF(fov_parallel_tasks(8 * bytes), (int64_t)job.height * dst->batch);
    TRY(task_memory(job.tasks, &job.task_bytes, &job.memory));
    fov_parallel_for(job.tasks, run_task, &job);
    free(job.memory);
    return FOV_OK;
}
