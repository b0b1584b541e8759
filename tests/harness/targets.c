#include "core/isa.h"
#include "harness/runner.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct target_list {
    test_target *targets;
    int count, room;
} target_list;

static void add(target_list *list, test_target target, const char *name, const char *variant)
{
    snprintf(target.name, sizeof target.name, "%s%s", name, variant);
    if (list->count < list->room)
        list->targets[list->count++] = target;
}

// Each set gets another thread count, so that comparing targets covers that too.
static void add_instruction_sets(target_list *list)
{
    for (fov_isa isa = 0; isa < FOV_ISA_COUNT; isa++) {
        const char *name = fov_isa_name(isa);
        const test_target target = {
            .device = fov_cpu_device(), .isa = name, .threads = 1 + 2 * (int)isa};
        if (fov_cpu_set_isa(name) == FOV_OK)
            add(list, target, "cpu/", name);
    }
}

// A device also runs without what others lack: shuffles if it has them, or else doubles.
static void add_device(target_list *list, const fov_backend *backend, int index)
{
    char name[32];
    snprintf(name, sizeof name, "%s:%d", backend->name, index);
    fov_device *whole, *lesser;
    if (fov_device_get(name, &whole) != FOV_OK ||
        fov_device_open(backend, index, &lesser) != FOV_OK) {
        printf("no %s target: %s\n", name, fov_last_error());
        return;
    }
    if (backend == &fov_opencl_backend && getenv("OCLGRIND_UNINITIALIZED")) {
        write_whole_buffers_on(whole);
        write_whole_buffers_on(lesser);
    }
    add(list, (test_target){.device = whole}, name, "");
    if (lesser->info.has_shuffle) {
        lesser->info.has_shuffle = false;
        add(list, (test_target){.device = lesser}, name, "/no-shuffle");
    } else if (lesser->info.has_f64) {
        lesser->info.has_f64 = false;
        add(list, (test_target){.device = lesser, .max_rounds = 2}, name, "/no-f64");
    }
}

static bool add_devices(target_list *list, const fov_backend *backend)
{
    int count = 0;
    if (fov_device_count(backend->name, &count) != FOV_OK)
        printf("no %s target: %s\n", backend->name, fov_last_error());
    for (int index = 0; index < count; index++)
        add_device(list, backend, index);
    return count > 0;
}

static void add_nvrtc(target_list *list)
{
    test_target target = {.compile_only = true};
    if (open_nvrtc_device(&target.device) == FOV_OK)
        add(list, target, "nvrtc", "");
    else
        printf("no nvrtc target: %s\n", fov_last_error());
}

int find_targets(test_target *targets, int room)
{
    // PoCL would otherwise compile each kernel again for every group size.
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", false);
    target_list list = {targets, 0, room};
    add_instruction_sets(&list);
    if (!add_devices(&list, &fov_cuda_backend))
        add_nvrtc(&list);
    add_devices(&list, &fov_opencl_backend);
    return list.count;
}
