// Which formats convert into which, and what images each needs.
#ifndef FOV_OPS_COLOR_FORMATS_H
#define FOV_OPS_COLOR_FORMATS_H

#include "core/check.h"

#include <foveal/color.h>

static inline bool is_linear_rgb(fov_color color)
{
    return color == FOV_COLOR_LINEAR_BGR || color == FOV_COLOR_LINEAR_RGB;
}

// In either order, with or without the curve.
static inline bool is_rgb(fov_color color)
{
    return color == FOV_COLOR_BGR || color == FOV_COLOR_RGB || is_linear_rgb(color);
}

static inline bool has_red_first(fov_color color)
{
    return color == FOV_COLOR_RGB || color == FOV_COLOR_LINEAR_RGB;
}

static inline bool is_video(fov_color color)
{
    return color >= FOV_COLOR_NV12;
}

fov_status fov_check_color_pair(fov_color from, fov_color to);

// The image has one of the format's depths.
fov_status fov_check_color_depth(const fov_image *image, const char *name, fov_color color);

// That, and its channels.
fov_status fov_check_color(const fov_image *image, const char *name, fov_color color);

#endif
