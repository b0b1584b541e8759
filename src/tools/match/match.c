// The entry points of matching, and their checks.
#include "core/check.h"
#include "tools/match/search.h"

#include <stdio.h>

typedef struct item_name {
    char text[24];
} item_name;

static item_name name_of(const match_job *job, const char *one, const char *many, int set)
{
    item_name name;
    if (job->sets == 1)
        snprintf(name.text, sizeof name.text, "%s", one);
    else
        snprintf(name.text, sizeof name.text, "%s[%d]", many, set);
    return name;
}

static const fov_image *mask_of(const match_job *job, int set)
{
    return job->params.masks ? job->params.masks[set] : NULL;
}

static long long length_of(const fov_image *rows)
{
    return (long long)rows->width * rows->channels;
}

static fov_status check_query(const match_job *job)
{
    const fov_image *query = job->query;
    TRY(fov_check_input(job->queue, query, "query"));
    TRY(fov_check_depth(query, "query", DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_F32)));
    if ((unsigned)job->params.norm > FOV_MATCH_HAMMING2)
        return FAIL(FOV_ERR_ARGUMENT, "norm: %d is not a norm", (int)job->params.norm);
    if (job->params.norm >= FOV_MATCH_HAMMING && query->depth != FOV_U8)
        return FAIL(FOV_ERR_DEPTH, "query: is f32, but Hamming distances need u8");
    if (length_of(query) > FOV_MATCH_MAX_LENGTH)
        return FAIL(FOV_ERR_SHAPE, "query: its descriptors have %lld elements, more than %d",
                    length_of(query), FOV_MATCH_MAX_LENGTH);
    if ((int64_t)query->height * query->batch >= INT32_MAX)
        return FAIL(FOV_ERR_SHAPE, "query: has 2^31 - 1 descriptors or more");
    return FOV_OK;
}

static fov_status check_batch(const match_job *job, const fov_image *image, const char *name)
{
    if (image->batch != 1 && image->batch != job->query->batch)
        return FAIL(FOV_ERR_SHAPE, "%s: is a batch of %d, but query is of %d", name, image->batch,
                    job->query->batch);
    return FOV_OK;
}

static fov_status check_set(const match_job *job, int set)
{
    const fov_image *query = job->query, *train = &job->train[set], *mask = mask_of(job, set);
    item_name name = name_of(job, "train", "train", set);
    TRY(fov_check_input(job->queue, train, name.text));
    if (train->depth != query->depth)
        return FAIL(FOV_ERR_DEPTH, "%s: is %s, but query is %s", name.text,
                    fov_depth_name(train->depth), fov_depth_name(query->depth));
    if (length_of(train) != length_of(query))
        return FAIL(FOV_ERR_SHAPE, "%s: its descriptors have %lld elements, but query's have %lld",
                    name.text, length_of(train), length_of(query));
    TRY(check_batch(job, train, name.text));
    if (!mask)
        return FOV_OK;

    name = name_of(job, "mask", "masks", set);
    TRY(fov_check_input(job->queue, mask, name.text));
    TRY(fov_check_depth(mask, name.text, DEPTH_BIT(FOV_U8)));
    if (mask->height != query->height || mask->width != train->height || mask->channels != 1)
        return FAIL(FOV_ERR_SHAPE,
                    "%s: must have one channel, a row for each of %d queries and a column for each "
                    "of %d train rows",
                    name.text, query->height, train->height);
    return check_batch(job, mask, name.text);
}

static fov_status check_job(match_job *job, const fov_match_params *params)
{
    TRY(fov_read_params(params, &job->params, sizeof job->params));
    TRY(check_query(job));
    if (job->sets < 0)
        return FAIL(FOV_ERR_ARGUMENT, "sets: %d is negative", job->sets);
    if (job->sets > 0 && !job->train)
        return FAIL(FOV_ERR_ARGUMENT, "train: is NULL");
    for (int set = 0; set < job->sets; set++) {
        TRY(check_set(job, set));
        if (__builtin_add_overflow(job->train_rows, job->train[set].height, &job->train_rows))
            return FAIL(FOV_ERR_SHAPE, "train: has 2^31 descriptors or more");
    }
    return FOV_OK;
}

static fov_status check_radius(const fov_match_params *params)
{
    if (!params->has_radius && params->radius != 0)
        return FAIL(FOV_ERR_ARGUMENT, "radius: is set, but has_radius is not");
    if (params->has_radius && !(params->radius >= 0))
        return FAIL(FOV_ERR_ARGUMENT, "radius: %g is not 0 or more", params->radius);
    return FOV_OK;
}

static fov_status check_result(const match_job *job, const fov_image *result, const char *name,
                               fov_depth depth, const fov_image *indices)
{
    TRY(fov_check_output(job->queue, result, name));
    TRY(fov_check_depth(result, name, DEPTH_BIT(depth)));
    TRY(fov_check_shape(result, name, indices->width, job->query->height, 1, job->query->batch));
    TRY(fov_check_apart(result, name, job->query, "query"));
    for (int set = 0; set < job->sets; set++) {
        TRY(fov_check_apart(result, name, &job->train[set], "train"));
        if (mask_of(job, set))
            TRY(fov_check_apart(result, name, mask_of(job, set), "mask"));
    }
    return FOV_OK;
}

fov_status fov_match(fov_queue *queue, const fov_image *query, const fov_image *train, int sets,
                     const fov_image *indices, const fov_image *distances,
                     const fov_match_params *params)
{
    match_job job = {queue, query, train, sets};
    TRY(check_job(&job, params));
    TRY(check_radius(&job.params));
    TRY(check_result(&job, indices, "indices", FOV_S32, indices));
    TRY(check_result(&job, distances, "distances", FOV_F32, indices));
    TRY(fov_check_apart(distances, "distances", indices, "indices"));
    if (!(job.params.ratio >= 0 && job.params.ratio <= 1))
        return FAIL(FOV_ERR_ARGUMENT, "ratio: %g is not between 0 and 1", job.params.ratio);
    if ((job.params.ratio > 0 || job.params.cross_check) && indices->width != 1)
        return FAIL(FOV_ERR_ARGUMENT, "%s: needs k = 1, not %d",
                    job.params.cross_check ? "cross_check" : "ratio", indices->width);
    if (job.params.cross_check && (int64_t)job.train_rows * query->batch > INT32_MAX)
        return FAIL(FOV_ERR_SHAPE, "cross_check: the batch has 2^31 train rows or more");
    return fov_match_nearest(&job, indices, distances);
}

fov_status fov_match_radius(fov_queue *queue, const fov_image *query, const fov_image *train,
                            int sets, float radius, const fov_match_params *params,
                            fov_matches *matches)
{
    match_job job = {queue, query, train, sets};
    TRY(check_job(&job, params));
    if (!matches)
        return FAIL(FOV_ERR_ARGUMENT, "matches: is NULL");
    if (job.params.has_radius || job.params.radius != 0 || job.params.ratio != 0 ||
        job.params.cross_check)
        return FAIL(FOV_ERR_ARGUMENT, "params: radius, ratio and cross_check are for fov_match");
    job.params.has_radius = true;
    job.params.radius = radius;
    TRY(check_radius(&job.params));

    fov_matches found = {0};
    const fov_status status = fov_match_within(&job, &found);
    if (status == FOV_OK)
        *matches = found;
    else
        fov_matches_release(&found);
    return status;
}

void fov_matches_release(fov_matches *matches)
{
    if (!matches)
        return;
    fov_image_release(&matches->starts);
    fov_image_release(&matches->indices);
    fov_image_release(&matches->distances);
    matches->count = 0;
}
