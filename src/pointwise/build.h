// Adding steps to a program. The public builder and the single operations both go through here.
#ifndef FOV_POINTWISE_BUILD_H
#define FOV_POINTWISE_BUILD_H

#include "pointwise/steps.h"
#include "pointwise/table.h"

// The first failure stays in `status`, and later additions do nothing that matters.
typedef struct builder {
    fov_program *program;
    fov_status status;
} builder;

static inline builder start_program(fov_program *program)
{
    program->outline = (program_outline){.channels = 1};
    return (builder){program, FOV_OK};
}

// In what follows, a `wide` result has the program's channels even if its operands have only one.
// Values are constants or come from this program, and their channels have been admitted.

// Lets values have this many channels, or fails in the name of an argument.
void fov_build_admit(builder *b, int channels, const char *name);

fov_value fov_build_input(builder *b, fov_depth depth, int channels);
fov_value fov_build_apply(builder *b, const operation_row *row, const fov_value *images,
                          const double *numbers, fov_depth depth, bool wide);
fov_value fov_build_select(builder *b, fov_value mask, fov_value chosen, fov_value otherwise,
                           fov_depth depth);
fov_value fov_build_lookup(builder *b, fov_value src, fov_depth depth, int channels);
void fov_build_output(builder *b, fov_value value);

#endif
