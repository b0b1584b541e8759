#include "planes.h"

#include "image.h"
#include "ndarray.h"

static PyObject *tuple_of(planes_shape shape)
{
    const int64_t axes[] = {shape.count, shape.channels, shape.size.height, shape.size.width};
    return axes_tuple(axes + !shape.is_batch, 3 + shape.is_batch);
}

static PyObject *view_as_batch(PyObject *given, planes_shape shape)
{
    PyObject *module = PyImport_ImportModule("foveal._planes");
    PyObject *view =
        module ? PyObject_CallMethod(module, "as_batch", "ON", given, tuple_of(shape)) : NULL;
    Py_XDECREF(module);
    return view;
}

operand *output_planes(py_call *call, PyObject *given, planes_shape shape, int depth)
{
    if ((int64_t)shape.count * shape.channels > INT32_MAX) {
        fail(call, PyExc_ValueError, "dst: would be 2^31 planes or more");
        return NULL;
    }
    PyObject *view = given && !as_image(given) ? view_as_batch(given, shape) : Py_XNewRef(given);
    if (given && !view)
        return NULL;
    operand *output = to_output(call, "dst", view);
    Py_XDECREF(view);
    if (depth == NO_DEPTH)
        depth = given ? (int)output->image.depth : FOV_F32;
    const operand model = {.axes = 4,
                           .image = {.width = shape.size.width,
                                     .height = shape.size.height,
                                     .channels = 1,
                                     .batch = shape.count * shape.channels}};
    return !call->failed && output_like(call, output, &model, (fov_depth)depth) ? output : NULL;
}

PyObject *planes_result(const operand *output, PyObject *given, planes_shape shape)
{
    if (given || as_image(output->object))
        return Py_NewRef(given ? given : output->object);
    return PyObject_CallMethod(output->object, "reshape", "(N)", tuple_of(shape));
}
