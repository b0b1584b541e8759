#include "pointwise/strips.h"

#include "core/check.h"
#include "core/streaming.h"
#include "pointwise/run.h"

#include <string.h>

enum {
    LEAST_SLOT_BYTES = 2 << 10,  // Long enough to hide a loop's start.
    CACHED_BYTES = 16 << 10,     // For all slots: half of the nearest cache, as images pass too.
};

static int size_index(fov_depth depth)
{
    return __builtin_ctz((unsigned)depth_bytes(depth));
}

static bool converts_bytes(const fov_program *program, const step *s)
{
    return s->kind == STEP_APPLY && can_convert_bytes(fov_operation_rows[s->which].work,
                                                      program->steps[s->operands[0]].depth);
}

// A cast of its own would be a pass in which memory stands idle.
static void take_in_casts(const strip_plan *plan, strip_step *planned)
{
    const fov_program *program = plan->job->program;
    step *s = &planned->step;
    // A result that a later step has asked for is not computed twice.
    if (s->kind == STEP_CAST && s->depth == FOV_U8 && !plan->steps[s->operands[0]].needed &&
        converts_bytes(program, &program->steps[s->operands[0]])) {
        *s = program->steps[s->operands[0]];
        planned->byte_result = true;
    }
    const bool converts = converts_bytes(program, s);
    for (int k = 0; converts && k < s->operand_count; k++) {
        const step *operand = &program->steps[s->operands[k]];
        if (operand->kind == STEP_CAST && program->steps[operand->operands[0]].depth == FOV_U8) {
            s->operands[k] = operand->operands[0];
            planned->byte_operands |= 1 << k;
        }
    }
}

static void choose_loop(const strip_plan *plan, int channels, strip_step *planned)
{
    const fov_program *program = plan->job->program;
    const moving_loops *moves = plan->moves;
    const step *s = &planned->step;
    const fov_depth from = s->operand_count && !planned->byte_operands
                               ? program->steps[s->operands[0]].depth
                               : s->depth;
    planned->per_unit = channels;
    switch ((step_kind)s->kind) {
    case STEP_INPUT:
    case STEP_CONSTANT: break;
    case STEP_CAST: planned->loop = moves->cast[from][s->depth]; break;
    case STEP_SCALE: planned->loop = moves->scale[from][s->depth]; break;
    case STEP_SELECT: planned->loop = moves->select[size_index(s->depth)]; break;
    case STEP_SPREAD:
    case STEP_ALL:
        planned->loop = s->kind == STEP_ALL ? moves->all : moves->spread[size_index(s->depth)];
        planned->per_unit = 1;
        break;
    case STEP_LOOKUP:
        planned->loop = moves->lookup[size_index(from)][size_index(s->depth)];
        if (program->outline.inputs[s->which].wide)
            planned->per_unit = 1;
        break;
    case STEP_APPLY: {
        const bool on_bytes = fov_operation_rows[s->which].work == WORK_BITS;
        const operation_loops *loops = ISA_PICK(fov_operation_loops);
        planned->loop = loops->of[s->which][on_bytes ? FOV_U8 : from];
        const bool has_negative_level = fov_operation_rows[s->which].rule == RULE_LEVEL &&
                                        program->numbers[s->first_number].integer < 0;
        if (from == FOV_U8 && loops->by_hand_for_u8[s->which] && !has_negative_level)
            planned->loop = loops->by_hand_for_u8[s->which];
        if (on_bytes)
            planned->per_unit = planned->unit_bytes;
    }
    }
}

// A slot is free again after the last step that reads it. Gives how many are used.
static int assign_slots(const fov_program *program, strip_plan *plan)
{
    const program_outline *outline = &program->outline;
    uint8_t last_reader[FOV_PROGRAM_MAX_STEPS], free_slots[FOV_PROGRAM_MAX_STEPS];
    for (int i = 0; i < outline->step_count; i++) {
        last_reader[i] = UINT8_MAX;
        for (int k = 0; plan->steps[i].needed && k < plan->steps[i].step.operand_count; k++)
            last_reader[plan->steps[i].step.operands[k]] = (uint8_t)i;
    }
    for (int i = 0; i < outline->output_count; i++)
        last_reader[outline->outputs[i]] = UINT8_MAX;

    int slots = 0, free_count = 0;
    for (int i = 0; i < outline->step_count; i++) {
        const step *s = &plan->steps[i].step;
        if (!plan->steps[i].needed)
            continue;
        // A constant is written once for all strips, so it shares its slot with nothing.
        plan->steps[i].slot =
            free_count && s->kind != STEP_CONSTANT ? free_slots[--free_count] : (uint8_t)slots++;
        for (int k = 0; k < s->operand_count; k++) {
            const int operand = s->operands[k];
            if (last_reader[operand] == i && program->steps[operand].kind != STEP_CONSTANT) {
                free_slots[free_count++] = plan->steps[operand].slot;
                last_reader[operand] = UINT8_MAX;
            }
        }
    }
    return slots;
}

static int view_of_input(const program_outline *outline, int input)
{
    int view = 0;
    for (int i = 0; i < input; i++)
        view += !outline->inputs[i].index_bits;
    return view;
}

// A slot holds a strip of the widest value, and at least a block.
static void size_strips(strip_plan *plan, int slots, int widest)
{
    const int wanted = MAX_OF(CACHED_BYTES / MAX_OF(slots, 4), LEAST_SLOT_BYTES);
    const int blocks =
        MAX_OF(1, MIN_OF(wanted, SCRATCH_BYTES / MAX_OF(slots, 1)) / (BLOCK * widest));
    plan->slot_bytes = blocks * BLOCK * widest;
    plan->strip_units = blocks * BLOCK;
    plan->scratch_bytes = (size_t)slots * (size_t)plan->slot_bytes;
}

static bool works_in_place(const strip_plan *plan)
{
    const int inputs = plan->views.count - plan->job->program->outline.output_count;
    for (int i = 0; i < inputs; i++)
        for (int k = inputs; k < plan->views.count; k++)
            if (fov_same_elements(plan->views.of[i], plan->views.of[k]))
                return true;
    return false;
}

// `last` is the last step. Gives how many write straight to an output.
static int plan_outputs(strip_plan *plan, int last)
{
    const program_outline *outline = &plan->job->program->outline;
    const bool in_place = works_in_place(plan);
    int64_t bytes = 0;
    for (int i = 0; i < plan->views.count; i++)
        bytes += fov_image_bytes(plan->views.of[i]);
    plan->streams = fov_streaming_pays(plan->job->outputs[0], bytes) && !in_place;

    int direct = 0;
    for (int i = 0; i < outline->output_count; i++) {
        strip_step *planned = &plan->steps[outline->outputs[i]];
        planned->copied_in = outline->output_count > 1;
        // An earlier step could spoil an input that a later one reads.
        if (planned->loop && (!plan->streams || can_stream(planned->step.kind)) &&
            (!in_place || outline->outputs[i] == last)) {
            planned->view = (int8_t)(plan->views.count - outline->output_count + i);
            direct++;
        }
    }
    return direct;
}

void fov_strips_plan(const program_job *job, strip_plan *plan)
{
    const fov_program *program = job->program;
    const program_outline *outline = &program->outline;
    const bool by_element = job->outputs && fov_ignores_channels(program);
    plan->job = job;
    plan->moves = ISA_PICK(fov_moving_loops);
    plan->views = fov_job_views(job);
    plan->units_in_pixel = by_element ? outline->channels : 1;

    for (int i = 0; i < outline->step_count; i++)
        plan->steps[i] = (strip_step){program->steps[i], .view = -1};
    for (int i = 0; i < outline->output_count; i++)
        plan->steps[outline->outputs[i]].needed = true;

    int widest = 1, last = 0, computed = 0;
    for (int i = outline->step_count - 1; i >= 0; i--) {
        strip_step *planned = &plan->steps[i];
        const step *s = &planned->step;
        if (!planned->needed)
            continue;
        const int channels = by_element ? 1 : channels_of(program, s);
        planned->unit_bytes = channels * (int)depth_bytes(s->depth);
        if (s->kind == STEP_INPUT)
            planned->view = (int8_t)view_of_input(outline, s->which);
        take_in_casts(plan, planned);
        choose_loop(plan, channels, planned);
        for (int k = 0; k < s->operand_count; k++)
            plan->steps[s->operands[k]].needed = true;
        widest = MAX_OF(widest, planned->unit_bytes);
        computed += s->kind != STEP_INPUT;
        last = MAX_OF(last, i);
    }

    plan->streams = false;
    const int direct = job->outputs ? plan_outputs(plan, last) : 0;
    const bool is_alone = computed == 1 && direct == 1 && outline->output_count == 1;
    plan->lone = is_alone ? &plan->steps[last] : NULL;
    plan->only_reads = !job->outputs && computed == 0;
    size_strips(plan, assign_slots(program, plan), widest);
}
