#include "ops/gemm/gemm.h"

#include <foveal/layout.h>

#define MAX_SIDE (1 << 29)

static int rows_of(const fov_image *image, bool transposed)
{
    return transposed ? image->width : image->height;
}

static int columns_of(const fov_image *image, bool transposed)
{
    return transposed ? image->height : image->width;
}

static fov_status check_operand(const fov_queue *queue, const fov_image *image, const char *name,
                                const fov_image *a, const fov_image *dst)
{
    TRY(fov_check_input(queue, image, name));
    TRY(fov_check_depth(
        image, name, image == a ? DEPTH_BIT(FOV_F32) | DEPTH_BIT(FOV_F64) : DEPTH_BIT(a->depth)));
    if (image->channels > 2 || image->channels != a->channels)
        return FAIL(FOV_ERR_SHAPE, "%s: has %d channels, but all matrices must have 1, or all 2",
                    name, image->channels);
    if (image->batch != 1 && image->batch != dst->batch)
        return FAIL(FOV_ERR_SHAPE, "%s: is a batch of %d, but must be of 1 or %d", name,
                    image->batch, dst->batch);
    if (MAX_OF(image->width, image->height) > MAX_SIDE)
        return FAIL(FOV_ERR_UNSUPPORTED, "%s: has over 2^29 rows or columns", name);
    return fov_check_apart_or_same(dst, "dst", image, name);
}

static fov_status check(const fov_queue *queue, const gemm_plan *plan)
{
    const fov_gemm_params *options = &plan->options;
    const fov_image *a = plan->a, *b = plan->b, *c = plan->c, *dst = plan->dst;
    if ((unsigned)options->engine > FOV_GEMM_BLAS)
        return FAIL(FOV_ERR_ARGUMENT, "engine: %d is not an engine", (int)options->engine);
    TRY(fov_check_output(queue, dst, "dst"));
    TRY(check_operand(queue, a, "a", a, dst));
    TRY(check_operand(queue, b, "b", a, dst));
    if (c)
        TRY(check_operand(queue, c, "c", a, dst));

    const int rows = rows_of(a, options->transpose_a),
              columns = columns_of(b, options->transpose_b);
    if (rows_of(b, options->transpose_b) != columns_of(a, options->transpose_a))
        return FAIL(FOV_ERR_SHAPE, "b: gives %d rows, but must give %d, the columns on its left",
                    rows_of(b, options->transpose_b), columns_of(a, options->transpose_a));
    if (c && (rows_of(c, options->transpose_c) != rows ||
              columns_of(c, options->transpose_c) != columns))
        return FAIL(FOV_ERR_SHAPE, "c: gives %d rows of %d, but the product has %d of %d",
                    rows_of(c, options->transpose_c), columns_of(c, options->transpose_c), rows,
                    columns);
    TRY(fov_check_depth(dst, "dst", DEPTH_BIT(a->depth)));
    TRY(fov_check_shape(dst, "dst", columns, rows, a->channels, dst->batch));
    return a->depth == FOV_F64 ? fov_device_require_f64(fov_queue_device(queue), "a") : FOV_OK;
}

static matrix_view view_of(const fov_image *image, bool transposed)
{
    const int64_t pixel = fov_pixel_bytes(image);
    return (matrix_view){image->offset, transposed ? pixel : image->row_stride,
                         transposed ? image->row_stride : pixel,
                         image->batch > 1 ? image->batch_stride : 0};
}

static gemm_shape describe(const gemm_plan *plan)
{
    const fov_gemm_params *options = &plan->options;
    const int parts = plan->a->channels;
    return (gemm_shape){plan->dst->height,
                        parts * plan->dst->width,
                        parts * columns_of(plan->a, options->transpose_a),
                        plan->dst->batch,
                        plan->c != NULL,
                        parts - 1,
                        view_of(plan->a, options->transpose_a),
                        view_of(plan->b, options->transpose_b),
                        view_of(plan->c ? plan->c : plan->dst, options->transpose_c),
                        view_of(plan->dst, false)};
}

static fov_status put_c_in_dst(fov_queue *queue, const gemm_plan *plan)
{
    const bool spreads = plan->c->batch < plan->dst->batch;
    for (int i = 0; i < (spreads ? plan->dst->batch : 1); i++) {
        fov_image to = *plan->dst;
        if (spreads)
            TRY(fov_image_select(plan->dst, i, &to));
        TRY(plan->options.transpose_c ? fov_transpose(queue, plan->c, &to)
                                      : fov_copy(queue, plan->c, &to));
    }
    return FOV_OK;
}

static fov_status multiply(fov_queue *queue, gemm_plan plan)
{
    plan.shape = describe(&plan);
    const fov_gemm_engine engine = plan.options.engine;
    if (engine == FOV_GEMM_OWN || (engine == FOV_GEMM_AUTO && !fov_blas_pays(queue, &plan)))
        return fov_queue_is_cpu(queue) ? ISA_PICK(fov_gemm_cpu)(&plan) : fov_gemm_gpu(queue, &plan);
    TRY(fov_blas_check(queue, &plan));
    if (plan.c)
        TRY(put_c_in_dst(queue, &plan));
    return fov_blas_multiply(queue, &plan);
}

fov_status fov_gemm(fov_queue *queue, const fov_image *a, const fov_image *b, const fov_image *c,
                    double alpha, double beta, const fov_image *dst, const fov_gemm_params *params)
{
    gemm_plan plan = {a, b, beta != 0 ? c : NULL, dst, alpha, c ? beta : 0};
    TRY(fov_read_params(params, &plan.options, sizeof plan.options));
    TRY(check(queue, &plan));
    if (!fov_same_elements(dst, a) && !fov_same_elements(dst, b) &&
        !(plan.c && plan.options.transpose_c && fov_same_elements(dst, plan.c)))
        return multiply(queue, plan);

    fov_image product;
    TRY(fov_image_create_like(queue, dst, &product));
    plan.dst = &product;
    fov_status status = multiply(queue, plan);
    if (status == FOV_OK)
        status = fov_copy(queue, &product, dst);
    fov_image_release(&product);
    return status;
}
