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
    loop_arguments arguments;  // Of a lone step.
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

// All but the operands that are steps.
static loop_arguments arguments_of(const strip_plan *plan, const strip_step *planned)
{
    const fov_program *program = plan->job->program;
    loop_arguments arguments = {.numbers = program->numbers + planned->step.first_number,
                                .channels = program->outline.channels,
                                .byte_operands = planned->byte_operands,
                                .byte_result = planned->byte_result};
    if (planned->step.kind == STEP_LOOKUP) {
        const fov_image *table = plan->job->inputs[planned->step.which];
        arguments.in[1] = fov_row(table, 0, 0);
        arguments.channels = table->channels;
    }
    return arguments;
}

static void put(const strip_plan *plan, uint8_t *to, const uint8_t *from, int64_t bytes)
{
    if (plan->streams)
        plan->moves->stream(to, from, bytes);
    else
        memcpy(to, from, (size_t)bytes);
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
            const bool is_direct = in_view && whole && !(plan->streams && bytes_to_line(in_view));
            value = is_direct ? in_view : value;
            loop_arguments arguments = arguments_of(plan, planned);
            arguments.streams = is_direct && plan->streams;
            for (int k = 0; k < planned->step.operand_count; k++)
                arguments.in[k] = values[planned->step.operands[k]];
            planned->loop(value, &arguments, ROUND_UP(at->count, BLOCK) * planned->per_unit);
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
        if (results[i] != to)
            put(plan, to, results[i], at->wanted * bytes);
    }
    if (!plan->job->outputs)
        state->sink(state->context, results, state->next_pixel + first, at->wanted);
}

// How many units bring the first output to the start of a cache line, if it needs that and any can.
static int64_t units_to_align(const strip_plan *plan, uint8_t *const *starts)
{
    const program_outline *outline = &plan->job->program->outline;
    return plan->streams ? steps_to_line(starts[plan->views.count - outline->output_count],
                                         plan->steps[outline->outputs[0]].unit_bytes)
                         : 0;
}

static void run_strips(void *context, uint8_t *const *starts, int64_t pixels)
{
    strip_state *state = context;
    const int64_t units = pixels * state->plan->units_in_pixel;
    const int64_t head = units_to_align(state->plan, starts);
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

static inline void run_lone_step(strip_state *state, uint8_t *const *starts, int64_t first,
                                 int64_t units, void *out)
{
    const strip_step *steps = state->plan->steps, *lone = state->plan->lone;
    for (int k = 0; k < lone->step.operand_count; k++) {
        const strip_step *input = &steps[lone->step.operands[k]];
        state->arguments.in[k] = starts[input->view] + first * input->unit_bytes;
    }
    state->arguments.streams = state->plan->streams && out != state->scratch;
    lone->loop(out, &state->arguments, units * lone->per_unit);
}

// The whole blocks go straight to the output, and the two ends through the scratch.
static void run_through(void *context, uint8_t *const *starts, int64_t pixels)
{
    strip_state *state = context;
    const strip_plan *plan = state->plan;
    const int64_t units = pixels * plan->units_in_pixel, size = plan->lone->unit_bytes;
    const int64_t head = units_to_align(plan, starts), tail = (units - head) % BLOCK;
    uint8_t *out = starts[plan->lone->view];
    if (units < BLOCK || (plan->streams && bytes_to_line(out + head * size))) {
        run_strips(context, starts, pixels);
        return;
    }
    if (head) {
        run_lone_step(state, starts, 0, BLOCK, state->scratch);
        put(plan, out, state->scratch, head * size);
    }
    run_lone_step(state, starts, head, units - head - tail, out + head * size);
    if (tail) {
        run_lone_step(state, starts, units - BLOCK, BLOCK, state->scratch);
        put(plan, out + (units - tail) * size, state->scratch + (BLOCK - tail) * size, tail * size);
    }
}

static void pass_to_sink(void *context, uint8_t *const *starts, int64_t pixels)
{
    strip_state *state = context;
    const program_outline *outline = &state->plan->job->program->outline;
    const void *values[FOV_PROGRAM_MAX_OUTPUTS];
    for (int i = 0; i < outline->output_count; i++)
        values[i] = starts[state->plan->steps[outline->outputs[i]].view];
    state->sink(state->context, values, state->next_pixel, pixels);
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
    if (plan->lone)
        state.arguments = arguments_of(plan, plan->lone);
    fov_visit_runs(&plan->views, first, end,
                   plan->lone         ? run_through
                   : plan->only_reads ? pass_to_sink
                                      : run_strips,
                   &state);
    if (plan->streams)
        plan->moves->fence();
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
