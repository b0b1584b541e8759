// One call from Python: matching its arguments to names, failing, and cleaning up.
#include "binding.h"
#include "errors.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Clears the exception that an argument caused, but not one that would have come anyway.
static bool can_blame_argument(py_call *call)
{
    call->failed = true;
    if (PyErr_Occurred() &&
        (PyErr_ExceptionMatches(PyExc_MemoryError) || !PyErr_ExceptionMatches(PyExc_Exception)))
        return false;
    PyErr_Clear();
    return true;
}

PyObject *fail(py_call *call, PyObject *exception, const char *format, ...)
{
    if (!can_blame_argument(call))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    PyErr_FormatV(exception, format, arguments);
    va_end(arguments);
    return NULL;
}

typedef struct argument_name {
    char text[96];
} argument_name;

// Our name for the library's. An index may be part of a pair's name, and else it is kept.
static argument_name our_name(const py_call *call, const char *theirs, size_t length)
{
    const char *ours = "";
    size_t matched = 0;
    for (const char *const *pair = call->renamed; pair && *pair; pair += 2) {
        const size_t size = strlen(pair[0]);
        if (size > matched && size <= length && !strncmp(theirs, pair[0], size) &&
            (size == length || theirs[size] == '['))
            ours = pair[1], matched = size;
    }
    argument_name name;
    snprintf(name.text, sizeof name.text, "%s%.*s", ours, (int)(length - matched),
             theirs + matched);
    return name;
}

// A message names one argument before its colon, and a second in "dst: overlaps a".
PyObject *fail_with_status(py_call *call, fov_status status)
{
    static const char overlaps[] = ": overlaps ";
    const char *message = fov_last_error(), *rest = strchr(message, ':');
    if (!call->renamed || !rest || rest - message > (ptrdiff_t)sizeof(argument_name) / 2)
        return fail(call, exception_for(status), "%s", message);
    const argument_name first = our_name(call, message, (size_t)(rest - message));
    if (strncmp(rest, overlaps, strlen(overlaps)) != 0)
        return fail(call, exception_for(status), "%s%s", first.text, rest);
    rest += strlen(overlaps);
    const argument_name second = our_name(call, rest, strlen(rest));
    return fail(call, exception_for(status), "%s%s%s", first.text, overlaps, second.text);
}

PyObject *fail_for_type(py_call *call, const char *name, PyObject *given, const char *wanted)
{
    if (!can_blame_argument(call))
        return NULL;
    PyObject *type = PyType_GetName(Py_TYPE(given));
    if (type)
        fail(call, PyExc_TypeError, "%s: must be %s, not %U", name, wanted, type);
    Py_XDECREF(type);
    return NULL;
}

static PyObject *take_keyword(py_call *call, const char *name)
{
    for (int i = 0; i < call->keyword_count; i++) {
        if (call->keywords[i] && !strcmp(call->keywords[i], name)) {
            call->keywords[i] = NULL;
            return call->keyword_values[i];
        }
    }
    return NULL;
}

static PyObject *take_argument(py_call *call, const char *name)
{
    if (call->failed)
        return NULL;
    PyObject *by_name = take_keyword(call, name);
    const Py_ssize_t position = call->next_position++;
    if (position >= call->positional_count)
        return by_name;
    if (by_name)
        return fail(call, PyExc_TypeError, "%s() got '%s' twice", call->function, name);
    return call->positional[position];
}

PyObject *arg_required(py_call *call, const char *name)
{
    PyObject *given = take_argument(call, name);
    if (!given && !call->failed)
        fail(call, PyExc_TypeError, "%s() needs the argument '%s'", call->function, name);
    return given;
}

PyObject *arg_optional(py_call *call, const char *name)
{
    PyObject *given = take_argument(call, name);
    return given == Py_None ? NULL : given;
}

bool args_end(py_call *call)
{
    if (!call->failed && call->positional_count > call->next_position)
        fail(call, PyExc_TypeError, "Foveal's %s() takes at most %zd arguments, not %zd",
             call->function, call->next_position, call->positional_count);
    for (int i = 0; i < call->keyword_count && !call->failed; i++)
        if (call->keywords[i])
            fail(call, PyExc_TypeError, "Foveal's %s() has no argument '%s'", call->function,
                 call->keywords[i]);
    return !call->failed;
}

static bool read_keywords(py_call *call, PyObject *keywords)
{
    const Py_ssize_t count = keywords ? PyTuple_Size(keywords) : 0;
    if (count > MAX_KEYWORDS)
        return fail(call, PyExc_TypeError, "%s() got too many arguments", call->function);
    for (int i = 0; i < count; i++) {
        call->keywords[i] = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(keywords, i), NULL);
        if (!call->keywords[i])
            return false;
    }
    call->keyword_count = (int)count;
    return true;
}

PyObject *call_binding(const char *name, PyObject *(*body)(py_call *call), PyObject *const *args,
                       Py_ssize_t count, PyObject *keywords)
{
    // Outside the struct, because clearing them would slow every small call.
    const char *names[MAX_KEYWORDS];
    operand operands[MAX_OPERANDS];
    py_call call = {.function = name,
                    .keywords = names,
                    .operands = operands,
                    .positional = args,
                    .positional_count = count,
                    .keyword_values = keywords ? args + count : NULL};
    PyObject *returned = read_keywords(&call, keywords) ? body(&call) : NULL;
    for (int i = 0; i < call.operand_count; i++) {
        operand *each = i < MAX_OPERANDS ? &operands[i] : &call.more_operands[i - MAX_OPERANDS];
        if (!close_operand(each, returned != NULL))
            Py_CLEAR(returned);
    }
    if (call.more_operands)
        PyMem_Free(call.more_operands);
    return returned;
}
