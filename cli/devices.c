// foveal devices
#include "cli/options.h"

#include <stdio.h>
#include <string.h>

static const cli_syntax syntax = {
    .help = "Usage: foveal devices [OPTIONS]\n\n"
            "Lists each device and what it can do, and says why a back end is missing.\n"
            "A star marks the device that --device picks.\n\n",
    .letters = "",
    .options = (const struct option[]){COMMON_OPTIONS},
};

static void print_device(const fov_device *device, bool chosen)
{
    const fov_device_info *info = fov_device_describe(device);
    printf("%c %-9s %s\n%12s", chosen ? '*' : ' ', info->name, info->description, "");
    const double gibibytes = (double)info->memory_bytes / (1 << 30);
    if (!strcmp(info->backend, "cpu")) {
        printf("instruction set %s, %d threads, %.1f GiB\n", fov_cpu_isa(), fov_cpu_threads(),
               gibibytes);
        return;
    }
    printf("%s, %d compute units, %.1f GiB, %s, reductions by %s\n%12s%s\n",
           info->is_gpu ? "GPU" : "not a GPU", info->compute_units, gibibytes,
           info->has_f64 ? "doubles" : "no doubles",
           info->has_shuffle ? "warp shuffles" : "local memory", "", info->driver);
}

static void print_unavailable(const char *name)
{
    printf("  %-9s unavailable: %s\n", name, fov_last_error());
}

static void print_backend(const char *backend, const fov_device *chosen)
{
    int count = 0;
    if (fov_device_count(backend, &count) != FOV_OK)
        print_unavailable(backend);
    for (int index = 0; index < count; index++) {
        char name[64];
        snprintf(name, sizeof name, "%s:%d", backend, index);
        fov_device *device;
        if (fov_device_get(name, &device) == FOV_OK)
            print_device(device, device == chosen);
        else
            print_unavailable(name);
    }
}

static exit_status run(int argc, char **argv)
{
    cli_arguments arguments;
    exit_status status;
    if (!parse_arguments(&syntax, argc, argv, NULL, &arguments, &status))
        return status;
    fov_device *chosen;
    status = find_device(arguments.device, &chosen);
    for (int index = 0; status == EXIT_DONE && fov_backend_name(index); index++)
        print_backend(fov_backend_name(index), chosen);
    return status;
}

const cli_command devices_command = {"devices", "list the CPU and GPUs, and what each can do", run};
