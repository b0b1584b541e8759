// Operations that reduce an image to a few numbers. For a batch, each gives a list of results.
#include "report.h"
#include "trace.h"

static const fov_image *image_or_null(const term *read)
{
    return read->kind == TERM_PIXELS ? &read->pixels->image : NULL;
}

// The mask's and b's `given` may be NULL.
static PyObject *reduce(py_call *call, reduction asked, term *a, term *b, PyObject *given_mask)
{
    term mask = {"mask", given_mask};
    if (!read_term(call, b) || !read_term(call, &mask) ||
        !check_channels(call, b, a->form.channels) || !check_depth(call, b, a->form.depth) ||
        !check_channels(call, &mask, 1) || !check_depth(call, &mask, FOV_U8))
        return NULL;
    const bool gives_scalar = asked.kind <= FOV_REDUCE_MEAN;
    if (gives_scalar && a->form.channels > FOV_MAX_SCALAR)
        return fail(call, PyExc_ValueError, "%s: has %d channels, but may have %d at most", a->name,
                    a->form.channels, FOV_MAX_SCALAR);
    if (a->kind == TERM_TRACED || b->kind == TERM_TRACED || mask.kind == TERM_TRACED)
        return trace_reduction(call, asked, a, b, &mask);

    report numbers;
    if (!start_report(call, &numbers, asked, a->pixels, a->form.channels))
        return NULL;
    const fov_reduce_params params = {sizeof params, image_or_null(&mask)};
    fov_status status;
    WORK_OVER(call, &a->pixels->image, status,
              fov_reduce(call->queue, asked.kind, &a->pixels->image, image_or_null(b),
                         &numbers.image, &params));
    call->renamed = (const char *[]){"a", a->name, "b", b->name, NULL};
    PyObject *made = end_report(call, &numbers, status);
    call->renamed = NULL;
    return made;
}

enum {
    TAKES_MASK = 1 << 0,
    ONE_CHANNEL = 1 << 1,
    ROWS_FIRST = 1 << 2,
};

static PyObject *reduce_src(py_call *call, fov_reduction kind, unsigned rules)
{
    term src = {"src", arg_required(call, "src")};
    PyObject *mask = rules & TAKES_MASK ? arg_optional(call, "mask") : NULL;
    if (!args_end(call) || !read_term(call, &src) ||
        (rules & ONE_CHANNEL && !check_channels(call, &src, 1)))
        return NULL;
    return reduce(call, (reduction){kind, rules & ROWS_FIRST}, &src, &(term){"b"}, mask);
}

#define REDUCTION(name, kind, rules, signature, doc)                                               \
    BINDING(name, signature, doc)                                                                  \
    {                                                                                              \
        return reduce_src(call, FOV_REDUCE_##kind, rules);                                         \
    }

// clang-format off
REDUCTION(sumElems, SUM, 0, "src",
          "The sum of each of src's 1 to 4 channels, padded with zeros to four.")
REDUCTION(mean, MEAN, TAKES_MASK, "src, mask=None",
          "The mean of each of src's 1 to 4 channels, padded with zeros to four.")
REDUCTION(countNonZero, COUNT_NON_ZERO, ONE_CHANNEL, "src", "How many elements are not 0.")
REDUCTION(minMaxLoc, MIN_MAX, TAKES_MASK | ONE_CHANNEL, "src, mask=None",
          "The least and the greatest element, and the first (x, y) of each. NaN is skipped.")
REDUCTION(minMaxIdx, MIN_MAX, TAKES_MASK | ROWS_FIRST, "src, mask=None",
          "As minMaxLoc, but for any channels, and with each pixel's (row, column).")
// clang-format on

// Puts the columns into those of the caller's arrays that are not NULL.
static PyObject *fill_columns(py_call *call, PyObject *columns, PyObject *const given[2])
{
    static const char *const names[] = {"mean", "stddev"};
    if (!PyTuple_Check(columns))
        return fail(call, PyExc_TypeError, "%s: cannot be given for a batch, or in fuse",
                    names[!given[0]]);
    const operand *from[2], *to[2];
    for (int i = 0; i < 2; i++) {
        PyObject *made = PyTuple_GetItem(columns, i);
        operand *output = to_output(call, names[i], given[i] ? given[i] : made);
        from[i] = to_input(call, names[i], made);
        to[i] = output;
        if (call->failed || !output_like(call, output, from[i], FOV_F64))
            return NULL;
    }
    for (int i = 0; i < 2; i++)
        if (given[i])
            RUN(call, fov_copy(call->queue, &from[i]->image, &to[i]->image));
    return PyTuple_Pack(2, to[0]->object, to[1]->object);
}

BINDING(meanStdDev, "src, mean=None, stddev=None, mask=None",
        "The mean and the standard deviation over N of each channel, as two float64 columns.")
{
    term src = {"src", arg_required(call, "src")};
    PyObject *given[2];
    given[0] = arg_optional(call, "mean");
    given[1] = arg_optional(call, "stddev");
    PyObject *mask = arg_optional(call, "mask");
    if (!args_end(call) || !read_term(call, &src))
        return NULL;
    PyObject *columns =
        reduce(call, (reduction){FOV_REDUCE_MEAN_STD_DEV}, &src, &(term){"b"}, mask);
    if (!columns || (!given[0] && !given[1]))
        return columns;
    PyObject *filled = fill_columns(call, columns, given);
    Py_DECREF(columns);
    return filled;
}

BINDING(norm, "src1, src2=None, normType=4, mask=None",
        "The norm of src1, or of src1 - src2. It may also be called as norm(src1, normType, mask).")
{
    static const choice norms[] = {
        {"NORM_L2", FOV_REDUCE_NORM_L2, .cv_constant = 4},
        {"NORM_L1", FOV_REDUCE_NORM_L1, .cv_constant = 2},
        {"NORM_INF", FOV_REDUCE_NORM_INF, .cv_constant = 1},
        {"NORM_L2SQR", FOV_REDUCE_NORM_L2SQR, .cv_constant = 5},
        {"NORM_HAMMING", FOV_REDUCE_NORM_HAMMING, .cv_constant = 6},
        {"NORM_HAMMING2", FOV_REDUCE_NORM_HAMMING2, .cv_constant = 7},
        {"NORM_RELATIVE | NORM_L2", FOV_REDUCE_RELATIVE_L2, .cv_constant = 12},
        {"NORM_RELATIVE | NORM_L1", FOV_REDUCE_RELATIVE_L1, .cv_constant = 10},
        {"NORM_RELATIVE | NORM_INF", FOV_REDUCE_RELATIVE_INF, .cv_constant = 9},
        {"NORM_RELATIVE | NORM_L2SQR", FOV_REDUCE_RELATIVE_L2SQR, .cv_constant = 13},
        {0},
    };
    const bool type_is_second = call->positional_count > 1 && is_number(call->positional[1]);
    term src1 = {"src1", arg_required(call, "src1")};
    term src2 = {"src2", type_is_second ? NULL : arg_optional(call, "src2")};
    int kind = arg_cv_choice(call, "normType", norms);
    PyObject *mask = arg_optional(call, "mask");
    if (!args_end(call) || !read_term(call, &src1))
        return NULL;
    if (!src2.given && kind >= FOV_REDUCE_RELATIVE_INF)  // cv2 ignores the flag then.
        kind += FOV_REDUCE_NORM_INF - FOV_REDUCE_RELATIVE_INF;
    return reduce(call, (reduction){(fov_reduction)kind}, &src1, &src2, mask);
}

BINDING(dot, "src1, src2", "The sum of src1 * src2 over all elements: OpenCV's Mat::dot.")
{
    term src1 = {"src1", arg_required(call, "src1")};
    term src2 = {"src2", arg_required(call, "src2")};
    if (!args_end(call) || !read_term(call, &src1))
        return NULL;
    return reduce(call, (reduction){FOV_REDUCE_DOT}, &src1, &src2, NULL);
}
