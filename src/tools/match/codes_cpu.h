// Turns descriptors into the codes that a CPU's screen reads.
//
// For products, a query's codes v are stored as s = h - v. With a train row's codes u,
//     |u - v|^2 = |u - h|^2 + 2 u.s + (|s|^2 - 2 h sum(s)),
// so the screen starts from half of the first term, and the query's limit allows for the last.
#ifndef FOV_MATCH_CODES_CPU_H
#define FOV_MATCH_CODES_CPU_H

#include "tools/match/screens_cpu.h"

enum {
    PIECE = 256,  // Elements that are encoded at a time.
};

typedef struct cpu_coder {
    match_metric metric;
    cpu_screen screen;
    int64_t code_bytes;  // Of a row, in whole steps.
    float scale;
    float *centres;
} cpu_coder;

static int codes_per_element(const cpu_screen *screen)
{
    return screen->form == CODES_IN_NIBBLES || screen->form == CODES_WITH_PARITIES ? 2 : 1;
}

static void fit_grid(cpu_coder *coder, const fov_image *train)
{
    float widest = 0;
    for (int i = 0; i < coder->metric.length; i++)
        widest = fmaxf(widest, sample_range(coder->metric, fov_row(train, 0, 0), train->row_stride,
                                            train->height, i, &coder->centres[i]));
    coder->scale = scale_of_range(coder->metric, widest);
}

INLINE void round_to_grid(const cpu_coder *coder, const uint8_t *row, int first, int count,
                          uint8_t *restrict codes)
{
    const match_metric metric = coder->metric;
    const float top = (float)metric.levels, scale = coder->scale, *centres = coder->centres + first;
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        const vf values = metric.is_float ? vf_load((const float *)row + first + i)
                                          : vf_from_int(vi_load_u8(row + first + i));
        const vf places = (values - vf_load(centres + i)) * scale + top / 2;
        vi_store_8(codes + i, vi_truncate(vf_min(vf_max(places, vf_set(0)), vf_set(top)) + 0.5F));
    }
    for (; i < count; i++)
        codes[i] = (uint8_t)code_of(metric, element_at(metric, row, first + i), centres[i], scale);
}

// Encodes a piece of a row, padded with zeros to whole steps. Gives its share of the row's term.
INLINE int32_t encode_piece(const cpu_coder *coder, const uint8_t *row, int first, bool is_query,
                            uint8_t *restrict codes)
{
    const int count = MIN_OF(coder->metric.length - first, PIECE);
    const int filled = count * codes_per_element(&coder->screen);
    memset(codes + (filled - 1) / STEP_BYTES * STEP_BYTES, 0, STEP_BYTES);
    const uint8_t *from = row + first;
    if (coder->screen.form == CODES_IN_NIBBLES) {
        const int shift = is_query ? 4 : 0;  // A query's nibble is where its table begins.
        for (int i = 0; i < count; i++) {
            codes[i] = (uint8_t)((from[i] & 15) << shift);
            codes[count + i] = (uint8_t)(from[i] >> 4 << shift);
        }
    } else if (coder->metric.has_grid) {
        round_to_grid(coder, row, first, count, codes);
    } else {
        memcpy(codes, from, (size_t)count);
    }
    for (int i = 0; coder->screen.form == CODES_WITH_PARITIES && i < count; i++)
        codes[count + i] = (uint8_t)parities_of_pairs(from[i]);
    if (coder->screen.form != CODES_FOR_PRODUCTS)
        return 0;

    const int16_t middle = (int16_t)(coder->metric.levels / (SIGNED_QUERIES ? 2 : 1));
    int32_t term = 0;
    for (int i = 0; i < count; i++) {
        const int16_t flipped = (int16_t)(middle - codes[i]);
        term += flipped * (int16_t)(is_query ? flipped - 2 * middle : flipped);
        if (is_query)
            codes[i] = (uint8_t)flipped;
    }
    return term;
}

static int32_t encode_query(const cpu_coder *coder, const uint8_t *row, uint8_t *codes)
{
    int32_t term = 0;
    for (int first = 0; first < coder->metric.length; first += PIECE)
        term += encode_piece(coder, row, first, true,
                             codes + first * codes_per_element(&coder->screen));
    return term;
}

INLINE void deal_units(const uint8_t *codes, int64_t bytes, int unit, int panel_rows, uint8_t *to)
{
    for (int64_t at = 0; at < bytes; at += STEP_BYTES)
        for (int i = 0; i < STEP_BYTES / unit; i++)
            memcpy(to + (at + i * unit) * panel_rows, codes + at + i * unit, (size_t)unit);
}

INLINE void deal_codes(const cpu_screen *screen, const uint8_t *codes, int64_t bytes, int place,
                       uint8_t *to)
{
    const int rows = TILE_VECTORS * LANES;
    if (HAS_BYTE_LOOKUP && screen->unit_bytes == 1)
        deal_units(codes, bytes, 1, NIBBLE_ROWS, to + place);
    else if (GAPS_TAKE_PAIRS && screen->unit_bytes == 8)
        deal_units(codes, bytes, 8, rows, to + 8 * (place % 2 * rows / 2 + place / 2));
    else
        deal_units(codes, bytes, 4, rows, to + 4 * place);
}

// Writes the codes of the panel's row number `place`, and gives where its sums start.
INLINE int32_t encode_train_row(const cpu_coder *coder, const uint8_t *row, int place,
                                uint8_t *panel)
{
    if (coder->screen.form == CODES_AS_THEY_ARE && !coder->metric.has_grid &&
        coder->code_bytes == coder->metric.length) {
        deal_codes(&coder->screen, row, coder->code_bytes, place, panel);
        return 0;
    }
    _Alignas(64) uint8_t codes[2 * PIECE];
    const int per_element = codes_per_element(&coder->screen);
    int32_t term = 0;
    for (int first = 0; first < coder->metric.length; first += PIECE) {
        term += encode_piece(coder, row, first, false, codes);
        const int64_t at = first * per_element;
        deal_codes(&coder->screen, codes, MIN_OF(coder->code_bytes - at, PIECE * per_element),
                   place, panel + at * coder->screen.panel_rows);
    }
    return term / 2;
}

// What the screen's sums may reach, given the limit on the distance of codes.
INLINE int32_t limit_of_sums(const cpu_coder *coder, int32_t limit, int32_t query_term)
{
    if (coder->screen.form != CODES_FOR_PRODUCTS)
        return limit;
    return limit < 0 ? INT32_MIN : (int32_t)(((int64_t)limit - query_term) >> 1);
}

#endif
