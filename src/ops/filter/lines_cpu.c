#include "ops/filter/lines.h"
#include "simd/writer.h"

// Steps are in bytes.
static void copy_pixels(uint8_t *to, int64_t to_step, const uint8_t *from, int64_t from_step,
                        int count, int64_t pixel)
{
#define COPY_EACH(size)                                                                            \
    for (int i = 0; i < count; i++)                                                                \
    memcpy(to + i * to_step, from + i * from_step, size)
    switch (pixel) {
    case 1: COPY_EACH(1); break;
    case 3: COPY_EACH(3); break;
    case 4: COPY_EACH(4); break;
    default: COPY_EACH((size_t)pixel); break;
    }
}

// Pixels that all lie beyond one end of the row.
static void copy_border(const bordered_image *source, const uint8_t *row, int x, int count,
                        uint8_t *to)
{
    const int64_t pixel = fov_pixel_bytes(source->image);
    const int border = x < 0 ? source->before : source->after, width = source->image->width;
    if (!row || border == BORDER_CONSTANT) {
        copy_pixels(to, pixel, source->constant, 0, count, pixel);
        return;
    }
    // Within a row's length of the end, a border runs evenly: still, forwards or backwards.
    const int run = x > -width && x + count - width < width ? count : 1;
    const int64_t apart = border == BORDER_REPLICATE ? 0 : border == BORDER_WRAP ? pixel : -pixel;
    for (int i = 0; i < count; i += run)
        copy_pixels(to + i * pixel, pixel, row + border_index(x + i, width, border) * pixel, apart,
                    run, pixel);
}

static void pad(const bordered_image *source, const uint8_t *row, int x, int count, uint8_t *to)
{
    const int64_t pixel = fov_pixel_bytes(source->image);
    const int before = row ? MAX_OF(0, MIN_OF(-x, count)) : count;
    const int inside = MAX_OF(0, MIN_OF(count, source->image->width - x) - before);
    if (before)
        copy_border(source, row, x, before, to);
    if (row && inside)
        copy_bytes(to + before * pixel, row + (x + before) * pixel, inside * pixel);
    const int done = before + inside;
    if (done < count)
        copy_border(source, row, x + done, count - done, to + done * pixel);
}

static void pad_rows(const bordered_image *source, int index, int y, int rows, int before,
                     int after, uint8_t *to, int64_t pitch)
{
    const int64_t pixel = fov_pixel_bytes(source->image);
    const int width = source->image->width;
    uint8_t *inside = to + before * pixel;
    for (int i = 0; i < rows; i++) {
        const uint8_t *row = bordered_row_of(source, index, y + i);
        if (row)
            copy_bytes(inside + i * pitch, row, width * pixel);
        else
            copy_pixels(inside + i * pitch, pixel, source->constant, 0, width, pixel);
    }
    for (int x = before ? -before : width; x < width + after; x = x == -1 ? width : x + 1) {
        const int from = border_index(x, width, x < 0 ? source->before : source->after);
        const bool is_constant = from == NO_PIXEL;
        copy_pixels(inside + x * pixel, pitch,
                    is_constant ? source->constant : inside + from * pixel, is_constant ? 0 : pitch,
                    rows, pixel);
    }
}

static void put(const fov_image *dst, bool streams, uint8_t *to, const uint8_t *from, int64_t bytes)
{
    if (streams) {
        prefetch_later_ends(to, bytes, dst->row_stride);
        stream_bytes(to, from, bytes);
    } else if (from != to) {
        copy_bytes(to, from, bytes);
    }
}

const line_moves ISA_SYMBOL(fov_line_moves) = {pad, pad_rows, put};
