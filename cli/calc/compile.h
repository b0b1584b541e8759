// An expression as one program, once the files have shown their depths and channels.
#ifndef FOV_CLI_CALC_COMPILE_H
#define FOV_CLI_CALC_COMPILE_H

#include "cli/calc/parse.h"
#include "io/picture.h"

// An input of the program: some channels of a file.
typedef struct calc_source {
    int file, first_channel;
    fov_value value;
} calc_source;

typedef struct calc_program {
    fov_program *steps;  // The caller destroys it, even after a failure.
    calc_source sources[FOV_PROGRAM_MAX_INPUTS];
    int source_count;
    fov_depth input_depth;  // The widest.
    // What is reduced. Otherwise it is in its final depth, but not yet an output.
    calc_term result;
} calc_program;

// `kinds` has one for each file.
bool calc_compile(const calc_expression *expression, const io_picture_kind *kinds,
                  calc_program *program);

#endif
