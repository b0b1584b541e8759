// Operations that sample an image at mapped positions.
#ifndef FOVEAL_WARP_H
#define FOVEAL_WARP_H

#include <foveal/image.h>

#endif
