#include "ops/filter/lines.h"

#include <stdlib.h>
#include <string.h>

const uint8_t *fov_bordered_row(const bordered_image *source, int index, int y)
{
    y = border_index(y, source->image->height, y < 0 ? source->before : source->after);
    return y == NO_PIXEL ? NULL : fov_row(source->image, index, y);
}

static void copy_border(const bordered_image *source, const uint8_t *row, int x, int count,
                        uint8_t *to)
{
    const size_t pixel = (size_t)fov_pixel_bytes(source->image);
    const int border = x < 0 ? source->before : source->after;
    for (int i = 0; i < count; i++, to += pixel) {
        const int inside = row ? border_index(x + i, source->image->width, border) : NO_PIXEL;
        const uint8_t *from = inside == NO_PIXEL ? source->constant : row + (size_t)inside * pixel;
        if (pixel == 1)
            *to = *from;
        else if (pixel == 3)
            memcpy(to, from, 3);
        else if (pixel == 4)
            memcpy(to, from, 4);
        else
            memcpy(to, from, pixel);
    }
}

void fov_pad_line(const bordered_image *source, const uint8_t *row, int x, int count, uint8_t *to)
{
    const int64_t pixel = fov_pixel_bytes(source->image);
    const int before = row ? MAX_OF(0, MIN_OF(-x, count)) : count;
    const int inside = MAX_OF(0, MIN_OF(count, source->image->width - x) - before);
    copy_border(source, row, x, before, to);
    if (row && inside)
        memcpy(to + before * pixel, row + (x + before) * pixel, (size_t)(inside * pixel));
    const int done = before + inside;
    copy_border(source, row, x + done, count - done, to + done * pixel);
}

void fov_stream_line(uint8_t *to, const uint8_t *from, int64_t bytes)
{
    const int64_t head = MIN_OF(bytes, (int64_t)(-(uintptr_t)to % CACHE_LINE));
    const int64_t body = (bytes - head) / CACHE_LINE * CACHE_LINE;
    memcpy(to, from, (size_t)head);
    ISA_PICK(fov_moving_loops)->stream(to + head, from + head, body);
    memcpy(to + head + body, from + head + body, (size_t)(bytes - head - body));
}

fov_status fov_task_memory(int tasks, int64_t *bytes_each, uint8_t **memory)
{
    *bytes_each = ROUND_UP(*bytes_each, CACHE_LINE);
    *memory = aligned_alloc(CACHE_LINE, (size_t)(tasks * *bytes_each));
    if (!*memory)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a filter's rows");
    return FOV_OK;
}
