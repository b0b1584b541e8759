// The CPU's tables and rings.
#include "ops/resize/rows.h"

#include "core/threads.h"

#include <stdlib.h>

static bool sums_doubles(const resize_plan *plan)
{
    return plan->method == METHOD_FLOAT && plan->src.depth == FOV_F64;
}

bool fov_resize_tables_create(const resize_plan *plan, resize_tables *tables)
{
    *tables = (resize_tables){plan, ISA_PICK(fov_row_maker)};
    if (plan_halves(plan))
        return true;
    return fov_axis_table(&plan->x, &tables->x) == FOV_OK &&
           fov_axis_table(&plan->y, &tables->y) == FOV_OK &&
           (!tables->maker->lanes || sums_doubles(plan) ||
            fov_pieces_plan(plan, &tables->x, tables->maker->lanes, &tables->pieces));
}

void fov_resize_tables_free(resize_tables *tables)
{
    fov_pieces_free(&tables->pieces);
    free(tables->x.data);
    free(tables->y.data);
}

static int64_t sum_bytes(const resize_plan *plan)
{
    if (plan->method == METHOD_PICK || sums_doubles(plan))
        return depth_bytes(plan->src.depth);
    return plan->method == METHOD_LINEAR ? sizeof(int16_t) : sizeof(int32_t);
}

// Room for a loop's last few vectors to start anywhere in that many bytes.
static size_t padded(int64_t bytes)
{
    return (size_t)ROUND_UP(bytes + 4 * WIDEST_VECTOR, WIDEST_VECTOR);
}

bool fov_resize_ring_create(const resize_tables *tables, resize_ring *ring)
{
    const resize_plan *plan = tables->plan;
    *ring = (resize_ring){0};
    if (plan_halves(plan))
        return true;
    const row_pieces *pieces = &tables->pieces;
    const size_t slots = (size_t)plan->y.taps + 1;
    const size_t stride = padded(plan->x.outputs * plan->src.channels * sum_bytes(plan));
    const size_t left = padded(pieces->left_pixels * pieces->pixel_bytes);
    const size_t rest = padded(pieces->row_bytes + pieces->right_pixels * pieces->pixel_bytes);
    const size_t list = padded((int64_t)(slots * sizeof(int64_t)));
    const size_t bytes = (slots + 1) * stride + 2 * (left + rest) + 3 * list;
    uint8_t *block = aligned_alloc(WIDEST_VECTOR, bytes);
    if (!block)
        return false;
    memset(block, 0, bytes);

    uint8_t *zeros = block + slots * stride, *copies = zeros + stride;
    uint8_t *lists = copies + 2 * (left + rest);
    *ring = (resize_ring){block,
                          zeros,
                          {copies + left, copies + 2 * left + rest},
                          stride,
                          (int64_t *)lists,
                          .sources = {(const void **)(lists + list), (float *)(lists + 2 * list)}};
    return true;
}

void fov_resize_ring_free(resize_ring *ring)
{
    free(ring->rows);
}

// A band starts with an empty ring, so it should be several rings high.
int fov_resize_bands(const resize_plan *plan, int64_t bytes)
{
    const int64_t inputs = (int64_t)plan->src.height * plan->src.batch;
    const int64_t outputs = (int64_t)plan->y.outputs * plan->src.batch;
    const int64_t threads = fov_cpu_threads();
    const int64_t bands = threads * MAX_OF(inputs / (16 * threads * plan->y.taps), 1);
    const int effort = plan_halves(plan) ? 2 : 8;  // Beside copying the same bytes.
    // Effort says how many threads pay. More bands than that pay only on a large image.
    const int64_t moved = fov_image_bytes(&plan->src) + bytes;
    const int64_t worthwhile =
        MAX_OF(MIN_OF(fov_parallel_tasks(effort * moved), threads), fov_parallel_tasks(moved));
    return (int)MIN_OF(worthwhile, MIN_OF(bands, outputs));
}
