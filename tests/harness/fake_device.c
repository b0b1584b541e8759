#include "harness/fake_device.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

// Like real devices, these live until the process ends.
static fake_gpu *all_fakes;

static fake_gpu *fake_of(const fov_device *device)
{
    return device->state;
}

static fov_status open_device(fov_device *device)
{
    device->info.memory_bytes = FAKE_MEMORY_BYTES;
    device->info.compute_units = 1;
    device->compile_options = "";
    device->vector_bytes = 16;
    return FOV_OK;
}

static fov_status allocate(fov_device *device, size_t bytes, void **memory)
{
    if (fake_of(device)->bytes_in_use + bytes > FAKE_MEMORY_BYTES)
        return FOV_ERR_MEMORY;
    *memory = malloc(bytes);
    REQUIRE(*memory);
    fake_of(device)->bytes_in_use += malloc_usable_size(*memory);
    fake_of(device)->allocations++;
    return FOV_OK;
}

static void free_memory(fov_device *device, void *memory)
{
    fake_of(device)->bytes_in_use -= malloc_usable_size(memory);
    fake_of(device)->frees++;
    free(memory);
}

static fov_status create_stream(fov_device *device, void **stream)
{
    (void)device;
    *stream = malloc(1);
    return *stream ? FOV_OK : FOV_ERR_MEMORY;
}

static void destroy_stream(fov_device *device, void *stream)
{
    (void)device;
    free(stream);
}

static fov_status finish(fov_device *device, void *stream)
{
    (void)stream;
    fake_of(device)->finishes++;
    return FOV_OK;
}

static fov_status order(fov_device *device, void *later, void *earlier)
{
    fake_of(device)->orders++;
    fake_of(device)->waiting = later;
    fake_of(device)->awaited = earlier;
    return FOV_OK;
}

fov_status copy_in_host_memory(fov_device *device, void *stream, const fov_copy_rect *rect)
{
    (void)device, (void)stream;
    for (size_t y = 0; y < rect->rows; y++)
        memcpy((char *)rect->dst.memory + rect->dst.offset + y * rect->dst.pitch,
               (char *)rect->src.memory + rect->src.offset + y * rect->src.pitch, rect->row_bytes);
    return FOV_OK;
}

static fov_status copy(fov_device *device, void *stream, const fov_copy_rect *rect)
{
    fake_of(device)->copies++;
    return copy_in_host_memory(device, stream, rect);
}

static fov_status compile(fov_device *device, const char *source, fov_bytes *binary)
{
    fake_of(device)->compiles++;
    *binary = (fov_bytes){strdup(source), strlen(source)};
    return binary->data ? FOV_OK : FOV_ERR_MEMORY;
}

static fov_status load(fov_device *device, const fov_bytes *binary, void **module)
{
    (void)binary;
    const bool refuses = fake_of(device)->refuses_next_binary;
    fake_of(device)->refuses_next_binary = false;
    *module = device;
    return refuses ? FAIL(FOV_ERR_DRIVER, "not a binary for this driver") : FOV_OK;
}

static fov_status find(fov_device *device, void *module, const char *entry, void **function)
{
    (void)device, (void)entry;
    *function = module;
    return FOV_OK;
}

static fov_status launch(fov_device *device, void *stream, void *function, const fov_grid *grid,
                         const fov_kernel_arg *args, int arg_count)
{
    (void)stream, (void)function, (void)grid, (void)args, (void)arg_count;
    fake_of(device)->launches++;
    return FOV_OK;
}

fake_gpu *open_fake_gpu(void)
{
    static const fov_backend backend = {
        .name = "fake",
        .memory_is_address = true,
        .open = open_device,
        .allocate = allocate,
        .free = free_memory,
        .create_stream = create_stream,
        .destroy_stream = destroy_stream,
        .finish = finish,
        .order = order,
        .copy = copy,
        .compile = compile,
        .load = load,
        .find = find,
        .launch = launch,
    };
    fake_gpu *fake = calloc(1, sizeof *fake);
    REQUIRE(fake);
    fake->next = all_fakes;
    all_fakes = fake;
    REQUIRE_OK(fov_device_open(&backend, 0, &fake->device));
    fake->device->state = fake;
    return fake;
}

static void destroy_queue(void *queue)
{
    fov_queue_destroy(&(fov_queue *){queue});
}

fov_queue *extra_queue(fov_device *device)
{
    fov_queue *queue;
    REQUIRE_OK(fov_queue_create(device, NULL, &queue));
    defer(destroy_queue, queue);
    return queue;
}
