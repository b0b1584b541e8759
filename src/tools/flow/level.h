// One level of the flow's pyramid: the arguments of its stages.
#ifndef FOV_TOOLS_FLOW_LEVEL_H
#define FOV_TOOLS_FLOW_LEVEL_H

#include "tools/stage/picture.h"

#define PATCH 8
#define PATCH_STRIDE 4
#define IMAGE_PADDING 16  // Replicated edge, wide enough to hold a whole patch.

typedef struct flow_level {
    // Two frames, one in each layer.
    plane image, slope_x, slope_y, finer_image;

    // A layer for each direction: from frame `from` to the other, then back.
    plane u, v, coarser_u, coarser_v;
    plane patch_u, patch_v, next_patch_u, next_patch_v;

    picture pixels;
    int32_t width, height;
    int32_t patches_across, patches_down;
    int32_t from;
    int32_t reach;  // How many patches away the candidates of this pass lie.
} flow_level;

#endif
