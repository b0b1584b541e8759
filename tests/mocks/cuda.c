// The driver. As the real one does, it refuses to start in a child of a process that started it.
#include "gpu/cuda_api.h"
#include "mocks/mock.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(result, name, parameters) MOCK_API result name parameters;
CUDA_API(DECLARE)
CUDA_LATER_API(DECLARE)

MOCK_API mock_controls mock = {calloc, free, 13000};

static bool is_started, is_spoiled;
static _Thread_local void *current;

static void spoil(void)
{
    is_spoiled = true;
}

// Whatever else a child asks of a real driver may hang.
static int succeed(void)
{
    if (!is_started || is_spoiled)
        abort();
    return 0;
}

static int create(void **object, size_t bytes)
{
    *object = mock.allocate(1, bytes);
    return *object ? succeed() : CUDA_ERROR_OUT_OF_MEMORY;
}

static int destroy(void *object)
{
    mock.release(object);
    return succeed();
}

// The functions' parameters are the API's, needed or not.
#pragma GCC diagnostic ignored "-Wunused-parameter"

int cuInit(unsigned flags)
{
    if (is_spoiled)
        return CUDA_ERROR_NOT_INITIALIZED;
    is_started = true;
    pthread_atfork(NULL, NULL, spoil);
    return mock.start_result;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    *value = attribute == CU_ATTRIBUTE_WARP_SIZE          ? 32
             : attribute == CU_ATTRIBUTE_CAPABILITY_MINOR ? 0
                                                          : 9;
    return succeed();
}

int cuMemcpy2DAsync_v2(const cuda_copy_2d *copy, void *stream)
{
    for (size_t y = 0; y < copy->rows; y++)
        memcpy((char *)copy->dst.host + y * copy->dst.pitch,
               (char *)copy->src.host + y * copy->src.pitch, copy->row_bytes);
    return succeed();
}

int cuDriverGetVersion(int *version)
{
    *version = mock.version;
    return 0;
}

int cuGetErrorString(int result, const char **text)
{
    *text = result == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "mock error";
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = 1;
    return succeed();
}

int cuDeviceGet(int *device, int index)
{
    *device = index;
    return succeed();
}

int cuDeviceGetName(char *name, int size, int device)
{
    snprintf(name, size, "Mock");
    return 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    *bytes = 1 << 30;
    return succeed();
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
    *context = &mock;
    return succeed();
}

int cuCtxGetCurrent(void **context)
{
    *context = current;
    return succeed();
}

int cuCtxSynchronize(void)
{
    return succeed();
}

int cuCtxPushCurrent_v2(void *context)
{
    current = context;
    return succeed();
}

int cuCtxPopCurrent_v2(void **context)
{
    *context = current;
    current = NULL;
    return succeed();
}

int cuMemAlloc_v2(void **memory, size_t bytes)
{
    return create(memory, bytes);
}

int cuMemFree_v2(void *memory)
{
    return destroy(memory);
}

int cuMemcpyAsync(void *dst, const void *src, size_t bytes, void *stream)
{
    memcpy(dst, src, bytes);
    return succeed();
}

int cuStreamCreate(void **stream, unsigned flags)
{
    return create(stream, 1);
}

int cuStreamDestroy_v2(void *stream)
{
    return destroy(stream);
}

int cuStreamSynchronize(void *stream)
{
    return succeed();
}

int cuStreamWaitEvent(void *stream, void *event, unsigned flags)
{
    return succeed();
}

int cuStreamIsCapturing(void *stream, int *status)
{
    *status = 0;
    return succeed();
}

int cuThreadExchangeStreamCaptureMode(int *mode)
{
    return succeed();
}

int cuEventCreate(void **event, unsigned flags)
{
    return create(event, 1);
}

int cuEventRecord(void *event, void *stream)
{
    return succeed();
}

int cuEventQuery(void *event)
{
    return succeed();
}

int cuEventSynchronize(void *event)
{
    return succeed();
}

int cuEventDestroy_v2(void *event)
{
    return destroy(event);
}

int cuModuleLoadData(void **module, const void *code)
{
    return create(module, 1);
}

// A real driver loads a kernel's code only now, which takes memory.
int cuModuleGetFunction(void **function, void *module, const char *name)
{
    return create(function, 1);
}

int cuLaunchKernel(void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z,
                   unsigned threads_x, unsigned threads_y, unsigned threads_z,
                   unsigned shared_bytes, void *stream, void **args, void **extra)
{
    void *room;
    const int result = create(&room, 1);
    return result ? result : destroy(room);
}

int cuLaunchKernelEx(const cuda_launch_config *config, void *function, void **args, void **extra)
{
    return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, config->stream, args, extra);
}

// The real NVRTC asks a driver for its cache, and does without.
MOCK_API int cuGetExportTable(const void **table, const void *id);
int cuGetExportTable(const void **table, const void *id)
{
    return CUDA_ERROR_NOT_INITIALIZED;
}
