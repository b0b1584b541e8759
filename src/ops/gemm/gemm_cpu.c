// Threads take tiles of dst. A tile's totals stay in the second cache while slabs of the depth
// pass: b's slab is packed into panels, and each few rows of a run along all of them, totals in
// registers.
#include "core/threads.h"
#include "ops/gemm/gemm.h"
#include "simd/elements.h"

enum {
    ROWS = 6,
#if defined(FOV_FOR_AVX512) || defined(FOV_FOR_NEON)
    VECTORS = 4,  // Across a panel: with 32 registers, or with 16.
#else
    VECTORS = 2,
#endif
    PANEL_BYTES = VECTORS * sizeof(vi),
    TILE_ROWS = 43 * ROWS,
    TILE_BYTES = 1024,  // Across.
    SLAB = 256,
    STACK_BYTES = 8192,
    PRODUCTS_OF_A_MOVE = 32,  // How many take as long as moving one number.
};

typedef struct gemm_job {
    const gemm_plan *plan;
    int tile_rows, tile_columns, slab;
    int64_t tiles_across, tiles_down;
    int tasks;
    int64_t pitch, panels_at, strip_at, task_bytes;
    uint8_t *memory;
} gemm_job;

typedef struct gemm_tile {
    const uint8_t *a, *b, *c;
    uint8_t *dst;
    int top, left, rows, columns;
    int64_t pitch;  // Of the totals.
    uint8_t *totals, *panels, *strip;
} gemm_tile;

INLINE vi multiply_add(fov_depth depth, vi a, vi b, vi c)
{
#if defined(FOV_FOR_BASELINE)  // Its fma would be a call for each lane.
    return depth == FOV_F32 ? (vi)((vf)a * (vf)b + (vf)c) : (vi)((v_f64)a * (v_f64)b + (v_f64)c);
#else
    return vi_multiply_add(depth, a, b, c);
#endif
}

INLINE void move_number(fov_depth depth, uint8_t *to, const uint8_t *from, bool negated)
{
    if (depth == FOV_F32)
        *(float *)to = negated ? -*(const float *)from : *(const float *)from;
    else
        *(double *)to = negated ? -*(const double *)from : *(const double *)from;
}

// Each panel has `count` rows of PANEL_BYTES, with zeros up to a whole vector.
INLINE void pack_b(fov_depth depth, gemm_shape shape, const gemm_tile *tile, int first, int count)
{
    const int size = (int)depth_bytes(depth), across = PANEL_BYTES / size;
    const bool is_plain = !shape.is_complex && shape.b.column_step == size;
    for (int x = 0; x < tile->columns; x += across) {
        uint8_t *panel = tile->panels + (int64_t)x * size * count;
        const int columns = MIN_OF(across, tile->columns - x), left = tile->left + x;
        for (int row = 0; row < count; row++) {
            uint8_t *to = panel + row * PANEL_BYTES;
            const uint8_t *from =
                tile->b + place_in_b(shape.b, shape.is_complex, size, first + row, left);
            if (is_plain && columns == across) {
                memcpy(to, from, PANEL_BYTES);
                continue;
            }
            vi_store_bytes(to + (columns - 1) * size / VECTOR_BYTES * VECTOR_BYTES, vi_set(0));
            for (int i = 0; !shape.is_complex && i < columns; i++)
                move_number(depth, to + i * size, from + i * shape.b.column_step, false);
            for (int i = 0; shape.is_complex && i < columns; i += 2, from += shape.b.column_step) {
                move_number(depth, to + i * size, from, is_negated_in_b(1, row, 0));
                move_number(depth, to + (i + 1) * size, row % 2 ? from - size : from + size, false);
            }
        }
    }
}

// Points at each row's numbers, which are copied if they are not adjacent. Spare rows repeat the
// last.
INLINE void find_rows(fov_depth depth, gemm_shape shape, const gemm_tile *tile, int y, int first,
                      int count, const uint8_t *rows[ROWS])
{
    const int size = (int)depth_bytes(depth), pixel = size << shape.is_complex;
    for (int i = 0; i < ROWS; i++) {
        rows[i] = tile->a + place_in(shape.a, shape.is_complex, size,
                                     tile->top + MIN_OF(y + i, tile->rows - 1), first);
        if (shape.a.column_step == pixel)
            continue;
        uint8_t *copy = tile->strip + (int64_t)i * count * size;
        for (int k = 0; k < count; k++)
            move_number(depth, copy + k * size,
                        rows[i] + place_in(shape.a, shape.is_complex, size, 0, k), false);
        rows[i] = copy;
    }
}

INLINE void multiply_panel(fov_depth depth, int vectors, const uint8_t *const rows[ROWS],
                           const uint8_t *panel, int count, uint8_t *totals, int64_t pitch,
                           bool is_first)
{
    vi sums[ROWS * VECTORS];
    UNROLL
    for (int i = 0; i < ROWS * vectors; i++)
        sums[i] = is_first
                      ? vi_set(0)
                      : vi_load_bytes(totals + i / vectors * pitch + i % vectors * VECTOR_BYTES);
    for (int64_t at = 0; at < count * depth_bytes(depth);
         at += depth_bytes(depth), panel += PANEL_BYTES) {
        vi b[VECTORS];
        UNROLL
        for (int v = 0; v < vectors; v++)
            b[v] = vi_load_bytes(panel + v * VECTOR_BYTES);
        UNROLL
        for (int i = 0; i < ROWS * vectors; i++)
            sums[i] = multiply_add(depth, vi_repeat(depth, rows[i / vectors] + at), b[i % vectors],
                                   sums[i]);
    }
    UNROLL
    for (int i = 0; i < ROWS * vectors; i++)
        vi_store_bytes(totals + i / vectors * pitch + i % vectors * VECTOR_BYTES, sums[i]);
}

#define DEFINE_FINISH(name, number)                                                                \
    static void name(const gemm_plan *plan, const gemm_tile *tile, int y)                          \
    {                                                                                              \
        const gemm_shape *shape = &plan->shape;                                                    \
        const int size = sizeof(number), row = tile->top + y, count = tile->columns;               \
        const number alpha = (number)plan->alpha, beta = (number)plan->beta;                       \
        const number *totals = (const number *)(tile->totals + y * tile->pitch);                   \
        number *out = (number *)(tile->dst + row * shape->dst.row_step) + tile->left;              \
        const uint8_t *c = tile->c + place_in(shape->c, shape->is_complex, size, row, tile->left); \
        if (!shape->reads_c)                                                                       \
            for (int x = 0; x < count; x++)                                                        \
                out[x] = alpha * totals[x];                                                        \
        else if (shape->c.column_step == shape->dst.column_step)                                   \
            for (int x = 0; x < count; x++)                                                        \
                out[x] = alpha * totals[x] + beta * ((const number *)c)[x];                        \
        else                                                                                       \
            for (int x = 0; x < count; x++)                                                        \
                out[x] = alpha * totals[x] +                                                       \
                         beta * *(const number *)(c + place_in(shape->c, shape->is_complex, size,  \
                                                               0, x));                             \
    }
DEFINE_FINISH(finish_floats, float)
DEFINE_FINISH(finish_doubles, double)

INLINE void multiply_tile(fov_depth depth, const gemm_job *job, const gemm_tile *tile)
{
    const gemm_shape *shape = &job->plan->shape;
    const int64_t bytes = tile->columns * depth_bytes(depth);
    for (int first = 0; first < shape->depth; first += job->slab) {
        const int count = MIN_OF(job->slab, shape->depth - first);
        pack_b(depth, *shape, tile, first, count);
        for (int y = 0; y < tile->rows; y += ROWS) {
            const uint8_t *rows[ROWS];
            find_rows(depth, *shape, tile, y, first, count, rows);
            for (int64_t at = 0; at < bytes;) {
                const uint8_t *panel =
                    tile->panels + at / PANEL_BYTES * PANEL_BYTES * count + at % PANEL_BYTES;
                uint8_t *totals = tile->totals + y * tile->pitch + at;
                const int64_t left = CEIL_DIV(bytes - at, VECTOR_BYTES);
                if (left >= VECTORS)
                    multiply_panel(depth, VECTORS, rows, panel, count, totals, tile->pitch, !first);
                else if (VECTORS > 2 && left >= 2)
                    multiply_panel(depth, 2, rows, panel, count, totals, tile->pitch, !first);
                else
                    multiply_panel(depth, 1, rows, panel, count, totals, tile->pitch, !first);
                at += (left >= VECTORS ? VECTORS : MIN_OF(left, 2)) * VECTOR_BYTES;
            }
            for (int i = y; first + count == shape->depth && i < MIN_OF(y + ROWS, tile->rows); i++)
                (depth == FOV_F32 ? finish_floats : finish_doubles)(job->plan, tile, i);
        }
    }
}

static void lay_out_memory(gemm_job *job)
{
    const int64_t size = depth_bytes(job->plan->dst->depth);
    job->pitch = ROUND_UP(job->tile_columns * size, VECTOR_BYTES);
    job->panels_at = job->pitch * job->tile_rows;
    job->strip_at = job->panels_at + ROUND_UP(job->pitch, PANEL_BYTES) * job->slab;
    job->task_bytes = ROUND_UP(job->strip_at + ROWS * job->slab * size, VECTOR_BYTES);
}

static void run_task(void *context, int number)
{
    const gemm_job *job = context;
    const gemm_plan *plan = job->plan;
    const gemm_shape *shape = &plan->shape;
    gemm_tile tile = {.pitch = job->pitch, .totals = job->memory + number * job->task_bytes};
    tile.panels = tile.totals + job->panels_at;
    tile.strip = tile.totals + job->strip_at;

    const int64_t each = job->tiles_across * job->tiles_down;
    for (int64_t i = number; i < each * shape->batch; i += job->tasks) {
        const int64_t index = i / each;
        tile.a = fov_row(plan->a, 0, 0) + index * shape->a.batch_step;
        tile.b = fov_row(plan->b, 0, 0) + index * shape->b.batch_step;
        tile.c = fov_row(plan->c ? plan->c : plan->dst, 0, 0) + index * shape->c.batch_step;
        tile.dst = fov_row(plan->dst, index, 0);
        tile.top = (int)(i % each / job->tiles_across) * job->tile_rows;
        tile.left = (int)(i % job->tiles_across) * job->tile_columns;
        tile.rows = MIN_OF(job->tile_rows, shape->rows - tile.top);
        tile.columns = MIN_OF(job->tile_columns, shape->columns - tile.left);
        if (plan->dst->depth == FOV_F32)
            multiply_tile(FOV_F32, job, &tile);
        else
            multiply_tile(FOV_F64, job, &tile);
    }
}

// Tiles are equal, and as large as leaves every thread the same number.
static void cut_into_tiles(gemm_job *job)
{
    const gemm_shape *shape = &job->plan->shape;
    const int size = (int)depth_bytes(job->plan->dst->depth);
    const double work = (gemm_multiplications(job->plan) / PRODUCTS_OF_A_MOVE +
                         (double)shape->depth * (shape->rows + shape->columns)) *
                        size * shape->batch;
    const int threads = MIN_OF(fov_parallel_tasks((int64_t)fmin(work, 0x1p60)), fov_cpu_threads());

    job->tile_columns = ROUND_UP(
        CEIL_DIV(shape->columns, CEIL_DIV(shape->columns, TILE_BYTES / size)), PANEL_BYTES / size);
    job->tile_columns = MIN_OF(job->tile_columns, shape->columns);
    job->tiles_across = CEIL_DIV(shape->columns, job->tile_columns);
    int64_t down = CEIL_DIV(shape->rows, TILE_ROWS);
    const int64_t others = job->tiles_across * shape->batch;
    while (down * others % threads && down * others < 8 * threads)
        down++;
    job->tile_rows = (int)ROUND_UP(CEIL_DIV(shape->rows, down), ROWS);
    job->tiles_down = CEIL_DIV(shape->rows, job->tile_rows);
    job->slab = MIN_OF(shape->depth, SLAB);
    job->tasks = (int)MIN_OF(threads, job->tiles_down * others);
}

fov_status ISA_SYMBOL(fov_gemm_cpu)(const gemm_plan *plan)
{
    gemm_job job = {plan};
    cut_into_tiles(&job);
    lay_out_memory(&job);

    vi on_stack[STACK_BYTES / sizeof(vi)];
    const size_t bytes = (size_t)(job.tasks * job.task_bytes);
    fov_image memory = {0};
    if (bytes > sizeof on_stack)
        TRY(fov_image_create(NULL, (int)job.task_bytes, job.tasks, 1, FOV_U8, &memory));
    job.memory = memory.buffer ? fov_image_pixels(&memory) : (uint8_t *)on_stack;
    fov_parallel_for(job.tasks, run_task, &job);
    fov_image_release(&memory);
    return FOV_OK;
}
