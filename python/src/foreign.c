#include "foreign.h"

#include "errors.h"
#include "ndarray.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CUDA_DEVICES = 256
};

// The parts of a foveal._interop.Library.
struct array_library {
    PyObject *export, *current_stream, *empty, *from_numpy;
    const dl_exchange *exchange;  // May be NULL.
};

static PyObject *interop;    // The module.
static PyObject *libraries;  // By type: a capsule, True for another producer, or False.
static fov_device *cuda_devices[MAX_CUDA_DEVICES];

bool foreign_set_up(void)
{
    interop = PyImport_ImportModule("foveal._interop");
    libraries = interop ? PyDict_New() : NULL;
    return libraries != NULL;
}

// Keeps the reference to the description for good.
static PyObject *new_library(PyObject *description)
{
    array_library parts = {0};
    PyObject *exchange;
    if (!PyArg_ParseTuple(description, "OOOOO", &parts.export, &parts.current_stream, &parts.empty,
                          &parts.from_numpy, &exchange))
        return NULL;
    if (PyCapsule_IsValid(exchange, DL_EXCHANGE_CAPSULE)) {
        const dl_exchange *table = PyCapsule_GetPointer(exchange, DL_EXCHANGE_CAPSULE);
        if (table->version.major == DL_MAJOR_VERSION && table->describe)
            parts.exchange = table;
    }
    array_library *library = malloc(sizeof *library);
    if (!library)
        return PyErr_NoMemory();
    *library = parts;
    return PyCapsule_New(library, NULL, NULL);
}

// The entry of `libraries`, borrowed. Raises and gives NULL on failure.
static PyObject *classify(PyObject *object)
{
    PyObject *type = (PyObject *)Py_TYPE(object);
    PyObject *entry = PyDict_GetItem(libraries, type);
    if (entry)
        return entry;
    entry = PyObject_CallMethod(interop, "classify", "O", type);
    if (entry && PyTuple_Check(entry))
        entry = new_library(entry);
    const bool kept = entry && PyDict_SetItem(libraries, type, entry) == 0;
    Py_XDECREF(entry);
    return kept ? entry : NULL;
}

bool is_foreign(PyObject *object)
{
    if (PyCapsule_CheckExact(object))
        return true;
    // If that fails, importing fails the same way and reports it.
    const PyObject *entry = classify(object);
    if (!entry)
        PyErr_Clear();
    return entry != Py_False;
}

static bool refuse(PyObject *exception, const char *name, const char *why)
{
    PyErr_Format(exception, "%s: %s", name, why);
    return false;
}

// Puts the argument's name before a producer's complaint.
static bool blame(const char *name)
{
    if (!PyErr_ExceptionMatches(PyExc_Exception) || PyErr_ExceptionMatches(PyExc_MemoryError))
        return false;
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    PyErr_Format(PyExc_ValueError, "%s: cannot be shared by DLPack: %S", name, value);
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
    return false;
}

static bool is_cuda(dl_device place)
{
    return place.type == DL_CUDA || place.type == DL_CUDA_MANAGED;
}

static bool find_device(dl_device place, const char *name, foreign_array *array)
{
    array->place = place;
    array->device = NULL;
    if (place.type == DL_CPU || place.type == DL_CUDA_HOST)
        return true;
    if (!is_cuda(place) || place.index < 0 || place.index >= MAX_CUDA_DEVICES)
        return refuse(PyExc_ValueError, name, "is neither in host memory nor on a CUDA device");
    if (!cuda_devices[place.index]) {
        char device_name[32];
        snprintf(device_name, sizeof device_name, "cuda:%d", place.index);
        fov_device *device;
        fov_status status;
        WITHOUT_GIL(status, fov_device_get(device_name, &device));
        if (status != FOV_OK)
            return refuse(exception_for(status), name, fov_last_error());
        cuda_devices[place.index] = device;
    }
    array->device = cuda_devices[place.index];
    return true;
}

static void read_tensor(const dl_tensor *tensor, array_layout *layout)
{
    const dl_dtype dtype = tensor->dtype;
    *layout = (array_layout){(char *)tensor->data + tensor->byte_offset, tensor->axes};
    layout->is_bool = dtype.code == DL_BOOL && dtype.bits == 8 && dtype.lanes == 1;
    layout->has_depth = layout->is_bool;
    for (fov_depth depth = FOV_U8; depth <= FOV_F16 && !layout->has_depth; depth++) {
        const dl_dtype ours = dl_dtype_of(depth);
        layout->has_depth = ours.code == dtype.code && ours.bits == dtype.bits && dtype.lanes == 1;
        layout->depth = depth;
    }
    for (int axis = 0; axis < tensor->axes && axis < MAX_AXES; axis++) {
        layout->shape[axis] = tensor->shape[axis];
        if (tensor->strides)
            layout->strides[axis] = (int64_t)((uint64_t)tensor->strides[axis] * (dtype.bits / 8));
    }
    if (!tensor->strides)
        layout_pack(layout);
}

// A deleter may run Python code, which must not see an exception that is on its way.
static void delete_tensor(PyObject *keeper)
{
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (PyCapsule_IsValid(keeper, DL_CAPSULE_USED)) {
        dl_managed *managed = PyCapsule_GetPointer(keeper, DL_CAPSULE_USED);
        if (managed->deleter)
            managed->deleter(managed);
    } else {
        dl_legacy *legacy = PyCapsule_GetPointer(keeper, DL_LEGACY_CAPSULE_USED);
        if (legacy->deleter)
            legacy->deleter(legacy);
    }
    PyErr_Restore(type, value, traceback);
}

// Takes the tensor out of the capsule and into the array's keeper.
static bool consume(PyObject *capsule, const char *name, foreign_array *array, array_layout *layout)
{
    const bool is_legacy = !PyCapsule_IsValid(capsule, DL_CAPSULE);
    if (is_legacy && !PyCapsule_IsValid(capsule, DL_LEGACY_CAPSULE))
        return refuse(PyExc_ValueError, name, "is no DLPack capsule, or has been used already");
    void *contents = PyCapsule_GetPointer(capsule, is_legacy ? DL_LEGACY_CAPSULE : DL_CAPSULE);
    const char *used = is_legacy ? DL_LEGACY_CAPSULE_USED : DL_CAPSULE_USED;
    array->keeper = contents ? PyCapsule_New(contents, used, delete_tensor) : NULL;
    if (!array->keeper)
        return false;
    PyCapsule_SetName(capsule, used);

    const dl_managed *managed = is_legacy ? NULL : contents;
    if (managed && managed->version.major != DL_MAJOR_VERSION)
        return refuse(PyExc_ValueError, name, "is of a DLPack version other than 1");
    const dl_tensor *tensor = managed ? &managed->tensor : &((const dl_legacy *)contents)->tensor;
    read_tensor(tensor, layout);
    // What we wrote to a copy would be lost.
    layout->read_only = managed && (managed->flags & (DL_FLAG_READ_ONLY | DL_FLAG_IS_COPIED));
    return find_device(tensor->device, name, array);
}

// Takes over the reference to the capsule, which is NULL if the producer raised.
static bool consume_new(PyObject *capsule, const char *name, foreign_array *array,
                        array_layout *layout)
{
    if (!capsule)
        return blame(name);
    const bool consumed = consume(capsule, name, array, layout);
    Py_DECREF(capsule);
    return consumed;
}

// Takes over the reference to a pair of a handle and its owner, which may be NULL or None.
static shared_stream *borrow_pair(fov_device *device, PyObject *pair)
{
    shared_stream *stream = NULL;
    if (pair && pair != Py_None) {
        void *handle = PyLong_AsVoidPtr(PyTuple_GetItem(pair, 0));
        if (!PyErr_Occurred())
            stream = stream_borrow(device, handle, PyTuple_GetItem(pair, 1));
    }
    Py_XDECREF(pair);
    return stream;
}

static shared_stream *current_stream(const foreign_array *array, const foreign_array *sibling)
{
    const array_library *library = array->library;
    if (sibling && sibling->library == library && sibling->device == array->device)
        return sibling->stream;
    if (!library->exchange)
        return borrow_pair(array->device,
                           PyObject_CallFunction(library->current_stream, "i", array->place.index));
    void *handle;
    if (library->exchange->current_stream(DL_CUDA, array->place.index, &handle) != 0)
        return NULL;
    return stream_borrow(array->device, handle, Py_None);
}

// The array itself is the keeper, so that many calls on it hold it once.
static bool import_known(PyObject *object, const char *name, const foreign_array *sibling,
                         foreign_array *array, array_layout *layout)
{
    const array_library *library = array->library;
    if (library->exchange) {
        dl_tensor tensor;
        if (library->exchange->describe(object, &tensor) != 0)
            return blame(name);
        read_tensor(&tensor, layout);
        if (!find_device(tensor.device, name, array))
            return false;
    } else {
        if (!consume_new(PyObject_CallFunctionObjArgs(library->export, object, NULL), name, array,
                         layout))
            return false;
        Py_DECREF(array->keeper);
    }
    array->keeper = Py_NewRef(object);
    array->stream = array->device ? current_stream(array, sibling) : NULL;
    return !array->device || array->stream;
}

// We cannot learn this producer's stream, so it orders ours after its own.
static bool import_other(PyObject *object, const char *name, foreign_array *array,
                         array_layout *layout)
{
    PyObject *pair = PyObject_CallMethod(interop, "place_of", "O", object);
    dl_device place;
    const bool parsed = pair && PyArg_ParseTuple(pair, "ii", &place.type, &place.index);
    Py_XDECREF(pair);
    if (!parsed)
        return blame(name);
    if (!find_device(place, name, array))
        return false;

    const fov_device *announced = array->device;
    shared_stream *stream = announced ? stream_of_our_own(array->device) : NULL;
    if (announced && !stream)
        return false;
    const uintptr_t handle = stream ? (uintptr_t)fov_queue_stream(stream_queue(stream)) : 0;
    if (!consume_new(
            PyObject_CallMethod(interop, "export", "OK", object, (unsigned long long)handle), name,
            array, layout))
        return false;
    if (array->device != announced)
        return refuse(PyExc_ValueError, name, "is not on the device that __dlpack_device__ gave");
    array->stream = stream;
    return true;
}

// A bare capsule names no stream, so it is taken to be ready on the default one.
static bool import_capsule(PyObject *capsule, const char *name, foreign_array *array,
                           array_layout *layout)
{
    if (!consume(capsule, name, array, layout))
        return false;
    array->stream = array->device ? stream_borrow(array->device, NULL, Py_None) : NULL;
    return !array->device || array->stream;
}

bool foreign_import(PyObject *object, const char *name, const foreign_array *sibling,
                    foreign_array *array, array_layout *layout)
{
    if (PyCapsule_CheckExact(object))
        return import_capsule(object, name, array, layout);
    PyObject *entry = classify(object);
    if (!entry)
        return false;
    if (entry == Py_True)
        return import_other(object, name, array, layout);
    array->library = PyCapsule_GetPointer(entry, NULL);
    return import_known(object, name, sibling, array, layout);
}

static PyObject *create_on_device(const foreign_array *like, const fov_image *image, int axes)
{
    array_layout layout = layout_of_image(image, axes, NULL);
    layout.depth = FOV_U8;  // For strides in elements.
    layout_pack(&layout);
    PyObject *shape = axes_tuple(layout.shape, axes);
    PyObject *strides = shape ? axes_tuple(layout.strides, axes) : NULL;
    PyObject *depth = strides ? PyLong_FromLong(image->depth) : NULL;
    PyObject *index = depth ? PyLong_FromLong(like->place.index) : NULL;
    PyObject *created = index ? PyObject_CallFunctionObjArgs(like->library->empty, shape, strides,
                                                             depth, index, NULL)
                              : NULL;
    Py_XDECREF(index);
    Py_XDECREF(depth);
    Py_XDECREF(strides);
    Py_XDECREF(shape);
    return created;
}

PyObject *foreign_create(const foreign_array *like, const fov_image *image, int axes)
{
    if (like->device)
        return create_on_device(like, image, axes);
    fov_image host = *image;
    PyObject *array = ndarray_create(&host, axes);
    PyObject *created =
        array ? PyObject_CallFunctionObjArgs(like->library->from_numpy, array, NULL) : NULL;
    Py_XDECREF(array);
    return created;
}

shared_stream *foreign_stream(fov_device *device, int device_index, void *handle)
{
    if ((uintptr_t)handle <= DL_STREAM_PER_THREAD)
        return stream_borrow(device, handle, Py_None);
    return borrow_pair(device,
                       PyObject_CallMethod(interop, "find_stream", "Ki",
                                           (unsigned long long)(uintptr_t)handle, device_index));
}
