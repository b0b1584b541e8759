// Results with channels first. The library takes them as a batch of planes.
#ifndef FOV_PYTHON_PLANES_H
#define FOV_PYTHON_PLANES_H

#include "binding.h"

typedef struct planes_shape {
    int count, channels;
    size_2d size;
    bool is_batch;  // So the shape is (N, C, H, W), and not (C, H, W).
} planes_shape;

// Views the given array, or makes one if that is NULL. With NO_DEPTH, a given one has any and a new
// one is f32. Gives NULL on failure.
operand *output_planes(py_call *call, PyObject *given, planes_shape shape, int depth);

// What the caller gets. An Image has channels last, so it stays a batch of planes.
PyObject *planes_result(const operand *output, PyObject *given, planes_shape shape);

#endif
