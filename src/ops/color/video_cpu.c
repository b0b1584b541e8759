// Video on the CPU, two rows of the picture at a time.
#include "core/threads.h"
#include "ops/color/color.h"
#include "ops/color/strips_cpu.h"
#include "ops/color/video_pixel.h"
#include "simd/pixels.h"

#include <stdalign.h>

typedef struct video_job {
    const video_plan *plan;
    pixel_format format;
    int tasks;
    bool streams;
} video_job;

enum {
    PICTURE = 0,  // Each has two rows.
    LUMA = 2,
    CHROMA = 4,
    ROWS = 6,
};

typedef struct row_pair {
    uint8_t *rows[ROWS];
} row_pair;

INLINE void decode_to(int channels, const video_job *job, row_pair at, int64_t pixels)
{
    pixel_format format = job->format;
    format.channels = channels;
    const bool interleaved = job->plan->interleaved, v_first = job->plan->v_first;
    const int64_t lead = 2 * job->plan->luma->row_stride - READ_AHEAD;  // The next two rows.
    for (int64_t x = 0; x < pixels; x += 2 * LANES) {
        vi first, second, tints[3], doubled[3][2];
        if (interleaved) {
            const vi both = vi_load_pairs(at.rows[CHROMA] + x);
            first = both & 255, second = both >> 8;
        } else {
            first = vi_load_u8(at.rows[CHROMA] + x / 2);
            second = vi_load_u8(at.rows[CHROMA + 1] + x / 2);
        }
        tints_of_chroma(v_first ? second : first, v_first ? first : second, tints);
        FOR_PLANES (c, 3)
            vi_interleave(tints[c], tints[c], doubled[c]);
        FOR_PLANES (part, 4) {
            const int row = part / 2, half = part % 2;
            const int64_t column = x + half * LANES;
            vi p[3];
            if (half == 0)
                read_ahead(at.rows[LUMA + row] + x, lead, 1);
            pixels_of_luma(vi_load_u8(at.rows[LUMA + row] + column),
                           (const vi[]){doubled[0][half], doubled[1][half], doubled[2][half]}, p);
            vi_store_pixels(&format, at.rows[PICTURE + row] + column * format.channels, p, !half);
        }
    }
}

static void decode(const video_job *job, row_pair at, int64_t pixels)
{
    if (job->format.channels == 3)
        decode_to(3, job, at, pixels);
    else
        decode_to(4, job, at, pixels);
}

// The even lanes of a and of b, in turn.
INLINE vi even_lanes(vi a, vi b)
{
    typedef uint64_t pairs __attribute__((vector_size(sizeof(vi))));
    return (vi)(((pairs)a & UINT32_MAX) | (pairs)b << 32);
}

INLINE void encode_from(int channels, const video_job *job, row_pair at, int64_t pixels)
{
    pixel_format format = job->format;
    format.channels = channels;
    const bool interleaved = job->plan->interleaved, v_first = job->plan->v_first;
    const int64_t lead = 2 * job->plan->picture->row_stride - READ_AHEAD;  // The next two rows.
    const vi lane = vi_count_from(0), in_order = lane * 2 % LANES + lane * 2 / LANES;
    for (int64_t x = 0; x < pixels; x += 4 * LANES) {
        vi chroma[2];
        FOR_PLANES (row, 2) {
            const uint8_t *from = at.rows[PICTURE + row] + x * channels;
            vi p[4][3], luma[4];
            read_ahead(from, lead, 4 * LANES * channels);
            FOR_PLANES (part, 4) {
                vi_load_pixels(&format, from + part * LANES * channels, p[part]);
                luma[part] = LUMA_OF(p[part]);
                if (row == 0 && part % 2) {
                    vi corners[3];
                    FOR_PLANES (c, 3)
                        corners[c] = even_lanes(p[part - 1][c], p[part][c]);
                    const vi both = U_OF(corners) << 8 * v_first | V_OF(corners) << 8 * !v_first;
                    chroma[part / 2] = vi_from_bits(vf_permute(vf_from_bits(both), in_order));
                }
            }
            vi_store_channels(at.rows[LUMA + row] + x, 1, 1, (vi[]){vi_pack_u8(luma)});
        }
        if (interleaved) {
            FOR_PLANES (half, 2)
                vi_store_pairs(at.rows[CHROMA] + x + half * 2 * LANES, chroma[half]);
        } else {
            const vi planes = vi_pack_u8(
                (vi[]){chroma[0] & 255, chroma[1] & 255, chroma[0] >> 8, chroma[1] >> 8});
            FOR_PLANES (k, 2)
                memcpy(at.rows[CHROMA + k] + x / 2, (const uint8_t *)&planes + k * 2 * LANES,
                       2 * LANES);
        }
    }
}

static void encode(const video_job *job, row_pair at, int64_t pixels)
{
    if (job->format.channels == 3)
        encode_from(3, job, at, pixels);
    else
        encode_from(4, job, at, pixels);
}

// How many bytes of a row hold an even number of pixels.
static int64_t bytes_of(const video_job *job, int row, int64_t pixels)
{
    if (row < CHROMA)
        return row < LUMA ? pixels * job->format.channels : pixels;
    return !job->plan->interleaved ? pixels / 2 : row == CHROMA ? pixels : 0;
}

// For less than a block.
static void convert_few(const video_job *job, row_pair at, int64_t pixels)
{
    alignas(LINE_BYTES) uint8_t copies[ROWS][4 * BLOCK] = {0};
    row_pair copied;
    const bool encodes = job->plan->encodes;
    for (int row = 0; row < ROWS; row++) {
        copied.rows[row] = copies[row];
        if ((row < LUMA) == encodes)
            memcpy(copies[row], at.rows[row], (size_t)bytes_of(job, row, pixels));
    }
    (encodes ? encode : decode)(job, copied, BLOCK);
    for (int row = 0; row < ROWS; row++)
        if ((row < LUMA) != encodes)
            memcpy(at.rows[row], copies[row], (size_t)bytes_of(job, row, pixels));
}

static void advance(const video_job *job, row_pair *at, int64_t pixels)
{
    for (int row = 0; row < ROWS; row++)
        at->rows[row] += bytes_of(job, row, pixels);
}

static void decode_streaming(const video_job *job, row_pair at, int64_t pixels)
{
    alignas(LINE_BYTES) uint8_t buffers[2][4 * STRIP_PIXELS + WRITER_SLACK];
    line_writer writers[2] = {{buffers[0], true, .to = at.rows[PICTURE]},
                              {buffers[1], true, .to = at.rows[PICTURE + 1]}};
    for (int64_t left = pixels, count; left > 0; left -= count) {
        count = MIN_OF(left, STRIP_PIXELS);
        for (int k = 0; k < 2; k++)
            at.rows[PICTURE + k] = writer_room(&writers[k]);
        decode(job, at, count);
        for (int k = 0; k < 2; k++)
            writer_advance(&writers[k], count * job->format.channels);
        advance(job, &at, count);
    }
    for (int k = 0; k < 2; k++)
        writer_seek(&writers[k], NULL);
}

static void convert_rows(const video_job *job, row_pair at)
{
    const int64_t width = job->plan->picture->width, whole = width / BLOCK * BLOCK;
    (job->plan->encodes ? encode : job->streams ? decode_streaming : decode)(job, at, whole);
    if (whole == width)
        return;
    if (whole && !job->streams) {  // A block that overlaps the rest is quickest.
        advance(job, &at, width - BLOCK);
        (job->plan->encodes ? encode : decode)(job, at, BLOCK);
    } else {
        advance(job, &at, whole);
        convert_few(job, at, width - whole);
    }
}

static void run_task(void *context, int task)
{
    const video_job *job = context;
    const video_plan *plan = job->plan;
    const int pairs = plan->picture->height / 2;
    const int64_t total = (int64_t)pairs * plan->picture->batch;
    const int64_t end = fov_part_start(total, job->tasks, task + 1);
    for (int64_t i = fov_part_start(total, job->tasks, task); i < end; i++) {
        const int index = (int)(i / pairs), j = (int)(i % pairs);
        row_pair at;
        for (int k = 0; k < 2; k++) {
            at.rows[PICTURE + k] = fov_row(plan->picture, index, 2 * j + k);
            at.rows[LUMA + k] = fov_row(plan->luma, index, 2 * j + k);
            at.rows[CHROMA + k] = fov_row(plan->chroma[k], 0, 0) +
                                  (chroma_offset(plan->rows[k], plan->luma->width, index, j) -
                                   plan->chroma[k]->offset);
        }
        for (int k = 0; k < 2 && job->streams; k++)
            prefetch_later_ends(at.rows[PICTURE + k], fov_row_bytes(plan->picture),
                                plan->picture->row_stride);
        convert_rows(job, at);
    }
    if (job->streams)
        vi_stream_fence();
}

void ISA_SYMBOL(fov_video_cpu)(const video_plan *plan)
{
    const int64_t picture = fov_image_bytes(plan->picture);
    const int64_t frame = fov_image_bytes(plan->luma) / 2 * 3;
    video_job job = {plan, pixel_format_of(plan->picture->channels, plan->red_first),
                     fov_parallel_tasks(4 * (picture + frame)),
                     !plan->encodes && fov_streaming_pays(plan->picture, frame + picture) &&
                         fov_row_bytes(plan->picture) >= 2 * BYTES_A_START};
    fov_parallel_for(job.tasks, run_task, &job);
}
