// The small matrices that warps take. They stay on the host, wherever the pixels are.
#include "bindings/geometry.h"
#include "ndarray.h"

#include <string.h>

// Much faster than the sequence protocol, which makes an object of every row and number.
static bool read_array(PyObject *given, int rows, int columns, double *numbers)
{
    array_layout array;
    if (!layout_of_ndarray(given, &array) || array.axes != 2 || array.shape[0] != rows ||
        array.shape[1] != columns || (array.depth != FOV_F32 && array.depth != FOV_F64))
        return false;
    for (int i = 0; i < rows * columns; i++) {
        const char *at =
            array.data + i / columns * array.strides[0] + i % columns * array.strides[1];
        float single = 0;
        memcpy(array.depth == FOV_F32 ? (void *)&single : &numbers[i], at,
               fov_depth_size(array.depth));
        if (array.depth == FOV_F32)
            numbers[i] = single;
    }
    return true;
}

// `lengths` ends with 0. Gives false for anything else than numbers of that shape.
static bool read_nested(PyObject *given, const int *lengths, int spare_axes, double *numbers)
{
    if (!lengths[0]) {
        *numbers = PyFloat_AsDouble(given);
        return *numbers != -1 || !PyErr_Occurred();
    }
    const Py_ssize_t length = PySequence_Size(given);
    const bool is_spare = length == 1 && spare_axes > 0;
    bool is_read = is_spare || length == lengths[0];
    for (Py_ssize_t i = 0; i < length && is_read; i++) {
        PyObject *item = PySequence_GetItem(given, i);
        is_read = item && read_nested(item, lengths + !is_spare, spare_axes - is_spare,
                                      numbers + i * Py_MAX(lengths[1], 1));
        Py_XDECREF(item);
    }
    return is_read;
}

PyObject *arg_matrix(py_call *call, const char *name, int rows, int columns, double *numbers)
{
    PyObject *given = arg_required(call, name);
    const int lengths[] = {rows, columns, 0};
    if (!given || read_array(given, rows, columns, numbers) ||
        read_nested(given, lengths + (rows == 1), 2, numbers))
        return given;
    if (rows == 1)
        return fail(call, PyExc_TypeError, "%s: must be %d numbers", name, columns);
    return fail(call, PySequence_Check(given) ? PyExc_ValueError : PyExc_TypeError,
                "%s: must be %dx%d numbers, in a NumPy array or in lists", name, rows, columns);
}

// Fills in the output, which is made unless it was given.
static PyObject *give_matrix(py_call *call, operand *output, fov_status status, double *numbers,
                             int rows, fov_depth depth)
{
    if (status != FOV_OK)
        return fail_with_status(call, status);
    if (!output_sized(call, output, (size_2d){3, rows}, 1, depth))
        return NULL;
    const fov_image made = fov_image_wrap(numbers, 3, rows, 1, FOV_F64, 0);
    status = fov_convert(NULL, &made, 1, 0, &output->image, NULL);
    return status == FOV_OK ? result(output) : fail_with_status(call, status);
}

BINDING(getRotationMatrix2D, "center, angle, scale",
        "The 2x3 matrix that turns anticlockwise by so many degrees, and scales, about center.")
{
    double centre[2] = {0}, angle = 0, scale = 0, matrix[6];
    arg_matrix(call, "center", 1, 2, centre);
    PyObject *given = arg_required(call, "angle");
    if (given)
        angle = to_double(call, "angle", given);
    given = arg_required(call, "scale");
    if (given)
        scale = to_double(call, "scale", given);
    if (!args_end(call))
        return NULL;
    // cv2's points are floats.
    const fov_status status =
        fov_rotation_matrix((float)centre[0], (float)centre[1], angle, scale, matrix);
    return give_matrix(call, add_operand(call, "matrix"), status, matrix, 2, FOV_F64);
}

BINDING(invertAffineTransform, "M, iM=None",
        "The inverse of a 2x3 matrix, or zeros if it has none.")
{
    double matrix[6];
    PyObject *given = arg_matrix(call, "M", 2, 3, matrix);
    operand *inverse = arg_output(call, "iM");
    if (!args_end(call))
        return NULL;
    array_layout array;
    const bool is_single = layout_of_ndarray(given, &array) && array.depth == FOV_F32;
    call->renamed = (const char *const[]){"dst", "iM", NULL};
    return give_matrix(call, inverse, fov_invert_affine(matrix, matrix), matrix, 2,
                       is_single ? FOV_F32 : FOV_F64);
}

static const char *const point_names[] = {"from", "src", "to", "dst", NULL};

BINDING(getAffineTransform, "src, dst", "The 2x3 matrix that takes three points to three others.")
{
    double from[6], to[6], matrix[6];
    arg_matrix(call, "src", 3, 2, from);
    arg_matrix(call, "dst", 3, 2, to);
    if (!args_end(call))
        return NULL;
    call->renamed = point_names;
    return give_matrix(call, add_operand(call, "matrix"), fov_affine_from_points(from, to, matrix),
                       matrix, 2, FOV_F64);
}

BINDING(getPerspectiveTransform, "src, dst, solveMethod=0",
        "The 3x3 matrix that takes four points to four others. There is one solution, so\n"
        "solveMethod changes nothing.")
{
    static const choice methods[] = {{"DECOMP_LU", .cv_constant = 0},
                                     {"DECOMP_SVD", .cv_constant = 1},
                                     {"DECOMP_QR", .cv_constant = 4},
                                     {0}};
    double from[8], to[8], matrix[9];
    arg_matrix(call, "src", 4, 2, from);
    arg_matrix(call, "dst", 4, 2, to);
    arg_cv_choice(call, "solveMethod", methods);
    if (!args_end(call))
        return NULL;
    call->renamed = point_names;
    return give_matrix(call, add_operand(call, "matrix"),
                       fov_perspective_from_points(from, to, matrix), matrix, 3, FOV_F64);
}
