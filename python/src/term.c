#include "term.h"

#include "errors.h"
#include "ndarray.h"
#include "trace.h"

#include <string.h>

enum {
    NOT_TINY = -1,
    NO_AXES = 0,
};

// The length of a host vector that is short enough to be a scalar, or one of the above.
static int tiny_length(PyObject *given)
{
    if (!PyObject_CheckBuffer(given) || PyObject_Size(given) > FOV_MAX_SCALAR)
        return NOT_TINY;
    PyErr_Clear();  // Without axes there is no size.
    Py_buffer buffer;
    if (PyObject_GetBuffer(given, &buffer, PyBUF_RECORDS_RO) < 0) {
        PyErr_Clear();
        return NOT_TINY;
    }
    const Py_ssize_t count = buffer.itemsize ? buffer.len / buffer.itemsize : 0;
    const bool is_vector =
        buffer.ndim == 1 || (buffer.ndim == 2 && (buffer.shape[0] == 1 || buffer.shape[1] == 1));
    const int length = buffer.ndim == 0                                     ? NO_AXES
                       : is_vector && count >= 1 && count <= FOV_MAX_SCALAR ? (int)count
                                                                            : NOT_TINY;
    PyBuffer_Release(&buffer);
    return length;
}

static bool is_plain_number(PyObject *given)
{
    return PyLong_CheckExact(given) || PyFloat_CheckExact(given);
}

bool is_number(PyObject *given)
{
    return PyLong_Check(given) || PyFloat_CheckExact(given) || tiny_length(given) == NO_AXES;
}

static bool is_list(PyObject *given)
{
    return PyType_GetFlags(Py_TYPE(given)) & (Py_TPFLAGS_TUPLE_SUBCLASS | Py_TPFLAGS_LIST_SUBCLASS);
}

bool read_term(py_call *call, term *image)
{
    image->kind = TERM_ABSENT;
    if (!image->given || call->failed)
        return !call->failed;
    if (is_traced(image->given)) {
        image->kind = TERM_TRACED;
        return traced_form(call, image);
    }
    image->kind = TERM_PIXELS;
    image->pixels = to_input(call, image->name, image->given);
    image->form.depth = image->pixels->image.depth;
    image->form.channels = image->pixels->image.channels;
    return !call->failed;
}

// Gives how many there were.
static int read_numbers(py_call *call, term *scalar, PyObject *sequence)
{
    const Py_ssize_t count = PySequence_Size(sequence);
    if (count < 0 || count > FOV_MAX_SCALAR)
        fail(call, PyExc_ValueError, "%s: a scalar has at most %d numbers", scalar->name,
             FOV_MAX_SCALAR);
    for (Py_ssize_t i = 0; i < count && !call->failed; i++) {
        PyObject *item = PySequence_GetItem(sequence, i);
        if (item)
            scalar->form.numbers[i] = to_double(call, scalar->name, item);
        else
            call->failed = true;
        Py_XDECREF(item);
    }
    return (int)count;
}

static int read_vector(py_call *call, term *scalar)
{
    if (is_list(scalar->given))
        return read_numbers(call, scalar, scalar->given);
    PyObject *flat = PyObject_CallMethod(scalar->given, "ravel", NULL);
    if (!flat) {
        fail_for_type(call, scalar->name, scalar->given, "an image, a number or a tuple");
        return 0;
    }
    const int count = read_numbers(call, scalar, flat);
    Py_DECREF(flat);
    return count;
}

static bool read_scalar(py_call *call, term *scalar, bool bare, int channels, scalar_rule rule)
{
    scalar->kind = TERM_SCALAR;
    scalar->form = (fov_value){.depth = FOV_F64};
    bool fills = rule == FIRST_FILLS;
    if (bare) {
        scalar->form.numbers[0] = to_double(call, scalar->name, scalar->given);
        fills |= rule == NUMBER_FILLS;
    } else {
        fills |= read_vector(call, scalar) == 1 && rule == SINGLETON_FILLS;
    }
    scalar->form.channels = fills ? 1 : channels;
    if (!call->failed && scalar->form.channels > FOV_MAX_SCALAR)
        fail(call, PyExc_ValueError, "%s: this scalar serves %d channels at most, not %d",
             scalar->name, FOV_MAX_SCALAR, channels);
    return !call->failed;
}

static int64_t pixel_count(const term *image)
{
    if (image->kind == TERM_TRACED)
        return traced_pixel_count(image->given);
    return (int64_t)image->pixels->image.width * image->pixels->image.height;
}

static bool serves_as_scalar(int length, const term *image)
{
    const int channels = image->form.channels;
    return (length == 1 || length == channels || length == FOV_MAX_SCALAR) &&
           (channels > 1 || length != pixel_count(image));
}

bool read_term_beside(py_call *call, term *other, const term *image, scalar_rule rule)
{
    if (rule == NO_SCALARS || !other->given)
        return read_term(call, other);
    const int channels = image->form.channels;
    if (is_plain_number(other->given))
        return read_scalar(call, other, true, channels, rule);
    if (is_list(other->given))
        return read_scalar(call, other, false, channels, rule);
    const int length = PyLong_Check(other->given) ? NO_AXES : tiny_length(other->given);
    if (length == NO_AXES || serves_as_scalar(length, image))
        return read_scalar(call, other, length == NO_AXES, channels, rule);
    return read_term(call, other);
}

// The first term that is surely an image, or else the first tiny array.
static term *find_image(term *terms, int count)
{
    term *tiny = NULL;
    for (term *each = terms; each < terms + count; each++) {
        PyObject *given = each->given;
        if (PyFloat_CheckExact(given) || PyLong_Check(given) || is_list(given))
            continue;
        const int length = tiny_length(given);
        if (length == NOT_TINY)
            return each;
        if (length != NO_AXES && !tiny)
            tiny = each;
    }
    return tiny ? tiny : terms;
}

const term *read_terms(py_call *call, term *terms, int count, scalar_rule rule)
{
    term *image = rule == NO_SCALARS ? terms : find_image(terms, count);
    if (!read_term(call, image))
        return NULL;
    for (term *other = terms; other < terms + count; other++)
        if (other != image && !read_term_beside(call, other, image, rule))
            return NULL;
    return image;
}

static bool is_image(const term *checked)
{
    return checked->kind == TERM_PIXELS || checked->kind == TERM_TRACED;
}

bool check_channels(py_call *call, const term *checked, int channels)
{
    if (!is_image(checked) || checked->form.channels == channels)
        return true;
    return fail(call, PyExc_ValueError, "%s: has %d channels, but must have %d", checked->name,
                checked->form.channels, channels);
}

bool check_depth(py_call *call, const term *checked, fov_depth depth)
{
    if (!is_image(checked) || checked->form.depth == depth)
        return true;
    return fail(call, PyExc_TypeError, "%s: is %S, but must be %S", checked->name,
                dtype_of_depth(checked->form.depth), dtype_of_depth(depth));
}

static bool has_gaps(const fov_image *image)
{
    const int64_t row = (int64_t)image->width * image->channels;
    return image->height > 1 && image->row_stride != row * (int64_t)fov_depth_size(image->depth);
}

bool read_table(py_call *call, const char *name, PyObject *given, fov_image *row)
{
    const operand *table = to_input(call, name, given);
    if (!call->failed && has_gaps(&table->image) && PyObject_CheckBuffer(given)) {
        PyObject *packed = PyObject_CallMethod(given, "copy", NULL);
        if (!packed)
            return false;
        table = to_input(call, name, packed);
        Py_DECREF(packed);
    }
    if (call->failed)
        return false;
    if (has_gaps(&table->image))
        return fail(call, PyExc_ValueError, "%s: must be contiguous", name);
    *row = table->image;
    const int64_t entries = (int64_t)row->width * row->height;
    if (entries != 256 && entries != 65536)
        return fail(call, PyExc_ValueError, "%s: has %lld entries, not 256 or 65536", name,
                    (long long)entries);
    row->width = (int)entries;
    row->height = 1;
    return true;
}

bool output_as_cv2(py_call *call, operand *output, const operand *model, int channels,
                   fov_depth depth)
{
    if (channels == model->image.channels && (channels > 1 || model->axes != 3))
        return output_like(call, output, model, depth);
    operand reshaped = *model;
    reshaped.image.channels = channels;
    if (model->axes <= 3)
        reshaped.axes = channels > 1 ? 3 : 2;
    return output_like(call, output, &reshaped, depth);
}
