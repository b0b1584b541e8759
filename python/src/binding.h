// All that it takes to write a function of the module. One looks like this:
//
//     BINDING(halve, "src, dst=None", "Each element divided by two.")
//     {
//         const operand *src = arg_input(call, "src");
//         operand *dst = arg_output(call, "dst");
//         if (!args_end(call) || !output_like(call, dst, src, src->image.depth))
//             return NULL;
//         RUN(call, fov_convert(call->queue, &src->image, 0.5, 0, &dst->image, NULL));
//         return result(dst);
//     }
//
// Arguments are read in the signature's order, by position or by name. After the first bad one the
// other readers do nothing, and args_end gives false. The call owns its operands, so any return
// cleans up. Declare the function in foveal/_stubs, and export it from foveal/cv or __init__.py.
#ifndef FOV_PYTHON_BINDING_H
#define FOV_PYTHON_BINDING_H

#include "foreign.h"

enum {
    MAX_OPERANDS = 12,  // On the stack. Split and merge may have an image a channel besides.
    MAX_KEYWORDS = 16,
    NO_DEPTH = -1,
};

// An array or Image that a call reads or writes.
typedef struct operand {
    const char *name;
    fov_image image;
    int axes;          // Of its shape: 1, 2, 3, or 4 for a batch.
    PyObject *object;  // Owned. NULL for an output that is yet to be made.

    // The rest belongs to operand.c.
    Py_buffer buffer;  // Held while buffer.obj is set.
    foreign_array foreign;
    array_layout layout;
    void *packed;  // A copy of a host array that has gaps within its rows.
    bool is_given_output, is_new;
} operand;

typedef struct py_call {
    fov_queue *queue;   // Of the first input's device, where the work runs.
    bool gives_images;  // New outputs are Images and not arrays, because the first input is one.
    // Else they are of this one's library and device, or NumPy's if it is NULL.
    const foreign_array *gives_like;
    // Pairs of the library's name for an argument and ours, then NULL, for messages. May be NULL.
    const char *const *renamed;

    // The rest belongs to the readers.
    const char *function;
    bool failed;
    PyObject *const *positional, *const *keyword_values;
    Py_ssize_t positional_count, next_position;
    const char **keywords;  // Each is NULL once read.
    int keyword_count;
    operand *operands, *more_operands;
    int operand_count;
    const operand *first_input;
} py_call;

typedef struct binding {
    PyMethodDef method;
    struct binding *next;
} binding;

// Defines a function and adds it to the module. Its body follows, and sees `call`.
#define BINDING(name, signature, doc)                                                              \
    static PyObject *name##_body(py_call *call);                                                   \
    static PyObject *name##_entry(PyObject *Py_UNUSED(module), PyObject *const *args,              \
                                  Py_ssize_t count, PyObject *keywords)                            \
    {                                                                                              \
        return call_binding(#name, name##_body, args, count, keywords);                            \
    }                                                                                              \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        static binding entry = {{#name, (PyCFunction)(void (*)(void))name##_entry,                 \
                                 METH_FASTCALL | METH_KEYWORDS,                                    \
                                 #name "(" signature ")\n--\n\n" doc}};                            \
        register_binding(&entry);                                                                  \
    }                                                                                              \
    static PyObject *name##_body(py_call *call)

// Calls the library without the GIL. If that fails, raises and returns from the binding.
#define RUN(call, work)                                                                            \
    do {                                                                                           \
        fov_status status_;                                                                        \
        WITHOUT_GIL(status_, work);                                                                \
        if (status_ != FOV_OK)                                                                     \
            return fail_with_status(call, status_);                                                \
    } while (0)

// module.c
void register_binding(binding *entry);

// call.c
PyObject *call_binding(const char *name, PyObject *(*body)(py_call *call), PyObject *const *args,
                       Py_ssize_t count, PyObject *keywords);

// The next argument, borrowed, or NULL. An optional one that is None counts as absent.
PyObject *arg_required(py_call *call, const char *name);
PyObject *arg_optional(py_call *call, const char *name);

// False if an argument was bad, missing or left over.
bool args_end(py_call *call);

// Each raises, marks the call as failed and gives NULL. The format is PyErr_Format's.
PyObject *fail(py_call *call, PyObject *exception, const char *format, ...);
PyObject *fail_with_status(py_call *call, fov_status status);
PyObject *fail_for_type(py_call *call, const char *name, PyObject *given, const char *wanted);

// arguments.c. Those with a fallback are optional.
typedef struct size_2d {
    int width, height;
} size_2d;

typedef struct point_2d {
    int x, y;
} point_2d;

// One value of an option. A list of them ends with {0}.
typedef struct choice {
    const char *name;
    int value;
    int cv_constant;  // Only for arg_cv_choice.
} choice;

int arg_int(py_call *call, const char *name);
int arg_int_or(py_call *call, const char *name, int fallback);
int arg_at_least(py_call *call, const char *name, int least);
bool arg_bool(py_call *call, const char *name, bool fallback);
double arg_double(py_call *call, const char *name);
double arg_double_or(py_call *call, const char *name, double fallback);
size_2d arg_size(py_call *call, const char *name);  // None is 0x0, as in cv2.
size_2d arg_optional_size(py_call *call, const char *name);
point_2d arg_point(py_call *call, const char *name, point_2d fallback);
fov_border arg_border(py_call *call, const char *name);  // Falls back to FOV_BORDER_DEFAULT.
// Gives whether it was there. Numbers that are not given are 0.
bool arg_border_value(py_call *call, const char *name, double values[FOV_BORDER_VALUE_COUNT]);
void arg_hint(py_call *call);  // cv2's leave to approximate, which we never take.
int arg_cv_depth(py_call *call, const char *name);  // Gives NO_DEPTH for cv2's -1, or for none.
fov_depth arg_dtype(py_call *call, const char *name);
fov_channel_order arg_order(py_call *call, const char *name);
void *arg_capsule(py_call *call, const char *name, const char *kind);
fov_device *arg_device(py_call *call, const char *name);  // Falls back to "auto".

// Options given by name, and by one of cv2's constants. The first choice is the fallback.
int arg_choice(py_call *call, const char *name, const choice *choices);
int arg_cv_choice(py_call *call, const char *name, const choice *choices);

// For an argument that may be of several types, once it is known which.
double to_double(py_call *call, const char *name, PyObject *given);
int to_choice(py_call *call, const char *name, PyObject *given, const choice *choices);
int to_cv_choice(py_call *call, const char *name, int constant, const choice *choices);
fov_border to_border(py_call *call, const char *name, int constant);

// operand.c. None of these gives a NULL operand.
const operand *arg_input(py_call *call, const char *name);
const operand *to_input(py_call *call, const char *name, PyObject *given);  // given may be NULL.
// For more inputs than a call has room for. The binding keeps this one, and must close it.
void to_kept_input(py_call *call, const char *name, PyObject *given, operand *input);
operand *arg_output(py_call *call, const char *name);
operand *to_output(py_call *call, const char *name, PyObject *given);  // given may be NULL.
operand *add_operand(py_call *call, const char *name);  // For an output that is no argument.

// Ends the call's use of an operand. Gives false, having raised, if a call that went well now
// fails.
bool close_operand(operand *pixels, bool went_well);

// Each makes the output, or checks the one that the caller gave. output_like keeps the model's
// shape as it is; output_sized leaves out the axis of a single channel, as cv2 does, and is a
// batch if the first input is one.
bool output_like(py_call *call, operand *output, const operand *model, fov_depth depth);
bool output_sized(py_call *call, operand *output, size_2d size, int channels, fov_depth depth);

static inline PyObject *result(const operand *output)
{
    return Py_NewRef(output->object);
}

#endif
