// Checks and plans conversions to and from 4:2:0 video, in one image or in planes.
#include "ops/color/color.h"

static const char *const plane_names[] = {"planes[0]", "planes[1]", "planes[2]"};

static bool is_interleaved(fov_color video)
{
    return video == FOV_COLOR_NV12 || video == FOV_COLOR_NV21;
}

static int plane_count(fov_color video)
{
    return is_interleaved(video) ? 2 : 3;
}

static fov_status check_even(const fov_image *picture, const char *name)
{
    if (picture->width % 2 || picture->height % 2)
        return FAIL(FOV_ERR_SHAPE, "%s: is %dx%d, but 4:2:0 video has an even width and height",
                    name, picture->width, picture->height);
    return FOV_OK;
}

static chroma_rows rows_of(const fov_image *image)
{
    return (chroma_rows){{image->offset, image->row_stride, image->batch_stride}};
}

static fov_status run(fov_queue *queue, video_plan *plan, fov_color from, fov_color to)
{
    if (to == FOV_COLOR_GRAY)
        return fov_copy(queue, plan->luma, plan->picture);

    plan->encodes = is_video(to);
    const fov_color video = plan->encodes ? to : from;
    plan->red_first = has_red_first(plan->encodes ? from : to);
    plan->interleaved = is_interleaved(video);
    plan->v_first = video == FOV_COLOR_NV21 || video == FOV_COLOR_YV12;
    if (!fov_queue_is_cpu(queue))
        return fov_video_gpu(queue, plan);
    ISA_PICK(fov_video_cpu)(plan);
    return FOV_OK;
}

static fov_status check_frame_sizes(const fov_image *src, const fov_image *dst, bool encodes)
{
    if (encodes) {
        TRY(check_even(src, "src"));
        if (src->height / 2 > INT32_MAX / 3)
            return FAIL(FOV_ERR_SHAPE, "src: has too many rows for video in one image");
    } else if (src->width % 2 || src->height % 3) {
        return FAIL(FOV_ERR_SHAPE,
                    "src: is %dx%d, but 4:2:0 video has an even width, and 3/2 of an even height",
                    src->width, src->height);
    }
    const int height = encodes ? src->height / 2 * 3 : src->height / 3 * 2;
    return fov_check_shape(dst, "dst", src->width, height, dst->channels, src->batch);
}

fov_status fov_convert_frame(fov_queue *queue, const fov_image *src, fov_color from,
                             const fov_image *dst, fov_color to)
{
    const bool encodes = is_video(to);
    TRY(check_frame_sizes(src, dst, encodes));
    TRY(fov_check_apart(dst, "dst", src, "src"));

    const fov_image *picture = encodes ? src : dst, *frame = encodes ? dst : src;
    fov_image luma = *frame, chroma = *frame;
    luma.height = picture->height;
    chroma.height -= luma.height;
    chroma.offset += luma.height * frame->row_stride;
    video_plan plan = {picture, &luma, {&chroma, &chroma}, {rows_of(&chroma), rows_of(&chroma)}};
    if (!is_interleaved(encodes ? to : from)) {
        plan.rows[0].folded = plan.rows[1].folded = 1;
        plan.rows[1].first = chroma.height;
    }
    return run(queue, &plan, from, to);
}

static fov_status check_planes(const fov_queue *queue, const fov_image *planes, fov_color video,
                               bool is_output)
{
    if (!is_video(video))
        return FAIL(FOV_ERR_ARGUMENT, "%s: is not a format of video", is_output ? "to" : "from");
    if (!planes)
        return FAIL(FOV_ERR_ARGUMENT, "planes: is NULL");
    for (int i = 0; i < plane_count(video); i++) {
        const char *name = plane_names[i];
        TRY((is_output ? fov_check_output : fov_check_input)(queue, &planes[i], name));
        TRY(fov_check_color_depth(&planes[i], name, video));
        if (i == 0) {
            TRY(check_even(planes, name));
            TRY(fov_check_shape(planes, name, planes->width, planes->height, 1, planes->batch));
        } else {
            TRY(fov_check_shape(&planes[i], name, planes->width / 2, planes->height / 2,
                                is_interleaved(video) ? 2 : 1, planes->batch));
        }
    }
    return FOV_OK;
}

static fov_status run_on_planes(fov_queue *queue, const fov_image *picture, const fov_image *planes,
                                fov_color from, fov_color to)
{
    const fov_image *last = &planes[plane_count(is_video(to) ? to : from) - 1];
    video_plan plan = {picture, planes, {&planes[1], last}, {rows_of(&planes[1]), rows_of(last)}};
    return run(queue, &plan, from, to);
}

fov_status fov_convert_color_from_planes(fov_queue *queue, const fov_image *planes, fov_color from,
                                         fov_color to, const fov_image *dst)
{
    TRY(fov_check_color_pair(from, to));
    TRY(check_planes(queue, planes, from, false));
    TRY(fov_check_output(queue, dst, "dst"));
    TRY(fov_check_color(dst, "dst", to));
    TRY(fov_check_color_depth(dst, "dst", from));
    TRY(fov_check_shape(dst, "dst", planes->width, planes->height, dst->channels, planes->batch));
    for (int i = 0; i < plane_count(from); i++)
        TRY(fov_check_apart(dst, "dst", &planes[i], plane_names[i]));
    return run_on_planes(queue, dst, planes, from, to);
}

fov_status fov_convert_color_to_planes(fov_queue *queue, const fov_image *src, fov_color from,
                                       fov_color to, const fov_image *planes)
{
    TRY(fov_check_color_pair(from, to));
    TRY(fov_check_input(queue, src, "src"));
    TRY(check_even(src, "src"));
    TRY(check_planes(queue, planes, to, true));
    TRY(fov_check_color(src, "src", from));
    TRY(fov_check_color_depth(src, "src", to));
    TRY(fov_check_shape(planes, plane_names[0], src->width, src->height, 1, src->batch));
    for (int i = 0; i < plane_count(to); i++) {
        TRY(fov_check_apart(&planes[i], plane_names[i], src, "src"));
        for (int k = 0; k < i; k++)
            TRY(fov_check_apart(&planes[i], plane_names[i], &planes[k], plane_names[k]));
    }
    return run_on_planes(queue, src, planes, from, to);
}
