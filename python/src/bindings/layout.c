// Operations that move pixels and change none.
#include "binding.h"
#include "errors.h"

#include <string.h>

static const choice rotations[] = {
    {"ROTATE_90_CLOCKWISE", FOV_ROTATE_90_CLOCKWISE, .cv_constant = 0},
    {"ROTATE_180", FOV_ROTATE_180, .cv_constant = 1},
    {"ROTATE_90_COUNTERCLOCKWISE", FOV_ROTATE_90_COUNTERCLOCKWISE, .cv_constant = 2},
    {0},
};

// An output with src's channels and depth.
static bool output_of_size(py_call *call, operand *dst, const operand *src, int64_t width,
                           int64_t height)
{
    if (width > INT32_MAX || height > INT32_MAX)
        return fail(call, PyExc_ValueError, "dst: would have an axis of 2^31 or more");
    return output_sized(call, dst, (size_2d){(int)width, (int)height}, src->image.channels,
                        src->image.depth);
}

BINDING(flip, "src, flipCode, dst=None",
        "src upside down if flipCode is 0, mirrored if it is positive, and both if negative.\n\n"
        "dst may be src.")
{
    const operand *src = arg_input(call, "src");
    const int code = arg_int(call, "flipCode");
    operand *dst = arg_output(call, "dst");
    if (!args_end(call))
        return NULL;
    // cv2 makes a single axis into a row unless that leaves it as it is.
    const bool keeps_axis = src->axes == 1 && (code == 0 || src->image.width == 1);
    if (!(keeps_axis ? output_like(call, dst, src, src->image.depth)
                     : output_of_size(call, dst, src, src->image.width, src->image.height)))
        return NULL;
    const fov_flip_axes axes = code < 0 ? FOV_FLIP_BOTH
                               : code   ? FOV_FLIP_HORIZONTAL
                                        : FOV_FLIP_VERTICAL;
    RUN(call, fov_flip(call->queue, &src->image, axes, &dst->image));
    return result(dst);
}

BINDING(transpose, "src, dst=None", "src with rows for columns. dst may be src if that is square.")
{
    const operand *src = arg_input(call, "src");
    operand *dst = arg_output(call, "dst");
    if (!args_end(call) || !output_of_size(call, dst, src, src->image.height, src->image.width))
        return NULL;
    RUN(call, fov_transpose(call->queue, &src->image, &dst->image));
    return result(dst);
}

BINDING(rotate, "src, rotateCode, dst=None", "src turned by a multiple of 90 degrees.")
{
    const operand *src = arg_input(call, "src");
    const int code = arg_int(call, "rotateCode");
    operand *dst = arg_output(call, "dst");
    if (!args_end(call))
        return NULL;
    const fov_rotation rotation = to_cv_choice(call, "rotateCode", code, rotations);
    const int width = src->image.width, height = src->image.height;
    const bool upright = rotation == FOV_ROTATE_180;
    if (call->failed ||
        !output_of_size(call, dst, src, upright ? width : height, upright ? height : width))
        return NULL;
    RUN(call, fov_rotate(call->queue, &src->image, rotation, &dst->image));
    return result(dst);
}

BINDING(repeat, "src, ny, nx, dst=None", "ny rows of nx copies of src.")
{
    const operand *src = arg_input(call, "src");
    const int64_t down = arg_at_least(call, "ny", 1);
    const int64_t across = arg_at_least(call, "nx", 1);
    operand *dst = arg_output(call, "dst");
    if (!args_end(call) ||
        !output_of_size(call, dst, src, src->image.width * across, src->image.height * down))
        return NULL;
    RUN(call, fov_repeat(call->queue, &src->image, &dst->image));
    return result(dst);
}

BINDING(copyMakeBorder, "src, top, bottom, left, right, borderType, dst=None, value=None",
        "src with a border of so many pixels on each side. value is BORDER_CONSTANT's.")
{
    static const char *const renamed[] = {"border", "borderType", NULL};
    fov_copy_make_border_params params = {.size = sizeof params};
    const operand *src = arg_input(call, "src");
    const int top = arg_at_least(call, "top", 0);
    const int64_t bottom = arg_at_least(call, "bottom", 0);
    const int left = arg_at_least(call, "left", 0);
    const int64_t right = arg_at_least(call, "right", 0);
    const int border = arg_int(call, "borderType");
    operand *dst = arg_output(call, "dst");
    arg_border_value(call, "value", params.border_value);
    if (!args_end(call))
        return NULL;
    params.border = to_border(call, "borderType", border);
    if (call->failed || !output_of_size(call, dst, src, right + left + src->image.width,
                                        bottom + top + src->image.height))
        return NULL;
    call->renamed = renamed;
    RUN(call, fov_copy_make_border(call->queue, &src->image, left, top, &dst->image, &params));
    return result(dst);
}

// A tuple of what the argument holds, or NULL having raised.
static PyObject *to_images(py_call *call, PyObject *given)
{
    PyObject *images = PySequence_Tuple(given);
    if (!images)
        return fail_for_type(call, "mv", given, "a sequence of images");
    const Py_ssize_t count = PyTuple_Size(images);
    if (count >= 1 && count <= FOV_MAX_CHANNELS)
        return images;
    Py_DECREF(images);
    return fail(call, PyExc_ValueError, "mv: has %zd images, not 1 to %d", count, FOV_MAX_CHANNELS);
}

static const char *const part_names[] = {"parts", "mv", "src", "m", NULL};

// Planes have no axis of channels, unless they are a batch.
static bool output_plane(py_call *call, operand *plane, const operand *src)
{
    const fov_image *image = &src->image;
    return src->axes == 1
               ? output_like(call, plane, src, image->depth)
               : output_sized(call, plane, (size_2d){image->width, image->height}, 1, image->depth);
}

// `given` may be NULL. Fills the tuple `planes`.
static bool split_into(py_call *call, const operand *src, PyObject *given, PyObject *planes,
                       fov_image *parts)
{
    const int count = src->image.channels;
    if (given && PyTuple_Size(given) != count)
        return fail(call, PyExc_ValueError, "mv: has %zd images, but m has %d channels",
                    PyTuple_Size(given), count);
    for (int i = 0; i < count; i++) {
        PyObject *item = given ? PyTuple_GetItem(given, i) : Py_None;
        operand *plane = to_output(call, "mv", item == Py_None ? NULL : item);
        if (call->failed || !output_plane(call, plane, src))
            return false;
        parts[i] = plane->image;
        PyTuple_SetItem(planes, i, result(plane));
    }
    call->renamed = part_names;
    fov_status status;
    WITHOUT_GIL(status, fov_split(call->queue, &src->image, parts, count));
    return status == FOV_OK || fail_with_status(call, status);
}

BINDING(split, "m, mv=None", "A tuple with an image for each channel of m.")
{
    const operand *src = arg_input(call, "m");
    PyObject *given = arg_optional(call, "mv");
    if (!args_end(call) || (given && !(given = to_images(call, given))))
        return NULL;
    fov_image *parts = PyMem_New(fov_image, src->image.channels);
    PyObject *planes = parts ? PyTuple_New(src->image.channels) : PyErr_NoMemory();
    if (planes && !split_into(call, src, given, planes, parts))
        Py_CLEAR(planes);
    PyMem_Free(parts);
    Py_XDECREF(given);
    return planes;
}

static PyObject *merge_from(py_call *call, PyObject *images, PyObject *given_dst, fov_image *parts)
{
    const int count = (int)PyTuple_Size(images);
    int channels = 0;
    for (int i = 0; i < count; i++) {
        parts[i] = to_input(call, "mv", PyTuple_GetItem(images, i))->image;
        if (call->failed)
            return NULL;
        channels += parts[i].channels;
    }
    if (channels > FOV_MAX_CHANNELS)
        return fail(call, PyExc_ValueError, "mv: has %d channels in all, not 1 to %d", channels,
                    FOV_MAX_CHANNELS);
    operand *dst = to_output(call, "dst", given_dst);
    const size_2d size = {parts->width, parts->height};
    if (call->failed || !(count == 1 && call->first_input->axes == 1
                              ? output_like(call, dst, call->first_input, parts->depth)
                              : output_sized(call, dst, size, channels, parts->depth)))
        return NULL;
    call->renamed = part_names;
    RUN(call, fov_merge(call->queue, parts, count, &dst->image));
    return result(dst);
}

BINDING(merge, "mv, dst=None", "One image with the channels of all those in mv, in order.")
{
    PyObject *given = arg_required(call, "mv");
    PyObject *given_dst = arg_optional(call, "dst");
    PyObject *images = args_end(call) ? to_images(call, given) : NULL;
    if (!images)
        return NULL;
    fov_image *parts = PyMem_New(fov_image, PyTuple_Size(images));
    PyObject *merged = parts ? merge_from(call, images, given_dst, parts) : PyErr_NoMemory();
    PyMem_Free(parts);
    Py_DECREF(images);
    return merged;
}
