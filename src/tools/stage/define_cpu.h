// Stages as loops over a row, with the description that stage.h runs. Part of define.h.
// The including file names, as STAGE_SOURCE, the embedded text of the same stages.
#ifndef FOV_TOOLS_STAGE_DEFINE_CPU_H
#define FOV_TOOLS_STAGE_DEFINE_CPU_H

#include "tools/stage/stage.h"

#define DESCRIBE_STAGE(name, ARGS, ...)                                                            \
    extern const gpu_source STAGE_SOURCE;                                                          \
    const stage ISA_SYMBOL(fov_stage_##name) = {#name, &STAGE_SOURCE, sizeof(ARGS), __VA_ARGS__};

// Each loop copies the arguments, or the compiler would read them again after every store.
#define POINT_LOOP(name, ARGS, stage_kind, step)                                                   \
    static void name##_row(const void *given, site at, int end)                                    \
    {                                                                                              \
        const ARGS args = *(const ARGS *)given;                                                    \
        for (; at.x < end; at.x += step)                                                           \
            name##_at(&args, at);                                                                  \
    }                                                                                              \
    DESCRIBE_STAGE(name, ARGS, .kind = stage_kind, .row = name##_row)

#define MAP_STAGE(name, ARGS) POINT_LOOP(name, ARGS, STAGE_MAP, LANES)
#define ITEM_STAGE(name, ARGS) POINT_LOOP(name, ARGS, STAGE_ITEM, 1)

#define GAUSSIAN_STAGE(name, ARGS, plane_count, blur_sigma, blur_radius)                           \
    static void name##_fill(const void *given, site at, int end, float *lines, int line_size)      \
    {                                                                                              \
        const ARGS args = *(const ARGS *)given;                                                    \
        for (; at.x < end; at.x += LANES, lines += LANES) {                                        \
            vf values[plane_count];                                                                \
            name##_before(&args, at, values);                                                      \
            UNROLL                                                                                 \
            for (int p = 0; p < plane_count; p++)                                                  \
                vf_store(lines + p * line_size, values[p]);                                        \
        }                                                                                          \
    }                                                                                              \
    static void name##_drain(const void *given, site at, int end, const float *lines,              \
                             int line_size)                                                        \
    {                                                                                              \
        const ARGS args = *(const ARGS *)given;                                                    \
        for (; at.x < end; at.x += LANES, lines += LANES) {                                        \
            vf values[plane_count];                                                                \
            UNROLL                                                                                 \
            for (int p = 0; p < plane_count; p++)                                                  \
                values[p] = vf_load(lines + p * line_size);                                        \
            name##_after(&args, at, values);                                                       \
        }                                                                                          \
    }                                                                                              \
    DESCRIBE_STAGE(name, ARGS, .kind = STAGE_FILTER, .planes = plane_count, .sigma = blur_sigma,   \
                   .radius = blur_radius, .fill = name##_fill, .drain = name##_drain)

#define FILTER_STAGE(name, ARGS) GAUSSIAN_STAGE(name, ARGS, 1, 0, 0)

#endif
