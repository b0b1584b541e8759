// The solver's stages, compiled for one instruction set.
//
// Rounded motion is constant over runs of pixels, so the CPU warps without gathering: it copies a
// whole vector for each run, and the next run overwrites the excess.
#define STAGE_SOURCE fov_btv_source
#include "simd/gather.h"
#include "tools/btv/btv.kernel"

enum {
    SEGMENT = 512,  // Pixels of a row that are warped at once. No run crosses into the next.
    LINE = SEGMENT + LANES,
};

#define ROW_STAGE(name) DESCRIBE_STAGE(name, btv_planes, .kind = STAGE_MAP, .row = name##_row)

// A segment's runs, which lie at its start in the planes of places and of lengths.
typedef struct runs {
    int32_t *places;
    uint8_t *lengths;
} runs;

INLINE runs runs_at(site at, plane places, plane lengths)
{
    return (runs){(int32_t *)address_of(at, places),
                  (uint8_t *)address_near(at, lengths, -at.x, 0) + at.x};
}

INLINE void prefetch_runs(runs of)
{
    for (int line = 0; line < 4; line++)
        __builtin_prefetch(of.places + 16 * line, 0, 2);
    __builtin_prefetch(of.lengths, 0, 2);
}

static void btv_find_runs_row(const void *given, site at, int end)
{
    const btv_planes *p = given;
    for (; at.x < end; at.x += SEGMENT) {
        const runs found = runs_at(at, p->places, p->lengths);
        const int count = MIN_OF(SEGMENT, end - at.x);
        for (int x = 0, run = 0; x < count; run++) {
            const int32_t first = found.places[x];
            const unsigned breaks = vi_mask_bits(vi_load(found.places + x) != vi_count_from(first));
            const int length = __builtin_ctz(breaks | 1U << MIN_OF(LANES, count - x));
            found.places[run] = first;
            found.lengths[run] = (uint8_t)length;
            x += length;
        }
    }
}
ROW_STAGE(btv_find_runs)

// Warps the rows under one row of samples and blurs them down, into the row of corrections.
INLINE void blur_down(const btv_planes *p, site at, int count, int channels)
{
    _Alignas(64) float lines[MAX_CHANNELS][LINE];
    const float *estimate = origin_of(at, layer_of(p->estimate, 0));
    const int stride = p->estimate.stride, height = p->height * p->scale;
    const int64_t layer_size = p->estimate.layer_size;
    for (int down = 0; down < p->blur_size; down++) {
        site row = at;
        row.y = mirrored(at.y * p->scale + down - p->blur_size / 2, height);
        const runs from = runs_at(row, p->sample_places, p->sample_lengths);
        row.y = MIN_OF(row.y + p->scale, height);
        prefetch_runs(runs_at(row, p->sample_places, p->sample_lengths));
        for (int64_t x = 0, run = 0; x < count; x += from.lengths[run++]) {
            const int place = from.places[run];
            const float *source =
                estimate + (row_of_place(place) * stride + column_of_place(place));
            FOR_PLANES (c, channels)
                vf_store(lines[c] + x, vf_load(source + c * layer_size));
        }
        const float weight = p->blur[down];
        FOR_PLANES (c, channels) {
            float *sum = address_of(at, layer_of(p->corrections, at.layer * channels + c));
            for (int x = 0; x < count; x += LANES)
                vf_store(sum + x,
                         (down ? vf_load(sum + x) : vf_set(0)) + weight * vf_load(lines[c] + x));
        }
    }
}

static void compare_across(const btv_planes *p, site at, int channel)
{
    const int wide = p->width * p->scale, radius = p->blur_size / 2;
    float *line = address_of(at, layer_of(p->corrections, at.layer * p->channels + channel));
    for (int i = 1; i <= radius; i++) {
        line[-i] = line[i];
        line[wide - 1 + i] = line[wide - 1 - i];
    }
    for (; at.x < p->width; at.x += LANES) {
        int32_t offsets[LANES];
        vi_store(offsets, 4 * p->scale * vi_min(vi_count_from(at.x), vi_set(p->width - 1)));
        vf blurred = vf_set(0);
        for (int tap = 0; tap < p->blur_size; tap += 4) {
            vi taps[4];
            vi_gather_words((const uint8_t *)(line + tap - radius), offsets, 4, taps);
            FOR_PLANES (k, 4) {
                if (tap + k < p->blur_size)
                    blurred += p->blur[tap + k] * vf_from_bits(taps[k]);
            }
        }
        store_sign(p, at, channel, blurred);
    }
}

// It spreads the signs too, while they are in cache.
static void btv_compare_row(const void *given, site at, int end)
{
    const btv_planes planes = *(const btv_planes *)given, *p = &planes;
    const int wide = end * p->scale;
    for (site part = at; part.x < wide; part.x += SEGMENT) {
        if (p->channels == 1)
            blur_down(p, part, MIN_OF(SEGMENT, wide - part.x), 1);
        else
            blur_down(p, part, MIN_OF(SEGMENT, wide - part.x), 3);
    }
    for (int c = 0; c < p->channels; c++) {
        compare_across(p, at, c);
        for (site part = at; part.x < wide; part.x += LANES)
            spread(p, part, at.layer * p->channels + c);
    }
}
ROW_STAGE(btv_compare)

// Warps one frame's corrections, spreading them down the columns as it does.
INLINE void warp_corrections(const btv_planes *p, site at, int count, int channels, int terms,
                             float lines[][LINE])
{
    const runs from = runs_at(at, p->return_places, p->return_lengths);
    const float *corrections = origin_of(at, layer_of(p->corrections, at.layer * channels));
    const float *spread_rows = origin_of(at, p->row_spread);
    const int64_t stride = p->corrections.stride, layer_size = p->corrections.layer_size;
    const int64_t term_size = p->row_spread.stride;
    at.y++;
    prefetch_runs(runs_at(at, p->return_places, p->return_lengths));
    for (int64_t x = 0, run = 0; x < count; x += from.lengths[run++]) {
        const int place = from.places[run];
        const float *rows = spread_rows + row_of_place(place);
        const float *source = corrections + ((int64_t)*rows * stride + column_of_place(place));
        vf values[MAX_CHANNELS];
        FOR_PLANES (c, channels)
            values[c] = rows[term_size] * vf_load(source + c * layer_size);
        for (int term = 1; term < terms; term++) {
            FOR_PLANES (c, channels)
                values[c] +=
                    rows[(1 + term) * term_size] * vf_load(source + c * layer_size + term * stride);
        }
        FOR_PLANES (c, channels)
            vf_store(lines[c] + x, values[c]);
    }
}

INLINE void add_corrections(const btv_planes *p, site at, int count, int channels,
                            float sums[][LINE])
{
    _Alignas(64) float lines[MAX_CHANNELS][LINE];
    for (at.layer = 0; at.layer < p->window_size; at.layer++) {
        if (p->terms == 2)
            warp_corrections(p, at, count, channels, 2, lines);
        else
            warp_corrections(p, at, count, channels, p->terms, lines);
        for (int x = 0; x < count; x += LANES) {
            FOR_PLANES (c, channels)
                vf_store(sums[c] + x,
                         (at.layer ? vf_load(sums[c] + x) : vf_set(0)) + vf_load(lines[c] + x));
        }
    }
}

static void btv_descend_row(const void *given, site at, int end)
{
    const btv_planes planes = *(const btv_planes *)given, *p = &planes;
    _Alignas(64) float sums[MAX_CHANNELS][LINE];
    for (; at.x < end; at.x += SEGMENT) {
        const int count = MIN_OF(SEGMENT, end - at.x);
        if (p->channels == 1)
            add_corrections(p, at, count, 1, sums);
        else
            add_corrections(p, at, count, 3, sums);
        for (int c = 0; c < p->channels; c++) {
            for (site part = at; part.x < at.x + count; part.x += LANES)
                descend(p, part, c, vf_load(sums[c] + (part.x - at.x)));
        }
    }
}
ROW_STAGE(btv_descend)

// Only a GPU runs it by itself.
DESCRIBE_STAGE(btv_spread, btv_planes, .kind = STAGE_MAP)
