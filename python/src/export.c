#include "export.h"

#include "errors.h"
#include "foreign.h"
#include "queues.h"

#include <stdlib.h>
#include <string.h>

// It holds no Python object, so any thread may delete it, even after Python has ended.
typedef struct exported {
    dl_managed managed;
    dl_legacy legacy;
    int64_t shape[MAX_AXES], strides[MAX_AXES];
    fov_buffer *buffer;
} exported;

static void destroy(exported *tensor)
{
    fov_buffer_release(&tensor->buffer);
    free(tensor);
}

static void delete_managed(dl_managed *managed)
{
    destroy(managed->context);
}

static void delete_legacy(dl_legacy *legacy)
{
    destroy(legacy->context);
}

static void delete_if_unused(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, DL_CAPSULE))
        delete_managed(PyCapsule_GetPointer(capsule, DL_CAPSULE));
    else if (PyCapsule_IsValid(capsule, DL_LEGACY_CAPSULE))
        delete_legacy(PyCapsule_GetPointer(capsule, DL_LEGACY_CAPSULE));
}

static dl_device place_of(const fov_image *image)
{
    const fov_device_info *info = fov_device_describe(fov_image_device(image));
    const char *colon = strchr(info->name, ':');
    if (!colon)
        return (dl_device){DL_CPU, 0};
    return (dl_device){strcmp(info->backend, "cuda") ? DL_OPENCL : DL_CUDA,
                       (int32_t)strtol(colon + 1, NULL, 10)};
}

PyObject *image_dlpack_device(image_object *self, PyObject *Py_UNUSED(none))
{
    const dl_device place = place_of(&self->image);
    return Py_BuildValue("ii", place.type, place.index);
}

static PyObject *new_capsule(const image_object *image, bool is_legacy, uint64_t flags)
{
    exported *tensor = malloc(sizeof *tensor);
    if (!tensor)
        return PyErr_NoMemory();
    const fov_image *view = &image->image;
    const array_layout layout =
        layout_of_image(view, image->axes, (char *)fov_buffer_memory(view->buffer) + view->offset);
    for (int axis = 0; axis < layout.axes; axis++) {
        tensor->shape[axis] = layout.shape[axis];
        tensor->strides[axis] = layout.strides[axis] / (int64_t)fov_depth_size(view->depth);
    }
    // PyTorch takes no byte offset, so the address includes it.
    const dl_tensor described = {layout.data,   place_of(view),
                                 layout.axes,   dl_dtype_of(view->depth),
                                 tensor->shape, tensor->strides};
    tensor->managed = (dl_managed){{DL_MAJOR_VERSION, 0}, tensor, delete_managed, flags, described};
    tensor->legacy = (dl_legacy){described, tensor, delete_legacy};
    tensor->buffer = fov_buffer_retain(view->buffer);

    PyObject *capsule = is_legacy
                            ? PyCapsule_New(&tensor->legacy, DL_LEGACY_CAPSULE, delete_if_unused)
                            : PyCapsule_New(&tensor->managed, DL_CAPSULE, delete_if_unused);
    if (!capsule)
        destroy(tensor);
    return capsule;
}

// Where the stream is known to last, our later work on the memory also waits for the consumer's,
// even once the buffer has gone back to the pool.
static bool order_consumer(const fov_image *image, PyObject *stream)
{
    const dl_device place = place_of(image);
    if (place.type != DL_CUDA) {
        if (stream != Py_None)
            PyErr_SetString(PyExc_ValueError, "stream: must be None for an Image on cpu");
        return stream == Py_None;
    }
    void *handle = stream == Py_None ? NULL : PyLong_AsVoidPtr(stream);
    if (PyErr_Occurred())
        return false;
    if ((intptr_t)handle == DL_STREAM_UNORDERED)
        return true;
    if ((intptr_t)handle < 0) {
        PyErr_Format(PyExc_ValueError, "stream: %S is no CUDA stream", stream);
        return false;
    }
    const shared_stream *known = foreign_stream(fov_image_device(image), place.index, handle);
    if (known)
        return succeeded(fov_buffer_hand_over(image->buffer, stream_queue(known)));
    return !PyErr_Occurred() && succeeded(fov_buffer_order_stream(image->buffer, handle));
}

static PyObject *copy_to(const image_object *image, fov_device *device)
{
    fov_queue *queue;
    if (!queue_for(fov_image_device(&image->image), &queue))
        return NULL;
    fov_image view = image->image;
    PyObject *copy = image_create(device, &view, image->axes);
    if (!copy)
        return NULL;
    fov_status status;
    WITHOUT_GIL(status, fov_copy(queue, &image->image, &view));
    if (!succeeded(status))
        Py_CLEAR(copy);
    return copy;
}

// Leaves the two alone for None.
static bool read_pair(PyObject *given, const char *name, int *first, int *second)
{
    if (given == Py_None || (PyTuple_Check(given) && PyArg_ParseTuple(given, "ii", first, second)))
        return true;
    PyErr_Format(PyExc_TypeError, "%s: must be None or a tuple of two integers", name);
    return false;
}

PyObject *image_dlpack(image_object *self, PyObject *args, PyObject *keywords)
{
    static char names[][16] = {"stream", "max_version", "dl_device", "copy"};
    static char *name_list[] = {names[0], names[1], names[2], names[3], NULL};
    PyObject *stream = Py_None, *max_version = Py_None, *device = Py_None, *copy = Py_None;
    const dl_device place = place_of(&self->image);
    dl_device wanted = place;
    int major = 0, minor = 0;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|$OOOO:__dlpack__", name_list, &stream,
                                     &max_version, &device, &copy) ||
        !read_pair(max_version, "max_version", &major, &minor) ||
        !read_pair(device, "dl_device", &wanted.type, &wanted.index))
        return NULL;

    const char *name = fov_device_describe(fov_image_device(&self->image))->name;
    const bool moves = wanted.type != place.type || wanted.index != place.index;
    if (moves && (wanted.type != DL_CPU || copy == Py_False))
        return PyErr_Format(PyExc_BufferError, "an Image on %s can only be copied to cpu", name);
    if (wanted.type == DL_OPENCL)
        return PyErr_Format(PyExc_BufferError,
                            "an Image on %s cannot be shared; .numpy() downloads it", name);

    const bool copies = moves || copy == Py_True;
    PyObject *shared = copies ? copy_to(self, moves ? NULL : fov_image_device(&self->image))
                              : Py_NewRef((PyObject *)self);
    PyObject *capsule = NULL;
    if (shared && order_consumer(&as_image(shared)->image, stream))
        capsule =
            new_capsule(as_image(shared), major < DL_MAJOR_VERSION, copies ? DL_FLAG_IS_COPIED : 0);
    Py_XDECREF(shared);
    return capsule;
}
