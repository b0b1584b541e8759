// Operations whose numbers may come from the image itself: threshold and normalize.
#include "step.h"
#include "trace.h"

#include <math.h>

enum {
    THRESH_MASK = 7,
    THRESH_OTSU = 8,
    THRESH_TRIANGLE = 16,
    THRESH_DRYRUN = 128,
};

#define NEEDS_TWO_PASSES                                                                           \
    "%s cannot be fused: it reads the whole image before it writes. Call it outside the function"

static fov_status threshold_each(fov_queue *queue, const step *asked, int type, double *levels,
                                 const fov_image *dst)
{
    const fov_image *src = &asked->terms[0].pixels->image;
    fov_status status =
        (type & THRESH_OTSU ? fov_otsu_level : fov_triangle_level)(queue, src, levels, NULL);
    for (int i = 0; dst && status == FOV_OK && i < src->batch; i++) {
        fov_image from, to;
        status = fov_image_select(src, i, &from);
        if (status == FOV_OK)
            status = fov_image_select(dst, i, &to);
        if (status == FOV_OK)
            status = fov_apply(queue, asked->operation, (const fov_image *[]){&from},
                               (double[]){levels[i], asked->numbers[1]}, &to, NULL);
    }
    return status;
}

static PyObject *threshold_at_levels(py_call *call, const step *asked, int type, double *levels)
{
    const operand *src = asked->terms[0].pixels;
    operand *dst = type & THRESH_DRYRUN ? NULL : to_output(call, "dst", asked->dst);
    if (dst && (call->failed || !output_as_cv2(call, dst, src, src->image.channels, asked->depth)))
        return NULL;
    RUN_OVER(call, &src->image,
             threshold_each(call->queue, asked, type, levels, dst ? &dst->image : NULL));

    PyObject *chosen = src->axes > 3 ? PyList_New(src->image.batch) : PyFloat_FromDouble(levels[0]);
    for (int i = 0; chosen && src->axes > 3 && i < src->image.batch; i++) {
        PyObject *level = PyFloat_FromDouble(levels[i]);
        if (!level || PyList_SetItem(chosen, i, level) < 0)
            Py_CLEAR(chosen);
    }
    return Py_BuildValue("NO", chosen, dst ? dst->object : asked->dst ? asked->dst : Py_None);
}

static PyObject *threshold_automatically(py_call *call, const step *asked, int type)
{
    if (step_is_traced(asked))
        return fail(call, PyExc_TypeError, "type: " NEEDS_TWO_PASSES,
                    type & THRESH_OTSU ? "THRESH_OTSU" : "THRESH_TRIANGLE");
    double *levels = PyMem_Calloc((size_t)asked->terms[0].pixels->image.batch, sizeof *levels);
    if (!levels)
        return PyErr_NoMemory();
    PyObject *both = threshold_at_levels(call, asked, type, levels);
    PyMem_Free(levels);
    return both;
}

BINDING(threshold, "src, thresh, maxval, type, dst=None",
        "The threshold that was used, and src after it.\n\n"
        "type is such as THRESH_BINARY, plus THRESH_OTSU or THRESH_TRIANGLE to choose the "
        "threshold.")
{
    static recipe by_type[] = {{"threshold_binary"},
                               {"threshold_binary_inv"},
                               {"threshold_trunc"},
                               {"threshold_tozero"},
                               {"threshold_tozero_inv"}};
    PyObject *src = arg_required(call, "src");
    const double level = arg_double(call, "thresh");
    const double high = arg_double(call, "maxval");
    const int type = arg_int(call, "type");
    PyObject *dst = arg_optional(call, "dst");
    if (!args_end(call))
        return NULL;
    const int method = type & ~(THRESH_MASK | THRESH_DRYRUN);
    if ((type & THRESH_MASK) >= COUNT_OF(by_type) ||
        (method && method != THRESH_OTSU && method != THRESH_TRIANGLE))
        return fail(call, PyExc_ValueError,
                    "type: %d is not one THRESH_ type, alone or with OTSU or TRIANGLE", type);

    step asked;
    start_step(&asked, &by_type[type & THRESH_MASK]);
    add_term(&asked, "src", src);
    asked.numbers[0] = level;
    asked.numbers[1] = high;
    asked.dst = dst;
    const term *model = settle_step(call, &asked);
    if (!model)
        return NULL;
    if (method)
        return threshold_automatically(call, &asked, type);

    PyObject *made =
        type & THRESH_DRYRUN ? Py_NewRef(dst ? dst : Py_None) : finish_step(call, &asked, model);
    return made ? Py_BuildValue("dN", asked.depth <= FOV_S32 ? floor(level) : level, made) : NULL;
}

static fov_status normalize_into(fov_queue *queue, const step *asked, fov_reduction kind,
                                 const fov_image *dst)
{
    const fov_image *mask = asked->mask.given ? &asked->mask.pixels->image : NULL;
    const fov_status status =
        mask && !asked->dst ? fov_assign(queue, FOV_SCALAR(0), dst, NULL) : FOV_OK;
    if (status != FOV_OK)
        return status;
    return fov_normalize(queue, &asked->terms[0].pixels->image, kind, asked->numbers[0],
                         asked->numbers[1], dst, FOV_PARAMS(fov_reduce_params, .mask = mask));
}

BINDING(normalize, "src, dst=None, alpha=1.0, beta=0.0, norm_type=4, dtype=-1, mask=None",
        "src scaled so that its norm is alpha, or with NORM_MINMAX its range alpha to beta.")
{
    static const choice norms[] = {
        {"NORM_L2", FOV_REDUCE_NORM_L2, .cv_constant = 4},
        {"NORM_L1", FOV_REDUCE_NORM_L1, .cv_constant = 2},
        {"NORM_INF", FOV_REDUCE_NORM_INF, .cv_constant = 1},
        {"NORM_MINMAX", FOV_REDUCE_MIN_MAX, .cv_constant = 32},
        {0},
    };
    static recipe own = {"convert"};
    step asked;
    start_step(&asked, &own);
    add_term(&asked, "src", arg_required(call, "src"));
    asked.dst = arg_optional(call, "dst");
    asked.numbers[0] = arg_double_or(call, "alpha", 1);
    asked.numbers[1] = arg_double_or(call, "beta", 0);
    const fov_reduction kind = arg_cv_choice(call, "norm_type", norms);
    asked.depth = arg_cv_depth(call, "dtype");
    asked.mask.given = arg_optional(call, "mask");
    const term *src = args_end(call) ? settle_step(call, &asked) : NULL;
    if (!src)
        return NULL;
    if (step_is_traced(&asked))
        return fail(call, PyExc_TypeError, NEEDS_TWO_PASSES, "normalize");

    operand *dst = to_output(call, "dst", asked.dst);
    if (call->failed || !output_as_cv2(call, dst, src->pixels, src->form.channels, asked.depth))
        return NULL;
    RUN_OVER(call, &dst->image, normalize_into(call->queue, &asked, kind, &dst->image));
    return result(dst);
}
