#include "gpu/disk_cache.h"

#include "gpu/kernel.h"
#include "harness/fake_device.h"
#include "harness/process.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *joined(const char *folder, const char *below)
{
    char *path = scratch(PATH_MAX);
    snprintf(path, PATH_MAX, "%s/%s", folder, below);
    return path;
}

static const char *use_empty_cache(void)
{
    const char *folder = temporary_folder();
    set_variable("FOVEAL_CACHE_DIR", folder);
    return folder;
}

// NULL unless the folder holds exactly one file.
static const char *only_file(const char *folder)
{
    glob_t found = {0};
    glob(joined(folder, "*"), 0, NULL, &found);
    const char *path = found.gl_pathc == 1 ? joined("", found.gl_pathv[0]) : NULL;
    globfree(&found);
    return path;
}

static void put(const char *key, const char *text)
{
    fov_disk_cache_write(key, &(fov_bytes){(void *)text, strlen(text)});
}

// A NULL text means a miss.
static bool holds(const char *key, const char *text)
{
    fov_bytes binary;
    if (!fov_disk_cache_read(key, &binary))
        return !text;
    const bool same = text && binary.size == strlen(text) && strcmp(binary.data, text) == 0;
    free(binary.data);
    return same;
}

static void launch_on(const fake_gpu *gpu, int variant)
{
    static const gpu_source source = {"nothing.kernel", "text"};
    const gpu_kernel kernel = {&source, "nothing", {{"VARIANT", variant}}};
    const fov_grid grid = {{1, 1, 1}, {1, 1}};
    REQUIRE_OK(fov_gpu_launch(extra_queue(gpu->device), &kernel, &grid, NULL, 0));
}

TEST(disk_cache_gives_back_what_each_key_was_given)
{
    use_empty_cache();
    put("a key longer than its binary", "one");
    put("b", "two");
    put("b", "a binary longer than its key");
    REQUIRE(holds("a key longer than its binary", "one"));
    REQUIRE(holds("b", "a binary longer than its key") && holds("c", NULL));
}

TEST(disk_cache_misses_if_any_byte_is_changed_or_cut_off)
{
    const char *folder = use_empty_cache();
    put("key", "binary");
    const char *path = only_file(folder);
    struct stat status;
    REQUIRE(path && stat(path, &status) == 0);
    for (off_t at = 0; at < status.st_size; at++) {
        const int file = open(path, O_RDWR | O_CLOEXEC);
        uint8_t byte = 0;
        REQUIRE(pread(file, &byte, 1, at) == 1);
        REQUIRE(pwrite(file, &(uint8_t){byte ^ 0x41}, 1, at) == 1);
        close(file);
        REQUIRE(holds("key", NULL));
        put("key", "binary");
        REQUIRE(holds("key", "binary") && truncate(path, at) == 0 && holds("key", NULL));
        put("key", "binary");
    }
}

static bool write_and_read_often(void *text)
{
    for (int i = 0; i < 200; i++) {
        put("key", text);
        if (!holds("key", text))
            return false;
    }
    return true;
}

static void *write_beside(void *text)
{
    return write_and_read_often(text) ? text : NULL;
}

TEST(disk_cache_never_shows_half_a_file)
{
    const char *folder = use_empty_cache();
    char *text = memset(scratch(50001), 'x', 50000);
    pthread_t other;
    void *other_result;
    REQUIRE(pthread_create(&other, NULL, write_beside, text) == 0);
    const bool whole = write_and_read_often(text);
    pthread_join(other, &other_result);
    REQUIRE(whole && other_result && only_file(folder));
}

TEST(disk_cache_finds_its_folder_or_is_off)
{
    const char *home = temporary_folder(), *xdg = temporary_folder();
    set_variable("HOME", home);
    set_variable("XDG_CACHE_HOME", xdg);
    set_variable("FOVEAL_CACHE_DIR", "");
    put("key", "binary");
    REQUIRE(holds("key", NULL) && !only_file(xdg));

    set_variable("FOVEAL_CACHE_DIR", NULL);
    put("key", "binary");
    REQUIRE(only_file(joined(xdg, "foveal")) && !only_file(home));
    set_variable("XDG_CACHE_HOME", NULL);
    put("key", "binary");
    REQUIRE(only_file(joined(home, ".cache/foveal")));
}

TEST(disk_cache_that_cannot_be_written_only_costs_compiling)
{
    // A folder below a file, because permissions would not stop root.
    const char *file = joined(temporary_folder(), "file");
    REQUIRE(close(creat(file, S_IRUSR)) == 0);
    set_variable("FOVEAL_CACHE_DIR", joined(file, "cache"));
    for (int process = 0; process < 2; process++) {
        const fake_gpu *gpu = open_fake_gpu();
        launch_on(gpu, 0);
        launch_on(gpu, 0);
        REQUIRE(gpu->compiles == 1 && gpu->launches == 2);
    }
}

TEST(disk_cache_spares_compiling_only_the_same_kernel_for_the_same_driver)
{
    use_empty_cache();
    launch_on(open_fake_gpu(), 0);
    fake_gpu *same = open_fake_gpu(), *updated = open_fake_gpu(), *fussy = open_fake_gpu();
    launch_on(same, 0);
    REQUIRE(same->compiles == 0);
    launch_on(same, 1);
    REQUIRE(same->compiles == 1);

    snprintf(updated->device->driver, sizeof updated->device->driver, "newer");
    launch_on(updated, 0);
    REQUIRE(updated->compiles == 1);

    fussy->refuses_next_binary = true;
    launch_on(fussy, 0);
    REQUIRE(fussy->compiles == 1 && fussy->launches == 1);
}
