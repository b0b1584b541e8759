#include "matrix.h"

#include "ndarray.h"

#include <string.h>

// NumPy would make NaN of None, and a number of "1".
static bool holds_only_numbers(PyObject *given, int axes_left)
{
    if (!PyList_Check(given) && !PyTuple_Check(given))
        return given != Py_None && !PyUnicode_Check(given) && !PyBytes_Check(given);
    bool holds = axes_left > 0;
    for (Py_ssize_t i = 0; holds && i < PySequence_Size(given); i++) {
        PyObject *item = PySequence_GetItem(given, i);
        holds = item && holds_only_numbers(item, axes_left - 1);
        Py_XDECREF(item);
    }
    return holds;
}

// A reference to an array that number_at can read, or NULL with any exception.
static PyObject *as_array(PyObject *given, array_layout *layout)
{
    if (layout_of_ndarray(given, layout) && layout->depth != FOV_F16)
        return Py_NewRef(given);
    PyObject *array = holds_only_numbers(given, MAX_AXES) ? ndarray_of_doubles(given) : NULL;
    if (array && !layout_of_ndarray(array, layout))
        Py_CLEAR(array);
    return array;
}

// Gives the array two axes, by adding or dropping some of length 1. False if that cannot be done.
static bool make_flat(array_layout *layout)
{
    if (layout->axes < 1 || layout->axes > MAX_AXES)
        return false;
    if (layout->axes == 1)
        *layout = (array_layout){
            layout->data, 2, {1, layout->shape[0]}, {0, layout->strides[0]}, layout->depth};
    for (int axis = layout->axes - 1; axis >= 0 && layout->axes > 2; axis--) {
        if (layout->shape[axis] != 1)
            continue;
        layout->axes--;
        for (int later = axis; later < layout->axes; later++) {
            layout->shape[later] = layout->shape[later + 1];
            layout->strides[later] = layout->strides[later + 1];
        }
    }
    return layout->axes == 2;
}

static double number_at(const char *address, fov_depth depth)
{
    union {
        uint8_t u8;
        int8_t s8;
        uint16_t u16;
        int16_t s16;
        int32_t s32;
        float f32;
        double f64;
    } number;
    memcpy(&number, address, fov_depth_size(depth));
    switch (depth) {
    case FOV_U8: return number.u8;
    case FOV_S8: return number.s8;
    case FOV_U16: return number.u16;
    case FOV_S16: return number.s16;
    case FOV_S32: return number.s32;
    case FOV_F32: return number.f32;
    default: return number.f64;
    }
}

static void copy_numbers(const array_layout *flat, double *numbers)
{
    for (int64_t y = 0; y < flat->shape[0]; y++)
        for (int64_t x = 0; x < flat->shape[1]; x++)
            *numbers++ =
                number_at(flat->data + y * flat->strides[0] + x * flat->strides[1], flat->depth);
}

static bool check_window(py_call *call, const char *name, array_layout *layout)
{
    const bool has_channels = layout->axes > 3 || (layout->axes == 3 && layout->shape[2] != 1);
    if (has_channels || !make_flat(layout) || layout->shape[0] < 1 || layout->shape[1] < 1)
        return fail(call, PyExc_ValueError, "%s: must have one or two axes, and not be empty",
                    name);
    if (layout->shape[0] * layout->shape[1] > FOV_FILTER_MAX_AREA)
        return fail(call, PyExc_ValueError, "%s: has over %d numbers", name, FOV_FILTER_MAX_AREA);
    return true;
}

static host_matrix copy_matrix(py_call *call, const char *name, const array_layout *flat)
{
    const int rows = (int)flat->shape[0], columns = (int)flat->shape[1];
    double *numbers = PyMem_New(double, flat->shape[0] * flat->shape[1]);
    if (!numbers) {
        fail(call, PyExc_MemoryError, "%s: out of memory", name);
        return (host_matrix){0};
    }
    copy_numbers(flat, numbers);
    return (host_matrix){numbers, rows, columns};
}

host_matrix to_matrix(py_call *call, const char *name, PyObject *given)
{
    host_matrix matrix = {0};
    if (!given || call->failed)
        return matrix;
    array_layout layout;
    PyObject *array = as_array(given, &layout);
    if (!array)
        fail_for_type(call, name, given, "an array of numbers on the host");
    else if (check_window(call, name, &layout))
        matrix = copy_matrix(call, name, &layout);
    Py_XDECREF(array);
    return matrix;
}

void matrix_release(host_matrix *matrix)
{
    PyMem_Free(matrix->numbers);
    *matrix = (host_matrix){0};
}

PyObject *arg_matrix(py_call *call, const char *name, int rows, int columns, double *numbers)
{
    PyObject *given = arg_required(call, name);
    if (!given)
        return NULL;
    array_layout layout;
    PyObject *array = as_array(given, &layout);
    const bool fits = array && make_flat(&layout) &&
                      layout.shape[0] * layout.shape[1] == (int64_t)rows * columns &&
                      (layout.shape[0] == rows || (rows == 1 && layout.shape[1] == 1));
    if (fits)
        copy_numbers(&layout, numbers);
    Py_XDECREF(array);
    if (fits)
        return given;
    if (rows == 1)
        return fail(call, PyExc_TypeError, "%s: must be %d numbers", name, columns);
    return fail(call, PySequence_Check(given) ? PyExc_ValueError : PyExc_TypeError,
                "%s: must be %dx%d numbers, in a NumPy array or in lists", name, rows, columns);
}
