// foveal.Image: a view of pixels on a device.
#ifndef FOV_PYTHON_IMAGE_H
#define FOV_PYTHON_IMAGE_H

#include "base.h"

typedef struct image_object {
    PyObject_HEAD
    fov_image image;  // Holds a reference to its buffer.
    int axes;         // Of its shape.
} image_object;

bool image_set_up(PyObject *module);

// NULL if the object is no Image.
const image_object *as_image(PyObject *object);

// A new uninitialised Image of the image's shape and depth. Points the image at its pixels.
PyObject *image_create(fov_device *device, fov_image *image, int axes);

#endif
