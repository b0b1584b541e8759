#include "cli/calc/functions.h"

#include "io/failure.h"

#include <libavutil/avstring.h>

#include <stdio.h>
#include <string.h>

enum {
    SIGNATURE_SIZE = 160,
    HELP_WIDTH = 96,
};

static bool is_one_number(calc_term term)
{
    return calc_is_constant(term) && term.value.channels == 1;
}

static bool build_operation(fov_program *program, const calc_call *call, calc_term *arguments)
{
    const fov_operation *operation = fov_operation_find(call->function.name);
    double numbers[CALC_MAX_ARGUMENTS] = {0};
    for (int i = 0; i < operation->number_count; i++) {
        const int position = operation->image_count + i;
        calc_term number = position < call->argument_count ? arguments[position] : CALC_NUMBER(1);
        if (!is_one_number(number))
            return FAIL("%s takes one number as '%s', not %s", operation->name,
                        operation->argument_names[position],
                        calc_is_constant(number) ? "one for each channel" : "an image");
        TRY(calc_to_number(program, &number));
        numbers[i] = number.value.numbers[0];
    }
    return calc_apply(program, operation, arguments, numbers, arguments);
}

static bool build_cast(fov_program *program, const calc_call *call, calc_term *x)
{
    return calc_cast(program, x, (fov_depth)call->function.variant);
}

static bool build_negative(fov_program *program, const calc_call *call, calc_term *x)
{
    (void)call;
    return calc_apply_named(program, "multiply", CALC_TERMS(*x, CALC_NUMBER(-1)), x);
}

static bool build_abs(fov_program *program, const calc_call *call, calc_term *x)
{
    (void)call;
    return calc_apply_named(program, "absdiff", CALC_TERMS(*x, CALC_NUMBER(0)), x);
}

// x goes second, where min and max let NaN through.
static bool build_clamp(fov_program *program, const calc_call *call, calc_term *x)
{
    (void)call;
    return calc_apply_named(program, "max", CALC_TERMS(x[1], x[0]), x) &&
           calc_apply_named(program, "min", CALC_TERMS(x[2], x[0]), x);
}

static bool build_where(fov_program *program, const calc_call *call, calc_term *x)
{
    (void)call;
    return calc_select(program, x[0], x[1], x[2], x);
}

static bool raise_each_channel(fov_program *program, calc_term *x, const fov_value *exponent)
{
    const calc_term base = *x;
    for (int c = 0; c < exponent->channels; c++) {
        calc_term raised, channel = calc_constant(FOV_CONSTANT(c == 0, c == 1, c == 2));
        TRY(calc_apply(program, fov_operation_find("pow"), &base, &exponent->numbers[c], &raised));
        if (c == 0)
            *x = raised;
        else
            TRY(calc_select(program, channel, raised, *x, x));
    }
    return true;
}

static bool build_power(fov_program *program, const calc_call *call, calc_term *x)
{
    (void)call;
    calc_term *exponent = x + 1;
    TRY(calc_to_number(program, exponent));
    if (calc_is_constant(*exponent))
        return raise_each_channel(program, x, &exponent->value);

    // The library's pow takes only a number. An exponent of 0 gives 1 even where log does not.
    return calc_apply_named(program, "log", x, x) && calc_apply_named(program, "multiply", x, x) &&
           calc_apply_named(program, "exp", x, x) &&
           calc_select(program, *exponent, *x, CALC_NUMBER(1), x);
}

enum {
    LOGICAL_NOT,
    LOGICAL_AND,
    LOGICAL_OR,
};

static bool build_logical(fov_program *program, const calc_call *call, calc_term *x)
{
    static const char *const rows[] = {
        [LOGICAL_NOT] = "bitwise_not", [LOGICAL_AND] = "bitwise_and", [LOGICAL_OR] = "bitwise_or"};
    for (int i = 0; i < call->argument_count; i++)
        TRY(calc_to_truth(program, &x[i]));
    return calc_apply_named(program, rows[call->function.variant], x, x);
}

// These come before the library's rows of the same name and number of arguments.
static const calc_function own_functions[] = {
    {"u8", "x", 1, 1, build_cast, FOV_U8},
    {"s8", "x", 1, 1, build_cast, FOV_S8},
    {"u16", "x", 1, 1, build_cast, FOV_U16},
    {"s16", "x", 1, 1, build_cast, FOV_S16},
    {"s32", "x", 1, 1, build_cast, FOV_S32},
    {"f16", "x", 1, 1, build_cast, FOV_F16},
    {"f32", "x", 1, 1, build_cast, FOV_F32},
    {"f64", "x", 1, 1, build_cast, FOV_F64},
    {"abs", "x", 1, 1, build_abs},
    {"negative", "x", 1, 1, build_negative},
    {"pow", "x, power", 2, 2, build_power},
    {"clamp", "x, low, high", 3, 3, build_clamp},
    {"where", "condition, x, y", 3, 3, build_where},
    {"logical_not", "x", 1, 1, build_logical, LOGICAL_NOT},
    {"logical_and", "x, y", 2, 2, build_logical, LOGICAL_AND},
    {"logical_or", "x, y", 2, 2, build_logical, LOGICAL_OR},

    {"sum", "x[, condition]", 1, 2, NULL, FOV_REDUCE_SUM},
    {"mean", "x[, condition]", 1, 2, NULL, FOV_REDUCE_MEAN},
    {"stddev", "x[, condition]", 1, 2, NULL, FOV_REDUCE_MEAN_STD_DEV, 1},
    {"min", "x", 1, 1, NULL, FOV_REDUCE_MIN_MAX},
    {"max", "x", 1, 1, NULL, FOV_REDUCE_MIN_MAX, 1},
    {"count", "x", 1, 1, NULL, FOV_REDUCE_COUNT_NON_ZERO},
    {"norm_inf", "x", 1, 1, NULL, FOV_REDUCE_NORM_INF},
    {"norm_l1", "x", 1, 1, NULL, FOV_REDUCE_NORM_L1},
    {"norm_l2", "x", 1, 1, NULL, FOV_REDUCE_NORM_L2},
    {"norm_l2sqr", "x", 1, 1, NULL, FOV_REDUCE_NORM_L2SQR},
    {"norm_hamming", "x", 1, 1, NULL, FOV_REDUCE_NORM_HAMMING},
    {0},
};

// Mostly NumPy's spellings.
static const struct {
    const char *name, *means;
} synonyms[] = {
    {"select", "where"},        {"clip", "clamp"},   {"power", "pow"},
    {"minimum", "min"},         {"maximum", "max"},  {"std", "stddev"},
    {"count_nonzero", "count"}, {"norm", "norm_l2"}, {0},
};

static const char *usual_name(const char *name)
{
    for (int i = 0; synonyms[i].name; i++)
        if (!strcmp(name, synonyms[i].name))
            return synonyms[i].means;
    return name;
}

static const calc_function *find_own(const char *name)
{
    for (const calc_function *function = own_functions; function->name; function++)
        if (!strcmp(name, function->name))
            return function;
    return NULL;
}

// A last number named "scale" may be left out.
static calc_function function_of(const fov_operation *operation)
{
    const int count = operation->image_count + operation->number_count;
    const bool has_scale = !strcmp(operation->argument_names[count - 1], "scale");
    return (calc_function){operation->name, NULL, count - has_scale, count, build_operation};
}

static void append_signature(const calc_function *function, char text[SIGNATURE_SIZE])
{
    av_strlcatf(text, SIGNATURE_SIZE, "%s(%s", function->name,
                function->arguments ? function->arguments : "");
    for (int i = 0; !function->arguments && i < function->most_arguments; i++)
        av_strlcatf(text, SIGNATURE_SIZE, i < function->least_arguments ? "%s%s" : "[%s%s]",
                    i ? ", " : "", fov_operation_find(function->name)->argument_names[i]);
    av_strlcat(text, ")", SIGNATURE_SIZE);
}

bool calc_function_exists(const char *name)
{
    return find_own(usual_name(name)) || fov_operation_find(name);
}

bool calc_find_call(const char *name, int argument_count, calc_call *call)
{
    const calc_function *own = find_own(usual_name(name));
    const fov_operation *operation = fov_operation_find(usual_name(name));
    calc_function forms[2];
    int form_count = 0;
    if (own)
        forms[form_count++] = *own;
    if (operation && !(own && own->build))
        forms[form_count++] = function_of(operation);

    char signatures[SIGNATURE_SIZE] = "";
    for (int i = 0; i < form_count; i++) {
        *call = (calc_call){forms[i], argument_count};
        if (forms[i].least_arguments <= argument_count && argument_count <= forms[i].most_arguments)
            return true;
        av_strlcat(signatures, i ? " or " : "", sizeof signatures);
        append_signature(&forms[i], signatures);
    }
    return FAIL("%s is given %d argument%s, but is called as %s", name, argument_count,
                argument_count == 1 ? "" : "s", signatures);
}

bool calc_is_cast(const calc_call *call)
{
    return call->function.build == build_cast;
}

static void print_wrapped(const char *text, int *column)
{
    if (*column + 2 + (int)strlen(text) > HELP_WIDTH) {
        putchar('\n');
        *column = 0;
    }
    *column += printf("  %s", text);
}

static void print_signature(calc_function function, int *column)
{
    char text[SIGNATURE_SIZE] = "";
    append_signature(&function, text);
    print_wrapped(text, column);
}

static int print_heading(const char *heading)
{
    printf("\n%s", heading);
    return HELP_WIDTH;  // A full line.
}

void calc_print_functions(void)
{
    int column = print_heading("Functions:");
    const calc_function *own = own_functions;
    for (; own->build; own++)
        print_signature(*own, &column);
    print_wrapped("red(NAME)  green(NAME)  blue(NAME)  alpha(NAME)", &column);

    column = print_heading("\nThe library's operations:");
    for (int i = 0; fov_operation_at(i); i++)
        print_signature(function_of(fov_operation_at(i)), &column);

    column = print_heading("\nReductions, which go outermost and print a CSV row for each frame:");
    for (; own->name; own++)
        print_signature(*own, &column);

    column = print_heading("\nOther spellings:");
    for (int i = 0; synonyms[i].name; i++)
        print_wrapped(synonyms[i].name, &column);
    putchar('\n');
}
