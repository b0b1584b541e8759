// The sign of a difference and the BTV gradient, for the public steps and for the solver.
#ifndef FOV_TOOLS_BTV_SIGNS_H
#define FOV_TOOLS_BTV_SIGNS_H

#include "gpu/lanes.h"
#include "tools/btv/arguments.h"

#define USUAL_REACH 3

// sum + sign(a - b)
DEVICE vi add_sign(vi sum, vf a, vf b)
{
#if ON_GPU
    return sum + (a > b) - (a < b);
#elif defined(FOV_FOR_AVX512)
    const __m512i one = _mm512_set1_epi32(1), before = (__m512i)sum;
    const __m512i raised =
        _mm512_mask_add_epi32(before, _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ), before, one);
    return (vi)_mm512_mask_sub_epi32(raised, _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), raised, one);
#else
    return sum - (a > b) + (a < b);
#endif
}

DEVICE vf sign_of_difference(vf a, vf b)
{
    return vf_from_int(add_sign(vi_set(0), a, b));
}

// Reads only the first `count` lanes.
DEVICE vf load_lanes(GLOBAL const float *from, int count)
{
#if !ON_GPU
    if (count < LANES) {
        vf some = vf_set(0);
        memcpy(&some, from, sizeof(float) * (size_t)count);
        return some;
    }
#endif
    return vf_load(from);
}

// Pixels that lie `right` and `down` elements apart.
typedef struct neighbourhood {
    GLOBAL const float *centre;
    int64_t right, down;
    int count;
} neighbourhood;

DEVICE vi add_opposites(vi sum, neighbourhood around, vf centre, int right, int down)
{
    const int64_t away = right * around.right + down * around.down;
    sum = add_sign(sum, centre, load_lanes(around.centre + away, around.count));
    return add_sign(sum, centre, load_lanes(around.centre - away, around.count));
}

// Offsets at one distance share a weight, so their signs are first added as integers.
DEVICE vf gradient_within(int reach, const btv_prior *prior, neighbourhood around)
{
    const vf centre = load_lanes(around.centre, around.count);
    vf gradient = vf_set(0);
#if ON_GPU
    UNROLL
#else
#pragma GCC unroll 6
#endif
    for (int distance = 1; distance <= 2 * reach; distance++) {
        vi sum = vi_set(0);
#if ON_GPU
        UNROLL
#else
#pragma GCC unroll 4
#endif
        for (int down = 0; down <= reach; down++) {
            const int right = distance - down;
            if (right >= 0 && right <= reach)
                sum = add_opposites(sum, around, centre, right, down);
            if (right > 0 && right <= down)
                sum = add_opposites(sum, around, centre, -right, down);
        }
        gradient += prior->powers[distance] * vf_from_int(sum);
    }
    return gradient;
}

DEVICE vf btv_gradient(const btv_prior *prior, neighbourhood around)
{
    if (prior->reach == USUAL_REACH && around.count == LANES)
        return gradient_within(USUAL_REACH, prior, around);
    return gradient_within(prior->reach, prior, around);
}

// Element x of a row of (x, y) pairs.
DEVICE vf position_after(vf motion, int scale, int x, int y)
{
    const vi element = vi_count_from(x);
    return vf_from_int(vi_select((element & 1) == 1, vi_set(y), element >> 1)) +
           motion * (float)scale;
}

#endif
