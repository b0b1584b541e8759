// Finds the depths that a call takes, for the program that test_operations.py writes.
#ifndef FOV_TESTS_PROBE_H
#define FOV_TESTS_PROBE_H

#include <foveal/foveal.h>
#include <stdio.h>
#include <stdlib.h>

static fov_depth in, out;
static bool has_output;
static double ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};

// The program is short, so it frees nothing.
static const fov_image *image(int width, int height, int channels, fov_depth depth)
{
    fov_image *view = malloc(sizeof *view);
    void *pixels = calloc((size_t)width * height * channels, fov_depth_size(depth));
    *view = fov_image_wrap(pixels, width, height, channels, depth, 0);
    return view;
}

static const fov_image *output(int width, int height, int channels)
{
    has_output = true;
    return image(width, height, channels, out);
}

#define IN(width, height, channels) image(width, height, channels, in)
#define OUT(width, height, channels) output(width, height, channels)

static fov_status reduce(fov_reduction kind)
{
    int width = 0, channels = 0;
    fov_reduction_shape(kind, 1, &width, &channels);
    const fov_image *b = kind >= FOV_REDUCE_DOT ? IN(8, 8, 1) : NULL;
    return fov_reduce(NULL, kind, IN(8, 8, 1), b, OUT(width, 1, channels), NULL);
}

static fov_detector *new_detector(void)
{
    fov_detector *detector = NULL;
    fov_detector_create(NULL, NULL, &detector);
    return detector;
}

static fov_superres *new_resolver(void)
{
    fov_superres *resolver = NULL;
    fov_superres_create(NULL, NULL, &resolver);
    return resolver;
}

static void report(const char *call, fov_status status)
{
    if (status == FOV_OK && (has_output || in == out))
        printf("%s>%s ", fov_depth_name(in), fov_depth_name(out));
    if (status != FOV_OK && status != FOV_ERR_DEPTH) {
        fprintf(stderr, "%s: %s\n", call, fov_last_error());
        exit(1);
    }
}

// Prints a line of the pairs that are taken, as "u8>f32". Other pairs must give FOV_ERR_DEPTH.
#define PROBE(...)                                                                                 \
    has_output = false;                                                                            \
    for (in = FOV_U8; in <= FOV_F16; in++)                                                         \
        for (out = FOV_U8; out <= FOV_F16; out++)                                                  \
            report(#__VA_ARGS__, __VA_ARGS__);                                                     \
    puts("")

#endif
