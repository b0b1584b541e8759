#include "ops/layout/layout.h"

#include "ops/border.h"
#include "ops/images.h"

#include <foveal/layout.h>

// All but dst's size.
static fov_status check_pair(const fov_queue *queue, const fov_image *src, const fov_image *dst)
{
    TRY(fov_check_input(queue, src, "src"));
    TRY(fov_check_output(queue, dst, "dst"));
    return fov_check_all_but_size(dst, src);
}

static fov_image upside_down(fov_image image)
{
    image.offset += (image.height - 1) * image.row_stride;
    image.row_stride = -image.row_stride;
    return image;
}

// Swaps the top rows with the bottom ones, and then the halves of any row that is left.
static fov_status flip_in_place(fov_queue *queue, const fov_image *image, fov_flip_axes axes)
{
    const int paired = axes & FOV_FLIP_VERTICAL ? image->height / 2 : 0;
    flip_plan rows = {*image, upside_down(*image), axes & FOV_FLIP_HORIZONTAL, .swaps = true};
    rows.src.height = rows.dst.height = paired;
    if (paired)
        TRY(RUN_MOVE(flip, queue, &rows));

    flip_plan halves = {*image, .mirrors = true, .swaps = true};
    halves.src.offset += paired * image->row_stride;
    halves.src.height -= 2 * paired;
    halves.src.width /= 2;
    halves.dst = halves.src;
    halves.dst.offset += fov_row_bytes(image) - fov_row_bytes(&halves.src);
    if (!rows.mirrors || !halves.src.height || !halves.src.width)
        return FOV_OK;
    return RUN_MOVE(flip, queue, &halves);
}

fov_status fov_flip(fov_queue *queue, const fov_image *src, fov_flip_axes axes,
                    const fov_image *dst)
{
    if (axes < FOV_FLIP_HORIZONTAL || axes > FOV_FLIP_BOTH)
        return FAIL(FOV_ERR_ARGUMENT, "axes: %d is not a way to flip", (int)axes);
    TRY(check_pair(queue, src, dst));
    TRY(fov_check_same_shape(dst, "dst", src));
    if (fov_same_elements(dst, src))
        return flip_in_place(queue, dst, axes);
    TRY(fov_check_apart(dst, "dst", src, "src"));
    const flip_plan plan = {axes & FOV_FLIP_VERTICAL ? upside_down(*src) : *src, *dst,
                            axes & FOV_FLIP_HORIZONTAL};
    return RUN_MOVE(flip, queue, &plan);
}

static fov_status plan_transpose(const fov_queue *queue, const fov_image *src, const fov_image *dst,
                                 transpose_plan *plan)
{
    TRY(check_pair(queue, src, dst));
    TRY(fov_check_shape(dst, "dst", src->height, src->width, src->channels, src->batch));
    *plan = (transpose_plan){*src, *dst, fov_same_elements(dst, src)};
    return fov_check_apart_or_same(dst, "dst", src, "src");
}

fov_status fov_transpose(fov_queue *queue, const fov_image *src, const fov_image *dst)
{
    transpose_plan plan;
    TRY(plan_transpose(queue, src, dst, &plan));
    return RUN_MOVE(transpose, queue, &plan);
}

fov_status fov_rotate(fov_queue *queue, const fov_image *src, fov_rotation rotation,
                      const fov_image *dst)
{
    if ((unsigned)rotation > FOV_ROTATE_90_COUNTERCLOCKWISE)
        return FAIL(FOV_ERR_ARGUMENT, "rotation: %d is not a rotation", (int)rotation);
    if (rotation == FOV_ROTATE_180)
        return fov_flip(queue, src, FOV_FLIP_BOTH, dst);

    const bool clockwise = rotation == FOV_ROTATE_90_CLOCKWISE;
    transpose_plan plan;
    TRY(plan_transpose(queue, src, dst, &plan));
    if (plan.in_place) {
        TRY(RUN_MOVE(transpose, queue, &plan));
        return flip_in_place(queue, dst, clockwise ? FOV_FLIP_HORIZONTAL : FOV_FLIP_VERTICAL);
    }
    if (clockwise)
        plan.src = upside_down(plan.src);
    else
        plan.dst = upside_down(plan.dst);
    return RUN_MOVE(transpose, queue, &plan);
}

static fov_status pad(fov_queue *queue, const pad_plan *plan)
{
    if (fov_same_elements(plan->dst, plan->src))
        return FOV_OK;
    TRY(fov_check_apart(plan->dst, "dst", plan->src, "src"));
    return RUN_MOVE(pad, queue, plan);
}

fov_status fov_repeat(fov_queue *queue, const fov_image *src, const fov_image *dst)
{
    static const double unused[FOV_BORDER_VALUE_COUNT];
    TRY(check_pair(queue, src, dst));
    return pad(queue, &(pad_plan){src, dst, 0, 0, FOV_BORDER_WRAP, unused});
}

fov_status fov_copy_make_border(fov_queue *queue, const fov_image *src, int left, int top,
                                const fov_image *dst, const fov_copy_make_border_params *params)
{
    fov_copy_make_border_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    TRY(fov_settle_border(&options.border, FOV_BORDER_CONSTANT, false));
    TRY(check_pair(queue, src, dst));
    if (left < 0 || top < 0)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is %d, but must not be negative",
                    left < 0 ? "left" : "top", left < 0 ? left : top);
    if (left > dst->width - src->width || top > dst->height - src->height)
        return FAIL(FOV_ERR_SHAPE, "dst: is %dx%d, too small for %dx%d at (%d, %d)", dst->width,
                    dst->height, src->width, src->height, left, top);
    return pad(queue, &(pad_plan){src, dst, left, top, options.border, options.border_value});
}
