// What the tests of whole processes share.
#ifndef FOV_TESTS_PROCESS_SUPPORT_H
#define FOV_TESTS_PROCESS_SUPPORT_H

#include "harness/errand.h"
#include "harness/process.h"
#include "mocks/mock.h"
#include "workloads/workloads.h"

#define MOCK_NVRTC "mocks/libnvrtc-mock.so"  // Beside this program.

// For small images. It lasts until the case ends.
workbench *workbench_on(fov_queue *queue);

const workload *workload_named(const char *name);

// The hash of a run that must work.
uint64_t results_of(workbench *bench, const workload *work, int variant);

// Whether a test of every workload should take this one on its target. OpenCL on a CPU gets all
// only with FOVEAL_TESTS_ALL_WORKLOADS, as their kernels take minutes to compile.
bool suits_target(const test_case *t, const workload *work, int variant);

// Whether an errand can ask for the target by its device's name, which is then a GPU's.
bool is_plain_gpu(const test_case *t);

// For errands. The queue is never destroyed.
fov_queue *queue_named(const char *device);

// For errands, before they look for a device. "cuda" is then the mock.
mock_controls *load_mock_driver(void);

// Loads it now, or gives NULL if nothing has yet. FOVEAL_NVRTC names it.
mock_controls *mock_nvrtc(bool load);

// Until the case ends, errands have the mock NVRTC and this kernel cache.
void choose_mock_nvrtc(const char *cache_folder);

#endif
