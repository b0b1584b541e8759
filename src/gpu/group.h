// Sums and scans across a group: by warp shuffles where the device has them, else through local
// memory. Neither path assumes a warp size or threads in lock-step.
//
// GROUP_FUNCTIONS(name, type) defines these, which every thread of the group must reach:
//   name_scan(value, scratch)   the sum over this thread and those before it
//   name_sum(value, scratch)    the sum over all threads, in each of them
// scratch is SHARED, has an element a thread, and is free again on return. The number of threads
// is a power of two, and a multiple of WARP.
#ifndef FOV_GPU_GROUP_H
#define FOV_GPU_GROUP_H

#include "gpu/dialect.h"

#define thread_rank() (thread_y() * threads_x() + thread_x())
#define group_size() (threads_y() * threads_x())

#if HAS_SHUFFLE

#define WHOLE_WARP 0xffffffffu

#define GROUP_FUNCTIONS(name, type)                                                                \
    DEVICE type name##_scan(type value, LOCAL type *scratch)                                       \
    {                                                                                              \
        const int lane = thread_rank() % WARP, warp = thread_rank() / WARP;                        \
        for (int step = 1; step < WARP; step *= 2) {                                               \
            const type earlier = __shfl_up_sync(WHOLE_WARP, value, step);                          \
            if (lane >= step)                                                                      \
                value += earlier;                                                                  \
        }                                                                                          \
        if (lane == WARP - 1)                                                                      \
            scratch[warp] = value;                                                                 \
        group_barrier();                                                                           \
        for (int i = 0; i < warp; i++)                                                             \
            value += scratch[i];                                                                   \
        group_barrier();                                                                           \
        return value;                                                                              \
    }                                                                                              \
                                                                                                   \
    DEVICE type name##_sum(type value, LOCAL type *scratch)                                        \
    {                                                                                              \
        for (int step = WARP / 2; step > 0; step /= 2)                                             \
            value += __shfl_down_sync(WHOLE_WARP, value, step);                                    \
        if (thread_rank() % WARP == 0)                                                             \
            scratch[thread_rank() / WARP] = value;                                                 \
        group_barrier();                                                                           \
        value = scratch[0];                                                                        \
        for (int i = 1; i < group_size() / WARP; i++)                                              \
            value += scratch[i];                                                                   \
        group_barrier();                                                                           \
        return value;                                                                              \
    }

#else

#define GROUP_FUNCTIONS(name, type)                                                                \
    DEVICE type name##_scan(type value, LOCAL type *scratch)                                       \
    {                                                                                              \
        const int rank = thread_rank();                                                            \
        for (int step = 1; step < group_size(); step *= 2) {                                       \
            scratch[rank] = value;                                                                 \
            group_barrier();                                                                       \
            if (rank >= step)                                                                      \
                value += scratch[rank - step];                                                     \
            group_barrier();                                                                       \
        }                                                                                          \
        return value;                                                                              \
    }                                                                                              \
                                                                                                   \
    DEVICE type name##_sum(type value, LOCAL type *scratch)                                        \
    {                                                                                              \
        const int rank = thread_rank();                                                            \
        scratch[rank] = value;                                                                     \
        group_barrier();                                                                           \
        for (int step = group_size() / 2; step > 0; step /= 2) {                                   \
            if (rank < step)                                                                       \
                scratch[rank] += scratch[rank + step];                                             \
            group_barrier();                                                                       \
        }                                                                                          \
        value = scratch[0];                                                                        \
        group_barrier();                                                                           \
        return value;                                                                              \
    }

#endif
#endif
