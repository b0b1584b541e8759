#include "tools/preprocess/fit.h"

static int32_t as_side(double length)
{
    return (int32_t)MAX_OF(1, MIN_OF(length, INT32_MAX));
}

// The side that keeps its proportion to another, which goes from `from` to `to`. Rounds down.
static int32_t in_proportion(int64_t side, int64_t from, int64_t to)
{
    const int64_t length = side * to / from;
    return as_side((double)length);
}

static void cover(int shorter_side, int width, int height, placed_image *placed)
{
    const int64_t across = placed->src.width, down = placed->src.height;
    const bool width_decides = shorter_side ? across <= down : width * down >= height * across;
    if (width_decides) {
        placed->width = shorter_side ? shorter_side : width;
        placed->height = in_proportion(down, across, placed->width);
    } else {
        placed->height = shorter_side ? shorter_side : height;
        placed->width = in_proportion(across, down, placed->height);
    }
}

// A cut rounds half to even, and padding rounds down.
static int32_t centred(int length, int room)
{
    return length > room ? -(int32_t)rint((length - room) / 2.0) : (room - length) / 2;
}

void fov_fit_image(const fov_preprocess_params *options, int width, int height,
                   placed_image *placed)
{
    placed->width = width;
    placed->height = height;
    if (options->fit == FOV_FIT_CENTER_CROP)
        cover(options->shorter_side, width, height, placed);
    if (options->fit == FOV_FIT_LETTERBOX) {
        const double scale =
            MIN_OF((double)width / placed->src.width, (double)height / placed->src.height);
        placed->width = as_side(rint(placed->src.width * scale));
        placed->height = as_side(rint(placed->src.height * scale));
    }
    placed->left = centred(placed->width, width);
    placed->top = centred(placed->height, height);
}

fov_fit_mapping fov_fit_mapping_of(const placed_image *placed, fov_crop crop)
{
    const double scale_x = (double)placed->width / placed->src.width;
    const double scale_y = (double)placed->height / placed->src.height;
    return (fov_fit_mapping){scale_x, scale_y, placed->left - crop.x * scale_x,
                             placed->top - crop.y * scale_y};
}
