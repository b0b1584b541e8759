// foveal.preprocess.
#include "ndarray.h"
#include "planes.h"

#include <stdio.h>

static const choice fits[] = {
    {"stretch", FOV_FIT_STRETCH},
    {"center_crop", FOV_FIT_CENTER_CROP},
    {"letterbox", FOV_FIT_LETTERBOX},
    {0},
};

static const choice interpolation_names[] = {
    {"linear", FOV_INTER_LINEAR},
    {"area", FOV_INTER_AREA},
    {"cubic", FOV_INTER_CUBIC},
    {"lanczos4", FOV_INTER_LANCZOS4},
    {"nearest", FOV_INTER_NEAREST},
    {"nearest_exact", FOV_INTER_NEAREST_EXACT},
    {0},
};

// A call has room for only a few operands, so those of a list after the first are kept here.
typedef struct listed_image {
    operand pixels;
    char name[32];
} listed_image;

typedef struct request {
    fov_preprocess_params params;
    planes_shape shape;
    listed_image *listed;
    fov_image *views;
    int view_count;
    fov_crop *crops;
} request;

static bool read_view(py_call *call, request *r, PyObject *given, bool is_listed)
{
    listed_image *own = &r->listed[r->view_count];
    snprintf(own->name, sizeof own->name, is_listed ? "images[%d]" : "images", r->view_count);
    const operand *read = &own->pixels;
    if (r->view_count == 0)
        read = to_input(call, own->name, given);
    else
        to_kept_input(call, own->name, given, &own->pixels);
    r->views[r->view_count++] = read->image;
    if (!call->failed && read->image.batch > INT32_MAX - r->shape.count)
        fail(call, PyExc_ValueError, "images: are 2^31 or more");
    r->shape.count += call->failed ? 0 : read->image.batch;
    return !call->failed;
}

static bool read_images(py_call *call, request *r, PyObject *images)
{
    const bool is_listed = PyList_Check(images) || PyTuple_Check(images);
    PyObject *all = is_listed ? PySequence_Tuple(images) : PyTuple_Pack(1, images);
    if (!all)
        return false;
    const Py_ssize_t count = PyTuple_Size(all);
    r->listed = PyMem_Calloc((size_t)count, sizeof *r->listed);
    r->views = PyMem_Calloc((size_t)count, sizeof *r->views);
    if (!r->listed || !r->views)
        fail(call, PyExc_MemoryError, "images: out of memory for their list");
    else if (count == 0)
        fail(call, PyExc_ValueError, "images: is empty");
    else
        while (r->view_count < count &&
               read_view(call, r, PyTuple_GetItem(all, r->view_count), is_listed)) {
        }
    Py_DECREF(all);
    return !call->failed && r->view_count > 0;
}

static bool settle_channels(py_call *call, request *r, int asked)
{
    r->shape.channels = asked ? asked : r->views->channels;
    if (asked < 0 || asked > 4)
        return fail(call, PyExc_ValueError, "channels: is %d, but must be 1 to 4", asked);
    for (int i = 0; i < r->view_count; i++) {
        if (r->views[i].channels > 4)
            return fail(call, PyExc_ValueError, "%s: has %d channels, not 1 to 4; they come last",
                        r->listed[i].name, r->views[i].channels);
        if (!asked && r->views[i].channels != r->shape.channels)
            return fail(call, PyExc_ValueError,
                        "%s: has %d channels, but the first has %d; pass channels=3 to mix them",
                        r->listed[i].name, r->views[i].channels, r->shape.channels);
    }
    return true;
}

static bool read_crop(py_call *call, PyObject *given, int index, fov_crop *crop)
{
    if (given == Py_None)
        return true;
    PyObject *numbers = PySequence_Tuple(given);
    const bool read = numbers && PyArg_ParseTuple(numbers, "iiii", &crop->x, &crop->y, &crop->width,
                                                  &crop->height);
    Py_XDECREF(numbers);
    if (!read)
        return fail(call, PyExc_TypeError,
                    "crops[%d]: must be None or four integers, x, y, width and height, not %.60R",
                    index, given);
    if (crop->width < 1 || crop->height < 1)
        return fail(call, PyExc_ValueError, "crops[%d]: is empty", index);
    return true;
}

static bool read_crops(py_call *call, request *r, PyObject *given)
{
    if (!given)
        return true;
    const Py_ssize_t count = PySequence_Size(given);
    if (count < 0)
        return fail_for_type(call, "crops", given, "a sequence");
    if (count != r->shape.count)
        return fail(call, PyExc_ValueError, "crops: has %zd, but there are %d images", count,
                    r->shape.count);
    r->params.crops = r->crops = PyMem_Calloc((size_t)count, sizeof *r->crops);
    if (!r->crops)
        return fail(call, PyExc_MemoryError, "crops: out of memory for their list");
    for (int i = 0; i < count && !call->failed; i++) {
        PyObject *item = PySequence_GetItem(given, i);
        call->failed = !item || !read_crop(call, item, i, &r->crops[i]);
        Py_XDECREF(item);
    }
    return !call->failed;
}

// One number for all channels, or one for each.
static bool read_numbers(py_call *call, const char *name, PyObject *given, int channels,
                         double *numbers)
{
    const Py_ssize_t count = given ? PySequence_Size(given) : -1;
    PyErr_Clear();
    if (count >= 0 && count != 1 && count != channels)
        return fail(call, PyExc_ValueError, "%s: has %zd numbers, but there are %d channels", name,
                    count, channels);
    for (int c = 0; given && c < channels && !call->failed; c++) {
        PyObject *item = count < 0 ? Py_NewRef(given) : PySequence_GetItem(given, c % count);
        call->failed = !item;
        numbers[c] = item ? to_double(call, name, item) : 0;
        Py_XDECREF(item);
    }
    return !call->failed;
}

// The library would take a 0 for its default.
static bool check_not_zero(py_call *call, const char *name, const double *numbers, int count)
{
    for (int i = 0; i < count; i++)
        if (numbers[i] == 0)
            return fail(call, PyExc_ValueError, "%s: cannot be 0", name);
    return true;
}

// (planes, scales, offsets). Takes over the reference to the planes.
static PyObject *with_mapping(const request *r, PyObject *planes)
{
    fov_image scales = {
        .width = 2, .height = r->shape.count, .channels = 1, .batch = 1, .depth = FOV_F64};
    fov_image offsets = scales;
    PyObject *scale_array = planes ? ndarray_create(&scales, 2) : NULL;
    PyObject *offset_array = scale_array ? ndarray_create(&offsets, 2) : NULL;
    if (offset_array) {
        double *scale = fov_image_pixels(&scales), *offset = fov_image_pixels(&offsets);
        for (int i = 0; i < r->shape.count; i++) {
            const fov_fit_mapping *each = &r->params.mappings[i];
            *scale++ = each->scale_x;
            *scale++ = each->scale_y;
            *offset++ = each->offset_x;
            *offset++ = each->offset_y;
        }
    }
    return Py_BuildValue("NNN", planes, scale_array, offset_array);
}

static PyObject *run(py_call *call, request *r, PyObject *dst, int depth, bool gives_mapping)
{
    const operand *output = output_planes(call, dst, r->shape, depth);
    if (!output)
        return NULL;
    if (gives_mapping) {
        r->params.mappings = PyMem_Calloc((size_t)r->shape.count, sizeof *r->params.mappings);
        if (!r->params.mappings)
            return PyErr_NoMemory();
    }
    RUN(call, fov_preprocess(call->queue, r->views, r->view_count, &output->image, &r->params));
    PyObject *planes = planes_result(output, dst, r->shape);
    return gives_mapping ? with_mapping(r, planes) : planes;
}

static PyObject *read_and_run(py_call *call, request *r)
{
    fov_preprocess_params *params = &r->params;
    PyObject *images = arg_required(call, "images");
    r->shape.size = arg_size(call, "size");
    params->fit = arg_choice(call, "fit", fits);
    params->interpolation = arg_choice(call, "interpolation", interpolation_names);
    PyObject *crops = arg_optional(call, "crops");
    params->shorter_side = arg_int_or(call, "shorter_side", 0);
    PyObject *padding = arg_optional(call, "padding");
    params->swap_rb = arg_bool(call, "swap_rb", false);
    params->scale = arg_double_or(call, "scale", 1);
    PyObject *mean = arg_optional(call, "mean"), *std = arg_optional(call, "std");
    const int channels = arg_int_or(call, "channels", 0);
    PyObject *dtype = arg_optional(call, "dtype"), *dst = arg_optional(call, "dst");
    const bool gives_mapping = arg_bool(call, "return_mapping", false);
    if (!args_end(call))
        return NULL;

    fov_depth depth = FOV_F32;
    if (dtype && (!depth_of_dtype(dtype, &depth) || (depth != FOV_F32 && depth != FOV_F16)))
        return fail(call, PyExc_TypeError, "dtype: %.60R is not float32 or float16", dtype);
    if (r->shape.size.width < 1 || r->shape.size.height < 1)
        return fail(call, PyExc_ValueError, "size: is empty");
    const bool read = read_images(call, r, images) && settle_channels(call, r, channels) &&
                      read_crops(call, r, crops) &&
                      read_numbers(call, "padding", padding, r->shape.channels, params->padding) &&
                      read_numbers(call, "mean", mean, r->shape.channels, params->mean) &&
                      read_numbers(call, "std", std, r->shape.channels, params->std) &&
                      check_not_zero(call, "std", params->std, std ? r->shape.channels : 0) &&
                      check_not_zero(call, "scale", &params->scale, 1);
    return read ? run(call, r, dst, dtype ? (int)depth : NO_DEPTH, gives_mapping) : NULL;
}

BINDING(preprocess,
        "images, size, fit='stretch', interpolation='linear', crops=None, shorter_side=None, "
        "padding=0.0, swap_rb=False, scale=1.0, mean=0.0, std=1.0, channels=None, dtype=None, "
        "dst=None, return_mapping=False",
        "Images of any sizes as a network's input, (N, C, H, W), in one pass.\n\n"
        "Each is cut to its crop, (x, y, width, height), and brought to size, (width, height), by\n"
        "'stretch', 'center_crop' or 'letterbox'. The result is (pixel * scale - mean) / std in\n"
        "float32, or rounded to float16. channels=3 repeats grey and leaves alpha out.\n"
        "return_mapping adds scales and offsets, each (N, 2): an image's point (x, y) lands at\n"
        "point * scales[i] + offsets[i].")
{
    request r = {{sizeof r.params}, {.is_batch = true}};
    PyObject *made = read_and_run(call, &r);
    for (int i = 1; i < r.view_count; i++)
        if (!close_operand(&r.listed[i].pixels, made != NULL))
            Py_CLEAR(made);
    PyMem_Free(r.params.mappings);
    PyMem_Free(r.crops);
    PyMem_Free(r.views);
    PyMem_Free(r.listed);
    return made;
}
