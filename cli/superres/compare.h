// --compare: bicubic on the left and our result on the right.
#ifndef FOV_CLI_SUPERRES_COMPARE_H
#define FOV_CLI_SUPERRES_COMPARE_H

#include "io/writer.h"

#include <foveal/superres.h>

typedef struct frame_pair {
    AVFrame *input, *result;
} frame_pair;

typedef struct cli_comparison {
    io_writer *writer;
    const fov_superres_params *params;
    int64_t expected_frames, frames;
    frame_pair middle, next_middle;  // Held until the end, for a picture.
    io_converter converter;
} cli_comparison;

// expected_frames is 0 if unknown.
void comparison_start(cli_comparison *comparison, io_writer *writer,
                      const fov_superres_params *params, int64_t expected_frames);

// A video gets every frame at once, and a picture gets a middle one at the end.
bool comparison_add(cli_comparison *comparison, const AVFrame *input, const AVFrame *result);
bool comparison_end(cli_comparison *comparison);

// Also takes a comparison that is all zero.
void comparison_release(cli_comparison *comparison);

#endif
