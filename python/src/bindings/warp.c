// Operations that sample an image at mapped positions.
#include "bindings/resize.h"
#include "matrix.h"

// cv2's constants.
enum {
    WARP_FILL_OUTLIERS = 8,  // Which borderMode decides.
    WARP_INVERSE_MAP = 16,
    WARP_RELATIVE_MAP = 32,
    CV_32FC1 = 5,
    CV_16SC2 = 35,
    CV_32FC2 = 37,
};

static fov_interpolation to_interpolation(py_call *call, const char *name, int flags, int options)
{
    const int constant = flags < 0 ? flags : flags & ~(options | WARP_FILL_OUTLIERS);
    const fov_interpolation interpolation = to_cv_choice(call, name, constant, interpolations);
    if (interpolation == FOV_INTER_NEAREST_EXACT)
        fail(call, PyExc_ValueError, "%s: INTER_NEAREST_EXACT is only for resize", name);
    return interpolation;
}

// The last three arguments.
static bool read_border(py_call *call, fov_border *border, double values[FOV_BORDER_VALUE_COUNT])
{
    *border = arg_border(call, "borderMode");
    arg_border_value(call, "borderValue", values);
    arg_hint(call);
    return args_end(call);
}

// A new dst is 0 wherever a transparent border keeps it.
static PyObject *provide_dst(py_call *call, operand *dst, const operand *src, size_2d size,
                             fov_border border)
{
    if (!output_sized(call, dst, size, src->image.channels, src->image.depth))
        return NULL;
    if (border == FOV_BORDER_TRANSPARENT && dst->is_new)
        RUN(call, fov_assign(call->queue, FOV_SCALAR(0), &dst->image, NULL));
    return dst->object;
}

typedef struct maps {
    const fov_image *first, *second;
} maps;

// As cv2, takes an empty array for None, and the fixed-point maps in either order.
static maps arg_maps(py_call *call)
{
    const fov_image *map1 = &arg_input(call, "map1")->image;
    PyObject *given = arg_required(call, "map2");
    if (!given || given == Py_None || PyObject_Length(given) == 0)
        return (maps){map1, NULL};
    PyErr_Clear();
    const fov_image *map2 = &to_input(call, "map2", given)->image;
    const bool swaps = map2->depth == FOV_S16 && map2->channels == 2 && map1->channels == 1;
    return swaps ? (maps){map2, map1} : (maps){map1, map2};
}

BINDING(
    remap, "src, map1, map2, interpolation, dst=None, borderMode=0, borderValue=0, hint=0",
    "src sampled at the positions in the maps, which give the result its size.\n\n"
    "They are float32 x and y, one float32 map of (x, y), or convertMaps' fixed-point pair.\n"
    "With WARP_RELATIVE_MAP in interpolation they hold displacements. One map may serve a batch.")
{
    fov_remap_params params = {.size = sizeof params};
    const operand *src = arg_input(call, "src");
    const maps given = arg_maps(call);
    const int flags = arg_int(call, "interpolation");
    params.interpolation = to_interpolation(call, "interpolation", flags, WARP_RELATIVE_MAP);
    params.relative = flags & WARP_RELATIVE_MAP;
    operand *dst = arg_output(call, "dst");
    if (!read_border(call, &params.border, params.border_value) ||
        !provide_dst(call, dst, src, (size_2d){given.first->width, given.first->height},
                     params.border))
        return NULL;

    RUN(call, fov_remap(call->queue, &src->image, given.first, given.second, &dst->image, &params));
    return result(dst);
}

BINDING(convertMaps, "map1, map2, dstmap1type, dstmap1=None, dstmap2=None, nninterpolation=False",
        "remap's maps in another form: CV_32FC1, CV_32FC2, or CV_16SC2 with a map of fractions.\n\n"
        "nninterpolation rounds CV_16SC2 to whole pixels. The second result is None if that form\n"
        "has no second map.")
{
    static const choice types[] = {{"CV_16SC2", CV_16SC2, CV_16SC2},
                                   {"CV_32FC1", CV_32FC1, CV_32FC1},
                                   {"CV_32FC2", CV_32FC2, CV_32FC2},
                                   {0}};
    const maps given = arg_maps(call);
    const int asked = arg_int(call, "dstmap1type");
    const int other_kind = given.first->depth == FOV_S16 ? CV_32FC2 : CV_16SC2;
    const int type = asked <= 0 ? other_kind : to_cv_choice(call, "dstmap1type", asked, types);
    operand *first = arg_output(call, "dstmap1"), *second = arg_output(call, "dstmap2");
    const bool is_nearest = arg_bool(call, "nninterpolation", false);
    const bool has_second = type == CV_32FC1 || (type == CV_16SC2 && !is_nearest);
    const size_2d size = {given.first->width, given.first->height};
    if (!args_end(call) ||
        !output_sized(call, first, size, type == CV_32FC1 ? 1 : 2,
                      type == CV_16SC2 ? FOV_S16 : FOV_F32) ||
        (has_second && !output_sized(call, second, size, 1, type == CV_16SC2 ? FOV_U16 : FOV_F32)))
        return NULL;

    call->renamed = (const char *const[]){"dst1", "dstmap1", "dst2", "dstmap2", NULL};
    RUN(call, fov_convert_maps(call->queue, given.first, given.second, &first->image,
                               has_second ? &second->image : NULL));
    return PyTuple_Pack(2, first->object, has_second ? second->object : Py_None);
}

typedef fov_status warp_fn(fov_queue *queue, const fov_image *src, const double *matrix,
                           const fov_image *dst, const fov_warp_params *params);

static size_2d arg_result_size(py_call *call, const operand *src)
{
    PyObject *given = arg_required(call, "dsize");
    size_2d size = {src->image.width, src->image.height};
    if (given && given != Py_None && !PyArg_Parse(given, "(ii)", &size.width, &size.height))
        fail(call, PyExc_TypeError, "dsize: must be two integers, width and height, not %.60R",
             given);
    if (!call->failed && is_empty(size))
        fail(call, PyExc_ValueError, "dsize: %dx%d is empty; None means src's size", size.width,
             size.height);
    return size;
}

static PyObject *warp_by_matrix(py_call *call, int rows, warp_fn *warp)
{
    fov_warp_params params = {.size = sizeof params};
    double matrix[9];
    const operand *src = arg_input(call, "src");
    arg_matrix(call, "M", rows, 3, matrix);
    const size_2d size = arg_result_size(call, src);
    operand *dst = arg_output(call, "dst");
    const int flags = arg_int_or(call, "flags", interpolations[0].cv_constant);
    params.interpolation = to_interpolation(call, "flags", flags, WARP_INVERSE_MAP);
    params.inverse = flags & WARP_INVERSE_MAP;
    if (!read_border(call, &params.border, params.border_value) ||
        !provide_dst(call, dst, src, size, params.border))
        return NULL;
    RUN(call, warp(call->queue, &src->image, matrix, &dst->image, &params));
    return result(dst);
}

#define WARP_SIGNATURE "src, M, dsize, dst=None, flags=1, borderMode=0, borderValue=0, hint=0"
#define ABOUT_WARPS                                                                                \
    "\n\ndsize is (width, height), or None for src's. With WARP_INVERSE_MAP in flags, M takes\n"   \
    "dst's positions to src's. M is on the host, wherever src is."

BINDING(warpAffine, WARP_SIGNATURE, "src moved by the 2x3 matrix M." ABOUT_WARPS)
{
    return warp_by_matrix(call, 2, fov_warp_affine);
}

BINDING(warpPerspective, WARP_SIGNATURE, "src moved by the 3x3 matrix M." ABOUT_WARPS)
{
    return warp_by_matrix(call, 3, fov_warp_perspective);
}
