// The values of an expression, and operations on them. Those on constants are done at once, in f64
// by the library's own code; the rest become steps of the program.
#ifndef FOV_CLI_CALC_TERMS_H
#define FOV_CLI_CALC_TERMS_H

#include <foveal/program.h>

#define CALC_MAX_ARGUMENTS 8

typedef struct calc_term {
    fov_value value;
    fov_depth depth;  // A constant's is f32 until it is cast, so that it widens nothing.
    bool is_truth;    // From a comparison: held as u8 0 or 255, but worth 0 or 1.
} calc_term;

calc_term calc_constant(fov_value constant);
calc_term calc_computed(fov_value value);
#define CALC_NUMBER(number) calc_constant(FOV_CONSTANT(number))
#define CALC_TERMS(...) ((const calc_term[]){__VA_ARGS__})

static inline bool calc_is_constant(calc_term term)
{
    return term.value.id == 0;
}

// Turns the status of a call that adds to the program into ours.
bool calc_check(fov_status status);

// Any row of the library's table. `result` may be one of the images.
bool calc_apply(fov_program *program, const fov_operation *operation, const calc_term *images,
                const double *numbers, calc_term *result);

// The same by name, for a row without numbers or with only a scale.
bool calc_apply_named(fov_program *program, const char *name, const calc_term *images,
                      calc_term *result);

// These change a term in place.
bool calc_cast(fov_program *program, calc_term *term, fov_depth depth);
bool calc_to_number(fov_program *program, calc_term *term);
bool calc_to_truth(fov_program *program, calc_term *term);

bool calc_select(fov_program *program, calc_term condition, calc_term chosen, calc_term otherwise,
                 calc_term *result);

#endif
