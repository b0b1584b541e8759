// Past a limit of docs/limits.md, a call refuses before it takes time or memory.
#include "harness/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// A gigabyte more than the process has, since drivers and sanitizers reserve much.
static bool cap_process(void)
{
    char sizes[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file || !fgets(sizes, sizeof sizes, file) || fclose(file))
        return false;
    const rlim_t bytes = strtoul(sizes, NULL, 10) * (rlim_t)getpagesize() + (1 << 30);
    return !setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) &&
           !setrlimit(RLIMIT_CPU, &(struct rlimit){3, 3});
}

// It has no pixels behind it, so a call that began the work would crash.
static fov_image unreadable(int width, int height, int channels, fov_depth depth, int which)
{
    static double nothing;
    fov_image image = fov_image_wrap(&nothing, width, height, channels, depth, 0);
    image.offset = (int64_t)which << 46;
    return image;
}

static bool says(fov_status status, const char *text)
{
    if (status != FOV_OK && strstr(fov_last_error(), text))
        return true;
    printf("  wanted '%s', got '%s'\n", text, status == FOV_OK ? "" : fov_last_error());
    return false;
}

static bool refuses_images(void *unused)
{
    (void)unused;
    const fov_image wide = unreadable((1 << 26) + 1, 64, 1, FOV_U8, 1);
    const fov_image other = unreadable(64, 64, 1, FOV_U8, 2);
    const fov_image square = unreadable(30000, 30000, 3, FOV_U8, 1);
    const fov_image flow = unreadable(wide.width, wide.height, 2, FOV_F32, 2);
    fov_image made;
    fov_detector *detector;
    const fov_detections *found;
    return cap_process() &&
           says(fov_image_create(NULL, INT32_MAX, INT32_MAX, 512, FOV_F64, &made), "2^48 bytes") &&
           says(fov_image_create(NULL, 1 << 20, 1 << 20, 1, FOV_U8, &made), "out of memory") &&
           says(fov_resize(NULL, &wide, &other, NULL), "2^26") &&
           says(fov_flow_dis(NULL, &wide, &wide, &flow, NULL), "32768") &&
           fov_detector_create(NULL, NULL, &detector) == FOV_OK &&
           says(fov_detect(detector, &square, NULL, &found), "2^27");
}

TEST(limits_of_images_hold_within_a_gigabyte)
{
    REQUIRE(holds_in_child(refuses_images, NULL));
}

static bool refuses_models(void *unused)
{
    (void)unused;
    const fov_cascade_octave octave = {.tree_count = INT32_MAX};
    const fov_cascade_arrays arrays = {sizeof arrays,      .window_width = 64,  .window_height = 64,
                                       .object_width = 32, .object_height = 32, .octave_count = 1,
                                       .octaves = &octave};
    fov_cascade *model;
    return cap_process() && says(fov_cascade_create(&arrays, &model), "not from 1 to 16384") &&
           says(fov_cascade_load("/dev/zero", &model), "not a Foveal model");
}

TEST(limits_of_models_hold_within_a_gigabyte)
{
    REQUIRE(holds_in_child(refuses_models, NULL));
}

TEST_TARGETS(limits_keep_a_kernel_s_count_of_images_from_wrapping)
{
    fov_image image = guarded_roi(t, (shape){1, 1, 1, 1}, FOV_U8);
    image.batch = (1 << 30) + 1;
    image.batch_stride = 0;
    const fov_status status = fov_check_input(t->queue, &image, "src");
    if (fov_queue_is_cpu(t->queue))
        REQUIRE_OK(status);
    else
        REQUIRE_ERROR(status, FOV_ERR_UNSUPPORTED, "src: is a batch of over 2^30");
}
