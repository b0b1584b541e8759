#include "ndarray.h"

#include <string.h>

static const char *const dtype_names[] = {
    [FOV_U8] = "uint8",  [FOV_S8] = "int8",     [FOV_U16] = "uint16",  [FOV_S16] = "int16",
    [FOV_S32] = "int32", [FOV_F32] = "float32", [FOV_F64] = "float64", [FOV_F16] = "float16",
};
static const char format_codes[] = "BbHhifde";  // The buffer protocol's, in fov_depth's order.

static PyObject *numpy_dtype, *numpy_empty, *numpy_require;
static PyObject *dtypes[COUNT_OF(dtype_names)];
static PyObject *depths;  // By name, scalar type and dtype, to spare most calls numpy.dtype().

static bool add_depth(PyObject *numpy, fov_depth depth)
{
    const char *name = dtype_names[depth];
    PyObject *number = PyLong_FromLong(depth);
    PyObject *scalar_type = number ? PyObject_GetAttrString(numpy, name) : NULL;
    dtypes[depth] = scalar_type ? PyObject_CallFunction(numpy_dtype, "s", name) : NULL;
    const bool added = dtypes[depth] && PyDict_SetItemString(depths, name, number) == 0 &&
                       PyDict_SetItem(depths, scalar_type, number) == 0 &&
                       PyDict_SetItem(depths, dtypes[depth], number) == 0;
    Py_XDECREF(scalar_type);
    Py_XDECREF(number);
    return added;
}

bool ndarray_set_up(void)
{
    PyObject *numpy = PyImport_ImportModule("numpy");
    numpy_dtype = numpy ? PyObject_GetAttrString(numpy, "dtype") : NULL;
    numpy_empty = numpy_dtype ? PyObject_GetAttrString(numpy, "empty") : NULL;
    numpy_require = numpy_empty ? PyObject_GetAttrString(numpy, "require") : NULL;
    depths = numpy_require ? PyDict_New() : NULL;
    bool ready = depths != NULL;
    for (int depth = 0; ready && depth < COUNT_OF(dtype_names); depth++)
        ready = add_depth(numpy, (fov_depth)depth);
    Py_XDECREF(numpy);
    return ready;
}

PyObject *dtype_of_depth(fov_depth depth)
{
    return dtypes[depth];
}

bool depth_of_dtype(PyObject *dtype_like, fov_depth *depth)
{
    PyObject *number = PyDict_GetItem(depths, dtype_like);
    if (!number && dtype_like != Py_None) {  // NumPy would take None for float64.
        PyObject *dtype = PyObject_CallFunctionObjArgs(numpy_dtype, dtype_like, NULL);
        PyErr_Clear();
        number = dtype ? PyDict_GetItem(depths, dtype) : NULL;
        Py_XDECREF(dtype);
    }
    if (number)
        *depth = (fov_depth)PyLong_AsLong(number);
    return number != NULL;
}

bool depth_of_buffer(const Py_buffer *buffer, fov_depth *depth)
{
    const char *format = buffer->format ? buffer->format : "B";
    if (*format == '@' || *format == '=' || *format == (PY_LITTLE_ENDIAN ? '<' : '>'))
        format++;
    const char *code = format[0] && !format[1] ? strchr(format_codes, format[0]) : NULL;
    if (code)
        *depth = (fov_depth)(code - format_codes);
    return code != NULL;
}

PyObject *shape_tuple(const fov_image *image, int axes)
{
    const long lengths[] = {axes == 1 ? image->width : image->height, image->width,
                            image->channels};
    PyObject *shape = PyTuple_New(axes);
    for (int axis = 0; shape && axis < axes && axis < COUNT_OF(lengths); axis++) {
        PyObject *length = PyLong_FromLong(lengths[axis]);
        if (!length || PyTuple_SetItem(shape, axis, length) < 0)
            Py_CLEAR(shape);
    }
    return shape;
}

PyObject *ndarray_create(fov_image *image, int axes)
{
    PyObject *shape = shape_tuple(image, axes);
    if (!shape)
        return NULL;
    PyObject *array = PyObject_CallFunctionObjArgs(numpy_empty, shape, dtypes[image->depth], NULL);
    Py_DECREF(shape);

    Py_buffer buffer;
    if (!array || PyObject_GetBuffer(array, &buffer, PyBUF_WRITABLE) < 0) {
        Py_XDECREF(array);
        return NULL;
    }
    // Nobody else can reach the array yet, so its pixels stay put without the buffer.
    *image =
        fov_image_wrap(buffer.buf, image->width, image->height, image->channels, image->depth, 0);
    PyBuffer_Release(&buffer);
    return array;
}

PyObject *ndarray_packed(PyObject *array)
{
    return PyObject_CallFunction(numpy_require, "OOs", array, Py_None, "CA");
}
