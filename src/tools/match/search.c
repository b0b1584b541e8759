// The passes that make up each kind of search, on any device.
#include "tools/match/search.h"

#include "gpu/kernel.h"

enum {
    FIRST_ROOM = 16,  // A radius search is done in one pass if no query has more matches.
};

static const match_engine *engine_of(const match_job *job)
{
    return fov_queue_is_cpu(job->queue) ? ISA_PICK(fov_match_cpu) : &fov_match_gpu;
}

static int32_t query_count(const match_job *job)
{
    return job->query->height * job->query->batch;
}

static fov_status create_lists(const match_job *job, match_lists *lists, int64_t keys)
{
    fov_device *device = fov_queue_device(job->queue);
    if (keys > INT64_C(1) << 48)
        return FAIL(FOV_ERR_MEMORY, "out of memory for %lld matches", (long long)keys);
    TRY(fov_buffer_create(device, (size_t)keys * sizeof(uint64_t), &lists->keys));
    TRY(fov_buffer_create(device, (size_t)lists->count * sizeof(int32_t), &lists->counts));
    if (!lists->starts)
        lists->starts = lists->counts;
    return engine_of(job)->clear(job->queue, lists);
}

static void release_lists(match_lists *lists)
{
    fov_buffer_release(&lists->keys);
    fov_buffer_release(&lists->counts);
}

// One image of a batch, or the image that serves the whole batch.
static fov_image image_at(const fov_image *batch, int index)
{
    fov_image image = *batch;
    image.offset += batch->batch > 1 ? index * batch->batch_stride : 0;
    image.batch = 1;
    return image;
}

static match_pass pass_of(const match_job *job, int image, int set, int32_t first_index)
{
    const fov_image *mask = job->params.masks ? job->params.masks[set] : NULL;
    return (match_pass){.norm = job->params.norm,
                        .query = image_at(job->query, image),
                        .train = image_at(&job->train[set], image),
                        .first_index = first_index,
                        .first_list = (int64_t)image * job->query->height,
                        .has_mask = mask != NULL,
                        .mask = image_at(mask ? mask : job->query, image),
                        .mask_query_step = mask ? mask->row_stride : 0,
                        .mask_row_step = 1};
}

// The pass in which the set's rows look for their nearest queries.
static match_pass reversed(const match_job *job, int image, match_pass pass)
{
    return (match_pass){.norm = pass.norm,
                        .query = pass.train,
                        .train = pass.query,
                        .first_list = (int64_t)image * job->train_rows + pass.first_index,
                        .has_mask = pass.has_mask,
                        .mask = pass.mask,
                        .mask_query_step = pass.mask_row_step,
                        .mask_row_step = pass.mask_query_step};
}

static fov_status fill_lists(const match_job *job, match_lists *lists, int64_t keys, bool backward)
{
    TRY(create_lists(job, lists, keys));
    for (int image = 0; image < job->query->batch; image++) {
        int32_t first_index = 0;
        for (int set = 0; set < job->sets; first_index += job->train[set++].height) {
            match_pass pass = pass_of(job, image, set, first_index);
            if (backward)
                pass = reversed(job, image, pass);
            TRY(engine_of(job)->search(job->queue, &pass, lists));
        }
    }
    return FOV_OK;
}

fov_status fov_match_nearest(const match_job *job, const fov_image *indices,
                             const fov_image *distances)
{
    const fov_match_params *params = &job->params;
    const list_report report = {.indices = fov_gpu_view(indices),
                                .distances = fov_gpu_view(distances),
                                .ceiling = ceiling_of(params->has_radius, params->radius),
                                .lists = query_count(job),
                                .queries = job->query->height,
                                .width = indices->width,
                                .train_rows = params->cross_check ? job->train_rows : 0,
                                .ratio = params->ratio};
    const list_shape shape =
        params->ratio > 0
            ? (list_shape){ceiling_of(false, 0), 2}
            : (list_shape){report.ceiling, MAX_OF(1, MIN_OF(indices->width, job->train_rows))};
    match_lists lists = {shape, report.lists};
    match_lists back = {{report.ceiling, 1}, report.train_rows * job->query->batch};

    fov_status status = fill_lists(job, &lists, (int64_t)lists.count * shape.room, false);
    if (status == FOV_OK && back.count)
        status = fill_lists(job, &back, back.count, true);
    if (status == FOV_OK)
        status = engine_of(job)->report(job->queue, &lists, &report,
                                        back.count ? back.keys : lists.keys, indices, distances);
    release_lists(&lists);
    release_lists(&back);
    return status;
}

// Turns counts, which have a spare element after them, into where each list starts.
static fov_status add_up(int32_t *counts, int32_t lists, int32_t *longest)
{
    int32_t total = 0;
    for (int32_t i = 0; i < lists; i++) {
        const int32_t count = counts[i];
        *longest = MAX_OF(*longest, count);
        counts[i] = total;
        if (__builtin_add_overflow(total, count, &total))
            return FAIL(FOV_ERR_MEMORY, "radius: gives 2^31 matches or more");
    }
    counts[lists] = total;
    return FOV_OK;
}

static fov_status find_starts(const match_job *job, const match_lists *lists, fov_matches *matches,
                              int32_t *longest)
{
    fov_device *device = fov_queue_device(job->queue);
    fov_image starts;
    TRY(fov_image_create(device, lists->count + 1, 1, 1, FOV_S32, &matches->starts));
    TRY(fov_image_create(NULL, lists->count + 1, 1, 1, FOV_S32, &starts));
    int32_t *numbers = fov_image_pixels(&starts);
    const fov_image to = fov_image_wrap(numbers, lists->count, 1, 1, FOV_S32, 0);
    fov_image from = to;
    from.buffer = lists->counts;

    fov_status status = fov_copy(job->queue, &from, &to);
    if (status == FOV_OK)
        status = add_up(numbers, lists->count, longest);
    if (status == FOV_OK) {
        matches->count = numbers[lists->count];
        status = fov_copy(job->queue, &starts, &matches->starts);
    }
    fov_image_release(&starts);
    return status;
}

static fov_status gather_within(const match_job *job, match_lists *lists, fov_matches *matches)
{
    int32_t longest = 0;
    TRY(fill_lists(job, lists, (int64_t)lists->count * FIRST_ROOM, false));
    TRY(find_starts(job, lists, matches, &longest));
    if (matches->count == 0)
        return FOV_OK;

    fov_device *device = fov_queue_device(job->queue);
    TRY(fov_image_create(device, matches->count, 1, 1, FOV_S32, &matches->indices));
    TRY(fov_image_create(device, matches->count, 1, 1, FOV_F32, &matches->distances));
    lists->starts = matches->starts.buffer;
    if (longest > FIRST_ROOM) {
        release_lists(lists);
        lists->shape = (list_shape){lists->shape.ceiling};
        TRY(fill_lists(job, lists, matches->count, false));
    }
    const list_report report = {
        .ceiling = lists->shape.ceiling, .lists = lists->count, .queries = job->query->height};
    return engine_of(job)->report(job->queue, lists, &report, lists->keys, &matches->indices,
                                  &matches->distances);
}

fov_status fov_match_within(const match_job *job, fov_matches *matches)
{
    match_lists lists = {{ceiling_of(true, job->params.radius), FIRST_ROOM, true},
                         query_count(job)};
    const fov_status status = gather_within(job, &lists, matches);
    release_lists(&lists);
    return status;
}
