// Borders, for the host and for kernels.
#ifndef FOV_OPS_BORDER_H
#define FOV_OPS_BORDER_H

#include "gpu/dialect.h"

// fov_border's numbers.
#define BORDER_CONSTANT 1
#define BORDER_REPLICATE 2
#define BORDER_REFLECT 3
#define BORDER_WRAP 4
#define BORDER_REFLECT_101 5
#define BORDER_TRANSPARENT 6

#define NO_PIXEL (-1)

DEVICE int clamp_index(int index, int count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

// The pixel that stands at any index of a row or column, or NO_PIXEL where the border has none.
DEVICE int border_index(int index, int count, int border)
{
    if ((uint32_t)index < (uint32_t)count)
        return index;
    if (border == BORDER_CONSTANT || border == BORDER_TRANSPARENT)
        return NO_PIXEL;
    if (border == BORDER_REPLICATE || count <= 1)
        return clamp_index(index, count);

    // Reflections are symmetric about the first pixel, or about its edge.
    const uint32_t shared = border == BORDER_REFLECT_101, length = (uint32_t)count;
    const uint32_t period = border == BORDER_WRAP ? length : 2 * (length - shared);
    uint32_t place = index < 0 ? ~(uint32_t)index + shared : (uint32_t)index;
    if (place >= period)
        place %= period;
    if (border == BORDER_WRAP)
        return (int)(index < 0 ? length - 1 - place : place);
    return (int)(place < length ? place : period - place - (1 - shared));
}

#if !ON_GPU

#include <foveal/border.h>

// Puts the operation's default for FOV_BORDER_DEFAULT. Refuses what is no border, and
// FOV_BORDER_TRANSPARENT unless it is allowed.
fov_status fov_settle_border(fov_border *border, fov_border fallback, bool may_be_transparent);

// Writes `count` elements of a constant border, from channel 0 of a pixel on.
void fov_border_elements(const double values[FOV_BORDER_VALUE_COUNT], fov_depth depth, int channels,
                         int64_t count, void *elements);

#endif
#endif
