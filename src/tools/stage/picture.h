// A u8 image of 1, 3 or 4 channels as a stage sees it.
#ifndef FOV_TOOLS_STAGE_PICTURE_H
#define FOV_TOOLS_STAGE_PICTURE_H

#include "tools/stage/plane.h"

typedef struct picture {
    int64_t offset, row_stride;  // In bytes, from a site's pixels.
    int32_t channels;
    int32_t red_first;
} picture;

// The channels of one pixel, the first in the low byte.
DEVICE uint32_t read_pixel(site at, picture from, int x, int y)
{
    GLOBAL const uint8_t *pixel =
        at.pixels + (from.offset + y * from.row_stride + x * from.channels);
    if (from.channels == 1)
        return pixel[0];
    const uint32_t alpha = from.channels == 4 ? pixel[3] : 0;
    return pixel[0] | pixel[1] << 8 | pixel[2] << 16 | alpha << 24;
}

// BT.601's weights in 16 bits. They sum to 1 exactly, so grey is its own luma.
DEVICE float luma_of(picture from, uint32_t pixel)
{
    if (from.channels == 1)
        return (float)pixel;
    const uint32_t first = pixel & 0xff, green = pixel >> 8 & 0xff, third = pixel >> 16 & 0xff;
    const uint32_t red = from.red_first ? first : third, blue = from.red_first ? third : first;
    return (float)(int32_t)(19595 * red + 38470 * green + 7471 * blue) * (1.0F / 65536);
}

#endif
