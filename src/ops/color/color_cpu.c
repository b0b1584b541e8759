// Conversions of single pixels on the CPU: a loop for each method and depth, and their schedule.
#include "core/runs.h"
#include "ops/color/color.h"
#include "ops/color/pixel.h"
#include "ops/color/strips_cpu.h"
#include "simd/pixels.h"

#include <stdalign.h>

enum {
    WIDEST_PIXEL = 16
};

typedef struct color_job color_job;
typedef void color_loop(const color_job *job, const uint8_t *in, uint8_t *out, int64_t pixels);

struct color_job {
    const color_plan *plan;
    color_loop *loop;
    color_tables tables;
    pixel_format src_format, dst_format;
    vi reordering;
    int64_t strip_pixels;
    bool streams;
};

INLINE void reverse_if(bool wanted, vi *planes)
{
    if (wanted) {
        const vi first = planes[0];
        planes[0] = planes[2];
        planes[2] = first;
    }
}

// Bytes need no planes: one shuffle moves them within each piece.
INLINE void reorder_bytes(int from, int to, const color_job *job, const uint8_t *in, uint8_t *out,
                          int64_t pixels)
{
    const vi picks = job->reordering;
    for (int64_t x = 0; x < pixels; x += 4 * LANES) {
        read_ahead(in + x * from, 4 * LANES * from);
        if (!job->streams && to > from)
            read_ahead(out + x * to, 4 * LANES * to);
        vi moved[4];
        FOR_PLANES (part, 4)
            moved[part] = vi_pick_bytes(vi_load_quads(from, in + (x + part * LANES) * from), picks);
        FOR_PLANES (part, 4)
            vi_store_quads(to, out + (x + part * LANES) * to,
                           moved[part] | (to > from ? ~0xffffff : 0), part < 3);
    }
}

INLINE void reorder(fov_depth depth, int from, int to, const color_job *job, const uint8_t *in,
                    uint8_t *out, int64_t pixels)
{
    if (depth == FOV_U8 && from > 1 && PICKS_ARE_FAST) {
        reorder_bytes(from, to, job, in, out, pixels);
        return;
    }
    const int size = (int)depth_bytes(depth);
    const bool reverses = from == to || job->plan->reverses_src;  // Otherwise it would be a copy.
    const bool mostly_writes = to > from && !job->streams;
    for (int64_t at = 0; at < pixels * size; at += (int64_t)sizeof(vi)) {
        vi planes[4] = {[3] = vi_set(depth == FOV_F32 ? OPAQUE(depth) : -1)};
        read_ahead(in + at * from, from * (int)sizeof(vi));
        if (mostly_writes)
            read_ahead(out + at * to, to * (int)sizeof(vi));
        vi_load_channels(in + at * from, from, size, planes);
        if (from == 1)
            planes[1] = planes[2] = planes[0];
        reverse_if(reverses, planes);
        vi_store_channels(out + at * to, to, size, planes);
    }
}

INLINE void reorder_any(fov_depth depth, const color_job *job, const uint8_t *in, uint8_t *out,
                        int64_t pixels)
{
#define WAY(from, to)                                                                              \
    if (job->src_format.channels == from && job->dst_format.channels == to)                        \
        reorder(depth, from, to, job, in, out, pixels);
    WAY(1, 3) WAY(1, 4) WAY(3, 3) WAY(3, 4) WAY(4, 3) WAY(4, 4)
}

// Methods with tables take a block at a time.
INLINE int vectors_for(int method)
{
    return method >= METHOD_TO_LAB ? BLOCK / LANES : 1;
}

INLINE void convert_bytes(int method, const color_job *job, const uint8_t *in, uint8_t *out,
                          int64_t pixels)
{
    // Copies, which no store can change, stay in registers.
    const color_recipe recipe = job->plan->recipe;
    const color_tables tables = job->tables;
    const pixel_format src = job->src_format, dst = job->dst_format;
    const int count = vectors_for(method);
    for (int64_t x = 0; x < pixels; x += count * LANES) {
        vi block[MOST_VECTORS][3];
        FOR_VECTORS (i, count) {
            read_ahead(in + (x + i * LANES) * src.channels, 1);
            vi_load_pixels(&src, in + (x + i * LANES) * src.channels, block[i]);
        }
        convert_pixels(method, FOV_U8, block, count, &recipe, tables);
        FOR_VECTORS (i, count)
            vi_store_pixels(&dst, out + (x + i * LANES) * dst.channels, block[i]);
    }
}

INLINE void bytes_to_gray(int channels, const color_job *job, const uint8_t *in, uint8_t *out,
                          int64_t pixels)
{
    const color_recipe recipe = job->plan->recipe;
    pixel_format src = job->src_format;
    src.channels = channels;
    for (int64_t x = 0; x < pixels; x += 4 * LANES) {
        vi p[3], grays[4];
        read_ahead(in + x * channels, 4 * LANES * channels);
        FOR_PLANES (part, 4) {
            vi_load_pixels(&src, in + (x + part * LANES) * channels, p);
            convert_ints(METHOD_GRAY, true, p, &recipe, job->tables);
            grays[part] = p[0];
        }
        vi_store_channels(out + x, 1, 1, (vi[]){vi_pack_u8(grays)});
    }
}

// A vector of elements widens to `4 / size` vectors of lanes.
INLINE void load_wide(int size, const pixel_format *format, const uint8_t *from, vi (*parts)[3])
{
    vi planes[4];
    read_ahead(from, 4 * (int)sizeof(vi));
    if (format->channels == 3)
        vi_load_channels(from, 3, size, planes);
    else
        vi_load_channels(from, 4, size, planes);
    reverse_if(format->first, planes);
    const int count = 4 / size;
    FOR_PLANES (part, count)
        FOR_PLANES (c, 3)
            parts[part][c] = vi_widen(planes[c], size, part);
}

INLINE void store_wide(int size, bool is_gray, const pixel_format *format, uint8_t *to,
                       vi (*parts)[3])
{
    vi planes[4] = {[3] = vi_set(size == 4 ? OPAQUE(FOV_F32) : -1)};
    FOR_PLANES (c, 3)
        planes[c] = vi_narrow((vi[]){parts[0][c], parts[4 / size - 1][c]}, size);
    reverse_if(!is_gray && format->first, planes);
    if (is_gray)
        vi_store_channels(to, 1, size, planes);
    else if (format->channels == 3)
        vi_store_channels(to, 3, size, planes);
    else
        vi_store_channels(to, 4, size, planes);
}

INLINE void convert_wide(int method, fov_depth depth, const color_job *job, const uint8_t *in,
                         uint8_t *out, int64_t pixels)
{
    const color_recipe recipe = job->plan->recipe;
    const color_tables tables = job->tables;
    const pixel_format src = job->src_format, dst = job->dst_format;
    const int size = (int)depth_bytes(depth), count = vectors_for(method), parts = 4 / size;
    for (int64_t x = 0; x < pixels; x += count * parts * LANES) {
        vi block[MOST_VECTORS][3];
        FOR_VECTORS (i, count)
            load_wide(size, &src, in + (x + i * LANES) * size * src.channels, block + i);
        FOR_PLANES (part, parts)
            convert_pixels(method, depth, block + part, count, &recipe, tables);
        FOR_VECTORS (i, count)
            store_wide(size, method == METHOD_GRAY, &dst,
                       out + (x + i * LANES) * size * dst.channels, block + i);
    }
}

#define LINEAR_METHODS(X, depth)                                                                   \
    X(REORDER, depth) X(GRAY, depth) X(MATRIX, depth) X(TO_CHROMA, depth) X(FROM_CHROMA, depth)
#define ALL_METHODS(X, depth)                                                                      \
    LINEAR_METHODS(X, depth)                                                                       \
    X(TO_HSV, depth)                                                                               \
    X(FROM_HSV, depth)                                                                             \
    X(TO_HLS, depth)                                                                               \
    X(FROM_HLS, depth)                                                                             \
    X(TO_LAB, depth) X(FROM_LAB, depth) X(TO_LUV, depth) X(FROM_LUV, depth) X(GRID, depth)
#define EACH_LOOP(X) ALL_METHODS(X, U8) LINEAR_METHODS(X, U16) ALL_METHODS(X, F32)

INLINE void loop(int method, fov_depth depth, const color_job *job, const uint8_t *in, uint8_t *out,
                 int64_t pixels)
{
    if (method == METHOD_REORDER)
        reorder_any(depth, job, in, out, pixels);
    else if (depth != FOV_U8)
        convert_wide(method, depth, job, in, out, pixels);
    else if (method != METHOD_GRAY)
        convert_bytes(method, job, in, out, pixels);
    else if (job->src_format.channels == 3)
        bytes_to_gray(3, job, in, out, pixels);
    else
        bytes_to_gray(4, job, in, out, pixels);
}

#define DEFINE_LOOP(method, depth)                                                                 \
    static void loop_##method##_##depth(const color_job *job, const uint8_t *in, uint8_t *out,     \
                                        int64_t pixels)                                            \
    {                                                                                              \
        loop(METHOD_##method, FOV_##depth, job, in, out, pixels);                                  \
    }
EACH_LOOP(DEFINE_LOOP)

#define LOOP_ENTRY(method, depth) [METHOD_##method][FOV_##depth] = loop_##method##_##depth,
static color_loop *const loops[][FOV_F32 + 1] = {EACH_LOOP(LOOP_ENTRY)};

// `out` has room for whole blocks.
static void convert_strip(const color_job *job, const uint8_t *in, uint8_t *out, int64_t pixels)
{
    const int64_t whole = pixels / BLOCK * BLOCK, src_pixel = fov_pixel_bytes(job->plan->src);
    if (whole)
        job->loop(job, in, out, whole);
    if (whole < pixels) {
        alignas(LINE_BYTES) uint8_t last[BLOCK * WIDEST_PIXEL];
        const int64_t bytes = (pixels - whole) * src_pixel;
        memcpy(last, in + whole * src_pixel, (size_t)bytes);
        memset(last + bytes, 0, (size_t)(BLOCK * src_pixel - bytes));
        job->loop(job, last, out + whole * fov_pixel_bytes(job->plan->dst), BLOCK);
    }
}

typedef struct color_part {
    const color_job *job;
    line_writer writer;
} color_part;

static void convert_through_writer(color_part *part, const uint8_t *in, uint8_t *out,
                                   int64_t pixels)
{
    const color_job *job = part->job;
    const int64_t src_pixel = fov_pixel_bytes(job->plan->src);
    const int64_t dst_pixel = fov_pixel_bytes(job->plan->dst);
    writer_seek(&part->writer, out);
    for (int64_t x = 0; x < pixels; x += job->strip_pixels) {
        const int64_t count = MIN_OF(job->strip_pixels, pixels - x);
        convert_strip(job, in + x * src_pixel, writer_room(&part->writer), count);
        writer_advance(&part->writer, count * dst_pixel);
    }
}

// Less than a block, at one end of a run of `length`. A block that overlaps the rest is quickest.
static void convert_end(color_part *part, uint8_t *const *starts, int64_t first, int64_t count,
                        int64_t length)
{
    const color_job *job = part->job;
    const bool may_overlap = length >= BLOCK && starts[0] != starts[1];
    const int64_t x = may_overlap ? MIN_OF(first, length - BLOCK) : first;
    const uint8_t *in = starts[0] + x * fov_pixel_bytes(job->plan->src);
    uint8_t *out = starts[1] + x * fov_pixel_bytes(job->plan->dst);
    if (may_overlap)
        job->loop(job, in, out, BLOCK);
    else
        convert_through_writer(part, in, out, count);
}

static void convert_run(void *context, uint8_t *const *starts, int64_t pixels)
{
    color_part *part = context;
    const color_job *job = part->job;
    if (job->streams) {
        convert_through_writer(part, starts[0], starts[1], pixels);
        return;
    }
    // In a long run, stores that cross no cache line are worth a short start.
    const int64_t dst_pixel = fov_pixel_bytes(job->plan->dst);
    const int64_t head = pixels > 8 * job->strip_pixels ? steps_to_line(starts[1], dst_pixel) : 0;
    const int64_t body = (pixels - head) / BLOCK * BLOCK;
    if (head)
        convert_end(part, starts, 0, head, pixels);
    if (body)
        job->loop(job, starts[0] + head * fov_pixel_bytes(job->plan->src),
                  starts[1] + head * dst_pixel, body);
    if (head + body < pixels)
        convert_end(part, starts, head + body, pixels - head - body, pixels);
}

static void convert_part(void *context, int64_t first, int64_t end)
{
    const color_job *job = context;
    alignas(LINE_BYTES) uint8_t buffer[STRIP_BYTES + WRITER_SLACK];
    color_part part = {job, {buffer, job->streams}};
    fov_visit_runs(VIEWS(job->plan->src, job->plan->dst), first, end, convert_run, &part);
    writer_finish(&part.writer);
}

void ISA_SYMBOL(fov_color_cpu)(const color_plan *plan)
{
    const fov_image *src = plan->src, *dst = plan->dst;
    const uint8_t *table = fov_color_table(plan->table);
    color_job job = {plan,
                     loops[plan->method][src->depth],
                     {table, table},
                     pixel_format_of(src->channels, plan->reverses_src),
                     pixel_format_of(dst->channels, plan->reverses_dst),
                     picks_between(src->channels, dst->channels, plan->reverses_src),
                     STRIP_BYTES / fov_pixel_bytes(dst) / BLOCK * BLOCK,
                     fov_streaming_pays(dst, fov_image_bytes(src) + fov_image_bytes(dst)) &&
                         !fov_same_elements(src, dst)};
    fov_parallel_pixels(VIEWS(src, dst), convert_part, &job);
}
