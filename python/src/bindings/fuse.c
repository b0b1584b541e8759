// The two steps of foveal.fuse: tracing a function, and running what it recorded.
#include "planes.h"
#include "trace.h"

static void destroy_trace(PyObject *capsule)
{
    trace *t = PyCapsule_GetPointer(capsule, TRACE_CAPSULE);
    for (int i = 0; i < t->source_count; i++)
        Py_XDECREF(t->sources[i].closed_over);
    Py_XDECREF(t->results);
    fov_program_destroy(&t->program);
    PyMem_Free(t);
}

static bool check_arrays(py_call *call, PyObject *arrays)
{
    if (!PyTuple_Check(arrays) || PyTuple_Size(arrays) < 1)
        return fail(call, PyExc_TypeError, "a fused function needs an image among its arguments");
    return true;
}

// A tuple with a traced value for each array.
static PyObject *stand_ins(py_call *call, PyObject *capsule, PyObject *arrays, PyObject *names)
{
    trace *t = PyCapsule_GetPointer(capsule, TRACE_CAPSULE);
    PyObject *values = PyTuple_New(PyTuple_Size(arrays));
    for (int i = 0; values && i < PyTuple_Size(arrays); i++) {
        PyObject *name = PyTuple_GetItem(names, i);
        term array = {name ? PyUnicode_AsUTF8AndSize(name, NULL) : NULL,
                      PyTuple_GetItem(arrays, i)};
        const bool added = array.name && read_term(call, &array) &&
                           add_source(call, t, array.name, NULL, array.form) != NO_SOURCE;
        if (added && i == 0 && array.kind == TERM_PIXELS)
            t->pixel_count = (int64_t)array.pixels->image.width * array.pixels->image.height;
        traced *value = added ? traced_create(capsule, i) : NULL;
        if (!value || PyTuple_SetItem(values, i, (PyObject *)value) < 0)
            Py_CLEAR(values);
    }
    t->argument_count = t->source_count;
    return values;
}

// Gives its index, or -1. A source is written once, however often it is returned.
static int add_output(py_call *call, trace *t, fov_value value, int written_source)
{
    for (int i = 0; written_source != NO_SOURCE && i < t->output_count; i++)
        if (t->outputs[i].source == written_source)
            return i;
    const bool planar = t->planar && written_source == NO_SOURCE;
    call->renamed = (const char *[]){"value", "result", NULL};
    recorded(call, (planar ? fov_program_planar_output : fov_program_output)(t->program, value));
    call->renamed = NULL;
    if (call->failed)
        return -1;
    t->outputs[t->output_count] = (trace_output){value.channels, value.depth, written_source};
    return t->output_count++;
}

// An item of the trace's `results`.
static PyObject *plan_result(py_call *call, trace *t, PyObject *returned)
{
    if (!is_traced(returned)) {
        if (t->gives_tuple && (PyFloat_Check(returned) || PyLong_Check(returned)))
            return PyTuple_Pack(1, returned);  // Such as threshold's.
        return fail_for_type(call, "result", returned, "computed from the function's images");
    }
    traced *value = (traced *)returned;
    if (trace_of(value) != t)
        return fail(call, PyExc_ValueError, "result: belongs to another fused function");
    if (value->is_reduction)
        return fail(call, PyExc_TypeError, "result: a reduction must be the only one");
    const int from = value->source;
    if (from != NO_SOURCE && !read_source(call, t, from))
        return NULL;
    const bool in_place = from != NO_SOURCE && t->sources[from].is_written;
    const int index = add_output(call, t, *value_of(value), in_place ? from : NO_SOURCE);
    return index < 0 ? NULL : PyLong_FromLong(index);
}

static bool end_in_images(py_call *call, trace *t, PyObject *returned)
{
    t->gives_tuple = PyTuple_Check(returned);
    const Py_ssize_t count = t->gives_tuple ? PyTuple_Size(returned) : returned != Py_None;
    t->results = PyList_New(count);
    for (Py_ssize_t i = 0; t->results && i < count; i++) {
        PyObject *item =
            plan_result(call, t, t->gives_tuple ? PyTuple_GetItem(returned, i) : returned);
        if (!item || PyList_SetItem(t->results, i, item) < 0)
            return false;
    }
    for (int i = 0; t->results && i < t->source_count; i++)
        if (t->sources[i].is_written && add_output(call, t, t->sources[i].value, i) < 0)
            return false;
    if (t->results && t->output_count == 0)
        return fail(call, PyExc_TypeError,
                    "result: a fused function must return or write an image");
    return t->results != NULL;
}

static bool end_in_reduction(py_call *call, trace *t, const traced *last)
{
    if (t->planar)
        return fail(call, PyExc_TypeError, "planar: is for images, but the result is a reduction");
    for (int i = 0; i < t->source_count; i++)
        if (t->sources[i].is_written)
            return fail(call, PyExc_TypeError,
                        "%s: cannot be written by a fused function that ends in a reduction",
                        t->sources[i].name);
    t->reduces = true;
    t->reduction = last->reduction;
    t->reduced_channels = last->value.channels;
    return recorded(call, fov_program_reduce(t->program, last->reduction.kind, last->value,
                                             last->b.id ? &last->b : NULL,
                                             last->mask.id ? &last->mask : NULL));
}

static bool record(py_call *call, trace *t, PyObject *function, PyObject *values)
{
    t->is_recording = true;
    PyObject *returned = PyObject_CallObject(function, values);
    t->is_recording = false;
    if (!returned)
        return false;
    const traced *last = is_traced(returned) ? (traced *)returned : NULL;
    const bool ended = last && last->is_reduction && trace_of(last) == t
                           ? end_in_reduction(call, t, last)
                           : end_in_images(call, t, returned);
    Py_DECREF(returned);
    return ended;
}

BINDING(fuse_trace, "function, arrays, names, planar",
        "Calls the function with a traced value for each array, and gives what it recorded.")
{
    PyObject *function = arg_required(call, "function");
    PyObject *arrays = arg_required(call, "arrays");
    PyObject *names = arg_required(call, "names");
    const bool planar = arg_bool(call, "planar", false);
    if (!args_end(call) || !check_arrays(call, arrays) || !traced_set_up())
        return NULL;
    trace *t = PyMem_Calloc(1, sizeof *t);
    PyObject *capsule = t ? PyCapsule_New(t, TRACE_CAPSULE, destroy_trace) : NULL;
    if (!capsule) {
        PyMem_Free(t);
        return PyErr_NoMemory();
    }
    t->planar = planar;
    PyObject *values = recorded(call, fov_program_create(&t->program))
                           ? stand_ins(call, capsule, arrays, names)
                           : NULL;
    if (!values || !record(call, t, function, values))
        Py_CLEAR(capsule);
    Py_XDECREF(values);
    return capsule;
}

BINDING(fuse_is_traced, "value", "Whether this stands for an image in a function being fused.")
{
    PyObject *value = arg_required(call, "value");
    return args_end(call) ? PyBool_FromLong(is_traced(value)) : NULL;
}

// One run of a trace.
typedef struct run {
    const trace *trace;
    PyObject *arrays;
    const operand *model;      // The first input that is no table, as the program sees it.
    operand resized;           // The model, if it is resized. Only for its shape.
    const fov_image *largest;  // Of the inputs and the model, for how long the work may take.
    const fov_image *inputs[FOV_PROGRAM_MAX_INPUTS];
    fov_image tables[FOV_PROGRAM_MAX_INPUTS];
    renaming names;
} run;

static PyObject *array_of(const run *r, int source_index)
{
    PyObject *closed_over = r->trace->sources[source_index].closed_over;
    return closed_over ? closed_over : PyTuple_GetItem(r->arrays, source_index);
}

static void note_size(run *r, const fov_image *image)
{
    if (!r->largest || packed_bytes(image) > packed_bytes(r->largest))
        r->largest = image;
}

static bool take_as_model(py_call *call, run *r, const trace_input *input, const operand *pixels)
{
    r->model = pixels;
    if (!input->is_resized)
        return true;
    const size_2d size = resized_size(&input->resizing, &pixels->image);
    if (size.width < 1 || size.height < 1)
        return fail(call, PyExc_ValueError, "%s: fx and fy give it no size", pixels->name);
    r->resized = (operand){pixels->name, pixels->image, Py_MAX(pixels->axes, 2)};
    r->resized.image.width = size.width;
    r->resized.image.height = size.height;
    r->model = &r->resized;
    note_size(r, &r->resized.image);
    return true;
}

static bool read_inputs(py_call *call, run *r)
{
    for (int i = 0; i < r->trace->input_count; i++) {
        const trace_input *input = &r->trace->inputs[i];
        const char *name = r->trace->sources[input->source].name;
        rename_as(&r->names, program_input_names[i], name);
        if (input->is_table) {
            r->inputs[i] = &r->tables[i];
            if (!read_table(call, name, array_of(r, input->source), &r->tables[i]))
                return false;
            continue;
        }
        const operand *pixels = to_input(call, name, array_of(r, input->source));
        if (call->failed)
            return false;
        r->inputs[i] = &pixels->image;
        note_size(r, &pixels->image);
        if (!r->model && !take_as_model(call, r, input, pixels))
            return false;
    }
    return true;
}

static PyObject *run_reduction(py_call *call, run *r)
{
    report numbers;
    if (!start_report(call, &numbers, r->trace->reduction, r->model, r->trace->reduced_channels))
        return NULL;
    fov_status status;
    WORK_OVER(call, r->largest, status,
              fov_program_run(call->queue, r->trace->program, r->inputs,
                              (const fov_image *[]){&numbers.image}));
    return end_report(call, &numbers, status);
}

// One pass reads all inputs before it writes, which a second name for the array would show.
static bool check_unshared(py_call *call, const run *r, int written, const fov_image *image)
{
    for (int i = 0; i < r->trace->input_count; i++) {
        const int from = r->trace->inputs[i].source;
        const fov_image *input = r->inputs[i];
        if (from != written &&
            fov_buffer_memory(input->buffer) == fov_buffer_memory(image->buffer) &&
            input->host == image->host && input->offset == image->offset)
            return fail(call, PyExc_ValueError, "%s: is written, so it cannot be %s too",
                        r->trace->sources[written].name, r->trace->sources[from].name);
    }
    return true;
}

// dst has an item for each image that is returned and is not written in place anyway.
static bool check_dst(py_call *call, const trace *t, PyObject *dst)
{
    int count = 0;
    for (int i = 0; i < t->output_count; i++)
        count += t->outputs[i].source == NO_SOURCE;
    if (!dst || (PyTuple_Check(dst) ? PyTuple_Size(dst) : 1) == count)
        return true;
    return fail(call, PyExc_ValueError, "dst: must hold %d image%s, as many as the function makes",
                count, count == 1 ? "" : "s");
}

static PyObject *gather_results(const trace *t, PyObject *const *outputs)
{
    const Py_ssize_t count = PyList_Size(t->results);
    if (!t->gives_tuple)
        return Py_XNewRef(count ? outputs[0] : Py_None);
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; tuple && i < count; i++) {
        PyObject *item = PyList_GetItem(t->results, i);
        PyTuple_SetItem(tuple, i,
                        Py_XNewRef(PyTuple_Check(item) ? PyTuple_GetItem(item, 0)
                                                       : outputs[PyLong_AsLong(item)]));
    }
    return tuple;
}

// Gives a reference to what the caller gets for it.
static PyObject *provide(py_call *call, run *r, int index, PyObject *given, const fov_image **image)
{
    const trace_output *made = &r->trace->outputs[index];
    const bool in_place = made->source != NO_SOURCE;
    const char *name = in_place ? r->trace->sources[made->source].name : "dst";
    rename_as(&r->names, program_output_names[index], name);
    if (r->trace->planar && !in_place) {
        const fov_image *model = &r->model->image;
        const planes_shape shape = {
            model->batch, made->channels, {model->width, model->height}, r->model->axes == 4};
        const operand *planes = output_planes(call, given, shape, (int)made->depth);
        *image = planes ? &planes->image : NULL;
        return planes ? planes_result(planes, given, shape) : NULL;
    }
    operand *output = to_output(call, name, given);
    *image = &output->image;
    if (call->failed || !output_as_cv2(call, output, r->model, made->channels, made->depth) ||
        (in_place && !check_unshared(call, r, made->source, *image)))
        return NULL;
    return result(output);
}

static PyObject *run_into(py_call *call, run *r, PyObject *dst, PyObject **outputs)
{
    const trace *t = r->trace;
    const fov_image *images[FOV_PROGRAM_MAX_OUTPUTS];
    for (int i = 0, next_dst = 0; i < t->output_count; i++) {
        const int written = t->outputs[i].source;
        PyObject *given = written != NO_SOURCE        ? array_of(r, written)
                          : dst && PyTuple_Check(dst) ? PyTuple_GetItem(dst, next_dst++)
                                                      : dst;
        outputs[i] = provide(call, r, i, given == Py_None ? NULL : given, &images[i]);
        if (!outputs[i])
            return NULL;
    }
    RUN_OVER(call, r->largest, fov_program_run(call->queue, t->program, r->inputs, images));
    return gather_results(t, outputs);
}

static PyObject *run_outputs(py_call *call, run *r, PyObject *dst)
{
    PyObject *outputs[FOV_PROGRAM_MAX_OUTPUTS] = {0};
    PyObject *made = run_into(call, r, dst, outputs);
    for (int i = 0; i < FOV_PROGRAM_MAX_OUTPUTS; i++)
        Py_XDECREF(outputs[i]);
    return made;
}

BINDING(fuse_run, "trace, arrays, dst", "Runs what fuse_trace recorded, on these arrays.")
{
    PyObject *capsule = arg_required(call, "trace");
    run r;
    r.arrays = arg_required(call, "arrays");
    PyObject *dst = arg_optional(call, "dst");
    if (!args_end(call) || !check_arrays(call, r.arrays))
        return NULL;
    r.trace = PyCapsule_GetPointer(capsule, TRACE_CAPSULE);
    if (!r.trace || !check_dst(call, r.trace, dst))
        return NULL;
    if (PyTuple_Size(r.arrays) != r.trace->argument_count)
        return fail(call, PyExc_ValueError, "arrays: must be %d", r.trace->argument_count);

    r.model = NULL;
    r.largest = NULL;
    r.names.count = 0;
    if (!read_inputs(call, &r))
        return NULL;
    if (!r.model)
        return fail(call, PyExc_TypeError, "a fused function must read an image");
    call->renamed = r.names.pairs;
    PyObject *made = r.trace->reduces ? run_reduction(call, &r) : run_outputs(call, &r, dst);
    call->renamed = NULL;
    return made;
}
