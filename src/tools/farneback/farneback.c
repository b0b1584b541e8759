#include "tools/farneback/farneback.h"

#include "core/check.h"

static fov_status estimate_each(farneback *f, const fov_image *from, const fov_image *to,
                                const fov_image *flow)
{
    for (int index = 0; index < from->batch; index++) {
        fov_image one;
        TRY(fov_image_select(from, index, &one));
        TRY(fov_farneback_load(f, 0, &one));
        TRY(fov_image_select(to, index, &one));
        TRY(fov_farneback_load(f, 1, &one));
        TRY(fov_image_select(flow, index, &one));
        TRY(fov_farneback_estimate(f, 0, &one));
    }
    return FOV_OK;
}

fov_status fov_flow_farneback(fov_queue *queue, const fov_image *from, const fov_image *to,
                              const fov_image *flow, const fov_flow_farneback_params *params)
{
    fov_flow_farneback_params options;
    TRY(fov_farneback_options(params, &options));
    TRY(fov_check_input(queue, from, "from"));
    if (from->channels != 1)
        return FAIL(FOV_ERR_SHAPE, "from: has %d channels, but needs 1", from->channels);
    if (MAX_OF(from->width, from->height) > FARNEBACK_MAX_SIDE)
        return FAIL(FOV_ERR_SHAPE, "from: is %dx%d, but the limit is %d pixels a side", from->width,
                    from->height, FARNEBACK_MAX_SIDE);
    TRY(fov_check_input(queue, to, "to"));
    TRY(fov_check_same_shape(to, "to", from));
    TRY(fov_check_output(queue, flow, "flow"));
    TRY(fov_check_depth(flow, "flow", DEPTH_BIT(FOV_F32)));
    TRY(fov_check_shape(flow, "flow", from->width, from->height, 2, from->batch));
    TRY(fov_check_apart(flow, "flow", from, "from"));
    TRY(fov_check_apart(flow, "flow", to, "to"));

    farneback f;
    fov_status status = fov_farneback_open(&f, queue, &options, from->width, from->height);
    if (status == FOV_OK)
        status = estimate_each(&f, from, to, flow);
    fov_farneback_close(&f);
    return status;
}
