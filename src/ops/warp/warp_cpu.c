// The CPU's schedule. dst is cut into upright strips, so that what a turned one reads stays in the
// cache. For each row of a strip, one pass finds the positions and another samples them.
#include "core/threads.h"
#include "ops/warp/edge_cpu.h"
#include "ops/warp/maps_cpu.h"

enum {
    STRIP_WIDTH = MIN_OF(512, 64 * LANES),  // A row's vectors have a bit each in a word.
    SRC_ROWS_AHEAD = 8,
    ROWS_AHEAD = 2,  // In dst and the maps.
};

typedef struct located_row {
    _Alignas(vi) int32_t offsets[STRIP_WIDTH];
    float past_x[STRIP_WIDTH], past_y[STRIP_WIDTH];
    position at[STRIP_WIDTH / LANES];  // Only where the vector is not inside.
    uint64_t inside;                   // A bit for each vector whose taps all are.
} located_row;

// Some pixels of one row of dst.
typedef struct row_span {
    int x, y, count;
    const uint8_t *first, *second;  // Their elements in the maps.
    int64_t first_ahead, second_ahead;
} row_span;

INLINE void locate_as(const cpu_warp *warp, row_span span, int mapping, int filter, bool on_grid,
                      located_row *restrict row)
{
    typedef uint32_t vu __attribute__((vector_size(sizeof(vi))));
    const warp_matrix matrix = warp->plan->job.matrix;
    const float relative = warp->plan->job.relative;
    const int before = TAPS_BEFORE(warp->plan->filter);
    const uint32_t columns = (uint32_t)warp->columns_inside, rows = (uint32_t)warp->rows_inside;
    const uint32_t stride = (uint32_t)warp->run.row_stride, step = (uint32_t)warp->run.step;
    const vf y = vf_set((float)span.y);
    vf x = vf_from_int(vi_count_from(span.x));
    uint64_t inside = 0;
    for (int i = 0; i < span.count; i += LANES, x += LANES) {
        if (map_bytes(mapping, 0))
            prefetch_bytes(span.first + i * map_bytes(mapping, 0), span.first_ahead,
                           LANES * map_bytes(mapping, 0));
        if (map_bytes(mapping, 1))
            prefetch_bytes(span.second + i * map_bytes(mapping, 1), span.second_ahead, 1);
        vi elements[2];
        load_map(mapping, span.first + i * map_bytes(mapping, 0),
                 span.second + i * map_bytes(mapping, 1), elements);
        const position at = settle(position_of(&matrix, relative, mapping, filter, on_grid, false,
                                               x, y, elements[0], elements[1]),
                                   filter);
        position whole = at;
        if (filter != FILTER_PICK) {
            whole = (position){whole_below(at.x), whole_below(at.y)};
            vf_store(row->past_x + i, at.x - whole.x);
            vf_store(row->past_y + i, at.y - whole.y);
        }
        const vu column = (vu)(vi_truncate(whole.x) - before);
        const vu line = (vu)(vi_truncate(whole.y) - before);
        vi_store(row->offsets + i, (vi)(line * stride + column * step));
        if (vi_any((vi)(column >= columns) | (vi)(line >= rows)) || span.count < LANES)
            row->at[i / LANES] = at;
        else
            inside |= UINT64_C(1) << i / LANES;
    }
    row->inside = inside;
}

#if defined(FOV_FOR_BASELINE)

// Its time goes to calls of fmaf, so one copy of the loop serves.
static void locate(const cpu_warp *warp, row_span span, located_row *row)
{
    const warp_plan *plan = warp->plan;
    locate_as(warp, span, plan->maps.mapping, plan->filter, plan->on_grid, row);
}

#else

// Of all the filters, positions only tell picking and BICUBIC apart.
INLINE void locate_by(const cpu_warp *warp, row_span span, int mapping, located_row *row)
{
    const int filter = warp->plan->filter;
    const bool on_grid =
        warp->plan->on_grid || mapping == MAPPING_WHOLE || mapping == MAPPING_FIXED;
    if (filter == FILTER_PICK && on_grid)
        locate_as(warp, span, mapping, FILTER_PICK, true, row);
    else if (filter == FILTER_PICK)
        locate_as(warp, span, mapping, FILTER_PICK, false, row);
    else if (on_grid)
        locate_as(warp, span, mapping, FILTER_LERP, true, row);
    else if (filter == FILTER_BICUBIC && !map_bytes(mapping, 0))
        locate_as(warp, span, mapping, FILTER_BICUBIC, false, row);
    else
        locate_as(warp, span, mapping, FILTER_LERP, false, row);
}

static void locate(const cpu_warp *warp, row_span span, located_row *row)
{
    switch (warp->plan->maps.mapping) {
    case MAPPING_AFFINE: locate_by(warp, span, MAPPING_AFFINE, row); break;
    case MAPPING_PERSPECTIVE: locate_by(warp, span, MAPPING_PERSPECTIVE, row); break;
    case MAPPING_PLANES: locate_by(warp, span, MAPPING_PLANES, row); break;
    case MAPPING_PAIRS: locate_by(warp, span, MAPPING_PAIRS, row); break;
    case MAPPING_WHOLE: locate_by(warp, span, MAPPING_WHOLE, row); break;
    default: locate_by(warp, span, MAPPING_FIXED, row);
    }
}

#endif

// Where in src the latest rows of a strip lay.
typedef struct trail {
    uint32_t offsets[SRC_ROWS_AHEAD];
    int rows;
} trail;

// How far from this row's taps those of a later row will be, if the mapping goes on as it has.
static int64_t look_ahead(trail *history, int32_t offset, int64_t row_stride)
{
    uint32_t *oldest = &history->offsets[history->rows % SRC_ROWS_AHEAD];
    const int64_t ahead = history->rows++ < SRC_ROWS_AHEAD ? SRC_ROWS_AHEAD * row_stride
                                                           : (int32_t)((uint32_t)offset - *oldest);
    *oldest = (uint32_t)offset;
    return ahead;
}

// `count` is a multiple of LANES, or under it.
static void warp_span(const cpu_warp *warp, int index, int x, int y, int count, trail *history)
{
    const warp_plan *plan = warp->plan;
    const int mapping = plan->maps.mapping, pixel = warp->run.step;
    map_tail tail;
    row_span span = {x, y, count, (const uint8_t *)tail.first, (const uint8_t *)&tail.second};
    const uint8_t *first = plan->maps.first ? fov_row(plan->maps.first, index, y) : span.first;
    const uint8_t *second = plan->maps.second ? fov_row(plan->maps.second, index, y) : span.second;
    first += x * map_bytes(mapping, 0);
    second += x * map_bytes(mapping, 1);
    if (count < LANES)
        copy_map_tail(mapping, first, second, count, &tail);
    else
        span.first = first, span.second = second;

    span.first_ahead = plan->maps.first ? ROWS_AHEAD * plan->maps.first->row_stride : 0;
    span.second_ahead = plan->maps.second ? ROWS_AHEAD * plan->maps.second->row_stride : 0;

    located_row row;
    locate(warp, span, &row);

    const uint8_t *image = fov_row(plan->src, index, 0);
    uint8_t *out = fov_row(plan->dst, index, y) + x * pixel;
    sample_run run = warp->run;
    run.src_ahead = look_ahead(history, row.offsets[count / 2], run.row_stride);
    for (int i = 0; i < count; i += run.count) {
        const uint64_t inside = row.inside >> i / LANES;
        run.offsets = row.offsets + i;
        run.past_x = row.past_x + i;
        run.past_y = row.past_y + i;
        run.base = image;
        run.out = out + i * pixel;
        run.count = LANES;
        if (!(inside & 1)) {
            sample_edge(warp, run, row.at[i / LANES], MIN_OF(count, LANES));
            continue;
        }
        run.count *= ~inside ? __builtin_ctzll(~inside) : 64;
        for (int part = 0; part < pixel; part += warp->sampler.unit) {
            warp->sampler.sample(&run);
            run.base += warp->sampler.unit;
            run.out += warp->sampler.unit;
        }
    }
}

// Rows are counted down each strip in turn, through the batch.
static int64_t rows_of_strips(const fov_image *dst)
{
    return (int64_t)dst->height * CEIL_DIV(dst->width, STRIP_WIDTH) * dst->batch;
}

static void warp_strips(void *context, int task)
{
    const cpu_warp *warp = context;
    const fov_image *dst = warp->plan->dst;
    const int strips = CEIL_DIV(dst->width, STRIP_WIDTH), vectors = CEIL_DIV(dst->width, LANES);
    const int64_t end = fov_part_start(rows_of_strips(dst), warp->tasks, task + 1);
    for (int64_t at = fov_part_start(rows_of_strips(dst), warp->tasks, task); at < end;) {
        const int index = (int)(at / dst->height / strips),
                  strip = (int)(at / dst->height % strips);
        const int left = (int)fov_part_start(vectors, strips, strip) * LANES;
        const int right =
            MIN_OF((int)fov_part_start(vectors, strips, strip + 1) * LANES, dst->width);
        const int rest = right % LANES;
        trail history = {0}, rest_history = {0};
        for (int y = (int)(at % dst->height); y < dst->height && at < end; y++, at++) {
            if (right - rest > left)
                warp_span(warp, index, left, y, right - rest - left, &history);
            if (rest)
                warp_span(warp, index, right - rest, y, rest, &rest_history);
        }
    }
}

void ISA_SYMBOL(fov_warp_cpu)(const warp_plan *plan)
{
    const fov_image *src = plan->src;
    const int pixel = (int)fov_pixel_bytes(src), size = (int)depth_bytes(src->depth);
    const int taps = TAPS_OF(plan->filter);
    cpu_warp warp = {
        plan, ISA_SYMBOL(fov_choose_sampler)(plan),
        .run = {.row_stride = src->row_stride,
                .step = pixel,
                .out_ahead = ROWS_AHEAD * plan->dst->row_stride,
                .depth = src->depth,
                .table = plan->filter == FILTER_GRID_LANCZOS4 ? fov_lanczos4_table() : NULL,
                .bias = plan->on_grid && plan->filter != FILTER_BICUBIC ? TIES_UP : 0}};
    if (has_short_offsets(src) && fov_row_bytes(src) >= warp.sampler.reach) {
        warp.columns_inside = (int32_t)((fov_row_bytes(src) - warp.sampler.reach) / pixel + 1);
        warp.rows_inside = MAX_OF(src->height - taps + 1, 0);
    }
    const int period = MIN_OF(src->channels, FOV_BORDER_VALUE_COUNT);
    for (int i = 0; i < LANES * period; i++)
        memcpy(warp.fill + i * size, &plan->job.fill[i % period], sizeof(uint64_t));

    // Finding a position costs about as much as moving eight bytes.
    const int64_t pixels = fov_image_bytes(plan->dst) / pixel;
    const int tasks = fov_parallel_tasks(pixels * (8 + (1 + taps * taps) * pixel));
    warp.tasks = (int)MIN_OF(tasks, rows_of_strips(plan->dst));
    fov_parallel_for(warp.tasks, warp_strips, &warp);
}
