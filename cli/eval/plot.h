// The curve as SVG, on logarithmic axes.
#ifndef FOV_CLI_EVAL_PLOT_H
#define FOV_CLI_EVAL_PLOT_H

#include "cli/eval/curve.h"

#include <stdio.h>

// `name` is the detections' file.
bool eval_write_plot(FILE *stream, const eval_curve *curve, const char *name);

#endif
