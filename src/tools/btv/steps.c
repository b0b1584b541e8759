#include "tools/btv/steps.h"

#include "core/check.h"
#include "gpu/kernel.h"

#include <foveal/resize.h>

_Static_assert(BTV_MAX_SIZE == FOV_BTV_MAX_KERNEL_SIZE, "a prior holds every kernel's weights");

#define MAX_LENGTH (1 << 24)  // Positions are exact in f32 up to here.
#define GROUP_SIZE 256

extern const gpu_source fov_btv_steps_source;

fov_status fov_btv_prior(int kernel_size, double alpha, btv_prior *prior)
{
    if (kernel_size < 1 || kernel_size > BTV_MAX_SIZE)
        return FAIL(FOV_ERR_ARGUMENT, "kernel_size: %d is not from 1 to %d", kernel_size,
                    BTV_MAX_SIZE);
    if (!(alpha >= 0 && alpha <= 1))
        return FAIL(FOV_ERR_ARGUMENT, "alpha: %g is not from 0 to 1", alpha);
    *prior = (btv_prior){(kernel_size - 1) / 2};
    for (int i = 0; i <= 2 * prior->reach; i++)
        prior->powers[i] = (float)pow((double)(float)alpha, i);
    return FOV_OK;
}

static fov_status check_source(const fov_queue *queue, const fov_image *src, const char *name)
{
    TRY(fov_check_input(queue, src, name));
    return fov_check_depth(src, name, DEPTH_BIT(FOV_F32));
}

static fov_status check_result(const fov_queue *queue, const fov_image *dst, const char *name)
{
    TRY(fov_check_output(queue, dst, name));
    TRY(fov_check_depth(dst, name, DEPTH_BIT(FOV_F32)));
    if (dst->height > MAX_LENGTH || (int64_t)dst->width * dst->channels > MAX_LENGTH)
        return FAIL(FOV_ERR_UNSUPPORTED, "%s: has over 2^24 rows or elements in a row", name);
    return FOV_OK;
}

static fov_status check_enlargement(const fov_queue *queue, const fov_image *dst, const char *name,
                                    const fov_image *src, const char *src_name)
{
    TRY(check_result(queue, dst, name));
    if (dst->width % src->width || dst->height != (int64_t)dst->width / src->width * src->height)
        return FAIL(FOV_ERR_SHAPE, "%s: is %dx%d, which is no whole multiple of %dx%d", name,
                    dst->width, dst->height, src->width, src->height);
    TRY(fov_check_shape(dst, name, dst->width, dst->height, src->channels, src->batch));
    return fov_check_apart(dst, name, src, src_name);
}

static fov_status run_step(fov_queue *queue, btv_step step, const fov_image *a, const fov_image *b,
                           const fov_image *dst)
{
    step.a = fov_gpu_view(a);
    step.b = fov_gpu_view(b);
    step.dst = fov_gpu_view(dst);
    step.length = dst->width * dst->channels;
    step.height = dst->height;
    step.batch = dst->batch;
    step.channels = dst->channels;
    if (fov_queue_is_cpu(queue)) {
        ISA_PICK(fov_btv_step_cpu)(&step, a, b, dst);
        return FOV_OK;
    }
    const gpu_kernel kernel = {&fov_btv_steps_source, "take_step"};
    const fov_grid grid = {{(uint32_t)CEIL_DIV(step.length, GROUP_SIZE),
                            (uint32_t)MIN_OF(step.height, GPU_MAX_GROUPS),
                            (uint32_t)MIN_OF(step.batch, GPU_MAX_GROUPS)},
                           {GROUP_SIZE, 1}};
    return GPU_LAUNCH(queue, &kernel, &grid, GPU_BUFFER(a->buffer), GPU_BUFFER(b->buffer),
                      GPU_BUFFER(dst->buffer), GPU_VALUE(step));
}

fov_status fov_motion_map(fov_queue *queue, const fov_image *flow, const fov_image *map)
{
    TRY(check_source(queue, flow, "flow"));
    TRY(fov_check_shape(flow, "flow", flow->width, flow->height, 2, flow->batch));
    TRY(check_enlargement(queue, map, "map", flow, "flow"));
    TRY(fov_resize(queue, flow, map,
                   FOV_PARAMS(fov_resize_params, .interpolation = FOV_INTER_CUBIC)));
    const btv_step step = {.kind = STEP_POSITIONS, .scale = map->width / flow->width};
    return run_step(queue, step, map, map, map);
}

fov_status fov_upscale_with_zeros(fov_queue *queue, const fov_image *src, const fov_image *dst)
{
    TRY(check_source(queue, src, "src"));
    TRY(check_enlargement(queue, dst, "dst", src, "src"));
    const btv_step step = {.kind = STEP_ZEROS, .scale = dst->width / src->width};
    return run_step(queue, step, src, src, dst);
}

fov_status fov_sign_of_difference(fov_queue *queue, const fov_image *a, const fov_image *b,
                                  const fov_image *dst)
{
    TRY(check_source(queue, a, "a"));
    TRY(check_source(queue, b, "b"));
    TRY(fov_check_same_shape(b, "b", a));
    TRY(check_result(queue, dst, "dst"));
    TRY(fov_check_same_shape(dst, "dst", a));
    TRY(fov_check_apart_or_same(dst, "dst", a, "a"));
    TRY(fov_check_apart_or_same(dst, "dst", b, "b"));
    return run_step(queue, (btv_step){.kind = STEP_SIGN}, a, b, dst);
}

fov_status fov_btv_gradient(fov_queue *queue, const fov_image *src, int kernel_size, double alpha,
                            const fov_image *dst)
{
    btv_step step = {.kind = STEP_GRADIENT};
    TRY(fov_btv_prior(kernel_size, alpha, &step.prior));
    TRY(check_source(queue, src, "src"));
    TRY(check_result(queue, dst, "dst"));
    TRY(fov_check_same_shape(dst, "dst", src));
    TRY(fov_check_apart(dst, "dst", src, "src"));
    return run_step(queue, step, src, src, dst);
}
