#include "ndarray.h"

#include "blocks.h"
#include "numpy_abi.h"

#include <string.h>

static const char *const dtype_names[] = {
    [FOV_U8] = "uint8",  [FOV_S8] = "int8",     [FOV_U16] = "uint16",  [FOV_S16] = "int16",
    [FOV_S32] = "int32", [FOV_F32] = "float32", [FOV_F64] = "float64", [FOV_F16] = "float16",
};
static const char format_codes[] = "BbHhifde";  // The buffer protocol's, in fov_depth's order.

static void **numpy_api;
static PyObject *numpy_dtype, *block_handler;
static PyObject *dtypes[COUNT_OF(dtype_names)];
static PyObject *depths;  // By name, scalar type and dtype, to spare most calls numpy.dtype().

static bool add_depth(PyObject *numpy, fov_depth depth)
{
    const char *name = dtype_names[depth];
    PyObject *number = PyLong_FromLong(depth);
    PyObject *scalar_type = number ? PyObject_GetAttrString(numpy, name) : NULL;
    dtypes[depth] = scalar_type ? PyObject_CallFunction(numpy_dtype, "s", name) : NULL;
    const bool added = dtypes[depth] && PyDict_SetItemString(depths, name, number) == 0 &&
                       PyDict_SetItem(depths, scalar_type, number) == 0 &&
                       PyDict_SetItem(depths, dtypes[depth], number) == 0;
    Py_XDECREF(scalar_type);
    Py_XDECREF(number);
    return added;
}

static void *handler_allocate(void *Py_UNUSED(context), size_t bytes)
{
    return block_allocate(bytes);
}

static void *handler_allocate_zeros(void *Py_UNUSED(context), size_t count, size_t size)
{
    size_t bytes;
    void *block = __builtin_mul_overflow(count, size, &bytes) ? NULL : block_allocate(bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

static void *handler_resize(void *Py_UNUSED(context), void *block, size_t bytes)
{
    return block_resize(block, bytes);
}

static void handler_free(void *Py_UNUSED(context), void *block, size_t Py_UNUSED(bytes))
{
    block_free(block);
}

static bool load_api(void)
{
    PyObject *module = PyImport_ImportModule("numpy._core._multiarray_umath");
    if (!module) {
        PyErr_Clear();
        module = PyImport_ImportModule("numpy.core._multiarray_umath");  // NumPy 1.
    }
    PyObject *capsule = module ? PyObject_GetAttrString(module, "_ARRAY_API") : NULL;
    numpy_api = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    Py_XDECREF(capsule);
    Py_XDECREF(module);
    if (!numpy_api)
        return false;
    const unsigned abi = ((numpy_abi_version *)numpy_api[NUMPY_ABI_VERSION])() >> 24;
    if (abi > NUMPY_NEWEST_ABI)
        PyErr_Format(PyExc_ImportError, "this Foveal does not know NumPy's ABI %u", abi);
    return abi <= NUMPY_NEWEST_ABI;
}

bool ndarray_set_up(void)
{
    static numpy_handler handler = {
        "foveal", 1, NULL, handler_allocate, handler_allocate_zeros, handler_resize, handler_free};
    PyObject *numpy = PyImport_ImportModule("numpy");
    numpy_dtype = numpy && load_api() ? PyObject_GetAttrString(numpy, "dtype") : NULL;
    block_handler = numpy_dtype ? PyCapsule_New(&handler, "mem_handler", NULL) : NULL;
    depths = block_handler ? PyDict_New() : NULL;
    bool ready = depths != NULL;
    for (int depth = 0; ready && depth < COUNT_OF(dtype_names); depth++)
        ready = add_depth(numpy, (fov_depth)depth);
    Py_XDECREF(numpy);
    return ready;
}

PyObject *dtype_of_depth(fov_depth depth)
{
    return dtypes[depth];
}

bool depth_of_dtype(PyObject *dtype_like, fov_depth *depth)
{
    PyObject *number = PyDict_GetItem(depths, dtype_like);
    if (!number && dtype_like != Py_None) {  // NumPy would take None for float64.
        PyObject *dtype = PyObject_CallFunctionObjArgs(numpy_dtype, dtype_like, NULL);
        PyErr_Clear();
        number = dtype ? PyDict_GetItem(depths, dtype) : NULL;
        Py_XDECREF(dtype);
    }
    if (number)
        *depth = (fov_depth)PyLong_AsLong(number);
    return number != NULL;
}

static void read_axes(array_layout *layout, const Py_ssize_t *shape, const Py_ssize_t *strides)
{
    for (int axis = 0; axis < layout->axes && axis < MAX_AXES; axis++) {
        layout->shape[axis] = shape[axis];
        layout->strides[axis] = strides ? strides[axis] : 0;
    }
    if (!strides)
        layout_pack(layout);
}

// Most arrays share NumPy's own object for their dtype, but an unpickled one has an equal of it.
static bool find_depth(PyObject *dtype, fov_depth *depth)
{
    for (*depth = 0; (int)*depth < COUNT_OF(dtype_names); ++*depth)
        if (dtype == dtypes[*depth])
            return true;
    return depth_of_dtype(dtype, depth);
}

bool layout_of_ndarray(PyObject *object, array_layout *layout)
{
    if (Py_TYPE(object) != numpy_api[NUMPY_ARRAY_TYPE])
        return false;
    const numpy_array *array = (const numpy_array *)object;
    if (!find_depth(array->dtype, &layout->depth))
        return false;
    layout->data = array->data;
    layout->axes = array->axes;
    layout->has_depth = true;
    layout->is_bool = false;
    layout->read_only = !(array->flags & NUMPY_WRITEABLE);
    read_axes(layout, array->shape, array->strides);
    return true;
}

void layout_of_buffer(const Py_buffer *buffer, array_layout *layout)
{
    const char *format = buffer->format ? buffer->format : "B";
    if (*format == '@' || *format == '=' || *format == (PY_LITTLE_ENDIAN ? '<' : '>'))
        format++;
    const bool is_bool = !strcmp(format, "?");
    const char *code = format[0] && !format[1] ? strchr(format_codes, format[0]) : NULL;
    *layout = (array_layout){buffer->buf,
                             buffer->ndim,
                             .depth = code ? (fov_depth)(code - format_codes) : FOV_U8,
                             .has_depth = code || is_bool,
                             .is_bool = is_bool,
                             .read_only = buffer->readonly};
    read_axes(layout, buffer->shape, buffer->strides);
}

PyObject *axes_tuple(const int64_t *values, int axes)
{
    PyObject *tuple = PyTuple_New(axes);
    for (int axis = 0; tuple && axis < axes; axis++) {
        PyObject *value = PyLong_FromLongLong(values[axis]);
        if (!value || PyTuple_SetItem(tuple, axis, value) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

PyObject *shape_tuple(const fov_image *image, int axes)
{
    const array_layout layout = layout_of_image(image, axes, NULL);
    return axes_tuple(layout.shape, axes);
}

static PyObject *new_array(const array_layout *layout)
{
    Py_ssize_t shape[MAX_AXES];
    for (int axis = 0; axis < MAX_AXES; axis++)
        shape[axis] = (Py_ssize_t)layout->shape[axis];
    numpy_new_from_descr *create = (numpy_new_from_descr *)numpy_api[NUMPY_NEW_FROM_DESCR];
    return create(numpy_api[NUMPY_ARRAY_TYPE], Py_NewRef(dtypes[layout->depth]), layout->axes,
                  shape, NULL, NULL, 0, NULL);
}

// The array owns its memory like any other, and hands it back to the pool when it dies.
static PyObject *new_array_in_block(const array_layout *layout)
{
    numpy_set_handler *set_handler = (numpy_set_handler *)numpy_api[NUMPY_SET_HANDLER];
    PyObject *usual = set_handler(block_handler);
    if (!usual)
        return NULL;
    PyObject *array = new_array(layout);
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    Py_XDECREF(set_handler(usual));
    PyErr_Restore(type, value, traceback);
    Py_DECREF(usual);
    return array;
}

PyObject *ndarray_create(fov_image *image, int axes)
{
    array_layout layout = layout_of_image(image, axes, NULL);
    PyObject *array =
        packed_bytes(image) < LARGE_BLOCK_BYTES ? new_array(&layout) : new_array_in_block(&layout);
    if (array) {
        layout.data = ((const numpy_array *)array)->data;
        layout_pack(&layout);
        layout_view(&layout, image);
    }
    return array;
}

PyObject *ndarray_of_doubles(PyObject *numbers)
{
    PyObject *numpy = PyImport_ImportModule("numpy");
    PyObject *packed =
        numpy ? PyObject_CallMethod(numpy, "require", "OOs", numbers, dtypes[FOV_F64], "CAE")
              : NULL;
    Py_XDECREF(numpy);
    return packed;
}
