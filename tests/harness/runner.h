// What the harness's own files share.
#ifndef FOV_TESTS_RUNNER_H
#define FOV_TESTS_RUNNER_H

#include "harness/harness.h"

typedef struct test_target {
    char name[64];
    fov_device *device;
    const char *isa;  // For the CPU.
    int threads;
    int max_rounds;  // Or 0. Further rounds often mean further kernels to compile.
    bool compile_only;
    fov_backend idle_backend;
} test_target;

// All that this machine has. Says on stdout what it lacks.
int find_targets(test_target *targets, int room);

// A device whose kernels NVRTC compiles and nothing runs.
fov_status open_nvrtc_device(fov_device **device);

// Makes a real device behave likewise, which fills the disk cache without taking turns on the GPU.
void only_compile_on(test_target *target);

// Makes a device print each launch instead: its case, kernel, variant and number of threads.
void only_list_launches_on(test_target *target);

// For an OpenCL device that has no buffers yet, under Oclgrind.
void write_whole_buffers_on(fov_device *device);

#define CASE_NAME_SIZE 256
extern char case_name[CASE_NAME_SIZE];  // Of the one that is running.

typedef enum view_layout {
    VIEWS_GUARDED,
    VIEWS_TIGHT,   // For memory checkers: they reach the ends of their buffers.
    VIEWS_SPARSE,  // They span over 2^32 bytes, of which only their rows are ever touched.
} view_layout;

// For all cases from now on. It turns the devices' pools off, which would round sizes up.
void lay_out_views(view_layout layout, const test_target *targets, int count);

// A kernel file that no test has compiled on such a device, or NULL.
const char *source_not_compiled(void);

void check_guards(test_case *t);

// Compares a result's hash with the one that the first target to get this far gave.
bool agrees_with_first_target(uint64_t hash);

#endif
