#include "gpu/nvrtc.h"

#include "gpu/library.h"
#include "gpu/nvrtc_api.h"
#include "gpu/nvrtc_record.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CAPABILITIES = 128
};

static struct {
    NVRTC_API(LIBRARY_FIELD)
} nvrtc;

static pthread_mutex_t load_lock = PTHREAD_MUTEX_INITIALIZER;
static int loaded_version;

// NVRTC opens its built-ins by name alone, so outside the library path it needs them loaded.
static void load_builtins_beside(const char *file)
{
    int major = 0, minor = 0;
    nvrtc.nvrtcVersion(&major, &minor);
    const char *slash = strrchr(file, '/');
    char builtins[PATH_MAX];
    if (slash && snprintf(builtins, sizeof builtins, "%.*s/libnvrtc-builtins.so.%d.%d",
                          (int)(slash - file), file, major, minor) < PATH_MAX)
        dlopen(builtins, RTLD_NOW | RTLD_LOCAL);
}

static fov_status open_library(int driver_major)
{
    static const char *const names[] = {NVRTC_API(LIBRARY_NAME) NULL};
    const char *named = getenv("FOVEAL_NVRTC");
    if (named && *named) {
        if (fov_library_load(named, names, &nvrtc) != FOV_OK)
            return FAIL(FOV_ERR_UNAVAILABLE,
                        "FOVEAL_NVRTC: %s; unset it, or name the libnvrtc.so of NVIDIA's "
                        "cuda-nvrtc package",
                        fov_last_error());
        return FOV_OK;
    }

    for (int major = driver_major; major >= 11; major--) {
        char file[32];
        snprintf(file, sizeof file, major == 11 ? "libnvrtc.so.%d.2" : "libnvrtc.so.%d", major);
        if (fov_library_load(file, names, &nvrtc) == FOV_OK)
            return FOV_OK;
    }
    return FAIL(FOV_ERR_UNAVAILABLE,
                "NVRTC (libnvrtc.so.%d) was not found; install NVIDIA's cuda-nvrtc package, from "
                "your distribution or as pip's foveal[cu%d], or set FOVEAL_NVRTC to that file",
                driver_major, driver_major > 12 ? 13 : 12);
}

static fov_status open_and_record(int driver_major)
{
    TRY(open_library(driver_major));
    int major = 0, minor = 0;
    nvrtc.nvrtcVersion(&major, &minor);
    loaded_version = 1000 * major + 10 * minor;
    Dl_info library;
    if (dladdr((void *)nvrtc.nvrtcVersion, &library)) {
        load_builtins_beside(library.dli_fname);
        fov_nvrtc_record(driver_major, library.dli_fname, loaded_version);
    }
    return FOV_OK;
}

fov_status fov_nvrtc_load(int driver_major, int *version)
{
    pthread_mutex_lock(&load_lock);
    const fov_status status = loaded_version ? FOV_OK : open_and_record(driver_major);
    *version = loaded_version;
    pthread_mutex_unlock(&load_lock);
    return status;
}

fov_status fov_nvrtc_find(int driver_major, int *version)
{
    return fov_nvrtc_recall(driver_major, version) ? FOV_OK : fov_nvrtc_load(driver_major, version);
}

// The newest capability that the compiler knows and the device can run, or 0.
static int nearest_capability(int capability)
{
    int count = 0, known[MAX_CAPABILITIES], nearest = 0;
    if (nvrtc.nvrtcGetNumSupportedArchs(&count) || count > MAX_CAPABILITIES ||
        nvrtc.nvrtcGetSupportedArchs(known))
        return 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= capability && known[i] > nearest)
            nearest = known[i];
    return nearest;
}

static fov_status fetch(void *program, int (*get_size)(void *, size_t *),
                        int (*get)(void *, char *), fov_bytes *bytes)
{
    if (get_size(program, &bytes->size))
        return FAIL(FOV_ERR_DRIVER, "NVRTC gave no output");
    bytes->data = calloc(1, bytes->size + 1);
    if (!bytes->data)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a compiled kernel");
    get(program, bytes->data);
    return FOV_OK;
}

static fov_status status_of(int result)
{
    return result == NVRTC_ERROR_OUT_OF_MEMORY ? FOV_ERR_MEMORY : FOV_ERR_DRIVER;
}

static fov_status report_log(void *program, int result)
{
    fov_bytes log;
    TRY(fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog, &log));
    fov_set_error("%s: %s", nvrtc.nvrtcGetErrorString(result), (const char *)log.data);
    free(log.data);
    return status_of(result);
}

fov_status fov_nvrtc_compile(const char *source, int capability, fov_bytes *binary)
{
    const int target = nearest_capability(capability);
    if (!target)
        return FAIL(FOV_ERR_UNSUPPORTED, "this NVRTC is too new for compute capability %d.%d",
                    capability / 10, capability % 10);
    char architecture[48];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=%s_%d",
             target == capability ? "sm" : "compute", target);
    const char *options[] = {architecture, FOV_NVRTC_OPTIONS};

    void *program;
    int result = nvrtc.nvrtcCreateProgram(&program, source, "kernel", 0, NULL, NULL);
    if (result)
        return FAIL(status_of(result), "%s", nvrtc.nvrtcGetErrorString(result));
    result = nvrtc.nvrtcCompileProgram(program, COUNT_OF(options), options);

    fov_status status;
    if (result)
        status = report_log(program, result);
    else if (target == capability)
        status = fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN, binary);
    else
        status = fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX, binary);
    nvrtc.nvrtcDestroyProgram(&program);
    return status;
}
