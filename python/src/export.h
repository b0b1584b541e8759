// Images as DLPack tensors, for other libraries' from_dlpack.
#ifndef FOV_PYTHON_EXPORT_H
#define FOV_PYTHON_EXPORT_H

#include "image.h"

PyObject *image_dlpack(image_object *self, PyObject *args, PyObject *keywords);
PyObject *image_dlpack_device(image_object *self, PyObject *none);

#endif
