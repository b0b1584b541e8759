// A step of the solver on the CPU: solver.kernel's `look` and `descend` in one pass, to the bit.
//
// A band of rows goes down the canvas in strips, and all that lies between the planes stays in
// cache. What flows along a link or a tie leaves one pixel as it enters the other, so it is
// computed once, and kept for the next lane or the next row.
#include "core/threads.h"
#include "simd/follow.h"
#include "tools/stage/filters_cpu.h"
#include "tools/superres/descent.h"
#include "tools/superres/stencil.h"

#define LINE ((int64_t)DESCENT_TILE + DESCENT_HALO + DESCENT_HALO)

typedef enum line_use {
    HALF_BLURRED,
    SEEN = HALF_BLURRED + STRIP,  // Two rows, by their parity.
    LINKED_DOWN = SEEN + 2,
    LINKED_ASLANT,
    TIED,  // The three ties downwards, of two rows by their parity.
    FORCE = TIED + 2 * (TIES - 1),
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

INLINE void prefetch(const float *from)
{
    __builtin_prefetch(from, 0, 2);
}

// The bits from `first` up, which need no mask.
INLINE vf top_field_of(vi bits, int first)
{
    typedef uint32_t vu __attribute__((vector_size(sizeof bits)));
    return vf_from_int((vi)((vu)bits >> first));
}

static span widened(span inner, int reach, int width)
{
    reach = ROUND_UP(reach, LANES);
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

static void blur_across(const tile *t, int row, float *out, span columns)
{
    filter_across(t->camera, line_of(t, HALF_BLURRED + row) + columns.left, out + columns.left,
                  columns.right - columns.left);
    // These lanes are read, and then weigh nothing.
    vf_store(out + columns.right, vf_set(0));
}

// Along the links of a cell: from its top left corner, and up its other diagonal.
typedef struct flows {
    vf right, down, falling, rising;
} flows;

INLINE flows flows_at(const float *seen, const float *below, const float *masses,
                      const float *links, int64_t x)
{
    const vf z = vf_load(seen + x), beside = vf_load(seen + x + 1), under = vf_load(below + x);
    const vi link = bits_at(links + x);
    const vf diagonal = top_field_of(bits_at(masses + x), MASS_BITS);
    return (flows){field_of(link, 0, 16) * (beside - z), top_field_of(link, 16) * (under - z),
                   diagonal * (vf_load(below + x + 1) - z), diagonal * (under - beside)};
}

// What the samples still want of a row. The first row of a band only primes the next.
static void want_row(const tile *t, int y, float *wanted)
{
    const window *w = t->w;
    const float *seen = line_of(t, SEEN + (y & 1)), *below = line_of(t, SEEN + (~y & 1));
    const float *masses = row_of(t, w->mass, y), *links = row_of(t, w->links, y);
    const float *targets = row_of(t, w->target, y);
    float *from_above = line_of(t, LINKED_DOWN), *aslant = line_of(t, LINKED_ASLANT);
    const int64_t stride = w->estimate.stride;
    const float *coming = row_of(t, w->estimate, on_canvas(t, y + 1 + t->camera->radius + STRIP));
    flows last = {0}, now = flows_at(seen, below, masses, links, t->wanted.left);
    for (int64_t x = t->wanted.left, end = t->wanted.right; x < end; x += LANES) {
        prefetch(masses + stride + x);
        prefetch(links + stride + x);
        prefetch(targets + stride + x);
        prefetch(coming + x);
        vf sum =
            (now.right + now.down) - (vf_follow(last.right, now.right) + vf_load(from_above + x));
        sum -= vf_load(aslant + x);
        sum += vf_follow(last.rising, now.rising) + now.falling;
        vf_store(from_above + x, now.down);
        vf_store(aslant + x, vf_follow(last.falling, now.falling) + now.rising);
        last = now;
        const vf target = vf_from_int(bits_at(targets + x)) * (MASS_UNIT / TARGET_UNIT);
        const vf lack = target - field_of(bits_at(masses + x), 0, MASS_BITS) * vf_load(seen + x);
        now = flows_at(seen, below, masses, links, x + LANES);
        vf_store(wanted + x, (lack - sum) * (1 / MASS_UNIT));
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
        blur_across(t, row, line_of(t, SEEN + (~y & 1)), t->wanted);
        if (y >= first - 1)
            want_row(t, y, y < first ? line_of(t, FORCE) : wanted_line(t, y));
    }
}

typedef struct tied_row {
    const float *estimate, *below, *strengths;
    float *pulls;  // A line for each tie but the first.
} tied_row;

INLINE tied_row tied_row_at(const tile *t, int y)
{
    return (tied_row){row_of(t, t->w->estimate, y), row_of(t, t->w->estimate, y + 1),
                      row_of(t, t->w->smoothness, y), line_of(t, TIED + (y & 1) * (TIES - 1))};
}

INLINE void pull_ties(tied_row row, int64_t x, vf *pulls)
{
    const vi strengths = bits_at(row.strengths + x);
    const vf centre = vf_load(row.estimate + x);
    UNROLL
    for (int tie = 0; tie < TIES; tie++) {
        const vf other = vf_load((TIE_DOWN(tie) ? row.below : row.estimate) + x + TIE_RIGHT(tie));
        const vf root = tie == 3 ? top_field_of(strengths, 24) : field_of(strengths, 8 * tie, 8);
        pulls[tie] = squared(root) * (other - centre);
    }
    UNROLL
    for (int tie = 1; tie < TIES; tie++)
        vf_store(row.pulls + (tie - 1) * LINE + x, pulls[tie]);
}

// What a pixel's own ties pull, less what the same ties of its neighbours do.
INLINE vf net_pull(const vf *pulls, vf *last_right, const float *above)
{
    vf net[TIES] = {pulls[0] - vf_follow(*last_right, pulls[0])};
    *last_right = pulls[0];
    UNROLL
    for (int tie = 1; tie < TIES; tie++)
        net[tie] = pulls[tie] - vf_load(above + (tie - 1) * LINE - TIE_RIGHT(tie));
    return net[0] + net[1] + 0.70710678F * (net[2] + net[3]);
}

static void descend_row(const tile *t, int y)
{
    const window *w = t->w;
    const tied_row row = tied_row_at(t, y);
    const float *above = tied_row_at(t, y - 1).pulls, *wanted = line_of(t, FORCE);
    const float *step_sizes = row_of(t, w->step_size, y);
    float *previous = row_of(t, w->previous_estimate, y);
    const float prior = w->prior_weight * (1 / (TIE_UNIT * TIE_UNIT));
    const float momentum = w->momentum, length = w->step_length;
    const int64_t stride = w->estimate.stride;
    // Three vectors are in hand at once, or the processor would wait on each one's long chain.
    vf pulls[TIES];
    pull_ties(row, t->result.left - LANES, pulls);
    vf last_right = pulls[0];
    pull_ties(row, t->result.left, pulls);
    vf tied = net_pull(pulls, &last_right, above + t->result.left);
    pull_ties(row, t->result.left + LANES, pulls);
    for (int64_t x = t->result.left, end = t->result.right; x < end; x += LANES) {
        prefetch(row.strengths + stride + x);
        prefetch(previous + stride + x);
        prefetch(step_sizes + stride + x);
        const vf centre = vf_load(row.estimate + x), force = vf_load(wanted + x) + prior * tied;
        const vf step =
            momentum * (centre - vf_load(previous + x)) + length * vf_load(step_sizes + x) * force;
        tied = net_pull(pulls, &last_right, above + x + LANES);
        pull_ties(row, x + 2 * LANES, pulls);
        vf_store(previous + x, vf_clamp(centre + step, 0, 255));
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
        blur_across(t, row, line_of(t, FORCE), t->result);
        descend_row(t, y + row);
    }
}

static void step_tile(const step_job *job, float *lines, span columns, int top, int bottom)
{
    const int radius = job->camera->radius, width = job->w->canvas_width;
    tile t = {job->w, job->memory, job->camera, columns, widened(columns, radius + 1, width)};
    t.estimate = widened(t.wanted, radius, width);
    t.lines = lines;
    vf pulls[TIES];
    for (int x = columns.left - LANES; x <= columns.right; x += LANES)
        pull_ties(tied_row_at(&t, top - 1), x, pulls);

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
