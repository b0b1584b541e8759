// Readers of the arguments that are not pixels.
#include "binding.h"
#include "ndarray.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static int to_int(py_call *call, const char *name, PyObject *given)
{
    int overflow;
    const long value = PyLong_AsLongAndOverflow(given, &overflow);
    if (overflow || value < INT_MIN || value > INT_MAX)
        fail(call, PyExc_ValueError, "%s: %S is out of range", name, given);
    else if (value == -1 && PyErr_Occurred())
        fail_for_type(call, name, given, "an integer");
    return call->failed ? 0 : (int)value;
}

int arg_int(py_call *call, const char *name)
{
    PyObject *given = arg_required(call, name);
    return given ? to_int(call, name, given) : 0;
}

double to_double(py_call *call, const char *name, PyObject *given)
{
    const double value = PyFloat_AsDouble(given);
    if (value != -1 || !PyErr_Occurred())
        return value;
    if (PyErr_ExceptionMatches(PyExc_OverflowError))
        fail(call, PyExc_ValueError, "%s: is out of range", name);
    else
        fail_for_type(call, name, given, "a number");
    return 0;
}

double arg_double(py_call *call, const char *name, double fallback)
{
    PyObject *given = arg_optional(call, name);
    return given ? to_double(call, name, given) : fallback;
}

size_2d arg_size(py_call *call, const char *name)
{
    PyObject *given = arg_required(call, name);
    int sides[2] = {0, 0};
    for (int i = 0; given && given != Py_None && i < 2 && !call->failed; i++) {
        PyObject *side = PySequence_Size(given) == 2 ? PySequence_GetItem(given, i) : NULL;
        if (side && PyIndex_Check(side))
            sides[i] = to_int(call, name, side);
        else
            fail(call, PyExc_TypeError, "%s: must be two integers, width and height, not %.60R",
                 name, given);
        Py_XDECREF(side);
    }
    return (size_2d){sides[0], sides[1]};
}

fov_depth arg_dtype(py_call *call, const char *name)
{
    PyObject *given = arg_required(call, name);
    fov_depth depth = FOV_U8;
    if (given && !depth_of_dtype(given, &depth))
        fail(call, PyExc_TypeError, "%s: %.60R is not " DTYPE_NAMES, name, given);
    return depth;
}

// NULL for anything but a string that C can hold whole.
static const char *to_text(py_call *call, const char *name, PyObject *given)
{
    Py_ssize_t length;
    const char *text = PyUnicode_AsUTF8AndSize(given, &length);
    if (!PyUnicode_Check(given))
        fail_for_type(call, name, given, "a string");
    else if (!text || strlen(text) != (size_t)length)
        fail(call, PyExc_ValueError, "%s: %.60R is not a name", name, given);
    return call->failed ? NULL : text;
}

fov_device *arg_device(py_call *call, const char *name)
{
    PyObject *given = arg_optional(call, name);
    const char *text = given ? to_text(call, name, given) : "auto";
    if (call->failed)
        return NULL;
    fov_device *device = NULL;
    fov_status status;
    WITHOUT_GIL(status, fov_device_get(text, &device));  // Loading a driver can take a second.
    if (status != FOV_OK)
        fail_with_status(call, status);
    return device;
}

typedef struct choice_names {
    char text[256];
} choice_names;

// "a, b or c".
static choice_names names_of(const choice *choices)
{
    choice_names names = {""};
    for (const choice *each = choices; each->name; each++) {
        const char *separator = each == choices ? "" : each[1].name ? ", " : " or ";
        const size_t used = strlen(names.text);
        snprintf(names.text + used, sizeof names.text - used, "%s%s", separator, each->name);
    }
    return names;
}

int to_choice(py_call *call, const char *name, PyObject *given, const choice *choices)
{
    const char *text = to_text(call, name, given);
    if (!text)
        return 0;
    for (const choice *each = choices; each->name; each++)
        if (!strcmp(text, each->name))
            return each->value;
    const choice_names names = names_of(choices);
    fail(call, PyExc_ValueError, "%s: %.60R is not %s", name, given, names.text);
    return 0;
}

int arg_choice(py_call *call, const char *name, const choice *choices)
{
    PyObject *given = arg_optional(call, name);
    return given ? to_choice(call, name, given, choices) : choices[0].value;
}

int arg_cv_choice(py_call *call, const char *name, const choice *choices)
{
    PyObject *given = arg_optional(call, name);
    const int constant = given ? to_int(call, name, given) : choices[0].cv_constant;
    if (call->failed)
        return 0;
    for (const choice *each = choices; each->name; each++)
        if (constant == each->cv_constant)
            return each->value;
    const choice_names names = names_of(choices);
    fail(call, PyExc_NotImplementedError, "%s: Foveal does not implement %d; use %s", name,
         constant, names.text);
    return 0;
}

fov_channel_order arg_order(py_call *call, const char *name)
{
    static const choice orders[] = {{"bgr", FOV_ORDER_BGR}, {"rgb", FOV_ORDER_RGB}, {0}};
    return (fov_channel_order)arg_choice(call, name, orders);
}
