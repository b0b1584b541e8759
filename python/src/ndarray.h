// NumPy's arrays and dtypes, and other objects with the buffer protocol.
#ifndef FOV_PYTHON_NDARRAY_H
#define FOV_PYTHON_NDARRAY_H

#include "layout.h"

#define DTYPE_NAMES "uint8, int8, uint16, int16, int32, float16, float32 or float64"

bool ndarray_set_up(void);

// A borrowed reference.
PyObject *dtype_of_depth(fov_depth depth);

// Gives false, and raises nothing, for a type that is no depth.
bool depth_of_dtype(PyObject *dtype_like, fov_depth *depth);

// Reads a plain array of one of our dtypes, much faster than the buffer protocol does. Gives false,
// and raises nothing, for any other object.
bool layout_of_ndarray(PyObject *object, array_layout *layout);
void layout_of_buffer(const Py_buffer *buffer, array_layout *layout);

PyObject *axes_tuple(const int64_t *values, int axes);
PyObject *shape_tuple(const fov_image *image, int axes);

// A new uninitialised array of the image's shape and depth. Points the image at its pixels.
PyObject *ndarray_create(fov_image *image, int axes);

// Whatever NumPy can make numbers of, as a packed array of float64.
PyObject *ndarray_of_doubles(PyObject *numbers);

#endif
