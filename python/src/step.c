// Holds a step's terms to cv2's rules, and runs it.
#include "step.h"

#include "ndarray.h"
#include "trace.h"

static bool check_float(py_call *call, const term *checked)
{
    return checked->form.depth > FOV_S32 ||
           fail(call, PyExc_TypeError, "%s: is %S, but must be float16, float32 or float64",
                checked->name, dtype_of_depth(checked->form.depth));
}

static const term *read_step_terms(py_call *call, step *s)
{
    const scalar_rule rule = s->recipe->scalars;
    if (!(s->recipe->rules & FIRST_IS_IMAGE))
        return read_terms(call, s->terms, s->term_count, rule);
    bool read = read_term(call, s->terms);
    for (int i = 1; read && i < s->term_count; i++)
        read = read_term_beside(call, &s->terms[i], s->terms, rule);
    return read ? s->terms : NULL;
}

static bool check_terms(py_call *call, const step *s, const term *model)
{
    const unsigned rules = s->recipe->rules;
    const int alike = s->term_count - (rules & ENDS_IN_WEIGHTS ? 2 : 0);
    // dtype= lets depths differ, and an accumulator has its own.
    const bool mixes = s->depth != NO_DEPTH && !(rules & GIVES_U8);
    const int of_one_depth = mixes ? 0 : alike - (rules & ACCUMULATES ? 1 : 0);
    for (int i = 0; i < s->term_count; i++)
        if (!check_channels(call, &s->terms[i], i < alike ? model->form.channels : 1) ||
            (i < of_one_depth && !check_depth(call, &s->terms[i], model->form.depth)))
            return false;
    return true;
}

static bool read_mask(py_call *call, term *mask, const term *model)
{
    return read_term(call, mask) &&
           (mask->kind == TERM_ABSENT ||
            (check_depth(call, mask, FOV_U8) &&
             (mask->form.channels == model->form.channels || check_channels(call, mask, 1))));
}

const term *settle_step(py_call *call, step *s)
{
    const term *model = read_step_terms(call, s);
    if (!model || !check_terms(call, s, model) || !read_mask(call, &s->mask, model))
        return NULL;
    const unsigned rules = s->recipe->rules;
    const term *typed = rules & ACCUMULATES ? &s->terms[s->term_count - 1] : model;
    if (rules & (FLOATS_ONLY | ACCUMULATES) && !check_float(call, typed))
        return NULL;
    if (s->depth == NO_DEPTH)
        s->depth = (int)typed->form.depth;
    return model;
}

bool step_is_traced(const step *s)
{
    bool any = s->mask.kind == TERM_TRACED || (s->dst && is_traced(s->dst));
    for (int i = 0; i < s->term_count; i++)
        any |= s->terms[i].kind == TERM_TRACED;
    return any;
}

const fov_image *image_of(const term *read, fov_image *scalar)
{
    if (read->kind == TERM_PIXELS)
        return &read->pixels->image;
    *scalar = fov_scalar(read->form.numbers, read->form.channels);
    return scalar;
}

static void start_renaming(py_call *call, renaming *names)
{
    names->count = 0;
    call->renamed = names->pairs;
}

static PyObject *apply(py_call *call, const step *s, const operand *dst, renaming *names)
{
    fov_image scalars[MAX_STEP_TERMS];
    const fov_image *images[MAX_STEP_TERMS];
    rename_as(names, "dst", s->dst_name);
    for (int i = 0; i < s->term_count; i++) {
        images[i] = image_of(&s->terms[i], &scalars[i]);
        rename_as(names, s->operation->argument_names[i], s->terms[i].name);
    }
    const fov_pointwise_params *params =
        s->mask.given ? FOV_PARAMS(fov_pointwise_params, .mask = &s->mask.pixels->image) : NULL;
    RUN_OVER(call, &dst->image,
             fov_apply(call->queue, s->operation, images, s->numbers, &dst->image, params));
    return result(dst);
}

typedef struct masked_program {
    fov_program *program;
    const fov_image *inputs[MAX_STEP_TERMS + 1];
    int input_count;
    renaming *names;
} masked_program;

static fov_status add_input(masked_program *masked, const term *read, fov_value *value)
{
    *value = read->form;
    if (read->kind == TERM_SCALAR)
        return FOV_OK;
    rename_as(masked->names, program_input_names[masked->input_count], read->name);
    masked->inputs[masked->input_count++] = &read->pixels->image;
    return fov_program_input(masked->program, read->form.depth, read->form.channels, value);
}

static fov_status build_and_run(fov_queue *queue, masked_program *masked, const step *s,
                                const fov_image *dst)
{
    fov_value values[MAX_STEP_TERMS], mask, made;
    fov_status status = fov_program_create(&masked->program);
    for (int i = 0; status == FOV_OK && i < s->term_count; i++)
        status = add_input(masked, &s->terms[i], &values[i]);
    fov_program *program = masked->program;
    if (status == FOV_OK)
        status = add_input(masked, &s->mask, &mask);
    if (status == FOV_OK)
        status = fov_program_apply(program, s->operation, values, s->numbers, dst->depth, &made);
    if (status == FOV_OK)
        status = fov_program_select(program, mask, made, FOV_CONSTANT(0), dst->depth, &made);
    if (status == FOV_OK)
        status = fov_program_output(program, made);
    if (status == FOV_OK)
        status = fov_program_run(queue, program, masked->inputs, &dst);
    fov_program_destroy(&masked->program);
    return status;
}

// A new dst is zero outside the mask. A program spares it being cleared and then read back.
static PyObject *apply_or_zero(py_call *call, const step *s, const operand *dst, renaming *names)
{
    masked_program masked = {.names = names};
    rename_as(names, program_output_names[0], s->dst_name);
    RUN_OVER(call, &dst->image, build_and_run(call->queue, &masked, s, &dst->image));
    return result(dst);
}

PyObject *finish_step(py_call *call, step *s, const term *model)
{
    if (step_is_traced(s))
        return trace_step(call, s);

    const unsigned rules = s->recipe->rules;
    const int channels = rules & GIVES_ONE_CHANNEL ? 1 : model->form.channels;
    operand *dst = to_output(call, s->dst_name, s->dst);
    if (call->failed ||
        !(rules & KEEPS_AXES ? output_like(call, dst, model->pixels, s->depth)
                             : output_as_cv2(call, dst, model->pixels, channels, s->depth)))
        return NULL;

    renaming names;
    start_renaming(call, &names);
    PyObject *made = (s->mask.given && !s->dst ? apply_or_zero : apply)(call, s, dst, &names);
    call->renamed = NULL;
    return made;
}

PyObject *run_step(py_call *call, step *s)
{
    const term *model = settle_step(call, s);
    return model ? finish_step(call, s, model) : NULL;
}
