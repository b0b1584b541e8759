// Bicubic enlargement on the resolver's grid, for chroma and for --compare.
//
// swscale and fov_resize cannot do this: they know only the centred grid, and would stretch the
// chroma of an odd-sized frame, whose last sample is half outside it.
#ifndef FOV_IO_PLANE_BICUBIC_H
#define FOV_IO_PLANE_BICUBIC_H

#include "io/plane/plane.h"

#include <foveal/superres.h>

#define IO_BICUBIC_MAX_SCALE 4

// Both images are u8 or u16 in host memory, with this many bits in use. dst is the same plane of a
// frame that is `scale` times as large. False if memory ran out.
bool io_plane_enlarge(const io_plane *plane, int scale, fov_superres_align align, int bits,
                      const fov_image *dst);

#endif
