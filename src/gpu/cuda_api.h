// The part of the CUDA driver's ABI that we call, so that building needs no toolkit.
// Handles are void *, results are int, and a device pointer is as wide as a host pointer.
#ifndef FOV_GPU_CUDA_API_H
#define FOV_GPU_CUDA_API_H

#include <stddef.h>

enum {
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_NOT_INITIALIZED = 3,
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_NOT_READY = 600,

    CU_ATTRIBUTE_WARP_SIZE = 10,
    CU_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_ATTRIBUTE_CAPABILITY_MAJOR = 75,
    CU_ATTRIBUTE_CAPABILITY_MINOR = 76,

    CU_STREAM_NON_BLOCKING = 1,
    CU_EVENT_DISABLE_TIMING = 2,
    CU_CAPTURE_MODE_RELAXED = 2,
    CU_LAUNCH_MAY_OVERLAP = 6,  // The driver's PROGRAMMATIC_STREAM_SERIALIZATION.
    CU_MEMORY_HOST = 1,
    CU_MEMORY_DEVICE = 2,
};

typedef struct cuda_copy_side {
    size_t x_bytes, y;
    int memory_type;
    void *host, *device, *array;
    size_t pitch;
} cuda_copy_side;

typedef struct cuda_copy_2d {
    cuda_copy_side src, dst;
    size_t row_bytes, rows;
} cuda_copy_2d;

typedef struct cuda_launch_attribute {
    int which, padding, value[16];
} cuda_launch_attribute;

typedef struct cuda_launch_config {
    unsigned groups[3], threads[3], shared_bytes;
    void *stream;
    const cuda_launch_attribute *attributes;
    unsigned attribute_count;
} cuda_launch_config;

// clang-format off
// What drivers before 11.8 lack.
#define CUDA_LATER_API(X)                                                                          \
    X(int, cuLaunchKernelEx, (const cuda_launch_config *config, void *function, void **args,       \
                              void **extra))

#define CUDA_API(X)                                                                                \
    X(int, cuInit, (unsigned flags))                                                               \
    X(int, cuDriverGetVersion, (int *version))                                                     \
    X(int, cuGetErrorString, (int result, const char **text))                                      \
    X(int, cuDeviceGetCount, (int *count))                                                         \
    X(int, cuDeviceGet, (int *device, int index))                                                  \
    X(int, cuDeviceGetName, (char *name, int size, int device))                                    \
    X(int, cuDeviceGetAttribute, (int *value, int attribute, int device))                          \
    X(int, cuDeviceTotalMem_v2, (size_t *bytes, int device))                                       \
    X(int, cuDevicePrimaryCtxRetain, (void **context, int device))                                 \
    X(int, cuCtxGetCurrent, (void **context))                                                      \
    X(int, cuCtxSynchronize, (void))                                                               \
    X(int, cuCtxPushCurrent_v2, (void *context))                                                   \
    X(int, cuCtxPopCurrent_v2, (void **context))                                                   \
    X(int, cuMemAlloc_v2, (void **memory, size_t bytes))                                           \
    X(int, cuMemFree_v2, (void *memory))                                                           \
    X(int, cuMemcpyAsync, (void *dst, const void *src, size_t bytes, void *stream))                \
    X(int, cuMemcpy2DAsync_v2, (const cuda_copy_2d *copy, void *stream))                           \
    X(int, cuStreamCreate, (void **stream, unsigned flags))                                        \
    X(int, cuStreamDestroy_v2, (void *stream))                                                     \
    X(int, cuStreamSynchronize, (void *stream))                                                    \
    X(int, cuStreamWaitEvent, (void *stream, void *event, unsigned flags))                         \
    X(int, cuStreamIsCapturing, (void *stream, int *status))                                       \
    X(int, cuThreadExchangeStreamCaptureMode, (int *mode))                                         \
    X(int, cuEventCreate, (void **event, unsigned flags))                                          \
    X(int, cuEventRecord, (void *event, void *stream))                                             \
    X(int, cuEventQuery, (void *event))                                                            \
    X(int, cuEventSynchronize, (void *event))                                                      \
    X(int, cuEventDestroy_v2, (void *event))                                                       \
    X(int, cuModuleLoadData, (void **module, const void *code))                                    \
    X(int, cuModuleGetFunction, (void **function, void *module, const char *name))                 \
    X(int, cuLaunchKernel, (void *function, unsigned groups_x, unsigned groups_y,                  \
                            unsigned groups_z, unsigned threads_x, unsigned threads_y,             \
                            unsigned threads_z, unsigned shared_bytes, void *stream, void **args,  \
                            void **extra))
// clang-format on

#endif
