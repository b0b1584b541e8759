// foveal.cv.DMatch. Objects of a Python class would take longer to make than the search takes.
#ifndef FOV_PYTHON_DMATCH_H
#define FOV_PYTHON_DMATCH_H

#include "base.h"

#include <float.h>
#include <structmember.h>

typedef struct dmatch {
    PyObject_HEAD
    int query, train, image;
    float distance;
} dmatch;

static PyObject *dmatch_create(PyTypeObject *type, int query, int train, int image, float distance)
{
    dmatch *made = PyObject_New(dmatch, type);
    if (made)
        *made = (dmatch){made->ob_base, query, train, image, distance};
    return (PyObject *)made;
}

static PyObject *dmatch_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    static char *short_form[] = {"_queryIdx", "_trainIdx", "_distance", NULL};
    static char *long_form[] = {"_queryIdx", "_trainIdx", "_imgIdx", "_distance", NULL};
    const Py_ssize_t count = PyTuple_Size(args) + (keywords ? PyDict_Size(keywords) : 0);
    int query = -1, train = -1, image = -1;
    float distance = FLT_MAX;
    if (count == 3 && !PyArg_ParseTupleAndKeywords(args, keywords, "iif:DMatch", short_form, &query,
                                                   &train, &distance))
        return NULL;
    if (count != 0 && count != 3 &&
        !PyArg_ParseTupleAndKeywords(args, keywords, "iiif:DMatch", long_form, &query, &train,
                                     &image, &distance))
        return NULL;
    return dmatch_create(type, query, train, image, distance);
}

static PyObject *dmatch_reduce(dmatch *self, PyObject *Py_UNUSED(nothing))
{
    return Py_BuildValue("O(iiif)", Py_TYPE((PyObject *)self), self->query, self->train,
                         self->image, self->distance);
}

static PyObject *dmatch_repr(dmatch *self)
{
    PyObject *fields = Py_BuildValue("iiif", self->query, self->train, self->image, self->distance);
    PyObject *text = fields ? PyUnicode_FromFormat("DMatch%R", fields) : NULL;
    Py_XDECREF(fields);
    return text;
}

// Borrowed, or NULL having raised.
static PyTypeObject *dmatch_type(void)
{
    static PyMemberDef members[] = {
        {"queryIdx", T_INT, offsetof(dmatch, query)},
        {"trainIdx", T_INT, offsetof(dmatch, train)},
        {"imgIdx", T_INT, offsetof(dmatch, image)},
        {"distance", T_FLOAT, offsetof(dmatch, distance)},
        {0},
    };
    static PyMethodDef methods[] = {{"__reduce__", (PyCFunction)dmatch_reduce, METH_NOARGS}, {0}};
    static PyType_Slot slots[] = {
        {Py_tp_doc,
         "DMatch(), DMatch(queryIdx, trainIdx, distance), or with imgIdx before that.\n\n"
         "cv2's functions take only its own class of this name."},
        {Py_tp_new, dmatch_new},
        {Py_tp_repr, dmatch_repr},
        {Py_tp_members, members},
        {Py_tp_methods, methods},
        {0},
    };
    static PyType_Spec spec = {"foveal.cv.DMatch", sizeof(dmatch), 0, Py_TPFLAGS_IMMUTABLETYPE,
                               slots};
    static PyObject *type;
    if (!type)
        type = PyType_FromSpec(&spec);
    return (PyTypeObject *)type;
}

#endif
