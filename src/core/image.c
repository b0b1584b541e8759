// Making images and views of them.
#include "core/image.h"

#include "core/check.h"

size_t fov_depth_size(fov_depth depth)
{
    return (unsigned)depth < FOV_DEPTH_COUNT ? (size_t)depth_bytes(depth) : 0;
}

const char *fov_depth_name(fov_depth depth)
{
    static const char *const names[] = {"u8", "s8", "u16", "s16", "s32", "f32", "f64", "f16"};
    return (unsigned)depth < FOV_DEPTH_COUNT ? names[depth] : "?";
}

fov_image fov_image_wrap(void *pixels, int width, int height, int channels, fov_depth depth,
                         int64_t row_stride)
{
    fov_image image = {.host = pixels,
                       .width = width,
                       .height = height,
                       .channels = channels,
                       .batch = 1,
                       .depth = depth};
    image.row_stride =
        row_stride ? row_stride : (int64_t)width * channels * (int64_t)fov_depth_size(depth);
    return image;
}

fov_status fov_image_create_batch(fov_device *device, int width, int height, int channels,
                                  fov_depth depth, int batch, fov_image *image)
{
    if (!image)
        return FAIL(FOV_ERR_ARGUMENT, "image: is NULL");
    fov_image created = {
        .width = width, .height = height, .channels = channels, .batch = batch, .depth = depth};
    TRY(fov_check_format(&created, "image"));
    created.row_stride = fov_row_bytes(&created);
    created.batch_stride = created.row_stride * height;
    TRY(fov_buffer_create(device, (size_t)fov_image_bytes(&created), &created.buffer));
    *image = created;
    return FOV_OK;
}

fov_status fov_image_create(fov_device *device, int width, int height, int channels,
                            fov_depth depth, fov_image *image)
{
    return fov_image_create_batch(device, width, height, channels, depth, 1, image);
}

void fov_image_release(fov_image *image)
{
    if (!image)
        return;
    fov_buffer_release(&image->buffer);
    *image = (fov_image){0};
}

fov_status fov_image_crop(const fov_image *image, int x, int y, int width, int height,
                          fov_image *view)
{
    TRY(fov_check_view(image, "image"));
    if (!view)
        return FAIL(FOV_ERR_ARGUMENT, "view: is NULL");
    if (x < 0 || y < 0 || width < 1 || height < 1 || width > image->width - x ||
        height > image->height - y)
        return FAIL(FOV_ERR_SHAPE, "crop %dx%d+%d+%d: is empty or outside the %dx%d image", width,
                    height, x, y, image->width, image->height);
    *view = *image;
    view->offset += y * view->row_stride + x * fov_pixel_bytes(view);
    view->width = width;
    view->height = height;
    return FOV_OK;
}

fov_status fov_image_select(const fov_image *image, int index, fov_image *view)
{
    TRY(fov_check_view(image, "image"));
    if (!view)
        return FAIL(FOV_ERR_ARGUMENT, "view: is NULL");
    if (index < 0 || index >= image->batch)
        return FAIL(FOV_ERR_SHAPE, "index: %d is outside the batch of %d", index, image->batch);
    *view = *image;
    view->offset += index * view->batch_stride;
    view->batch = 1;
    return FOV_OK;
}

fov_device *fov_image_device(const fov_image *image)
{
    return image && image->buffer ? image->buffer->device : fov_cpu_device();
}

void *fov_image_pixels(const fov_image *image)
{
    return image && fov_image_on_host(image) ? fov_row(image, 0, 0) : NULL;
}
