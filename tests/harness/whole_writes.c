// When the host writes part of a buffer, Oclgrind 21.10 loses track of which of its bytes are
// defined, and reports reads of them at random. So each such write is followed by one of the whole.
#include "harness/runner.h"

#include <stdlib.h>

typedef struct allocation {
    void *memory;
    size_t bytes;
    struct allocation *next;
} allocation;

static allocation *_Atomic allocations;

static fov_status allocate(fov_device *device, size_t bytes, void **memory)
{
    TRY(fov_opencl_backend.allocate(device, bytes, memory));
    allocation *added = malloc(sizeof *added);
    REQUIRE(added);
    *added = (allocation){*memory, bytes, allocations};
    while (!atomic_compare_exchange_weak(&allocations, &added->next, added))
        ;
    return FOV_OK;
}

static fov_status copy(fov_device *device, void *stream, const fov_copy_rect *rect)
{
    TRY(fov_opencl_backend.copy(device, stream, rect));
    if (rect->dst.on_host)
        return FOV_OK;
    const allocation *whole = allocations;
    while (whole->memory != rect->dst.memory)
        whole = whole->next;
    const fov_copy_side host = {scratch(whole->bytes), .on_host = true}, buffer = {whole->memory};
    TRY(fov_opencl_backend.copy(device, stream, &(fov_copy_rect){buffer, host, whole->bytes, 1}));
    return fov_opencl_backend.copy(device, stream, &(fov_copy_rect){host, buffer, whole->bytes, 1});
}

// A new buffer would inherit the record of the freed one whose number it takes.
static void keep(fov_device *device, void *memory)
{
    (void)device, (void)memory;
}

void write_whole_buffers_on(fov_device *device)
{
    static fov_backend backend;
    backend = fov_opencl_backend;
    backend.allocate = allocate;
    backend.free = keep;
    backend.copy = copy;
    device->backend = &backend;
}
