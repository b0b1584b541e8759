// Each reduction, one element at a time in long double.
#ifndef FOV_TESTS_REDUCE_REFERENCE_H
#define FOV_TESTS_REDUCE_REFERENCE_H

#include "harness/harness.h"

#include <float.h>
#include <math.h>

typedef struct operands {
    fov_reduction kind;
    fov_image a, b, mask;  // Those that are not used have no width.
} operands;

// Everything that any reduction needs of one channel, or of all.
typedef struct facts {
    int64_t count, non_zero, bits, pairs;
    long double sum, dot, scale;
    long double gap[3], of_b[3];  // The norms INF, L1 and L2SQR.
    double least, greatest;
    int64_t least_at, greatest_at;
} facts;

static void add_to_norms(long double *norms, long double value, fov_depth depth)
{
    // The peak of a difference of floats is in their own depth, as OpenCV's.
    const bool single = depth == FOV_F32 || depth == FOV_F16;
    norms[0] = fmaxl(norms[0], fabsl(single ? (float)value : value));
    norms[1] += fabsl(value);
    norms[2] += value * value;
}

// Arm does long double in software, so only the kinds that read a sum pay for it.
static void add_element(facts *f, const operands *in, double a, double b, int64_t pixel)
{
    const fov_depth depth = in->a.depth;
    f->count++;
    f->non_zero += a != 0;
    switch (in->kind) {
    case FOV_REDUCE_COUNT_NON_ZERO:
    case FOV_REDUCE_MIN_MAX:
    case FOV_REDUCE_NORM_HAMMING:
    case FOV_REDUCE_NORM_HAMMING2: break;
    case FOV_REDUCE_DOT:
        f->dot += (long double)a * b;
        f->scale += fabs(a * b);
        break;
    default:
        f->sum += a;
        add_to_norms(f->gap, fov_depth_is_float(depth) ? a - b : (long double)a - b, depth);
        if (in->kind >= FOV_REDUCE_RELATIVE_INF)
            add_to_norms(f->of_b, b, depth);
    }
    for (int bit = 0; depth == FOV_U8 && bit < 8; bit++) {
        f->bits += ((int)a ^ (int)b) >> bit & 1;
        f->pairs += bit % 2 == 0 && (((int)a ^ (int)b) >> bit & 3);
    }
    if (f->least_at < 0 || a < f->least)
        f->least = a, f->least_at = pixel;
    if (f->greatest_at < 0 || a > f->greatest)
        f->greatest = a, f->greatest_at = pixel;
}

static facts facts_of(const operands *in, int image, int first_channel, int channel_step)
{
    facts f = {.least_at = -1, .greatest_at = -1};
    const int64_t area = (int64_t)in->a.width * in->a.height;
    for (int64_t pixel = 0; pixel < area; pixel++) {
        if (in->mask.width && get_element(&in->mask, image * area + pixel) == 0)
            continue;
        for (int c = first_channel; c < in->a.channels; c += channel_step) {
            const int64_t i = (image * area + pixel) * in->a.channels + c;
            add_element(&f, in, get_element(&in->a, i), in->b.width ? get_element(&in->b, i) : 0,
                        pixel);
        }
    }
    return f;
}

static long double norm_of(const long double *norms, int which)
{
    return which == 2 ? sqrtl(norms[2]) : norms[MIN_OF(which, 2)];
}

static double place_of(const facts *f, int width, int x)
{
    const int64_t at = x < 4 ? f->least_at : f->greatest_at;
    if (x < 2)
        return x ? f->greatest : f->least;
    return (double)(at < 0 ? -1 : x % 2 ? at / width : at % width);
}

// Pixel x of the result. Rounding errors are in proportion to `scale`, which is 0 if there are
// none.
static long double expected_of(const operands *in, const facts *f, int x, long double *scale)
{
    const bool floats = fov_depth_is_float(in->a.depth), big = in->a.depth >= FOV_S32;
    const long double count = fmaxl(f->count, 1), mean = f->sum / count;
    long double result;
    *scale = 0;
    switch (in->kind) {
    case FOV_REDUCE_SUM: *scale = floats * f->gap[1]; return f->sum;
    case FOV_REDUCE_MEAN:
    case FOV_REDUCE_MEAN_STD_DEV:
        result = x ? sqrtl(fmaxl(f->gap[2] / count - mean * mean, 0)) : mean;
        *scale = x ? f->gap[2] / count / fmaxl(result, 1e-30) : f->gap[1] / count;
        return result;
    case FOV_REDUCE_COUNT_NON_ZERO: return (long double)f->non_zero;
    case FOV_REDUCE_MIN_MAX: return place_of(f, in->a.width, x);
    case FOV_REDUCE_DOT: *scale = big * f->scale; return f->dot;
    case FOV_REDUCE_NORM_INF: return f->gap[0];
    case FOV_REDUCE_NORM_L1: *scale = floats * f->gap[1]; return f->gap[1];
    case FOV_REDUCE_NORM_L2: return *scale = sqrtl(f->gap[2]);
    case FOV_REDUCE_NORM_L2SQR: *scale = big * f->gap[2]; return f->gap[2];
    case FOV_REDUCE_NORM_HAMMING: return (long double)f->bits;
    case FOV_REDUCE_NORM_HAMMING2: return (long double)f->pairs;
    default:
        x = (int)in->kind - FOV_REDUCE_RELATIVE_INF;
        return *scale = norm_of(f->gap, x) / (norm_of(f->of_b, x) + DBL_EPSILON);
    }
}

static void expect_reference(test_case *t, const operands *in, const fov_image *dst)
{
    const fov_image got = fetch(t, dst);
    const double precision = t->device->info.has_f64 ? 1e-13 : 1e-5;
    for (int image = 0; image < got.batch && !t->compile_only; image++) {
        for (int c = 0; c < got.channels; c++) {
            const facts f = facts_of(in, image, c, got.channels);
            for (int x = 0; x < got.width; x++) {
                long double scale;
                const double expected = (double)expected_of(in, &f, x, &scale);
                const double value = get_element(&got, (image * got.width + x) * got.channels + c);
                EXPECT(t, fabs(value - expected) <= precision * scale,
                       "kind %d, pixel %d, channel %d of %d: %.17g, not %.17g", in->kind, x, c,
                       in->a.channels, value, expected);
            }
        }
    }
}

#endif
