// Conversions between Cartesian and polar coordinates, which give two images in one pass.
#include "step.h"
#include "trace.h"

typedef fov_status (*conversion)(fov_queue *queue, const fov_image *first, const fov_image *second,
                                 double turn, const fov_image *first_dst,
                                 const fov_image *second_dst);

// Takes over both references. Either may be NULL.
static PyObject *pair_of(PyObject *first, PyObject *second)
{
    PyObject *pair = first && second ? PyTuple_Pack(2, first, second) : NULL;
    Py_XDECREF(first);
    Py_XDECREF(second);
    return pair;
}

// Reads the rest of the arguments. The steps differ only in their operation and dst.
static PyObject *run_both(py_call *call, step *first, const char *const dst_names[2],
                          const char *second_operation, conversion convert)
{
    first->dst_name = dst_names[0];
    first->dst = arg_optional(call, dst_names[0]);
    PyObject *second_dst = arg_optional(call, dst_names[1]);
    first->numbers[0] = arg_turn(call, "angleInDegrees");
    const term *model = args_end(call) ? settle_step(call, first) : NULL;
    if (!model)
        return NULL;

    if (step_is_traced(first) || (second_dst && is_traced(second_dst))) {
        step second = *first;
        second.operation = fov_operation_find(second_operation);
        second.dst_name = dst_names[1];
        second.dst = second_dst;
        PyObject *made[2];
        trace_both(call, first, &second, made);
        return pair_of(made[0], made[1]);
    }

    operand *dst[] = {to_output(call, dst_names[0], first->dst),
                      to_output(call, dst_names[1], second_dst)};
    for (int i = 0; i < 2; i++)
        if (call->failed ||
            !output_as_cv2(call, dst[i], model->pixels, model->form.channels, first->depth))
            return NULL;
    fov_image scalars[2];
    RUN_OVER(call, &dst[0]->image,
             convert(call->queue, image_of(&first->terms[0], &scalars[0]),
                     image_of(&first->terms[1], &scalars[1]), first->numbers[0], &dst[0]->image,
                     &dst[1]->image));
    return pair_of(result(dst[0]), result(dst[1]));
}

BINDING(cartToPolar, "x, y, magnitude=None, angle=None, angleInDegrees=False",
        "The magnitude and the phase of (x, y).")
{
    static recipe own = {"magnitude", NO_SCALARS, FLOATS_ONLY};
    step asked;
    start_step(&asked, &own);
    add_term(&asked, "x", arg_required(call, "x"));
    add_term(&asked, "y", arg_required(call, "y"));
    return run_both(call, &asked, (const char *[]){"magnitude", "angle"}, "phase",
                    fov_cart_to_polar);
}

BINDING(polarToCart, "magnitude, angle, x=None, y=None, angleInDegrees=False",
        "magnitude * cos(angle) and magnitude * sin(angle). A magnitude of None is 1.")
{
    static recipe own = {"polar_x", NUMBER_FILLS, FLOATS_ONLY};
    step asked;
    start_step(&asked, &own);
    PyObject *magnitude = arg_required(call, "magnitude"), *one = PyLong_FromLong(1);
    if (!one)
        return NULL;
    add_term(&asked, "magnitude", magnitude == Py_None ? one : magnitude);
    add_term(&asked, "angle", arg_required(call, "angle"));
    PyObject *pair =
        run_both(call, &asked, (const char *[]){"x", "y"}, "polar_y", fov_polar_to_cart);
    Py_DECREF(one);
    return pair;
}
