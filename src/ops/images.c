#include "ops/images.h"

fov_status fov_check_length(int width, int height, int channels, const char *name)
{
    if ((int64_t)width * channels > MAX_LENGTH || height > MAX_LENGTH)
        return FAIL(FOV_ERR_UNSUPPORTED, "%s: has over 2^26 rows, or elements in a row", name);
    return FOV_OK;
}

fov_status fov_check_all_but_size(const fov_image *dst, const fov_image *src)
{
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(src->depth)));
    return fov_check_shape(dst, "dst", dst->width, dst->height, src->channels, src->batch);
}

fov_status fov_image_clone(fov_queue *queue, const fov_image *src, fov_image *copy)
{
    TRY(fov_image_create_like(queue, src, copy));
    const fov_status status = fov_copy(queue, src, copy);
    if (status != FOV_OK)
        fov_image_release(copy);
    return status;
}
