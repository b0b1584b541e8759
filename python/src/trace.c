// Records the bindings' calls in a trace's program.
#include "trace.h"

#include <math.h>
#include <stdio.h>

const char *const program_input_names[FOV_PROGRAM_MAX_INPUTS] = {
    "inputs[0]", "inputs[1]", "inputs[2]", "inputs[3]",
    "inputs[4]", "inputs[5]", "inputs[6]", "inputs[7]"};
const char *const program_output_names[FOV_PROGRAM_MAX_OUTPUTS] = {"outputs[0]", "outputs[1]",
                                                                   "outputs[2]", "outputs[3]"};

// The trace that one call joins.
typedef struct recorder {
    py_call *call;
    PyObject *capsule;  // Borrowed from a traced argument.
    trace *trace;
} recorder;

bool recorded(py_call *call, fov_status status)
{
    return status == FOV_OK || fail_with_status(call, status);
}

static bool join(recorder *r, const char *name, PyObject *given)
{
    if (!given || !is_traced(given))
        return true;
    const traced *value = (traced *)given;
    if (r->capsule && r->capsule != value->capsule)
        return fail(r->call, PyExc_ValueError, "%s: belongs to another fused function", name);
    r->capsule = value->capsule;
    r->trace = trace_of(value);
    return true;
}

int add_source(py_call *call, trace *to, const char *name, PyObject *closed_over, fov_value form)
{
    if (to->source_count == FOV_PROGRAM_MAX_INPUTS) {
        fail(call, PyExc_NotImplementedError, "%s: a fused function can use %d arrays at most",
             name, FOV_PROGRAM_MAX_INPUTS);
        return NO_SOURCE;
    }
    source *added = &to->sources[to->source_count];
    *added = (source){.closed_over = Py_XNewRef(closed_over),
                      .value = {.channels = form.channels, .depth = form.depth}};
    snprintf(added->name, sizeof added->name, closed_over ? "%s (closed over)" : "%s", name);
    return to->source_count++;
}

// Of an array, or of a traced value that stands for one. NO_SOURCE for a computed value too.
static int source_of(recorder *r, const term *read)
{
    if (read->kind == TERM_TRACED)
        return ((traced *)read->given)->source;
    for (int i = r->trace->argument_count; i < r->trace->source_count; i++)
        if (r->trace->sources[i].closed_over == read->given)
            return i;
    return add_source(r->call, r->trace, read->name, read->given, read->form);
}

bool read_source(py_call *call, trace *from, int index)
{
    fov_value *value = &from->sources[index].value;
    if (value->id != 0)
        return true;
    call->renamed = (const char *[]){"input", from->sources[index].name, NULL};
    if (recorded(call, fov_program_input(from->program, value->depth, value->channels, value)))
        from->inputs[from->input_count++] = (trace_input){index};
    call->renamed = NULL;
    return !call->failed;
}

// An absent term gives a constant 0.
static bool record_term(recorder *r, const term *read, fov_value *value)
{
    *value = read->kind == TERM_SCALAR ? read->form : FOV_CONSTANT(0);
    if (read->kind == TERM_ABSENT || read->kind == TERM_SCALAR)
        return true;
    const int index = source_of(r, read);
    if (r->call->failed || (index != NO_SOURCE && !read_source(r->call, r->trace, index)))
        return false;
    *value = index == NO_SOURCE ? ((traced *)read->given)->value : r->trace->sources[index].value;
    return true;
}

// As in a separate call, dst is changed and returned.
static PyObject *deliver(recorder *r, fov_value made, const term *dst)
{
    if (!check_channels(r->call, dst, made.channels) || !check_depth(r->call, dst, made.depth))
        return NULL;
    const int index = dst->kind == TERM_ABSENT ? NO_SOURCE : source_of(r, dst);
    if (r->call->failed)
        return NULL;
    traced *holder = dst->kind == TERM_TRACED ? (traced *)Py_NewRef(dst->given)
                                              : traced_create(r->capsule, index);
    if (!holder)
        return NULL;
    *value_of(holder) = made;
    if (index != NO_SOURCE)
        r->trace->sources[index].is_written = true;
    return (PyObject *)holder;
}

static bool join_step(recorder *r, const step *s)
{
    for (int i = 0; i < s->term_count; i++)
        if (!join(r, s->terms[i].name, s->terms[i].given))
            return false;
    return join(r, s->mask.name, s->mask.given) && join(r, s->dst_name, s->dst);
}

// A scalar alone would make a value of one channel, so it joins dst's bits, cleared.
static bool record_fill(recorder *r, fov_value scalar, const term *dst, fov_value *made)
{
    fov_program *program = r->trace->program;
    const fov_depth depth = dst->form.depth;
    return record_term(r, dst, made) &&
           recorded(r->call,
                    fov_program_apply(program, fov_operation_find("bitwise_and"),
                                      FOV_VALUES(*made, FOV_CONSTANT(0)), NULL, depth, made)) &&
           recorded(r->call, fov_program_apply(program, fov_operation_find("bitwise_or"),
                                               FOV_VALUES(*made, scalar), NULL, depth, made));
}

static bool record_step(recorder *r, const step *s, term *dst, fov_value *made)
{
    py_call *call = r->call;
    fov_program *program = r->trace->program;
    *dst = (term){s->dst_name, s->dst};
    if (!read_term(call, dst))
        return false;
    fov_value values[MAX_STEP_TERMS], mask, kept;
    for (int i = 0; i < s->term_count; i++)
        if (!record_term(r, &s->terms[i], &values[i]))
            return false;

    const bool fills = s->term_count == 1 && s->terms[0].kind == TERM_SCALAR;
    if (fills ? !record_fill(r, values[0], dst, made)
              : !recorded(call, fov_program_apply(program, s->operation, values, s->numbers,
                                                  s->depth, made)))
        return false;
    if (s->mask.kind == TERM_ABSENT)
        return true;
    return check_channels(call, dst, made->channels) && check_depth(call, dst, made->depth) &&
           record_term(r, &s->mask, &mask) && record_term(r, dst, &kept) &&
           recorded(call, fov_program_select(program, mask, *made, kept, s->depth, made));
}

PyObject *trace_step(py_call *call, const step *asked)
{
    recorder r = {call};
    term dst;
    fov_value made;
    if (!join_step(&r, asked) || !r.trace || !record_step(&r, asked, &dst, &made))
        return NULL;
    return deliver(&r, made, &dst);
}

// Neither is delivered until both are recorded, because a dst may be a term too.
void trace_both(py_call *call, const step *first, const step *second, PyObject *made[2])
{
    recorder r = {call};
    term dst[2];
    fov_value values[2];
    const bool both = join_step(&r, first) && join_step(&r, second) && r.trace &&
                      record_step(&r, first, &dst[0], &values[0]) &&
                      record_step(&r, second, &dst[1], &values[1]);
    made[0] = both ? deliver(&r, values[0], &dst[0]) : NULL;
    made[1] = made[0] ? deliver(&r, values[1], &dst[1]) : NULL;
}

PyObject *trace_lookup(py_call *call, const term *src, term *table, PyObject *given_dst)
{
    recorder r = {call};
    term dst = {"dst", given_dst};
    fov_value index, made;
    if (!read_term(call, table) || !read_term(call, &dst) || !join(&r, src->name, src->given) ||
        !join(&r, table->name, table->given) || !join(&r, dst.name, dst.given) || !r.trace ||
        (table->form.channels != 1 && !check_channels(call, table, src->form.channels)) ||
        !record_term(&r, src, &index))
        return NULL;
    const int from = source_of(&r, table);
    if (call->failed)
        return NULL;
    if (from == NO_SOURCE || r.trace->sources[from].is_written)
        return fail(call, PyExc_TypeError, "%s: cannot be computed in the same fused function",
                    table->name);
    if (!recorded(call, fov_program_lookup(r.trace->program, index, table->form.depth,
                                           table->form.channels, &made)))
        return NULL;
    r.trace->inputs[r.trace->input_count++] = (trace_input){from, true};
    return deliver(&r, made, &dst);
}

// Rounds half to even, as cv2.
static int scaled_length(int length, double factor)
{
    const double scaled = rint(length * factor);
    return scaled >= 1 && scaled <= INT32_MAX ? (int)scaled : 0;
}

size_2d resized_size(const resizing *how, const fov_image *src)
{
    if (how->size.width > 0)
        return how->size;
    return (size_2d){scaled_length(src->width, how->params.scale_x),
                     scaled_length(src->height, how->params.scale_y)};
}

PyObject *trace_resize(py_call *call, const term *src, const resizing *how, PyObject *given_dst)
{
    recorder r = {call};
    term dst = {"dst", given_dst};
    if (!read_term(call, &dst) || !join(&r, src->name, src->given) ||
        !join(&r, dst.name, dst.given) || !r.trace)
        return NULL;
    const int from = source_of(&r, src);
    if (call->failed)
        return NULL;
    if (from == NO_SOURCE || r.trace->sources[from].is_written)
        return fail(call, PyExc_TypeError,
                    "%s: was computed in this fused function, which can resize only its arguments",
                    src->name);
    fov_value made;
    call->renamed = (const char *[]){"input", r.trace->sources[from].name, NULL};
    recorded(call,
             fov_program_resized_input(r.trace->program, src->form.depth, src->form.channels,
                                       how->size.width, how->size.height, &how->params, &made));
    call->renamed = NULL;
    if (call->failed)
        return NULL;
    r.trace->inputs[r.trace->input_count++] = (trace_input){from, false, true, *how};
    return deliver(&r, made, &dst);
}

PyObject *trace_reduction(py_call *call, reduction asked, const term *a, const term *b,
                          const term *mask)
{
    recorder r = {call};
    if (!join(&r, a->name, a->given) || !join(&r, b->name, b->given) ||
        !join(&r, mask->name, mask->given) || !r.trace)
        return NULL;
    traced *made = traced_create(r.capsule, NO_SOURCE);
    if (!made)
        return NULL;
    made->is_reduction = true;
    made->reduction = asked;
    if (record_term(&r, a, &made->value) && record_term(&r, b, &made->b) &&
        record_term(&r, mask, &made->mask))
        return (PyObject *)made;
    Py_DECREF(made);
    return NULL;
}
