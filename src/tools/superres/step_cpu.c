// A step of the solver on the CPU. A band of rows goes down the canvas in strips, and all that lies
// between the planes stays in cache. Each loop fetches a share of the rows that come next.
#include "core/threads.h"
#include "simd/follow.h"
#include "tools/stage/filters_cpu.h"
#include "tools/superres/descent.h"
#include "tools/superres/step.h"

#define LINE ((int64_t)DESCENT_TILE + DESCENT_HALO + DESCENT_HALO)

typedef enum line_use {
    HALF_BLURRED,
    SEEN = HALF_BLURRED + STRIP,  // Two rows, by their parity.
    LINKED = SEEN + 2,            // Two lines each, for what a row hands down.
    TIED = LINKED + 2,
    FORCE = TIED + 2,
    WANTED,  // A ring of rows.
    LINES = WANTED + 2 * STAGE_MAX_RADIUS + 2 * STRIP,
} line_use;

_Static_assert((int)LINES == (int)DESCENT_LINES, "a band has a line for every use");

typedef struct step_job {
    const descent *plan;
    site memory;
    const window *w;
    const stage_taps *camera;
} step_job;

typedef struct span {
    int left, right;
} span;

typedef struct tile {
    const window *w;
    site memory;
    const stage_taps *camera;
    span result, wanted, estimate;  // The columns that are needed of each.
    float *lines;
} tile;

// Lines and rows are both indexed by the canvas's columns.

INLINE float *line_of(const tile *t, int use)
{
    return t->lines + (use * LINE + DESCENT_HALO - t->result.left);
}

INLINE float *row_of(const tile *t, plane in, int y)
{
    return address_near(t->memory, in, 0, y);
}

INLINE int on_canvas(const tile *t, int y)
{
    return clamp_int(y, 0, t->w->canvas_height - 1);
}

INLINE float *wanted_line(const tile *t, int y)
{
    return line_of(t, WANTED + y % (2 * t->camera->radius + 2 * STRIP));
}

INLINE vi bits_at(const float *from)
{
    return vi_from_bits(vf_load(from));
}

static span widened(span inner, int reach, int width)
{
    reach = ROUND_UP(reach, LINE_FLOATS);
    return (span){MAX_OF(inner.left - reach, 0), MIN_OF(inner.right + reach, width)};
}

static void blur_down(const tile *t, const float *const *rows, span columns)
{
    filter_down(t->camera, rows, line_of(t, HALF_BLURRED) + columns.left,
                columns.right - columns.left, (int)LINE);
    for (int row = 0; row < STRIP; row++) {
        float *line = line_of(t, HALF_BLURRED + row);
        for (int i = 0; i < t->camera->radius; i += LANES) {
            vf_store(line + columns.left - LANES - i, vf_set(line[columns.left]));
            vf_store(line + columns.right + i, vf_set(line[columns.right - 1]));
        }
    }
}

static void blur_across(const tile *t, int row, float *out, span columns, const float *ahead)
{
    filter_across(t->camera, line_of(t, HALF_BLURRED + row) + columns.left, out + columns.left,
                  columns.right - columns.left, ahead + columns.left);
    // These lanes are read, and then weigh nothing.
    vf_store(out + columns.right, vf_set(0));
}

// A row of cells, with the planes of their weights.
typedef struct cell_row {
    const float *values, *below;
    const float *weights, *masses;  // Links and masses, or ties alone.
    bool is_tied;
    float *handed;
} cell_row;

INLINE flows flows_at(cell_row row, int64_t x)
{
    const vi weights = vi_from_bits(vf_now(vf_load(row.weights + x)));
    const corners values = {vf_now(vf_load(row.values + x)), vf_now(vf_load(row.values + x + 1)),
                            vf_now(vf_load(row.below + x)), vf_load(row.below + x + 1)};
    return row.is_tied ? along_ties(values, weights)
                       : along_links(values, bits_at(row.masses + x), weights);
}

INLINE gains gains_at(cell_row row, int64_t x, flows through)
{
    const gains from_above = {vf_load(row.handed + x), vf_load(row.handed + LINE + x)};
    const gains top = top_gains(through, from_above), bottom = bottom_losses(through);
    vf_store(row.handed + x, bottom.left);
    vf_store(row.handed + LINE + x, bottom.right);
    return top;
}

// Three vectors are in hand at once, or the processor would wait on each one's long chain.
typedef struct sweep {
    vf from_left;
    gains own;
    flows next;
} sweep;

INLINE sweep sweep_from(cell_row row, int64_t x)
{
    return (sweep){gains_at(row, x - LANES, flows_at(row, x - LANES)).right,
                   gains_at(row, x, flows_at(row, x)), flows_at(row, x + LANES)};
}

INLINE vf net_gain(sweep at)
{
    return at.own.left + vf_follow(at.from_left, at.own.right);
}

INLINE void move_on(sweep *at, cell_row row, int64_t x)
{
    at->from_left = at->own.right;
    at->own = gains_at(row, x + LANES, at->next);
    at->next = flows_at(row, x + 2 * LANES);
}

// What the samples still want of a row. The first row of a band only primes the next.
static void want_row(const tile *t, int y, float *wanted)
{
    const window *w = t->w;
    const cell_row row = {line_of(t, SEEN + (y & 1)),
                          line_of(t, SEEN + (~y & 1)),
                          row_of(t, w->links, y),
                          row_of(t, w->mass, y),
                          false,
                          line_of(t, LINKED)};
    const float *targets = row_of(t, w->target, y), *next_masses = row_of(t, w->mass, y + 1);
    const float *coming = row_of(t, w->estimate, on_canvas(t, y + 1 + t->camera->radius + STRIP));
    const float *next_links = row_of(t, w->links, y + 1);
    sweep at = sweep_from(row, t->wanted.left);
    for (int64_t first = t->wanted.left, end = t->wanted.right; first < end; first += LINE_FLOATS) {
        prefetch(next_masses + first);
        prefetch(next_links + first);
        FOR_EACH_VECTOR (x, first) {
            if (x == first + LINE_FLOATS - LANES)
                prefetch(coming + first);
            const vf lack = vf_now(lack_of(bits_at(targets + x), bits_at(row.masses + x),
                                           vf_load(row.values + x), net_gain(at)));
            move_on(&at, row, x);
            vf_store(wanted + x, lack);
        }
    }
}

// Blurs rows y + 1 to y + STRIP of the estimate, which completes the stencil from row y on.
static void want_strip(const tile *t, int y, int first)
{
    const int radius = t->camera->radius;
    const float *rows[2 * STAGE_MAX_RADIUS + STRIP];
    for (int i = 0; i < 2 * radius + STRIP; i++)
        rows[i] = row_of(t, t->w->estimate, on_canvas(t, y + 1 - radius + i)) + t->estimate.left;
    blur_down(t, rows, t->estimate);
    for (int row = 0; row < STRIP && y < t->w->canvas_height; row++, y++) {
        blur_across(t, row, line_of(t, SEEN + (~y & 1)), t->wanted,
                    row_of(t, t->w->target, on_canvas(t, y)));
        if (y >= first - 1)
            want_row(t, y, y < first ? line_of(t, FORCE) : wanted_line(t, y));
    }
}

INLINE cell_row tied_row(const tile *t, int y)
{
    return (cell_row){row_of(t, t->w->estimate, y),
                      row_of(t, t->w->estimate, y + 1),
                      row_of(t, t->w->smoothness, y),
                      NULL,
                      true,
                      line_of(t, TIED)};
}

static void descend_row(const tile *t, int y)
{
    const window *w = t->w;
    const cell_row row = tied_row(t, y);
    const float *wanted = line_of(t, FORCE), *step_sizes = row_of(t, w->step_size, y);
    float *previous = row_of(t, w->previous_estimate, y);
    const pace by = pace_of(w);
    const int64_t stride = w->estimate.stride;
    sweep at = sweep_from(row, t->result.left);
    for (int64_t first = t->result.left, end = t->result.right; first < end; first += LINE_FLOATS) {
        prefetch(row.weights + stride + first);
        FOR_EACH_VECTOR (x, first) {
            if (x == first + LINE_FLOATS - LANES)
                prefetch(previous + stride + first);
            const vf force = vf_now(force_of(by, vf_load(wanted + x), net_gain(at)));
            const vf coasted = vf_now(coasting(by, vf_load(row.values + x), vf_load(previous + x)));
            const vf length = vf_now(by.length * vf_load(step_sizes + x));
            move_on(&at, row, x);
            vf_store(previous + x, stepped(coasted, length, force));
        }
    }
}

static void descend_strip(const tile *t, int y, int count)
{
    const int radius = t->camera->radius;
    const float *rows[2 * STAGE_MAX_RADIUS + STRIP];
    for (int i = 0; i < 2 * radius + STRIP; i++)
        rows[i] = wanted_line(t, on_canvas(t, y - radius + i)) + t->wanted.left;
    blur_down(t, rows, t->wanted);
    for (int row = 0; row < count; row++) {
        blur_across(t, row, line_of(t, FORCE), t->result, row_of(t, t->w->step_size, y + row));
        descend_row(t, y + row);
    }
}

static void step_tile(const step_job *job, float *lines, span columns, int top, int bottom)
{
    const int radius = job->camera->radius, width = job->w->canvas_width;
    tile t = {job->w, job->memory, job->camera, columns, widened(columns, radius + 1, width)};
    t.estimate = widened(t.wanted, radius, width);
    t.lines = lines;
    const cell_row above = tied_row(&t, top - 1);
    for (int x = columns.left - LANES; x < columns.right; x += LANES)
        gains_at(above, x, flows_at(above, x));

    const int first = MAX_OF(top - radius, 0);
    int wanted = first - 2;
    for (int y = top; y < bottom; y += STRIP) {
        for (; wanted < MIN_OF(y + STRIP + radius, t.w->canvas_height); wanted += STRIP)
            want_strip(&t, wanted, first);
        descend_strip(&t, y, MIN_OF(STRIP, bottom - y));
    }
}

static void step_band(void *context, int band)
{
    const step_job *job = context;
    const int width = job->w->canvas_width, height = job->w->canvas_height;
    const int top = (int)fov_part_start(height, job->plan->bands, band);
    const int bottom = (int)fov_part_start(height, job->plan->bands, band + 1);
    const int step = ROUND_UP(CEIL_DIV(width, CEIL_DIV(width, DESCENT_TILE)), PLANE_ALIGNMENT);
    float *lines = origin_of(job->memory, layer_of(job->plan->lines, band));
    for (int left = 0; left < width; left += step)
        step_tile(job, lines, (span){left, MIN_OF(left + step, width)}, top, bottom);
}

void ISA_SYMBOL(fov_step_cpu)(const descent *plan, site memory, const window *w,
                              const stage_taps *camera)
{
    step_job job = {plan, memory, w, camera};
    fov_parallel_for(plan->bands, step_band, &job);
}
