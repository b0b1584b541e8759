// The checks and the public functions. A single call is a program of one to three inputs.
#include "pointwise/reduce/reduce.h"

#include "core/check.h"
#include "pointwise/single.h"

_Static_assert(FOV_REDUCE_RELATIVE_L2SQR == 15, "recipe_of lists every kind by its number");

static fov_status check_kind(fov_reduction kind, int channels, const char *name)
{
    if ((unsigned)kind > FOV_REDUCE_RELATIVE_L2SQR)
        return FAIL(FOV_ERR_ARGUMENT, "kind: %d is not a reduction", (int)kind);
    const int most = keeps_channels_apart(recipe_of(kind)) ? MAX_CHANNELS_APART : FOV_MAX_CHANNELS;
    if (channels < 1 || channels > most)
        return FAIL(FOV_ERR_SHAPE, "%s: has %d channels, but this reduction takes 1 to %d", name,
                    channels, most);
    return FOV_OK;
}

static int dst_width_of(recipe r)
{
    return r.finish == FINISH_PLACES ? 6 : r.finish == FINISH_DEVIATION ? 2 : 1;
}

fov_status fov_reduction_shape(fov_reduction kind, int channels, int *dst_width, int *dst_channels)
{
    const bool in_parts = kind == FOV_REDUCE_MEAN_STD_DEV && channels <= FOV_MAX_CHANNELS;
    TRY(check_kind(kind, in_parts ? MIN_OF(channels, MAX_CHANNELS_APART) : channels, "a"));
    if (!dst_width || !dst_channels)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", dst_width ? "dst_channels" : "dst_width");
    *dst_width = dst_width_of(recipe_of(kind));
    *dst_channels = keeps_channels_apart(recipe_of(kind)) ? channels : 1;
    return FOV_OK;
}

static fov_status check_value(const fov_value *value, const char *name, int channels,
                              fov_depth depth)
{
    const fov_image form = {.channels = value->channels, .depth = value->depth};
    TRY(fov_check_shape(&form, name, 0, 0, channels, 0));
    return fov_check_depth(&form, name, DEPTH_BIT(depth));
}

static fov_status check_operands(fov_reduction kind, fov_value a, const char *a_name,
                                 const fov_value *b, const fov_value *mask)
{
    TRY(check_kind(kind, a.channels, a_name));
    const recipe r = recipe_of(kind);
    if (r.first == TERM_BITS || r.first == TERM_PAIRS)
        TRY(check_value(&a, a_name, a.channels, FOV_U8));
    if (!b && (r.first == TERM_PRODUCT || r.finish == FINISH_RELATIVE))
        return FAIL(FOV_ERR_ARGUMENT, "b: is NULL, but this reduction takes two images");
    if (b && kind < FOV_REDUCE_DOT)
        return FAIL(FOV_ERR_ARGUMENT, "b: must be NULL, for this reduction takes one image");
    if (b)
        TRY(check_value(b, "b", a.channels, a.depth));
    return mask ? check_value(mask, "mask", 1, FOV_U8) : FOV_OK;
}

static void add_operand(builder *build, fov_value value)
{
    if (value.depth == FOV_F16)
        value = fov_build_apply(build, &fov_operation_rows[OP_convert], &value, (double[]){1, 0},
                                FOV_F32, false);
    fov_build_output(build, value);
}

fov_status fov_build_reduction(builder *build, fov_reduction kind, fov_value a, const char *a_name,
                               const fov_value *b, const fov_value *mask)
{
    TRY(check_operands(kind, a, a_name, b, mask));
    add_operand(build, a);
    if (b)
        add_operand(build, *b);
    if (mask)
        add_operand(build, *mask);
    build->program->outline.reduction =
        (program_reduction){true, (uint8_t)kind, b != NULL, mask != NULL};
    return build->status;
}

static fov_status check_dst(const fov_queue *queue, const reduce_job *job, named_images inputs,
                            const char *name)
{
    TRY(fov_check_download(queue, job->dst, name));
    TRY(fov_check_depth(job->dst, name, DEPTH_BIT(FOV_F64)));
    TRY(fov_check_shape(job->dst, name, dst_width_of(job->recipe), 1,
                        keeps_channels_apart(job->recipe) ? job->channels : 1,
                        job->job.shape->batch));
    for (int i = 0; i < job->job.program->outline.input_count; i++)
        TRY(fov_check_apart(job->dst, name, inputs.images[i], inputs.names[i]));
    return FOV_OK;
}

static fov_status reduce_and_download(fov_queue *queue, reduce_job job)
{
    const fov_image *dst = job.dst;
    fov_image results;
    TRY(fov_image_create_batch(queue->device, dst->width, 1, dst->channels, FOV_F64, dst->batch,
                               &results));
    job.dst = &results;
    fov_status status = fov_reduce_gpu(queue, &job);
    if (status == FOV_OK)
        status = fov_copy(queue, &results, dst);
    fov_image_release(&results);
    return status;
}

fov_status fov_run_reduction(fov_queue *queue, const fov_program *program, named_images inputs,
                             const fov_image *dst, const char *dst_name)
{
    const program_reduction *end = &program->outline.reduction;
    const step *a = &program->steps[program->outline.outputs[0]];
    reduce_job job = {.job = {program, inputs.images},
                      .dst = dst,
                      .recipe = recipe_of(end->kind),
                      .depth = a->depth,
                      .channels = channels_of(program, a),
                      .has_b = end->has_b,
                      .has_mask = end->has_mask};
    job.job.shape = fov_job_views(&job.job).of[0];
    TRY(fov_check_job_inputs(queue, &job.job, inputs));
    TRY(check_dst(queue, &job, inputs, dst_name));
    if (fov_queue_is_cpu(queue))
        return fov_reduce_cpu(&job);
    return fov_image_on_host(dst) ? reduce_and_download(queue, job) : fov_reduce_gpu(queue, &job);
}

fov_status fov_read_reduce_mask(const fov_queue *queue, const fov_reduce_params *params,
                                const fov_image *src, const fov_image **mask)
{
    fov_reduce_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    *mask = options.mask;
    if (!*mask)
        return FOV_OK;
    TRY(fov_check_input(queue, *mask, "mask"));
    TRY(fov_check_shape(*mask, "mask", src->width, src->height, 1, src->batch));
    return fov_check_depth(*mask, "mask", DEPTH_BIT(FOV_U8));
}

static fov_status reduce_images(fov_queue *queue, fov_reduction kind, const fov_image *a,
                                const char *a_name, const fov_image *b, const fov_image *dst,
                                const fov_reduce_params *params)
{
    const fov_image *mask;
    TRY(fov_check_input(queue, a, a_name));
    if (b)
        TRY(fov_check_input(queue, b, "b"));
    TRY(fov_read_reduce_mask(queue, params, a, &mask));
    if (kind == FOV_REDUCE_MEAN_STD_DEV && a->channels > MAX_CHANNELS_APART && !b)
        return fov_deviations_of_wide(queue, a, mask, dst);

    single_call call;
    fov_single_start(&call, queue);
    const fov_value of_a = fov_single_operand(&call, a, a_name);
    const fov_value of_b = b ? fov_single_operand(&call, b, "b") : of_a;
    const fov_value of_mask = mask ? fov_single_operand(&call, mask, "mask") : of_a;
    TRY(call.b.status);
    TRY(fov_build_reduction(&call.b, kind, of_a, a_name, b ? &of_b : NULL, mask ? &of_mask : NULL));
    return fov_run_reduction(queue, &call.program, (named_images){call.inputs, call.names}, dst,
                             "dst");
}

fov_status fov_reduce(fov_queue *queue, fov_reduction kind, const fov_image *a, const fov_image *b,
                      const fov_image *dst, const fov_reduce_params *params)
{
    return reduce_images(queue, kind, a, "a", b, dst, params);
}

fov_status fov_sum(fov_queue *queue, const fov_image *src, const fov_image *dst,
                   const fov_reduce_params *params)
{
    return reduce_images(queue, FOV_REDUCE_SUM, src, "src", NULL, dst, params);
}
