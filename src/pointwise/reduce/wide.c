// The mean and deviation of more channels than the accumulators hold. In a packed image a few
// channels are a view of their own, with a row for each pixel. That is slow, but such images are
// rare.
#include "pointwise/reduce/reduce.h"

#include "core/check.h"

static fov_status pack_as_column(fov_queue *queue, const fov_image *image, fov_image *column)
{
    TRY(fov_image_create_batch(fov_queue_device(queue), image->width, image->height,
                               image->channels, image->depth, image->batch, column));
    TRY(fov_copy(queue, image, column));
    column->height *= column->width;
    column->width = 1;
    column->row_stride = fov_pixel_bytes(column);
    return FOV_OK;
}

// Some channels of a row of two pixels, as two rows.
static fov_image channels_as_rows(fov_image row, int first, int count)
{
    row.offset += first * depth_bytes(row.depth);
    row.row_stride = fov_pixel_bytes(&row);
    row.width = count;
    row.height = 2;
    row.channels = 1;
    return row;
}

static fov_status reduce_some(fov_queue *queue, fov_image column, const fov_image *mask, int first,
                              const fov_image *dst)
{
    const int count = MIN_OF(MAX_CHANNELS_APART, column.channels - first);
    column.offset += first * depth_bytes(column.depth);
    column.channels = count;
    fov_image part;
    TRY(fov_image_create_batch(fov_queue_device(queue), 2, 1, count, FOV_F64, column.batch, &part));
    fov_status status = fov_reduce(queue, FOV_REDUCE_MEAN_STD_DEV, &column, NULL, &part,
                                   FOV_PARAMS(fov_reduce_params, .mask = mask));
    const fov_image from = channels_as_rows(part, 0, count),
                    to = channels_as_rows(*dst, first, count);
    if (status == FOV_OK)
        status = fov_copy(queue, &from, &to);
    fov_image_release(&part);
    return status;
}

fov_status fov_deviations_of_wide(fov_queue *queue, const fov_image *a, const fov_image *mask,
                                  const fov_image *dst)
{
    if ((int64_t)a->width * a->height > INT32_MAX)
        return FAIL(FOV_ERR_UNSUPPORTED, "a: has over %d channels and 2^31 pixels or more",
                    MAX_CHANNELS_APART);
    if (a->depth == FOV_F64)
        TRY(fov_device_require_f64(fov_queue_device(queue), "a"));
    TRY(fov_check_download(queue, dst, "dst"));
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(FOV_F64)));
    TRY(fov_check_shape(dst, "dst", 2, 1, a->channels, a->batch));
    TRY(fov_check_apart(dst, "dst", a, "a"));

    fov_image column = {0}, selects = {0};
    fov_status status = pack_as_column(queue, a, &column);
    if (status == FOV_OK && mask)
        status = pack_as_column(queue, mask, &selects);
    for (int first = 0; status == FOV_OK && first < a->channels; first += MAX_CHANNELS_APART)
        status = reduce_some(queue, column, mask ? &selects : NULL, first, dst);
    fov_image_release(&column);
    fov_image_release(&selects);
    return status;
}
