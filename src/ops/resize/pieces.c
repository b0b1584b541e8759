#include "ops/resize/pieces.h"

#include <stdlib.h>

#define CACHE_LINE 64

// A unit is what a piece has a whole number of: a byte for METHOD_PICK, else an element.
typedef struct unit_layout {
    int per_pixel, per_piece;
    int input_bytes, output_bytes;
    int taps_per_step;
} unit_layout;

static unit_layout layout_of(const resize_plan *plan)
{
    const int channels = plan->src->channels;
    if (plan->method == METHOD_PICK)
        return (unit_layout){(int)fov_pixel_bytes(plan->src), PIECE_BYTES, 1, 1, 1};
    if (plan->method == METHOD_FLOAT)
        return (unit_layout){channels, PIECE_LANES, sizeof(float), sizeof(float), 1};
    const bool pairs_fit = channels + PIECE_LANES <= PIECE_BYTES;
    return (unit_layout){channels, PIECE_LANES, 1, plan->method == METHOD_LINEAR ? 2 : 4,
                         pairs_fit ? 2 : 1};
}

// Gives each unit's place in the input row, in bytes.
static void locate_units(const resize_plan *plan, const fov_bytes *x_table, unit_layout units,
                         int32_t *places)
{
    const int32_t *firsts = axis_firsts(x_table);
    for (int unit = 0; unit < units.per_pixel; unit++)
        for (int x = 0; x < plan->x.outputs; x++)
            places[x * units.per_pixel + unit] =
                (firsts[x] * units.per_pixel + unit) * units.input_bytes;
}

// Gives each piece as many units as fit, and notes its first unit in `starts`. Gives their count.
static int cut(unit_layout units, const int32_t *places, int length, int32_t *starts)
{
    const int reach = ((units.taps_per_step - 1) * units.per_pixel + 1) * units.input_bytes;
    int count = 0;
    for (int unit = 0; unit < length;) {
        starts[count++] = unit;
        const int end = MIN_OF(unit + units.per_piece, length);
        int low = places[unit], high = low;
        for (unit++; unit < end; unit++) {
            low = MIN_OF(low, places[unit]);
            high = MAX_OF(high, places[unit]);
            if (high - low + reach > PIECE_BYTES)
                break;
        }
    }
    starts[count] = length;
    return count;
}

static void set_picks(const resize_plan *plan, unit_layout units, const int32_t *places, int count,
                      int piece, row_pieces *pieces)
{
    int from = places[0];
    for (int i = 1; i < count; i++)
        from = MIN_OF(from, places[i]);
    pieces->from[piece] = from;

    // A lane's picks are its place times `repeat`, plus `pattern`. Hosts are little-endian.
    uint32_t repeat = 0x01010101, pattern = 0x03020100;
    if (plan->method != METHOD_FLOAT) {
        const bool paired = units.taps_per_step == 2;
        repeat = paired ? 0x00010001 : 1;
        pattern = PICK_ZERO * 0x01000100 | (paired ? (uint32_t)units.per_pixel : PICK_ZERO) << 16;
    }
    int32_t *picks = pieces->picks + (int64_t)piece * PIECE_LANES;
    for (int i = 0; i < count; i++) {
        if (plan->method == METHOD_PICK)
            ((uint8_t *)picks)[i] = (uint8_t)(places[i] - from);
        else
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
                        const int32_t *starts, row_pieces *pieces)
{
    for (int step = 0; step < pieces->steps; step++) {
        int32_t *lanes = pieces->weights + (int64_t)step * pieces->count * PIECE_LANES;
        int piece = 0, unit = 0;
        for (int x = 0; x < plan->x.outputs; x++) {
            const float *weights = axis_weights(&plan->x, x_table, x) + step * units.taps_per_step;
            const int32_t weight = lane_weight(plan, units, weights);
            for (const int end = unit + units.per_pixel; unit < end; unit++) {
                piece += unit == starts[piece + 1];
                lanes[piece * PIECE_LANES + unit - starts[piece]] = weight;
            }
        }
    }
}

static void find_edges(const resize_plan *plan, const fov_bytes *x_table, row_pieces *pieces)
{
    const int32_t *firsts = axis_firsts(x_table);
    pieces->left_pixels = MAX_OF(0, -firsts[0]);
    pieces->right_pixels = MAX_OF(0, firsts[plan->x.outputs - 1] + plan->x.taps - plan->x.inputs);

    const int reach = (pieces->steps - 1) * pieces->step_bytes + PIECE_BYTES;
    int first = 0, end = pieces->count;
    for (int i = 0; i < pieces->count; i++) {
        if (pieces->from[i] < 0)
            first = ROUND_UP(i + 1, PIECE_GROUP);
        if (pieces->from[i] + reach > pieces->row_bytes)
            end = MIN_OF(end, i - i % PIECE_GROUP);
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

// The four arrays share one zeroed block, which starts with the picks.
static bool allocate(row_pieces *pieces, int weight_steps)
{
    const size_t count = (size_t)pieces->count, lanes = count * PIECE_LANES;
    const size_t words = lanes * (1 + (size_t)weight_steps) + 2 * count;
    pieces->picks = aligned_alloc(CACHE_LINE, ROUND_UP(words * sizeof(int32_t), CACHE_LINE));
    if (!pieces->picks)
        return false;
    memset(pieces->picks, 0, words * sizeof(int32_t));
    pieces->weights = pieces->picks + lanes;
    pieces->from = pieces->weights + lanes * (size_t)weight_steps;
    pieces->to = pieces->from + count;
    return true;
}

static bool plan_with(const resize_plan *plan, const fov_bytes *x_table, unit_layout units,
                      int32_t *places, int32_t *starts, row_pieces *pieces)
{
    const int length = plan->x.outputs * units.per_pixel;
    locate_units(plan, x_table, units, places);
    const int used = cut(units, places, length, starts);
    const int pixel_bytes = units.per_pixel * units.input_bytes;
    *pieces = (row_pieces){.count = ROUND_UP(used, PIECE_GROUP),
                           .all_full = starts[used - 1] == (used - 1) * units.per_piece,
                           .steps = plan->x.taps / units.taps_per_step,
                           .step_bytes = pixel_bytes * units.taps_per_step,
                           .pixel_bytes = pixel_bytes,
                           .row_bytes = pixel_bytes * plan->x.inputs};
    if (!allocate(pieces, plan->method == METHOD_PICK ? 0 : pieces->steps))
        return false;

    for (int i = 0; i < used; i++) {
        set_picks(plan, units, places + starts[i], starts[i + 1] - starts[i], i, pieces);
        pieces->to[i] = starts[i] * units.output_bytes;
    }
    for (int i = used; i < pieces->count; i++) {  // Spare pieces write just past the row.
        pieces->from[i] = pieces->from[used - 1];
        pieces->to[i] = length * units.output_bytes;
    }
    if (plan->method != METHOD_PICK)
        set_weights(plan, x_table, units, starts, pieces);
    find_edges(plan, x_table, pieces);
    return true;
}

fov_status fov_pieces_plan(const resize_plan *plan, const fov_bytes *x_table, row_pieces *pieces)
{
    const unit_layout units = layout_of(plan);
    const size_t length = (size_t)plan->x.outputs * (size_t)units.per_pixel;
    int32_t *scratch = calloc(2 * length + 1, sizeof *scratch);
    const bool planned =
        scratch && plan_with(plan, x_table, units, scratch, scratch + length, pieces);
    free(scratch);
    return planned ? FOV_OK : FAIL(FOV_ERR_MEMORY, "out of memory for resize's weights");
}

void fov_pieces_free(row_pieces *pieces)
{
    free(pieces->picks);
}
