#include "ops/color/color.h"

fov_status fov_convert_color(fov_queue *queue, const fov_image *src, fov_color from, fov_color to,
                             const fov_image *dst)
{
    TRY(fov_check_color_pair(from, to));
    TRY(fov_check_input(queue, src, "src"));
    TRY(fov_check_output(queue, dst, "dst"));
    TRY(fov_check_color(src, "src", from));
    TRY(fov_check_color_depth(src, "src", to));
    TRY(fov_check_color(dst, "dst", to));
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(src->depth)));
    if (is_video(from) || is_video(to))
        return fov_convert_frame(queue, src, from, dst, to);

    TRY(fov_check_shape(dst, "dst", src->width, src->height, dst->channels, src->batch));
    TRY(fov_check_apart_or_same(dst, "dst", src, "src"));
    if (from == to && src->channels == dst->channels)
        return fov_copy(queue, src, dst);

    const color_plan plan = fov_plan_color(src, from, dst, to);
    if (!fov_queue_is_cpu(queue))
        return fov_color_gpu(queue, &plan);
    ISA_PICK(fov_color_cpu)(&plan);
    return FOV_OK;
}
