// Two to four planes have loops of their own. Any other parts of up to MOST_PICKED channels go
// through a table of byte shuffles, and the rest a pixel at a time.
#include "simd/channels.h"

#include "core/runs.h"
#include "ops/layout/pixels_cpu.h"
#include "simd/zip.h"

enum {
    MOST_PLANES = 4,
    PLANE_STRIP = WRITER_STRIP / MOST_PLANES,
    MOST_PICKED = 12,
    CACHED_BYTES = 16 << 10,  // Of the whole, for each part in turn to pass over.
};

// `whole` and the parts point to the first of the pixels.
static void move_part(const channels_plan *plan, uint8_t *whole, uint8_t *part, int64_t size,
                      int64_t pixels)
{
    const int64_t step = fov_pixel_bytes(plan->whole);
    if (plan->merges)
        move_pixels(whole, step, part, size, pixels, size);
    else
        move_pixels(part, size, whole, step, pixels, size);
}

typedef struct planes_job {
    const channels_plan *plan;
    bool streams;
} planes_job;

typedef struct planes_task {
    const channels_plan *plan;
    line_writer writers[MOST_PLANES];  // A merge has one.
} planes_task;

// Moves `vectors` of each plane. The strip of a merge's writer is as long as all of a split's.
INLINE void move_vectors(int channels, int size, bool merges, uint8_t *whole,
                         uint8_t *const *planes, int vectors)
{
    any_vi *each[MOST_PLANES];
    FOR_PLANES (c, channels)
        each[c] = (any_vi *)planes[c];
    for (int i = 0; i < vectors; i++, whole += channels * sizeof(vi)) {
        vi values[MOST_PLANES];
        if (merges) {
            FOR_PLANES (c, channels)
                values[c] = each[c][i];
            vi_store_channels(whole, channels, size, values);
        } else {
            vi_load_channels(whole, channels, size, values);
            FOR_PLANES (c, channels)
                each[c][i] = values[c];
        }
    }
}

static void move_any_vectors(const channels_plan *plan, uint8_t *whole, uint8_t *const *planes,
                             int vectors)
{
#define CASE(channels, size)                                                                       \
    case 8 * (channels) + (size):                                                                  \
        if (plan->merges)                                                                          \
            move_vectors(channels, size, true, whole, planes, vectors);                            \
        else                                                                                       \
            move_vectors(channels, size, false, whole, planes, vectors);                           \
        break;
#define CASES(channels) CASE(channels, 1) CASE(channels, 2) CASE(channels, 4)
    switch (8 * plan->count + depth_bytes(plan->whole->depth)) {
        CASES(2)
        CASES(3)
        CASES(4)
    }
}

// starts has the whole's, and then each plane's.
static void move_planes(void *context, uint8_t *const *starts, int64_t pixels)
{
    planes_task *task = context;
    const channels_plan *plan = task->plan;
    const int count = plan->count, outputs = plan->merges ? 1 : count;
    const int64_t size = depth_bytes(plan->whole->depth), bytes = pixels * size;
    for (int i = 0; i < outputs; i++)
        writer_seek(&task->writers[i], starts[plan->merges ? 0 : 1 + i]);
    for (int64_t at = 0; at < bytes; at += PLANE_STRIP) {
        const int strip = (int)MIN_OF(bytes - at, PLANE_STRIP);
        const int done = strip / (int)sizeof(vi) * (int)sizeof(vi);
        uint8_t *whole = plan->merges ? writer_begin(task->writers, true) : starts[0] + at * count;
        uint8_t *planes[MOST_PLANES] = {whole, whole, whole, whole};
        for (int i = 0; i < count; i++)
            planes[i] = plan->merges ? starts[1 + i] + at : writer_begin(&task->writers[i], true);
        move_any_vectors(plan, whole, planes, done / (int)sizeof(vi));
        for (int i = 0; done < strip && i < count; i++)
            move_part(plan, whole + done * count + i * size, planes[i] + done, size,
                      (strip - done) / size);
        for (int i = 0; i < outputs; i++)
            writer_end(&task->writers[i], plan->merges ? strip * count : strip);
    }
}

static fov_views views_of(const channels_plan *plan)
{
    fov_views views = {1 + plan->count, {plan->whole}};
    for (int i = 0; i < plan->count; i++)
        views.of[1 + i] = &plan->parts[i];
    return views;
}

static void move_range_of_planes(void *context, int64_t first, int64_t end)
{
    _Alignas(LINE_BYTES) uint8_t buffers[MOST_PLANES * (PLANE_STRIP + WRITER_SLACK)];
    const planes_job *job = context;
    planes_task task = {job->plan};
    for (int i = 0; i < MOST_PLANES; i++)
        task.writers[i] = (line_writer){buffers + i * sizeof buffers / MOST_PLANES, job->streams};
    const fov_views views = views_of(task.plan);
    fov_visit_runs(&views, first, end, move_planes, &task);
    for (int i = 0; i < MOST_PLANES; i++)
        writer_finish(&task.writers[i]);
}

// A block is the pixels of which one channel fills a piece. The whole has a piece for each channel,
// and so have the parts, laid end to end. Each piece of one side picks from some of the other's.
typedef struct picked_piece {
    int count;
    uint8_t sources[MOST_PICKED], picks[MOST_PICKED][PIECE];
} picked_piece;

typedef struct parts_job {
    const channels_plan *plan;
    bool has_table;
    picked_piece table[MOST_PICKED];
} parts_job;

static void add_pick(picked_piece *table, int to, int from)
{
    picked_piece *piece = &table[to / PIECE];
    int i = 0;
    while (i < piece->count && piece->sources[i] != from / PIECE)
        i++;
    if (i == piece->count) {
        piece->sources[piece->count++] = (uint8_t)(from / PIECE);
        memset(piece->picks[i], 0x80, PIECE);
    }
    piece->picks[i][to % PIECE] = (uint8_t)(from % PIECE);
}

static void make_table(parts_job *job)
{
    const channels_plan *plan = job->plan;
    const int step = (int)fov_pixel_bytes(plan->whole);
    const int pixels = PIECE / (int)depth_bytes(plan->whole->depth);
    for (int i = 0, in_parts = 0, first = 0; i < plan->count; i++) {
        const int size = (int)fov_pixel_bytes(&plan->parts[i]);
        for (int at = 0; at < pixels * size; at++, in_parts++) {
            const int in_whole = at / size * step + first + at % size;
            add_pick(job->table, plan->merges ? in_whole : in_parts,
                     plan->merges ? in_parts : in_whole);
        }
        first += size;
    }
}

// Where one side's pieces are in the first block, and how far it is to the next block's.
typedef struct piece_places {
    uint8_t *starts[MOST_PICKED];
    int32_t steps[MOST_PICKED];
} piece_places;

static void place_piece(piece_places *places, int which, const fov_image *image, uint8_t *start)
{
    places->starts[which] = start;
    places->steps[which] = image->channels * PIECE;
}

// Gives how many of the row's pixels it moved.
static int64_t pick_row(const parts_job *job, int index, int y)
{
    const channels_plan *plan = job->plan;
    const int channels = plan->whole->channels;
    piece_places whole, parts;
    const fov_image *part = plan->parts;
    for (int c = 0, within = 0; c < channels; c++) {
        place_piece(&whole, c, plan->whole, fov_row(plan->whole, index, y) + c * PIECE);
        place_piece(&parts, c, part, fov_row(part, index, y) + within * PIECE);
        if (++within == part->channels)
            within = 0, part++;
    }

    const piece_places *in = plan->merges ? &parts : &whole, *out = plan->merges ? &whole : &parts;
    const int64_t turn = (int64_t)sizeof(vi) / depth_bytes(plan->whole->depth);
    const int64_t turns = plan->whole->width / turn;
    for (int64_t block = 0; block < turns * PIECES; block += PIECES) {
        vi pieces[MOST_PICKED];
        for (int c = 0; c < channels; c++)
            pieces[c] = vi_load_spaced(in->starts[c] + block * in->steps[c], in->steps[c]);
        for (int c = 0; c < channels; c++) {
            const picked_piece *piece = &job->table[c];
            const int32_t step = out->steps[c];
            vi value = {0};
            for (int i = 0; i < piece->count; i++)
                value |= vi_pick_bytes(pieces[piece->sources[i]], in_every_piece(piece->picks[i]));
            vi_store_pieces(out->starts[c] + block * step,
                            (const int32_t[]){0, step, 2 * step, 3 * step}, value);
        }
    }
    return turns * turn;
}

static void move_parts(const void *context, int index, int y, line_writer *unused)
{
    (void)unused;
    const parts_job *job = context;
    const channels_plan *plan = job->plan;
    const int64_t width = plan->whole->width, step = fov_pixel_bytes(plan->whole);
    const int64_t strip = CACHED_BYTES / step;
    for (int64_t x = job->has_table ? pick_row(job, index, y) : 0; x < width; x += strip) {
        uint8_t *whole = fov_row(plan->whole, index, y) + x * step;
        for (int i = 0; i < plan->count; i++) {
            const int64_t size = fov_pixel_bytes(&plan->parts[i]);
            move_part(plan, whole, fov_row(&plan->parts[i], index, y) + x * size, size,
                      MIN_OF(strip, width - x));
            whole += size;
        }
    }
}

fov_status ISA_SYMBOL(fov_channels_cpu)(const channels_plan *plan)
{
    const fov_image *whole = plan->whole;
    if (plan->count == whole->channels && plan->count <= MOST_PLANES && whole->depth != FOV_F64) {
        const fov_views views = views_of(plan);
        const bool streams =
            fov_streaming_pays(plan->merges ? whole : plan->parts, 2 * fov_image_bytes(whole));
        fov_parallel_pixels(&views, move_range_of_planes, &(planes_job){plan, streams});
        return FOV_OK;
    }
    parts_job job = {plan, PICKS_ARE_FAST && whole->channels <= MOST_PICKED};
    if (job.has_table)
        make_table(&job);
    make_all_rows(whole, 2 * fov_image_bytes(whole), move_parts, &job);
    return FOV_OK;
}
