// Arrays of other libraries, which arrive by DLPack.
#ifndef FOV_PYTHON_FOREIGN_H
#define FOV_PYTHON_FOREIGN_H

#include "dlpack.h"
#include "layout.h"
#include "streams.h"

// What foveal._interop knows of a type of array. Lives as long as the process.
typedef struct array_library array_library;

typedef struct foreign_array {
    const array_library *library;  // NULL unless we can make its arrays and find its stream.
    dl_device place;
    // Set only for a CUDA array.
    fov_device *device;
    shared_stream *stream;
    PyObject *keeper;  // Owned. Keeps the memory valid. NULL for an array that is not foreign.
} foreign_array;

bool foreign_set_up(void);

// Whether the object is a DLPack capsule or has __dlpack__. NumPy's arrays do not count.
bool is_foreign(PyObject *object);

// Raises and gives false on failure. The name is for messages. sibling is NULL, or an array that
// the same call imported, which may spare asking for the stream.
bool foreign_import(PyObject *object, const char *name, const foreign_array *sibling,
                    foreign_array *array, array_layout *layout);

// A new uninitialised array of the image's shape and depth, of the same library and device as one
// that was imported.
PyObject *foreign_create(const foreign_array *like, const fov_image *image, int axes);

// The stream with this handle, if it is a default one or a library's current one. Else NULL, with
// or without an exception.
shared_stream *foreign_stream(fov_device *device, int device_index, void *handle);

#endif
