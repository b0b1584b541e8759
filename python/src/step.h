// One pointwise operation as Python asked for it: run at once, or recorded if a term is traced.
#ifndef FOV_PYTHON_STEP_H
#define FOV_PYTHON_STEP_H

#include "term.h"

enum {
    MAX_STEP_TERMS = 4,
    MAX_STEP_NUMBERS = 4,
    MAX_PARAMETERS = 8,
};

// Where cv2's function is stricter than the library's, or shapes its result in its own way.
enum {
    FLOATS_ONLY = 1 << 0,
    GIVES_U8 = 1 << 1,
    GIVES_ONE_CHANNEL = 1 << 2,
    FIRST_IS_IMAGE = 1 << 3,   // Only the other terms may be scalars.
    ENDS_IN_WEIGHTS = 1 << 4,  // The last two terms have one channel, and any depth.
    ACCUMULATES = 1 << 5,      // dst is the last term too.
    KEEPS_AXES = 1 << 6,       // Even that of a single channel.
};

typedef struct parameter {
    char name[16];
    int role;
    bool optional;
    double fallback;
} parameter;

// What a binding does. Keep it in a static, so that the last part is worked out only once.
typedef struct recipe {
    const char *operation_name;
    scalar_rule scalars;
    unsigned rules;
    const char *signature;

    const fov_operation *operation;
    parameter parameters[MAX_PARAMETERS];
    int parameter_count;
} recipe;

typedef struct step {
    const recipe *recipe;
    const fov_operation *operation;
    term terms[MAX_STEP_TERMS], mask;  // Only their names and objects, until it runs.
    int term_count;
    double numbers[MAX_STEP_NUMBERS];
    const char *dst_name;
    PyObject *dst;  // Borrowed, or NULL.
    int depth;      // Of the result, or NO_DEPTH for that of the terms.
} step;

// recipe.c

// A step without arguments.
void start_step(step *started, recipe *from);

static inline void add_term(step *to, const char *name, PyObject *given)
{
    to->terms[to->term_count].name = name;
    to->terms[to->term_count++].given = given;
}

// Reads all arguments of the recipe's signature, whose names tell what they are: see roles[].
// Images and numbers go to the operation in the order that they come.
bool read_step(py_call *call, recipe *from, step *read);

// cv2's dtype=, such as CV_16S or -1, and its angleInDegrees= as the size of a full turn.
double arg_turn(py_call *call, const char *name);

// step.c

// Reads and checks the terms, and settles the depth. Gives the term that sets the shape, or NULL.
const term *settle_step(py_call *call, step *s);

bool step_is_traced(const step *s);

// Each gives the result. The first takes a settled step.
PyObject *finish_step(py_call *call, step *s, const term *model);
PyObject *run_step(py_call *call, step *s);

// A term as the library takes it. A scalar needs the room in `scalar`.
const fov_image *image_of(const term *read, fov_image *scalar);

// Defines a binding that only reads its arguments and runs one operation.
#define POINTWISE(name, operation, scalars, rules, signature, doc)                                 \
    BINDING(name, signature, doc)                                                                  \
    {                                                                                              \
        static recipe own = {#operation, scalars, rules, signature};                               \
        step asked;                                                                                \
        return read_step(call, &own, &asked) ? run_step(call, &asked) : NULL;                      \
    }

#endif
