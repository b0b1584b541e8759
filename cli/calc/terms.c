#include "cli/calc/terms.h"

#include "cli/library.h"

#include <libavutil/macros.h>

#include <math.h>

typedef enum operation_kind {
    ARITHMETIC,
    COMPARISON,
    BITWISE,
} operation_kind;

calc_term calc_constant(fov_value constant)
{
    return (calc_term){constant, FOV_F32};
}

calc_term calc_computed(fov_value value)
{
    return (calc_term){value, value.depth};
}

bool calc_check(fov_status status)
{
    if (status != FOV_ERR_UNSUPPORTED)
        return succeeded(status);
    return FAIL("the expression is too large for one pass, which holds %d steps, %d numbers and "
                "%d images",
                FOV_PROGRAM_MAX_STEPS, FOV_PROGRAM_MAX_NUMBERS, FOV_PROGRAM_MAX_INPUTS);
}

static bool is_integer(fov_depth depth)
{
    return depth <= FOV_S32;
}

static bool all_constant(const calc_term *terms, int count)
{
    for (int i = 0; i < count; i++)
        if (!calc_is_constant(terms[i]))
            return false;
    return true;
}

static fov_depth arithmetic_depth(const calc_term *terms, int count)
{
    for (int i = 0; i < count; i++)
        if (terms[i].depth == FOV_S32 || terms[i].depth == FOV_F64)
            return FOV_F64;
    return FOV_F32;
}

static bool try_depths(const fov_operation *operation, fov_depth from, fov_depth to, bool *accepted)
{
    fov_program *trial = NULL;
    fov_value images[CALC_MAX_ARGUMENTS], result;
    const double numbers[CALC_MAX_ARGUMENTS] = {0};
    fov_status status = fov_program_create(&trial);
    for (int i = 0; status == FOV_OK && i < operation->image_count; i++)
        status = fov_program_input(trial, from, 1, &images[i]);
    if (status == FOV_OK)
        status = fov_program_apply(trial, operation, images, numbers, to, &result);
    fov_program_destroy(&trial);
    *accepted = status != FOV_ERR_DEPTH;
    return status != FOV_ERR_MEMORY || succeeded(status);
}

// The depths that a row accepts tell its kind, so a new row needs no entry here.
static bool find_kind(const fov_operation *operation, operation_kind *kind)
{
    bool widens, narrows;
    TRY(try_depths(operation, FOV_U8, FOV_F32, &widens) &&
        try_depths(operation, FOV_F32, FOV_U8, &narrows));
    *kind = widens ? ARITHMETIC : narrows ? COMPARISON : BITWISE;
    return true;
}

// Runs the operation on one pixel, in a program of its own.
static bool fold_in(fov_program *scratch, const fov_operation *operation, const fov_value *images,
                    const double *numbers, fov_depth depth, fov_value *result)
{
    // The first constant is an input, which gives the program a size, and comparisons their depth.
    fov_value operands[CALC_MAX_ARGUMENTS] = {0}, first = images[0], made;
    for (int i = 0; i < operation->image_count; i++)
        operands[i] = images[i];
    const fov_operation *convert = fov_operation_find("convert");
    const double unscaled[] = {1, 0};
    TRY(succeeded(fov_program_input(scratch, FOV_F64, first.channels, &operands[0])));
    operation_kind kind;
    TRY(find_kind(operation, &kind));
    if (kind == BITWISE)
        TRY(succeeded(
            fov_program_apply(scratch, convert, operands, unscaled, depth, &operands[0])));
    TRY(succeeded(fov_program_apply(scratch, operation, operands, numbers, depth, &made)));
    TRY(succeeded(fov_program_apply(scratch, convert, &made, unscaled, FOV_F64, &made)));
    TRY(succeeded(fov_program_output(scratch, made)));

    *result = (fov_value){.channels = made.channels, .depth = FOV_F64};
    const fov_image src = fov_image_wrap(first.numbers, 1, 1, first.channels, FOV_F64, 0);
    const fov_image dst = fov_image_wrap(result->numbers, 1, 1, made.channels, FOV_F64, 0);
    return succeeded(
        fov_program_run(NULL, scratch, (const fov_image *[]){&src}, (const fov_image *[]){&dst}));
}

static bool apply_as(fov_program *program, const fov_operation *operation, const calc_term *images,
                     const double *numbers, fov_depth depth, calc_term *result)
{
    fov_value values[CALC_MAX_ARGUMENTS] = {0};
    for (int i = 0; i < operation->image_count; i++)
        values[i] = images[i].value;
    const bool folds = all_constant(images, operation->image_count);
    *result = (calc_term){.depth = depth};
    if (!folds)
        return calc_check(
            fov_program_apply(program, operation, values, numbers, depth, &result->value));

    fov_program *scratch = NULL;
    const bool folded = succeeded(fov_program_create(&scratch)) &&
                        fold_in(scratch, operation, values, numbers, depth, &result->value);
    fov_program_destroy(&scratch);
    return folded;
}

bool calc_to_number(fov_program *program, calc_term *term)
{
    return !term->is_truth || apply_as(program, fov_operation_find("bitwise_and"),
                                       CALC_TERMS(*term, CALC_NUMBER(1)), NULL, FOV_U8, term);
}

bool calc_to_truth(fov_program *program, calc_term *term)
{
    return term->is_truth ||
           calc_apply_named(program, "not_equal", CALC_TERMS(*term, CALC_NUMBER(0)), term);
}

bool calc_cast(fov_program *program, calc_term *term, fov_depth depth)
{
    return calc_to_number(program, term) && apply_as(program, fov_operation_find("convert"), term,
                                                     (const double[]){1, 0}, depth, term);
}

// A mask must be a step, even if it is the same in every pixel.
static bool select_as(fov_program *program, fov_value mask, fov_value chosen, fov_value otherwise,
                      fov_depth depth, calc_term *result)
{
    if (mask.id == 0)
        TRY(calc_check(
            fov_program_apply(program, fov_operation_find("assign"), &mask, NULL, FOV_U8, &mask)));
    *result = (calc_term){.depth = depth};
    return calc_check(fov_program_select(program, mask, chosen, otherwise, depth, &result->value));
}

static double channel_of(const fov_value *constant, int channel)
{
    return constant->numbers[channel % constant->channels];
}

static fov_value select_constant(fov_value mask, fov_value chosen, fov_value otherwise)
{
    fov_value picked = FOV_CONSTANT(0);
    picked.channels = FFMAX3(mask.channels, chosen.channels, otherwise.channels);
    for (int c = 0; c < picked.channels; c++)
        picked.numbers[c] = channel_of(channel_of(&mask, c) != 0 ? &chosen : &otherwise, c);
    return picked;
}

bool calc_select(fov_program *program, calc_term condition, calc_term chosen, calc_term otherwise,
                 calc_term *result)
{
    TRY(calc_to_truth(program, &condition));
    const bool is_truth = chosen.is_truth && otherwise.is_truth;
    if (!is_truth)
        TRY(calc_to_number(program, &chosen) && calc_to_number(program, &otherwise));
    const fov_depth depth = chosen.depth == otherwise.depth
                                ? chosen.depth
                                : arithmetic_depth(CALC_TERMS(chosen, otherwise), 2);
    if (all_constant(CALC_TERMS(condition, chosen, otherwise), 3)) {
        *result = (calc_term){select_constant(condition.value, chosen.value, otherwise.value),
                              depth, is_truth};
        return true;
    }
    if (!is_truth && !calc_is_constant(chosen))
        TRY(calc_cast(program, &chosen, depth));
    if (!is_truth && !calc_is_constant(otherwise))
        TRY(calc_cast(program, &otherwise, depth));
    TRY(select_as(program, condition.value, chosen.value, otherwise.value, depth, result));
    result->is_truth = is_truth;
    return true;
}

// The number that has these bits in this depth, so that a & ~15 works on unsigned samples.
static bool wrap_constant(fov_value *constant, fov_depth depth)
{
    const double span = ldexp(1, 8 * (int)fov_depth_size(depth));
    const double least = depth == FOV_U8 || depth == FOV_U16 ? 0 : -span / 2;
    for (double *number = constant->numbers; number < constant->numbers + constant->channels;
         number++) {
        if (*number != floor(*number))
            return FAIL("bitwise operations take whole numbers, not %g; a power is written **",
                        *number);
        if (*number < -span || *number >= span)
            return FAIL("%.17g does not fit the bits of %s", *number, fov_depth_name(depth));
        *number -= span * floor((*number - least) / span);
    }
    return true;
}

static bool find_bitwise_depth(const calc_term *terms, int count, fov_depth *depth)
{
    const calc_term *first = NULL;
    for (const calc_term *term = terms; term < terms + count; term++) {
        if (term->is_truth || (calc_is_constant(*term) && !is_integer(term->depth)))
            continue;
        if (!is_integer(term->depth))
            return FAIL("bitwise operations take integers, not %s; cast with u8() or u16(), or "
                        "write ** for a power",
                        fov_depth_name(term->depth));
        if (first && first->depth != term->depth)
            return FAIL("bitwise operations take one depth, not %s and %s; cast one of them",
                        fov_depth_name(first->depth), fov_depth_name(term->depth));
        first = term;
    }
    if (first)
        *depth = first->depth;
    return true;
}

static bool apply_bitwise(fov_program *program, const fov_operation *operation, calc_term *terms,
                          const double *numbers, calc_term *result)
{
    const int count = operation->image_count;
    bool is_truth = true, is_plain = true;
    for (int i = 0; i < count; i++) {
        is_truth &= terms[i].is_truth;
        is_plain &= calc_is_constant(terms[i]) && !is_integer(terms[i].depth);
    }
    fov_depth depth = is_plain ? FOV_S32 : FOV_U8;
    TRY(find_bitwise_depth(terms, count, &depth));
    for (calc_term *term = terms; term < terms + count; term++) {
        if (term->is_truth && depth != FOV_U8) {  // True sets every bit, so it can mask any depth.
            calc_term ones = {FOV_CONSTANT(-1), depth}, zeros = {FOV_CONSTANT(0), depth};
            TRY(wrap_constant(&ones.value, depth) &&
                calc_select(program, *term, ones, zeros, term));
        } else if (calc_is_constant(*term)) {
            TRY(wrap_constant(&term->value, depth));
        }
    }
    TRY(apply_as(program, operation, terms, numbers, depth, result));
    result->is_truth = is_truth;
    result->depth = is_plain ? FOV_F32 : depth;
    return true;
}

bool calc_apply(fov_program *program, const fov_operation *operation, const calc_term *images,
                const double *numbers, calc_term *result)
{
    const int count = operation->image_count;
    calc_term terms[CALC_MAX_ARGUMENTS] = {0};
    for (int i = 0; i < count; i++)
        terms[i] = images[i];
    operation_kind kind;
    TRY(find_kind(operation, &kind));
    if (kind == BITWISE)
        return apply_bitwise(program, operation, terms, numbers, result);

    const fov_depth depth = arithmetic_depth(terms, count);
    for (int i = 0; i < count; i++) {
        TRY(calc_to_number(program, &terms[i]));
        if (kind == COMPARISON &&
            depth == FOV_F64)  // The library would compare s32 with f32 in f32.
            TRY(calc_cast(program, &terms[i], depth));
    }
    const fov_depth made = kind == COMPARISON           ? FOV_U8
                           : all_constant(terms, count) ? FOV_F64
                                                        : depth;
    TRY(apply_as(program, operation, terms, numbers, made, result));
    result->is_truth = kind == COMPARISON;
    result->depth = result->is_truth ? FOV_U8 : depth;
    return true;
}

bool calc_apply_named(fov_program *program, const char *name, const calc_term *images,
                      calc_term *result)
{
    return calc_apply(program, fov_operation_find(name), images, (const double[]){1}, result);
}
