// One plane of a frame. This folder needs no FFmpeg, so the Python module has it too.
#ifndef FOV_IO_PLANE_PLANE_H
#define FOV_IO_PLANE_PLANE_H

#include <foveal/image.h>

// How a plane's samples lie on the frame's pixels: sample i is at pixel step * i + offset.
typedef struct io_siting {
    int step;
    double offset;
} io_siting;

typedef struct io_plane {
    fov_image image;
    io_siting x, y;
} io_plane;

#endif
