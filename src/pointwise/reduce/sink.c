// Strips and rows come in any lengths. The sink regroups them into whole rounds, so that an
// element's column follows from its number alone.
#include "pointwise/reduce/sink.h"

#include "pointwise/reduce/loops.h"

#include <string.h>

enum {
    // Of a, where it is passed over more than once: this stays in the first-level cache.
    PIECE_BYTES = 6 << 10,
    SEARCHED_BYTES = 16 << 10,  // For extremes, which seldom need a second pass.
};

typedef struct sink {
    const reduce_job *job;
    const reduce_loops *loops;
    term_loop *first_loop, *second_loop;
    int64_t element_bytes, piece_pixels, image_start;
    bool keeps_order;         // Otherwise rounds may overtake the elements that wait.
    int64_t waiting;          // Elements in `round`.
    const uint8_t *ahead[2];  // Of a and b.
    tally *tallies;
    _Alignas(BLOCK) column_sums sums[2];
    uint8_t round[2][ROUND * sizeof(double)];
    uint8_t blanked[2][PIECE_BYTES];
    uint8_t spread_mask[PIECE_BYTES];
} sink;

static void add_rounds(sink *s, const uint8_t *a, const uint8_t *b, int64_t rounds)
{
    // Of two passes over two images, each asks ahead for one.
    const bool takes_turns = s->second_loop && s->job->has_b;
    term_operands operands = {a, b, {s->ahead[0], s->ahead[!takes_turns]}};
    s->first_loop(&s->sums[0], &operands, rounds);
    if (s->second_loop) {
        if (takes_turns)
            operands = (term_operands){b, b, {s->ahead[1]}};
        s->second_loop(&s->sums[1], &operands, rounds);
    }
}

static void hold_back(sink *s, const uint8_t *a, const uint8_t *b, int64_t count)
{
    const size_t held = (size_t)(s->waiting * s->element_bytes);
    memcpy(s->round[0] + held, a, (size_t)(count * s->element_bytes));
    if (s->job->has_b)
        memcpy(s->round[1] + held, b, (size_t)(count * s->element_bytes));
    s->waiting += count;
    if (s->waiting == ROUND) {
        add_rounds(s, s->round[0], s->round[1], 1);
        s->waiting = 0;
    }
}

static void add_elements(sink *s, const uint8_t *a, const uint8_t *b, int64_t count)
{
    for (int64_t taken; count > 0; count -= taken) {
        if ((s->waiting && s->keeps_order) || count < ROUND) {
            taken = MIN_OF(count, ROUND - s->waiting);
            hold_back(s, a, b, taken);
        } else {
            taken = count - count % ROUND;
            add_rounds(s, a, b, taken / ROUND);
        }
        a += taken * s->element_bytes;
        b += taken * s->element_bytes;
    }
}

// A byte for each element.
static const uint8_t *spread_mask(sink *s, const uint8_t *mask, int64_t pixels)
{
    const int channels = s->job->channels;
    if (channels == 1)
        return mask;
    const int64_t whole = pixels - pixels % BLOCK;
    ISA_PICK(fov_moving_loops)
        ->spread[0](s->spread_mask, &(loop_arguments){.in = {mask}, .channels = channels}, whole);
    for (int64_t i = whole; i < pixels; i++)
        memset(s->spread_mask + i * channels, mask[i], (size_t)channels);
    return s->spread_mask;
}

static void take_piece(sink *s, const uint8_t *a, const uint8_t *b, const uint8_t *mask,
                       int64_t first, int64_t pixels)
{
    const reduce_job *job = s->job;
    const int64_t count = pixels * job->channels;
    const uint8_t *selected = mask ? spread_mask(s, mask, pixels) : NULL;
    if (job->recipe.finish == FINISH_PLACES) {
        s->loops->extremes[job->depth](&s->tallies[0], &s->tallies[MAX_CHANNELS_APART], a, selected,
                                       first * job->channels, (int)count);
        return;
    }
    const int64_t lead = s->piece_pixels == INT64_MAX ? 0 : count * s->element_bytes;
    s->ahead[0] = a + lead;
    s->ahead[1] = b + lead;
    if (mask) {
        if (divides_by_count(job->recipe))
            s->tallies[COUNT_TALLY].low += s->loops->count_selected(mask, (int)pixels);
        s->loops->blank[job->depth](s->blanked[0], a, selected, (int)count);
        if (job->has_b)
            s->loops->blank[job->depth](s->blanked[1], b, selected, (int)count);
        a = s->blanked[0];
        b = s->blanked[1];
    }
    add_elements(s, a, b, count);
}

static void take_strip(void *context, const void *const *values, int64_t first, int64_t pixels)
{
    sink *s = context;
    const reduce_job *job = s->job;
    const uint8_t *a = values[0], *b = values[job->has_b];
    const uint8_t *mask = job->has_mask ? values[1 + job->has_b] : NULL;
    for (int64_t done = 0, count; done < pixels; done += count) {
        const int64_t offset = done * job->channels * s->element_bytes;
        count = MIN_OF(pixels - done, s->piece_pixels);
        take_piece(s, a + offset, b + offset, mask ? mask + done : NULL,
                   first + done - s->image_start, count);
    }
}

static tally add_columns(const column_sums *sums, int term, int depth, int first, int stride)
{
    if (term == TERM_PEAK)
        return (tally){sums->integers[0]};
    if (adds_reals(term, depth)) {
        double sum = 0;
        for (int i = first; i < COLUMNS; i += stride)
            sum += sums->reals[i];
        return (tally){bits_from_double(sum)};
    }
    tally sum = {0};
    for (int i = first; i < COLUMNS; i += stride)
        sum = merge_tallies(TERM_VALUE, DEPTH_U8, sum, integer_tally(sums->integers[i]));
    return sum;
}

static void close_sums(sink *s)
{
    const reduce_job *job = s->job;
    if (s->waiting) {
        for (int i = 0; i <= job->has_b; i++)
            memset(s->round[i] + s->waiting * s->element_bytes, 0,
                   (size_t)((ROUND - s->waiting) * s->element_bytes));
        add_rounds(s, s->round[0], s->round[1], 1);
    }
    const int groups = keeps_channels_apart(job->recipe) ? job->channels : 1;
    for (int c = 0; c < groups; c++) {
        s->tallies[c] = add_columns(&s->sums[0], job->recipe.first, job->depth, c, groups);
        if (s->second_loop)
            s->tallies[MAX_CHANNELS_APART + c] =
                add_columns(&s->sums[1], job->recipe.second, job->depth, c, groups);
    }
}

static int64_t choose_piece(const reduce_job *job)
{
    if (!job->has_mask && job->recipe.second == TERM_NONE)
        return INT64_MAX;
    if (job->recipe.finish == FINISH_PLACES && (!job->has_mask || job->channels == 1))
        return CEIL_DIV(SEARCHED_BYTES, job->channels * depth_bytes(job->depth));
    const int64_t pixels = PIECE_BYTES / (job->channels * depth_bytes(job->depth));
    return pixels > BLOCK ? pixels - pixels % BLOCK : pixels;
}

static term_loop *choose_loop(const sink *s, int term, bool has_b)
{
    const reduce_job *job = s->job;
    const bool pools = !keeps_channels_apart(job->recipe) || job->channels == 1;
    term_loop *pooled =
        pools && term == TERM_SQUARE ? s->loops->pooled_squares[job->depth][has_b] : NULL;
    return pooled ? pooled : s->loops->term[job->depth][term][has_b];
}

bool fov_tally_pixels(const reduce_job *job, const strip_plan *plan, int image, int64_t first,
                      int64_t end, tally tallies[TALLIES])
{
    const recipe r = job->recipe;
    sink s;  // Too large to clear.
    s.job = job;
    s.loops = ISA_PICK(fov_reduce_loops);
    s.element_bytes = depth_bytes(job->depth);
    s.piece_pixels = choose_piece(job);
    s.image_start = (int64_t)image * job->job.shape->width * job->job.shape->height;
    s.keeps_order = order_matters(job);
    s.waiting = 0;
    s.tallies = tallies;
    for (int i = 0; i < TALLIES; i++)
        tallies[i] = empty_tally(i == COUNT_TALLY ? TERM_NON_ZERO : r.first);
    if (r.finish != FINISH_PLACES) {
        s.first_loop = choose_loop(&s, r.first, job->has_b);
        s.second_loop = choose_loop(&s, r.second, false);
        memset(s.sums, 0, sizeof s.sums);
    }

    if (!fov_strips_run(plan, s.image_start + first, s.image_start + end, take_strip, &s))
        return false;
    if (r.finish == FINISH_PLACES) {
        tallies[0].high /= job->channels;
        tallies[MAX_CHANNELS_APART].high /= job->channels;
    } else {
        close_sums(&s);
    }
    return true;
}
