// Bicubic enlargement on the resolver's grid, for chroma and for --compare.
//
// swscale and fov_resize cannot do this: they know only the centred grid, and would stretch the
// chroma of an odd-sized frame, whose last sample is half outside it.
#ifndef FOV_CLI_BICUBIC_H
#define FOV_CLI_BICUBIC_H

#include "io/frame.h"

#include <foveal/superres.h>

// Fills dst's planes from first_plane on. dst has src's format and tags, at scale times its size.
bool bicubic_enlarge(const AVFrame *src, AVFrame *dst, int first_plane,
                     const fov_superres_params *params);

#endif
