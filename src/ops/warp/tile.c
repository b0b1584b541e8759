// Whether a warp suits tile.kernel, which relies on the bounds that are proved here.
#include "ops/warp/warp.h"

#include <float.h>

#define TALLEST_TILE 96
#define GROUPS_PER_UNIT 4  // Tiles are lower where a device would have fewer.
#define MOST_CHUNKS 128    // In a row of the box: no group has fewer threads.

// Over a rectangle of dst, for each of src's coordinates.
typedef struct warp_bounds {
    double per_x[2], per_y[2];  // The most that it changes from one pixel to the next.
    double farthest, error;     // Of either: its size, and what floats can get wrong.
} warp_bounds;

// While the divisor keeps its sign, a position's extremes are at the corners. Gives false if not.
static bool find_bounds(const warp_plan *plan, double width, double height, warp_bounds *bounds)
{
    double m[9], sizes[3], least = INFINITY;
    for (int i = 0; i < 9; i++)
        m[i] = plan->job.matrix.high[i];
    if (plan->maps.mapping == MAPPING_AFFINE)
        m[8] = 1;
    for (int row = 0; row < 3; row++)
        sizes[row] =
            fabs(m[3 * row]) * width + fabs(m[3 * row + 1]) * height + fabs(m[3 * row + 2]);

    *bounds = (warp_bounds){0};
    for (int corner = 0; corner < 4; corner++) {
        const double x = corner & 1 ? width : 0, y = corner & 2 ? height : 0;
        const double w = m[6] * x + m[7] * y + m[8];
        if (!(w * m[8] > 0x1p-80))
            return false;
        least = fmin(least, fabs(w));
        for (int k = 0; k < 2; k++) {
            const double at = (m[3 * k] * x + m[3 * k + 1] * y + m[3 * k + 2]) / w;
            bounds->per_x[k] = fmax(bounds->per_x[k], fabs(m[3 * k] - at * m[6]));
            bounds->per_y[k] = fmax(bounds->per_y[k], fabs(m[3 * k + 1] - at * m[7]));
            bounds->farthest = fmax(bounds->farthest, fabs(at));
        }
    }
    for (int k = 0; k < 2; k++) {
        bounds->per_x[k] /= least;
        bounds->per_y[k] /= least;
    }
    bounds->error = 4 * FLT_EPSILON * (sizes[0] + sizes[1] + bounds->farthest * sizes[2]) / least;
    return true;
}

static int most_passes_on(const fov_device *device, const fov_image *dst, int width, int height)
{
    const int64_t all =
        (int64_t)CEIL_DIV(dst->width, width) * CEIL_DIV(dst->height, height) * dst->batch;
    const int groups = GROUPS_PER_UNIT * device->info.compute_units;
    int passes = CEIL_DIV(MIN_OF(dst->height, TALLEST_TILE), height);
    while (passes > 1 && all < (int64_t)passes * groups)
        passes--;
    return passes;
}

bool fov_plan_tiles(const fov_device *device, const warp_plan *plan, int width, int height,
                    warp_tile *tile)
{
    const fov_image *src = plan->src, *dst = plan->dst;
    const int most_passes = most_passes_on(device, dst, width, height);
    const bool sums_from_fill = plan->filter == FILTER_GRID_LANCZOS4 && src->depth != FOV_U8;
    warp_bounds bounds;
    // Half a pixel of the slack is for rounding to the nearest one, and the rest for two errors.
    if (plan->maps.first || plan->job.keeps_dst || sums_from_fill || src->channels > 4 ||
        src->depth == FOV_F64 || src->row_stride % BOX_CHUNK ||
        !find_bounds(plan, dst->width + width, dst->height + height * most_passes, &bounds) ||
        !(bounds.error < (BOX_SLACK - 0.5) / 2))
        return false;

    const double around = TAPS_OF(plan->filter) + 2 * BOX_SLACK + 2;
    for (int passes = most_passes; passes > 0; passes--) {
        const double columns = bounds.per_x[0] * width + bounds.per_y[0] * height * passes + around;
        const double rows = bounds.per_x[1] * width + bounds.per_y[1] * height * passes + around;
        // An odd number of chunks spreads a column over the banks.
        const double chunks = ceil(columns * (double)fov_pixel_bytes(src) / BOX_CHUNK) + 1;
        const double pitch = (2 * floor(chunks / 2) + 1) * BOX_CHUNK;
        if (pitch * floor(rows) + BOX_CHUNK <= BOX_BYTES && chunks <= MOST_CHUNKS) {
            *tile = (warp_tile){passes, (int32_t)pitch};
            return true;
        }
    }
    return false;
}
