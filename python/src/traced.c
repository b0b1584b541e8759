// foveal.Traced: what a function sees in place of an image while it is being fused.
#include "ndarray.h"
#include "trace.h"

#define NO_NUMBERS_YET                                                                             \
    "a reduction's result is not known inside a fused function. Return it as it is, and use it "   \
    "outside"

PyTypeObject *traced_type;

traced *traced_create(PyObject *capsule, int source_index)
{
    traced *created = (traced *)PyType_GenericAlloc(traced_type, 0);
    if (created) {
        created->capsule = Py_NewRef(capsule);
        created->source = source_index;
    }
    return created;
}

trace *trace_of(const traced *value)
{
    return PyCapsule_GetPointer(value->capsule, TRACE_CAPSULE);
}

fov_value *value_of(traced *value)
{
    return value->source == NO_SOURCE ? &value->value
                                      : &trace_of(value)->sources[value->source].value;
}

bool traced_form(py_call *call, term *read)
{
    traced *value = (traced *)read->given;
    if (value->is_reduction)
        return fail(call, PyExc_TypeError, "%s: " NO_NUMBERS_YET, read->name);
    if (!trace_of(value)->is_recording)
        return fail(call, PyExc_ValueError, "%s: was traced in a function that has returned",
                    read->name);
    read->form = *value_of(value);
    return true;
}

int64_t traced_pixel_count(PyObject *object)
{
    return trace_of((traced *)object)->pixel_count;
}

static void traced_dealloc(traced *self)
{
    PyTypeObject *type = Py_TYPE((PyObject *)self);
    Py_XDECREF(self->capsule);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyObject *refuse(PyObject *self)
{
    PyErr_SetString(PyExc_TypeError,
                    ((traced *)self)->is_reduction
                        ? NO_NUMBERS_YET
                        : "an image has no pixels or size inside a fused function, so it cannot be "
                          "tested, sliced or given to NumPy. Use foveal.cv's pointwise functions");
    return NULL;
}

static int refuse_test(PyObject *self)
{
    refuse(self);
    return -1;
}

static PyObject *refuse_either(PyObject *left, PyObject *right)
{
    return refuse(is_traced(left) ? left : right);
}

static PyObject *refuse_comparison(PyObject *self, PyObject *Py_UNUSED(other), int Py_UNUSED(how))
{
    return refuse(self);
}

static PyObject *refuse_call(PyObject *self, PyObject *Py_UNUSED(args), PyObject *Py_UNUSED(names))
{
    return refuse(self);
}

static PyObject *refuse_property(PyObject *self, void *Py_UNUSED(closure))
{
    return refuse(self);
}

static PyObject *traced_dtype(traced *self, void *Py_UNUSED(closure))
{
    return self->is_reduction ? refuse((PyObject *)self)
                              : Py_NewRef(dtype_of_depth(value_of(self)->depth));
}

static PyGetSetDef traced_properties[] = {
    {"dtype", (getter)traced_dtype, NULL, "A numpy.dtype."},
    {"shape", refuse_property},
    {NULL},
};

static PyMethodDef traced_methods[] = {
    {"__array__", (PyCFunction)(void (*)(void))refuse_call, METH_VARARGS | METH_KEYWORDS},
    {NULL},
};

static PyType_Slot traced_slots[] = {
    {Py_tp_doc, "Stands for an image, or a reduction's result, inside a fused function."},
    {Py_tp_dealloc, traced_dealloc},
    {Py_tp_getset, traced_properties},
    {Py_tp_methods, traced_methods},
    {Py_tp_richcompare, refuse_comparison},
    {Py_tp_iter, refuse},
    {Py_mp_subscript, refuse_either},
    {Py_nb_bool, refuse_test},
    {Py_nb_float, refuse},
    {Py_nb_int, refuse},
    {Py_nb_negative, refuse},
    {Py_nb_add, refuse_either},
    {Py_nb_subtract, refuse_either},
    {Py_nb_multiply, refuse_either},
    {Py_nb_true_divide, refuse_either},
    {0},
};

bool traced_set_up(void)
{
    static PyType_Spec spec = {
        .name = "foveal.Traced",
        .basicsize = sizeof(traced),
        .flags = Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE,
        .slots = traced_slots,
    };
    if (!traced_type)
        traced_type = (PyTypeObject *)PyType_FromSpec(&spec);
    return traced_type != NULL;
}
