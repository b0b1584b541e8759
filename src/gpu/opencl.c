// The OpenCL 1.2 back end.
#include "core/buffer.h"
#include "core/machine.h"
#include "gpu/library.h"
#include "gpu/opencl_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OPTIONS "-cl-std=CL1.2 -w"
#define EXACT_OPTIONS OPTIONS " -cl-fp32-correctly-rounded-divide-sqrt"
#define NO_EVENTS 0, NULL, NULL

enum {
    MAX_PLATFORMS = 16,
    MAX_DEVICES = 64,
    ANSWER_MILLISECONDS = 3000,
};

// Bytes on their way to the device, which the driver may read until the event.
typedef struct parcel {
    struct parcel *next;
    void *event;
    char bytes[];
} parcel;

typedef struct opencl_state {
    void *id, *context;
    pthread_mutex_t launch_lock;  // A kernel object holds one set of arguments.
    parcel *parcels;              // The launch lock guards these too.
} opencl_state;

static struct {
    OPENCL_API(LIBRARY_FIELD)
} cl;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static fov_outcome startup;
static void *device_ids[MAX_DEVICES];
static unsigned device_count;

static fov_status check(int result, const char *action)
{
    if (result == 0)
        return FOV_OK;
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY ||
        result == CL_INVALID_BUFFER_SIZE)
        return FAIL(FOV_ERR_MEMORY, "OpenCL could not %s: out of memory", action);
    return FAIL(FOV_ERR_DRIVER, "OpenCL could not %s: error %d", action, result);
}

// A device may claim several types, and is still listed once.
static void add_device(void *id)
{
    for (unsigned i = 0; i < device_count; i++)
        if (device_ids[i] == id)
            return;
    if (device_count < MAX_DEVICES)
        device_ids[device_count++] = id;
}

static void add_devices(void *const *platforms, unsigned platform_count, uint64_t type)
{
    for (unsigned i = 0; i < platform_count; i++) {
        void *ids[MAX_DEVICES];
        unsigned found;
        if (cl.clGetDeviceIDs(platforms[i], type, MAX_DEVICES, ids, &found) != 0)
            continue;
        for (unsigned k = 0; k < MIN_OF(found, MAX_DEVICES); k++)
            add_device(ids[k]);
    }
}

static int progress_of(void *event)
{
    int progress = CL_COMPLETE + 1;
    cl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
    return progress;
}

static fov_status start_driver(void)
{
    static const char *const names[] = {OPENCL_API(LIBRARY_NAME) NULL};
    if (fov_library_load("libOpenCL.so.1", names, &cl) != FOV_OK)
        return FAIL(
            FOV_ERR_UNAVAILABLE,
            "no OpenCL loader (%s); install ocl-icd-libopencl1 and your GPU's OpenCL driver",
            fov_last_error());
    void *platforms[MAX_PLATFORMS];
    unsigned count = 0;
    if (cl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) == 0) {
        count = MIN_OF(count, MAX_PLATFORMS);
        add_devices(platforms, count, CL_DEVICE_TYPE_GPU);
        add_devices(platforms, count, CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR);
    }
    if (device_count == 0)
        return FAIL(FOV_ERR_UNAVAILABLE,
                    "no OpenCL device; install your GPU's OpenCL driver (nvidia-opencl-icd, "
                    "intel-opencl-icd, mesa-opencl-icd), or pocl-opencl-icd for the CPU");
    return FOV_OK;
}

static void start_once(void)
{
    fov_outcome_keep(&startup, start_driver());
}

static fov_status opencl_count(int *count)
{
    pthread_once(&once, start_once);
    TRY(fov_outcome_report(&startup));
    *count = (int)device_count;
    return FOV_OK;
}

// Serves 32-bit answers too, as every supported host is little-endian.
static uint64_t query(void *id, unsigned which)
{
    uint64_t value = 0;
    cl.clGetDeviceInfo(id, which, sizeof value, &value, NULL);
    return value;
}

// If the parent started a driver through another library, its threads are gone, and waiting for
// any work would never end. Releasing the queue might wait too, so only one that answers is freed.
static fov_status check_answers(void *id, void *context)
{
    static int zero;
    int result;
    void *event, *queue = cl.clCreateCommandQueue(context, id, 0, &result);
    TRY(check(result, "create a queue"));
    void *word = cl.clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof zero, NULL, &result);
    TRY(check(result, "allocate memory"));
    TRY(check(cl.clEnqueueWriteBuffer(queue, word, false, 0, sizeof zero, &zero, 0, NULL, &event),
              "copy"));
    cl.clFlush(queue);
    for (int waited = 0; progress_of(event) > CL_COMPLETE; waited++) {
        if (waited == ANSWER_MILLISECONDS)
            return FAIL(FOV_ERR_DRIVER, "OpenCL does not answer");
        usleep(1000);
    }
    cl.clReleaseEvent(event);
    cl.clReleaseMemObject(word);
    cl.clReleaseCommandQueue(queue);
    return FOV_OK;
}

static fov_status create_context(int index, void **context)
{
    static fov_outcome verdicts[MAX_DEVICES];  // So that only the first caller waits.
    TRY(fov_outcome_report(&verdicts[index]));
    void *id = device_ids[index];
    int result;
    *context = cl.clCreateContext(NULL, 1, &id, NULL, NULL, &result);
    const fov_status status = check(result, "open the device");
    if (!fov_machine_is_forked() || (status == FOV_OK && check_answers(id, *context) == FOV_OK))
        return status;
    fov_outcome_keep(&verdicts[index],
                     FAIL(FOV_ERR_UNAVAILABLE, "%s; opencl " FOV_FORK_ADVICE, fov_last_error()));
    return FOV_ERR_UNAVAILABLE;
}

static fov_status opencl_open(fov_device *device)
{
    void *id = device_ids[device->index];
    opencl_state *state = malloc(sizeof *state);
    if (!state)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a device");
    void *context;
    const fov_status status = create_context(device->index, &context);
    if (status != FOV_OK) {
        free(state);
        return status;
    }
    *state = (opencl_state){id, context, PTHREAD_MUTEX_INITIALIZER};

    char version[150] = "", driver[90] = "";
    cl.clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof device->description, device->description, NULL);
    cl.clGetDeviceInfo(id, CL_DEVICE_VERSION, sizeof version, version, NULL);
    cl.clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof driver, driver, NULL);
    snprintf(device->driver, sizeof device->driver, "%s, driver %s", version, driver);
    device->state = state;
    const bool exact = query(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    device->compile_options = exact ? EXACT_OPTIONS : OPTIONS;
    device->info.memory_bytes = query(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    device->info.compute_units = (int)query(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    device->info.is_gpu = query(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
    device->info.has_f64 = query(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    device->warp_size = 1;
    // GPUs say 1 because their arithmetic is scalar, yet their memory wants 16 bytes a thread.
    device->vector_bytes = query(id, CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR) > 16 ? 32 : 16;
    return FOV_OK;
}

static fov_status opencl_allocate(fov_device *device, size_t bytes, void **memory)
{
    const opencl_state *state = device->state;
    int result;
    *memory = cl.clCreateBuffer(state->context, CL_MEM_READ_WRITE, bytes, NULL, &result);
    return check(result, "allocate memory");
}

static void opencl_free(fov_device *device, void *memory)
{
    (void)device;
    cl.clReleaseMemObject(memory);
}

static fov_status opencl_create_stream(fov_device *device, void **stream)
{
    const opencl_state *state = device->state;
    int result;
    *stream = cl.clCreateCommandQueue(state->context, state->id, 0, &result);
    return check(result, "create a queue");
}

static void opencl_destroy_stream(fov_device *device, void *stream)
{
    (void)device;
    cl.clReleaseCommandQueue(stream);
}

static fov_status opencl_finish(fov_device *device, void *stream)
{
    (void)device;
    return check(cl.clFinish(stream), "finish its work");
}

static fov_status opencl_order(fov_device *device, void *later, void *earlier)
{
    (void)device;
    void *event;
    TRY(check(cl.clEnqueueMarkerWithWaitList(earlier, 0, NULL, &event), "order two queues"));
    cl.clFlush(earlier);  // A queue can wait only for what another has submitted.
    const int result = cl.clEnqueueBarrierWithWaitList(later, 1, &event, NULL);
    cl.clReleaseEvent(event);
    return check(result, "order two queues");
}

static int copy_row(void *stream, const fov_copy_rect *rect, size_t y)
{
    const fov_copy_side *src = &rect->src, *dst = &rect->dst;
    const size_t from = src->offset + y * src->pitch, to = dst->offset + y * dst->pitch;
    if (src->on_host)
        return cl.clEnqueueWriteBuffer(stream, dst->memory, true, to, rect->row_bytes,
                                       (char *)src->memory + from, NO_EVENTS);
    if (dst->on_host)
        return cl.clEnqueueReadBuffer(stream, src->memory, true, from, rect->row_bytes,
                                      (char *)dst->memory + to, NO_EVENTS);
    return cl.clEnqueueCopyBuffer(stream, src->memory, dst->memory, from, to, rect->row_bytes,
                                  NO_EVENTS);
}

static int copy_first_rows(void *stream, const fov_copy_rect *rect, size_t rows)
{
    const fov_copy_side *src = &rect->src, *dst = &rect->dst;
    const size_t from[3] = {src->offset % src->pitch, src->offset / src->pitch, 0};
    const size_t to[3] = {dst->offset % dst->pitch, dst->offset / dst->pitch, 0};
    const size_t region[3] = {rect->row_bytes, rows, 1};
    if (src->on_host)
        return cl.clEnqueueWriteBufferRect(stream, dst->memory, true, to, from, region, dst->pitch,
                                           0, src->pitch, 0, src->memory, NO_EVENTS);
    if (dst->on_host)
        return cl.clEnqueueReadBufferRect(stream, src->memory, true, from, to, region, src->pitch,
                                          0, dst->pitch, 0, dst->memory, NO_EVENTS);
    return cl.clEnqueueCopyBufferRect(stream, src->memory, dst->memory, from, to, region,
                                      src->pitch, 0, dst->pitch, 0, NO_EVENTS);
}

// NVIDIA counts a whole stride for a rectangle's last row, and refuses if that passes the buffer's
// end. So that row goes by itself.
static int copy_rows(void *stream, const fov_copy_rect *rect)
{
    const int result = rect->rows > 1 ? copy_first_rows(stream, rect, rect->rows - 1) : 0;
    return result != 0 ? result : copy_row(stream, rect, rect->rows - 1);
}

static void free_delivered(parcel **link)
{
    while (*link) {
        parcel *each = *link;
        if (progress_of(each->event) > CL_COMPLETE) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        cl.clReleaseEvent(each->event);
        free(each);
    }
}

static int post(opencl_state *state, void *stream, const fov_copy_rect *rect)
{
    parcel *sent = malloc(sizeof *sent + rect->row_bytes);
    if (!sent)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(sent->bytes, (const char *)rect->src.memory + rect->src.offset, rect->row_bytes);
    const int result = cl.clEnqueueWriteBuffer(stream, rect->dst.memory, false, rect->dst.offset,
                                               rect->row_bytes, sent->bytes, 0, NULL, &sent->event);
    if (result != 0) {
        free(sent);
        return result;
    }
    pthread_mutex_lock(&state->launch_lock);
    free_delivered(&state->parcels);
    sent->next = state->parcels;
    state->parcels = sent;
    pthread_mutex_unlock(&state->launch_lock);
    return 0;
}

static fov_status opencl_copy(fov_device *device, void *stream, const fov_copy_rect *rect)
{
    if (rect->is_posted)
        return check(post(device->state, stream, rect), "copy");
    return check(copy_rows(stream, rect), "copy");
}

static fov_status build(const fov_device *device, void *program)
{
    const opencl_state *state = device->state;
    const int result =
        cl.clBuildProgram(program, 1, &state->id, device->compile_options, NULL, NULL);
    if (result == 0 || result == CL_OUT_OF_HOST_MEMORY)
        return check(result, "build a kernel");
    size_t size = 0;
    cl.clGetProgramBuildInfo(program, state->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(1, size + 1);
    if (log)
        cl.clGetProgramBuildInfo(program, state->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    fov_set_error("OpenCL's compiler gave error %d: %s", result, log ? log : "");
    free(log);
    return FOV_ERR_DRIVER;
}

static fov_status fetch_binary(void *program, fov_bytes *binary)
{
    TRY(check(cl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof binary->size,
                                  &binary->size, NULL),
              "measure a compiled kernel"));
    binary->data = calloc(1, binary->size + 1);
    if (!binary->data)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a compiled kernel");
    const int result =
        cl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary->data, &binary->data, NULL);
    if (result != 0)
        free(binary->data);
    return check(result, "fetch a compiled kernel");
}

static fov_status opencl_compile(fov_device *device, const char *source, fov_bytes *binary)
{
    const opencl_state *state = device->state;
    int result;
    void *program = cl.clCreateProgramWithSource(state->context, 1, &source, NULL, &result);
    TRY(check(result, "take a kernel's source"));
    fov_status status = build(device, program);
    if (status == FOV_OK)
        status = fetch_binary(program, binary);
    cl.clReleaseProgram(program);
    return status;
}

static fov_status opencl_load(fov_device *device, const fov_bytes *binary, void **module)
{
    const opencl_state *state = device->state;
    int result;
    *module = cl.clCreateProgramWithBinary(state->context, 1, &state->id, &binary->size,
                                           &binary->data, NULL, &result);
    TRY(check(result, "load a kernel"));
    const fov_status status = build(device, *module);
    if (status != FOV_OK)
        cl.clReleaseProgram(*module);
    return status;
}

static fov_status opencl_find(fov_device *device, void *module, const char *entry, void **function)
{
    (void)device;
    int result;
    *function = cl.clCreateKernel(module, entry, &result);
    return check(result, "find a kernel");
}

static fov_status opencl_launch(fov_device *device, void *stream, void *function,
                                const fov_grid *grid, const fov_kernel_arg *args, int arg_count)
{
    const size_t group[3] = {grid->threads[0], grid->threads[1], 1};
    const size_t total[3] = {grid->groups[0] * group[0], grid->groups[1] * group[1],
                             grid->groups[2]};
    opencl_state *state = device->state;
    int result = 0;
    pthread_mutex_lock(&state->launch_lock);
    for (unsigned i = 0; i < (unsigned)arg_count && result == 0; i++)
        result = args[i].buffer
                     ? cl.clSetKernelArg(function, i, sizeof(void *), &args[i].buffer->memory)
                     : cl.clSetKernelArg(function, i, args[i].size, args[i].value);
    if (result == 0)
        result = cl.clEnqueueNDRangeKernel(stream, function, 3, NULL, total, group, NO_EVENTS);
    pthread_mutex_unlock(&state->launch_lock);
    return check(result, "launch a kernel");
}

const fov_backend fov_opencl_backend = {
    .name = "opencl",
    .count = opencl_count,
    .open = opencl_open,
    .allocate = opencl_allocate,
    .free = opencl_free,
    .create_stream = opencl_create_stream,
    .destroy_stream = opencl_destroy_stream,
    .finish = opencl_finish,
    .order = opencl_order,
    .copy = opencl_copy,
    .compile = opencl_compile,
    .load = opencl_load,
    .find = opencl_find,
    .launch = opencl_launch,
};
