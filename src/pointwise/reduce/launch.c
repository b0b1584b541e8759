// A reduction on a GPU. Lanes and groups follow from the reduced value's shape, depth and channels
// alone, so a fused chain adds floats in the order that the separate calls do.
#include "pointwise/reduce/launch.h"

#include "pointwise/reduce/reduce.h"
#include "pointwise/source.h"

extern const gpu_source fov_reduce_source;

enum {
    THREADS_PER_UNIT = 512,  // More would only give more tallies to merge.
    WIDEST_ACCESS = 16,
    FEWEST_LANES = 4,       // A word of a mask.
    BYTES_IN_FLIGHT = 192,  // For each thread, over all inputs.
    MOST_CHUNKS = 8,
    MOST_SKEWED_CHUNKS = 4,
    LONG_PROGRAM_STEPS = 16,
};

static int lowest_bit(int64_t value)
{
    return (int)(value & -value);
}

static int choose_lanes(const fov_device *device, const reduce_job *job)
{
    if (job->channels > WALK_MAX_CHANNELS)
        return 1;
    // An f32 may have been an f16, whose loads should be as wide as any.
    const int64_t pixel = job->channels * (job->depth == FOV_F32 ? 2 : depth_bytes(job->depth));
    if (job->depth == FOV_F32 && job->channels > 1)
        return FEWEST_LANES;
    int lanes = FEWEST_LANES;
    while (lanes * lowest_bit(pixel) < device->vector_bytes)
        lanes *= 2;
    return lanes;
}

// Packed rows are joined if that moves no pixel to another lane, or if the order does not matter.
static bool joins_rows(const reduce_job *job, const fov_views *views, int lanes)
{
    for (int i = 0; i < views->count; i++)
        if (!fov_rows_are_packed(views->of[i]))
            return false;
    return job->job.shape->width % lanes == 0 || !(adds_reals(job->recipe.first, job->depth) ||
                                                   adds_reals(job->recipe.second, job->depth));
}

// Elsewhere than on a real GPU, a second variant would cost more than it saves.
static bool is_skewed(const fov_device *device, const walk_plan *plan)
{
    return plan->walk.guard || plan->walk.width % plan->lanes || !device->info.is_gpu;
}

static void plan_walk(const fov_device *device, const reduce_job *job, const fov_views *views,
                      walk_plan *plan)
{
    const fov_image *shape = job->job.shape;
    plan->lanes = choose_lanes(device, job);
    const bool joined = joins_rows(job, views, plan->lanes);
    plan->walk = (gpu_walk){.width = (int64_t)shape->width * (joined ? shape->height : 1),
                            .rows = joined ? 1 : shape->height,
                            .batch = shape->batch};
    int64_t bytes = 0;
    for (int i = 0; i < views->count; i++) {
        const fov_image *view = views->of[i];
        const int64_t chunk = plan->lanes * fov_pixel_bytes(view);
        const uint64_t places = fov_image_address(view) |
                                (joined ? 0 : (uint64_t)view->row_stride) |
                                (view->batch > 1 ? (uint64_t)view->batch_stride : 0);
        if (places & (uint64_t)(lowest_bit(chunk | WIDEST_ACCESS) - 1))
            plan->walk.guard = plan->lanes;
        plan->views[i] = fov_gpu_view(view);
        bytes += chunk;
    }
    // Each chunk has its own copy of the program, and another for edges.
    const bool is_long = job->job.program->outline.step_count > LONG_PROGRAM_STEPS;
    const int most = is_long ? 1 : is_skewed(device, plan) ? MOST_SKEWED_CHUNKS : MOST_CHUNKS;
    plan->chunks = (int)MAX_OF(1, MIN_OF(most, BYTES_IN_FLIGHT / MAX_OF(bytes, 1)));
}

static reduce_layout lay_out(const fov_device *device, const reduce_job *job, walk_plan *plan)
{
    const fov_image *shape = job->job.shape;
    const int64_t row_chunks = CEIL_DIV(plan->walk.width, plan->lanes);
    const int group = REDUCE_THREADS(device->info.has_shuffle);
    const int groups = MIN_OF(device->info.compute_units * THREADS_PER_UNIT / group, MAX_PARTS);
    const int64_t useful = CEIL_DIV(row_chunks * plan->walk.rows, (int64_t)group * 2);
    const int parts = (int)MAX_OF(1, MIN_OF(groups / shape->batch, useful));
    const int64_t threads = (int64_t)parts * group;
    plan->grid = (fov_grid){{(uint32_t)parts, 1, (uint32_t)MIN_OF(shape->batch, GPU_MAX_GROUPS)},
                            {(uint32_t)group, 1}};
    return (reduce_layout){.dst = fov_gpu_view(job->dst),
                           .padded_width = row_chunks * plan->lanes,
                           .row_chunks = (uint32_t)MIN_OF(row_chunks, threads),
                           .step_x = (uint32_t)(threads % row_chunks * plan->lanes),
                           .step_y = (uint32_t)(threads / row_chunks),
                           .image_width = shape->width,
                           .parts = parts};
}

static bool is_plain(const fov_program *program)
{
    for (int i = 0; i < program->outline.output_count; i++) {
        const step *s = &program->steps[program->outline.outputs[i]];
        if (s->kind != STEP_INPUT || s->which != i)
            return false;
    }
    return true;
}

static fov_status make_mailbox(fov_queue *queue, gpu_kernel kernel)
{
    fov_buffer *mailbox, *none = NULL;
    TRY(fov_buffer_create(queue->device, sizeof(uint64_t[MAILBOX_WORDS]), &mailbox));
    kernel.entry = "clear_mailbox";
    const fov_grid grid = {{MAILBOX_WORDS / REDUCE_THREADS(true), 1, 1}, {REDUCE_THREADS(true), 1}};
    const fov_status status = GPU_LAUNCH(queue, &kernel, &grid, GPU_BUFFER(mailbox));
    if (status != FOV_OK || !atomic_compare_exchange_strong(&queue->mailbox, &none, mailbox))
        fov_buffer_release(&mailbox);
    return status;
}

static fov_status launch(fov_queue *queue, const reduce_job *job, const gpu_kernel *kernel,
                         const walk_plan *plan, const reduce_layout *layout, fov_buffer *parts)
{
    fov_kernel_arg args[FOV_MAX_KERNEL_ARGS];
    int count = fov_program_arguments(&job->job, plan, fov_job_views(&job->job).count, args);
    args[count++] = GPU_VALUE(*layout);
    args[count++] = GPU_BUFFER(job->dst->buffer);
    args[count++] = GPU_BUFFER(parts);
    return fov_gpu_launch(queue, kernel, &plan->grid, args, count);
}

static fov_status launch_twice(fov_queue *queue, const reduce_job *job, gpu_kernel kernel,
                               const walk_plan *plan, const reduce_layout *layout)
{
    fov_buffer *parts;
    TRY(fov_buffer_create(queue->device, sizeof(tally[TALLIES][MAX_PARTS]), &parts));
    fov_status status = launch(queue, job, &kernel, plan, layout, parts);
    if (status == FOV_OK && layout->parts > 1) {
        kernel.entry = "finish_images";
        const fov_grid grid = {{(uint32_t)plan->walk.batch, 1, 1}, {REDUCE_THREADS(false), 1}};
        status = GPU_LAUNCH(queue, &kernel, &grid, GPU_VALUE(plan->walk), GPU_VALUE(*layout),
                            GPU_BUFFER(job->dst->buffer), GPU_BUFFER(parts));
    }
    fov_buffer_release(&parts);
    return status;
}

fov_status fov_reduce_gpu(fov_queue *queue, const reduce_job *job)
{
    const fov_program *program = job->job.program;
    const fov_views views = fov_job_views(&job->job);
    walk_plan plan;
    plan_walk(queue->device, job, &views, &plan);
    const reduce_layout layout = lay_out(queue->device, job, &plan);

    const int64_t elements = plan.walk.width * plan.walk.rows * job->channels;
    gpu_kernel kernel = {NULL,
                         "reduce_program",
                         {{"KIND", program->outline.reduction.kind},
                          {"LANES", plan.lanes},
                          {"CHUNKS", plan.chunks},
                          {"SKEWED", is_skewed(queue->device, &plan)},
                          {"ELEMENT", job->depth},
                          {"HAS_B", job->has_b},
                          {"HAS_MASK", job->has_mask},
                          {"PLAIN", is_plain(program)},
                          {"MANY_ELEMENTS", elements > INT32_MAX}}};
    TRY(fov_program_source(program, WALK_PIXELS, &fov_reduce_source, &kernel.source));

    // Shuffles are CUDA's, and so is the promise that groups of one launch see each other's words.
    if (!queue->device->info.has_shuffle)
        return launch_twice(queue, job, kernel, &plan, &layout);
    if (!queue->mailbox)
        TRY(make_mailbox(queue, kernel));
    return launch(queue, job, &kernel, &plan, &layout, queue->mailbox);
}
