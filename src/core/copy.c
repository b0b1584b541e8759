// Copies within a device, uploads and downloads.
#include "core/check.h"
#include "core/runs.h"

#include <string.h>

static void copy_run(void *pixel_bytes, uint8_t *const *starts, int64_t pixels)
{
    memcpy(starts[1], starts[0], (size_t)(pixels * *(const int64_t *)pixel_bytes));
}

static fov_copy_side side_at(const fov_image *image, int index, int y)
{
    fov_copy_side side = {.on_host = fov_image_on_host(image), .pitch = (size_t)image->row_stride};
    if (side.on_host) {
        side.memory = fov_row(image, index, y);
    } else {
        side.memory = image->buffer->memory;
        side.offset = (size_t)(image->offset + index * image->batch_stride + y * image->row_stride);
    }
    return side;
}

static fov_status copy_through_driver(fov_queue *queue, const fov_image *src, const fov_image *dst)
{
    if (!fov_image_on_host(src))
        TRY(fov_queue_acquire(queue, src->buffer));
    if (!fov_image_on_host(dst))
        TRY(fov_queue_acquire(queue, dst->buffer));

    // Drivers copy a packed image fastest as one row, and take no reversed or repeated rows.
    const int64_t row_bytes = fov_row_bytes(src);
    const bool packed = fov_rows_are_packed(src) && fov_rows_are_packed(dst);
    const bool forward = src->row_stride >= row_bytes && dst->row_stride >= row_bytes;
    // Within one buffer, OpenCL takes only equal strides.
    const bool one_buffer = src->buffer == dst->buffer;
    const bool as_rectangle = forward && (!one_buffer || src->row_stride == dst->row_stride);
    const int rows_at_once = packed || as_rectangle ? src->height : 1;
    fov_copy_rect rect = {.row_bytes = (size_t)(packed ? row_bytes * src->height : row_bytes),
                          .rows = packed ? 1 : (size_t)rows_at_once};

    for (int index = 0; index < src->batch; index++) {
        for (int y = 0; y < src->height; y += rows_at_once) {
            rect.src = side_at(src, index, y);
            rect.dst = side_at(dst, index, y);
            TRY(queue->device->backend->copy(queue->device, queue->stream, &rect));
        }
    }
    return FOV_OK;
}

fov_status fov_copy(fov_queue *queue, const fov_image *src, const fov_image *dst)
{
    TRY(fov_check_upload(queue, src, "src"));
    TRY(fov_check_download(queue, dst, "dst"));
    TRY(fov_check_same_shape(dst, "dst", src));
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(src->depth)));
    if (fov_same_elements(dst, src))
        return FOV_OK;
    TRY(fov_check_apart(dst, "dst", src, "src"));

    if (!fov_image_on_host(src) || !fov_image_on_host(dst))
        return copy_through_driver(queue, src, dst);
    int64_t pixel_bytes = fov_pixel_bytes(src);
    fov_parallel_runs(VIEWS(src, dst), copy_run, &pixel_bytes);
    return FOV_OK;
}
