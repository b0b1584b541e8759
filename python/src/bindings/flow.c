// Dense optical flow.
#include "binding.h"

BINDING(flow_dis, "a, b, order='bgr', dst=None",
        "The float32 field (height, width, 2), x then y, with a(p) = b(p + flow(p)).\n\n"
        "By Dense Inverse Search. a and b are uint8, of one shape, with 1, 3 or 4 channels.")
{
    static const char *const renamed[] = {"from", "a", "to", "b", "flow", "dst", NULL};
    call->renamed = renamed;

    fov_flow_dis_params params = {.size = sizeof params};
    const operand *a = arg_input(call, "a");
    const operand *b = arg_input(call, "b");
    params.order = arg_order(call, "order");
    operand *dst = arg_output(call, "dst");
    const size_2d size = {a->image.width, a->image.height};
    if (!args_end(call) || !output_sized(call, dst, size, 2, FOV_F32))
        return NULL;

    RUN(call, fov_flow_dis(call->queue, &a->image, &b->image, &dst->image, &params));
    return result(dst);
}
