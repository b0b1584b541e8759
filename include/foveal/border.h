// What an operation sees beyond the edge of its source.
#ifndef FOVEAL_BORDER_H
#define FOVEAL_BORDER_H

#include <foveal/image.h>

// As OpenCV's of the same names, shown for a row abcd. Patterns repeat as far as they are needed.
// A view is isolated: the pixels around it in its buffer are never its border.
typedef enum fov_border {
    FOV_BORDER_DEFAULT,      // OpenCV's default for the operation, which its header names.
    FOV_BORDER_CONSTANT,     // vv|abcd|vv
    FOV_BORDER_REPLICATE,    // aa|abcd|dd
    FOV_BORDER_REFLECT,      // ba|abcd|dc
    FOV_BORDER_WRAP,         // cd|abcd|ab
    FOV_BORDER_REFLECT_101,  // cb|abcd|cb
    FOV_BORDER_TRANSPARENT,  // dst is left alone. Only for warps.
} fov_border;

// A constant border has this many numbers, saturated to the depth. Channel c takes number c % 4.
#define FOV_BORDER_VALUE_COUNT 4

#endif
