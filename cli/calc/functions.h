// What an expression can call: the library's operations, calc's own functions, and reductions.
#ifndef FOV_CLI_CALC_FUNCTIONS_H
#define FOV_CLI_CALC_FUNCTIONS_H

#include "cli/calc/terms.h"

typedef struct calc_call calc_call;

typedef struct calc_function {
    const char *name;
    const char *arguments;  // Their names. NULL for a row of the library's table.
    int least_arguments, most_arguments;
    // Leaves its result in the first argument. NULL for a reduction.
    bool (*build)(fov_program *program, const calc_call *call, calc_term *arguments);
    int variant;  // A cast's depth, or the fov_reduction.
    int column;   // The pixel of a reduction's dst that it reports.
} calc_function;

struct calc_call {
    calc_function function;
    int argument_count;
};

bool calc_function_exists(const char *name);

// Fails if the function does not take this many arguments.
bool calc_find_call(const char *name, int argument_count, calc_call *call);

bool calc_is_cast(const calc_call *call);

void calc_print_functions(void);

#endif
