// Tells which cases reach which kernels, without compiling or running any.
#include "harness/runner.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What stands for a binary, and for a module, is a hash of the source.
static fov_status compile(fov_device *device, const char *source, fov_bytes *binary)
{
    (void)device;
    uint32_t hash = 0;
    for (; *source; source++)
        hash = hash * 131 + (uint8_t)*source;
    REQUIRE(asprintf((char **)&binary->data, "%08" PRIx32, hash) > 0);
    binary->size = strlen(binary->data);
    return FOV_OK;
}

static fov_status load(fov_device *device, const fov_bytes *binary, void **module)
{
    (void)device;
    REQUIRE(*module = strdup(binary->data));
    return FOV_OK;
}

static fov_status find(fov_device *device, void *module, const char *entry, void **function)
{
    (void)device;
    REQUIRE(asprintf((char **)function, "%s %s", entry, (const char *)module) > 0);
    return FOV_OK;
}

static fov_status launch(fov_device *device, void *stream, void *function, const fov_grid *grid,
                         const fov_kernel_arg *args, int arg_count)
{
    (void)device, (void)stream, (void)args, (void)arg_count;
    const uint64_t groups = (uint64_t)grid->groups[0] * grid->groups[1] * grid->groups[2];
    printf("%s %s %" PRIu64 "\n", case_name, (const char *)function,
           groups * grid->threads[0] * grid->threads[1]);
    return FOV_OK;
}

void only_list_launches_on(test_target *target)
{
    setenv("FOVEAL_CACHE_DIR", "", true);  // These binaries must never get there.
    only_compile_on(target);
    target->idle_backend.compile = compile;
    target->idle_backend.load = load;
    target->idle_backend.find = find;
    target->idle_backend.launch = launch;
}
