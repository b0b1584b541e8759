// A driver or compiler that is missing says how to get it, and `auto` passes over it.
#include "c/process/support.h"
#include "core/machine.h"
#include "gpu/cuda_api.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// An empty file of that name comes first in the loader's search, and ends it.
static void hide_libraries(const char *const *names)
{
    const char *folder = temporary_folder();
    for (; *names; names++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, *names);
        REQUIRE(close(creat(path, S_IRWXU)) == 0);
    }
    set_variable("LD_LIBRARY_PATH", folder);
}

static bool gives_the_same_advice(void *backend)
{
    char advice[FOV_MESSAGE_SIZE];
    memcpy(advice, fov_last_error(), sizeof advice);
    return fov_device_get(backend, &(fov_device *){0}) == FOV_ERR_UNAVAILABLE &&
           strcmp(fov_last_error(), advice) == 0;
}

static void require_advice(const char *backend, const char *cause, const char *remedy)
{
    fov_device *device;
    REQUIRE_ERROR(fov_device_count(backend, &(int){0}), FOV_ERR_UNAVAILABLE, cause);
    REQUIRE_ERROR(fov_device_get(backend, &device), FOV_ERR_UNAVAILABLE, remedy);
    REQUIRE(holds_in_child(gives_the_same_advice, (void *)backend));
    REQUIRE_OK(fov_device_get("auto", &device));
    REQUIRE(strcmp(device->backend->name, backend) != 0);
}

ERRAND(lack_both_libraries)
{
    require_advice("cuda", "no CUDA driver", "install NVIDIA's display driver");
    require_advice("opencl", "no OpenCL loader", "install ocl-icd-libopencl1");
}

TEST(driver_that_is_missing_says_how_to_get_it)
{
    hide_libraries((const char *[]){"libcuda.so.1", "libOpenCL.so.1", NULL});
    run_errand(&lack_both_libraries, "");
}

// With the mock too, which NVIDIA's OpenCL would take for the driver that it is built on.
static void hide_platforms(void)
{
    set_variable("OCL_ICD_VENDORS", temporary_folder());
    set_variable("OCL_ICD_FILENAMES", NULL);
}

ERRAND(lack_a_platform)
{
    if (!dlopen("libOpenCL.so.1", RTLD_NOW))
        skip_test("there is no OpenCL loader");
    require_advice("opencl", "no OpenCL device", "install your GPU's OpenCL driver");
}

TEST(driver_without_an_opencl_platform_says_how_to_get_one)
{
    hide_platforms();
    run_errand(&lack_a_platform, "");
}

ERRAND(lack_a_gpu)
{
    const bool is_broken = *argument;
    load_mock_driver()->start_result = is_broken ? 999 : CUDA_ERROR_NO_DEVICE;
    require_advice("cuda", is_broken ? "could not start" : "sees no GPU", "nvidia-smi");
}

TEST(driver_that_cannot_start_says_what_to_check)
{
    hide_platforms();
    run_errand(&lack_a_gpu, "");
    run_errand(&lack_a_gpu, "broken");
}

ERRAND(lack_nvrtc)
{
    load_mock_driver();
    require_advice("cuda", argument, "cuda-nvrtc");
}

TEST(driver_without_nvrtc_says_how_to_get_it)
{
    hide_libraries((const char *[]){"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", NULL});
    hide_platforms();
    set_variable("FOVEAL_NVRTC", NULL);
    run_errand(&lack_nvrtc, "NVRTC (libnvrtc.so.13) was not found");
    set_variable("FOVEAL_NVRTC", "/no/such/libnvrtc.so");
    run_errand(&lack_nvrtc, "FOVEAL_NVRTC: /no/such/libnvrtc.so");
}

ERRAND(choose_a_device)
{
    if (fov_machine_has_gpu())
        skip_test("this machine has a GPU");
    queue_named("auto");
    REQUIRE(!dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_NOLOAD));
}

TEST(driver_of_opencl_stays_unloaded_if_auto_can_find_no_gpu)
{
    run_errand(&choose_a_device, "");
}
