// Enlarges raw RGB video four times, from standard input to standard output.
//
//     cc enlarge.c $(pkg-config --cflags --libs foveal) -o enlarge
//     ffmpeg -i small.mp4 -f rawvideo -pix_fmt rgb24 - | ./enlarge 160 120 |
//         ffplay -f rawvideo -pixel_format rgb24 -video_size 640x480 -
#include <foveal/foveal.h>

#include <stdio.h>
#include <stdlib.h>

static void fail(const char *cause)
{
    fprintf(stderr, "enlarge: %s\n", cause);
    exit(EXIT_FAILURE);
}

static void check(fov_status status)
{
    if (status != FOV_OK)
        fail(fov_last_error());
}

static size_t bytes_of(const fov_image *frame)
{
    return 3 * (size_t)frame->width * (size_t)frame->height;
}

static void write_ready(fov_superres *resolver, const fov_image *large)
{
    while (fov_superres_ready(resolver)) {
        check(fov_superres_pull(resolver, large));
        if (fwrite(fov_image_pixels(large), bytes_of(large), 1, stdout) != 1 || fflush(stdout))
            fail("cannot write");
    }
}

int main(int argc, char **argv)
{
    if (argc < 3)
        fail("usage: enlarge WIDTH HEIGHT [DEVICE] <small.rgb >large.rgb");
    const int width = (int)strtol(argv[1], NULL, 10), height = (int)strtol(argv[2], NULL, 10);

    fov_device *device;
    fov_queue *queue;
    fov_superres *resolver;
    int large_width, large_height;
    check(fov_device_get(argc > 3 ? argv[3] : "auto", &device));
    check(fov_queue_create(device, NULL, &queue));
    check(fov_superres_create(
        queue, FOV_PARAMS(fov_superres_params, .scale = 4, .order = FOV_ORDER_RGB), &resolver));
    check(fov_superres_result_size(resolver, width, height, &large_width, &large_height));

    // Frames stay in host memory. The resolver moves them to the device and back.
    fov_image small, large;
    check(fov_image_create(NULL, width, height, 3, FOV_U8, &small));
    check(fov_image_create(NULL, large_width, large_height, 3, FOV_U8, &large));
    size_t got;
    while ((got = fread(fov_image_pixels(&small), 1, bytes_of(&small), stdin)) ==
           bytes_of(&small)) {
        check(fov_superres_push(resolver, &small));
        write_ready(resolver, &large);
    }
    check(fov_superres_end(resolver));
    write_ready(resolver, &large);
    if (got > 0 || ferror(stdin))
        fail("the input breaks off; is its size WIDTH by HEIGHT?");

    fov_image_release(&small);
    fov_image_release(&large);
    fov_superres_destroy(&resolver);
    fov_queue_destroy(&queue);
    return EXIT_SUCCESS;
}
