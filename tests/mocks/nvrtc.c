#include "gpu/nvrtc_api.h"
#include "mocks/mock.h"

#include <stdlib.h>
#include <string.h>

#define DECLARE(result, name, parameters) MOCK_API result name parameters;
NVRTC_API(DECLARE)

MOCK_API mock_controls mock = {calloc, free, 13000};

static const char output[] = "mock";

// The functions' parameters are the API's, needed or not.
#pragma GCC diagnostic ignored "-Wunused-parameter"

int nvrtcVersion(int *major, int *minor)
{
    *major = mock.version / 1000;
    *minor = mock.version % 1000 / 10;
    return 0;
}

const char *nvrtcGetErrorString(int result)
{
    return "NVRTC_ERROR_OUT_OF_MEMORY";
}

int nvrtcGetNumSupportedArchs(int *count)
{
    *count = 1;
    return 0;
}

int nvrtcGetSupportedArchs(int *capabilities)
{
    *capabilities = 90;
    return 0;
}

int nvrtcCreateProgram(void **program, const char *source, const char *name, int headers,
                       const char *const *texts, const char *const *names)
{
    *program = mock.allocate(1, 1);
    return *program ? 0 : NVRTC_ERROR_OUT_OF_MEMORY;
}

int nvrtcDestroyProgram(void **program)
{
    mock.release(*program);
    return 0;
}

int nvrtcCompileProgram(void *program, int count, const char *const *options)
{
    void *room = mock.allocate(1, 1);
    const int result = room ? 0 : NVRTC_ERROR_OUT_OF_MEMORY;
    mock.release(room);
    mock.compiles++;
    return result;
}

#define OUTPUT(kind)                                                                               \
    int nvrtcGet##kind##Size(void *program, size_t *size)                                          \
    {                                                                                              \
        *size = sizeof output;                                                                     \
        return 0;                                                                                  \
    }                                                                                              \
    int nvrtcGet##kind(void *program, char *text)                                                  \
    {                                                                                              \
        memcpy(text, output, sizeof output);                                                       \
        return 0;                                                                                  \
    }
OUTPUT(ProgramLog)
OUTPUT(CUBIN)
OUTPUT(PTX)
