// Planes of an arena as an image, so that the public operations can work on them.
#ifndef FOV_TOOLS_STAGE_PLANE_IMAGE_H
#define FOV_TOOLS_STAGE_PLANE_IMAGE_H

#include "tools/stage/stage.h"

// An f32 batch of the layers from `first_layer` on.
static inline fov_image plane_image(const stage_runner *runner, plane in, int first_layer,
                                    stage_domain size, int channels)
{
    const int64_t element = sizeof(float);
    return (fov_image){.buffer = runner->arena,
                       .offset = layer_of(in, first_layer).start * element,
                       .row_stride = in.stride * element,
                       .batch_stride = in.layer_size * element,
                       .width = size.width,
                       .height = size.height,
                       .channels = channels,
                       .batch = size.layers,
                       .depth = FOV_F32};
}

#endif
