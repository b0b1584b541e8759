// Reading a row of grey, BGR or RGB bytes, with or without alpha, as planes.
#ifndef FOV_TOOLS_CASCADE_PIXELS_CPU_H
#define FOV_TOOLS_CASCADE_PIXELS_CPU_H

#include "simd/channels.h"

#define PIXELS_AT_ONCE ((int)sizeof(vi))

// Gives the bytes of red, green and blue for the pixels from x on. Those past the row's end are 0.
INLINE void load_colours(const uint8_t *row, int channels, bool red_first, int x, int width,
                         vi rgb[3])
{
    const uint8_t *from = row + x * channels;
    uint8_t tail[4 * PIXELS_AT_ONCE];
    if (x + PIXELS_AT_ONCE > width) {
        memset(tail, 0, sizeof tail);
        from = memcpy(tail, from, (size_t)(width - x) * (size_t)channels);
    }
    vi planes[4];
    if (channels == 1) {
        vi_load_channels(from, 1, 1, planes);
        planes[1] = planes[2] = planes[0];
    } else if (channels == 3) {
        vi_load_channels(from, 3, 1, planes);
    } else {
        vi_load_channels(from, 4, 1, planes);
    }
    rgb[0] = red_first ? planes[0] : planes[2];
    rgb[1] = planes[1];
    rgb[2] = red_first ? planes[2] : planes[0];
}

#endif
