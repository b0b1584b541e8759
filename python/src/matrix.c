#include "matrix.h"

#include "ndarray.h"

host_matrix to_matrix(py_call *call, const char *name, PyObject *given)
{
    host_matrix matrix = {0};
    if (!given || call->failed)
        return matrix;
    matrix.array = given == Py_None ? NULL : ndarray_of_doubles(given);
    array_layout layout;
    if (!matrix.array || !layout_of_ndarray(matrix.array, &layout)) {
        fail_for_type(call, name, given, "an array of numbers on the host");
        return matrix;
    }
    const int64_t rows = layout.axes > 1 ? layout.shape[0] : 1;
    const int64_t columns = layout.axes > 0 ? layout.shape[layout.axes > 1] : 0;
    if (layout.axes > 3 || (layout.axes == 3 && layout.shape[2] != 1) || rows < 1 || columns < 1 ||
        rows * columns > INT32_MAX)
        fail(call, PyExc_ValueError, "%s: must have one or two axes, and not be empty", name);
    else
        matrix = (host_matrix){(const double *)layout.data, (int)rows, (int)columns, matrix.array};
    return matrix;
}

void matrix_release(host_matrix *matrix)
{
    Py_CLEAR(matrix->array);
}
