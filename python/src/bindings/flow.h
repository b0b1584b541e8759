// The arguments that Farnebäck's flow shares with super-resolution.
#ifndef FOV_PYTHON_BINDINGS_FLOW_H
#define FOV_PYTHON_BINDINGS_FLOW_H

#include "binding.h"

// Gives FOV_EXACTLY_ZERO for 0.
int arg_count_from(py_call *call, const char *name, int least);

// Reads cv2's arguments from pyr_scale to flags.
fov_flow_farneback_params arg_farneback(py_call *call);

#endif
