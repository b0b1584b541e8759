// A tile's channels. Its rows pass through rings that stay in the cache: resized, smoothed, binned
// by gradient and summed over cells in 16 bits, then normalised and smoothed again in 32.
#include "simd/narrow.h"
#include "tools/cascade/cells/lanes.h"
#include "tools/cascade/cells/pyramid.h"
#include "tools/cascade/pixels_cpu.h"

#define ROWS_AHEAD 4
#define CELL_HALO 2  // One cell to normalise, and one to smooth.

void ISA_SYMBOL(fov_colour_row)(const uint8_t *pixels, int channels, bool red_first, int width,
                                uint8_t *const colours[COLOURS])
{
    for (int x = 0; x < width; x += PIXELS_AT_ONCE) {
        vi rgb[3], parts[COLOURS][4];
        load_colours(pixels, channels, red_first, x, width, rgb);
        FOR_PLANES (part, 4) {
            vi luv[COLOURS];
            luv_of(vf_from_int(vi_widen(rgb[0], 1, part)), vf_from_int(vi_widen(rgb[1], 1, part)),
                   vf_from_int(vi_widen(rgb[2], 1, part)), luv);
            FOR_PLANES (c, COLOURS)
                parts[c][part] = luv[c];
        }
        FOR_PLANES (c, COLOURS)
            vb_store(colours[c] + x, (vb)vi_pack_u8(parts[c]));
    }
}

typedef struct tile_pass {
    const pyramid_level *level;
    const fov_image *source;
    tile_rows *rows;
    int first_cell, cells;  // Those of a row that are summed.
    int next_pixel_row;     // Counted as the taps are.
    int held[2];            // The source rows in `across`.
} tile_pass;

typedef int16_t colour_rows[COLOURS][TILE_PIXELS];

static void sum_across(const tile_pass *pass, int y, colour_rows out)
{
    const row_taps taps = pass->level->across;
    const uint8_t *row = fov_row(pass->source, 0, y);
    const int64_t plane = pass->source->batch_stride;
    const int width = tap_count(pass->cells);
    // A tile takes too little of each row for the CPU to see what comes next.
    const uint8_t *later =
        fov_row(pass->source, 0, MIN_OF(y + ROWS_AHEAD, pass->source->height - 1));
    for (int x = 0, piece = pass->first_cell / 2; x < width; x += SHORTS, piece += PIECES) {
        const vi low_picks = vi_load(taps.picks[0] + 4 * piece);
        const vi high_picks = vi_load(taps.picks[1] + 4 * piece);
        const vi low_weights = vi_load(taps.weights[0] + 4 * piece);
        const vi high_weights = vi_load(taps.weights[1] + 4 * piece);
        FOR_PLANES (c, COLOURS) {
            __builtin_prefetch(later + c * plane + taps.starts[piece]);
            const vi bytes = vi_load_pieces(row + c * plane, taps.starts + piece);
            const vi low = vi_dot_pairs(vi_pick_bytes(bytes, low_picks), low_weights);
            const vi high = vi_dot_pairs(vi_pick_bytes(bytes, high_picks), high_weights);
            vs_store(out[c] + x, vs_pack_pieces(low >> 4, high >> 4));
        }
    }
}

INLINE colour_rows *row_across(tile_pass *pass, int y)
{
    if (pass->held[y % 2] != y)
        sum_across(pass, y, pass->rows->across[y % 2]);
    pass->held[y % 2] = y;
    return &pass->rows->across[y % 2];
}

// Resizes one more row, which completes the smoothing of the one before.
static void add_pixel_row(tile_pass *pass)
{
    const int y = pass->next_pixel_row++, width = tap_count(pass->cells);
    const cell_tap tap = pass->level->down[y];
    tile_rows *rows = pass->rows;
    colour_rows *upper = row_across(pass, tap.first), *lower = row_across(pass, tap.second);
    colour_rows *oldest = &rows->resized[y % 2], *middle = &rows->resized[(y + 1) % 2];
    const vs upper_weight = vs_set(tap.first_weight), lower_weight = vs_set(tap.second_weight);
    for (int x = 0; x < width; x += SHORTS) {
        FOR_PLANES (c, COLOURS) {
            const vs pixel = (vs_high_product(vs_load((*upper)[c] + x), upper_weight) +
                              vs_high_product(vs_load((*lower)[c] + x), lower_weight) + 2) >>
                             2;
            const vs between = vs_load((*middle)[c] + x);
            vs_store(rows->column_sums[c] + x,
                     vs_load((*oldest)[c] + x) + between + between + pixel);
            vs_store((*oldest)[c] + x, pixel);
        }
    }
    colour_rows *smooth = &rows->smooth[y % (CELL + 2)];
    for (int x = 0; x < width - 2; x += SHORTS) {
        FOR_PLANES (c, COLOURS) {
            const int16_t *sums = rows->column_sums[c] + x;
            const vs between = vs_load(sums + 1);
            vs_store((*smooth)[c] + x, vs_load(sums) + between + between + vs_load(sums + 2));
        }
    }
}

// Adds the steepest colour's gradient to the two bins on either side of it. Bins 1 and 2 take all
// that is oblique, and 5 and 4 the part of that which falls to the right.
INLINE void bin_gradients(colour_rows above, colour_rows row, colour_rows below, int x, vs *bins)
{
    vs across = {0}, down = {0}, steepest = {0};
    FOR_PLANES (c, COLOURS) {
        const vs gx = vs_load(row[c] + x + 2) - vs_load(row[c] + x);
        const vs gy = vs_load(below[c] + x + 1) - vs_load(above[c] + x + 1);
        const vs size = vs_abs(gx) + vs_abs(gy);
        const vs_mask is_steeper = vs_greater(size, steepest);
        across = c ? vs_select(is_steeper, gx, across) : gx;
        down = c ? vs_select(is_steeper, gy, down) : gy;
        steepest = c ? vs_max(size, steepest) : size;
    }
    const vs a = vs_abs(across), b = vs_abs(down), falls = (across ^ down) >> 15;
    const vs root_3_a = a + vs_high_product(a, vs_set((int16_t)ROOT_3_FRACTION));
    const vs root_3_b = b + vs_high_product(b, vs_set((int16_t)ROOT_3_FRACTION));
    const vs at_30 = vs_min(b + b, vs_minus_or_zero(root_3_a, b));
    const vs at_60 = vs_min(a + a, vs_minus_or_zero(root_3_b, a));
    bins[0] += vs_minus_or_zero(a, root_3_b);
    bins[1] += at_30;
    bins[2] += at_60;
    bins[3] += vs_minus_or_zero(b, root_3_a);
    bins[4] += at_60 & falls;
    bins[5] += at_30 & falls;
}

static void sum_cell_columns(tile_rows *rows, int y, int width)
{
    colour_rows *smooth[CELL + 2];
    for (int i = 0; i < CELL + 2; i++)
        smooth[i] = &rows->smooth[(CELL * y + PIXEL_HALO + i) % (CELL + 2)];
    for (int x = 0; x < width; x += SHORTS) {
        vs bins[BINS] = {{0}};
#pragma GCC unroll 1
        for (int i = 0; i < CELL; i++)
            bin_gradients(*smooth[i], *smooth[i + 1], *smooth[i + 2], x, bins);
        bins[1] -= bins[5];
        bins[2] -= bins[4];
        UNROLL
        for (int k = 0; k < BINS; k++)
            vs_store(rows->cell_columns[COLOURS + k] + x, bins[k]);
        FOR_PLANES (c, COLOURS) {
            vs sum = {0};
            FOR_PLANES (i, CELL)
                sum += vs_load((*smooth[i + 1])[c] + x + 1);
            vs_store(rows->cell_columns[c] + x, sum);
        }
    }
}

// Puts row y's sums in their ring, from this place on.
static void sum_cells(tile_pass *pass, int y, int place)
{
    tile_rows *rows = pass->rows;
    while (pass->next_pixel_row < CELL * (y + 1) + 2 * PIXEL_HALO)
        add_pixel_row(pass);
    sum_cell_columns(rows, y, CELL * pass->cells);
    for (int x = 0; x < pass->cells; x += LANES) {
        vi magnitude = {0};
        UNROLL
        for (int i = 0; i < COLOURS + BINS; i++) {
            const int16_t *columns = rows->cell_columns[i] + CELL * x;
            const vi sum = vs_sum_fours(vs_load(columns), vs_load(columns + SHORTS));
            vi_store(rows->sums[y % 4][i + (i >= COLOURS)] + place + x, sum);
            if (i >= COLOURS)
                magnitude += sum;
        }
        vi_store(rows->sums[y % 4][MAGNITUDE] + place + x, magnitude);
    }
}

INLINE vi weigh_1_4_1(const int32_t *row)
{
    return vi_load(row) + 4 * vi_load(row + 1) + vi_load(row + 2);
}

// Normalises row y, which completes the smoothing down of the one before.
static void normalise_row(tile_rows *rows, int y, int height, int count)
{
    const int above = clamp_index(y - 1, height) % 4, here = clamp_index(y, height) % 4;
    const int below = clamp_index(y + 1, height) % 4, oldest = y & 1;
    for (int x = 0; x < count; x += LANES) {
        const vf gain = cell_gain(weigh_1_4_1(rows->sums[above][MAGNITUDE] + x) +
                                  4 * weigh_1_4_1(rows->sums[here][MAGNITUDE] + x) +
                                  weigh_1_4_1(rows->sums[below][MAGNITUDE] + x));
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            const vi sum = vi_load(rows->sums[here][c] + x + 1);
            const vi value = c < COLOURS ? sum : normalise(sum, gain);
            const vi between = vi_load(rows->normalised[!oldest][c] + x);
            vi_store(rows->cell_column_sums[c] + x,
                     vi_load(rows->normalised[oldest][c] + x) + between + between + value);
            vi_store(rows->normalised[oldest][c] + x, value);
        }
    }
}

static void store_row(const cell_pyramid *pyramid, level_tile tile, const tile_rows *rows, int y)
{
    const int width = pyramid->plan->levels[tile.level].cells_x;
    const size_t margin = (size_t)pyramid->plan->pad_x + 1;
    for (int c = 0; c < CHANNELS; c++) {
        uint8_t *out = channel_row(pyramid, tile.level, y, c);
        for (int x = 0; x < tile.width; x += LANES) {
            const int32_t *sums = rows->cell_column_sums[c] + x;
            const vi between = vi_load(sums + 1);
            vi_store_8(out + tile.x + x,
                       cell_byte(vi_load(sums) + between + between + vi_load(sums + 2)));
        }
        if (tile.x == 0)
            memset(out - margin, out[0], margin);
        if (tile.x + tile.width == width)
            memset(out + width, out[width - 1], margin);
    }
}

void ISA_SYMBOL(fov_channels_tile)(const cell_pyramid *pyramid, level_tile tile, tile_rows *rows)
{
    const cascade_level *size = &pyramid->plan->levels[tile.level];
    const int left = MAX_OF(tile.x - CELL_HALO, 0);
    const int right = MIN_OF(tile.x + tile.width + CELL_HALO, size->cells_x);
    const int place = left - (tile.x - CELL_HALO), end = place + right - left;
    int next = MAX_OF(tile.y - CELL_HALO, 0);
    tile_pass pass = {&pyramid->levels[tile.level],
                      &pyramid->halvings[size->halving],
                      rows,
                      left,
                      right - left,
                      CELL * next,
                      {-1, -1}};
    for (int y = tile.y - 1; y <= tile.y + tile.height; y++) {
        for (; next <= MIN_OF(y + 1, size->cells_y - 1); next++) {
            sum_cells(&pass, next, place);
            for (int c = 0; c < CHANNELS; c++) {
                int32_t *sums = rows->sums[next % 4][c];
                sums[end] = sums[end + 1] = sums[end - 1];
                if (place)
                    sums[0] = sums[1] = sums[place];
            }
        }
        normalise_row(rows, y, size->cells_y, tile.width + 2);
        if (y > tile.y)
            store_row(pyramid, tile, rows, y - 1);
    }
}
