// A tile is transposed into a buffer, in blocks that are a piece wide, and then written out by
// rows. Tasks take columns of tiles from top to bottom, so that each row of dst is written in whole
// lines.
#include "ops/layout/pixels_cpu.h"
#include "simd/zip.h"

#include <stdlib.h>

#define UNROLLED _Pragma("GCC unroll 16")

enum {
    TILE_BYTES = 512  // Along each side. Shorter runs of memory are read and written more slowly.
};

typedef struct transpose_job {
    vi widen, narrow;  // Between a piece's pixels and slots.
    const transpose_plan *plan;
    int pixel;
    int slot;  // The power of two that holds a pixel.
    int tile_width, tile_height, tiles_across, tasks;
    int64_t pitch, buffer_bytes;  // Each row of a buffer has a spare line before it and after.
    uint8_t *buffers;
    bool streams;
    bool is_direct;  // Tiles go straight to dst, whose stride is the pitch.
} transpose_job;

// Part of src.
typedef struct tile {
    const uint8_t *corner;
    int width, height;
    int rows_above;    // That may be read too.
    int64_t readable;  // Bytes from the corner on.
} tile;

// Transposes a row of blocks. Each is a square of PIECE / slot pixels for each piece, `step` apart.
INLINE void transpose_blocks(const transpose_job *job, int slot, bool padded, const uint8_t *from,
                             int64_t step, int blocks, uint8_t *to)
{
    const int side = PIECE / slot, used = padded ? side * job->pixel : PIECE;
    const int32_t places[] = {0, used, 2 * used, 3 * used};
    const int64_t stride = job->plan->src.row_stride, pitch = job->pitch;
    const vi widen = job->widen, narrow = job->narrow;
    for (; blocks > 0; blocks--, from += used) {
        vi rows[PIECE], zipped[PIECE];
        const uint8_t *row = from;
        UNROLLED
        for (int i = 0; i < side; i++, row += stride) {
            __asm__("" : "+r"(row));  // Else the compiler keeps every row's address on the stack.
            rows[i] = vi_load_spaced(row, step);
            rows[i] = padded ? vi_pick_bytes(rows[i], widen) : rows[i];
        }
        UNROLLED
        for (int round = 0; round < __builtin_ctz(side); round++) {
            UNROLLED
            for (int i = 0; i < side / 2; i++)
                vi_zip(rows[i], rows[i + side / 2], slot, zipped + 2 * i);
            UNROLLED
            for (int i = 0; i < side; i++)
                rows[i] = zipped[i];
        }
        UNROLLED
        for (int i = 0; i < side; i++, to += pitch) {
            if (padded)
                vi_store_pieces(to, places, vi_pick_bytes(rows[i], narrow));
            else
                *(any_vi *)to = rows[i];
        }
    }
}

static void transpose_any_blocks(const transpose_job *job, const uint8_t *from, int64_t step,
                                 int blocks, uint8_t *to)
{
    switch (job->pixel) {
    case 1: transpose_blocks(job, 1, false, from, step, blocks, to); break;
    case 2: transpose_blocks(job, 2, false, from, step, blocks, to); break;
    case 3: transpose_blocks(job, 4, true, from, step, blocks, to); break;
    case 4: transpose_blocks(job, 4, false, from, step, blocks, to); break;
    case 5 ... 7: transpose_blocks(job, 8, true, from, step, blocks, to); break;
    case 8: transpose_blocks(job, 8, false, from, step, blocks, to); break;
    case 9 ... 15: transpose_blocks(job, 16, true, from, step, blocks, to); break;
    default: transpose_blocks(job, 16, false, from, step, blocks, to); break;
    }
}

static void transpose_tile(const transpose_job *job, const tile *part, uint8_t *to)
{
    const int64_t stride = job->plan->src.row_stride, pixel = job->pixel;
    // In a low image, all of a block's pieces take the same rows.
    const int side = PIECE / job->slot;
    const int block_rows = part->rows_above + part->height < side * PIECES ? side : side * PIECES;
    const int64_t step = block_rows > side ? side * stride : 0;
    int blocks = 0;
    if (side && part->rows_above + part->height >= block_rows && part->readable >= PIECE)
        blocks = (int)MIN_OF(part->width / side, (part->readable - PIECE) / (side * pixel) + 1);
    // The last blocks move up to end with the tile, if need be into the spare line.
    for (int y = 0; blocks && y < part->height; y += block_rows) {
        const int top = MIN_OF(y, part->height - block_rows);
        transpose_any_blocks(job, part->corner + top * stride, step, blocks, to + top * pixel);
    }
    for (int x = blocks * side; x < part->width; x++)
        move_pixels(to + x * job->pitch, pixel, part->corner + x * pixel, stride, part->height,
                    pixel);
}

// Writes a row of the buffer as far as dst's last whole line. The rest waits in the spare line.
INLINE void write_row(uint8_t *to, uint8_t *from, int64_t bytes, bool is_first, bool is_last,
                      bool streams)
{
    int64_t done = -(int64_t)((uintptr_t)to % LINE_BYTES);
    if (is_first && done) {
        done = MIN_OF(done + LINE_BYTES, bytes);
        memcpy(to, from, (size_t)done);
    }
    done += copy_lines(to + done, from + done, bytes - done, streams);
    if (is_last)
        memcpy(to + done, from + done, (size_t)(bytes - done));
    else
        copy_line(from - LINE_BYTES, from + bytes - LINE_BYTES, false);
}

static void transpose_column(const transpose_job *job, int index, int x, uint8_t *buffer)
{
    const fov_image *src = &job->plan->src, *dst = &job->plan->dst;
    const int64_t pixel = job->pixel, stride = src->row_stride, pitch = job->pitch;
    const int64_t dst_stride = dst->row_stride;
    const bool streams = job->streams;
    tile part = {.width = MIN_OF(job->tile_width, src->width - x),
                 .readable = (src->width - x) * pixel};
    for (int y = 0; y < src->height; y += part.height) {
        part.corner = fov_row(src, index, y) + x * pixel;
        part.height = MIN_OF(job->tile_height, src->height - y);
        part.rows_above = y;
        uint8_t *const to = fov_row(dst, index, x) + y * pixel;
        transpose_tile(job, &part, job->is_direct ? to : buffer);
        if (job->is_direct)
            continue;

        // The hardware does not foresee a walk down the rows, so the next tile is fetched
        // meanwhile.
        const int next = MIN_OF(job->tile_height, src->height - y - part.height);
        for (int i = 0, fetched = 0; i < part.width; i++) {
            for (; fetched * part.width < (i + 1) * next; fetched++) {
                const uint8_t *row = part.corner + (part.height + fetched) * stride;
                prefetch_lines(row, part.width * pixel);
                __builtin_prefetch(row + part.width * pixel - 1, 0, 2);
            }
            write_row(to + i * dst_stride, buffer + i * pitch, part.height * pixel, y == 0, !next,
                      streams);
        }
    }
}

// Trades each tile of a column, from the diagonal down, with its mirror image.
static void swap_column(const transpose_job *job, int index, int x, uint8_t *buffer)
{
    const fov_image *image = &job->plan->dst;
    const int64_t pixel = job->pixel;
    const int width = MIN_OF(job->tile_width, image->width - x);
    for (int y = x, height; y < image->height; y += height) {
        height = MIN_OF(job->tile_height, image->height - y);
        uint8_t *corners[] = {fov_row(image, index, y) + x * pixel,
                              fov_row(image, index, x) + y * pixel};
        const tile parts[] = {{corners[0], width, height, 0, width * pixel},
                              {corners[1], height, width, 0, height * pixel}};
        for (int i = 0; i <= (x != y); i++)
            transpose_tile(job, &parts[i], buffer + i * job->buffer_bytes);
        for (int i = 0; i <= (x != y); i++)
            for (int row = 0; row < parts[i].width; row++)
                memcpy(corners[1 - i] + row * image->row_stride,
                       buffer + i * job->buffer_bytes + row * job->pitch,
                       (size_t)(parts[i].height * pixel));
    }
}

static void run_task(void *context, int task)
{
    const transpose_job *job = context;
    const bool in_place = job->plan->in_place;
    const int64_t across = job->tiles_across, columns = across * job->plan->src.batch;
    uint8_t *buffer = job->buffers + task * job->buffer_bytes * (1 + in_place) + LINE_BYTES;
    if (in_place)  // Columns get shorter, so tasks take turns.
        for (int64_t i = task; i < columns; i += job->tasks)
            swap_column(job, (int)(i / across), (int)(i % across) * job->tile_width, buffer);
    else
        for (int64_t i = fov_part_start(columns, job->tasks, task);
             i < fov_part_start(columns, job->tasks, task + 1); i++)
            transpose_column(job, (int)(i / across), (int)(i % across) * job->tile_width, buffer);
    vi_stream_fence();
}

static void plan_slots(transpose_job *job)
{
    uint8_t widen[PIECE], narrow[PIECE];
    while (job->slot < job->pixel)
        job->slot *= 2;
    for (int i = 0; i < PIECE; i++) {
        widen[i] = (uint8_t)((i / job->slot * job->pixel + i % job->slot) % PIECE);
        narrow[i] = (uint8_t)((i / job->pixel * job->slot + i % job->pixel) % PIECE);
    }
    job->widen = in_every_piece(widen);
    job->narrow = in_every_piece(narrow);
}

// Narrower than it is high, if that leaves too few columns for the threads.
static int choose_tile_width(const transpose_job *job)
{
    const fov_image *src = &job->plan->src;
    const int64_t share = (int64_t)src->width * src->batch / (2 * fov_cpu_threads());
    int width = job->tile_height;
    while (width > share && width * job->slot > 2 * LINE_BYTES && width > 1)
        width /= 2;
    return width;
}

fov_status ISA_SYMBOL(fov_transpose_cpu)(const transpose_plan *plan)
{
    const fov_image *src = &plan->src;
    const int64_t bytes = 2 * fov_image_bytes(src);
    transpose_job job = {.plan = plan, .pixel = (int)fov_pixel_bytes(src), .slot = 1};
    plan_slots(&job);
    job.tile_height = MAX_OF((plan->in_place ? TILE_BYTES / 2 : TILE_BYTES) / job.slot, 1);
    job.tile_width = plan->in_place ? job.tile_height : choose_tile_width(&job);
    job.tiles_across = (src->width - 1) / job.tile_width + 1;
    job.tasks = (int)MIN_OF(fov_parallel_tasks(bytes), (int64_t)job.tiles_across * src->batch);
    job.streams = fov_streaming_pays(&plan->dst, bytes);
    // An odd number of lines spreads a column over the cache's sets.
    job.pitch = ((CEIL_DIV(job.tile_height * job.pixel + PIECE, LINE_BYTES) + 1) | 1) * LINE_BYTES;
    job.buffer_bytes = job.pitch * MIN_OF(job.tile_width, src->width);

    // Whole vectors of pixels overrun nothing, and in the cache the order of writes matters little.
    job.is_direct = !plan->in_place && job.pixel == job.slot &&
                    (int64_t)src->height * job.pixel >= (int)sizeof(vi) && !job.streams;
    if (job.is_direct) {
        job.pitch = plan->dst.row_stride;
        job.buffer_bytes = LINE_BYTES;
    }

    job.buffers =
        aligned_alloc(LINE_BYTES, (size_t)(job.tasks * job.buffer_bytes * (1 + plan->in_place)));
    if (!job.buffers)
        return FAIL(FOV_ERR_MEMORY, "out of memory for transpose's tiles");
    fov_parallel_for(job.tasks, run_task, &job);
    free(job.buffers);
    return FOV_OK;
}
