// Lowers operations to steps: operands are brought to one depth and one channel count, the row's
// body is applied, and its result is saturated to the depth that was asked for.
#include "pointwise/build.h"

#include "core/check.h"
#include "pointwise/typing.h"

#include <math.h>
#include <string.h>

#define LARGEST_POWER_BY_PRODUCTS 64

#define REFUSE(b, failure, ...)                                                                    \
    ((b)->status = (b)->status != FOV_OK ? (b)->status : FAIL(failure, __VA_ARGS__))

static bool has_room(builder *b, int used, int most, const char *what)
{
    if (used >= most)
        REFUSE(b, FOV_ERR_UNSUPPORTED, "program: would have more than %d %s", most, what);
    return b->status == FOV_OK;
}

static fov_value add_step(builder *b, step added)
{
    program_outline *outline = &b->program->outline;
    if (has_room(b, outline->step_count, FOV_PROGRAM_MAX_STEPS, "steps"))
        b->program->steps[outline->step_count++] = added;
    return (fov_value){MAX_OF(outline->step_count, 1), channels_of(b->program, &added),
                       added.depth};
}

static uint8_t step_of(fov_value value)
{
    return (uint8_t)(value.id - 1);
}

static uint8_t next_number(const builder *b)
{
    return b->program->outline.number_count;
}

static void add_number(builder *b, step_number number)
{
    if (has_room(b, next_number(b), FOV_PROGRAM_MAX_NUMBERS, "numbers"))
        b->program->numbers[b->program->outline.number_count++] = number;
}

static fov_value add_unary(builder *b, step_kind kind, fov_value operand, fov_depth depth,
                           bool wide)
{
    return add_step(b, (step){kind, .depth = depth, .wide = wide, .operand_count = 1,
                              .operands = {step_of(operand)}});
}

void fov_build_admit(builder *b, int channels, const char *name)
{
    program_outline *outline = &b->program->outline;
    if (outline->channels == 1)
        outline->channels = (uint16_t)channels;
    else if (channels != 1 && channels != outline->channels)
        REFUSE(b, FOV_ERR_SHAPE, "%s: has %d channels, but must have 1 or %d", name, channels,
               outline->channels);
}

static uint8_t add_input(builder *b, program_input input)
{
    program_outline *outline = &b->program->outline;
    if (!has_room(b, outline->input_count, FOV_PROGRAM_MAX_INPUTS, "inputs"))
        return 0;
    outline->inputs[outline->input_count] = input;
    return outline->input_count++;
}

fov_value fov_build_input(builder *b, fov_depth depth, int channels)
{
    const uint8_t which = add_input(b, (program_input){depth, channels > 1});
    return add_step(b, (step){STEP_INPUT, which, depth, channels > 1});
}

static fov_value cast(builder *b, fov_value value, fov_depth depth)
{
    const bool wide = value.channels > 1;
    if (value.depth == depth)
        return value;
    if ((value.depth == FOV_F16 || depth == FOV_F16) && value.depth != FOV_F32 && depth != FOV_F32)
        value = add_unary(b, STEP_CAST, value, FOV_F32, wide);
    return add_unary(b, STEP_CAST, value, depth, wide);
}

static fov_value add_constant(builder *b, const fov_value *constant, fov_depth depth, bool wide)
{
    // Equal numbers count as one, which spares a kernel the difference between channels.
    int count = 1;
    for (int c = 1; c < constant->channels; c++)
        if (bits_from_double(constant->numbers[c]) != bits_from_double(constant->numbers[0]))
            count = constant->channels;
    const uint8_t first = next_number(b);
    for (int c = 0; c < count; c++)
        add_number(b, fov_element_from(constant->numbers[c], depth));
    return add_step(b, (step){STEP_CONSTANT, (uint8_t)count, depth, wide, first});
}

// The step that holds this value in this depth, and in all channels if `wide`.
static fov_value conform(builder *b, const fov_value *value, fov_depth depth, bool wide)
{
    if (value->id == 0)
        return add_constant(b, value, depth, wide);
    const fov_value typed = cast(b, *value, depth);
    return wide && typed.channels == 1 ? add_unary(b, STEP_SPREAD, typed, depth, true) : typed;
}

static fov_value apply_in(builder *b, const operation_row *row, const fov_value *images,
                          const double *numbers, fov_depth depth, bool wide)
{
    step applied = {STEP_APPLY, (uint8_t)(row - fov_operation_rows),
                    row->work == WORK_TEST ? FOV_U8 : depth, wide};
    for (; applied.operand_count < row->face.image_count; applied.operand_count++)
        applied.operands[applied.operand_count] =
            step_of(conform(b, &images[applied.operand_count], depth, wide));
    applied.first_number = next_number(b);
    for (int i = 0; i < row->face.number_count; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it cannot see the table's counts.
        add_number(b, fov_number_from(numbers[i], row, depth));
    return add_step(b, applied);
}

static fov_value convert(builder *b, const fov_value *src, const double *numbers, fov_depth work,
                         fov_depth depth, bool wide)
{
    const fov_value from = conform(b, src, src->id ? src->depth : work, wide);
    if (numbers[0] == 1 && numbers[1] == 0)
        return from;
    if (work == FOV_F64)
        return apply_in(b, &fov_operation_rows[OP_convert], &from, numbers, work, wide);

    const fov_value operand = from.depth == FOV_F16 ? cast(b, from, FOV_F32) : from;
    const step scaled = {
        STEP_SCALE,        0, depth == FOV_F16 ? FOV_F32 : depth, wide, next_number(b), 1,
        {step_of(operand)}};
    add_number(b, fov_element_from(numbers[0], FOV_F32));
    add_number(b, fov_element_from(numbers[1], FOV_F32));
    return add_step(b, scaled);
}

// By squaring: faster than exp and log, and exact for integers.
static fov_value whole_power(builder *b, const fov_value *src, int power, fov_depth work, bool wide)
{
    const operation_row *multiply = &fov_operation_rows[OP_multiply];
    const double unscaled[MAX_OPERATION_NUMBERS] = {1};
    fov_value product = FOV_CONSTANT(1), square = conform(b, src, work, wide);
    for (int rest = power < 0 ? -power : power; rest > 0; rest /= 2) {
        if (rest % 2)
            product = product.id
                          ? apply_in(b, multiply, FOV_VALUES(product, square), unscaled, work, wide)
                          : square;
        if (rest > 1)
            square = apply_in(b, multiply, FOV_VALUES(square, square), unscaled, work, wide);
    }
    if (power < 0)
        return apply_in(b, &fov_operation_rows[OP_divide], FOV_VALUES(FOV_CONSTANT(1), product),
                        unscaled, work, wide);
    return conform(b, &product, work, wide);
}

static fov_value apply_by_rule(builder *b, const operation_row *row, const fov_value *images,
                               const double *numbers, fov_depth work, fov_depth depth, bool wide)
{
    if (row == &fov_operation_rows[OP_assign])
        return conform(b, images, work, wide);
    if (row->rule == RULE_CONVERT)
        return convert(b, images, numbers, work, depth, wide);
    if (row->rule == RULE_POWER && fabs(numbers[0]) <= LARGEST_POWER_BY_PRODUCTS &&
        numbers[0] == floor(numbers[0]))
        return whole_power(b, images, (int)numbers[0], work, wide);
    if (row->rule == RULE_POWER && numbers[0] == 0.5)
        row = &fov_operation_rows[OP_sqrt];
    if (row->rule == RULE_DIVIDE && fov_depth_is_float(work) && !fov_depth_is_float(depth))
        row = &fov_operation_rows[OP_divide_for_integers];
    const fov_value result = apply_in(b, row, images, numbers, work, wide);
    return row->rule == RULE_ALL_CHANNELS && wide ? add_unary(b, STEP_ALL, result, FOV_U8, false)
                                                  : result;
}

static void require_depth(builder *b, fov_depth depth, unsigned allowed, const char *name)
{
    if (b->status == FOV_OK)
        b->status = fov_check_depth(&(fov_image){.depth = depth}, name, allowed);
}

fov_value fov_build_apply(builder *b, const operation_row *row, const fov_value *images,
                          const double *numbers, fov_depth depth, bool wide)
{
    fov_value operands[MAX_OPERANDS];
    double own_numbers[MAX_OPERATION_NUMBERS] = {0};
    for (int i = 0; i < row->face.image_count; i++) {
        operands[i] = images[i];
        wide |= images[i].channels > 1;
        if (row->work == WORK_BITS && images[i].id != 0)
            require_depth(b, images[i].depth, DEPTH_BIT(depth), row->face.argument_names[i]);
    }
    for (int i = 0; i < row->face.number_count; i++)
        own_numbers[i] = numbers[i];
    if (row->work == WORK_TEST)
        require_depth(b, depth, DEPTH_BIT(FOV_U8), "dst");

    const fov_depth work = fov_work_depth(row, operands, own_numbers, depth);
    return cast(b, apply_by_rule(b, row, operands, own_numbers, work, depth, wide), depth);
}

fov_value fov_build_select(builder *b, fov_value mask, fov_value chosen, fov_value otherwise,
                           fov_depth depth)
{
    if (mask.id != 0)
        require_depth(b, mask.depth, DEPTH_BIT(FOV_U8), "mask");
    if (chosen.id != 0)
        require_depth(b, chosen.depth, DEPTH_BIT(depth), "chosen");
    if (otherwise.id != 0)
        require_depth(b, otherwise.depth, DEPTH_BIT(depth), "otherwise");
    const bool wide = mask.channels > 1 || chosen.channels > 1 || otherwise.channels > 1;
    step selected = {STEP_SELECT, 0, depth, wide, .operand_count = 3};
    selected.operands[0] = step_of(conform(b, &mask, FOV_U8, wide));
    selected.operands[1] = step_of(conform(b, &chosen, depth, wide));
    selected.operands[2] = step_of(conform(b, &otherwise, depth, wide));
    return add_step(b, selected);
}

fov_value fov_build_lookup(builder *b, fov_value src, fov_depth depth, int channels)
{
    require_depth(b, src.depth, DEPTH_BIT(FOV_S32) - 1, "src");
    const bool wide = src.channels > 1 || channels > 1;
    const uint8_t index = step_of(conform(b, &src, src.depth, wide));
    const uint8_t table =
        add_input(b, (program_input){depth, channels > 1, (uint8_t)(8 * depth_bytes(src.depth))});
    return add_step(b, (step){STEP_LOOKUP, table, depth, wide, 0, 1, {index}});
}

void fov_build_output(builder *b, fov_value value)
{
    program_outline *outline = &b->program->outline;
    if (!has_room(b, outline->output_count, FOV_PROGRAM_MAX_OUTPUTS, "outputs"))
        return;
    outline->outputs[outline->output_count++] = step_of(value);
}
