// The steps of foveal.Detector, which keeps each detector to one thread at a time.
#include "binding.h"
#include "queues.h"

#include <foveal/cascade_xml.h>

#include <math.h>

#define MODEL_CAPSULE "foveal.cascade"
#define DETECTOR_CAPSULE "foveal.detector"

static void release_model(PyObject *capsule)
{
    fov_cascade *model = PyCapsule_GetPointer(capsule, MODEL_CAPSULE);
    fov_cascade_release(&model);
}

static void destroy_detector(PyObject *capsule)
{
    fov_detector *detector = PyCapsule_GetPointer(capsule, DETECTOR_CAPSULE);
    fov_detector_destroy(&detector);
}

BINDING(cascade_load, "path", "A model, its threshold, and its object's width and height.")
{
    PyObject *given = arg_optional(call, "path");
    char *path = NULL;
    if (!args_end(call) || (given && PyBytes_AsStringAndSize(given, &path, NULL) < 0))
        return NULL;
    fov_cascade *model;
    RUN(call, path ? fov_cascade_load_any(path, &model) : fov_cascade_people(&model));
    PyObject *capsule = PyCapsule_New(model, MODEL_CAPSULE, release_model);
    if (!capsule) {
        fov_cascade_release(&model);
        return NULL;
    }
    const fov_cascade_info *info = fov_cascade_describe(model);
    return Py_BuildValue("Nd(dd)", capsule, (double)info->threshold, (double)info->object_width,
                         (double)info->object_height);
}

BINDING(detector_create, "model, device", "A new detector.")
{
    fov_cascade *model = arg_capsule(call, "model", MODEL_CAPSULE);
    fov_device *device = arg_device(call, "device");
    if (!args_end(call) || !queue_for(device, &call->queue))
        return NULL;
    fov_detector *detector;
    RUN(call, fov_detector_create(call->queue, model, &detector));
    PyObject *capsule = PyCapsule_New(detector, DETECTOR_CAPSULE, destroy_detector);
    if (!capsule)
        fov_detector_destroy(&detector);
    return capsule;
}

// The library would take 0 for the default.
static double arg_height(py_call *call, const char *name)
{
    PyObject *given = arg_optional(call, name);
    const double height = given ? to_double(call, name, given) : 0;
    if (given && !call->failed && height == 0)
        fail(call, PyExc_ValueError, "%s: is 0, but must be positive or None", name);
    return height;
}

BINDING(detector_run,
        "detector, image, threshold, min_height, max_height, roi, order, keep_overlaps, "
        "whole_windows",
        "The fov_detection structs, and the batch's length, which is 0 for a lone image.")
{
    static const char *const renamed[] = {"images", "image", NULL};
    call->renamed = renamed;

    fov_detect_params params = {.size = sizeof params, .has_threshold = true};
    fov_detector *detector = arg_capsule(call, "detector", DETECTOR_CAPSULE);
    const operand *image = arg_input(call, "image");
    params.threshold = arg_double_or(call, "threshold", NAN);
    params.min_height = arg_height(call, "min_height");
    params.max_height = arg_height(call, "max_height");
    PyObject *mask = arg_optional(call, "roi");
    const operand *roi = to_input(call, "roi", mask);
    params.order = arg_order(call, "order");
    params.keep_overlaps = arg_bool(call, "keep_overlaps", false);
    params.whole_windows = arg_bool(call, "whole_windows", false);
    if (!args_end(call))
        return NULL;
    if (image->axes == 1)
        return fail(call, PyExc_ValueError, "image: has 1 axis, but must have 2, 3 or 4");

    params.roi = mask ? &roi->image : NULL;
    const fov_detections *found;
    RUN(call, fov_detect(detector, &image->image, &params, &found));
    PyObject *items = PyBytes_FromStringAndSize((const char *)found->items,
                                                found->count * (Py_ssize_t)sizeof *found->items);
    return items ? Py_BuildValue("Ni", items, image->axes == 4 ? image->image.batch : 0) : NULL;
}
