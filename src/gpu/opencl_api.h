// The part of OpenCL 1.2's ABI that we call, so that building needs no headers.
// Handles are void * and results are int.
#ifndef FOV_GPU_OPENCL_API_H
#define FOV_GPU_OPENCL_API_H

#include <stddef.h>
#include <stdint.h>

enum {
    CL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
    CL_OUT_OF_HOST_MEMORY = -6,
    CL_INVALID_BUFFER_SIZE = -61,

    CL_DEVICE_TYPE_CPU = 1 << 1,
    CL_DEVICE_TYPE_GPU = 1 << 2,
    CL_DEVICE_TYPE_ACCELERATOR = 1 << 3,
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
    CL_MEM_READ_WRITE = 1,

    CL_DEVICE_TYPE = 0x1000,
    CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
    CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR = 0x1006,
    CL_DEVICE_SINGLE_FP_CONFIG = 0x101B,
    CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F,
    CL_DEVICE_NAME = 0x102B,
    CL_DRIVER_VERSION = 0x102D,
    CL_DEVICE_VERSION = 0x102F,
    CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032,
    CL_PROGRAM_BINARY_SIZES = 0x1165,
    CL_PROGRAM_BINARIES = 0x1166,
    CL_PROGRAM_BUILD_LOG = 0x1183,
    CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3,
    CL_COMPLETE = 0,
};

#define CL_INFO unsigned which, size_t size, void *value, size_t *needed
#define CL_EVENTS unsigned wait_count, void *const *wait_for, void **event
#define CL_RECT                                                                                    \
    const size_t *origin_a, const size_t *origin_b, const size_t *region, size_t pitch_a,          \
        size_t slice_a, size_t pitch_b, size_t slice_b

// clang-format off
#define OPENCL_API(X)                                                                              \
    X(int, clGetPlatformIDs, (unsigned room, void **platforms, unsigned *count))                   \
    X(int, clGetDeviceIDs, (void *platform, uint64_t type, unsigned room, void **devices,          \
                            unsigned *count))                                                      \
    X(int, clGetDeviceInfo, (void *device, CL_INFO))                                               \
    X(void *, clCreateContext, (const intptr_t *properties, unsigned count, void *const *devices,  \
                                void *notify, void *user, int *result))                            \
    X(void *, clCreateCommandQueue, (void *context, void *device, uint64_t flags, int *result))    \
    X(int, clReleaseCommandQueue, (void *queue))                                                   \
    X(int, clFlush, (void *queue))                                                                 \
    X(int, clFinish, (void *queue))                                                                \
    X(int, clEnqueueMarkerWithWaitList, (void *queue, CL_EVENTS))                                  \
    X(int, clEnqueueBarrierWithWaitList, (void *queue, CL_EVENTS))                                 \
    X(int, clGetEventInfo, (void *event, CL_INFO))                                                 \
    X(int, clReleaseEvent, (void *event))                                                          \
    X(void *, clCreateBuffer, (void *context, uint64_t flags, size_t size, void *host,             \
                               int *result))                                                       \
    X(int, clReleaseMemObject, (void *memory))                                                     \
    X(int, clEnqueueReadBuffer, (void *queue, void *memory, unsigned block, size_t offset,         \
                                 size_t size, void *host, CL_EVENTS))                              \
    X(int, clEnqueueWriteBuffer, (void *queue, void *memory, unsigned block, size_t offset,        \
                                  size_t size, void *host, CL_EVENTS))                             \
    X(int, clEnqueueCopyBuffer, (void *queue, void *src, void *dst, size_t src_offset,             \
                                 size_t dst_offset, size_t size, CL_EVENTS))                       \
    X(int, clEnqueueReadBufferRect, (void *queue, void *memory, unsigned block, CL_RECT,           \
                                     void *host, CL_EVENTS))                                       \
    X(int, clEnqueueWriteBufferRect, (void *queue, void *memory, unsigned block, CL_RECT,          \
                                      void *host, CL_EVENTS))                                      \
    X(int, clEnqueueCopyBufferRect, (void *queue, void *src, void *dst, CL_RECT, CL_EVENTS))       \
    X(void *, clCreateProgramWithSource, (void *context, unsigned count, const char **sources,     \
                                          const size_t *lengths, int *result))                     \
    X(void *, clCreateProgramWithBinary, (void *context, unsigned count, void *const *devices,     \
                                          const size_t *sizes, void *const *binaries,              \
                                          int *statuses, int *result))                             \
    X(int, clBuildProgram, (void *program, unsigned count, void *const *devices,                   \
                            const char *options, void *notify, void *user))                        \
    X(int, clGetProgramInfo, (void *program, CL_INFO))                                             \
    X(int, clGetProgramBuildInfo, (void *program, void *device, CL_INFO))                          \
    X(int, clReleaseProgram, (void *program))                                                      \
    X(void *, clCreateKernel, (void *program, const char *name, int *result))                      \
    X(int, clSetKernelArg, (void *kernel, unsigned index, size_t size, const void *value))         \
    X(int, clEnqueueNDRangeKernel, (void *queue, void *kernel, unsigned dimensions,                \
                                    const size_t *offset, const size_t *total,                     \
                                    const size_t *group, CL_EVENTS))
// clang-format on

#endif
