// One output row, of the passes in the headers below.
#include "ops/resize/across_cpu.h"
#include "ops/resize/down_cpu.h"
#include "ops/resize/halve_cpu.h"

// A tap of an output row.
typedef struct turn {
    int y, tap;
} turn;

static int input_of(const resize_tables *tables, turn now)
{
    return clamp_index(axis_firsts(&tables->y)[now.y] + now.tap, tables->plan->src.height);
}

// The next that has weight and reads a later input row. If there is none nearby, the same turn.
static turn turn_after(const resize_tables *tables, turn now)
{
    const resize_axis *down = &tables->plan->y;
    const int input = input_of(tables, now);
    turn next = now;
    for (int tries = 0; tries < 4 * MOST_FIXED_TAPS; tries++) {
        if (++next.tap == down->taps) {
            if (++next.y == down->outputs)
                break;
            next.tap = clamp_index(input + 1 - axis_firsts(&tables->y)[next.y], down->taps);
        }
        if (input_of(tables, next) > input && axis_weights(down, &tables->y, next.y)[next.tap] != 0)
            return next;
    }
    return now;
}

// Gives the slot for an input row, and whether it was there.
static bool claim_slot(const resize_plan *plan, resize_ring *ring, int index, int input,
                       uint8_t **sums)
{
    const int slot = input % (plan->y.taps + 1);
    const int64_t number = (int64_t)index * plan->src.height + input + 1;
    const bool was_held = ring->held[slot] == number;
    ring->held[slot] = number;
    *sums = ring->rows + (size_t)slot * ring->stride;
    return was_held;
}

// The sums across a tap's input row, from the ring if it has them. The row below is summed at the
// same time if it is wanted next.
static const void *sums_for(const resize_tables *tables, resize_ring *ring, int index, turn now)
{
    const resize_plan *plan = tables->plan;
    const int input = input_of(tables, now);
    row_pair rows = {1, {fov_row(&plan->src, index, input)}};
    if (claim_slot(plan, ring, index, input, &rows.out[0]))
        return rows.out[0];
    if (!tables->pieces.count) {
        sum_across_plainly(plan, &tables->x, rows.in[0], rows.out[0]);
        return rows.out[0];
    }

    turn next = turn_after(tables, now);
    if (input_of(tables, next) == input + 1 &&
        !claim_slot(plan, ring, index, input + 1, &rows.out[1])) {
        rows.count = 2;
        rows.in[1] = rows.in[0] + plan->src.row_stride;
        next = turn_after(tables, next);
        rows.next[1] = fov_row(&plan->src, index, input_of(tables, turn_after(tables, next)));
    }
    rows.next[0] = fov_row(&plan->src, index, input_of(tables, next));
    sum_across(plan, &tables->pieces, &rows, ring->copies);
    return rows.out[0];
}

static void pick_row(const resize_tables *tables, resize_ring *ring, int index, int y, uint8_t *out)
{
    const resize_plan *plan = tables->plan;
    const int32_t *inputs = axis_firsts(&tables->y);
    row_pair rows = {1, {fov_row(&plan->src, index, inputs[y])}};
    const bool is_held = claim_slot(plan, ring, index, inputs[y], &rows.out[0]);
    if (!is_held && tables->pieces.count) {
        // A short row takes less time than memory needs to fetch the next.
        const int ahead = tables->pieces.row_bytes <= BYTES_A_START ? 3 : 1;
        const int64_t later =
            y + (int64_t)ahead * CEIL_DIV(plan->y.length, (int64_t)plan->y.inputs);
        rows.next[0] = fov_row(&plan->src, index, inputs[MIN_OF(later, plan->y.outputs - 1)]);
        sum_across(plan, &tables->pieces, &rows, ring->copies);
    } else if (!is_held) {
        sum_across_plainly(plan, &tables->x, rows.in[0], rows.out[0]);
    }
    const int64_t bytes = plan->x.outputs * fov_pixel_bytes(&plan->src);
    if (tables->streams)
        stream_bytes(out, rows.out[0], bytes);
    else
        memcpy(out, rows.out[0], (size_t)bytes);
}

static void blend_row(const resize_tables *tables, resize_ring *ring, int index, int y,
                      uint8_t *out)
{
    const resize_plan *plan = tables->plan;
    const int taps = plan->y.taps;
    const float *weights = axis_weights(&plan->y, &tables->y, y);
    const bool upwards = ADDS_UPWARDS(plan->src.depth, plan->y.filter == FILTER_LANCZOS4);
    for (int tap = 0; tap < taps; tap++) {
        const int place = upwards ? taps - 1 - tap : tap;
        ring->sources.weights[place] = weights[tap];
        ring->sources.rows[place] =
            weights[tap] != 0 ? sums_for(tables, ring, index, (turn){y, tap}) : ring->zeros;
    }
    ring->sources.y = y;
    sum_down(plan, &ring->sources, tables->streams, out);
}

static void make_row(const resize_tables *tables, resize_ring *ring, int index, int y, uint8_t *out)
{
    if (plan_halves(tables->plan))
        halve_row(tables->plan, index, y, out);
    else
        (tables->plan->method == METHOD_PICK ? pick_row : blend_row)(tables, ring, index, y, out);
}

static void fence(void)
{
    vi_stream_fence();
}

const row_maker ISA_SYMBOL(fov_row_maker) = {PICKS_ARE_FAST ? LANES : 0, make_row, stream_bytes,
                                             fence};
