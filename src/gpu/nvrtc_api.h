// The part of NVRTC's ABI that we call, so that building needs no toolkit.
#ifndef FOV_GPU_NVRTC_API_H
#define FOV_GPU_NVRTC_API_H

#include <stddef.h>

enum {
    NVRTC_ERROR_OUT_OF_MEMORY = 1
};

// clang-format off
#define NVRTC_API(X)                                                                               \
    X(int, nvrtcVersion, (int *major, int *minor))                                                 \
    X(const char *, nvrtcGetErrorString, (int result))                                             \
    X(int, nvrtcGetNumSupportedArchs, (int *count))                                                \
    X(int, nvrtcGetSupportedArchs, (int *capabilities))                                            \
    X(int, nvrtcCreateProgram, (void **program, const char *source, const char *name, int headers, \
                                const char *const *texts, const char *const *names))               \
    X(int, nvrtcDestroyProgram, (void **program))                                                  \
    X(int, nvrtcCompileProgram, (void *program, int count, const char *const *options))            \
    X(int, nvrtcGetProgramLogSize, (void *program, size_t *size))                                  \
    X(int, nvrtcGetProgramLog, (void *program, char *log))                                         \
    X(int, nvrtcGetCUBINSize, (void *program, size_t *size))                                       \
    X(int, nvrtcGetCUBIN, (void *program, char *code))                                             \
    X(int, nvrtcGetPTXSize, (void *program, size_t *size))                                         \
    X(int, nvrtcGetPTX, (void *program, char *code))
// clang-format on

#endif
