// The operations. A variant is another function, or another way through one that needs memory.
#include "workloads/workbench.h"

enum {
    MOST_OPERANDS = 4,
    REDUCTIONS = FOV_REDUCE_RELATIVE_L2SQR + 1,
    INTERPOLATIONS = FOV_INTER_LANCZOS4 + 1,
    POINTWISE_SHARES = 12,
};

static void pointwise(workbench *bench, int variant)
{
    const fov_image *operands[MOST_OPERANDS];
    for (int i = 0; i < MOST_OPERANDS; i++)
        operands[i] = image(bench, 1, FOV_U8);
    const double numbers[] = {0.5, 2, 3, 4};
    for (int i = variant; fov_operation_at(i); i += POINTWISE_SHARES) {
        const fov_image *dst = image(bench, 1, FOV_U8);
        CALL(fov_apply(bench->queue, fov_operation_at(i), operands, numbers, dst, NULL));
    }
}

static void masks_and_tables(workbench *bench, int variant)
{
    const fov_image *src = image(bench, 3, FOV_U8), *dst = image(bench, 3, FOV_U8);
    const fov_image *other =
        variant ? sized_image(bench, 256, 1, 1, FOV_U8) : image(bench, 1, FOV_U8);
    CALL(variant ? fov_lookup(bench->queue, src, other, dst, NULL)
                 : fov_add(bench->queue, src, FOV_SCALAR(1, 2, 3), dst,
                           FOV_PARAMS(fov_pointwise_params, .mask = other)));
}

static void polar(workbench *bench, int variant)
{
    const fov_image *a = image(bench, 1, FOV_F32), *b = image(bench, 1, FOV_F32);
    const fov_image *c = image(bench, 1, FOV_F32), *d = image(bench, 1, FOV_F32);
    CALL((variant ? fov_polar_to_cart : fov_cart_to_polar)(bench->queue, a, b, 360, c, d));
}

// Resized or not, ending in an image or a sum. The last has too many channels for the stack.
static void program(workbench *bench, int variant)
{
    const bool resizes = variant & 1, reduces = variant & 2;
    const int channels = variant == 4 ? FOV_MAX_CHANNELS - 1 : 3;
    const int width = variant == 4 ? 9 : bench->width, height = variant == 4 ? 5 : bench->height;
    const fov_image *a = sized_image(bench, resizes ? 21 : width, height, channels, FOV_U8);
    const fov_image *b = sized_image(bench, width, height, 1, FOV_F32);
    const fov_image *dst = reduces ? sized_image(bench, 1, 1, channels, FOV_F64)
                                   : sized_image(bench, width, height, channels, FOV_F32);
    fov_program *chain = NULL;
    fov_value x = {0}, y = {0}, gap = {0};
    CALL(fov_program_create(&chain));
    CALL(resizes ? fov_program_resized_input(chain, FOV_U8, channels, 0, 0, NULL, &x)
                 : fov_program_input(chain, FOV_U8, channels, &x));
    UNCOUNTED(fov_program_input(chain, FOV_F32, 1, &y))
    {
    }
    UNCOUNTED(fov_program_apply(chain, fov_operation_find("absdiff"), FOV_VALUES(x, y), NULL,
                                FOV_F32, &gap))
    {
    }
    UNCOUNTED(reduces ? fov_program_reduce(chain, FOV_REDUCE_SUM, gap, NULL, NULL)
                      : fov_program_output(chain, gap))
    {
    }
    CALL(fov_program_run(bench->queue, chain, (const fov_image *[]){a, b}, &dst));
    fov_program_destroy(&chain);
}

static void reduce(workbench *bench, int variant)
{
    const fov_reduction kind =
        variant < REDUCTIONS ? (fov_reduction)variant : FOV_REDUCE_MEAN_STD_DEV;
    const int channels = variant < REDUCTIONS ? 1 : 5;
    const fov_image *a = image(bench, channels, FOV_U8);
    const fov_image *b =
        kind == FOV_REDUCE_DOT || kind >= FOV_REDUCE_RELATIVE_INF ? image(bench, 1, FOV_U8) : NULL;
    double numbers[10] = {0};
    fov_image dst = fov_image_wrap(numbers, 1, 1, 1, FOV_F64, sizeof numbers);
    UNCOUNTED(fov_reduction_shape(kind, channels, &dst.width, &dst.channels))
    {
    }
    CALL(fov_reduce(bench->queue, kind, a, b, &dst, NULL));
    hash_bytes(bench, numbers, sizeof numbers);
}

static void levels(workbench *bench, int variant)
{
    const fov_image *src = image(bench, 1, variant == 1 ? FOV_U16 : FOV_U8);
    double level = 0;
    CALL(variant <= 1   ? fov_otsu_level(bench->queue, src, &level, NULL)
         : variant == 2 ? fov_triangle_level(bench->queue, src, &level, NULL)
                        : fov_normalize(bench->queue, src, FOV_REDUCE_MIN_MAX, 10, 99, src, NULL));
    hash_bytes(bench, &level, sizeof level);
}

static void resize(workbench *bench, int variant)
{
    const int way = variant / INTERPOLATIONS;  // Up, down, or by half.
    const fov_depth depth = way == 1 ? FOV_F32 : FOV_U8;
    const int width = bench->width, height = bench->height;
    const fov_image *src = way ? image(bench, 3, depth) : sized_image(bench, 23, 17, 3, depth);
    const fov_image *dst = way ? sized_image(bench, width / 2 + 2 - way, height / 2, 3, depth)
                               : image(bench, 3, depth);
    CALL(fov_resize(bench->queue, src, dst,
                    FOV_PARAMS(fov_resize_params, .interpolation = variant % INTERPOLATIONS)));
}

static void warp(workbench *bench, int variant)
{
    static const double matrix[] = {0.9, 0.1, 2, -0.1, 1.1, -3, 0.001, 0, 1};
    const fov_image *src = image(bench, 3, FOV_U8),
                    *dst = variant & 1 ? src : image(bench, 3, FOV_U8);
    const fov_interpolation interpolation = variant & 2 ? FOV_INTER_LANCZOS4 : FOV_INTER_LINEAR;
    CALL((variant == 1 || variant == 2 ? fov_warp_perspective : fov_warp_affine)(
        bench->queue, src, matrix, dst,
        FOV_PARAMS(fov_warp_params, .interpolation = interpolation)));
}

static void remap(workbench *bench, int variant)
{
    const fov_image *src = image(bench, 1, FOV_U8), *map = image(bench, 2, FOV_F32);
    const fov_image *whole = image(bench, 2, FOV_S16), *fractions = image(bench, 1, FOV_U16);
    CALL(fov_convert_maps(bench->queue, map, NULL, whole, fractions));
    CALL(
        fov_remap(bench->queue, src, variant ? whole : map, variant ? fractions : NULL, src, NULL));
}

static fov_status filter_of_kind(fov_queue *queue, int kind, int side, const fov_image *src,
                                 const fov_image *dst)
{
    static const double weights[31 * 31] = {0.25, 0.5, -0.125, 0.375, [8] = 0.1, [960] = 0.3};
    static const uint8_t element[31 * 31] = {0, 1, 0, 1, 1, 1, 0, 1, [960] = 1};
    const fov_morphology_params *twice = FOV_PARAMS(fov_morphology_params, .iterations = 2);
    switch (kind) {
    case 0: return fov_gaussian_blur(queue, src, side, side, 0, 0, dst, NULL);
    case 1: return fov_box_blur(queue, src, side, side, dst, NULL);
    case 2: return fov_box_sum(queue, src, side, side, dst, NULL);
    case 3: return fov_separable_filter(queue, src, weights, side, weights, side, 0, dst, NULL);
    case 4: return fov_filter_2d(queue, src, weights, side, side, 0, dst, NULL);
    case 5: return fov_sobel(queue, src, 1, 0, side, 1, 0, dst, NULL);
    case 6: return fov_scharr(queue, src, 1, 0, 1, 0, dst, NULL);
    case 7: return fov_laplacian(queue, src, side, 1, 0, dst, NULL);
    case 8: return fov_erode(queue, src, element, side, side, dst, twice);
    case 9: return fov_dilate(queue, src, NULL, side, side, dst, NULL);
    default: return fov_median_blur(queue, src, side > 5 ? 5 : side, dst);
    }
}

// Each with a small window, and with a wide one in place.
static void filter(workbench *bench, int variant)
{
    const bool wide = variant % 2;
    const fov_image *src = image(bench, 1, FOV_U8), *dst = wide ? src : image(bench, 1, FOV_U8);
    CALL(filter_of_kind(bench->queue, variant / 2, wide ? 31 : 3, src, dst));
}

static void pyramid(workbench *bench, int variant)
{
    const int width = bench->width / 2, height = bench->height / 2;
    const fov_image *whole = image(bench, 3, FOV_U8),
                    *half = sized_image(bench, width, height, 3, FOV_U8);
    sized_image(bench, (width + 1) / 2, (height + 1) / 2, 3, FOV_U8);
    CALL(variant == 0   ? fov_pyramid_down(bench->queue, whole, half, NULL)
         : variant == 1 ? fov_pyramid_up(bench->queue, half, whole)
                        : fov_pyramid_build(bench->queue, whole, half, 2, NULL));
}

// Into another image, or in place.
static void turn(workbench *bench, int variant)
{
    const int side = bench->height;
    const fov_image *src = sized_image(bench, side, side, 3, FOV_U8);
    const fov_image *dst = variant % 2 ? src : sized_image(bench, side, side, 3, FOV_U8);
    CALL(variant / 2 == 0   ? fov_flip(bench->queue, src, FOV_FLIP_BOTH, dst)
         : variant / 2 == 1 ? fov_transpose(bench->queue, src, dst)
                            : fov_rotate(bench->queue, src, FOV_ROTATE_90_CLOCKWISE, dst));
}

static void pad(workbench *bench, int variant)
{
    const fov_image *src = sized_image(bench, 13, 9, 3, FOV_U8), *dst = image(bench, 3, FOV_U8);
    CALL(variant ? fov_repeat(bench->queue, src, dst)
                 : fov_copy_make_border(bench->queue, src, 5, 3, dst, NULL));
}

static void channels(workbench *bench, int variant)
{
    const fov_image *whole = image(bench, 3, FOV_U8), *parts = image(bench, 1, FOV_U8);
    image(bench, 2, FOV_U8);
    CALL(variant ? fov_merge(bench->queue, parts, 2, whole)
                 : fov_split(bench->queue, whole, parts, 2));
}

static void color(workbench *bench, int variant)
{
    static const fov_color spaces[] = {FOV_COLOR_HSV, FOV_COLOR_LAB, FOV_COLOR_LUV};
    const fov_image *picture = image(bench, 3, FOV_U8), *converted = image(bench, 3, FOV_U8);
    CALL(fov_convert_color(bench->queue, picture, FOV_COLOR_BGR, spaces[variant], converted));
    CALL(fov_convert_color(bench->queue, converted, spaces[variant], FOV_COLOR_RGB, picture));
}

static void video(workbench *bench, int variant)
{
    const fov_image *picture = image(bench, 3, FOV_U8), *planes = image(bench, 1, FOV_U8);
    sized_image(bench, bench->width / 2, bench->height / 2, 2, FOV_U8);
    CALL((variant ? fov_convert_color_to_planes(bench->queue, picture, FOV_COLOR_BGR,
                                                FOV_COLOR_NV12, planes)
                  : fov_convert_color_from_planes(bench->queue, planes, FOV_COLOR_NV12,
                                                  FOV_COLOR_BGR, picture)));
}

static void integral(workbench *bench, int variant)
{
    const int width = bench->width + 1, height = bench->height + 1;
    const fov_image *src = image(bench, 1, FOV_U8),
                    *sum = sized_image(bench, width, height, 1, FOV_S32);
    const fov_image *squares = variant ? sized_image(bench, width, height, 1, FOV_F32) : NULL;
    CALL(fov_integral(bench->queue, src, sum, squares));
}

static void gemm(workbench *bench, int variant)
{
    const int side = bench->height, parts = 1 + variant;  // Real, or complex and in place.
    const fov_image *a = sized_image(bench, side, side, parts, FOV_F32);
    const fov_image *b = sized_image(bench, side, side, parts, FOV_F32);
    const fov_image *c = sized_image(bench, side, side, parts, FOV_F32);
    CALL(fov_gemm(bench->queue, a, b, c, 2, 3, variant ? a : c,
                  FOV_PARAMS(fov_gemm_params, .transpose_c = variant, .engine = FOV_GEMM_OWN)));
}

static void btv_steps(workbench *bench, int variant)
{
    const fov_image *small = sized_image(bench, bench->width / 2, bench->height / 2, 2, FOV_F32);
    const fov_image *a = image(bench, 2, FOV_F32), *dst = image(bench, 2, FOV_F32);
    CALL(variant == 0   ? fov_motion_map(bench->queue, small, dst)
         : variant == 1 ? fov_upscale_with_zeros(bench->queue, small, dst)
         : variant == 2 ? fov_sign_of_difference(bench->queue, a, dst, dst)
                        : fov_btv_gradient(bench->queue, a, 5, 0.7, dst));
}

static void preprocess(workbench *bench, int variant)
{
    const fov_image *photos = image(bench, 3, FOV_U8);
    sized_image(bench, 37, 29, variant == FOV_FIT_LETTERBOX ? 1 : 3, FOV_U8);
    fov_image planes = *sized_image(bench, 24, 6 * 24, 1, FOV_F32);
    planes.height = 24;
    planes.batch = 6;
    planes.batch_stride = 24 * planes.row_stride;
    CALL(fov_preprocess(bench->queue, photos, 2, &planes,
                        FOV_PARAMS(fov_preprocess_params, .fit = variant)));
}

static void queues(workbench *bench, int variant)
{
    (void)variant;
    const fov_image *pixels = image(bench, 1, FOV_U8);
    fov_queue *other = NULL;
    fov_buffer *wrapped = NULL;
    CALL(fov_queue_create(fov_queue_device(bench->queue), NULL, &other));
    CALL(fov_buffer_hand_over(pixels->buffer, other));
    CALL(fov_bitwise_not(other, pixels, pixels, NULL));
    CALL(fov_buffer_wrap(NULL, bench->staging, sizeof bench->staging, NULL, NULL, &wrapped));
    fov_buffer_release(&wrapped);
    fov_queue_destroy(&other);
}

const workload operation_workloads[] = {
    {"pointwise", pointwise, POINTWISE_SHARES},
    {"masks and tables", masks_and_tables, 2},
    {"polar", polar, 2},
    {"program", program, 5},
    {"reduce", reduce, REDUCTIONS + 1},
    {"levels", levels, 4},
    {"resize", resize, 3 * INTERPOLATIONS},
    {"warp", warp, 4},
    {"remap", remap, 2},
    {"filter", filter, 22},
    {"pyramid", pyramid, 3},
    {"turn", turn, 6},
    {"pad", pad, 2},
    {"channels", channels, 2},
    {"color", color, 3},
    {"video", video, 2},
    {"integral", integral, 2},
    {"gemm", gemm, 2},
    {"btv steps", btv_steps, 4},
    {"preprocess", preprocess, 3},
    {"queues", queues, 1},
    {NULL},
};
