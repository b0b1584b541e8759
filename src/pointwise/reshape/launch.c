// A reshaping program on a GPU. Sizes reach the kernel as data, in a buffer of entries and tables.
#include "gpu/tables.h"
#include "pointwise/reshape/entry.h"
#include "pointwise/reshape/reshape.h"
#include "pointwise/source.h"
#include "pointwise/typing.h"

#include <stdlib.h>
#include <string.h>

extern const gpu_source fov_reshape_source;

enum {
    RECENT_AXES = 256
};

typedef struct planned_source {
    source_entry entry;
    resize_axis axes[2];
} planned_source;

// All that the buffer depends on. It has no padding, so that it can be a cache's key.
typedef struct planned_sources {
    int64_t count, bytes;
    planned_source at[];
} planned_sources;

static size_t key_bytes(int64_t count)
{
    return sizeof(planned_sources) + (size_t)count * sizeof(planned_source);
}

static int64_t *table_place(planned_source *source, int axis)
{
    return axis ? &source->entry.y_table : &source->entry.x_table;
}

// Images of one size share their tables.
static void lay_out_tables(planned_sources *sources)
{
    planned_source *recent[RECENT_AXES] = {0};
    sources->bytes = MAX_OF(sources->count, 1) * (int64_t)sizeof(source_entry);
    for (planned_source *source = sources->at; source < sources->at + sources->count; source++) {
        for (int k = 0; k < 2; k++) {
            const resize_axis *axis = &source->axes[k];
            planned_source **like =
                &recent[(2 * (uint32_t)(axis->inputs + 31 * axis->length) + k) % RECENT_AXES];
            // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant.
            if (!*like || memcmp(&(*like)->axes[k], axis, sizeof *axis) != 0) {
                *like = source;
                *table_place(source, k) = sources->bytes;
                sources->bytes += (int64_t)axis_table_bytes(axis);
            }
            *table_place(source, k) = *table_place(*like, k);
        }
    }
}

static fov_status write_plans(const void *key, fov_bytes *plans)
{
    const planned_sources *sources = key;
    uint8_t *bytes = calloc(1, (size_t)sources->bytes);
    if (!bytes)
        return FAIL(FOV_ERR_MEMORY, "out of memory for resize's weights");
    *plans = (fov_bytes){bytes, (size_t)sources->bytes};
    int64_t latest = 0;  // A table at or before this place has been filled.
    for (int64_t i = 0; i < sources->count; i++) {
        const planned_source *source = &sources->at[i];
        memcpy(bytes + i * sizeof(source_entry), &source->entry, sizeof(source_entry));
        for (int k = 0; k < 2; k++) {
            const int64_t place = k ? source->entry.y_table : source->entry.x_table;
            if (place > latest)
                fov_axis_fill(&source->axes[k], &(fov_bytes){bytes + place});
            latest = MAX_OF(latest, place);
        }
    }
    return FOV_OK;
}

static planned_source plan_source(const reshape_job *job, int input, const placed_image *placed)
{
    const resize_plan plan = fov_plan_placed(job, input, placed);
    return (planned_source){{.row_stride = placed->src.row_stride,
                             .shape = plan.shape,
                             .left = MAX_OF(0, placed->left),
                             .top = MAX_OF(0, placed->top),
                             .method = (int16_t)plan.method,
                             .averages = plan_averages(&plan)},
                            {plan.x, plan.y}};
}

static bool names_buffers(const fov_queue *queue, const reshape_job *job)
{
    return job->is_listed && !queue->device->backend->memory_is_address;
}

// Images that one launch can take, and if it names buffers, those that they lie in.
typedef struct image_range {
    int first, count, buffer_count;
    fov_buffer *buffers[LISTED_BUFFERS];
} image_range;

// Gives the buffer's number, or LISTED_BUFFERS if there is no room for it.
static int admit_buffer(image_range *range, fov_buffer *buffer)
{
    int number = 0;
    while (number < range->buffer_count && range->buffers[number] != buffer)
        number++;
    if (number == range->buffer_count && number < LISTED_BUFFERS)
        range->buffers[range->buffer_count++] = buffer;
    return number;
}

static image_range range_from(const fov_queue *queue, const reshape_job *job, int first)
{
    const int most = MIN_OF(job->batch - first, GPU_MAX_GROUPS);
    image_range range = {first, names_buffers(queue, job) ? 0 : most};
    while (range.count < most &&
           admit_buffer(&range, job->placed[0][first + range.count].src.buffer) < LISTED_BUFFERS)
        range.count++;
    return range;
}

// Where memory has addresses, every image is found from the first one's buffer.
static fov_status plan_list(fov_queue *queue, const reshape_job *job, planned_sources *sources)
{
    const uintptr_t base = (uintptr_t)job->placed[0]->src.buffer->memory;
    image_range range = {0};
    for (int i = 0; i < job->batch; i++) {
        if (i == range.first + range.count)
            range = range_from(queue, job, i);
        const fov_image *src = &job->placed[0][i].src;
        TRY(fov_queue_acquire(queue, src->buffer));
        sources->at[i] = plan_source(job, 0, &job->placed[0][i]);
        source_entry *entry = &sources->at[i].entry;
        const bool by_name = names_buffers(queue, job);
        entry->offset = by_name ? src->offset : (int64_t)(fov_image_address(src) - base);
        entry->buffer = by_name ? admit_buffer(&range, src->buffer) : 0;
    }
    sources->count = job->batch;
    return FOV_OK;
}

// A list seldom comes twice, so its buffer is not kept.
static fov_status send_plans(fov_queue *queue, const reshape_job *job, planned_sources *sources,
                             fov_buffer **plans)
{
    if (job->is_listed)
        TRY(plan_list(queue, job, sources));
    for (int i = 0; !job->is_listed && i < job->program->outline.input_count; i++)
        if (is_resized(job->program, i))
            sources->at[sources->count++] = plan_source(job, i, job->placed[i]);
    lay_out_tables(sources);
    if (job->is_listed)
        return fov_gpu_passing_table(queue, write_plans, sources, plans);
    return fov_gpu_table(queue, write_plans, sources, key_bytes(sources->count), plans);
}

static fov_status launch(fov_queue *queue, const reshape_job *job, fov_buffer *plans)
{
    const fov_program *program = job->program;
    const int buffers = names_buffers(queue, job) ? LISTED_BUFFERS : 1;
    gpu_kernel kernel = {NULL, "reshape", {{"BUFFERS", buffers}}};
    TRY(fov_program_source(program, WALK_PIXELS, &fov_reshape_source, &kernel.source));

    const program_job images = {program, job->inputs, job->outputs};
    const fov_views views = fov_job_views(&images);
    walk_plan walk = {.walk = {job->width, job->height, job->batch}};
    for (int i = job->is_listed; i < views.count; i++)
        walk.views[i] = fov_gpu_view(views.of[i]);
    reshape_settings settings = {.is_listed = job->is_listed, .swaps_planes = job->swaps_planes};
    for (int c = 0; c < RESHAPE_MAX_CHANNELS; c++)
        settings.padding[c] = fov_element_from(job->padding[c], program->outline.inputs[0].depth);

    fov_kernel_arg args[FOV_MAX_KERNEL_ARGS];
    int count = fov_program_arguments(&images, &walk, views.count, args);
    for (int i = 0; i < program->outline.output_count; i++)
        args[count++] = GPU_BUFFER(job->outputs[i]->buffer);
    args[count++] = GPU_VALUE(settings);
    args[count++] = GPU_BUFFER(plans);

    while (settings.first_image < job->batch) {
        const image_range range = range_from(queue, job, settings.first_image);
        for (int i = 0; range.buffer_count && i < LISTED_BUFFERS; i++)
            args[count + i] = GPU_BUFFER(range.buffers[i < range.buffer_count ? i : 0]);
        const fov_grid grid = {
            {(uint32_t)CEIL_DIV((int64_t)job->width, RESHAPE_COLUMNS),
             (uint32_t)MIN_OF(CEIL_DIV((int64_t)job->height, RESHAPE_ROWS), GPU_MAX_GROUPS),
             (uint32_t)range.count},
            {RESHAPE_COLUMNS, RESHAPE_ROWS}};
        TRY(fov_gpu_launch(queue, &kernel, &grid, args,
                           count + (range.buffer_count ? LISTED_BUFFERS : 0)));
        settings.first_image += range.count;
    }
    return FOV_OK;
}

fov_status fov_reshape_gpu(fov_queue *queue, const reshape_job *job)
{
    planned_sources *sources =
        calloc(1, key_bytes(job->is_listed ? job->batch : FOV_PROGRAM_MAX_INPUTS));
    if (!sources)
        return FAIL(FOV_ERR_MEMORY, "out of memory for the images' plans");
    fov_buffer *plans = NULL;
    fov_status status = send_plans(queue, job, sources, &plans);
    free(sources);
    if (status == FOV_OK)
        status = launch(queue, job, plans);
    fov_buffer_release(&plans);
    return status;
}
