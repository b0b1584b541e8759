// Conversions of single pixels on the CPU: a loop for each method and depth, and their schedule.
#include "core/runs.h"
#include "ops/color/color.h"
#include "ops/color/pixel.h"
#include "ops/color/strips_cpu.h"
#include "simd/pixels.h"

#include <stdalign.h>

typedef struct color_job color_job;
// For whole blocks. If it streams, `out` starts a line.
typedef void color_loop(const color_job *job, const uint8_t *in, uint8_t *out, int64_t pixels,
                        bool streams);

struct color_job {
    const color_plan *plan;
    color_loop *loop;
    color_tables tables;
    pixel_format src_format, dst_format;
    vi reordering;
    int64_t src_pixel, dst_pixel;  // In bytes.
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
        read_ahead(in + x * from, LEAD, 4 * LANES * from);
        if (!job->streams && to > from)
            read_ahead(out + x * to, LEAD, 4 * LANES * to);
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
        read_ahead(in + at * from, LEAD, from * (int)sizeof(vi));
        if (mostly_writes)
            read_ahead(out + at * to, LEAD, to * (int)sizeof(vi));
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
            read_ahead(in + (x + i * LANES) * src.channels, LEAD, 1);
            vi_load_pixels(&src, in + (x + i * LANES) * src.channels, block[i]);
        }
        convert_pixels(method, FOV_U8, block, count, &recipe, tables);
        FOR_VECTORS (i, count)
            vi_store_pixels(&dst, out + (x + i * LANES) * dst.channels, block[i], false);
    }
}

// From three channels to three. A store that may overrun is much quicker, and in place it must
// wait until the next pixels are read.
INLINE void convert_triples(int method, const color_job *job, const uint8_t *in, uint8_t *out,
                            int64_t pixels)
{
    const color_recipe recipe = job->plan->recipe;
    pixel_format src = job->src_format, dst = job->dst_format;
    src.channels = dst.channels = 3;
    for (int64_t x = 0; x < pixels; x += 4 * LANES) {
        vi p[4][3];
        read_ahead(in + 3 * x, LEAD, 3 * 4 * LANES);
        FOR_PLANES (i, 4) {
            vi_load_pixels(&src, in + 3 * (x + i * LANES), p[i]);
            convert_ints(method, true, p[i], &recipe, job->tables);
            if (i > 0)
                vi_store_pixels(&dst, out + 3 * (x + (i - 1) * LANES), p[i - 1], true);
        }
        vi_store_pixels(&dst, out + 3 * (x + 3 * LANES), p[3], false);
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
        read_ahead(in + x * channels, LEAD, 4 * LANES * channels);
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
    read_ahead(from, LEAD, 4 * (int)sizeof(vi));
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
    const int size = (int)depth_bytes(depth), count = vectors_for(method);
    // A hue is one long chain of steps, so two vectors share the wait.
    const int chains = method >= METHOD_TO_HSV && count == 1 ? 2 : 1, parts = chains * 4 / size;
    for (int64_t x = 0; x < pixels; x += count * parts * LANES) {
        vi block[MOST_VECTORS][3];
        FOR_PLANES (k, chains)
            FOR_VECTORS (i, count)
                load_wide(size, &src, in + (x + (k + i) * LANES) * size * src.channels,
                          block + k + i);
        FOR_PLANES (part, parts)
            convert_pixels(method, depth, block + part, count, &recipe, tables);
        FOR_PLANES (k, chains)
            FOR_VECTORS (i, count)
                store_wide(size, method == METHOD_GRAY, &dst,
                           out + (x + (k + i) * LANES) * size * dst.channels, block + k + i);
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

INLINE void convert(int method, fov_depth depth, const color_job *job, const uint8_t *in,
                    uint8_t *out, int64_t pixels)
{
    if (method == METHOD_REORDER)
        reorder_any(depth, job, in, out, pixels);
    else if (depth != FOV_U8)
        convert_wide(method, depth, job, in, out, pixels);
    else if (method != METHOD_GRAY && vectors_for(method) == 1 &&
             job->src_pixel + job->dst_pixel == 6 && PICKS_ARE_FAST)
        convert_triples(method, job, in, out, pixels);
    else if (method != METHOD_GRAY)
        convert_bytes(method, job, in, out, pixels);
    else if (job->src_format.channels == 3)
        bytes_to_gray(3, job, in, out, pixels);
    else
        bytes_to_gray(4, job, in, out, pixels);
}

INLINE void loop(int method, fov_depth depth, const color_job job, const uint8_t *in, uint8_t *out,
                 int64_t pixels, bool streams)
{
    alignas(LINE_BYTES) uint8_t room[STRIP_PIXELS * WIDEST_PIXEL];
    streams &= CAN_STREAM;
    const int64_t most = streams ? STRIP_PIXELS / depth_bytes(depth) : pixels;
    for (int64_t x = 0; x < pixels; x += most) {
        const int64_t count = MIN_OF(most, pixels - x);
        convert(method, depth, &job, in + x * job.src_pixel, streams ? room : out, count);
        if (streams)
            copy_lines(out + x * job.dst_pixel, room, count * job.dst_pixel, true);
    }
}

#define DEFINE_LOOP(method, depth)                                                                 \
    static void loop_##method##_##depth(const color_job *job, const uint8_t *in, uint8_t *out,     \
                                        int64_t pixels, bool streams)                              \
    {                                                                                              \
        loop(METHOD_##method, FOV_##depth, *job, in, out, pixels, streams);                        \
    }
EACH_LOOP(DEFINE_LOOP)

#define LOOP_ENTRY(method, depth) [METHOD_##method][FOV_##depth] = loop_##method##_##depth,
static color_loop *const loops[][FOV_F32 + 1] = {EACH_LOOP(LOOP_ENTRY)};

// Less than a block, at one end of a run of `length`. Where it can, it is part of a block of the
// run.
static void convert_end(const color_job *job, uint8_t *const *starts, int64_t first, int64_t count,
                        int64_t length)
{
    alignas(LINE_BYTES) uint8_t copy[BLOCK * WIDEST_PIXEL], room[BLOCK * WIDEST_PIXEL];
    const int64_t x = length < BLOCK ? first : MIN_OF(first, length - BLOCK);
    const uint8_t *in = starts[0] + x * job->src_pixel;
    if (length < BLOCK) {
        memset(copy + count * job->src_pixel, 0, (size_t)((BLOCK - count) * job->src_pixel));
        in = memcpy(copy, in, (size_t)(count * job->src_pixel));
    }
    job->loop(job, in, room, BLOCK, false);
    uint8_t *out = starts[1] + first * job->dst_pixel;
    if (job->streams)
        stream_bytes(out, room + (first - x) * job->dst_pixel, count * job->dst_pixel);
    else
        memcpy(out, room + (first - x) * job->dst_pixel, (size_t)(count * job->dst_pixel));
}

static void convert_run(void *context, uint8_t *const *starts, int64_t pixels)
{
    const color_job *job = context;
    // In a long run, even plain stores that cross no cache line are worth a short start.
    const bool aligns = pixels >= (job->streams ? 4 : 128) * BLOCK;
    const int64_t head = aligns ? steps_to_line(starts[1], job->dst_pixel) : 0;
    const int64_t body = (pixels - head) / BLOCK * BLOCK;
    uint8_t *out = starts[1] + head * job->dst_pixel;
    if (head)
        convert_end(job, starts, 0, head, pixels);
    job->loop(job, starts[0] + head * job->src_pixel, out, body,
              job->streams && !bytes_to_line(out));
    if (head + body < pixels)
        convert_end(job, starts, head + body, pixels - head - body, pixels);
}

static void convert_part(void *context, int64_t first, int64_t end)
{
    const color_job *job = context;
    fov_visit_runs(VIEWS(job->plan->src, job->plan->dst), first, end, convert_run, context);
    if (job->streams)
        vi_stream_fence();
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
                     fov_pixel_bytes(src),
                     fov_pixel_bytes(dst),
                     fov_streaming_pays(dst, fov_image_bytes(src) + fov_image_bytes(dst)) &&
                         !fov_same_elements(src, dst)};
    fov_parallel_pixels(VIEWS(src, dst), convert_part, &job);
}
