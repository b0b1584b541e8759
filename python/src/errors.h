// The library's statuses as exceptions.
#ifndef FOV_PYTHON_ERRORS_H
#define FOV_PYTHON_ERRORS_H

#include "base.h"

bool errors_set_up(PyObject *module);

PyObject *exception_for(fov_status status);

// True for FOV_OK. Otherwise raises the status's exception with fov_last_error()'s text.
bool succeeded(fov_status status);

#endif
