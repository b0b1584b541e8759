// Filters, and the functions that make their windows.
#include "binding.h"
#include "matrix.h"

static const char *const cv_names[] = {"size",    "ksize",          "border", "borderType",
                                       "element", "kernel",         "order",  "dx, dy",
                                       "sigma",   "sigmaX, sigmaY", NULL};

// What every filter takes, and the options that point into it.
typedef struct filtering {
    const operand *src;
    operand *dst;
    int depth;
    int anchor[2];
    fov_filter_params params;
} filtering;

static filtering start(py_call *call, bool has_depth)
{
    call->renamed = cv_names;
    filtering read = {arg_input(call, "src"), .params = {.size = sizeof read.params}};
    read.depth = has_depth ? arg_cv_depth(call, "ddepth") : NO_DEPTH;
    if (read.depth == FOV_S8 || read.depth == FOV_F16)
        fail(call, PyExc_TypeError, "ddepth: a filter cannot give CV_8S or CV_16F");
    return read;
}

static const int *arg_anchor(py_call *call, int anchor[2])
{
    const point_2d point = arg_point(call, "anchor", (point_2d){-1, -1});
    anchor[0] = point.x, anchor[1] = point.y;
    return anchor;
}

// Ends the arguments, and provides dst.
static bool ready(py_call *call, filtering *f)
{
    const fov_image *src = &f->src->image;
    return args_end(call) &&
           output_sized(call, f->dst, (size_2d){src->width, src->height}, src->channels,
                        f->depth == NO_DEPTH ? src->depth : (fov_depth)f->depth);
}

BINDING(GaussianBlur, "src, ksize, sigmaX, dst=None, sigmaY=0.0, borderType=4, hint=0",
        "src blurred by a Gaussian. ksize is odd, or (0, 0) to follow from the sigmas.")
{
    filtering f = start(call, false);
    const size_2d size = arg_size(call, "ksize");
    const double sigma_x = arg_double(call, "sigmaX");
    f.dst = arg_output(call, "dst");
    const double sigma_y = arg_double_or(call, "sigmaY", 0);
    f.params.border = arg_border(call, "borderType");
    arg_hint(call);
    if (!ready(call, &f))
        return NULL;
    RUN(call, fov_gaussian_blur(call->queue, &f.src->image, size.width, size.height, sigma_x,
                                sigma_y, &f.dst->image, &f.params));
    return result(f.dst);
}

static PyObject *box(py_call *call, bool has_options)
{
    filtering f = start(call, has_options);
    const size_2d size = arg_size(call, "ksize");
    f.dst = arg_output(call, "dst");
    f.params.anchor = arg_anchor(call, f.anchor);
    const bool is_mean = !has_options || arg_bool(call, "normalize", true);
    f.params.border = arg_border(call, "borderType");
    if (!ready(call, &f))
        return NULL;
    RUN(call, (is_mean ? fov_box_blur : fov_box_sum)(call->queue, &f.src->image, size.width,
                                                     size.height, &f.dst->image, &f.params));
    return result(f.dst);
}

BINDING(blur, "src, ksize, dst=None, anchor=(-1, -1), borderType=4", "The mean of each window.")
{
    return box(call, false);
}

BINDING(boxFilter, "src, ddepth, ksize, dst=None, anchor=(-1, -1), normalize=True, borderType=4",
        "The mean of each window, or without normalize its sum.")
{
    return box(call, true);
}

static PyObject *correlate(py_call *call, filtering *f, const host_matrix *first,
                           const host_matrix *down)
{
    f->dst = arg_output(call, "dst");
    f->params.anchor = arg_anchor(call, f->anchor);
    const double delta = arg_double_or(call, "delta", 0);
    f->params.border = arg_border(call, "borderType");
    if (!ready(call, f))
        return NULL;
    if (!down) {
        call->renamed = (const char *const[]){"size", "kernel", "border", "borderType", NULL};
        RUN(call, fov_filter_2d(call->queue, &f->src->image, first->numbers, first->columns,
                                first->rows, delta, &f->dst->image, &f->params));
        return result(f->dst);
    }
    if ((first->rows > 1 && first->columns > 1) || (down->rows > 1 && down->columns > 1))
        return fail(call, PyExc_ValueError, "kernelX, kernelY: each must be one row or one column");
    call->renamed = (const char *const[]){"size", "kernelX, kernelY", "border", "borderType", NULL};
    RUN(call, fov_separable_filter(call->queue, &f->src->image, first->numbers,
                                   first->rows * first->columns, down->numbers,
                                   down->rows * down->columns, delta, &f->dst->image, &f->params));
    return result(f->dst);
}

BINDING(sepFilter2D,
        "src, ddepth, kernelX, kernelY, dst=None, anchor=(-1, -1), delta=0.0, borderType=4",
        "src correlated with kernelX across and kernelY down, which are on the host, plus delta.")
{
    filtering f = start(call, true);
    host_matrix across = to_matrix(call, "kernelX", arg_required(call, "kernelX"));
    host_matrix down = to_matrix(call, "kernelY", arg_required(call, "kernelY"));
    PyObject *filtered = correlate(call, &f, &across, &down);
    matrix_release(&across);
    matrix_release(&down);
    return filtered;
}

BINDING(filter2D, "src, ddepth, kernel, dst=None, anchor=(-1, -1), delta=0.0, borderType=4",
        "src correlated with the kernel, which is on the host, plus delta.")
{
    filtering f = start(call, true);
    host_matrix kernel = to_matrix(call, "kernel", arg_required(call, "kernel"));
    PyObject *filtered = correlate(call, &f, &kernel, NULL);
    matrix_release(&kernel);
    return filtered;
}

// A size of 0 means that the call has no ksize, and is Scharr's.
static PyObject *derivative(py_call *call, bool has_orders, int size)
{
    filtering f = start(call, true);
    const int dx = has_orders ? arg_int(call, "dx") : 0, dy = has_orders ? arg_int(call, "dy") : 0;
    f.dst = arg_output(call, "dst");
    size = size ? arg_int_or(call, "ksize", size) : FOV_SCHARR;
    const double scale = arg_double_or(call, "scale", 1), delta = arg_double_or(call, "delta", 0);
    f.params.border = arg_border(call, "borderType");
    if (!ready(call, &f))
        return NULL;
    const fov_image *src = &f.src->image, *dst = &f.dst->image;
    RUN(call, has_orders ? fov_sobel(call->queue, src, dx, dy, size, scale, delta, dst, &f.params)
                         : fov_laplacian(call->queue, src, size, scale, delta, dst, &f.params));
    return result(f.dst);
}

BINDING(Sobel, "src, ddepth, dx, dy, dst=None, ksize=3, scale=1.0, delta=0.0, borderType=4",
        "The derivative of order dx across and dy down, times scale, plus delta.")
{
    return derivative(call, true, 3);
}

BINDING(Scharr, "src, ddepth, dx, dy, dst=None, scale=1.0, delta=0.0, borderType=4",
        "A first derivative by Scharr's 3x3 weights, times scale, plus delta.")
{
    return derivative(call, true, 0);
}

BINDING(Laplacian, "src, ddepth, dst=None, ksize=1, scale=1.0, delta=0.0, borderType=4",
        "The sum of the two second derivatives, times scale, plus delta.")
{
    return derivative(call, false, 1);
}

typedef fov_status morphology_fn(fov_queue *queue, const fov_image *src, const uint8_t *element,
                                 int width, int height, const fov_image *dst,
                                 const fov_morphology_params *params);

static PyObject *morph_by(py_call *call, filtering *f, morphology_fn *morph, const uint8_t *element,
                          size_2d size)
{
    fov_morphology_params params = {.size = sizeof params};
    double values[FOV_BORDER_VALUE_COUNT];
    f->dst = arg_output(call, "dst");
    params.anchor = arg_anchor(call, f->anchor);
    params.iterations = arg_int_or(call, "iterations", 1);
    params.border = arg_border(call, "borderType");
    params.border_value = arg_border_value(call, "borderValue", values) ? values : NULL;
    if (!ready(call, f))
        return NULL;
    const fov_image *src = &f->src->image, *dst = &f->dst->image;
    RUN(call, params.iterations
                  ? morph(call->queue, src, element, size.width, size.height, dst, &params)
                  : fov_copy(call->queue, src, dst));
    return result(f->dst);
}

static PyObject *morphology(py_call *call, morphology_fn *morph)
{
    filtering f = start(call, false);
    PyObject *given = arg_required(call, "kernel");
    if (!given || given == Py_None || PyObject_Length(given) == 0)
        return morph_by(call, &f, morph, NULL, (size_2d){3, 3});
    PyErr_Clear();

    host_matrix kernel = to_matrix(call, "kernel", given);
    const size_t count = (size_t)kernel.rows * (size_t)kernel.columns;
    uint8_t *element = PyMem_Malloc(count);
    for (size_t i = 0; element && i < count; i++)
        element[i] = kernel.numbers[i] != 0;
    PyObject *morphed =
        element ? morph_by(call, &f, morph, element, (size_2d){kernel.columns, kernel.rows})
                : PyErr_NoMemory();
    PyMem_Free(element);
    matrix_release(&kernel);
    return morphed;
}

#define MORPHOLOGY                                                                                 \
    "src, kernel, dst=None, anchor=(-1, -1), iterations=1, borderType=0, borderValue=None"

BINDING(erode, MORPHOLOGY, "The least pixel under the kernel, which is on the host. None is 3x3.")
{
    return morphology(call, fov_erode);
}

BINDING(dilate, MORPHOLOGY,
        "The greatest pixel under the kernel, which is on the host. None is 3x3.")
{
    return morphology(call, fov_dilate);
}

BINDING(medianBlur, "src, ksize, dst=None", "The median of each square of 3 or 5 pixels.")
{
    filtering f = start(call, false);
    const int size = arg_int(call, "ksize");
    f.dst = arg_output(call, "dst");
    if (!ready(call, &f))
        return NULL;
    RUN(call, fov_median_blur(call->queue, &f.src->image, size, &f.dst->image));
    return result(f.dst);
}

static fov_depth arg_weight_depth(py_call *call, fov_depth fallback)
{
    const int depth = arg_cv_depth(call, "ktype");
    if (depth != NO_DEPTH && depth != FOV_F32 && depth != FOV_F64)
        fail(call, PyExc_TypeError, "ktype: must be CV_32F or CV_64F");
    return depth == NO_DEPTH ? fallback : (fov_depth)depth;
}

static PyObject *column_of(py_call *call, operand *column, double *weights, int count,
                           fov_depth depth)
{
    const fov_image all = fov_image_wrap(weights, 1, count, 1, FOV_F64, 0);
    if (!output_sized(call, column, (size_2d){1, count}, 1, depth))
        return NULL;
    RUN(call, fov_convert(NULL, &all, 1, 0, &column->image, NULL));
    return column->object;
}

// A window's sides, made safe to allocate by. The library refuses those that this changes.
static int bounded(int side)
{
    return side < 1 || side > FOV_FILTER_MAX_SIDE ? 1 : side;
}

BINDING(getGaussianKernel, "ksize, sigma, ktype=6", "A column of weights that add up to 1.")
{
    const int size = arg_int(call, "ksize");
    const double sigma = arg_double(call, "sigma");
    const fov_depth depth = arg_weight_depth(call, FOV_F64);
    operand *exact = add_operand(call, "kernel");
    if (!args_end(call) || !output_sized(call, exact, (size_2d){1, bounded(size)}, 1, FOV_F64))
        return NULL;
    call->renamed = (const char *const[]){"size", "ksize", NULL};
    double *weights = fov_image_pixels(&exact->image);
    RUN(call, fov_gaussian_weights(size, sigma, weights));
    return Py_XNewRef(column_of(call, add_operand(call, "kernel"), weights, size, depth));
}

BINDING(getDerivKernels, "dx, dy, ksize, kx=None, ky=None, normalize=False, ktype=5",
        "Sobel's columns of weights across and down, or with a ksize of FILTER_SCHARR Scharr's.")
{
    const int dx = arg_int(call, "dx");
    const int dy = arg_int(call, "dy"), size = arg_int(call, "ksize");
    operand *kx = arg_output(call, "kx"), *ky = arg_output(call, "ky");
    const bool normalize = arg_bool(call, "normalize", false);
    const fov_depth depth = arg_weight_depth(call, FOV_F32);
    if (!args_end(call))
        return NULL;
    call->renamed = cv_names;
    double across[FOV_FILTER_MAX_DERIVATIVE], down[FOV_FILTER_MAX_DERIVATIVE];
    int width, height;
    RUN(call, fov_derivative_weights(dx, size, normalize, across, &width));
    RUN(call, fov_derivative_weights(dy, size, normalize, down, &height));
    if (!column_of(call, kx, across, width, depth) || !column_of(call, ky, down, height, depth))
        return NULL;
    return PyTuple_Pack(2, kx->object, ky->object);
}

BINDING(getStructuringElement, "shape, ksize, anchor=(-1, -1)", "A kernel for erode and dilate.")
{
    static const choice shapes[] = {{"MORPH_RECT", FOV_ELEMENT_RECTANGLE, 0},
                                    {"MORPH_CROSS", FOV_ELEMENT_CROSS, 1},
                                    {"MORPH_ELLIPSE", FOV_ELEMENT_ELLIPSE, 2},
                                    {"MORPH_DIAMOND", FOV_ELEMENT_DIAMOND, 3},
                                    {0}};
    const fov_element_shape shape = to_cv_choice(call, "shape", arg_int(call, "shape"), shapes);
    const size_2d size = arg_size(call, "ksize");
    int anchor[2];
    arg_anchor(call, anchor);
    operand *element = add_operand(call, "kernel");
    if (!args_end(call) ||
        !output_sized(call, element, (size_2d){bounded(size.width), bounded(size.height)}, 1,
                      FOV_U8))
        return NULL;
    call->renamed = cv_names;
    RUN(call, fov_structuring_element(shape, size.width, size.height, anchor,
                                      fov_image_pixels(&element->image)));
    return result(element);
}
