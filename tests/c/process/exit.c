// Exit, and unloading the library, with live buffers and work in flight.
#include "c/process/support.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#define FUNCTIONS(X)                                                                               \
    X(fov_device_get)                                                                              \
    X(fov_queue_create)                                                                            \
    X(fov_image_create)                                                                            \
    X(fov_bitwise_not) X(fov_cpu_set_threads) X(fov_image_release) X(fov_queue_destroy)
#define FIELD(name) __typeof__(&name) name;
#define LINKED(name) name,
#define LOADED(name) dlsym(library, #name),

typedef struct functions {
    FUNCTIONS(FIELD)
} functions;

static fov_queue *queue;
static fov_image image;

static void leave_work_running(const functions *f, const char *name)
{
    fov_device *device;
    REQUIRE_OK(f->fov_cpu_set_threads(3));
    REQUIRE_OK(f->fov_device_get(name, &device));
    REQUIRE_OK(f->fov_queue_create(device, NULL, &queue));
    REQUIRE_OK(f->fov_image_create(device, 2000, 2000, 1, FOV_U8, &image));
    for (int i = 0; i < 4; i++)
        REQUIRE_OK(f->fov_bitwise_not(queue, &image, &image, NULL));
}

static void release_all(void)
{
    fov_image_release(&image);
    fov_queue_destroy(&queue);
}

ERRAND(exit_in_the_middle)
{
    leave_work_running(&(functions){FUNCTIONS(LINKED)}, argument);
}

// As a C++ global's destructor does: it runs after the handlers of a driver that was loaded later.
ERRAND(release_during_exit)
{
    atexit(release_all);
    leave_work_running(&(functions){FUNCTIONS(LINKED)}, argument);
}

ERRAND(unload_in_the_middle)
{
    for (int i = 0; i < 2; i++) {
        void *library = dlopen(beside_program("../src/libfoveal.so"), RTLD_NOW);
        if (!library)
            FAIL_TEST("%s", dlerror());
        const functions loaded = {FUNCTIONS(LOADED)};
        loaded.fov_image_release(&image);
        loaded.fov_queue_destroy(&queue);
        leave_work_running(&loaded, argument);
        REQUIRE(dlclose(library) == 0);
        usleep(1000);  // The workers are still spinning, and then go to sleep.
    }
}

static void exit_in_each_way(const char *device)
{
    run_errand(&exit_in_the_middle, device);
    run_errand(&release_during_exit, device);
    run_errand(&unload_in_the_middle, device);
}

TEST(exit_is_clean_beside_live_workers)
{
    exit_in_each_way("cpu");
}

TEST_TARGETS(exit_is_clean_with_live_buffers_and_work_in_flight)
{
    if (!is_plain_gpu(t))
        return;
    exit_in_each_way(t->device->name);

    // PoCL then compiles the kernel again on a thread of its own, during the exit.
    set_variable("POCL_WORK_GROUP_SPECIALIZATION", "1");
    set_variable("POCL_CACHE_DIR", temporary_folder());
    run_errand(&exit_in_the_middle, t->device->name);
}
