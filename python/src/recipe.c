// Reads a step's arguments as its binding's signature lists them.
#include "step.h"

#include <string.h>

#define RADIANS_IN_A_TURN 6.283185307179586
enum {
    NUMBER,
    IMAGE,
    OUTPUT,
    MASK,
    DEPTH,
    TURN,
};

// Any other name is a number's.
static const choice roles[] = {
    {"src", IMAGE},      {"src1", IMAGE},   {"src2", IMAGE},          {"x", IMAGE},
    {"y", IMAGE},        {"lowerb", IMAGE}, {"upperb", IMAGE},        {"weights1", IMAGE},
    {"weights2", IMAGE}, {"dst", OUTPUT},   {"magnitude", OUTPUT},    {"angle", OUTPUT},
    {"mask", MASK},      {"dtype", DEPTH},  {"angleInDegrees", TURN}, {0},
};

// Takes "name" or "name=default", and gives where the next starts.
static const char *parse_parameter(const char *text, parameter *parsed)
{
    const size_t length = strcspn(text, "=,");
    memcpy(parsed->name, text, Py_MIN(length, sizeof parsed->name - 1));
    for (const choice *role = roles; role->name; role++)
        if (!strcmp(role->name, parsed->name))
            parsed->role = role->value;
    parsed->optional = text[length] == '=';
    char *end;
    if (parsed->optional && parsed->role == NUMBER)
        parsed->fallback = PyOS_string_to_double(text + length + 1, &end, NULL);
    text += strcspn(text, ",");
    return text + strspn(text, ", ");
}

void start_step(step *started, recipe *from)
{
    if (!from->operation) {
        from->operation = fov_operation_find(from->operation_name);
        for (const char *text = from->signature;
             text && *text && from->parameter_count < MAX_PARAMETERS;)
            text = parse_parameter(text, &from->parameters[from->parameter_count++]);
    }
    started->recipe = from;
    started->operation = from->operation;
    started->term_count = 0;
    started->mask.name = "mask";
    started->mask.given = NULL;
    started->dst_name = "dst";
    started->dst = NULL;
    started->depth = from->rules & GIVES_U8 ? FOV_U8 : NO_DEPTH;
}

double arg_turn(py_call *call, const char *name)
{
    return arg_double_or(call, name, 0) != 0 ? 360 : RADIANS_IN_A_TURN;
}

static double arg_number(py_call *call, const parameter *wanted)
{
    return wanted->optional ? arg_double_or(call, wanted->name, wanted->fallback)
                            : arg_double(call, wanted->name);
}

static PyObject *arg_object(py_call *call, const parameter *wanted)
{
    return (wanted->optional ? arg_optional : arg_required)(call, wanted->name);
}

bool read_step(py_call *call, recipe *from, step *read)
{
    start_step(read, from);
    double *number = read->numbers;
    for (int i = 0; i < from->parameter_count; i++) {
        const parameter *wanted = &from->parameters[i];
        switch (wanted->role) {
        case IMAGE: add_term(read, wanted->name, arg_required(call, wanted->name)); break;
        case OUTPUT:
            read->dst_name = wanted->name;
            read->dst = arg_object(call, wanted);
            break;
        case MASK: read->mask.given = arg_optional(call, wanted->name); break;
        case DEPTH: read->depth = arg_cv_depth(call, wanted->name); break;
        case TURN: *number++ = arg_turn(call, wanted->name); break;
        default: *number++ = arg_number(call, wanted);
        }
    }
    if (from->rules & ACCUMULATES)
        add_term(read, read->dst_name, read->dst);
    return args_end(call);
}
