// The part of NumPy's ABI that we use. It is the same in NumPy 1 and 2, and spelling it out means
// that building needs no NumPy.
#ifndef FOV_PYTHON_NUMPY_ABI_H
#define FOV_PYTHON_NUMPY_ABI_H

#include "base.h"

enum {
    NUMPY_NEWEST_ABI = 2,
    NUMPY_WRITEABLE = 0x400,

    // Places in the table that the capsule _ARRAY_API holds.
    NUMPY_ABI_VERSION = 0,
    NUMPY_ARRAY_TYPE = 2,
    NUMPY_NEW_FROM_DESCR = 94,
    NUMPY_SET_HANDLER = 304,
};

typedef unsigned numpy_abi_version(void);
// Takes over the reference to the dtype.
typedef PyObject *numpy_new_from_descr(PyTypeObject *type, PyObject *dtype, int axes,
                                       const Py_ssize_t *shape, const Py_ssize_t *strides,
                                       void *data, int flags, PyObject *parent);
// Gives the handler that was set before.
typedef PyObject *numpy_set_handler(PyObject *handler);

typedef struct numpy_array {
    PyObject_HEAD
    char *data;
    int axes;
    Py_ssize_t *shape, *strides;
    PyObject *base, *dtype;
    int flags;
} numpy_array;

// An allocator. Each array remembers the one that made it.
typedef struct numpy_handler {
    char name[127];
    uint8_t version;
    void *context;
    void *(*allocate)(void *context, size_t bytes);
    void *(*allocate_zeros)(void *context, size_t count, size_t size);
    void *(*resize)(void *context, void *memory, size_t bytes);
    void (*free)(void *context, void *memory, size_t bytes);
} numpy_handler;

#endif
