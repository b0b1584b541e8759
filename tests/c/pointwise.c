// Every row of the table against plain arithmetic in doubles.
#include "harness/harness.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef enum precision {
    WHOLE,  // Exact. Beside integers a scalar is rounded, and s32 wraps.
    TRUTH,  // Exact, and the result is u8.
    CLOSE,  // Within 1, or a few roundings of the operands' size.
    RAW,    // On bits: one depth, and checked here for integers.
} precision;

typedef struct reference {
    const char *name;
    precision kind;
    double (*value)(const double *x);  // Of the images, then the numbers.
} reference;

// clang-format off
#define REFERENCES(X)                                                                              \
    X(scale_abs, CLOSE, fabs(x[0] * x[1] + x[2]))                                                  \
    X(add, WHOLE, x[0] + x[1])                                                                     \
    X(subtract, WHOLE, x[0] - x[1])                                                                \
    X(absdiff, WHOLE, fabs(x[0] - x[1]))                                                           \
    X(min, WHOLE, fmin(x[0], x[1]))                                                                \
    X(max, WHOLE, fmax(x[0], x[1]))                                                                \
    X(multiply, CLOSE, x[0] * x[1] * x[2])                                                         \
    X(divide, CLOSE, x[0] * x[2] / x[1])                                                           \
    X(add_weighted, CLOSE, x[0] * x[2] + x[1] * x[3] + x[4])                                       \
    X(scale_add, CLOSE, x[0] * x[2] + x[1])                                                        \
    X(blend_linear, CLOSE, (x[0] * x[2] + x[1] * x[3]) / (x[2] + x[3] + 1e-5F))                    \
    X(accumulate, CLOSE, x[0] + x[1])                                                              \
    X(accumulate_square, CLOSE, x[0] * x[0] + x[1])                                                \
    X(accumulate_product, CLOSE, x[0] * x[1] + x[2])                                               \
    X(accumulate_weighted, CLOSE, x[0] * x[2] + x[1] * (1 - x[2]))                                 \
    X(assign, RAW, x[0])                                                                           \
    X(bitwise_not, RAW, ~(int64_t)x[0])                                                            \
    X(bitwise_and, RAW, (int64_t)x[0] & (int64_t)x[1])                                             \
    X(bitwise_or, RAW, (int64_t)x[0] | (int64_t)x[1])                                              \
    X(bitwise_xor, RAW, (int64_t)x[0] ^ (int64_t)x[1])                                             \
    X(equal, TRUTH, x[0] == x[1])                                                                  \
    X(not_equal, TRUTH, x[0] != x[1])                                                              \
    X(less, TRUTH, x[0] < x[1])                                                                    \
    X(less_equal, TRUTH, x[0] <= x[1])                                                             \
    X(greater, TRUTH, x[0] > x[1])                                                                 \
    X(greater_equal, TRUTH, x[0] >= x[1])                                                          \
    X(threshold_binary, WHOLE, x[0] > x[1] ? x[2] : 0)                                             \
    X(threshold_binary_inv, WHOLE, x[0] > x[1] ? 0 : x[2])                                         \
    X(threshold_trunc, WHOLE, fmin(x[0], x[1]))                                                    \
    X(threshold_tozero, WHOLE, x[0] > x[1] ? x[0] : 0)                                             \
    X(threshold_tozero_inv, WHOLE, x[0] > x[1] ? 0 : x[0])

#define FUNCTION(name, kind, formula) static double ref_##name(const double *x) { return (double)(formula); }
#define ROW(name, kind, formula) {#name, kind, ref_##name},
// clang-format on
REFERENCES(FUNCTION)
static const reference references[] = {REFERENCES(ROW)};

typedef struct trial {
    const reference *truth;
    const fov_operation *operation;
    fov_image images[4];  // On the host. A scalar has no width.
    double scalar[FOV_MAX_SCALAR], numbers[3];
    fov_depth depth;
    bool all_integers;
} trial;

// Quarters, so that float results are exact too, and few, so that ties and zeros are common.
static double random_quarter(test_case *t, int most)
{
    return random_int(t, -4 * most, 4 * most) / 4.0;
}

static fov_image random_operand(test_case *t, shape size, fov_depth depth, precision kind)
{
    if (kind != CLOSE && !fov_depth_is_float(depth) && random_int(t, 0, 1))
        return random_image(t, size, depth);
    const fov_image image = host_image(size, depth);
    const int most = random_int(t, 0, 1) ? 4 : 200;
    for (int64_t i = 0; i < element_count(&image); i++)
        set_element(&image, i, random_quarter(t, most));
    return image;
}

static fov_image random_weights(test_case *t, shape size)
{
    size.channels = 1;
    const fov_image image = host_image(size, FOV_F32);
    for (int64_t i = 0; i < element_count(&image); i++)
        set_element(&image, i, random_real(t, 0, 1));
    return image;
}

// Mixed depths leave out s32, whose sums wrap and whose floats round.
static fov_depth vary(test_case *t, fov_depth depth, bool mixed)
{
    const fov_depth others[] = {FOV_U8, FOV_S8, FOV_U16, FOV_S16, FOV_F32, FOV_F64, FOV_F16};
    return mixed && depth != FOV_S32 ? others[random_int(t, 0, COUNT_OF(others) - 1)] : depth;
}

static void draw_trial(test_case *t, trial *run, shape size)
{
    const precision kind = run->truth->kind;
    const bool mixed = kind != RAW && random_int(t, 0, 2) == 0;
    const int count = run->operation->image_count;
    const int scalar_at = count > 1 && size.channels <= FOV_MAX_SCALAR ? random_int(t, 0, 4) : -1;
    run->depth = kind == TRUTH ? FOV_U8 : vary(t, t->depth, mixed);
    run->all_integers = !fov_depth_is_float(run->depth);
    for (int i = 0; i < count; i++) {
        if (!strncmp(run->operation->argument_names[i], "weight", 6)) {
            run->images[i] = random_weights(t, size);
        } else if (i == scalar_at) {
            for (int c = 0; c < FOV_MAX_SCALAR; c++)
                run->scalar[c] = random_quarter(t, random_int(t, 0, 1) ? 4 : 300);
            run->images[i] = fov_scalar(run->scalar, random_int(t, 0, 1) ? size.channels : 1);
        } else {
            run->images[i] = random_operand(t, size, vary(t, t->depth, mixed), kind);
            run->all_integers &= !fov_depth_is_float(run->images[i].depth);
        }
    }
    for (int i = 0; i < run->operation->number_count; i++)
        run->numbers[i] = random_quarter(t, kind == CLOSE ? 2 : 100);
}

static double saturated(double value, fov_depth depth)
{
    double element;
    const fov_image image = fov_image_wrap(&element, 1, 1, 1, depth, 0);
    set_element(&image, 0, value);
    return get_element(&image, 0);
}

static double wrapped(double value, fov_depth depth)
{
    const double low = saturated(-INFINITY, depth), span = saturated(INFINITY, depth) - low + 1;
    return value - span * floor((value - low) / span);
}

static double operand_at(const trial *run, int operand, int64_t index, int channels)
{
    const fov_image *image = &run->images[operand];
    if (image->width)
        return get_element(image, image->channels == channels ? index : index / channels);
    const double value = run->scalar[image->channels > 1 ? index % channels : 0];
    if (run->truth->kind == RAW)
        return saturated(value, run->depth);
    return run->truth->kind == WHOLE && run->all_integers ? rint(value) : value;
}

static double expected_at(const trial *run, int64_t index, int channels)
{
    double x[7] = {0};
    const int images = run->operation->image_count;
    for (int i = 0; i < images; i++)
        x[i] = operand_at(run, i, index, channels);
    memcpy(x + images, run->numbers, sizeof run->numbers);
    if (run->truth->kind == WHOLE && run->all_integers && run->operation->number_count)
        x[images] = floor(x[images]);
    if (run->truth->value == ref_divide && x[1] == 0 && !fov_depth_is_float(run->depth))
        return 0;
    const double value = run->truth->value(x);
    if (run->truth->kind == TRUTH)
        return 255 * value;
    const bool wraps =
        run->truth->kind == RAW || (run->truth->kind == WHOLE && run->depth == FOV_S32);
    return wraps ? wrapped(rint(value), run->depth) : saturated(value, run->depth);
}

static bool near_enough(const trial *run, double got, double expected)
{
    if (got == expected || (isnan(got) && isnan(expected)))
        return true;
    if (run->truth->kind != CLOSE)
        return false;
    const double size = fmax(fabs(expected), 200);
    return fabs(got - expected) <= (run->depth <= FOV_S32   ? 1
                                    : run->depth == FOV_F16 ? 1e-3 * size
                                                            : 4 * FLT_EPSILON * size);
}

static void check_trial(test_case *t, const trial *run, shape size)
{
    fov_image views[4];
    const fov_image *operands[4];
    for (int i = 0; i < run->operation->image_count; i++) {
        views[i] = run->images[i].width ? roi_of(t, &run->images[i]) : run->images[i];
        operands[i] = &views[i];
    }
    const bool masked = random_int(t, 0, 2) == 0;
    const shape mask_size = {size.width, size.height, random_int(t, 0, 3) ? 1 : size.channels,
                             size.batch};
    const fov_image mask_pixels = random_operand(t, mask_size, FOV_U8, CLOSE),
                    mask = roi_of(t, &mask_pixels);
    const fov_image before = random_operand(t, size, run->depth, CLOSE), dst = roi_of(t, &before);

    const fov_status status =
        fov_apply(t->queue, run->operation, operands, run->numbers, &dst,
                  FOV_PARAMS(fov_pointwise_params, .mask = masked ? &mask : NULL));
    if (status == FOV_ERR_UNSUPPORTED && !t->device->info.has_f64) {
        expect_pixels(t, &dst, &before, EXACT);
        return;
    }
    REQUIRE_OK(status);
    const fov_image got = fetch(t, &dst);
    for (int64_t i = 0; i < element_count(&got); i++) {
        const bool kept =
            masked && get_element(&mask_pixels, mask.channels > 1 ? i : i / size.channels) == 0;
        const double expected = kept ? get_element(&before, i) : expected_at(run, i, size.channels);
        EXPECT(t, near_enough(run, get_element(&got, i), expected), "%s: element %d is %g, not %g",
               run->operation->name, (int)i, get_element(&got, i), expected);
    }
    expect_same_everywhere(t, &got);
}

TEST_ROUNDS(pointwise_matches_reference, FOV_ANY_DEPTH, 4 * COUNT_OF(references))
{
    // Each row gets one depth where kernels are dear, and on a real GPU each depth once.
    const int row = t->round % COUNT_OF(references);
    if (!fov_queue_is_cpu(t->queue) && t->round != row)
        return;
    trial run = {&references[row], fov_operation_find(references[row].name)};
    const fov_depth chosen =
        (fov_depth)(row % (run.truth->kind == RAW ? FOV_F32 : FOV_DEPTH_COUNT));
    if ((wants_few_kernels(t) && t->depth != chosen) ||
        (run.truth->kind == RAW && t->depth > FOV_S32))
        return;
    const shape size = random_shape(t, 6);
    draw_trial(t, &run, size);
    check_trial(t, &run, size);
}
