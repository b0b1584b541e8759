// The small matrices that warps take. They stay on the host, wherever the pixels are.
#include "matrix.h"
#include "ndarray.h"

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
    double centre[2] = {0}, matrix[6];
    arg_matrix(call, "center", 1, 2, centre);
    const double angle = arg_double(call, "angle");
    const double scale = arg_double(call, "scale");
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
