#include "errors.h"

static PyObject *unavailable_error;

bool errors_set_up(PyObject *module)
{
    unavailable_error = PyErr_NewExceptionWithDoc(
        "foveal.UnavailableError", "This process has no such device, driver or compiler.",
        PyExc_RuntimeError, NULL);
    return PyModule_AddObjectRef(module, "UnavailableError", unavailable_error) == 0;
}

PyObject *exception_for(fov_status status)
{
    switch (status) {
    case FOV_ERR_ARGUMENT:
    case FOV_ERR_SHAPE:
    case FOV_ERR_DEVICE: return PyExc_ValueError;
    case FOV_ERR_DEPTH: return PyExc_TypeError;
    case FOV_ERR_UNAVAILABLE: return unavailable_error;
    case FOV_ERR_UNSUPPORTED: return PyExc_NotImplementedError;
    case FOV_ERR_MEMORY: return PyExc_MemoryError;
    case FOV_ERR_IO: return PyExc_OSError;
    default: return PyExc_RuntimeError;
    }
}

bool succeeded(fov_status status)
{
    if (status != FOV_OK)
        PyErr_Format(exception_for(status), "%s", fov_last_error());
    return status == FOV_OK;
}
