// The arithmetic of BT.601 video, with OpenCV's weights. Pixels p are blue, green and red, and
// results are yet to be saturated.
#ifndef FOV_OPS_COLOR_VIDEO_PIXEL_H
#define FOV_OPS_COLOR_VIDEO_PIXEL_H

#include "ops/color/lanes.h"

#define VIDEO_BITS 20
#define VIDEO_HALF (1 << (VIDEO_BITS - 1))
#define LUMA_GAIN 1220542

// What a block's chroma adds to each channel, with the constants that its four pixels would add.
DEVICE void tints_of_chroma(vi u, vi v, vi *tints)
{
    const int32_t start = VIDEO_HALF - 16 * LUMA_GAIN;
    tints[0] = u * 2116026 + (start - 128 * 2116026);
    tints[1] = u * -409993 + v * -852492 + (start + 128 * (409993 + 852492));
    tints[2] = v * 1673527 + (start - 128 * 1673527);
}

DEVICE void pixels_of_luma(vi luma, const vi *tints, vi *p)
{
    const vi light = vi_max(luma, vi_set(16)) * LUMA_GAIN;
    UNROLL
    for (int c = 0; c < 3; c++)
        p[c] = (light + tints[c]) >> VIDEO_BITS;
}

DEVICE vi video_sample(const vi *p, int32_t blue, int32_t green, int32_t red, int32_t offset)
{
    return (p[0] * blue + p[1] * green + p[2] * red + ((offset << VIDEO_BITS) + VIDEO_HALF)) >>
           VIDEO_BITS;
}

#define LUMA_OF(p) video_sample(p, 102760, 528482, 269484, 16)
#define U_OF(p) video_sample(p, 460324, -305135, -155188, 128)
#define V_OF(p) video_sample(p, -74448, -385875, 460324, 128)

#endif
