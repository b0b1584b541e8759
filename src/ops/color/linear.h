// Grey, XYZ, and luma with chroma. Each function changes the channels of pixels p in place.
// Integer results are yet to be saturated.
#ifndef FOV_OPS_COLOR_LINEAR_H
#define FOV_OPS_COLOR_LINEAR_H

#include "ops/color/lanes.h"

DEVICE vi weighted(bool is_short, vi value, int32_t weight)
{
    return is_short ? short_product(value, weight) : value * weight;
}

DEVICE vi mix_ints(bool is_short, const vi *p, const int32_t *weights, int bits)
{
    const vi two =
        is_short ? short_products(p[0], p[1], weights) : p[0] * weights[0] + p[1] * weights[1];
    return DESCALE(two + weighted(is_short, p[2], weights[2]), bits);
}

DEVICE void transform_ints(bool is_short, vi *p, const int32_t *matrix, int bits)
{
    const vi first = mix_ints(is_short, p, matrix, bits);
    const vi second = mix_ints(is_short, p, matrix + 3, bits);
    p[2] = mix_ints(is_short, p, matrix + 6, bits);
    p[0] = first, p[1] = second;
}

DEVICE vf mix_floats(const vf *p, const float *weights)
{
    return p[0] * weights[0] + (p[1] * weights[1] + p[2] * weights[2]);
}

DEVICE void transform_floats(vf *p, const float *matrix)
{
    const vf first = mix_floats(p, matrix), second = mix_floats(p, matrix + 3);
    p[2] = mix_floats(p, matrix + 6);
    p[0] = first, p[1] = second;
}

// The weights are luma's three, and those of the first and third channels' differences from it.
DEVICE void ints_to_chroma(bool is_byte, vi *p, const int32_t *weights)
{
    const int32_t middle = (is_byte ? 128 : 32768) << CHROMA_BITS;
    const vi luma = mix_ints(is_byte, p, weights, CHROMA_BITS);
    p[1] = DESCALE(weighted(is_byte, p[0] - luma, weights[3]) + middle, CHROMA_BITS);
    p[2] = DESCALE(weighted(is_byte, p[2] - luma, weights[4]) + middle, CHROMA_BITS);
    p[0] = luma;
}

DEVICE void floats_to_chroma(vf *p, const float *weights)
{
    const vf luma = mix_floats(p, weights);
    p[1] = (p[0] - luma) * weights[3] + 0.5F;
    p[2] = (p[2] - luma) * weights[4] + 0.5F;
    p[0] = luma;
}

// The weights are the first difference's in its own channel and in green, then the second's.
DEVICE void ints_from_chroma(bool is_byte, vi *p, const int32_t *weights)
{
    const int32_t middle = is_byte ? 128 : 32768;
    const vi luma = p[0], first = p[1] - middle, second = p[2] - middle;
    p[0] = luma + DESCALE(first * weights[0], CHROMA_BITS);
    p[1] =
        luma + DESCALE(weighted(is_byte, first, weights[1]) + weighted(is_byte, second, weights[3]),
                       CHROMA_BITS);
    p[2] = luma + DESCALE(second * weights[2], CHROMA_BITS);
}

DEVICE void floats_from_chroma(vf *p, const float *weights)
{
    const vf luma = p[0], first = p[1] - 0.5F, second = p[2] - 0.5F;
    p[0] = luma + first * weights[0];
    p[1] = luma + (first * weights[1] + second * weights[3]);
    p[2] = luma + second * weights[2];
}

#endif
