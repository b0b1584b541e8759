#include "ops/resize/pieces.h"

#include <stdlib.h>

// A unit is what a piece has a whole number of: an element, or a byte or word that is picked.
typedef struct unit_layout {
    int per_pixel, per_piece;
    int input_bytes, output_bytes;
    int taps_per_step;
    int window_bytes;
    int lanes, pieces_per_vector;
    bool of_words;
} unit_layout;

static unit_layout layout_of(const resize_plan *plan, int lanes)
{
    const int channels = plan->src.channels, pixel = (int)fov_pixel_bytes(&plan->src);
    const int pieces = lanes / PIECE_LANES;
    if (plan->method == METHOD_PICK && pixel % 4)
        return (unit_layout){pixel, PIECE_BYTES, 1, 1, 1, PIECE_BYTES, lanes, pieces};
    // Where a pixel about fills a piece, loading pieces is quicker than picking across a vector.
    if (plan->method == METHOD_FLOAT && channels >= 3 && 4 * lanes < WIDEST_VECTOR)
        return (unit_layout){channels, PIECE_LANES, 4, 4, 1, PIECE_BYTES, lanes, pieces};
    if (plan->method == METHOD_PICK || plan->method == METHOD_FLOAT) {
        const int words = plan->method == METHOD_PICK ? pixel / 4 : channels;
        return (unit_layout){words, lanes, 4, 4, 1, 8 * lanes, lanes, 1, true};
    }
    const int sum_bytes = plan->method == METHOD_LINEAR ? 2 : 4;
    const int taps = channels + PIECE_LANES <= PIECE_BYTES ? 2 : 1;
    return (unit_layout){channels, PIECE_LANES, 1, sum_bytes, taps, PIECE_BYTES, lanes, pieces};
}

// The row's units, and the pieces that they are cut into.
typedef struct cuts {
    int length, count;
    int32_t *places;  // Of each unit in the input row, in bytes.
    int32_t *starts;  // Each piece's first unit.
    int32_t *lows;    // Each piece's least place.
    int widest;       // The most by which places differ within a piece.
} cuts;

static void locate_units(const resize_plan *plan, const fov_bytes *x_table, unit_layout units,
                         int32_t *places)
{
    const int32_t *firsts = axis_firsts(x_table);
    for (int unit = 0; unit < units.per_pixel; unit++)
        for (int x = 0; x < plan->x.outputs; x++)
            places[x * units.per_pixel + unit] =
                (firsts[x] * units.per_pixel + unit) * units.input_bytes;
}

// From a unit's place to the end of its last tap.
static int reach_of(unit_layout units, int steps)
{
    return ((steps * units.taps_per_step - 1) * units.per_pixel + 1) * units.input_bytes;
}

// Gives each piece as many units as fit.
static void cut(unit_layout units, cuts *row)
{
    const int room = units.window_bytes - reach_of(units, 1);
    for (int unit = 0; unit < row->length; row->count++) {
        row->starts[row->count] = unit;
        const int end = MIN_OF(unit + units.per_piece, row->length);
        int low = row->places[unit], high = low;
        for (unit++; unit < end; unit++) {
            const int place = row->places[unit];
            if (MAX_OF(high, place) - MIN_OF(low, place) > room)
                break;
            low = MIN_OF(low, place);
            high = MAX_OF(high, place);
        }
        row->lows[row->count] = low;
        row->widest = MAX_OF(row->widest, high - low);
    }
    row->starts[row->count] = row->length;
}

// Only the widest vectors pick words from two in one instruction. The others take three, so they
// prefer windows of one vector, unless that leaves many lanes empty.
static void cut_narrowly(unit_layout *units, cuts *row)
{
    if (units->of_words && 4 * units->lanes < WIDEST_VECTOR) {
        unit_layout narrow = *units;
        narrow.window_bytes /= 2;
        cut(narrow, row);
        if (row->count <= CEIL_DIV(row->length, units->lanes) * 3 / 2) {
            *units = narrow;
            return;
        }
        row->count = row->widest = 0;
    }
    cut(*units, row);
}

static int weight_steps(const resize_plan *plan, const row_pieces *pieces)
{
    return plan->method == METHOD_PICK ? 0 : pieces->steps;
}

// The piece's picks. Each step's weights follow, a vector apart.
static int32_t *lanes_of(const resize_plan *plan, unit_layout units, const row_pieces *pieces,
                         int piece)
{
    const int within = piece & (units.pieces_per_vector - 1);
    const int64_t piece_lanes = pieces->of_words ? units.lanes : PIECE_LANES;
    return pieces->lanes +
           ((piece - within) * (1 + (int64_t)weight_steps(plan, pieces)) + within) * piece_lanes;
}

static void set_picks(const resize_plan *plan, unit_layout units, const int32_t *places, int count,
                      int from, int32_t *picks)
{
    if (units.input_bytes == 4) {
        for (int i = 0; i < count; i++)
            picks[i] = units.of_words ? (places[i] - from) / 4
                                      : (places[i] - from) * 0x01010101 + 0x03020100;
    } else if (plan->method == METHOD_PICK) {
        for (int i = 0; i < count; i++)
            ((uint8_t *)picks)[i] = (uint8_t)(places[i] - from);
    } else {
        // A lane's picks are its place times `repeat`, plus `pattern`. Hosts are little-endian.
        const bool paired = units.taps_per_step == 2;
        const uint32_t repeat = paired ? 0x00010001 : 1;
        const uint32_t pattern =
            PICK_ZERO * 0x01000100 | (paired ? (uint32_t)units.per_pixel : PICK_ZERO) << 16;
        for (int i = 0; i < count; i++)
            picks[i] = (int32_t)((uint32_t)(places[i] - from) * repeat + pattern);
    }
}

static int32_t lane_weight(const resize_plan *plan, unit_layout units, const float *weights)
{
    if (plan->method == METHOD_FLOAT)
        return bits_from_float(weights[0]);
    const int32_t second = units.taps_per_step == 2 ? (int32_t)weights[1] : 0;
    return second * 0x10000 + (uint16_t)(int32_t)weights[0];
}

static void set_weights(const resize_plan *plan, const fov_bytes *x_table, unit_layout units,
                        const int32_t *starts, const row_pieces *pieces)
{
    for (int64_t step = 0; step < weight_steps(plan, pieces); step++) {
        int32_t *lane = NULL;
        int next_piece = 0, unit = 0;
        for (int x = 0; x < plan->x.outputs; x++) {
            const float *weights = axis_weights(&plan->x, x_table, x) + step * units.taps_per_step;
            const int32_t weight = lane_weight(plan, units, weights);
            for (const int end = unit + units.per_pixel; unit < end; unit++) {
                if (!lane || unit == starts[next_piece])
                    lane = lanes_of(plan, units, pieces, next_piece++) + (1 + step) * units.lanes;
                *lane++ = weight;
            }
        }
    }
}

static void find_edges(const resize_plan *plan, const fov_bytes *x_table, unit_layout units,
                       row_pieces *pieces)
{
    const int32_t *firsts = axis_firsts(x_table);
    pieces->left_pixels = MAX_OF(0, -firsts[0]);
    pieces->right_pixels = MAX_OF(0, firsts[plan->x.outputs - 1] + plan->x.taps - plan->x.inputs);

    const int reach = (pieces->steps - 1) * pieces->step_bytes + units.window_bytes;
    int first = 0, end = pieces->count;
    for (int i = 0; i < pieces->count; i++) {
        if (pieces->from[i] < 0)
            first = ROUND_UP(i + 1, units.pieces_per_vector);
        if (pieces->from[i] + reach > pieces->row_bytes)
            end = MIN_OF(end, i - i % units.pieces_per_vector);
    }
    pieces->inner_first = first;
    pieces->inner_end = MAX_OF(first, end);

    int head_end = 0, tail_start = pieces->row_bytes;
    for (int i = 0; i < first; i++)
        head_end = MAX_OF(head_end, pieces->from[i] + reach);
    for (int i = pieces->inner_end; i < pieces->count; i++)
        tail_start = MIN_OF(tail_start, pieces->from[i]);
    pieces->head_end = MIN_OF(head_end, pieces->row_bytes);
    pieces->tail_start = MAX_OF(tail_start, 0);
}

// The three arrays share one zeroed block, which starts with the lanes.
static bool allocate(const resize_plan *plan, unit_layout units, row_pieces *pieces)
{
    const size_t count = (size_t)pieces->count, vectors = count / (size_t)units.pieces_per_vector;
    const size_t lanes = vectors * (size_t)units.lanes * (1 + (size_t)weight_steps(plan, pieces));
    const size_t bytes = ROUND_UP((lanes + 2 * count) * sizeof(int32_t), WIDEST_VECTOR);
    pieces->lanes = aligned_alloc(WIDEST_VECTOR, bytes);
    if (!pieces->lanes)
        return false;
    memset(pieces->lanes, 0, bytes);
    pieces->from = pieces->lanes + lanes;
    pieces->to = pieces->from + count;
    return true;
}

static bool plan_with(const resize_plan *plan, const fov_bytes *x_table, unit_layout units,
                      cuts *row, row_pieces *pieces)
{
    locate_units(plan, x_table, units, row->places);
    cut_narrowly(&units, row);
    const int used = row->count, steps = plan->x.taps / units.taps_per_step;
    const int pixel_bytes = units.per_pixel * units.input_bytes;
    const bool pairs = steps % 2 == 0 && row->widest + reach_of(units, 2) <= units.window_bytes;
    *pieces = (row_pieces){
        .count = ROUND_UP(used, units.pieces_per_vector),
        .of_words = units.of_words,
        .two_vectors = units.of_words && row->widest + reach_of(units, 1 + pairs) > 4 * units.lanes,
        .all_full = row->starts[used - 1] == (used - 1) * units.per_piece,
        .pairs_steps = pairs,
        .steps = steps,
        .step_bytes = pixel_bytes * units.taps_per_step,
        .pixel_bytes = pixel_bytes,
        .row_bytes = pixel_bytes * plan->x.inputs};
    if (!allocate(plan, units, pieces))
        return false;

    for (int i = 0; i < used; i++) {
        const int start = row->starts[i];
        // Picked bytes lie inside the row, so their window can too, and then it needs no copy.
        if (units.input_bytes == 1 && plan->method == METHOD_PICK)
            row->lows[i] = MIN_OF(row->lows[i], MAX_OF(pieces->row_bytes - PIECE_BYTES, 0));
        set_picks(plan, units, row->places + start, row->starts[i + 1] - start, row->lows[i],
                  lanes_of(plan, units, pieces, i));
        pieces->from[i] = row->lows[i];
        pieces->to[i] = start * units.output_bytes;
    }
    for (int i = used; i < pieces->count; i++) {  // Spare pieces write just past the row.
        pieces->from[i] = pieces->from[used - 1];
        pieces->to[i] = row->length * units.output_bytes;
    }
    set_weights(plan, x_table, units, row->starts, pieces);
    find_edges(plan, x_table, units, pieces);
    return true;
}

bool fov_pieces_plan(const resize_plan *plan, const fov_bytes *x_table, int lanes,
                     row_pieces *pieces)
{
    const unit_layout units = layout_of(plan, lanes);
    const size_t length = (size_t)plan->x.outputs * (size_t)units.per_pixel;
    int32_t *scratch = calloc(3 * length + 1, sizeof *scratch);
    if (!scratch)
        return false;
    cuts row = {(int)length, 0, scratch, .lows = scratch + length, .starts = scratch + 2 * length};
    const bool planned = plan_with(plan, x_table, units, &row, pieces);
    free(scratch);
    return planned;
}

void fov_pieces_free(row_pieces *pieces)
{
    free(pieces->lanes);
}
