// Stages as GPU kernels. Part of define.h.
#ifndef FOV_TOOLS_STAGE_DEFINE_GPU_H
#define FOV_TOOLS_STAGE_DEFINE_GPU_H

#define GROUP_THREADS (GROUP_WIDTH * GROUP_HEIGHT)

#define POINT_KERNEL(name, ARGS, group_height)                                                     \
    KERNEL(GROUP_WIDTH *group_height)                                                              \
    name(GLOBAL float *arena, GLOBAL uint8_t *pixels, stage_domain domain, ARGS args)              \
    {                                                                                              \
        const site at = {arena, pixels, group_x() * GROUP_WIDTH + thread_x(),                      \
                         group_y() * group_height + thread_y(), group_z()};                        \
        if (at.x < domain.width && at.y < domain.height)                                           \
            name##_at(&args, at);                                                                  \
    }

#define MAP_STAGE(name, ARGS) POINT_KERNEL(name, ARGS, GROUP_HEIGHT)
#define ITEM_STAGE(name, ARGS) POINT_KERNEL(name, ARGS, ITEM_GROUP_HEIGHT)

DEVICE float sum_down(const float *centre, const stage_taps *taps, int radius)
{
    float sum = taps->at[0] * centre[0];
    UNROLL
    for (int i = 1; i <= radius; i++)
        sum += taps->at[i] * (centre[-i] + centre[i]);
    return sum;
}

DEVICE float sum_across(const float *centre, const stage_taps *taps, int radius)
{
    if (radius < OUTER_TAP)
        return sum_down(centre, taps, radius);
    float outer = taps->at[OUTER_TAP] * (centre[-OUTER_TAP] + centre[OUTER_TAP]);
    UNROLL
    for (int i = OUTER_TAP + 1; i <= radius; i++)
        outer += taps->at[i] * (centre[-i] + centre[i]);
    return sum_down(centre, taps, OUTER_TAP - 1) + outer;
}

// Filters the columns of `in`, which has `radius` more rows above and below than `out`.
DEVICE void filter_down(LOCAL const float *in, LOCAL float *out, int columns, int rows,
                        const stage_taps *taps, int radius)
{
    const int rank = thread_y() * GROUP_WIDTH + thread_x();
    for (int strip = rank; strip < columns * rows / STRIP; strip += GROUP_THREADS) {
        const int first = strip / columns * STRIP * columns + strip % columns;
        float values[STRIP + 2 * STAGE_MAX_RADIUS];
        UNROLL
        for (int row = 0; row < STRIP + 2 * radius; row++)
            values[row] = in[first + row * columns];
        UNROLL
        for (int row = 0; row < STRIP; row++)
            out[first + row * columns] = sum_down(values + radius + row, taps, radius);
    }
}

DEVICE float filter_across(LOCAL const float *centre, const stage_taps *taps, int radius)
{
    float values[1 + 2 * STAGE_MAX_RADIUS];
    UNROLL
    for (int i = 0; i <= 2 * radius; i++)
        values[i] = centre[i - radius];
    return sum_across(values + radius, taps, radius);
}

#define FILTER_KERNEL(name, ARGS, planes, radius)                                                  \
    KERNEL(GROUP_THREADS)                                                                          \
    name(GLOBAL float *arena, GLOBAL uint8_t *pixels, stage_domain domain, ARGS args,              \
         stage_taps taps)                                                                          \
    {                                                                                              \
        enum {                                                                                     \
            WIDTH = TILE_WIDTH(planes, radius),                                                    \
            HEIGHT = TILE_HEIGHT(planes),                                                          \
            COLUMNS = WIDTH + 2 * radius,                                                          \
            AREA = COLUMNS * (HEIGHT + 2 * radius),                                                \
            ACROSS = WIDTH / GROUP_WIDTH,                                                          \
            DOWN = HEIGHT / GROUP_HEIGHT,                                                          \
        };                                                                                         \
        SHARED float tile[planes][AREA], half_done[COLUMNS * HEIGHT];                              \
        const int left = group_x() * WIDTH, top = group_y() * HEIGHT;                              \
        site at = {arena, pixels, 0, 0, group_z()};                                                \
                                                                                                   \
        for (int i = thread_y() * GROUP_WIDTH + thread_x(); i < AREA; i += GROUP_THREADS) {        \
            at.x = clamp_int(left - radius + i % COLUMNS, 0, domain.width - 1);                    \
            at.y = clamp_int(top - radius + i / COLUMNS, 0, domain.height - 1);                    \
            float values[planes];                                                                  \
            name##_before(&args, at, values);                                                      \
            UNROLL                                                                                 \
            for (int p = 0; p < planes; p++)                                                       \
                tile[p][i] = values[p];                                                            \
        }                                                                                          \
                                                                                                   \
        float filtered[ACROSS * DOWN][planes];                                                     \
        UNROLL                                                                                     \
        for (int p = 0; p < planes; p++) {                                                         \
            group_barrier();                                                                       \
            filter_down(tile[p], half_done, COLUMNS, HEIGHT, &taps, radius);                       \
            group_barrier();                                                                       \
            UNROLL                                                                                 \
            for (int i = 0; i < ACROSS * DOWN; i++) {                                              \
                const int x = i / DOWN * GROUP_WIDTH + thread_x(),                                 \
                          y = thread_y() * DOWN + i % DOWN;                                        \
                filtered[i][p] =                                                                   \
                    filter_across(half_done + y * COLUMNS + x + radius, &taps, radius);            \
            }                                                                                      \
        }                                                                                          \
                                                                                                   \
        UNROLL                                                                                     \
        for (int i = 0; i < ACROSS * DOWN; i++) {                                                  \
            at.x = left + i / DOWN * GROUP_WIDTH + thread_x();                                     \
            at.y = top + thread_y() * DOWN + i % DOWN;                                             \
            if (at.x < domain.width && at.y < domain.height)                                       \
                name##_after(&args, at, filtered[i]);                                              \
        }                                                                                          \
    }

#define GAUSSIAN_STAGE(name, ARGS, planes, sigma, radius) FILTER_KERNEL(name, ARGS, planes, radius)
#define FILTER_STAGE(name, ARGS) FILTER_KERNEL(name, ARGS, 1, RADIUS)

#endif
