// What a pointwise operation or a reduction reads: pixels, a scalar, or a value that fuse traces.
#ifndef FOV_PYTHON_TERM_H
#define FOV_PYTHON_TERM_H

#include "binding.h"

typedef enum term_kind {
    TERM_ABSENT,
    TERM_PIXELS,
    TERM_TRACED,
    TERM_SCALAR,
} term_kind;

typedef struct term {
    const char *name;
    PyObject *given;  // Borrowed. NULL if absent.

    // The rest is set by reading it.
    term_kind kind;
    const operand *pixels;  // Only for TERM_PIXELS.
    fov_value form;         // Its depth and channels, and a scalar's numbers.
} term;

// Which channels `5` and `(5,)` reach. cv2's functions do not agree; the others get 0.
typedef enum scalar_rule {
    NO_SCALARS,
    NUMBER_FILLS,     // 5 reaches all, and (5,) the first.
    SINGLETON_FILLS,  // The other way round.
    FIRST_FILLS,      // Both reach all, and any further numbers are ignored.
} scalar_rule;

// A Python or NumPy number, or an array without axes.
bool is_number(PyObject *given);

// Reads a term that cannot be a scalar.
bool read_term(py_call *call, term *image);

// Reads terms of which any but one may be a scalar, and gives the first that is not, or NULL.
// A vector of up to four numbers is a scalar only beside an image that it cannot be paired with.
const term *read_terms(py_call *call, term *terms, int count, scalar_rule rule);

// The same for one term, beside an image that has been read.
bool read_term_beside(py_call *call, term *other, const term *image, scalar_rule rule);

// Each passes an absent term and a scalar.
bool check_channels(py_call *call, const term *checked, int channels);
bool check_depth(py_call *call, const term *checked, fov_depth depth);

// A lookup table of any shape as one row.
bool read_table(py_call *call, const char *name, PyObject *given, fov_image *row);

// As output_like, but without the axis of a single channel, as cv2's results are.
bool output_as_cv2(py_call *call, operand *output, const operand *model, int channels,
                   fov_depth depth);

// Handing the GIL over costs more than work on this many elements can hold up other threads.
static inline bool is_brief(const py_call *call, const fov_image *image)
{
    return !call->queue &&
           (double)image->width * image->height * image->channels * image->batch <= 32768;
}

// As WITHOUT_GIL and RUN, for work whose cost is in proportion to the image.
#define WORK_OVER(call, image, status, work)                                                       \
    do {                                                                                           \
        PyThreadState *thread_ = is_brief(call, image) ? NULL : PyEval_SaveThread();               \
        (status) = (work);                                                                         \
        if (thread_)                                                                               \
            PyEval_RestoreThread(thread_);                                                         \
    } while (0)

#define RUN_OVER(call, image, work)                                                                \
    do {                                                                                           \
        fov_status status_;                                                                        \
        WORK_OVER(call, image, status_, work);                                                     \
        if (status_ != FOV_OK)                                                                     \
            return fail_with_status(call, status_);                                                \
    } while (0)

// Room for a call's `renamed`, for one that learns its names as it goes.
typedef struct renaming {
    const char *pairs[2 * (FOV_PROGRAM_MAX_INPUTS + FOV_PROGRAM_MAX_OUTPUTS) + 1];
    int count;
} renaming;

static inline void rename_as(renaming *names, const char *theirs, const char *ours)
{
    names->pairs[names->count++] = theirs;
    names->pairs[names->count++] = ours;
    names->pairs[names->count] = NULL;
}

#endif
