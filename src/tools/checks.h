// What the tools ask of the pictures that they take.
#ifndef FOV_TOOLS_CHECKS_H
#define FOV_TOOLS_CHECKS_H

#include "core/check.h"

// u8 with 1, 3 or 4 channels.
static inline fov_status fov_check_picture(const fov_image *image, const char *name)
{
    TRY(fov_check_depth(image, name, DEPTH_BIT(FOV_U8)));
    if (image->channels == 2 || image->channels > 4)
        return FAIL(FOV_ERR_SHAPE, "%s: has %d channels, but needs 1, 3 or 4", name,
                    image->channels);
    return FOV_OK;
}

static inline fov_status fov_check_order(fov_channel_order order)
{
    if ((unsigned)order > FOV_ORDER_RGB)
        return FAIL(FOV_ERR_ARGUMENT, "order: %d is not a channel order", (int)order);
    return FOV_OK;
}

#endif
