// The pointwise functions: each builds its program and runs it at once.
#include "pointwise/single.h"

#include "core/check.h"
#include "pointwise/run.h"

#include <string.h>

fov_image fov_scalar(const double *numbers, int count)
{
    return (fov_image){.host = (void *)numbers, .channels = count, .depth = FOV_F64};
}

static bool is_scalar(const fov_image *image)
{
    return image && image->host && image->depth == FOV_F64 && !image->width && !image->height &&
           !image->batch;
}

void fov_single_start(single_call *call, fov_queue *queue)
{
    call->queue = queue;
    call->b = start_program(&call->program);
}

static void name_next_input(single_call *call, const fov_image *image, const char *name)
{
    call->inputs[call->program.outline.input_count] = image;
    call->names[call->program.outline.input_count] = name;
}

fov_value fov_single_operand(single_call *call, const fov_image *image, const char *name)
{
    builder *b = &call->b;
    fov_value value = FOV_CONSTANT(0);
    if (b->status == FOV_OK)
        b->status = is_scalar(image) ? fov_check_scalar(image->channels, name)
                                     : fov_check_input(call->queue, image, name);
    if (b->status != FOV_OK)
        return value;
    fov_build_admit(b, image->channels, name);
    if (is_scalar(image)) {
        value.channels = image->channels;
        memcpy(value.numbers, image->host, sizeof(double) * (size_t)image->channels);
        return value;
    }
    name_next_input(call, image, name);
    return fov_build_input(b, image->depth, image->channels);
}

// A program would let one channel serve for all, but in a single call that is likelier a mistake.
static fov_status check_channels(const fov_image *image, const char *name, int channels)
{
    if (image->channels == channels || (is_scalar(image) && image->channels == 1))
        return FOV_OK;
    return FAIL(FOV_ERR_SHAPE, "%s: has %d channels, but must have %d", name, image->channels,
                channels);
}

// Gives the channels of the first image, or dst's if there are only scalars.
static fov_status read_operands(single_call *call, const operation_row *row,
                                const fov_image *const *images, const fov_image *dst,
                                fov_value *values, int *channels)
{
    const int count = row->face.image_count, weights_from = row->rule == RULE_BLEND ? 2 : count;
    *channels = 0;
    for (int i = 0; i < count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it cannot see the table's counts.
        values[i] = fov_single_operand(call, images[i], row->face.argument_names[i]);
        if (*channels == 0 && values[i].id != 0 && i < weights_from)
            *channels = values[i].channels;
    }
    TRY(call->b.status);
    if (*channels == 0)
        *channels = dst->channels;
    for (int i = 0; i < count; i++)
        TRY(check_channels(images[i], row->face.argument_names[i],
                           i < weights_from ? *channels : 1));
    fov_build_admit(&call->b, *channels, "dst");
    return call->b.status;
}

static fov_status finish(single_call *call, fov_value result, const fov_image *dst,
                         const fov_pointwise_params *params)
{
    fov_pointwise_params options;
    TRY(call->b.status);
    TRY(fov_read_params(params, &options, sizeof options));
    if (options.mask) {
        TRY(check_channels(dst, "dst", result.channels));
        TRY(fov_check_input(call->queue, options.mask, "mask"));
        if (options.mask->channels != 1)
            TRY(check_channels(options.mask, "mask", dst->channels));
        const fov_value kept = fov_single_operand(call, dst, "dst");
        result = fov_build_select(&call->b, fov_single_operand(call, options.mask, "mask"), result,
                                  kept, dst->depth);
    }
    fov_build_output(&call->b, result);
    TRY(call->b.status);
    return fov_run_program(call->queue, &call->program, (named_images){call->inputs, call->names},
                           (named_images){&dst, (const char *[]){"dst"}});
}

fov_status fov_apply(fov_queue *queue, const fov_operation *operation,
                     const fov_image *const *images, const double *numbers, const fov_image *dst,
                     const fov_pointwise_params *params)
{
    const operation_row *row;
    TRY(fov_operation_row(operation, &row));
    TRY(fov_check_arguments(operation, images, numbers));
    TRY(fov_check_output(queue, dst, "dst"));

    single_call call;
    fov_value values[MAX_OPERANDS];
    int channels;
    fov_single_start(&call, queue);
    TRY(read_operands(&call, row, images, dst, values, &channels));
    return finish(&call, fov_build_apply(&call.b, row, values, numbers, dst->depth, channels > 1),
                  dst, params);
}

fov_status fov_lookup(fov_queue *queue, const fov_image *src, const fov_image *table,
                      const fov_image *dst, const fov_pointwise_params *params)
{
    TRY(fov_check_input(queue, src, "src"));
    TRY(fov_check_input(queue, table, "table"));
    TRY(fov_check_output(queue, dst, "dst"));
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(table->depth)));
    if (table->channels != 1)
        TRY(check_channels(table, "table", src->channels));

    single_call call;
    fov_single_start(&call, queue);
    const fov_value index = fov_single_operand(&call, src, "src");
    name_next_input(&call, table, "table");
    return finish(&call, fov_build_lookup(&call.b, index, table->depth, table->channels), dst,
                  params);
}

// Two operations on the same two images and a turn.
static fov_status apply_both(fov_queue *queue, const operation_index rows[2],
                             const fov_image *const images[2], double turn, named_images outputs)
{
    for (int i = 0; i < 2; i++)
        TRY(fov_check_output(queue, outputs.images[i], outputs.names[i]));
    single_call call;
    fov_value values[MAX_OPERANDS];
    int channels;
    fov_single_start(&call, queue);
    TRY(read_operands(&call, &fov_operation_rows[rows[0]], images, outputs.images[0], values,
                      &channels));
    // The longer work is the second's. It goes first, so that a CPU reads the images meanwhile.
    fov_value results[2];
    for (int i = 1; i >= 0; i--)
        results[i] = fov_build_apply(&call.b, &fov_operation_rows[rows[i]], values, &turn,
                                     outputs.images[i]->depth, channels > 1);
    for (int i = 0; i < 2; i++)
        fov_build_output(&call.b, results[i]);
    TRY(call.b.status);
    return fov_run_program(queue, &call.program, (named_images){call.inputs, call.names}, outputs);
}

fov_status fov_cart_to_polar(fov_queue *queue, const fov_image *x, const fov_image *y, double turn,
                             const fov_image *magnitude, const fov_image *angle)
{
    const named_images outputs = {(const fov_image *[]){magnitude, angle},
                                  (const char *[]){"magnitude", "angle"}};
    return apply_both(queue, (operation_index[]){OP_magnitude, OP_phase},
                      (const fov_image *[]){x, y}, turn, outputs);
}

fov_status fov_polar_to_cart(fov_queue *queue, const fov_image *magnitude, const fov_image *angle,
                             double turn, const fov_image *x, const fov_image *y)
{
    const named_images outputs = {(const fov_image *[]){x, y}, (const char *[]){"x", "y"}};
    return apply_both(queue, (operation_index[]){OP_polar_x, OP_polar_y},
                      (const fov_image *[]){magnitude, angle}, turn, outputs);
}
