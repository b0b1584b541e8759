// The steps that foveal.superres strings together. Its generator keeps each resolver to one thread.
#include "binding.h"
#include "queues.h"

#include <stdlib.h>

#define CAPSULE_NAME "foveal.resolver"

typedef struct clip {
    fov_superres *resolver;
    fov_queue *queue;
    int scale;
    operand model;  // Of the results: only a shape.
    bool gives_images;
    foreign_array gives_like;  // Only a library and a device.
} clip;

static const choice presets[] = {
    {"balanced", FOV_SUPERRES_BALANCED},
    {"fast", FOV_SUPERRES_FAST},
    {"best", FOV_SUPERRES_BEST},
    {0},
};
static const choice blurs[] = {{"auto", FOV_BLUR_AUTO}, {"bicubic", FOV_BLUR_BICUBIC}, {0}};
static const choice aligns[] = {{"center", FOV_ALIGN_CENTER}, {"corner", FOV_ALIGN_CORNER}, {0}};

static void arg_blur(py_call *call, const char *name, fov_superres_params *params)
{
    PyObject *given = arg_optional(call, name);
    if (given && PyUnicode_Check(given)) {
        params->blur = to_choice(call, name, given, blurs);
    } else if (given) {
        params->blur = FOV_BLUR_GAUSSIAN;
        params->sigma = to_double(call, name, given);
    }
}

static clip *arg_clip(py_call *call, const char *name)
{
    PyObject *given = arg_required(call, name);
    clip *state = given ? PyCapsule_GetPointer(given, CAPSULE_NAME) : NULL;
    if (!state)
        call->failed = true;
    return state;
}

static void destroy_clip(PyObject *capsule)
{
    clip *state = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    fov_superres_destroy(&state->resolver);
    free(state);
}

// Takes over the resolver.
static PyObject *new_clip(fov_superres *resolver, fov_queue *queue, int scale)
{
    clip *state = malloc(sizeof *state);
    PyObject *capsule = state ? PyCapsule_New(state, CAPSULE_NAME, destroy_clip) : NULL;
    if (!capsule) {
        fov_superres_destroy(&resolver);
        free(state);
        return PyErr_NoMemory();
    }
    *state = (clip){resolver, queue, scale};
    return capsule;
}

BINDING(superres_create, "device, scale, preset, blur, align, order", "A new resolver.")
{
    static const char *const renamed[] = {"sigma", "blur", NULL};
    call->renamed = renamed;

    fov_superres_params params = {.size = sizeof params};
    fov_device *device = arg_device(call, "device");
    params.scale = arg_int(call, "scale");
    params.preset = arg_choice(call, "preset", presets);
    arg_blur(call, "blur", &params);
    params.align = arg_choice(call, "align", aligns);
    params.order = arg_order(call, "order");
    if (!args_end(call) || !queue_for(device, &call->queue))
        return NULL;
    if (params.scale == 0)  // The library would take it for the default.
        return fail(call, PyExc_ValueError, "scale: 0 is not 2, 3 or 4");

    fov_superres *resolver;
    RUN(call, fov_superres_create(call->queue, &params, &resolver));
    return new_clip(resolver, call->queue, params.scale);
}

BINDING(superres_push, "resolver, frame", "Takes a copy of the next frame.")
{
    clip *state = arg_clip(call, "resolver");
    const operand *frame = arg_input(call, "frame");
    if (!args_end(call) || !state)
        return NULL;
    if (frame->axes == 1)  // Most likely the rows of one picture, given in place of a clip.
        return fail(call, PyExc_ValueError, "frame: has 1 axis, but must have 2 or 3");
    if (frame->axes == 4)
        return fail(call, PyExc_ValueError, "frame: has 4 axes, but must have 2 or 3");

    RUN(call, fov_superres_push(state->resolver, &frame->image));
    if (state->model.axes == 0) {
        state->model.image = (fov_image){.width = frame->image.width * state->scale,
                                         .height = frame->image.height * state->scale,
                                         .channels = frame->image.channels,
                                         .batch = 1};
        state->model.axes = frame->axes;
        state->gives_images = call->gives_images;
        if (call->gives_like)
            state->gives_like = *call->gives_like;
    }
    Py_RETURN_NONE;
}

BINDING(superres_end, "resolver", "Says that no frame follows.")
{
    const clip *state = arg_clip(call, "resolver");
    if (!args_end(call) || !state)
        return NULL;
    RUN(call, fov_superres_end(state->resolver));
    Py_RETURN_NONE;
}

BINDING(superres_pull, "resolver", "The next result, or None if none is ready.")
{
    const clip *state = arg_clip(call, "resolver");
    operand *dst = add_operand(call, "dst");
    if (!args_end(call) || !state)
        return NULL;
    if (!fov_superres_ready(state->resolver))
        Py_RETURN_NONE;

    call->queue = state->queue;
    call->gives_images = state->gives_images;
    call->gives_like = state->gives_like.library ? &state->gives_like : NULL;
    if (!output_like(call, dst, &state->model, FOV_U8))
        return NULL;
    RUN(call, fov_superres_pull(state->resolver, &dst->image));
    return result(dst);
}
