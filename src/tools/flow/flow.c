#include "tools/checks.h"
#include "tools/flow/estimator.h"

#include <foveal/flow.h>

#define SEARCH_PASSES 3

static fov_status estimate_each(stage_runner *runner, const flow_estimator *estimator,
                                const fov_image *from, const fov_image *to, const fov_image *flow,
                                fov_channel_order order)
{
    for (int index = 0; index < from->batch; index++) {
        fov_image one;
        TRY(fov_image_select(from, index, &one));
        fov_flow_load(estimator, runner, 0, &one, order);
        TRY(fov_image_select(to, index, &one));
        fov_flow_load(estimator, runner, 1, &one, order);
        fov_flow_estimate(estimator, runner, 0);
        TRY(fov_image_select(flow, index, &one));
        fov_flow_store(estimator, runner, &one);
    }
    return runner->status;
}

fov_status fov_flow_dis(fov_queue *queue, const fov_image *from, const fov_image *to,
                        const fov_image *flow, const fov_flow_dis_params *params)
{
    fov_flow_dis_params options;
    TRY(fov_read_params(params, &options, sizeof options));
    TRY(fov_check_order(options.order));
    TRY(fov_check_input(queue, from, "from"));
    TRY(fov_flow_check_frame(from, "from", FLOW_MAX_SIDE));
    TRY(fov_check_input(queue, to, "to"));
    TRY(fov_check_depth(to, "to", DEPTH_BIT(FOV_U8)));
    TRY(fov_check_same_shape(to, "to", from));
    TRY(fov_check_output(queue, flow, "flow"));
    TRY(fov_check_depth(flow, "flow", DEPTH_BIT(FOV_F32)));
    TRY(fov_check_shape(flow, "flow", from->width, from->height, 2, from->batch));
    TRY(fov_check_apart(flow, "flow", from, "from"));
    TRY(fov_check_apart(flow, "flow", to, "to"));

    stage_runner runner = {queue};
    flow_estimator estimator;
    fov_flow_plan(&estimator, &runner, from->width, from->height, 1, SEARCH_PASSES);
    fov_status status = fov_stage_open(&runner);
    if (status == FOV_OK)
        status = estimate_each(&runner, &estimator, from, to, flow, options.order);
    fov_stage_close(&runner);
    return status;
}
