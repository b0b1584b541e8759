// Every operation and tool as a short piece of work that cleans up after itself, for tests and
// benchmarks that ask the same of them all. They use only the public interface.
#ifndef FOV_TESTS_WORKLOADS_H
#define FOV_TESTS_WORKLOADS_H

#include <foveal/foveal.h>

#define WORKBENCH_IMAGES 16
#define WORKBENCH_MAX_SIDE 512

// Where one thread runs workloads.
typedef struct workbench {
    fov_queue *queue;
    int width, height;  // Even, from 32 to WORKBENCH_MAX_SIDE. Tools take at most 64 of each.
    // If not NULL, hears of a call that failed, and says whether to make it again.
    bool (*should_repeat)(fov_status status);

    uint64_t hash;  // Of the latest run's results.
    int64_t calls;  // Of operations and tools so far. Making and moving images is not counted.

    fov_status status;  // After a failure, a run makes no further calls.
    fov_image images[WORKBENCH_IMAGES];
    int image_count;
    double staging[2 * WORKBENCH_MAX_SIDE * WORKBENCH_MAX_SIDE];
} workbench;

typedef struct workload {
    const char *name;
    void (*run)(workbench *bench, int variant);
    int variants;
    bool is_tool;    // Takes milliseconds, and many kernels.
    bool needs_cpu;  // Makes no use of the queue.
} workload;

// NULL past the last one.
const workload *workload_at(int index);

// Gives the status of the first call that failed and was not repeated.
fov_status run_workload(workbench *bench, const workload *work, int variant);

#endif
