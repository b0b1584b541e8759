// Fits a program's result to what the output file can hold, and gives it an input's alpha.
#ifndef FOV_CLI_CALC_OUTPUT_H
#define FOV_CLI_CALC_OUTPUT_H

#include "cli/calc/compile.h"
#include "cli/calc/inputs.h"
#include "io/writer.h"

// Starts at zero.
typedef struct calc_output {
    io_writer *writer;
    io_picture_kind kind;     // Of the frames that the writer gets.
    const calc_input *alpha;  // The input whose alpha is kept, or NULL.
    fov_image alpha_read, alpha_scaled;
} calc_output;

// Once the writer is open: chooses the kind, and ends the program in an output of its depth.
bool calc_output_plan(calc_output *output, const char *path, const calc_inputs *inputs,
                      calc_program *program);

// Adds alpha to a frame of that kind, and writes it.
bool calc_output_put(calc_output *output, AVFrame *frame);

void calc_output_close(calc_output *output);

#endif
