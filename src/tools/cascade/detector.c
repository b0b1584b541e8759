#include "tools/cascade/search.h"
#include "tools/checks.h"

#include <stdlib.h>

enum {
    // A GPU takes as many images at once as have about this many windows.
    WINDOWS_AT_ONCE = 4 << 20,
    MAX_AT_ONCE = 256,
};

struct fov_detector {
    fov_cascade *model;
    const search_engine *engine;
    cascade_plan plan;
    bool has_plan;
    search_setup setup;
    void *state;  // The engine's, for the plan. Made on demand.

    fov_image uploaded_images, uploaded_roi;
    hit_list hits;
    fov_detection *items;
    fov_detections found;
};

fov_status fov_detector_create(fov_queue *queue, fov_cascade *model, fov_detector **detector)
{
    if (!detector)
        return FAIL(FOV_ERR_ARGUMENT, "detector: is NULL");
    TRY(fov_device_check(fov_queue_device(queue)));
    fov_detector *made;
    TRY(ALLOCATE(made, 1));
    made->model = fov_cascade_retain(model);
    const fov_status status = model ? FOV_OK : fov_cascade_people(&made->model);
    if (status != FOV_OK) {
        free(made);
        return status;
    }
    made->setup = (search_setup){queue, made->model, &made->plan};
    made->engine = !fov_queue_is_cpu(queue)                      ? &fov_search_on_gpu
                   : made->model->info.kind == FOV_CASCADE_CELLS ? &fov_cells_on_cpu
                                                                 : &fov_rects_on_cpu;
    *detector = made;
    return FOV_OK;
}

static void drop_state(fov_detector *detector)
{
    if (detector->state)
        detector->engine->destroy(detector->state);
    detector->state = NULL;
}

void fov_detector_destroy(fov_detector **detector)
{
    if (!detector || !*detector)
        return;
    fov_detector *gone = *detector;
    *detector = NULL;
    drop_state(gone);
    fov_image_release(&gone->uploaded_images);
    fov_image_release(&gone->uploaded_roi);
    fov_cascade_release(&gone->model);
    free(gone->hits.items);
    free(gone->items);
    free(gone);
}

static fov_status check(const fov_queue *queue, const fov_image *images,
                        const fov_detect_params *options)
{
    TRY(fov_check_upload(queue, images, "images"));
    TRY(fov_check_picture(images, "images"));
    TRY(fov_check_order(options->order));
    if (options->has_threshold && isnan(options->threshold))
        return FAIL(FOV_ERR_ARGUMENT, "threshold: is NaN");
    if (!options->has_threshold && options->threshold != 0)
        return FAIL(FOV_ERR_ARGUMENT, "threshold: is set, but has_threshold is not");
    const fov_image *roi = options->roi;
    if (!roi)
        return FOV_OK;
    TRY(fov_check_upload(queue, roi, "roi"));
    TRY(fov_check_depth(roi, "roi", DEPTH_BIT(FOV_U8)));
    return fov_check_shape(roi, "roi", images->width, images->height, 1,
                           roi->batch == 1 ? 1 : images->batch);
}

// Keeps the plan and the engine's memory while the sizes stay the same.
static fov_status prepare(fov_detector *detector, const fov_image *images,
                          const fov_detect_params *options)
{
    const plan_request request = {images->width, images->height, options->min_height,
                                  options->max_height};
    const plan_request *last = &detector->plan.request;
    if (!detector->has_plan || last->width != request.width || last->height != request.height ||
        last->min_height != request.min_height || last->max_height != request.max_height) {
        drop_state(detector);
        detector->has_plan = false;
        TRY(fov_cascade_plan(detector->model, &request, &detector->plan));
        detector->has_plan = true;
    }
    if (detector->plan.level_count == 0)
        return FOV_OK;

    const int64_t work =
        MAX_OF(detector->plan.windows, (int64_t)request.width * request.height / 4);
    const int most = fov_queue_is_cpu(detector->setup.queue)
                         ? 1
                         : (int)MIN_OF(CEIL_DIV(WINDOWS_AT_ONCE, work), MAX_AT_ONCE);
    const int batch = MIN_OF(images->batch, most);
    if (detector->state && batch <= detector->setup.batch)
        return FOV_OK;
    drop_state(detector);
    detector->setup.batch = batch;
    const fov_status status = detector->engine->create(&detector->setup, &detector->state);
    if (status != FOV_OK)
        drop_state(detector);
    return status;
}

// Gives `count` images from `first` on, on the queue's device. A lone image stands for them all.
static fov_status bring(fov_queue *queue, const fov_image *from, int first, int count,
                        fov_image *kept, fov_image *part)
{
    const bool lone = from->batch == 1;
    *part = *from;
    part->offset += lone ? 0 : first * from->batch_stride;
    part->batch = lone ? 1 : count;
    if (fov_image_on_host(from) && !fov_queue_is_cpu(queue)) {
        if (kept->width != part->width || kept->height != part->height ||
            kept->channels != part->channels || kept->batch < part->batch) {
            fov_image_release(kept);
            TRY(fov_image_create_batch(queue->device, part->width, part->height, part->channels,
                                       FOV_U8, part->batch, kept));
        }
        fov_image there = *kept;
        there.batch = part->batch;
        TRY(fov_copy(queue, part, &there));
        *part = there;
    }
    part->batch = count;
    part->batch_stride = lone ? 0 : part->batch_stride;
    return FOV_OK;
}

// OpenCV's models also need a score above 0.
static int32_t least_score(const fov_cascade *model, const fov_detect_params *options)
{
    const double threshold = options->has_threshold ? options->threshold : model->info.threshold;
    const double lowest = model->info.kind == FOV_CASCADE_CELLS ? -INT32_MAX : 1;
    return (int32_t)fmin(fmax(ceil(threshold * model->score_one), lowest), INT32_MAX);
}

static fov_status search(fov_detector *detector, const fov_image *images, const fov_image *channels,
                         const fov_detect_params *options)
{
    fov_queue *queue = detector->setup.queue;
    hit_list *hits = &detector->hits;
    fov_image roi;
    search_job job = {.channels = channels,
                      .roi = options->roi ? &roi : NULL,
                      .order = options->order,
                      .least_score = least_score(detector->model, options),
                      .suppress = !options->keep_overlaps};
    for (int first = 0; first < images->batch; first += job.images.batch) {
        const int count = MIN_OF(detector->setup.batch, images->batch - first);
        TRY(bring(queue, images, first, count, &detector->uploaded_images, &job.images));
        if (options->roi)
            TRY(bring(queue, options->roi, first, count, &detector->uploaded_roi, &roi));
        job.first_index = first;
        const int64_t earlier = hits->count;
        TRY(detector->engine->run(detector->state, &job, hits, &detector->found.accepted));
        fov_hits_sort(hits, earlier);
        if (job.suppress && fov_queue_is_cpu(queue))
            TRY(fov_hits_suppress(hits, earlier));
    }
    return FOV_OK;
}

// Our models compare objects, and OpenCV's compare windows.
static fov_status report(fov_detector *detector, bool whole_windows)
{
    const fov_cascade_info *info = &detector->model->info;
    float wider = 1, taller = 1;
    if (whole_windows && info->kind == FOV_CASCADE_CELLS) {
        wider = (float)info->window_width / info->object_width;
        taller = (float)info->window_height / info->object_height;
    } else if (!whole_windows && info->kind == FOV_CASCADE_INTEGRAL) {
        wider = info->object_width / (float)info->window_width;
        taller = info->object_height / (float)info->window_height;
    }
    free(detector->items);
    TRY(ALLOCATE(detector->items, detector->hits.count));
    for (int64_t i = 0; i < detector->hits.count; i++) {
        const cascade_hit hit = detector->hits.items[i];
        const float width = hit.width * wider, height = hit.height * taller;
        const fov_box box = {hit.x + (hit.width - width) / 2, hit.y + (hit.height - height) / 2,
                             width, height};
        const float score = (float)hit.score / (float)detector->model->score_one;
        detector->items[i] = (fov_detection){box, score, hit.index};
    }
    detector->found.count = detector->hits.count;
    detector->found.items = detector->items;
    return FOV_OK;
}

fov_status fov_detect_in_channels(fov_detector *detector, const fov_image *images,
                                  const fov_image *channels, const fov_detect_params *params,
                                  const fov_detections **found)
{
    if (!detector || !found)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", detector ? "found" : "detector");
    fov_detect_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    TRY(check(detector->setup.queue, images, &options));
    TRY(prepare(detector, images, &options));

    detector->hits.count = 0;
    detector->hits.out_of_memory = false;
    detector->found =
        (fov_detections){.levels = detector->plan.level_count, .windows = detector->plan.windows};
    if (detector->plan.level_count > 0)
        TRY(search(detector, images, channels, &options));
    TRY(report(detector, options.whole_windows));
    *found = &detector->found;
    return FOV_OK;
}

fov_status fov_detect(fov_detector *detector, const fov_image *images,
                      const fov_detect_params *params, const fov_detections **found)
{
    return fov_detect_in_channels(detector, images, NULL, params, found);
}
