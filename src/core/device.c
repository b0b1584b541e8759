// Finding devices by name.
#include "core/device.h"

#include "core/exit.h"
#include "core/isa.h"
#include "core/machine.h"
#include "core/threads.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_POOL_BYTES ((uint64_t)2 << 30)

static const fov_backend *const backends[] = {&fov_cpu_backend, &fov_cuda_backend,
                                              &fov_opencl_backend};

static fov_device cpu;
static pthread_once_t cpu_once = PTHREAD_ONCE_INIT;

static fov_device *gpus;
static pthread_mutex_t gpus_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t fork_watch_once = PTHREAD_ONCE_INIT;
static atomic_llong driver_starts;  // Those that worked or are under way.
static bool forked;

static pthread_once_t gpu_search_once = PTHREAD_ONCE_INIT;
static bool machine_has_gpu;

static fov_status initialise(fov_device *device, const fov_backend *backend, int index)
{
    device->backend = backend;
    device->index = index;
    snprintf(device->name, sizeof device->name, fov_device_is_cpu(device) ? "%s" : "%s:%d",
             backend->name, index);
    device->info = (fov_device_info){.name = device->name,
                                     .backend = backend->name,
                                     .description = device->description,
                                     .driver = device->driver};
    pthread_mutex_init(&device->lock, NULL);
    pthread_mutex_init(&device->compile_lock, NULL);
    TRY(backend->open(device));
    device->pool_limit = (size_t)MIN_OF(device->info.memory_bytes / 8, MAX_POOL_BYTES);
    return FOV_OK;
}

static void initialise_cpu(void)
{
    initialise(&cpu, &fov_cpu_backend, 0);
}

fov_device *fov_cpu_device(void)
{
    pthread_once(&cpu_once, initialise_cpu);
    return &cpu;
}

static void note_fork(void)
{
    forked = driver_starts > 0;
}

static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

bool fov_gpu_lost_to_fork(void)
{
    return forked;
}

static fov_status check_not_forked(const fov_backend *backend)
{
    return forked ? FAIL(FOV_ERR_UNAVAILABLE, "%s " FOV_FORK_ADVICE, backend->name) : FOV_OK;
}

fov_status fov_device_check(const fov_device *device)
{
    if (!fov_device_is_cpu(device))
        return check_not_forked(device->backend);
    TRY(fov_isa_check_environment());
    return fov_threads_check_environment();
}

fov_status fov_device_require_f64(const fov_device *device, const char *argument)
{
    if (!device->info.has_f64)
        return FAIL(FOV_ERR_UNSUPPORTED, "%s: needs f64 arithmetic, which %s lacks", argument,
                    device->name);
    return FOV_OK;
}

static fov_status count_devices(const fov_backend *backend, int *count)
{
    if (backend == &fov_cpu_backend)
        return backend->count(count);
    TRY(check_not_forked(backend));
    pthread_once(&fork_watch_once, watch_for_fork);
    driver_starts++;
    const fov_status status = backend->count(count);
    if (status != FOV_OK)
        driver_starts--;
    return status;
}

fov_status fov_device_open(const fov_backend *backend, int index, fov_device **device)
{
    fov_device *opened = calloc(1, sizeof *opened);
    if (!opened)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a device");
    const fov_status status = initialise(opened, backend, index);
    if (status == FOV_OK)
        *device = opened;
    else
        free(opened);
    return status;
}

static fov_status get(const fov_backend *backend, long index, fov_device **device)
{
    int count;
    TRY(count_devices(backend, &count));
    if (index >= count)
        return FAIL(FOV_ERR_UNAVAILABLE, "there is no device %s:%ld; the last is %s:%d",
                    backend->name, index, backend->name, count - 1);
    if (backend == &fov_cpu_backend) {
        TRY(fov_device_check(fov_cpu_device()));
        *device = &cpu;
        return FOV_OK;
    }

    pthread_mutex_lock(&gpus_lock);
    fov_device **link = &gpus;
    while (*link && ((*link)->backend != backend || (*link)->index != index))
        link = &(*link)->next;
    const fov_status status = *link ? FOV_OK : fov_device_open(backend, (int)index, link);
    if (status == FOV_OK)
        *device = *link;
    if (status == FOV_OK && backend == &fov_opencl_backend)
        fov_finish_at_exit(*device);
    pthread_mutex_unlock(&gpus_lock);
    return status;
}

static const fov_backend *find_backend(const char *name, size_t length)
{
    for (int i = 0; i < COUNT_OF(backends); i++)
        if (strlen(backends[i]->name) == length && !strncasecmp(name, backends[i]->name, length))
            return backends[i];
    return NULL;
}

const char *fov_backend_name(int index)
{
    return index >= 0 && index < COUNT_OF(backends) ? backends[index]->name : NULL;
}

fov_status fov_device_count(const char *backend, int *count)
{
    if (!backend || !count)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", backend ? "count" : "backend");
    const fov_backend *found = find_backend(backend, strlen(backend));
    if (!found)
        return FAIL(FOV_ERR_ARGUMENT, "backend: '%s' is not cpu, cuda or opencl", backend);
    return count_devices(found, count);
}

static void search_for_gpu(void)
{
    machine_has_gpu = fov_machine_has_gpu();
}

// Asking OpenCL loads every driver that is installed, and those for CPUs carry a whole LLVM.
static bool opencl_may_have_gpu(void)
{
    pthread_once(&gpu_search_once, search_for_gpu);
    return machine_has_gpu;
}

static fov_status get_best(fov_device **device)
{
    fov_device *gpu;
    if (get(&fov_cuda_backend, 0, &gpu) == FOV_OK ||
        (opencl_may_have_gpu() && get(&fov_opencl_backend, 0, &gpu) == FOV_OK &&
         gpu->info.is_gpu)) {
        *device = gpu;
        return FOV_OK;
    }
    return get(&fov_cpu_backend, 0, device);
}

fov_status fov_device_get(const char *name, fov_device **device)
{
    if (!device)
        return FAIL(FOV_ERR_ARGUMENT, "device: is NULL");
    if (!name || !strcasecmp(name, "auto"))
        return get_best(device);

    const size_t length = strcspn(name, ":");
    const fov_backend *backend = find_backend(name, length);
    char *end = (char *)name + length;
    const long index = *end && isdigit((unsigned char)end[1]) ? strtol(end + 1, &end, 10) : 0;
    if (!backend || *end)
        return FAIL(FOV_ERR_ARGUMENT, "unknown device '%s'; use auto, cpu, cuda[:N] or opencl[:N]",
                    name);
    return get(backend, index, device);
}

const fov_device_info *fov_device_describe(const fov_device *device)
{
    return &(device ? device : fov_cpu_device())->info;
}
