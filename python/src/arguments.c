// Readers of the arguments that are not pixels.
#include "binding.h"
#include "ndarray.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define CV_DEPTH_MASK 31  // The bits above hold a channel count, which cv2 ignores here.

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

int arg_at_least(py_call *call, const char *name, int least)
{
    const int value = arg_int(call, name);
    if (value < least && !call->failed)
        fail(call, PyExc_ValueError, "%s: is %d, but must be at least %d", name, value, least);
    return value;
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

double arg_double(py_call *call, const char *name)
{
    PyObject *given = arg_required(call, name);
    return given ? to_double(call, name, given) : 0;
}

double arg_double_or(py_call *call, const char *name, double fallback)
{
    PyObject *given = arg_optional(call, name);
    return given ? to_double(call, name, given) : fallback;
}

int arg_int_or(py_call *call, const char *name, int fallback)
{
    PyObject *given = arg_optional(call, name);
    return given ? to_int(call, name, given) : fallback;
}

bool arg_bool(py_call *call, const char *name, bool fallback)
{
    PyObject *given = arg_optional(call, name);
    const int truth = !given ? fallback : PyNumber_Check(given) ? PyObject_IsTrue(given) : -1;
    if (truth < 0)
        fail_for_type(call, name, given, "True or False");
    return truth > 0;
}

static size_2d to_pair(py_call *call, const char *name, PyObject *given, const char *meaning)
{
    int sides[2] = {0, 0};
    for (int i = 0; given && given != Py_None && i < 2 && !call->failed; i++) {
        PyObject *side = PySequence_Size(given) == 2 ? PySequence_GetItem(given, i) : NULL;
        if (side && PyIndex_Check(side))
            sides[i] = to_int(call, name, side);
        else
            fail(call, PyExc_TypeError, "%s: must be two integers, %s, not %.60R", name, meaning,
                 given);
        Py_XDECREF(side);
    }
    return (size_2d){sides[0], sides[1]};
}

size_2d arg_size(py_call *call, const char *name)
{
    return to_pair(call, name, arg_required(call, name), "width and height");
}

size_2d arg_optional_size(py_call *call, const char *name)
{
    return to_pair(call, name, arg_optional(call, name), "width and height");
}

point_2d arg_point(py_call *call, const char *name, point_2d fallback)
{
    PyObject *given = arg_optional(call, name);
    const size_2d pair = to_pair(call, name, given, "x and y");
    return given ? (point_2d){pair.width, pair.height} : fallback;
}

bool arg_border_value(py_call *call, const char *name, double values[FOV_BORDER_VALUE_COUNT])
{
    PyObject *given = arg_optional(call, name);
    memset(values, 0, FOV_BORDER_VALUE_COUNT * sizeof *values);
    if (!given)
        return false;
    const Py_ssize_t count = PySequence_Size(given);
    if (count < 0) {
        PyErr_Clear();
        values[0] = to_double(call, name, given);
    } else if (count > FOV_BORDER_VALUE_COUNT) {
        fail(call, PyExc_ValueError, "%s: has at most %d numbers", name, FOV_BORDER_VALUE_COUNT);
    }
    for (Py_ssize_t i = 0; i < count && !call->failed; i++) {
        PyObject *item = PySequence_GetItem(given, i);
        call->failed = !item;
        values[i] = item ? to_double(call, name, item) : 0;
        Py_XDECREF(item);
    }
    return true;
}

int arg_cv_depth(py_call *call, const char *name)
{
    PyObject *given = arg_optional(call, name);
    const long type = given ? PyLong_AsLong(given) : -1;
    if (given && type == -1 && PyErr_Occurred())
        fail_for_type(call, name, given, "a constant such as CV_16S");
    if (type < 0)
        return NO_DEPTH;
    if ((type & CV_DEPTH_MASK) <= FOV_F16)
        return (int)(type & CV_DEPTH_MASK);
    fail(call, PyExc_NotImplementedError, "%s: Foveal does not implement %ld; use CV_8U to CV_16F",
         name, type);
    return NO_DEPTH;
}

fov_depth arg_dtype(py_call *call, const char *name)
{
    PyObject *given = arg_required(call, name);
    fov_depth depth = FOV_U8;
    if (given && !depth_of_dtype(given, &depth))
        fail(call, PyExc_TypeError, "%s: %.60R is not " DTYPE_NAMES, name, given);
    return depth;
}

void *arg_capsule(py_call *call, const char *name, const char *kind)
{
    PyObject *given = arg_required(call, name);
    void *pointer = given ? PyCapsule_GetPointer(given, kind) : NULL;
    if (!pointer)
        call->failed = true;
    return pointer;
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

int to_cv_choice(py_call *call, const char *name, int constant, const choice *choices)
{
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

int arg_cv_choice(py_call *call, const char *name, const choice *choices)
{
    return to_cv_choice(call, name, arg_int_or(call, name, choices[0].cv_constant), choices);
}

void arg_hint(py_call *call)
{
    static const choice hints[] = {{"ALGO_HINT_DEFAULT", .cv_constant = 0},
                                   {"ALGO_HINT_ACCURATE", .cv_constant = 1},
                                   {"ALGO_HINT_APPROX", .cv_constant = 2},
                                   {0}};
    arg_cv_choice(call, "hint", hints);
}

fov_border to_border(py_call *call, const char *name, int constant)
{
    static const choice borders[] = {
        {"BORDER_CONSTANT", FOV_BORDER_CONSTANT, .cv_constant = 0},
        {"BORDER_REPLICATE", FOV_BORDER_REPLICATE, .cv_constant = 1},
        {"BORDER_REFLECT", FOV_BORDER_REFLECT, .cv_constant = 2},
        {"BORDER_WRAP", FOV_BORDER_WRAP, .cv_constant = 3},
        {"BORDER_REFLECT_101", FOV_BORDER_REFLECT_101, .cv_constant = 4},
        {"BORDER_TRANSPARENT", FOV_BORDER_TRANSPARENT, .cv_constant = 5},
        {0},
    };
    const int isolated = 16;  // Which every view is.
    return (fov_border)to_cv_choice(call, name, constant < 0 ? constant : constant & ~isolated,
                                    borders);
}

fov_border arg_border(py_call *call, const char *name)
{
    PyObject *given = arg_optional(call, name);
    return given ? to_border(call, name, to_int(call, name, given)) : FOV_BORDER_DEFAULT;
}

fov_channel_order arg_order(py_call *call, const char *name)
{
    static const choice orders[] = {{"bgr", FOV_ORDER_BGR}, {"rgb", FOV_ORDER_RGB}, {0}};
    return (fov_channel_order)arg_choice(call, name, orders);
}
