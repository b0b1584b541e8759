// Dense optical flow.
#ifndef FOVEAL_FLOW_H
#define FOVEAL_FLOW_H

#include <foveal/image.h>

typedef struct fov_flow_dis_params {
    size_t size;              // Set by FOV_PARAMS.
    fov_channel_order order;  // Of colour input, whose luma is used.
} fov_flow_dis_params;

// The field with from(p) = to(p + flow(p)), as near as can be found, by Dense Inverse Search
// (Kroeger et al., 2016) down to full resolution. Same bits on every device.
// from and to are u8 with 1, 3 or 4 channels, of one shape and at most 32768 pixels a side. flow
// is f32 with their size and batch count and two channels, x then y. params may be NULL.
FOV_API fov_status fov_flow_dis(fov_queue *queue, const fov_image *from, const fov_image *to,
                                const fov_image *flow, const fov_flow_dis_params *params);

#endif
