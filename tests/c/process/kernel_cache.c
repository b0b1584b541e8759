// The kernel cache as whole processes meet it. ../disk_cache.c tests its files.
#include "c/process/support.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PROCESSES = 3,
    NOBODY = 65534,
};

static const fov_backend *real_backend;
static int compiles;

static fov_status count_compile(fov_device *device, const char *source, fov_bytes *binary)
{
    compiles++;
    return real_backend->compile(device, source, binary);
}

static void flip_and_report(fov_queue *queue)
{
    static fov_backend counting;
    real_backend = queue->device->backend;
    counting = *real_backend;
    counting.compile = count_compile;
    queue->device->backend = &counting;

    uint8_t pixels[] = {0, 1, 200};
    const fov_image on_host = fov_image_wrap(pixels, 3, 1, 1, FOV_U8, 0);
    fov_image image;
    REQUIRE_OK(fov_image_create(queue->device, 3, 1, 1, FOV_U8, &image));
    REQUIRE_OK(fov_copy(queue, &on_host, &image));
    REQUIRE_OK(fov_bitwise_not(queue, &image, &image, NULL));
    REQUIRE_OK(fov_copy(queue, &image, &on_host));
    fov_image_release(&image);
    printf("%d %d %d after %d compiles", pixels[0], pixels[1], pixels[2], compiles);
}

ERRAND(flip_bits)
{
    flip_and_report(queue_named(argument));
}

static void free_names(void *found)
{
    globfree(found);
}

// Gives how many there are.
static size_t for_each_file(const char *folder, void (*visit)(const char *path))
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    glob_t *found = scratch(sizeof *found);
    glob(pattern, 0, NULL, found);
    defer(free_names, found);
    for (size_t i = 0; visit && i < found->gl_pathc; i++)
        visit(found->gl_pathv[i]);
    return found->gl_pathc;
}

static void cut_short(const char *path)
{
    struct stat status;
    REQUIRE(stat(path, &status) == 0 && truncate(path, status.st_size - 1) == 0);
}

TEST_TARGETS(kernel_cache_is_filled_by_several_processes_reused_and_mended)
{
    if (!is_plain_gpu(t))
        return;
    const char *folder = temporary_folder(), *device = t->device->name;
    set_variable("FOVEAL_CACHE_DIR", folder);
    errand_process *processes[PROCESSES];
    for (int i = 0; i < PROCESSES; i++)
        processes[i] = start_errand(&flip_bits, device);
    for (int i = 0; i < PROCESSES; i++)
        await_errand(processes[i], "255 254 55 after");
    require_output(&flip_bits, device, "255 254 55 after 0 compiles");

    // CUDA also has its record of NVRTC there.
    REQUIRE(for_each_file(folder, cut_short) == 1U + (t->device->backend == &fov_cuda_backend));
    require_output(&flip_bits, device, "255 254 55 after 1 compiles");
    require_output(&flip_bits, device, "255 254 55 after 0 compiles");
}

// The argument is the version that NVRTC claims, or "as nobody", or empty.
ERRAND(flip_bits_on_the_mock)
{
    load_mock_driver();
    if (strcmp(argument, "as nobody") == 0) {
        mock_nvrtc(true);  // While it can be read.
        if (geteuid() == 0 && seteuid(NOBODY) != 0)
            skip_test("root cannot become another user here");
    } else if (*argument) {
        mock_nvrtc(true)->version = (int)strtol(argument, NULL, 10);
    }
    fov_queue *queue = queue_named("cuda");
    flip_and_report(queue);
    printf(", %s NVRTC; %s", mock_nvrtc(false) ? "with" : "without", queue->device->driver);
    REQUIRE(seteuid(getuid()) == 0);
}

static const char *copy_of_mock_nvrtc(void)
{
    char *path = scratch(PATH_MAX);
    snprintf(path, PATH_MAX, "%s/libnvrtc.so", temporary_folder());
    const int from = open(beside_program(MOCK_NVRTC), O_RDONLY | O_CLOEXEC),
              to = creat(path, S_IRWXU);
    const bool copied = sendfile(to, from, NULL, INT_MAX) > 0;
    close(from);
    REQUIRE(close(to) == 0 && copied);
    set_variable("FOVEAL_NVRTC", path);
    return path;
}

ERRAND(say_why_there_is_no_cuda)
{
    load_mock_driver();
    REQUIRE_ERROR(fov_device_get("cuda", &(fov_device *){0}), FOV_ERR_UNAVAILABLE, argument);
}

TEST(kernel_cache_spares_loading_nvrtc_until_that_changes)
{
    choose_mock_nvrtc(temporary_folder());
    const char *nvrtc = copy_of_mock_nvrtc();
    require_output(&flip_bits_on_the_mock, "", "1 compiles, with NVRTC");
    require_output(&flip_bits_on_the_mock, "", "0 compiles, without NVRTC; CUDA 13.0, NVRTC 13.0");

    REQUIRE(utimensat(AT_FDCWD, nvrtc, (struct timespec[]){{1}, {1}}, 0) == 0);
    require_output(&flip_bits_on_the_mock, "13010",
                   "1 compiles, with NVRTC; CUDA 13.0, NVRTC 13.1");
    require_output(&flip_bits_on_the_mock, "", "0 compiles, without NVRTC; CUDA 13.0, NVRTC 13.1");
    REQUIRE(unlink(nvrtc) == 0);
    run_errand(&say_why_there_is_no_cuda, "FOVEAL_NVRTC");
}

ERRAND(compile_after_a_warm_start)
{
    load_mock_driver();
    workbench *bench = workbench_on(queue_named("cuda"));
    REQUIRE(!mock_nvrtc(false));
    results_of(bench, workload_named("resize"), 0);
    REQUIRE(mock_nvrtc(false) && mock_nvrtc(false)->compiles > 0);
}

TEST(kernel_cache_leaves_nvrtc_to_be_loaded_for_the_first_new_kernel)
{
    choose_mock_nvrtc(temporary_folder());
    run_errand(&flip_bits_on_the_mock, "");
    run_errand(&compile_after_a_warm_start, "");
}

static void restore_umask(void *mask)
{
    umask(*(mode_t *)mask);
}

static void make_writable(void *folder)
{
    chmod(folder, S_IRWXU);
}

// As when one user fills a container's cache and another runs it.
TEST(kernel_cache_that_is_read_only_serves_other_users)
{
    mode_t *mask = scratch(sizeof *mask);
    *mask = umask(S_IWGRP | S_IWOTH);
    defer(restore_umask, mask);
    const char *parent = temporary_folder();
    char *folder = scratch(PATH_MAX);
    snprintf(folder, PATH_MAX, "%s/cache", parent);
    choose_mock_nvrtc(folder);
    run_errand(&flip_bits_on_the_mock, "");

    struct stat status;
    REQUIRE(chmod(parent, S_IRWXU | S_IXGRP | S_IXOTH) == 0 && stat(folder, &status) == 0);
    REQUIRE(chmod(folder, status.st_mode & ~(mode_t)S_IWUSR) == 0);
    defer(make_writable, folder);
    require_output(&flip_bits_on_the_mock, "as nobody", "after 0 compiles");
    const size_t files = for_each_file(folder, cut_short);
    for (int i = 0; i < 2; i++)
        require_output(&flip_bits_on_the_mock, "as nobody", "after 1 compiles");
    REQUIRE(for_each_file(folder, NULL) == files);
}
