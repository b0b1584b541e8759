#include "image.h"

#include "errors.h"
#include "export.h"
#include "ndarray.h"
#include "queues.h"

static PyTypeObject *image_type;

const image_object *as_image(PyObject *object)
{
    return Py_TYPE(object) == image_type ? (const image_object *)object : NULL;
}

static PyObject *new_view(const fov_image *image, int axes)
{
    image_object *view = PyObject_New(image_object, image_type);
    if (view) {
        view->image = *image;
        view->axes = axes;
        fov_buffer_retain(image->buffer);
    }
    return (PyObject *)view;
}

PyObject *image_create(fov_device *device, fov_image *image, int axes)
{
    fov_image created;
    if (!succeeded(fov_image_create_batch(device, image->width, image->height, image->channels,
                                          image->depth, image->batch, &created)))
        return NULL;
    *image = created;
    PyObject *object = new_view(&created, axes);
    fov_image_release(&created);
    return object;
}

static void image_dealloc(image_object *self)
{
    fov_image_release(&self->image);
    PyObject_Free(self);
    Py_DECREF((PyObject *)image_type);
}

static const char *device_name(const image_object *self)
{
    return fov_device_describe(fov_image_device(&self->image))->name;
}

static PyObject *image_shape(image_object *self, void *Py_UNUSED(closure))
{
    return shape_tuple(&self->image, self->axes);
}

static PyObject *image_dtype(image_object *self, void *Py_UNUSED(closure))
{
    return Py_NewRef(dtype_of_depth(self->image.depth));
}

static PyObject *image_device(image_object *self, void *Py_UNUSED(closure))
{
    return PyUnicode_FromString(device_name(self));
}

static PyObject *image_repr(image_object *self)
{
    PyObject *shape = shape_tuple(&self->image, self->axes);
    if (!shape)
        return NULL;
    PyObject *text = PyUnicode_FromFormat("<foveal.Image %S %S on %s>", shape,
                                          dtype_of_depth(self->image.depth), device_name(self));
    Py_DECREF(shape);
    return text;
}

static PyObject *image_numpy(image_object *self, PyObject *Py_UNUSED(none))
{
    fov_queue *queue;
    if (!queue_for(fov_image_device(&self->image), &queue))
        return NULL;
    fov_image host = self->image;
    PyObject *array = ndarray_create(&host, self->axes);
    if (!array)
        return NULL;
    fov_status status;
    WITHOUT_GIL(status, fov_copy(queue, &self->image, &host));
    if (!succeeded(status))
        Py_CLEAR(array);
    return array;
}

static PyObject *image_reduce(image_object *self, PyObject *Py_UNUSED(none))
{
    PyObject *module = PyImport_ImportModule("foveal");
    PyObject *upload = module ? PyObject_GetAttrString(module, "upload") : NULL;
    PyObject *pixels = upload ? image_numpy(self, NULL) : NULL;
    PyObject *recipe = pixels ? Py_BuildValue("O(Os)", upload, pixels, device_name(self)) : NULL;
    Py_XDECREF(pixels);
    Py_XDECREF(upload);
    Py_XDECREF(module);
    return recipe;
}

// Without this, numpy.asarray would quietly make an array of one object.
static PyObject *refuse_array(image_object *self, PyObject *Py_UNUSED(args),
                              PyObject *Py_UNUSED(keywords))
{
    return PyErr_Format(PyExc_TypeError, "an Image on %s is not an array; .numpy() downloads it",
                        device_name(self));
}

typedef enum image_axis {
    IMAGES,
    ROWS,
    COLUMNS,
    CHANNELS
} image_axis;

static bool refuse_index(const char *why)
{
    PyErr_SetString(PyExc_IndexError, why);
    return false;
}

static bool slice_axis(fov_image *view, image_axis axis, PyObject *slice)
{
    if (!PySlice_Check(slice))
        return refuse_index("an Image takes only slices, as in image[10:50, 3:90]");
    Py_ssize_t start, stop, step;
    if (PySlice_Unpack(slice, &start, &stop, &step) < 0)
        return false;
    const int whole = axis == IMAGES    ? view->batch
                      : axis == ROWS    ? view->height
                      : axis == COLUMNS ? view->width
                                        : view->channels;
    const int length = (int)PySlice_AdjustIndices(whole, &start, &stop, step);
    if (length == 0)
        return refuse_index("the slice is empty, which an Image cannot be");
    if (length == 1)
        step = 1;

    if (axis == IMAGES) {
        view->offset += start * view->batch_stride;
        view->batch_stride *= step;
        view->batch = length;
        return true;
    }
    if (axis == ROWS) {
        view->offset += start * view->row_stride;
        view->row_stride *= step;
        view->height = length;
        return true;
    }
    if (step != 1 || (axis == CHANNELS && length != whole))
        return refuse_index("a view of an Image needs neighbouring columns and all channels");
    return axis == CHANNELS ||
           succeeded(fov_image_crop(view, (int)start, 0, length, view->height, view));
}

static bool select_image(fov_image *view, PyObject *number)
{
    Py_ssize_t index = PyNumber_AsSsize_t(number, PyExc_IndexError);
    if (index == -1 && PyErr_Occurred())
        return false;
    if (index < 0)
        index += view->batch;
    if (index < 0 || index >= view->batch)
        return refuse_index("the batch has no such Image");
    return succeeded(fov_image_select(view, (int)index, view));
}

static PyObject *image_subscript(image_object *self, PyObject *key)
{
    const bool is_tuple = PyTuple_Check(key);
    const Py_ssize_t count = is_tuple ? PyTuple_Size(key) : 1;
    if (count > self->axes)
        return PyErr_Format(PyExc_IndexError, "%zd slices for an Image with %d axes", count,
                            self->axes);
    fov_image view = self->image;
    int axes = self->axes;
    const image_axis first = axes == 1 ? COLUMNS : axes == 4 ? IMAGES : ROWS;
    for (int i = 0; i < count; i++) {
        PyObject *part = is_tuple ? PyTuple_GetItem(key, i) : key;
        const bool selects = first + i == IMAGES && PyIndex_Check(part);
        if (!(selects ? select_image(&view, part) : slice_axis(&view, first + i, part)))
            return NULL;
        axes -= selects;
    }
    return new_view(&view, axes);
}

static PyGetSetDef image_properties[] = {
    {"shape", (getter)image_shape, NULL, "As a NumPy array's."},
    {"dtype", (getter)image_dtype, NULL, "A numpy.dtype."},
    {"device", (getter)image_device, NULL, "The name of the device that holds the pixels."},
    {NULL},
};

static PyMethodDef image_methods[] = {
    {"numpy", (PyCFunction)image_numpy, METH_NOARGS,
     "numpy($self, /)\n--\n\nA copy of the pixels in a new NumPy array."},
    {"__dlpack__", (PyCFunction)(void (*)(void))image_dlpack, METH_VARARGS | METH_KEYWORDS,
     "__dlpack__($self, /, *, stream=None, max_version=None, dl_device=None, copy=None)\n--\n\n"
     "A DLPack capsule that shares the pixels, for another library's from_dlpack."},
    {"__dlpack_device__", (PyCFunction)image_dlpack_device, METH_NOARGS,
     "__dlpack_device__($self, /)\n--\n\nDLPack's type and index of the device."},
    {"__reduce__", (PyCFunction)image_reduce, METH_NOARGS},
    {"__array__", (PyCFunction)(void (*)(void))refuse_array, METH_VARARGS | METH_KEYWORDS},
    {NULL},
};

static PyType_Slot image_slots[] = {
    {Py_tp_doc, "Pixels on a device, from foveal.upload or an operation. Slices are views."},
    {Py_tp_dealloc, image_dealloc},
    {Py_tp_repr, image_repr},
    {Py_tp_getset, image_properties},
    {Py_tp_methods, image_methods},
    {Py_mp_subscript, image_subscript},
    {0},
};

bool image_set_up(PyObject *module)
{
    static PyType_Spec spec = {
        .name = "foveal.Image",
        .basicsize = sizeof(image_object),
        .flags = Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE,
        .slots = image_slots,
    };
    image_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return image_type && PyModule_AddType(module, image_type) == 0;
}
