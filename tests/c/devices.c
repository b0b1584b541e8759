#include "core/machine.h"
#include "harness/harness.h"

#include <stdio.h>
#include <string.h>

static fov_device *named(const char *name)
{
    fov_device *device;
    REQUIRE_OK(fov_device_get(name, &device));
    return device;
}

TEST(device_names_round_trip_to_one_handle_each)
{
    REQUIRE(named("cpu") == fov_queue_device(NULL) && named("CPU:0") == named("cpu"));
    for (int i = 0; fov_backend_name(i); i++) {
        const char *backend = fov_backend_name(i);
        int count = 0;
        const fov_status status = fov_device_count(backend, &count);
        REQUIRE(status == FOV_OK ? count > 0 : status == FOV_ERR_UNAVAILABLE);
        for (int index = 0; index <= count; index++) {
            char name[32];
            snprintf(name, sizeof name, "%s:%d", backend, index);
            fov_device *device = NULL;
            REQUIRE(fov_device_get(name, &device) ==
                    (index < count ? FOV_OK : FOV_ERR_UNAVAILABLE));
            if (!device)
                continue;
            const fov_device_info *info = fov_device_describe(device);
            REQUIRE(named(info->name) == device && strcmp(info->backend, backend) == 0);
            REQUIRE(info->memory_bytes > 0 && info->compute_units > 0 && info->description[0]);
        }
    }
}

TEST(device_auto_is_cuda_then_an_opencl_gpu_then_the_cpu)
{
    fov_device *expected;
    if (fov_device_get("cuda", &expected) != FOV_OK &&
        (!fov_machine_has_gpu() || fov_device_get("opencl", &expected) != FOV_OK ||
         !fov_device_describe(expected)->is_gpu))
        expected = named("cpu");
    REQUIRE(named("auto") == expected && named(NULL) == expected);
}

TEST(device_name_that_is_malformed_is_refused_in_one_line)
{
    const char *const names[] = {"",       "gpu",     "cud",     "cudax", "cuda:",  "cuda:-1",
                                 "cpu:0x", "cuda: 0", "cpu:0:0", ":0",    "auto:0", "a\nb"};
    fov_device *device = NULL;
    for (int i = 0; i < COUNT_OF(names); i++) {
        REQUIRE_ERROR(fov_device_get(names[i], &device), FOV_ERR_ARGUMENT, "use auto, cpu, cuda");
        REQUIRE(!device && !strchr(fov_last_error(), '\n'));
    }
    REQUIRE_ERROR(fov_device_get("cpu:4294967296", &device), FOV_ERR_UNAVAILABLE, "the last is");
    REQUIRE_ERROR(fov_device_count("metal", &(int){0}), FOV_ERR_ARGUMENT, "backend: 'metal'");
}
