// foveal.cv.DMatch. Objects of a Python class would take longer to make than the search takes.
#include "binding.h"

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

BINDING(match_class, "", "The class of a match, for foveal.cv.")
{
    return args_end(call) ? Py_XNewRef((PyObject *)dmatch_type()) : NULL;
}

// Lists of matches end to end, as Python's bytes.
typedef struct match_arrays {
    const int32_t *starts, *indices, *set_starts;
    const float *distances;
    Py_ssize_t sets;
} match_arrays;

static const void *arg_words(py_call *call, const char *name, Py_ssize_t *count)
{
    PyObject *given = arg_required(call, name);
    if (given && !PyBytes_Check(given))
        fail_for_type(call, name, given, "bytes");
    *count = call->failed ? 0 : PyBytes_Size(given) / (Py_ssize_t)sizeof(int32_t);
    return call->failed ? NULL : PyBytes_AsString(given);
}

// The last set that starts at or before the index, which skips sets without rows.
static int set_of(const match_arrays *arrays, int32_t index)
{
    Py_ssize_t low = 0, high = arrays->sets;
    while (high - low > 1) {
        const Py_ssize_t middle = (low + high) / 2;
        *(arrays->set_starts[middle] <= index ? &low : &high) = middle;
    }
    return (int)low;
}

static PyObject *objects_of_query(const match_arrays *arrays, PyTypeObject *type, int query)
{
    const int32_t first = arrays->starts[query];
    int32_t count = arrays->starts[query + 1] - first;
    while (count > 0 && arrays->indices[first + count - 1] < 0)
        count--;
    PyObject *list = PyTuple_New(count);
    for (int32_t n = 0; list && n < count; n++) {
        const int32_t index = arrays->indices[first + n], set = set_of(arrays, index);
        PyObject *match = dmatch_create(type, query, index - arrays->set_starts[set], set,
                                        arrays->distances[first + n]);
        if (!match || PyTuple_SetItem(list, n, match) < 0)
            Py_CLEAR(list);
    }
    return list;
}

BINDING(match_objects, "starts, indices, distances, set_starts",
        "A tuple of matches for each query, without those of index -1, from the arrays' bytes.")
{
    match_arrays arrays;
    Py_ssize_t starts, indices, distances;
    arrays.starts = arg_words(call, "starts", &starts);
    arrays.indices = arg_words(call, "indices", &indices);
    arrays.distances = arg_words(call, "distances", &distances);
    arrays.set_starts = arg_words(call, "set_starts", &arrays.sets);
    PyTypeObject *type = args_end(call) ? dmatch_type() : NULL;
    if (!type)
        return NULL;
    bool fit = starts > 0 && starts <= INT32_MAX && arrays.sets > 0 && distances == indices;
    for (Py_ssize_t i = 0; fit && i < starts; i++)
        fit = arrays.starts[i] >= (i ? arrays.starts[i - 1] : 0) && arrays.starts[i] <= indices;
    if (!fit)
        return fail(call, PyExc_ValueError, "starts: do not fit the other arrays");

    PyObject *lists = PyTuple_New(starts - 1);
    for (int query = 0; lists && query < starts - 1; query++) {
        PyObject *list = objects_of_query(&arrays, type, query);
        if (!list || PyTuple_SetItem(lists, query, list) < 0)
            Py_CLEAR(lists);
    }
    return lists;
}
