// The searches that foveal.Matcher and foveal.cv.BFMatcher are made of.
#include "binding.h"
#include "bindings/dmatch.h"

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
    py_call apart = *call;
    apart.operands = &job->operands[job->opened++];
    apart.operand_count = 0;
    const operand *input = to_input(&apart, name, given);
    call->failed = apart.failed;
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
    job->params.ratio = (float)arg_double(call, "ratio", 0);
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
    const float radius = (float)arg_double(call, "radius", NAN);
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

BINDING(match_class, "", "The class of a match, for foveal.cv.")
{
    return args_end(call) ? Py_XNewRef((PyObject *)dmatch_type()) : NULL;
}

// Lists of matches end to end, as Python's bytes.
typedef struct match_arrays {
    const int32_t *starts, *indices, *set_starts;
    const float *distances;
    Py_ssize_t sets;
} match_arrays;

static const void *arg_words(py_call *call, const char *name, Py_ssize_t *count)
{
    PyObject *given = arg_required(call, name);
    if (given && !PyBytes_Check(given))
        fail_for_type(call, name, given, "bytes");
    *count = call->failed ? 0 : PyBytes_Size(given) / (Py_ssize_t)sizeof(int32_t);
    return call->failed ? NULL : PyBytes_AsString(given);
}

// The last set that starts at or before the index, which skips sets without rows.
static int set_of(const match_arrays *arrays, int32_t index)
{
    Py_ssize_t low = 0, high = arrays->sets;
    while (high - low > 1) {
        const Py_ssize_t middle = (low + high) / 2;
        *(arrays->set_starts[middle] <= index ? &low : &high) = middle;
    }
    return (int)low;
}

static PyObject *objects_of_query(const match_arrays *arrays, PyTypeObject *type, int query)
{
    const int32_t first = arrays->starts[query];
    int32_t count = arrays->starts[query + 1] - first;
    while (count > 0 && arrays->indices[first + count - 1] < 0)
        count--;
    PyObject *list = PyTuple_New(count);
    for (int32_t n = 0; list && n < count; n++) {
        const int32_t index = arrays->indices[first + n], set = set_of(arrays, index);
        PyObject *match = dmatch_create(type, query, index - arrays->set_starts[set], set,
                                        arrays->distances[first + n]);
        if (!match || PyTuple_SetItem(list, n, match) < 0)
            Py_CLEAR(list);
    }
    return list;
}

BINDING(match_objects, "starts, indices, distances, set_starts",
        "A tuple of matches for each query, without those of index -1, from the arrays' bytes.")
{
    match_arrays arrays;
    Py_ssize_t starts, indices, distances;
    arrays.starts = arg_words(call, "starts", &starts);
    arrays.indices = arg_words(call, "indices", &indices);
    arrays.distances = arg_words(call, "distances", &distances);
    arrays.set_starts = arg_words(call, "set_starts", &arrays.sets);
    PyTypeObject *type = args_end(call) ? dmatch_type() : NULL;
    if (!type)
        return NULL;
    bool fit = starts > 0 && starts <= INT32_MAX && arrays.sets > 0 && distances == indices;
    for (Py_ssize_t i = 0; fit && i < starts; i++)
        fit = arrays.starts[i] >= (i ? arrays.starts[i - 1] : 0) && arrays.starts[i] <= indices;
    if (!fit)
        return fail(call, PyExc_ValueError, "starts: do not fit the other arrays");

    PyObject *lists = PyTuple_New(starts - 1);
    for (int query = 0; lists && query < starts - 1; query++) {
        PyObject *list = objects_of_query(&arrays, type, query);
        if (!list || PyTuple_SetItem(lists, query, list) < 0)
            Py_CLEAR(lists);
    }
    return lists;
}
