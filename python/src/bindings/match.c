// The searches that foveal.Matcher and foveal.cv.BFMatcher are made of.
#include "binding.h"

#include <math.h>
#include <stdlib.h>

static const choice norms[] = {
    {"l2", FOV_MATCH_L2},           {"l2sqr", FOV_MATCH_L2SQR},       {"l1", FOV_MATCH_L1},
    {"hamming", FOV_MATCH_HAMMING}, {"hamming2", FOV_MATCH_HAMMING2}, {0},
};

// There may be more train sets than a call has room for, so they have operands of their own.
typedef struct search {
    const operand *query;
    fov_match_params params;
    int sets, opened;
    operand *operands;
    fov_image *train;
    const fov_image **masks;
} search;

static const fov_image *open_input(py_call *call, search *job, const char *name, PyObject *given)
{
    operand *input = &job->operands[job->opened++];
    to_kept_input(call, name, given, input);
    return &input->image;
}

static void arg_search(py_call *call, search *job)
{
    job->query = arg_input(call, "query");
    PyObject *train = arg_required(call, "train"), *masks = arg_required(call, "masks");
    job->params.size = sizeof job->params;
    job->params.norm = arg_choice(call, "norm", norms);
    if (call->failed)
        return;
    const Py_ssize_t sets = PyTuple_Check(train) ? PyTuple_Size(train) : -1;
    if (sets < 0 || sets > INT32_MAX / 2 || !PyTuple_Check(masks) || PyTuple_Size(masks) != sets) {
        fail(call, PyExc_TypeError, "train and masks: must be tuples of one length");
        return;
    }

    job->sets = (int)sets;
    job->operands = malloc(2 * ((size_t)sets + 1) * sizeof(operand));
    job->train = malloc(((size_t)sets + 1) * sizeof(fov_image));
    job->params.masks = job->masks = calloc((size_t)sets + 1, sizeof(fov_image *));
    if (!job->operands || !job->train || !job->masks) {
        fail(call, PyExc_MemoryError, "train: out of memory for %zd sets", sets);
        return;
    }
    for (int set = 0; set < sets && !call->failed; set++) {
        PyObject *mask = PyTuple_GetItem(masks, set);
        job->train[set] = *open_input(call, job, "train", PyTuple_GetItem(train, set));
        if (mask != Py_None && !call->failed)
            job->masks[set] = open_input(call, job, "mask", mask);
    }
}

static PyObject *end_search(search *job, PyObject *returned)
{
    for (int i = 0; i < job->opened; i++)
        if (!close_operand(&job->operands[i], returned != NULL))
            Py_CLEAR(returned);
    free(job->operands);
    free(job->train);
    free((void *)job->masks);
    return returned;
}

static fov_image as_column(fov_image row)
{
    row.height = row.width;
    row.width = 1;
    row.row_stride = (int64_t)fov_depth_size(row.depth);
    return row;
}

static PyObject *find_nearest(py_call *call, search *job)
{
    const int k = arg_int(call, "k");
    PyObject *radius = arg_optional(call, "radius");
    job->params.has_radius = radius != NULL;
    job->params.radius = radius ? (float)to_double(call, "radius", radius) : 0;
    job->params.ratio = (float)arg_double_or(call, "ratio", 0);
    job->params.cross_check = arg_bool(call, "cross_check", false);
    const bool flat = arg_bool(call, "flat", false);
    operand *indices = add_operand(call, "indices"), *distances = add_operand(call, "distances");
    if (!args_end(call))
        return NULL;
    if (k < 1)
        return fail(call, PyExc_ValueError, "k: %d is not 1 or more", k);
    const int queries = job->query->image.height;
    const operand model = {
        .image = fov_image_wrap(NULL, flat ? queries : k, flat ? 1 : queries, 1, FOV_S32, 0),
        .axes = flat ? 1 : 2};
    if (!output_like(call, indices, &model, FOV_S32) ||
        !output_like(call, distances, &model, FOV_F32))
        return NULL;

    const fov_image index_rows = flat ? as_column(indices->image) : indices->image;
    const fov_image distance_rows = flat ? as_column(distances->image) : distances->image;
    RUN(call, fov_match(call->queue, &job->query->image, job->train, job->sets, &index_rows,
                        &distance_rows, &job->params));
    return PyTuple_Pack(2, indices->object, distances->object);
}

BINDING(match_nearest, "query, train, masks, norm, k, radius, ratio, cross_check, flat",
        "The indices and distances of each query's k nearest rows in a tuple of train sets.\n\n"
        "With flat, k is 1 and the results have one axis.")
{
    search job = {0};
    arg_search(call, &job);
    return end_search(&job, find_nearest(call, &job));
}

// A borrowed reference to a copy of one row, of the query's kind. None for a row that is empty.
static PyObject *copy_row(py_call *call, const char *name, const fov_image *row)
{
    if (row->width == 0)
        return Py_None;
    operand *copy = add_operand(call, name);
    if (!output_like(call, copy, &(operand){.image = *row, .axes = 1}, row->depth))
        return NULL;
    RUN(call, fov_copy(call->queue, row, &copy->image));
    return copy->object;
}

static PyObject *find_within(py_call *call, const search *job, fov_matches *found)
{
    const float radius = (float)arg_double_or(call, "radius", NAN);
    if (!args_end(call))
        return NULL;
    RUN(call, fov_match_radius(call->queue, &job->query->image, job->train, job->sets, radius,
                               &job->params, found));
    PyObject *starts = copy_row(call, "starts", &found->starts);
    PyObject *indices = starts ? copy_row(call, "indices", &found->indices) : NULL;
    PyObject *distances = indices ? copy_row(call, "distances", &found->distances) : NULL;
    return distances ? PyTuple_Pack(3, starts, indices, distances) : NULL;
}

BINDING(match_within, "query, train, masks, norm, radius",
        "Where each query's matches start, then their indices and distances, or None if none.")
{
    search job = {0};
    fov_matches found = {0};
    arg_search(call, &job);
    PyObject *returned = find_within(call, &job, &found);
    fov_matches_release(&found);
    return end_search(&job, returned);
}
