// NumPy, reached through its Python functions and the buffer protocol. Its headers would tie the
// build to one range of its versions.
#ifndef FOV_PYTHON_NDARRAY_H
#define FOV_PYTHON_NDARRAY_H

#include "base.h"

#define DTYPE_NAMES "uint8, int8, uint16, int16, int32, float16, float32 or float64"

bool ndarray_set_up(void);

// A borrowed reference.
PyObject *dtype_of_depth(fov_depth depth);

// Both give false, and raise nothing, for a type that is no depth.
bool depth_of_dtype(PyObject *dtype_like, fov_depth *depth);
bool depth_of_buffer(const Py_buffer *buffer, fov_depth *depth);

// With 1, 2 or 3 axes: (width,), (height, width) or (height, width, channels).
PyObject *shape_tuple(const fov_image *image, int axes);

// A new uninitialised array of the image's shape and depth. Points the image at its pixels.
PyObject *ndarray_create(fov_image *image, int axes);

// A copy without gaps, and aligned to its elements.
PyObject *ndarray_packed(PyObject *array);

#endif
