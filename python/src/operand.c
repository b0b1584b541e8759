// Arrays and Images as the library's views, and the outputs that a call makes.
#include "binding.h"
#include "image.h"
#include "ndarray.h"
#include "queues.h"

operand *add_operand(py_call *call, const char *name)
{
    if (call->operand_count == MAX_OPERANDS) {
        fail(call, PyExc_SystemError, "%s() has more than MAX_OPERANDS", call->function);
        return &call->operands[0];
    }
    operand *added = &call->operands[call->operand_count++];
    *added = (operand){name};
    return added;
}

static bool view_buffer(py_call *call, operand *array)
{
    const Py_buffer *buffer = &array->buffer;
    fov_depth depth;
    if (!depth_of_buffer(buffer, &depth))
        return fail(call, PyExc_TypeError, "%s: its dtype must be " DTYPE_NAMES, array->name);
    if (buffer->ndim < 1 || buffer->ndim > 3)
        return fail(call, PyExc_ValueError, "%s: has %d axes, but must have 1 to 3", array->name,
                    buffer->ndim);
    for (int axis = 0; axis < buffer->ndim; axis++)
        if (buffer->shape[axis] < 1 || buffer->shape[axis] > INT32_MAX)
            return fail(call, PyExc_ValueError, "%s: %s", array->name,
                        buffer->shape[axis] < 1 ? "is empty" : "has an axis of 2^31 or more");

    // One axis is a row, as in OpenCV 5.
    array->axes = buffer->ndim;
    const int height = array->axes > 1 ? (int)buffer->shape[0] : 1;
    const int width = (int)buffer->shape[array->axes > 1 ? 1 : 0];
    const int channels = array->axes > 2 ? (int)buffer->shape[2] : 1;
    array->image = fov_image_wrap(buffer->buf, width, height, channels, depth, 0);
    if (height > 1 && buffer->strides)
        array->image.row_stride = buffer->strides[0];
    return true;
}

// The library takes any distance between rows, but no gaps within one.
static bool rows_are_packed(const operand *array)
{
    const Py_buffer *buffer = &array->buffer;
    Py_ssize_t packed = buffer->itemsize;
    for (int axis = array->axes - 1; buffer->strides && axis >= (array->axes > 1); axis--) {
        if (buffer->shape[axis] > 1 && buffer->strides[axis] != packed)
            return false;
        packed *= buffer->shape[axis];
    }
    const uintptr_t places = (uintptr_t)buffer->buf | (uintptr_t)array->image.row_stride;
    return (places & (uintptr_t)(buffer->itemsize - 1)) == 0;
}

// Takes over the reference to the object.
static bool view_object(py_call *call, operand *pixels, PyObject *object)
{
    pixels->object = object;
    const image_object *image = as_image(object);
    if (image) {
        pixels->image = image->image;
        pixels->axes = image->axes;
        return true;
    }
    if (PyObject_GetBuffer(object, &pixels->buffer, PyBUF_RECORDS_RO) == 0)
        return view_buffer(call, pixels);
    if (PyObject_CheckBuffer(object))  // Dates, for one, have no buffer format.
        return fail(call, PyExc_TypeError, "%s: its dtype must be " DTYPE_NAMES, pixels->name);
    return fail_for_type(call, pixels->name, object, "a NumPy array or a foveal.Image");
}

static bool pack_rows(py_call *call, operand *input)
{
    PyObject *packed = ndarray_packed(input->object);
    if (!packed)
        return false;
    PyBuffer_Release(&input->buffer);
    Py_DECREF(input->object);
    return view_object(call, input, packed);
}

static bool read_input(py_call *call, operand *input, PyObject *given)
{
    if (!view_object(call, input, Py_NewRef(given)))
        return false;
    if (!as_image(given))
        return rows_are_packed(input) || pack_rows(call, input);
    if (input != &call->operands[0])
        return true;
    call->gives_images = true;
    return queue_for(fov_image_device(&input->image), &call->queue);
}

const operand *to_input(py_call *call, const char *name, PyObject *given)
{
    operand *input = add_operand(call, name);
    if (given && !read_input(call, input, given))
        call->failed = true;
    return input;
}

const operand *arg_input(py_call *call, const char *name)
{
    return to_input(call, name, arg_required(call, name));
}

operand *arg_output(py_call *call, const char *name)
{
    operand *output = add_operand(call, name);
    PyObject *given = arg_optional(call, name);
    if (!given || !view_object(call, output, Py_NewRef(given)) || as_image(given))
        return output;
    if (output->buffer.readonly)
        fail(call, PyExc_ValueError, "%s: is read-only", name);
    else if (!rows_are_packed(output))
        fail(call, PyExc_ValueError, "%s: each of its rows must be contiguous and aligned", name);
    return output;
}

// cv2 would quietly leave a dst that does not fit untouched, and return another array.
static bool check_output(py_call *call, const operand *output, const fov_image *wanted)
{
    const fov_image *given = &output->image;
    if (given->width != wanted->width || given->height != wanted->height ||
        given->channels != wanted->channels)
        return fail(call, PyExc_ValueError, "%s: is %dx%dx%d, but must be %dx%dx%d (WxHxC)",
                    output->name, given->width, given->height, given->channels, wanted->width,
                    wanted->height, wanted->channels);
    if (given->depth != wanted->depth)
        return fail(call, PyExc_TypeError, "%s: is %S, but must be %S", output->name,
                    dtype_of_depth(given->depth), dtype_of_depth(wanted->depth));
    return true;
}

static bool provide_output(py_call *call, operand *output, const fov_image *wanted, int axes)
{
    if (output->object)
        return check_output(call, output, wanted);
    output->image = *wanted;
    output->axes = axes;
    output->object = call->gives_images
                         ? image_create(fov_queue_device(call->queue), &output->image, axes)
                         : ndarray_create(&output->image, axes);
    return output->object != NULL;
}

bool output_like(py_call *call, operand *output, const operand *model, fov_depth depth)
{
    fov_image wanted = model->image;
    wanted.depth = depth;
    return provide_output(call, output, &wanted, model->axes);
}

bool output_sized(py_call *call, operand *output, size_2d size, int channels, fov_depth depth)
{
    const fov_image wanted = {
        .width = size.width, .height = size.height, .channels = channels, .depth = depth};
    return provide_output(call, output, &wanted, channels > 1 ? 3 : 2);
}
