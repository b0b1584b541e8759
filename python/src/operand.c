// Arrays and Images as the library's views, and the outputs that a call makes.
#include "binding.h"
#include "blocks.h"
#include "errors.h"
#include "image.h"
#include "ndarray.h"
#include "queues.h"

#include <stdlib.h>

// NULL having raised.
static operand *next_operand(py_call *call)
{
    const int beyond = call->operand_count - MAX_OPERANDS;
    if (beyond < 0)
        return &call->operands[call->operand_count++];
    if (!call->more_operands)
        call->more_operands = PyMem_New(operand, FOV_MAX_CHANNELS);
    if (!call->more_operands || beyond == FOV_MAX_CHANNELS) {
        fail(call, PyExc_MemoryError, "%s() has no room for more images", call->function);
        return NULL;
    }
    call->operand_count++;
    return &call->more_operands[beyond];
}

operand *add_operand(py_call *call, const char *name)
{
    operand *added = next_operand(call);
    if (!added)
        return &call->operands[0];
    // Field by field, because clearing all of it shows in the time of a small call.
    added->name = name;
    added->image = (fov_image){0};
    added->axes = 0;
    added->object = added->buffer.obj = NULL;
    added->foreign = (foreign_array){0};
    added->packed = NULL;
    added->is_given_output = added->is_new = false;
    return added;
}

static bool read_layout(py_call *call, operand *array)
{
    PyObject *object = array->object;
    if (layout_of_ndarray(object, &array->layout))
        return true;
    if (is_foreign(object))
        return foreign_import(object, array->name,
                              call->first_input ? &call->first_input->foreign : NULL,
                              &array->foreign, &array->layout);
    if (PyObject_GetBuffer(object, &array->buffer, PyBUF_RECORDS_RO) == 0) {
        layout_of_buffer(&array->buffer, &array->layout);
        return true;
    }
    if (PyObject_CheckBuffer(object))  // Dates, for one, have no buffer format.
        return fail(call, PyExc_TypeError, "%s: its dtype must be " DTYPE_NAMES, array->name);
    return fail_for_type(call, array->name, object, "a NumPy array or a foveal.Image");
}

static bool check_layout(py_call *call, const operand *array)
{
    const array_layout *layout = &array->layout;
    if (!layout->has_depth)
        return fail(call, PyExc_TypeError, "%s: its dtype must be " DTYPE_NAMES, array->name);
    if (layout->axes < 1 || layout->axes > MAX_AXES)
        return fail(call, PyExc_ValueError, "%s: has %d axes, but must have 1 to %d", array->name,
                    layout->axes, MAX_AXES);
    for (int axis = 0; axis < layout->axes; axis++)
        if (layout->shape[axis] < 1 || layout->shape[axis] > INT32_MAX)
            return fail(call, PyExc_ValueError, "%s: %s", array->name,
                        layout->shape[axis] < 1 ? "is empty" : "has an axis of 2^31 or more");
    if (layout->axes > 2 && layout->shape[layout->axes - 1] > FOV_MAX_CHANNELS)
        return fail(call, PyExc_ValueError, "%s: has %d channels, not 1 to %d; they come last",
                    array->name, (int)layout->shape[layout->axes - 1], FOV_MAX_CHANNELS);
    if (!layout->data)
        return fail(call, PyExc_ValueError, "%s: has no memory", array->name);
    if (array->is_given_output && layout->read_only)
        return fail(call, PyExc_ValueError, "%s: is read-only", array->name);
    if (array->is_given_output && layout->is_bool)  // It may hold only 0 and 1.
        return fail(call, PyExc_TypeError, "%s: is bool, which can only be read", array->name);
    return true;
}

// The library takes any distance between rows, but no gaps within one. An output is copied in too,
// since a mask or an accumulation keeps some of it.
static bool pack_rows(py_call *call, operand *array)
{
    const fov_image *image = &array->image;
    const double bytes = (double)image->batch * image->height * image->width * image->channels;
    array->packed = bytes < 0x1p48 ? block_allocate(packed_bytes(image)) : NULL;
    if (!array->packed)
        return fail(call, PyExc_MemoryError, "%s: out of memory for a copy", array->name);
    array->image.host = array->packed;
    PyThreadState *thread = PyEval_SaveThread();
    layout_gather(&array->layout, array->packed);
    PyEval_RestoreThread(thread);
    return true;
}

// Turns a view whose `host` is a CUDA address into one of a buffer, last used on the array's
// stream. The library then orders any other queue after that stream.
static bool wrap_device_memory(operand *array)
{
    fov_image *image = &array->image;
    const int64_t rows = (image->height - 1) * image->row_stride;
    const int64_t images = (image->batch - 1) * image->batch_stride;
    const int64_t row = (int64_t)fov_depth_size(image->depth) * image->channels * image->width;
    image->offset = -(Py_MIN(rows, 0) + Py_MIN(images, 0));
    const size_t bytes = (size_t)(llabs(rows) + llabs(images) + row);
    return succeeded(fov_buffer_wrap(array->foreign.device, (char *)image->host - image->offset,
                                     bytes, NULL, NULL, &image->buffer)) &&
           succeeded(fov_buffer_hand_over(image->buffer, stream_queue(array->foreign.stream)));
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
    if (!read_layout(call, pixels) || !check_layout(call, pixels))
        return false;
    pixels->axes = pixels->layout.axes;
    const bool is_view = layout_view(&pixels->layout, &pixels->image);
    if (!pixels->foreign.device)
        return is_view || pack_rows(call, pixels);
    if (!is_view)
        return fail(call, PyExc_ValueError,
                    "%s: on a GPU each row must be contiguous and aligned, with channels last; "
                    "copy it with .contiguous() or ascontiguousarray()",
                    pixels->name);
    return wrap_device_memory(pixels);
}

// Orders the array's stream after the work, and holds the array until that is done.
static bool return_to_stream(operand *array, bool went_well)
{
    shared_stream *stream = array->foreign.stream;
    fov_status status = fov_buffer_hand_over(array->image.buffer, stream_queue(stream));
    fov_buffer_abandon(&array->image.buffer);
    // With no way to make this producer's stream wait, the host must.
    if (status == FOV_OK && array->is_given_output && !array->foreign.library)
        WITHOUT_GIL(status, fov_queue_finish(stream_queue(stream)));
    const bool returned = !went_well || succeeded(status);
    // A new array's memory is this stream's, so its allocator reuses it only in order.
    if (!array->is_new) {
        stream_hold(stream, array->foreign.keeper, packed_bytes(&array->image));
        if (went_well && returned)
            stream_tidy(stream);
    }
    return returned;
}

bool close_operand(operand *pixels, bool went_well)
{
    if (pixels->packed) {
        if (went_well && pixels->is_given_output) {
            PyThreadState *thread = PyEval_SaveThread();
            layout_scatter(&pixels->layout, pixels->packed);
            PyEval_RestoreThread(thread);
        }
        block_free(pixels->packed);
    }
    const bool on_stream = pixels->foreign.stream && pixels->image.buffer;
    const bool closed = !on_stream || return_to_stream(pixels, went_well);
    Py_XDECREF(pixels->foreign.keeper);
    if (pixels->buffer.obj)
        PyBuffer_Release(&pixels->buffer);
    Py_XDECREF(pixels->object);
    return closed;
}

// The first input says where the work runs, and of what kind the results are.
static bool read_input(py_call *call, operand *input, PyObject *given)
{
    if (!view_object(call, input, Py_NewRef(given)))
        return false;
    if (call->first_input)
        return true;
    call->first_input = input;
    const foreign_array *foreign = &input->foreign;
    call->gives_like = foreign->library ? foreign : NULL;
    call->gives_images = !foreign->library && (foreign->keeper || as_image(given));
    if (!foreign->stream)
        return !input->image.buffer || queue_for(fov_image_device(&input->image), &call->queue);
    call->queue = stream_queue(foreign->stream);
    return true;
}

const operand *to_input(py_call *call, const char *name, PyObject *given)
{
    operand *input = add_operand(call, name);
    if (given && !call->failed && !read_input(call, input, given))
        call->failed = true;
    return input;
}

void to_kept_input(py_call *call, const char *name, PyObject *given, operand *input)
{
    py_call apart = *call;
    apart.operands = input;
    apart.operand_count = 0;
    to_input(&apart, name, given);
    call->failed = apart.failed;
}

const operand *arg_input(py_call *call, const char *name)
{
    return to_input(call, name, arg_required(call, name));
}

operand *to_output(py_call *call, const char *name, PyObject *given)
{
    operand *output = add_operand(call, name);
    if (call->failed)
        return output;
    output->is_given_output = given != NULL;
    if (given && !view_object(call, output, Py_NewRef(given)))
        call->failed = true;
    return output;
}

operand *arg_output(py_call *call, const char *name)
{
    return to_output(call, name, arg_optional(call, name));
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
    if (given->batch != wanted->batch)
        return fail(call, PyExc_ValueError, "%s: is a batch of %d, but must be of %d", output->name,
                    given->batch, wanted->batch);
    if (given->depth != wanted->depth)
        return fail(call, PyExc_TypeError, "%s: is %S, but must be %S", output->name,
                    dtype_of_depth(given->depth), dtype_of_depth(wanted->depth));
    return true;
}

static bool provide_output(py_call *call, operand *output, const fov_image *wanted, int axes)
{
    if (output->object)
        return check_output(call, output, wanted);
    output->is_new = true;
    if (call->gives_like && !call->gives_images) {
        PyObject *created = foreign_create(call->gives_like, wanted, axes);
        return created && view_object(call, output, created);
    }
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
    const operand *first = call->first_input;
    const bool is_batch = first && first->axes == 4;
    const fov_image wanted = {.width = size.width,
                              .height = size.height,
                              .channels = channels,
                              .batch = is_batch ? first->image.batch : 1,
                              .depth = depth};
    return provide_output(call, output, &wanted, is_batch ? 4 : channels > 1 ? 3 : 2);
}
