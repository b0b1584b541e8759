#include "gpu/kernel.h"

#include "gpu/disk_cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Never changed or freed once it is in a bucket, so lookups need no lock. A module has one of its
// own, with no entry point, so that it is not lost if finding a kernel in it fails.
typedef struct gpu_cached_kernel {
    gpu_kernel kernel;
    void *module, *function;
    struct gpu_cached_kernel *next;
} gpu_cached_kernel;

// Leaves the entry point out, so that a module's kernels share a bucket.
static size_t bucket_of(const gpu_kernel *kernel)
{
    size_t hash = (uintptr_t)kernel->source / sizeof(gpu_source);
    for (int i = 0; i < GPU_MAX_DEFINES; i++)
        hash = hash * 31 + (size_t)kernel->defines[i].value;
    return hash % FOV_KERNEL_BUCKETS;
}

static bool same_module(const gpu_kernel *a, const gpu_kernel *b)
{
    for (int i = 0; i < GPU_MAX_DEFINES; i++)
        if (a->defines[i].name != b->defines[i].name || a->defines[i].value != b->defines[i].value)
            return false;
    return a->source == b->source;
}

// The kernel itself if it is cached, else another of its module, else NULL.
static const gpu_cached_kernel *find_nearest(fov_device *device, const gpu_kernel *kernel)
{
    const gpu_cached_kernel *nearest = NULL;
    for (const gpu_cached_kernel *at = device->kernels[bucket_of(kernel)]; at; at = at->next) {
        if (!same_module(&at->kernel, kernel))
            continue;
        if (at->kernel.entry == kernel->entry)
            return at;
        nearest = at;
    }
    return nearest;
}

// Text from malloc, or NULL. Its first line names the device, compiler and options, which makes
// the whole the disk cache's key; the source proper follows.
static char *specialise(const fov_device *device, const gpu_kernel *kernel)
{
    char defines[1024] = "";
    size_t length = 0;
    for (int i = 0; i < GPU_MAX_DEFINES && kernel->defines[i].name; i++)
        length += (size_t)snprintf(defines + length, sizeof defines - length, "#define %.64s %d\n",
                                   kernel->defines[i].name, kernel->defines[i].value);
    // A source that never asks is the same kernel either way.
    const bool shuffles = device->info.has_shuffle && strstr(kernel->source->text, "HAS_SHUFFLE");
    char *text;
    if (asprintf(&text,
                 "// %s; %s; %s.\n#define FOR_REAL_GPU %d\n#define HAS_F64 %d\n"
                 "#define HAS_SHUFFLE %d\n#define WARP %d\n%s%s",
                 device->description, device->driver, device->compile_options, device->info.is_gpu,
                 device->info.has_f64, shuffles, device->warp_size, defines,
                 kernel->source->text) < 0)
        return NULL;
    return text;
}

static fov_status load_text(fov_device *device, const char *text, void **module)
{
    fov_bytes binary;
    if (fov_disk_cache_read(text, &binary)) {
        const fov_status status = device->backend->load(device, &binary, module);
        free(binary.data);
        if (status == FOV_OK)
            return FOV_OK;
    }
    TRY(device->backend->compile(device, text, &binary));
    const fov_status status = device->backend->load(device, &binary, module);
    if (status == FOV_OK)
        fov_disk_cache_write(text, &binary);
    free(binary.data);
    return status;
}

static fov_status load_module(fov_device *device, const gpu_kernel *kernel, void **module)
{
    char *text = specialise(device, kernel);
    if (!text)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a kernel's source");
    const fov_status status = load_text(device, text, module);
    free(text);
    if (status != FOV_OK)
        fov_set_error("%s on %s: %s", kernel->source->name, device->name, fov_last_error());
    return status;
}

// Loads the module, or finds the kernel in one that is loaded, and keeps what it got.
static fov_status add_entry(fov_device *device, const gpu_kernel *kernel,
                            const gpu_cached_kernel *loaded)
{
    gpu_cached_kernel *_Atomic *bucket = &device->kernels[bucket_of(kernel)];
    gpu_cached_kernel *added = malloc(sizeof *added);
    if (!added)
        return FAIL(FOV_ERR_MEMORY, "out of memory for the kernel cache");
    *added = (gpu_cached_kernel){*kernel, loaded ? loaded->module : NULL, .next = *bucket};
    if (!loaded)
        added->kernel.entry = NULL;
    const fov_status status =
        loaded ? device->backend->find(device, added->module, kernel->entry, &added->function)
               : load_module(device, kernel, &added->module);
    if (status == FOV_OK)
        *bucket = added;
    else
        free(added);
    return status;
}

// Needs the compile lock. Another thread may have added the kernel while this one waited for it.
static fov_status add_to_cache(fov_device *device, const gpu_kernel *kernel)
{
    const gpu_cached_kernel *nearest = find_nearest(device, kernel);
    if (nearest && nearest->kernel.entry == kernel->entry)
        return FOV_OK;
    if (!nearest)
        TRY(add_entry(device, kernel, NULL));
    return add_entry(device, kernel, find_nearest(device, kernel));
}

fov_status fov_gpu_launch(fov_queue *queue, const gpu_kernel *kernel, const fov_grid *grid,
                          const fov_kernel_arg *args, int arg_count)
{
    fov_device *device = queue->device;
    const gpu_cached_kernel *cached = find_nearest(device, kernel);
    if (!cached || cached->kernel.entry != kernel->entry) {
        pthread_mutex_lock(&device->compile_lock);
        const fov_status status = add_to_cache(device, kernel);
        pthread_mutex_unlock(&device->compile_lock);
        TRY(status);
        cached = find_nearest(device, kernel);
    }

    for (int i = 0; i < arg_count; i++)
        if (args[i].buffer)
            TRY(fov_queue_acquire(queue, args[i].buffer));
    return device->backend->launch(device, queue->stream, cached->function, grid, args, arg_count);
}

bool fov_gpu_has_loaded(fov_device *device, const gpu_source *source)
{
    for (int i = 0; i < FOV_KERNEL_BUCKETS; i++)
        for (const gpu_cached_kernel *at = device->kernels[i]; at; at = at->next)
            if (at->kernel.source->name == source->name)
                return true;
    return false;
}
