#include "ops/layout/reverse_cpu.h"

enum {
    BYTES_AHEAD = 2 << 10,
    CACHED_BYTES = 64 << 10,  // Prefetching a smaller image costs more than it saves.
};

typedef struct flip_job {
    reversal reversal;
    const flip_plan *plan;
} flip_job;

// The hardware does not foresee rows that are each read backwards, so a later one is prefetched.
static int64_t distance_ahead(const fov_image *image, int y)
{
    const int64_t rows = CEIL_DIV(BYTES_AHEAD, fov_row_bytes(image));
    return fov_image_bytes(image) > CACHED_BYTES && y + rows < image->height
               ? rows * image->row_stride
               : 0;
}

static void copy_row(const void *context, int index, int y, line_writer *writer)
{
    const flip_job *job = context;
    const fov_image *src = &job->plan->src;
    const uint8_t *row = fov_row(src, index, y);
    const int64_t bytes = fov_row_bytes(src), ahead = distance_ahead(src, y);
    if (job->plan->mirrors) {
        write_reversed(&job->reversal, writer, row, bytes, ahead);
        return;
    }
    prefetch_lines(row + ahead, ahead < 0 ? MIN_OF(bytes, WRITER_STRIP) : 0);
    writer_copy(writer, row, bytes);
}

static void swap_bytes(uint8_t *a, uint8_t *b, int64_t bytes)
{
    for (int64_t i = 0; i < bytes; i++) {
        const uint8_t held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

// Both rows are in the cache once read, so this only borrows the writer's buffer.
static void swap_rows(const void *context, int index, int y, line_writer *writer)
{
    const flip_job *job = context;
    const reversal *how = &job->reversal;
    uint8_t *a = fov_row(&job->plan->src, index, y), *b = fov_row(&job->plan->dst, index, y);
    const int64_t bytes = fov_row_bytes(&job->plan->src);
    if (!job->plan->mirrors) {
        swap_bytes(a, b, bytes);
        return;
    }
    const int64_t longest = WIDEST_PIXEL / how->pixel * how->pixel;
    const int64_t below_a = distance_ahead(&job->plan->src, y);
    const int64_t below_b = distance_ahead(&job->plan->dst, y);
    for (int64_t at = 0; at < bytes; at += longest) {
        const int64_t strip = MIN_OF(bytes - at, longest);
        if (below_a) {
            prefetch_lines(a + below_a + at, strip);
            prefetch_lines(b + below_b + at, strip);
        }
        uint8_t *const in_b = b + bytes - at - strip;
        reverse_pixels(how, writer->buffer, a, a + at + strip, strip);
        reverse_pixels(how, a + at, in_b, in_b + strip, strip);
        memcpy(in_b, writer->buffer, (size_t)strip);
    }
}

fov_status ISA_SYMBOL(fov_flip_cpu)(const flip_plan *plan)
{
    const flip_job job = {plan_reversal(fov_pixel_bytes(&plan->src)), plan};
    make_all_rows(&plan->dst, 2 * fov_image_bytes(&plan->src), plan->swaps ? swap_rows : copy_row,
                  &job);
    return FOV_OK;
}
