// The steps that foveal.superres strings together. Its generator keeps each resolver to one thread.
#include "flow.h"
#include "queues.h"

#include <stdlib.h>

#define CAPSULE_NAME "foveal.resolver"

typedef struct clip {
    fov_superres *resolver;
    fov_queue *queue;
    operand model;  // Of the results: only a shape and depth.
    bool gives_images;
    foreign_array gives_like;  // Only a library and a device.
} clip;

static const choice presets[] = {
    {"balanced", FOV_SUPERRES_BALANCED},
    {"fast", FOV_SUPERRES_FAST},
    {"best", FOV_SUPERRES_BEST},
    {"opencv", FOV_SUPERRES_OPENCV},
    {0},
};
static const choice blurs[] = {
    {"auto", FOV_SUPERRES_BLUR_AUTO}, {"bicubic", FOV_SUPERRES_BLUR_BICUBIC}, {0}};
static const choice aligns[] = {
    {"center", FOV_SUPERRES_ALIGN_CENTER}, {"corner", FOV_SUPERRES_ALIGN_CORNER}, {0}};

static void arg_blur(py_call *call, const char *name, fov_superres_params *params)
{
    PyObject *given = arg_optional(call, name);
    if (given && PyUnicode_Check(given)) {
        params->blur = to_choice(call, name, given, blurs);
    } else if (given) {
        params->blur = FOV_SUPERRES_BLUR_GAUSSIAN;
        params->blur_sigma = to_double(call, name, given);
    }
}

static void destroy_clip(PyObject *capsule)
{
    clip *state = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    fov_superres_destroy(&state->resolver);
    free(state);
}

// Takes over the resolver.
static PyObject *new_clip(fov_superres *resolver, fov_queue *queue)
{
    clip *state = malloc(sizeof *state);
    PyObject *capsule = state ? PyCapsule_New(state, CAPSULE_NAME, destroy_clip) : NULL;
    if (!capsule) {
        fov_superres_destroy(&resolver);
        free(state);
        return PyErr_NoMemory();
    }
    *state = (clip){resolver, queue};
    return capsule;
}

static int64_t arg_frame(py_call *call, const char *name)
{
    PyObject *given = arg_required(call, name);
    int overflow = 0;
    const long long frame = given ? PyLong_AsLongLongAndOverflow(given, &overflow) : 0;
    if (overflow)
        fail(call, PyExc_ValueError, "%s: %S is out of range", name, given);
    else if (frame == -1 && PyErr_Occurred())
        fail_for_type(call, name, given, "an integer");
    return frame;
}

BINDING(superres_create, "device, start, stop, scale, preset, blur, align, order, radius, bits",
        "A new resolver.")
{
    static const char *const renamed[] = {"blur_sigma", "blur", NULL};
    call->renamed = renamed;

    fov_superres_params params = {.size = sizeof params};
    fov_device *device = arg_device(call, "device");
    params.start = arg_frame(call, "start");
    params.stop = arg_frame(call, "stop");
    params.scale = arg_int(call, "scale");
    params.preset = arg_choice(call, "preset", presets);
    arg_blur(call, "blur", &params);
    params.align = arg_choice(call, "align", aligns);
    params.order = arg_order(call, "order");
    params.radius = arg_int(call, "radius");
    params.bits = arg_int(call, "bits");
    if (!args_end(call) || !queue_for(device, &call->queue))
        return NULL;
    if (params.scale == 0)  // The library would take it for the default.
        return fail(call, PyExc_ValueError, "scale: 0 is not 2, 3 or 4");

    fov_superres *resolver;
    RUN(call, fov_superres_create(call->queue, &params, &resolver));
    return new_clip(resolver, call->queue);
}

static double arg_weight(py_call *call, const char *name)
{
    const double weight = arg_double(call, name);
    if (!call->failed && weight < 0)
        fail(call, PyExc_ValueError, "%s: is negative", name);
    return weight == 0 ? FOV_EXACTLY_ZERO : weight;
}

BINDING(superres_create_opencv,
        "device, start, stop, scale, order, iterations, tau, lambda_, alpha, kernel_size, "
        "blur_kernel_size, "
        "blur_sigma, temporal_area_radius, pyr_scale, levels, winsize, flow_iterations, "
        "poly_n, poly_sigma, flags",
        "A new resolver with the opencv preset. The arguments from pyr_scale on are its flow's.")
{
    static const char *const renamed[] = {"lambda", "lambda_", NULL};
    call->renamed = renamed;

    fov_superres_opencv_params opencv = {.size = sizeof opencv};
    fov_superres_params params = {sizeof params, .preset = FOV_SUPERRES_OPENCV, .opencv = &opencv};
    fov_device *device = arg_device(call, "device");
    params.start = arg_frame(call, "start");
    params.stop = arg_frame(call, "stop");
    params.scale = arg_count_from(call, "scale", 2);
    params.order = arg_order(call, "order");
    opencv.iterations = arg_count_from(call, "iterations", 1);
    opencv.tau = arg_weight(call, "tau");
    opencv.lambda = arg_weight(call, "lambda_");
    opencv.alpha = arg_weight(call, "alpha");
    opencv.kernel_size = arg_count_from(call, "kernel_size", 1);
    opencv.blur_kernel_size = arg_count_from(call, "blur_kernel_size", 1);
    opencv.blur_sigma = arg_double(call, "blur_sigma");
    opencv.temporal_area_radius = arg_count_from(call, "temporal_area_radius", 0);
    const fov_flow_farneback_params flow = arg_farneback(call);
    opencv.optical_flow = &flow;
    if (!args_end(call) || !queue_for(device, &call->queue))
        return NULL;

    fov_superres *resolver;
    RUN(call, fov_superres_create(call->queue, &params, &resolver));
    return new_clip(resolver, call->queue);
}

BINDING(superres_needs, "resolver", "The start and stop of the frames to push. 0 is no stop.")
{
    const clip *state = arg_capsule(call, "resolver", CAPSULE_NAME);
    if (!args_end(call) || !state)
        return NULL;
    int64_t start, stop;
    RUN(call, fov_superres_needs(state->resolver, &start, &stop));
    return Py_BuildValue("LL", (long long)start, (long long)stop);
}

// NULL for None.
static const fov_image *arg_flow(py_call *call, const char *name)
{
    PyObject *given = arg_optional(call, name);
    return given ? &to_input(call, name, given)->image : NULL;
}

BINDING(superres_push, "resolver, frame, forward=None, backward=None",
        "Takes a copy of the next frame.")
{
    clip *state = arg_capsule(call, "resolver", CAPSULE_NAME);
    const operand *frame = arg_input(call, "frame");
    const fov_image *forward = arg_flow(call, "forward");
    const fov_image *backward = arg_flow(call, "backward");
    if (!args_end(call) || !state)
        return NULL;
    if (frame->axes == 1)  // Most likely the rows of one picture, given in place of a clip.
        return fail(call, PyExc_ValueError, "frame: has 1 axis, but must have 2 or 3");
    if (frame->axes == 4)
        return fail(call, PyExc_ValueError, "frame: has 4 axes, but must have 2 or 3");

    RUN(call, fov_superres_push_with_flow(state->resolver, &frame->image, forward, backward));
    if (state->model.axes == 0) {
        fov_image *shape = &state->model.image;
        *shape =
            (fov_image){.channels = frame->image.channels, .batch = 1, .depth = frame->image.depth};
        RUN(call, fov_superres_result_size(state->resolver, frame->image.width, frame->image.height,
                                           &shape->width, &shape->height));
        state->model.axes = frame->axes;
        state->gives_images = call->gives_images;
        if (call->gives_like)
            state->gives_like = *call->gives_like;
    }
    Py_RETURN_NONE;
}

BINDING(superres_end, "resolver", "Says that no frame follows.")
{
    const clip *state = arg_capsule(call, "resolver", CAPSULE_NAME);
    if (!args_end(call) || !state)
        return NULL;
    RUN(call, fov_superres_end(state->resolver));
    Py_RETURN_NONE;
}

BINDING(superres_pull, "resolver", "The next result, or None if none is ready.")
{
    const clip *state = arg_capsule(call, "resolver", CAPSULE_NAME);
    operand *dst = add_operand(call, "dst");
    if (!args_end(call) || !state)
        return NULL;
    if (!fov_superres_ready(state->resolver))
        Py_RETURN_NONE;

    call->queue = state->queue;
    call->gives_images = state->gives_images;
    call->gives_like = state->gives_like.library ? &state->gives_like : NULL;
    if (!output_like(call, dst, &state->model, state->model.image.depth))
        return NULL;
    RUN(call, fov_superres_pull(state->resolver, &dst->image));
    return result(dst);
}

BINDING(superres_describe, "resolver", "(first_frame, blur, noise) of the last result, or None.")
{
    const clip *state = arg_capsule(call, "resolver", CAPSULE_NAME);
    if (!args_end(call) || !state)
        return NULL;
    const fov_superres_shot *shot = fov_superres_describe(state->resolver);
    if (!shot)
        Py_RETURN_NONE;
    return Py_BuildValue("Ldd", (long long)shot->first_frame, shot->blur, shot->noise);
}
