#include "pointwise/strips.h"

#include "core/streaming.h"
#include "pointwise/run.h"

#include <stdlib.h>
#include <string.h>

typedef struct strip_state {
    const strip_plan *plan;
    uint8_t *scratch;
    strip_sink *sink;
    void *context;
    int64_t next_pixel;
} strip_state;

static uint8_t *slot_of(const strip_state *state, int index)
{
    return state->scratch + state->plan->steps[index].slot * state->plan->slot_bytes;
}

static void fill_constant(const strip_state *state, int index, int64_t units)
{
    const fov_program *program = state->plan->job->program;
    const step *s = &program->steps[index];
    const size_t size = (size_t)depth_bytes(s->depth);
    const size_t bytes = (size_t)(units * state->plan->steps[index].unit_bytes);
    uint8_t *slot = slot_of(state, index);
    for (size_t i = 0; i < s->which * size; i++)
        slot[i] = ((const uint8_t *)&program->numbers[s->first_number + i / size])[i % size];
    for (size_t filled = s->which * size; filled < bytes; filled *= 2)
        memcpy(slot + filled, slot, MIN_OF(filled, bytes - filled));
}

static void compute(const strip_plan *plan, int index, const void *const *values, void *out,
                    int64_t units)
{
    const fov_program *program = plan->job->program;
    const step *s = &program->steps[index];
    loop_arguments arguments = {.numbers = program->numbers + s->first_number,
                                .channels = program->outline.channels};
    for (int k = 0; k < s->operand_count; k++)
        arguments.in[k] = values[s->operands[k]];
    if (s->kind == STEP_LOOKUP) {
        arguments.in[1] = fov_row(plan->job->inputs[s->which], 0, 0);
        arguments.channels = plan->job->inputs[s->which]->channels;
    }
    plan->steps[index].loop(out, &arguments, units * plan->steps[index].per_unit);
}

// Fills up the last block with zeros, as stray bytes could be slow subnormals.
static uint8_t *copy_in(uint8_t *slot, const uint8_t *source, int64_t units, int64_t unit_bytes)
{
    memset(slot + units * unit_bytes, 0, (size_t)((ROUND_UP(units, BLOCK) - units) * unit_bytes));
    return memcpy(slot, source, (size_t)(units * unit_bytes));
}

// Some of a run, in units. Loops take whole blocks, so less than that is computed as part of a
// block of the run, or in a shorter run from a copy.
typedef struct strip {
    uint8_t *const *starts;
    int64_t first, count;  // That are computed.
    int64_t skipped, wanted;
} strip;

static void run_strip(strip_state *state, const strip *at)
{
    const strip_plan *plan = state->plan;
    const program_outline *outline = &plan->job->program->outline;
    const bool whole = at->wanted % BLOCK == 0;
    const void *values[FOV_PROGRAM_MAX_STEPS];
    for (int i = 0; i < outline->step_count; i++) {
        const strip_step *planned = &plan->steps[i];
        uint8_t *value = slot_of(state, i);
        uint8_t *in_view =
            planned->view < 0 ? NULL : at->starts[planned->view] + at->first * planned->unit_bytes;
        if (planned->loop) {
            value = in_view && whole ? in_view : value;
            compute(plan, i, values, value, ROUND_UP(at->count, BLOCK));
        } else if (in_view) {
            value = at->count % BLOCK == 0 && !planned->copied_in
                        ? in_view
                        : copy_in(value, in_view, at->count, planned->unit_bytes);
        }
        values[i] = value;
    }

    const void *results[FOV_PROGRAM_MAX_OUTPUTS];
    const int64_t first = at->first + at->skipped;
    for (int i = 0; i < outline->output_count; i++) {
        const int64_t bytes = plan->steps[outline->outputs[i]].unit_bytes;
        results[i] = (const uint8_t *)values[outline->outputs[i]] + at->skipped * bytes;
        if (!plan->job->outputs)
            continue;
        uint8_t *to = at->starts[plan->views.count - outline->output_count + i] + first * bytes;
        if (plan->streams)
            ISA_PICK(fov_moving_loops)->stream(to, results[i], at->wanted * bytes);
        else if (results[i] != to)
            memcpy(to, results[i], (size_t)(at->wanted * bytes));
    }
    if (!plan->job->outputs)
        state->sink(state->context, results, state->next_pixel + first, at->wanted);
}

// How many units bring the first output to the start of a cache line. 0 if none can.
static int64_t units_to_align(const strip_plan *plan, uint8_t *const *starts)
{
    const program_outline *outline = &plan->job->program->outline;
    return steps_to_line(starts[plan->views.count - outline->output_count],
                         plan->steps[outline->outputs[0]].unit_bytes);
}

static void run_strips(void *context, uint8_t *const *starts, int64_t pixels)
{
    strip_state *state = context;
    const int64_t units = pixels * state->plan->units_in_pixel;
    const int64_t head = state->plan->streams ? units_to_align(state->plan, starts) : 0;
    for (int64_t done = 0, count; done < units; done += count) {
        count = MIN_OF(units - done, done < head ? head : state->plan->strip_units);
        if (count > BLOCK)
            count -= count % BLOCK;
        const int64_t computed = units < BLOCK ? count : MAX_OF(count, BLOCK);
        const int64_t first = MIN_OF(done, units - computed);
        run_strip(state, &(strip){starts, first, computed, done - first, count});
    }
    state->next_pixel += pixels;
}

bool fov_strips_run(const strip_plan *plan, int64_t first, int64_t end, strip_sink *sink,
                    void *context)
{
    _Alignas(BLOCK) uint8_t on_stack[SCRATCH_BYTES];
    uint8_t *scratch =
        plan->scratch_bytes <= SCRATCH_BYTES ? on_stack : aligned_alloc(BLOCK, plan->scratch_bytes);
    if (!scratch)
        return false;
    strip_state state = {plan, scratch, sink, context, first};
    const fov_program *program = plan->job->program;
    const int64_t units =
        MIN_OF(plan->strip_units, ROUND_UP((end - first) * plan->units_in_pixel, BLOCK));
    for (int i = 0; i < program->outline.step_count; i++)
        if (plan->steps[i].needed && program->steps[i].kind == STEP_CONSTANT)
            fill_constant(&state, i, units);
    fov_visit_runs(&plan->views, first, end, run_strips, &state);
    if (plan->streams)
        ISA_PICK(fov_moving_loops)->fence();
    if (scratch != on_stack)
        free(scratch);
    return true;
}

typedef struct store_job {
    strip_plan plan;
    atomic_bool out_of_memory;
} store_job;

static void store_part(void *context, int64_t first, int64_t end)
{
    store_job *store = context;
    if (!fov_strips_run(&store->plan, first, end, NULL, NULL))
        store->out_of_memory = true;
}

fov_status fov_store_cpu(const program_job *job)
{
    store_job store;
    atomic_init(&store.out_of_memory, false);
    fov_strips_plan(job, &store.plan);
    fov_parallel_pixels(&store.plan.views, store_part, &store);
    return store.out_of_memory ? FAIL(FOV_ERR_MEMORY, "out of memory for a strip of pixels")
                               : FOV_OK;
}
