// The files of an expression, read in step.
#ifndef FOV_CLI_CALC_INPUTS_H
#define FOV_CLI_CALC_INPUTS_H

#include "cli/calc/names.h"
#include "io/picture.h"
#include "io/reader.h"

typedef struct calc_input {
    const char *label;  // NAME=FILE.
    io_reader *reader;
    AVFrame *frame;
    AVFrame *ahead;  // The second frame of a picture that proved to be an animation.
    bool is_still;   // Its one frame serves for all.
} calc_input;

typedef struct calc_inputs {
    calc_input all[CALC_MAX_FILES];
    io_picture_kind kinds[CALC_MAX_FILES];
    int count;
    const calc_input *lead;  // The first that moves, if any does. It gives the timing and tags.
    int width, height;
    int64_t frame_index;
} calc_inputs;

// Reads frame 0 of at least one file. Close them even if this fails.
bool calc_inputs_open(const calc_names *names, calc_inputs *inputs);
void calc_inputs_close(calc_inputs *inputs);

bool calc_inputs_advance(calc_inputs *inputs, bool *more);

#endif
