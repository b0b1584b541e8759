// What workloads are written with.
#ifndef FOV_TESTS_WORKBENCH_H
#define FOV_TESTS_WORKBENCH_H

#include "workloads/workloads.h"

// Each ends with a row that has no name.
extern const workload operation_workloads[], tool_workloads[];

bool must_repeat(workbench *bench, fov_status status);

// Both use the variable `bench`, and do nothing once a call has failed.
#define UNCOUNTED(call) while (bench->status == FOV_OK && must_repeat(bench, call))
#define CALL(call)                                                                                 \
    do {                                                                                           \
        bench->calls++;                                                                            \
        UNCOUNTED(call)                                                                            \
        {                                                                                          \
        }                                                                                          \
    } while (0)

// Noise on the queue's device, from 0 to 255 if it is floats. When the run ends, what the image
// holds is hashed and it is released. Images that are made in turn are also an array.
const fov_image *sized_image(workbench *bench, int width, int height, int channels,
                             fov_depth depth);

static inline const fov_image *image(workbench *bench, int channels, fov_depth depth)
{
    return sized_image(bench, bench->width, bench->height, channels, depth);
}

// A view of the staging memory, which holds noise until the next image is made.
fov_image host_noise(workbench *bench, int width, int height, int channels, fov_depth depth);

// These do nothing once a call has failed.
void hash_bytes(workbench *bench, const void *bytes, size_t size);
void hash_image(workbench *bench, const fov_image *pixels);

#endif
