#include "c/process/support.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

workbench *workbench_on(fov_queue *queue)
{
    workbench *bench = scratch(sizeof *bench);
    bench->queue = queue;
    bench->width = 44;
    bench->height = 36;
    return bench;
}

const workload *workload_named(const char *name)
{
    for (int i = 0; workload_at(i); i++)
        if (strcmp(workload_at(i)->name, name) == 0)
            return workload_at(i);
    FAIL_TEST("there is no workload named %s", name);
}

uint64_t results_of(workbench *bench, const workload *work, int variant)
{
    if (run_workload(bench, work, variant) != FOV_OK)
        FAIL_TEST("%s %d: %s", work->name, variant, fov_last_error());
    return bench->hash;
}

bool suits_target(const test_case *t, const workload *work, int variant)
{
    if (work->needs_cpu)
        return fov_queue_is_cpu(t->queue);
    return !wants_few_kernels(t) || getenv("FOVEAL_TESTS_ALL_WORKLOADS") ||
           (variant == 0 && (work == workload_named("resize") || work == workload_named("queues")));
}

bool is_plain_gpu(const test_case *t)
{
    fov_device *named;
    return !fov_queue_is_cpu(t->queue) && !t->compile_only &&
           fov_device_get(t->device->name, &named) == FOV_OK && named == t->device;
}

fov_queue *queue_named(const char *device)
{
    static fov_queue *queues[4];  // Within a leak checker's reach.
    static int count;
    fov_device *found;
    REQUIRE(count < COUNT_OF(queues));
    REQUIRE_OK(fov_device_get(device, &found));
    REQUIRE_OK(fov_queue_create(found, NULL, &queues[count]));
    return queues[count++];
}

// Our calloc and free can be made to fail, and are watched.
static mock_controls *controls_of(void *library)
{
    mock_controls *controls = dlsym(library, "mock");
    REQUIRE(controls);
    controls->allocate = calloc;
    controls->release = free;
    return controls;
}

// The loader gives a library that it has already for any later call with the same soname.
mock_controls *load_mock_driver(void)
{
    void *library = dlopen(beside_program("mocks/libcuda.so.1"), RTLD_NOW);
    if (!library)
        FAIL_TEST("%s", dlerror());
    return controls_of(library);
}

mock_controls *mock_nvrtc(bool load)
{
    void *library = dlopen(getenv("FOVEAL_NVRTC"), RTLD_NOW | (load ? 0 : RTLD_NOLOAD));
    REQUIRE(library || !load);
    return library ? controls_of(library) : NULL;
}

void choose_mock_nvrtc(const char *cache_folder)
{
    set_variable("FOVEAL_NVRTC", beside_program(MOCK_NVRTC));
    set_variable("FOVEAL_CACHE_DIR", cache_folder);
}
