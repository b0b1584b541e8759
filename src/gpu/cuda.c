// The CUDA back end: the driver API, on each device's primary context.
#include "core/buffer.h"
#include "core/machine.h"
#include "gpu/cuda_context.h"
#include "gpu/nvrtc.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct cuda_state {
    void *context;
    int capability;
    bool overlaps_launches;
    void *order_event;  // Made at first use. The device's lock guards it.
} cuda_state;

static cuda_driver cuda;
static struct {
    CUDA_LATER_API(LIBRARY_FIELD)
} later_api;
static _Thread_local bool context_pushed;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static fov_outcome startup;
static int device_count, driver_version, nvrtc_version;

static fov_status check(int result, const char *action)
{
    if (result == 0)
        return FOV_OK;
    const char *text = NULL;
    cuda.cuGetErrorString(result, &text);
    return FAIL(result == CUDA_ERROR_OUT_OF_MEMORY ? FOV_ERR_MEMORY : FOV_ERR_DRIVER,
                "CUDA could not %s: %s (%d)", action, text ? text : "unknown error", result);
}

const cuda_driver *fov_cuda_driver(void)
{
    return &cuda;
}

// Beside PyTorch or CuPy the context is current already, and asking is cheaper than pushing.
fov_status fov_cuda_enter(const fov_device *device)
{
    const cuda_state *state = device->state;
    void *current = NULL;
    cuda.cuCtxGetCurrent(&current);
    context_pushed = current != state->context;
    return context_pushed ? check(cuda.cuCtxPushCurrent_v2(state->context), "use the device")
                          : FOV_OK;
}

fov_status fov_cuda_leave(int result, const char *action)
{
    void *context;
    if (context_pushed)
        cuda.cuCtxPopCurrent_v2(&context);
    return check(result, action);
}

static fov_status start_driver(void)
{
    static const char *const names[] = {CUDA_API(LIBRARY_NAME) NULL};
    if (fov_library_load("libcuda.so.1", names, &cuda) != FOV_OK)
        return FAIL(FOV_ERR_UNAVAILABLE, "no CUDA driver (%s); install NVIDIA's display driver",
                    fov_last_error());
    const int result = cuda.cuInit(0);
    // The parent started the driver through another library, such as PyTorch.
    if (result == CUDA_ERROR_NOT_INITIALIZED && fov_machine_is_forked())
        return FAIL(FOV_ERR_UNAVAILABLE, "cuda " FOV_FORK_ADVICE);
    if (result != CUDA_ERROR_NO_DEVICE &&
        (check(result, "start") != FOV_OK ||
         check(cuda.cuDeviceGetCount(&device_count), "count devices") != FOV_OK))
        return FAIL(FOV_ERR_UNAVAILABLE, "%s; check the driver with nvidia-smi", fov_last_error());
    if (device_count == 0)
        return FAIL(FOV_ERR_UNAVAILABLE,
                    "the CUDA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    cuda.cuDriverGetVersion(&driver_version);
    static const char *const later_names[] = {CUDA_LATER_API(LIBRARY_NAME) NULL};
    if (driver_version >= 12030)  // From then on, a graph can capture launches that overlap.
        TRY(fov_library_load("libcuda.so.1", later_names, &later_api));
    return fov_nvrtc_find(driver_version / 1000, &nvrtc_version);
}

static void start_once(void)
{
    fov_outcome_keep(&startup, start_driver());
}

static fov_status cuda_count(int *count)
{
    pthread_once(&once, start_once);
    TRY(fov_outcome_report(&startup));
    *count = device_count;
    return FOV_OK;
}

static int attribute(int handle, int which)
{
    int value = 0;
    cuda.cuDeviceGetAttribute(&value, which, handle);
    return value;
}

static fov_status cuda_open(fov_device *device)
{
    int handle;
    size_t memory_bytes;
    void *context;
    TRY(check(cuda.cuDeviceGet(&handle, device->index), "find the device"));
    TRY(check(cuda.cuDeviceGetName(device->description, sizeof device->description, handle),
              "name the device"));
    TRY(check(cuda.cuDeviceTotalMem_v2(&memory_bytes, handle), "measure the device"));
    TRY(check(cuda.cuDevicePrimaryCtxRetain(&context, handle), "open the device"));

    cuda_state *state = calloc(1, sizeof *state);
    if (!state)  // The primary context stays, as it does for a device that opens.
        return FAIL(FOV_ERR_MEMORY, "out of memory for a device");
    state->context = context;
    state->capability = 10 * attribute(handle, CU_ATTRIBUTE_CAPABILITY_MAJOR) +
                        attribute(handle, CU_ATTRIBUTE_CAPABILITY_MINOR);
    // An older NVRTC would compile for an older device, and leave await_earlier_kernel out.
    state->overlaps_launches =
        later_api.cuLaunchKernelEx && state->capability >= 90 && nvrtc_version >= 11080;
    snprintf(device->driver, sizeof device->driver, "CUDA %d.%d, NVRTC %d.%d, sm_%d",
             driver_version / 1000, driver_version % 1000 / 10, nvrtc_version / 1000,
             nvrtc_version % 1000 / 10, state->capability);
    device->state = state;
    device->compile_options = FOV_NVRTC_OPTIONS;
    device->info.memory_bytes = memory_bytes;
    device->info.compute_units = attribute(handle, CU_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    device->info.is_gpu = device->info.has_f64 = device->info.has_shuffle = true;
    device->warp_size = attribute(handle, CU_ATTRIBUTE_WARP_SIZE);
    device->vector_bytes = 16;
    return FOV_OK;
}

static fov_status cuda_allocate(fov_device *device, size_t bytes, void **memory)
{
    TRY(fov_cuda_enter(device));
    return fov_cuda_leave(cuda.cuMemAlloc_v2(memory, bytes), "allocate memory");
}

// The driver waits for pending work itself. While the process exits it may be gone already.
static void cuda_free(fov_device *device, void *memory)
{
    if (fov_cuda_enter(device) == FOV_OK)
        fov_cuda_leave(cuda.cuMemFree_v2(memory), "free memory");
}

static fov_status cuda_create_stream(fov_device *device, void **stream)
{
    TRY(fov_cuda_enter(device));
    return fov_cuda_leave(cuda.cuStreamCreate(stream, CU_STREAM_NON_BLOCKING), "create a stream");
}

static void cuda_destroy_stream(fov_device *device, void *stream)
{
    if (fov_cuda_enter(device) == FOV_OK)
        fov_cuda_leave(cuda.cuStreamDestroy_v2(stream), "destroy a stream");
}

static fov_status cuda_finish(fov_device *device, void *stream)
{
    TRY(fov_cuda_enter(device));
    return fov_cuda_leave(cuda.cuStreamSynchronize(stream), "finish its work");
}

static fov_status cuda_order(fov_device *device, void *later, void *earlier)
{
    TRY(fov_cuda_enter(device));
    // A wait takes the event as it is then, so one event serves every time.
    cuda_state *state = device->state;
    int result = 0;
    if (!state->order_event)
        result = cuda.cuEventCreate(&state->order_event, CU_EVENT_DISABLE_TIMING);
    if (result == 0)
        result = cuda.cuEventRecord(state->order_event, earlier);
    if (result == 0)
        result = cuda.cuStreamWaitEvent(later, state->order_event, 0);
    return fov_cuda_leave(result, "order two streams");
}

static cuda_copy_side describe_side(const fov_copy_side *side)
{
    void *address = (char *)side->memory + side->offset;
    return (cuda_copy_side){.memory_type = side->on_host ? CU_MEMORY_HOST : CU_MEMORY_DEVICE,
                            .host = address,
                            .device = address,
                            .pitch = side->pitch};
}

// The driver takes up to 64 KiB of pageable memory into the stream at once, without waiting.
static fov_status post(fov_device *device, void *stream, const fov_copy_rect *rect)
{
    const size_t most = 64 << 10;
    char *to = (char *)rect->dst.memory + rect->dst.offset;
    const char *from = (const char *)rect->src.memory + rect->src.offset;
    TRY(fov_cuda_enter(device));
    int is_capturing = 0;
    int result = cuda.cuStreamIsCapturing(stream, &is_capturing);
    for (size_t done = 0; result == 0 && !is_capturing && done < rect->row_bytes; done += most)
        result = cuda.cuMemcpyAsync(to + done, from + done, MIN_OF(most, rect->row_bytes - done),
                                    stream);
    TRY(fov_cuda_leave(result, "copy"));
    if (is_capturing)  // The graph would read the host's memory long after it is freed.
        return FAIL(FOV_ERR_UNSUPPORTED,
                    "queue: is being captured in a CUDA graph, which cannot upload a table");
    return FOV_OK;
}

static fov_status cuda_copy(fov_device *device, void *stream, const fov_copy_rect *rect)
{
    if (rect->is_posted)
        return post(device, stream, rect);
    const cuda_copy_2d copy = {describe_side(&rect->src), describe_side(&rect->dst),
                               rect->row_bytes, rect->rows};
    TRY(fov_cuda_enter(device));
    int result = copy.rows == 1
                     ? cuda.cuMemcpyAsync(copy.dst.device, copy.src.device, copy.row_bytes, stream)
                     : cuda.cuMemcpy2DAsync_v2(&copy, stream);
    // The host's memory may be pinned, and then the driver returns before it is done with it.
    if (result == 0 && (rect->src.on_host || rect->dst.on_host))
        result = cuda.cuStreamSynchronize(stream);
    return fov_cuda_leave(result, "copy");
}

static fov_status cuda_compile(fov_device *device, const char *source, fov_bytes *binary)
{
    const cuda_state *state = device->state;
    TRY(fov_nvrtc_load(driver_version / 1000, &(int){0}));
    return fov_nvrtc_compile(source, state->capability, binary);
}

static fov_status cuda_load(fov_device *device, const fov_bytes *binary, void **module)
{
    TRY(fov_cuda_enter(device));
    return fov_cuda_leave(cuda.cuModuleLoadData(module, binary->data), "load a kernel");
}

static fov_status cuda_find(fov_device *device, void *module, const char *entry, void **function)
{
    TRY(fov_cuda_enter(device));
    return fov_cuda_leave(cuda.cuModuleGetFunction(function, module, entry), "find a kernel");
}

static fov_status cuda_launch(fov_device *device, void *stream, void *function,
                              const fov_grid *grid, const fov_kernel_arg *args, int arg_count)
{
    void *values[FOV_MAX_KERNEL_ARGS];
    for (int i = 0; i < arg_count; i++)
        values[i] = args[i].buffer ? &args[i].buffer->memory : (void *)args[i].value;
    static const cuda_launch_attribute overlap = {CU_LAUNCH_MAY_OVERLAP, .value = {1}};
    const cuda_launch_config config = {{grid->groups[0], grid->groups[1], grid->groups[2]},
                                       {grid->threads[0], grid->threads[1], 1},
                                       .stream = stream,
                                       .attributes = &overlap,
                                       .attribute_count = 1};
    const cuda_state *state = device->state;
    TRY(fov_cuda_enter(device));
    const int result =
        state->overlaps_launches
            ? later_api.cuLaunchKernelEx(&config, function, values, NULL)
            : cuda.cuLaunchKernel(function, grid->groups[0], grid->groups[1], grid->groups[2],
                                  grid->threads[0], grid->threads[1], 1, 0, stream, values, NULL);
    return fov_cuda_leave(result, "launch a kernel");
}

const fov_backend fov_cuda_backend = {
    .name = "cuda",
    .memory_is_address = true,
    .count = cuda_count,
    .open = cuda_open,
    .allocate = cuda_allocate,
    .free = cuda_free,
    .create_stream = cuda_create_stream,
    .destroy_stream = cuda_destroy_stream,
    .finish = cuda_finish,
    .order = cuda_order,
    .copy = cuda_copy,
    .compile = cuda_compile,
    .load = cuda_load,
    .find = cuda_find,
    .launch = cuda_launch,
};
