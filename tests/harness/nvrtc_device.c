// A stand-in for CUDA on machines without it. Tests drive it like any device, so NVRTC compiles
// every specialisation that they reach; its memory is the host's, and launches do nothing.
#include "gpu/kernel.h"
#include "gpu/nvrtc.h"
#include "harness/fake_device.h"
#include "harness/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NEWEST_DRIVER = 14,
    CAPABILITY = 90,
};

static fov_status open_device(fov_device *device)
{
    int version;
    TRY(fov_nvrtc_load(NEWEST_DRIVER, &version));
    snprintf(device->driver, sizeof device->driver, "NVRTC %d alone", version);
    device->compile_options = FOV_NVRTC_OPTIONS;
    device->info.memory_bytes = fov_cpu_device()->info.memory_bytes;
    device->info.compute_units = 4;
    device->info.has_f64 = device->info.has_shuffle = true;
    device->warp_size = 32;
    device->vector_bytes = 16;
    return FOV_OK;
}

static fov_status compile(fov_device *device, const char *source, fov_bytes *binary)
{
    (void)device;
    return fov_nvrtc_compile(source, CAPABILITY, binary);
}

static fov_status load(fov_device *device, const fov_bytes *binary, void **module)
{
    (void)device;
    fov_bytes *kept = malloc(sizeof *kept + binary->size);
    REQUIRE(kept);
    *kept = (fov_bytes){memcpy(kept + 1, binary->data, binary->size), binary->size};
    *module = kept;
    return FOV_OK;
}

static fov_status find(fov_device *device, void *module, const char *entry, void **function)
{
    (void)device;
    const fov_bytes *binary = *function = module;
    if (!memmem(binary->data, binary->size, entry, strlen(entry) + 1))
        return FAIL(FOV_ERR_DRIVER, "the module has no kernel named %s", entry);
    return FOV_OK;
}

static fov_status launch(fov_device *device, void *stream, void *function, const fov_grid *grid,
                         const fov_kernel_arg *args, int arg_count)
{
    (void)device, (void)stream, (void)function, (void)args;
    if (arg_count > FOV_MAX_KERNEL_ARGS || !grid->groups[0] || !grid->groups[1] ||
        !grid->groups[2] || grid->groups[1] > GPU_MAX_GROUPS || grid->groups[2] > GPU_MAX_GROUPS)
        return FAIL(FOV_ERR_DRIVER, "CUDA would refuse this launch");
    return FOV_OK;
}

static fov_status create_stream(fov_device *device, void **stream)
{
    *stream = device;
    return FOV_OK;
}

static void destroy_stream(fov_device *device, void *stream)
{
    (void)device, (void)stream;
}

static fov_status finish(fov_device *device, void *stream)
{
    (void)device, (void)stream;
    return FOV_OK;
}

static fov_status order(fov_device *device, void *later, void *earlier)
{
    (void)device, (void)later, (void)earlier;
    return FOV_OK;
}

static void leave_only_the_compiler(fov_backend *backend)
{
    backend->allocate = fov_cpu_backend.allocate;
    backend->free = fov_cpu_backend.free;
    backend->create_stream = create_stream;
    backend->destroy_stream = destroy_stream;
    backend->finish = finish;
    backend->order = order;
    backend->copy = copy_in_host_memory;
    backend->launch = launch;
}

static fov_device *opened;

fov_status open_nvrtc_device(fov_device **device)
{
    static fov_backend backend = {
        "nvrtc", true, .open = open_device, .compile = compile, .load = load, .find = find};
    leave_only_the_compiler(&backend);
    TRY(fov_device_open(&backend, 0, &opened));
    *device = opened;
    return FOV_OK;
}

void only_compile_on(test_target *target)
{
    target->idle_backend = *target->device->backend;
    leave_only_the_compiler(&target->idle_backend);
    target->device->backend = &target->idle_backend;
    target->compile_only = true;
}

const char *source_not_compiled(void)
{
    for (const gpu_source *const *source = fov_kernels; *source; source++)
        if (!fov_gpu_has_loaded(opened, *source))
            return (*source)->name;
    return NULL;
}
