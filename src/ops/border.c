#include "ops/border.h"

#include "core/base.h"
#include "gpu/depth.h"

_Static_assert(BORDER_CONSTANT == FOV_BORDER_CONSTANT && BORDER_REPLICATE == FOV_BORDER_REPLICATE &&
                   BORDER_REFLECT == FOV_BORDER_REFLECT && BORDER_WRAP == FOV_BORDER_WRAP &&
                   BORDER_REFLECT_101 == FOV_BORDER_REFLECT_101 &&
                   BORDER_TRANSPARENT == FOV_BORDER_TRANSPARENT,
               "kernels number borders as the interface does");

fov_status fov_settle_border(fov_border *border, fov_border fallback, bool may_be_transparent)
{
    if ((unsigned)*border > FOV_BORDER_TRANSPARENT)
        return FAIL(FOV_ERR_ARGUMENT, "border: %d is not a border", (int)*border);
    if (*border == FOV_BORDER_TRANSPARENT && !may_be_transparent)
        return FAIL(FOV_ERR_ARGUMENT, "border: only a warp's can be transparent");
    if (*border == FOV_BORDER_DEFAULT)
        *border = fallback;
    return FOV_OK;
}

void fov_border_elements(const double values[FOV_BORDER_VALUE_COUNT], fov_depth depth, int channels,
                         int64_t count, void *elements)
{
#define PUT(depth)                                                                                 \
    case depth: ((TYPE_OF(depth) *)elements)[i] = SATURATE(depth, double, value); break

    for (int64_t i = 0; i < count; i++) {
        const double value = values[i % channels % FOV_BORDER_VALUE_COUNT];
        switch (depth) {
            PUT(DEPTH_U8);
            PUT(DEPTH_S8);
            PUT(DEPTH_U16);
            PUT(DEPTH_S16);
            PUT(DEPTH_S32);
            PUT(DEPTH_F32);
            PUT(DEPTH_F64);
            PUT(DEPTH_F16);
        }
    }
}
