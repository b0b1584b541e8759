// A row is made of stretches, each of which is a copy, a reversed copy, or a pattern that repeats.
#include "ops/border.h"
#include "ops/layout/reverse_cpu.h"

enum {
    SHORT_ROW = 256  // Bytes. Copies of less than this cost more than doubling their pattern does.
};

typedef struct pad_job {
    reversal reversal;
    const pad_plan *plan;
    int64_t period;  // In pixels, of a border that has one.
    int64_t constant_bytes;
    _Alignas(LINE_BYTES) uint8_t constant[WIDEST_PIXEL];
} pad_job;

// Repeats the `have` bytes at `pattern` in place, as often as fits in `room` or it takes to reach
// `wanted`. Gives how many bytes there then are.
static int64_t extend_pattern(uint8_t *pattern, int64_t have, int64_t wanted, int64_t room)
{
    for (; have < wanted && 2 * have <= room; have *= 2)
        memcpy(pattern + have, pattern, (size_t)have);
    return have;
}

static void write_repeated(line_writer *writer, const uint8_t *pattern, int64_t have, int64_t bytes)
{
    for (; bytes > 0; bytes -= have)
        writer_copy(writer, pattern, MIN_OF(have, bytes));
}

// `edge` is the pixel to replicate, or NULL for the constant.
static void write_flat(const pad_job *job, line_writer *writer, const uint8_t *edge, int64_t count)
{
    const int64_t pixel = job->reversal.pixel, bytes = count * pixel;
    if (!edge) {
        write_repeated(writer, job->constant, job->constant_bytes, bytes);
        return;
    }
    if (bytes <= SHORT_ROW) {
        move_pixels(writer_begin(writer, true), pixel, edge, 0, count, pixel);
        writer_end(writer, bytes);
        return;
    }
    uint8_t pattern[WIDEST_PIXEL];
    const int64_t first = MIN_OF(count, CEIL_DIV(LINE_BYTES, (int)pixel));
    move_pixels(pattern, pixel, edge, 0, first, pixel);
    write_repeated(writer, pattern, extend_pattern(pattern, first * pixel, bytes, WIDEST_PIXEL),
                   bytes);
}

// The first `count` pixels of a row whose border wraps or reflects.
static void write_periodic(const pad_job *job, line_writer *writer, const uint8_t *row,
                           int64_t count)
{
    const int64_t width = job->plan->src->width, pixel = job->reversal.pixel;
    const int64_t skipped = job->plan->border == FOV_BORDER_REFLECT_101;
    int64_t phase = (job->period - job->plan->left % job->period) % job->period;
    while (count > 0) {
        const int64_t stretch = MIN_OF(count, (phase < width ? width : job->period) - phase);
        if (phase < width)
            writer_copy(writer, row + phase * pixel, stretch * pixel);
        else
            write_reversed(&job->reversal, writer,
                           row + (job->period + skipped - phase - stretch) * pixel, stretch * pixel,
                           0);
        count -= stretch;
        phase = phase + stretch < job->period ? phase + stretch : 0;
    }
}

static void write_short_periods(const pad_job *job, line_writer *writer, const uint8_t *row)
{
    _Alignas(LINE_BYTES) uint8_t pattern[WIDEST_PIXEL], buffer[SHORT_ROW + WRITER_SLACK];
    line_writer first = {buffer, .to = pattern};
    write_periodic(job, &first, row, job->period);
    writer_finish(&first);
    const int64_t bytes = fov_row_bytes(job->plan->dst), have = job->period * job->reversal.pixel;
    write_repeated(writer, pattern, extend_pattern(pattern, have, bytes, WIDEST_PIXEL), bytes);
}

static void pad_row(const void *context, int index, int y, line_writer *writer)
{
    const pad_job *job = context;
    const pad_plan *plan = job->plan;
    const int from_y = border_index(y - plan->top, plan->src->height, (int)plan->border);
    const int64_t width = plan->dst->width, bytes = fov_row_bytes(plan->src);
    if (from_y == NO_PIXEL) {
        write_flat(job, writer, NULL, width);
        return;
    }
    const uint8_t *row = fov_row(plan->src, index, from_y);
    if (!job->period) {
        const bool replicates = plan->border == FOV_BORDER_REPLICATE;
        write_flat(job, writer, replicates ? row : NULL, plan->left);
        writer_copy(writer, row, bytes);
        write_flat(job, writer, replicates ? row + bytes - job->reversal.pixel : NULL,
                   width - plan->left - plan->src->width);
    } else if (bytes < SHORT_ROW && width > 4 * job->period) {
        write_short_periods(job, writer, row);
    } else {
        write_periodic(job, writer, row, width);
    }
}

static int64_t period_of(fov_border border, int64_t width)
{
    switch (border) {
    case FOV_BORDER_WRAP: return width;
    case FOV_BORDER_REFLECT: return 2 * width;
    case FOV_BORDER_REFLECT_101: return MAX_OF(2 * width - 2, 1);
    default: return 0;
    }
}

fov_status ISA_SYMBOL(fov_pad_cpu)(const pad_plan *plan)
{
    const fov_image *src = plan->src, *dst = plan->dst;
    const int64_t pixel = fov_pixel_bytes(src);
    pad_job job = {plan_reversal(pixel), plan, period_of(plan->border, src->width)};
    if (plan->border == FOV_BORDER_CONSTANT) {
        fov_border_elements(plan->values, src->depth, src->channels, src->channels, job.constant);
        job.constant_bytes = extend_pattern(job.constant, pixel, fov_row_bytes(dst), WIDEST_PIXEL);
    }
    make_all_rows(dst, fov_image_bytes(src) + fov_image_bytes(dst), pad_row, &job);
    return FOV_OK;
}
