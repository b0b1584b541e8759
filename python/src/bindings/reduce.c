// Operations that reduce an image to a few numbers.
#include "binding.h"

// cv2's Scalar. Py_BuildValue would take longer than a small sum.
static PyObject *scalar_tuple(const double values[4])
{
    PyObject *tuple = PyTuple_New(4);
    for (int i = 0; tuple && i < 4; i++) {
        PyObject *value = PyFloat_FromDouble(values[i]);
        if (!value || PyTuple_SetItem(tuple, i, value) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

BINDING(sumElems, "src", "The sum of each of src's 1 to 4 channels, padded with zeros to four.")
{
    const operand *src = arg_input(call, "src");
    if (!args_end(call))
        return NULL;

    double sums[4] = {0};
    const fov_image dst = fov_image_wrap(sums, 1, 1, src->image.channels, FOV_F64, 0);
    RUN(call, fov_sum(call->queue, &src->image, &dst));
    return scalar_tuple(sums);
}
