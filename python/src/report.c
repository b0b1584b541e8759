#include "report.h"

#include "ndarray.h"
#include "term.h"

#include <string.h>

bool start_report(py_call *call, report *started, reduction of, const operand *model, int channels)
{
    int width;
    const fov_status status = fov_reduction_shape(of.kind, channels, &width, &channels);
    if (status != FOV_OK)
        return fail_with_status(call, status);
    const int batch = model->image.batch;
    const size_t bytes = sizeof(double) * (size_t)width * (size_t)channels;
    const bool fits = batch == 1 && bytes <= sizeof started->room;
    void *numbers = fits ? started->room : PyMem_Calloc((size_t)batch, bytes);
    if (!numbers)
        return PyErr_NoMemory();
    started->of = of;
    started->is_batch = model->axes > 3;
    started->image = fov_image_wrap(numbers, width, 1, channels, FOV_F64, 0);
    started->image.batch = batch;
    started->image.batch_stride = (int64_t)bytes;
    return true;
}

// Takes over the references, of which any may be NULL. Py_BuildValue would outlast a small sum.
static PyObject *tuple_of(int count, PyObject *const *items)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; i < count; i++) {
        if (!tuple)
            Py_XDECREF(items[i]);
        else if (!items[i] || PyTuple_SetItem(tuple, i, items[i]) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *padded_scalar(const double *numbers, int channels)
{
    PyObject *items[FOV_MAX_SCALAR];
    for (int c = 0; c < FOV_MAX_SCALAR; c++)
        items[c] = PyFloat_FromDouble(c < channels ? numbers[c] : 0);
    return tuple_of(FOV_MAX_SCALAR, items);
}

static PyObject *column(const double *numbers, int channels)
{
    fov_image image = {.width = 1, .height = channels, .channels = 1, .batch = 1, .depth = FOV_F64};
    PyObject *array = ndarray_create(&image, 2);
    if (array)
        memcpy(fov_image_pixels(&image), numbers, sizeof *numbers * (size_t)channels);
    return array;
}

static PyObject *place(const double xy[2], bool rows_first)
{
    return tuple_of(2, (PyObject *[]){PyLong_FromLong((long)xy[rows_first]),
                                      PyLong_FromLong((long)xy[!rows_first])});
}

static PyObject *result_of_image(const report *filled, int index)
{
    const int channels = filled->image.channels;
    const double *numbers =
        (const double *)filled->image.host + (int64_t)index * filled->image.width * channels;
    switch (filled->of.kind) {
    case FOV_REDUCE_SUM:
    case FOV_REDUCE_MEAN: return padded_scalar(numbers, channels);
    case FOV_REDUCE_MEAN_STD_DEV:
        return tuple_of(
            2, (PyObject *[]){column(numbers, channels), column(numbers + channels, channels)});
    case FOV_REDUCE_COUNT_NON_ZERO: return PyLong_FromLongLong((long long)numbers[0]);
    case FOV_REDUCE_MIN_MAX:
        return tuple_of(4, (PyObject *[]){PyFloat_FromDouble(numbers[0]),
                                          PyFloat_FromDouble(numbers[1]),
                                          place(numbers + 2, filled->of.rows_first),
                                          place(numbers + 4, filled->of.rows_first)});
    default: return PyFloat_FromDouble(numbers[0]);
    }
}

static PyObject *results_of_batch(const report *filled)
{
    PyObject *list = PyList_New(filled->image.batch);
    for (int i = 0; list && i < filled->image.batch; i++) {
        PyObject *each = result_of_image(filled, i);
        if (!each || PyList_SetItem(list, i, each) < 0)
            Py_CLEAR(list);
    }
    return list;
}

PyObject *end_report(py_call *call, report *ended, fov_status filled)
{
    PyObject *made = filled != FOV_OK  ? fail_with_status(call, filled)
                     : ended->is_batch ? results_of_batch(ended)
                                       : result_of_image(ended, 0);
    if (ended->image.host != ended->room)
        PyMem_Free(ended->image.host);
    return made;
}
