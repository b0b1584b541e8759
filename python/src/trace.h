// What foveal.fuse records while its function runs on traced values instead of images.
#ifndef FOV_PYTHON_TRACE_H
#define FOV_PYTHON_TRACE_H

#include "report.h"
#include "step.h"

#define TRACE_CAPSULE "foveal.trace"

enum {
    NO_SOURCE = -1,
};

// An array that the function touches: one of its arguments, or one that it closes over.
typedef struct source {
    char name[48];
    PyObject *closed_over;  // Owned. NULL for an argument.
    fov_value value;        // What it holds now. The id is 0 until it is read or written.
    bool is_written;
} source;

// cv2's dsize, fx, fy and interpolation. An empty size leaves it to the scales.
typedef struct resizing {
    size_2d size;
    fov_resize_params params;
} resizing;

// Gives 0 for a side that no image can have.
size_2d resized_size(const resizing *how, const fov_image *src);

typedef struct trace_input {
    int source;
    bool is_table, is_resized;
    resizing resizing;
} trace_input;

typedef struct trace_output {
    int channels;
    fov_depth depth;
    int source;  // That it is written to, or NO_SOURCE for a new image or dst.
} trace_output;

typedef struct trace {
    fov_program *program;
    int64_t pixel_count;  // Of the first argument, to tell tiny images from scalars.
    bool is_recording;
    bool planar;                             // For the outputs that are not written in place.
    source sources[FOV_PROGRAM_MAX_INPUTS];  // The arguments come first.
    trace_input inputs[FOV_PROGRAM_MAX_INPUTS];
    int source_count, argument_count, input_count;

    // Set when the function has returned. It ends in a reduction, or else in outputs.
    bool reduces;
    reduction reduction;
    int reduced_channels;
    trace_output outputs[FOV_PROGRAM_MAX_OUTPUTS];
    int output_count;
    // Owned. A list with an item for each result: an output's index, or a constant in a 1-tuple.
    PyObject *results;
    bool gives_tuple;
} trace;

// foveal.Traced.
typedef struct traced {
    PyObject_HEAD
    PyObject *capsule;  // Owned. Holds the trace.
    int source;         // If not NO_SOURCE, the value is the source's.
    fov_value value;

    // A reduction is recorded only if it is returned. `value` is its a, and an id of 0 means none.
    bool is_reduction;
    reduction reduction;
    fov_value b, mask;
} traced;

// The library's names for a program's images.
extern const char *const program_input_names[FOV_PROGRAM_MAX_INPUTS];
extern const char *const program_output_names[FOV_PROGRAM_MAX_OUTPUTS];

// traced.c
extern PyTypeObject *traced_type;
bool traced_set_up(void);
traced *traced_create(PyObject *capsule, int source_index);
trace *trace_of(const traced *value);
fov_value *value_of(traced *value);
bool traced_form(py_call *call, term *read);  // Fails unless it is an image of a running trace.
int64_t traced_pixel_count(PyObject *object);

static inline bool is_traced(PyObject *object)
{
    return Py_TYPE(object) == traced_type;
}

// trace.c. Each records a call of which some argument is traced, and gives its result.
PyObject *trace_step(py_call *call, const step *asked);
void trace_both(py_call *call, const step *first, const step *second, PyObject *made[2]);
PyObject *trace_lookup(py_call *call, const term *src, term *table, PyObject *dst);
PyObject *trace_resize(py_call *call, const term *src, const resizing *how, PyObject *dst);
PyObject *trace_reduction(py_call *call, reduction asked, const term *a, const term *b,
                          const term *mask);

// Gives the new source's index, or NO_SOURCE. closed_over is borrowed, and may be NULL.
int add_source(py_call *call, trace *to, const char *name, PyObject *closed_over, fov_value form);

// Makes sure that the program holds the source's value.
bool read_source(py_call *call, trace *from, int index);

// False, having raised, for any other status than FOV_OK.
bool recorded(py_call *call, fov_status status);

#endif
