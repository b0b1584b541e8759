// cv::normalize: a reduction, and then a conversion with numbers from it.
#include "core/check.h"
#include "pointwise/reduce/reduce.h"

#include <float.h>

typedef struct scaling {
    double scale, shift;
} scaling;

static scaling onto_range(double least, double greatest, double alpha, double beta, fov_depth depth)
{
    const double low = MIN_OF(alpha, beta), high = MAX_OF(alpha, beta), range = greatest - least;
    const double scale = (high - low) * (range > DBL_EPSILON ? 1 / range : 0);
    if (depth != FOV_F32)
        return (scaling){scale, low - least * scale};
    // OpenCV rounds the scale first here, so that the least element lands closer to `low`.
    const double rounded = (float)scale;
    return (scaling){rounded, (float)low - (float)(least * rounded)};
}

static fov_status normalize_image(fov_queue *queue, const fov_image *src, fov_reduction kind,
                                  double alpha, double beta, const fov_image *dst,
                                  const fov_image *mask)
{
    double found[6] = {0};
    const bool to_range = kind == FOV_REDUCE_MIN_MAX;
    const fov_image row = fov_image_wrap(found, to_range ? 6 : 1, 1, 1, FOV_F64, 0);
    TRY(fov_reduce(queue, kind, src, NULL, &row,
                   &(fov_reduce_params){sizeof(fov_reduce_params), mask}));
    const scaling by = to_range ? onto_range(found[0], found[1], alpha, beta, dst->depth)
                                : (scaling){found[0] > DBL_EPSILON ? alpha / found[0] : 0, 0};
    return fov_convert(queue, src, by.scale, by.shift, dst,
                       &(fov_pointwise_params){sizeof(fov_pointwise_params), mask});
}

fov_status fov_normalize(fov_queue *queue, const fov_image *src, fov_reduction kind, double alpha,
                         double beta, const fov_image *dst, const fov_reduce_params *params)
{
    if (kind != FOV_REDUCE_MIN_MAX && (kind < FOV_REDUCE_NORM_INF || kind > FOV_REDUCE_NORM_L2))
        return FAIL(FOV_ERR_ARGUMENT, "kind: must be MIN_MAX, NORM_INF, NORM_L1 or NORM_L2");
    const fov_image *mask;
    TRY(fov_check_input(queue, src, "src"));
    TRY(fov_check_output(queue, dst, "dst"));
    TRY(fov_check_same_shape(dst, "dst", src));
    TRY(fov_read_reduce_mask(queue, params, src, &mask));
    TRY(fov_check_apart_or_same(dst, "dst", src, "src"));
    if (mask)
        TRY(fov_check_apart_or_same(dst, "dst", mask, "mask"));
    if (src->depth == FOV_F64)
        TRY(fov_device_require_f64(fov_queue_device(queue), "src"));

    for (int i = 0; i < src->batch; i++) {
        fov_image one_src, one_dst, one_mask;
        TRY(fov_image_select(src, i, &one_src));
        TRY(fov_image_select(dst, i, &one_dst));
        if (mask)
            TRY(fov_image_select(mask, i, &one_mask));
        TRY(normalize_image(queue, &one_src, kind, alpha, beta, &one_dst, mask ? &one_mask : NULL));
    }
    return FOV_OK;
}
