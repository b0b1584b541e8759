// The CPU as a back end: one device, with host memory and no streams.
#include "core/device.h"
#include "core/machine.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    CACHE_LINE = 64,
    HUGE_PAGE = 2 << 20,
};

static fov_status cpu_count(int *count)
{
    *count = 1;
    return FOV_OK;
}

static fov_status cpu_open(fov_device *device)
{
    fov_machine_cpu_name(device->description, sizeof device->description);
    device->info.memory_bytes = fov_machine_memory();
    device->info.compute_units = fov_machine_cores();
    device->cache_bytes = fov_machine_cache_bytes();
    device->info.has_f64 = true;
    return FOV_OK;
}

static fov_status cpu_allocate(fov_device *device, size_t bytes, void **memory)
{
    const bool huge = bytes >= (size_t)2 * HUGE_PAGE;
    // The system would grant more than a cgroup allows, and kill the process on first use.
    if (bytes > device->info.memory_bytes ||
        posix_memalign(memory, huge ? HUGE_PAGE : CACHE_LINE, bytes) != 0)
        return FOV_ERR_MEMORY;
    if (huge)
        madvise(*memory, bytes, MADV_HUGEPAGE);  // Far fewer page faults and TLB misses.
    return FOV_OK;
}

static void cpu_free(fov_device *device, void *memory)
{
    (void)device;
    free(memory);
}

const fov_backend fov_cpu_backend = {
    .name = "cpu",
    .memory_is_address = true,
    .count = cpu_count,
    .open = cpu_open,
    .allocate = cpu_allocate,
    .free = cpu_free,
};
