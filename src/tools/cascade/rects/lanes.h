// OpenCV's ten channels at one pixel, on vectors, which have one lane on a GPU. They are those of
// its CPU detector of 2013, which the published models were trained on.
#ifndef FOV_TOOLS_CASCADE_RECTS_LANES_H
#define FOV_TOOLS_CASCADE_RECTS_LANES_H

#include "gpu/lanes.h"
#include "tools/cascade/tree.h"

#define RECT_BINS 6
#define RECT_MAGNITUDE 6
#define RECT_COLOURS 7

DEVICE vi grey_of(vi red, vi green, vi blue)
{
    return (4899 * red + 9617 * green + 1868 * blue + 8192) >> 14;
}

// Takes the greys around a pixel, row by row. Six signed orientations, of 60 degrees each.
DEVICE void add_gradient(const vi *greys, vi *sums)
{
    const vi gx = greys[2] - greys[0] + 2 * (greys[5] - greys[3]) + greys[8] - greys[6];
    const vi gy = greys[6] - greys[0] + 2 * (greys[7] - greys[1]) + greys[8] - greys[2];
    const vf x = vf_from_int(gx), y = vf_from_int(gy);
    const vi size = vi_round(vf_sqrt((x * x + y * y) * (1.0F / 128)));
    const vi turned = (gy < 0) | ((gy == 0) & (gx < 0));
    const vi leftward = vi_select(turned, -gx, gx) < 0;
    const vi bin =
        vi_select(turned, vi_set(3), vi_set(0)) +
        vi_select(y * y > 3.0F * (x * x), vi_set(1), vi_select(leftward, vi_set(2), vi_set(0)));
    UNROLL
    for (int k = 0; k < RECT_BINS; k++)
        sums[k] += vi_select(bin == k, size, vi_set(0));
    sums[RECT_MAGNITUDE] += size;
}

// Newton's steps towards the inverse root, from a third of the exponent.
DEVICE vf cube_root(vf value)
{
    vf inverse = vf_from_bits(0x54a2fa8c - vi_truncate(vf_from_int(vi_from_bits(value)) / 3.0F));
    UNROLL
    for (int step = 0; step < 3; step++)
        inverse += inverse * (1.0F - value * inverse * inverse * inverse) * (1.0F / 3);
    return value * inverse * inverse;
}

DEVICE vi rounded_byte(vf value)
{
    return vi_min(vi_max(vi_round(value), vi_set(0)), vi_set(255));
}

// CIE Luv of linear light. v is scaled by 255 / 256, where OpenCV has since put 255 / 262.
DEVICE void add_colour(vf red, vf green, vf blue, vi *sums)
{
    const vf x = 0.412453F * red + 0.357580F * green + 0.180423F * blue;
    const vf y = 0.212671F * red + 0.715160F * green + 0.072169F * blue;
    const vf z = 0.019334F * red + 0.119193F * green + 0.950227F * blue;
    const vf inverse = 1.0F / vf_max(x + 15.0F * y + 3.0F * z, vf_set(0x1p-23F));
    const vf root = cube_root(vf_max(y, vf_set(0.008856F)));
    const vf light = vf_select(y > 0.008856F, 116.0F * root - 16.0F, 903.3F * y);
    const vf u = 13.0F * light * (4.0F * x * inverse - 0.19783940F);
    const vf v = 13.0F * light * (9.0F * y * inverse - 0.46834220F);
    sums[RECT_COLOURS] += rounded_byte(2.55F * light);
    sums[RECT_COLOURS + 1] += rounded_byte((u + 134.0F) * 0.72033898F);
    sums[RECT_COLOURS + 2] += rounded_byte((v + 140.0F) * 0.99609375F);
}

// A cell's mean, with ties to even.
DEVICE int cell_mean(int sum)
{
    return (sum + 7 + (sum >> 4 & 1)) >> 4;
}

#endif
