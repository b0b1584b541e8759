// Small tables of numbers that stay on the host wherever the images are: kernels and transforms.
#ifndef FOV_PYTHON_MATRIX_H
#define FOV_PYTHON_MATRIX_H

#include "binding.h"

typedef struct host_matrix {
    double *numbers;    // Row after row.
    int rows, columns;  // Both 0 if it could not be read.
} host_matrix;

// Takes whatever NumPy makes numbers of. One axis is a row. given may be NULL.
host_matrix to_matrix(py_call *call, const char *name, PyObject *given);
void matrix_release(host_matrix *matrix);

// The same for one of a known shape, in which axes of length 1 do not count. Gives the argument.
PyObject *arg_matrix(py_call *call, const char *name, int rows, int columns, double *numbers);

#endif
