// Making and inverting the warps' matrices.
#include "ops/warp/warp.h"

#include <float.h>
#include <string.h>

fov_status fov_rotation_matrix(double x, double y, double degrees, double scale, double matrix[6])
{
    if (!matrix)
        return FAIL(FOV_ERR_ARGUMENT, "matrix: is NULL");
    const double angle = degrees * (M_PI / 180), c = cos(angle) * scale, s = sin(angle) * scale;
    const double made[] = {c, s, (1 - c) * x - s * y, -s, c, s * x + (1 - c) * y};
    memcpy(matrix, made, sizeof made);
    return FOV_OK;
}

fov_status fov_invert_affine(const double matrix[6], double inverse[6])
{
    if (!matrix || !inverse)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", matrix ? "inverse" : "matrix");
    const double *m = matrix, determinant = m[0] * m[4] - m[1] * m[3];
    const double k = determinant != 0 ? 1 / determinant : 0;
    const double a = m[4] * k, b = -m[1] * k, c = -m[3] * k, d = m[0] * k;
    const double made[] = {a, b, -a * m[2] - b * m[5], c, d, -c * m[2] - d * m[5]};
    memcpy(inverse, made, sizeof made);
    return FOV_OK;
}

static double cofactor(const double m[9], int row, int column)
{
    const double *next = m + (row + 1) % 3 * 3, *last = m + (row + 2) % 3 * 3;
    const int left = (column + 1) % 3, right = (column + 2) % 3;
    return next[left] * last[right] - next[right] * last[left];
}

void fov_invert_3x3(const double matrix[9], double inverse[9])
{
    double determinant = 0;
    for (int column = 0; column < 3; column++)
        determinant += matrix[column] * cofactor(matrix, 0, column);
    for (int i = 0; i < 9; i++)
        inverse[i] = determinant != 0 ? cofactor(matrix, i % 3, i / 3) * (1 / determinant) : 0;
}

// Twice the signed area of the triangle of three of the points, or 0 if that is only rounding.
static double area_of(const double *points, int a, int b, int c)
{
    const double *p = points + 2 * a, *q = points + 2 * b, *r = points + 2 * c;
    const double left = (q[0] - p[0]) * (r[1] - p[1]), right = (r[0] - p[0]) * (q[1] - p[1]);
    return fabs(left - right) > 4 * DBL_EPSILON * fabs(left) ? left - right : 0;
}

static fov_status check_points(const double *points, const char *name, int count, bool must_span)
{
    if (!points)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", name);
    for (int i = 0; i < 2 * count; i++)
        if (!isfinite(points[i]))
            return FAIL(FOV_ERR_ARGUMENT, "%s: point %d is not finite", name, i / 2);
    for (int i = 0; must_span && i < count; i++)
        if (area_of(points, i, (i + 1) % count, (i + 2) % count) == 0)
            return FAIL(FOV_ERR_ARGUMENT, "%s: three of its points are on a line", name);
    return FOV_OK;
}

// The matrix that takes each of three points to weights[i] times another, in homogeneous terms.
// Any point is a blend of the three, by the areas that it makes with the two others.
static void map_triangle(const double *from, const double *to, const double weights[3],
                         double matrix[9])
{
    memset(matrix, 0, 9 * sizeof *matrix);
    for (int i = 0; i < 3; i++) {
        const double *q = from + (i + 1) % 3 * 2, *r = from + (i + 2) % 3 * 2;
        const double area[] = {q[1] - r[1], r[0] - q[0], q[0] * r[1] - r[0] * q[1]};
        const double target[] = {to[2 * i], to[2 * i + 1], 1};
        for (int k = 0; k < 9; k++)
            matrix[k] += weights[i] * target[k / 3] * area[k % 3];
    }
}

fov_status fov_affine_from_points(const double from[6], const double to[6], double matrix[6])
{
    TRY(check_points(from, "from", 3, true));
    TRY(check_points(to, "to", 3, false));
    if (!matrix)
        return FAIL(FOV_ERR_ARGUMENT, "matrix: is NULL");
    double whole[9];
    map_triangle(from, to, (const double[]){1, 1, 1}, whole);
    const double area = area_of(from, 0, 1, 2);
    for (int i = 0; i < 6; i++)
        matrix[i] = whole[i] / area;
    return FOV_OK;
}

fov_status fov_perspective_from_points(const double from[8], const double to[8], double matrix[9])
{
    TRY(check_points(from, "from", 4, true));
    TRY(check_points(to, "to", 4, true));
    if (!matrix)
        return FAIL(FOV_ERR_ARGUMENT, "matrix: is NULL");

    // These weights take the fourth point's blend of the first three to that of its image.
    double weights[3], whole[9], largest = 0;
    for (int i = 0; i < 3; i++)
        weights[i] =
            area_of(to, 3, (i + 1) % 3, (i + 2) % 3) / area_of(from, 3, (i + 1) % 3, (i + 2) % 3);
    map_triangle(from, to, weights, whole);
    for (int i = 0; i < 9; i++)
        largest = fmax(largest, fabs(whole[i]));
    const double unit = fabs(whole[8]) > 16 * DBL_EPSILON * largest ? whole[8] : largest;
    for (int i = 0; i < 9; i++)
        matrix[i] = whole[i] / unit;
    return FOV_OK;
}
