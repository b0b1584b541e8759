#include "matrix.h"

#include "ndarray.h"

static bool has_shape(py_call *call, const char *name, const array_layout *layout)
{
    const int64_t rows = layout->axes > 1 ? layout->shape[0] : 1;
    const int64_t columns = layout->axes > 0 ? layout->shape[layout->axes > 1] : 0;
    if (layout->axes > 3 || (layout->axes == 3 && layout->shape[2] != 1) || rows < 1 || columns < 1)
        return fail(call, PyExc_ValueError, "%s: must have one or two axes, and not be empty",
                    name);
    if (rows * columns > FOV_FILTER_MAX_AREA)
        return fail(call, PyExc_ValueError, "%s: has over %d numbers", name, FOV_FILTER_MAX_AREA);
    return true;
}

// Reads an array that the library can view. Gives false, and raises nothing, for any other object.
static bool read_array(py_call *call, const char *name, PyObject *given, host_matrix *matrix)
{
    array_layout layout;
    fov_image view;
    if (!layout_of_ndarray(given, &layout))
        return false;
    if (!has_shape(call, name, &layout))
        return true;
    if (!layout_view(&layout, &view))
        return false;
    matrix->numbers = PyMem_Calloc((size_t)view.width * (size_t)view.height, sizeof(double));
    const fov_image all = fov_image_wrap(matrix->numbers, view.width, view.height, 1, FOV_F64, 0);
    const fov_status status = matrix->numbers ? fov_convert(NULL, &view, 1, 0, &all, NULL) : FOV_OK;
    if (!matrix->numbers)
        fail(call, PyExc_MemoryError, "%s: out of memory", name);
    else if (status != FOV_OK)
        fail_with_status(call, status);
    else
        matrix->rows = view.height, matrix->columns = view.width;
    return true;
}

host_matrix to_matrix(py_call *call, const char *name, PyObject *given)
{
    host_matrix matrix = {0};
    if (!given || call->failed || read_array(call, name, given, &matrix))
        return matrix;
    PyObject *array = given == Py_None ? NULL : ndarray_of_doubles(given);
    if (!array || !read_array(call, name, array, &matrix))
        fail_for_type(call, name, given, "an array of numbers on the host");
    Py_XDECREF(array);
    return matrix;
}

void matrix_release(host_matrix *matrix)
{
    PyMem_Free(matrix->numbers);
    *matrix = (host_matrix){0};
}
