#include "cli/calc/compile.h"

#include "cli/library.h"

#include <stdlib.h>

static bool read_file(calc_program *program, const calc_name *name, calc_part part,
                      io_picture_kind kind, calc_term *term)
{
    if (part == CALC_ALPHA && !kind.alpha)
        return FAIL("%s has no alpha channel", name->name);
    const int first = part == CALC_ALPHA    ? kind.colours
                      : part == CALC_COLOUR ? 0
                                            : (int)part % kind.colours;
    const int channels = part == CALC_COLOUR ? kind.colours : 1;
    for (int i = 0; i < program->source_count; i++) {
        const calc_source *known = &program->sources[i];
        *term = calc_computed(known->value);
        if (known->file == name->file && known->first_channel == first &&
            known->value.channels == channels)
            return true;
    }
    fov_value value;
    TRY(calc_check(fov_program_input(program->steps, kind.depth, channels, &value)));
    program->sources[program->source_count++] = (calc_source){name->file, first, value};
    program->input_depth = FFMAX(program->input_depth, kind.depth);  // u8, u16 and f32 ascend.
    *term = calc_computed(value);
    return true;
}

static bool join_triple(fov_program *steps, calc_term *terms)
{
    fov_value triple = FOV_CONSTANT(0, 0, 0);
    for (int c = 0; c < 3; c++) {
        if (!calc_is_constant(terms[c]) || terms[c].value.channels != 1)
            return FAIL("r, g and b must each be one number; to put an image in one channel, "
                        "write x * [1, 0, 0]");
        TRY(calc_to_number(steps, &terms[c]));
        triple.numbers[c] = terms[c].value.numbers[0];
    }
    terms[0] = calc_constant(triple);
    return true;
}

static bool reduce(fov_program *steps, const calc_call *call, calc_term *x)
{
    const char *name = call->function.name;
    const fov_reduction kind = (fov_reduction)call->function.variant;
    const calc_term *condition = call->argument_count > 1 ? x + 1 : NULL;
    if (calc_is_constant(*x))
        return FAIL("%s needs an image, not a constant", name);
    if (condition && (!condition->is_truth || calc_is_constant(*condition)))
        return FAIL("the condition of %s must compare an image, as in m > 0", name);
    if (condition && condition->value.channels > 1)
        return FAIL("the condition of %s must have 1 channel, not %d", name,
                    condition->value.channels);
    if (kind == FOV_REDUCE_NORM_HAMMING && x->depth != FOV_U8)
        return FAIL("%s takes u8, not %s; cast with u8()", name, fov_depth_name(x->depth));
    TRY(calc_to_number(steps, x));
    return calc_check(
        fov_program_reduce(steps, kind, x->value, NULL, condition ? &condition->value : NULL));
}

// Replaces the node's arguments, from `terms` on, with its value.
static bool compile_node(calc_program *program, const calc_node *node, const io_picture_kind *kinds,
                         calc_term *terms)
{
    switch (node->kind) {
    case CALC_CONSTANT: *terms = calc_constant(node->constant); return true;
    case CALC_FILE:
        return read_file(program, node->file.name, node->file.part, kinds[node->file.name->file],
                         terms);
    case CALC_TRIPLE: return join_triple(program->steps, terms);
    default:
        return node->call.function.build
                   ? node->call.function.build(program->steps, &node->call, terms)
                   : reduce(program->steps, &node->call, terms);
    }
}

static bool compile_nodes(const calc_expression *expression, const io_picture_kind *kinds,
                          calc_program *program, calc_term *stack)
{
    int height = 0;
    for (int i = 0; i < expression->node_count; i++) {
        const calc_node *node = &expression->nodes[i];
        height -= node->kind == CALC_CALL     ? node->call.argument_count
                  : node->kind == CALC_TRIPLE ? 3
                                              : 0;
        if (!compile_node(program, node, kinds, &stack[height++])) {
            io_point_failure_at(expression->text, node->offset);
            return false;
        }
    }
    program->result = stack[0];
    return true;
}

bool calc_compile(const calc_expression *expression, const io_picture_kind *kinds,
                  calc_program *program)
{
    *program = (calc_program){0};
    TRY(succeeded(fov_program_create(&program->steps)));
    calc_term *stack = calloc(expression->node_count, sizeof *stack);
    const bool compiled =
        stack ? compile_nodes(expression, kinds, program, stack) : OUT_OF_MEMORY("an expression");
    free(stack);
    TRY(compiled);

    const calc_node *last = &expression->nodes[expression->node_count - 1];
    const bool has_depth = calc_reduction_of(expression) || program->result.is_truth ||
                           (last->kind == CALC_CALL && calc_is_cast(&last->call));
    return has_depth || calc_cast(program->steps, &program->result, program->input_depth);
}
