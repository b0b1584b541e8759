// What resizing and warping share.
#ifndef FOV_PYTHON_BINDINGS_GEOMETRY_H
#define FOV_PYTHON_BINDINGS_GEOMETRY_H

#include "binding.h"

// geometry.c
extern const choice interpolations[];

static inline bool is_empty(size_2d size)
{
    return size.width < 1 || size.height < 1;
}

// warp_matrix.c. Reads an array, or nested sequences, of numbers on the host. Axes of length 1 do
// not count, and rows may be 1 for a flat sequence.
PyObject *arg_matrix(py_call *call, const char *name, int rows, int columns, double *numbers);

#endif
