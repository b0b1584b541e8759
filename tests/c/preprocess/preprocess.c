#include "harness/fake_device.h"
#include "harness/process.h"

#include <math.h>

#define WITH(...) FOV_PARAMS(fov_preprocess_params, __VA_ARGS__)
#define IMAGE_DEPTHS                                                                               \
    (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_U16) | DEPTH_BIT(FOV_S16) | DEPTH_BIT(FOV_F32))

enum {
    MOST_VIEWS = 14
};

// Resizes the whole crop, to the size and place that the mapping gives, and then takes each element
// from there. The tests below pin the mappings.
static void add_reference(const fov_image *image, int index, const fov_preprocess_params *params,
                          int planes, const fov_image *expected)
{
    fov_image src = *image;
    const fov_crop crop = params->crops ? params->crops[index] : (fov_crop){0};
    if (crop.width)
        REQUIRE_OK(fov_image_crop(&src, crop.x, crop.y, crop.width, crop.height, &src));
    const fov_fit_mapping map = params->mappings[index];
    const shape size = {(int)rint(src.width * map.scale_x), (int)rint(src.height * map.scale_y),
                        src.channels, 1};
    const int left = (int)rint(map.offset_x + crop.x * map.scale_x);
    const int top = (int)rint(map.offset_y + crop.y * map.scale_y);
    const fov_image resized = host_image(size, src.depth);
    REQUIRE_OK(fov_resize(NULL, &src, &resized,
                          FOV_PARAMS(fov_resize_params, .interpolation = params->interpolation)));

    int64_t at = (int64_t)index * planes * expected->height * expected->width;
    for (int plane = 0; plane < planes; plane++) {
        const int c = params->swap_rb && planes >= 3 && plane < 3 ? 2 - plane : plane;
        for (int y = -top; y < expected->height - top; y++) {
            for (int x = -left; x < expected->width - left; x++) {
                const bool inside = x >= 0 && x < size.width && y >= 0 && y < size.height;
                const int64_t from =
                    ((int64_t)y * size.width + x) * src.channels + c % src.channels;
                const float pixel =
                    (float)(inside ? get_element(&resized, from) : params->padding[c]);
                set_element(expected, at++,
                            (pixel * (float)params->scale - (float)params->mean[plane]) /
                                (float)params->std[plane]);
            }
        }
    }
}

static fov_preprocess_params random_params(test_case *t)
{
    fov_preprocess_params params = {sizeof params, (fov_fit)random_int(t, 0, 2),
                                    (fov_interpolation)(t->round % 6)};
    params.shorter_side =
        params.fit == FOV_FIT_CENTER_CROP && random_int(t, 0, 1) ? random_int(t, 1, 60) : 0;
    params.swap_rb = random_int(t, 0, 1);
    params.scale = random_real(t, 0.001, 2);
    for (int c = 0; c < 4; c++) {
        params.padding[c] = random_int(t, 0, 255);
        params.mean[c] = random_real(t, -100, 100);
        params.std[c] = random_real(t, 5, 70);
    }
    params.mappings = scratch(MOST_VIEWS * 2 * sizeof *params.mappings);
    return params;
}

static fov_crop random_crop(test_case *t, const fov_image *image)
{
    const int x = random_int(t, 0, image->width - 1), y = random_int(t, 0, image->height - 1);
    const fov_crop crop = {x, y, random_int(t, 1, image->width - x),
                           random_int(t, 1, image->height - y)};
    return random_int(t, 0, 3) ? crop : (fov_crop){0};
}

TEST_ROUNDS(preprocess_is_resize_and_then_arithmetic, IMAGE_DEPTHS, 36)
{
    const bool few = wants_few_kernels(t);
    if (few && t->depth != FOV_U8)
        return;
    fov_preprocess_params params = random_params(t);
    if (few || (t->round >= 24 && !fov_queue_is_cpu(t->queue)))  // Each would be another kernel.
        params.interpolation = FOV_INTER_LINEAR;
    const int planes = few || t->round < 24 ? 3 : 1 + t->round % 4;
    const fov_depth depth = !few && t->round % 12 == 4 ? FOV_F16 : FOV_F32;
    const int count = random_int(t, 0, 2) ? random_int(t, 1, MOST_VIEWS) : 1;
    const int width = random_int(t, 1, t->round % 5 ? 40 : 150), height = random_int(t, 1, 40);

    fov_image pixels[2 * MOST_VIEWS], views[MOST_VIEWS];
    fov_crop crops[2 * MOST_VIEWS];
    int images = 0;
    for (int i = 0; i < count; i++) {
        const int factor = random_int(t, -3, 3), channels[] = {1, 3, 3, 4};
        const shape size = {factor > 0 ? width * factor : random_int(t, 4, 90),
                            factor > 0 ? height * factor : random_int(t, 4, 60),
                            planes == 3 ? channels[random_int(t, 0, 3)] : planes,
                            random_int(t, 1, 2)};
        const fov_image batch = random_image(t, size, t->depth);
        views[i] = roi_of(t, &batch);
        for (int k = 0; k < size.batch; k++, images++) {
            REQUIRE_OK(fov_image_select(&batch, k, &pixels[images]));
            crops[images] = random_crop(t, &batch);
        }
    }
    params.crops = random_int(t, 0, 2) ? NULL : crops;

    const shape size = {width, height, 1, images * planes};
    const fov_image dst = guarded_roi(t, size, depth), expected = host_image(size, depth);
    REQUIRE_OK(fov_preprocess(t->queue, views, count, &dst, &params));
    for (int i = 0; i < images; i++)
        add_reference(&pixels[i], i, &params, planes, &expected);
    expect_pixels(t, &dst, &expected, EXACT);
}

static void release_image(void *image)
{
    fov_image_release(image);
}

static fov_image *new_image(fov_device *device, shape size, fov_depth depth)
{
    fov_image *image = scratch(sizeof *image);
    REQUIRE_OK(fov_image_create_batch(device, size.width, size.height, size.channels, depth,
                                      size.batch, image));
    defer(release_image, image);
    return image;
}

// More than one launch of OpenCL can name.
TEST_TARGETS(preprocess_takes_images_from_many_buffers)
{
    enum {
        COUNT = 70
    };
    fov_image *views = scratch(COUNT * sizeof *views);
    const shape size = {5, 4, 1, 3 * COUNT};
    const fov_image dst = guarded_roi(t, size, FOV_F32), expected = host_image(size, FOV_F32);
    for (int i = 0; i < COUNT; i++) {
        const fov_image flat = host_image((shape){1 + i % 9, 1 + i % 4, 3, 1}, FOV_U8);
        for (int64_t k = 0; k < element_count(&flat); k++)
            set_element(&flat, k, (double)(3 * i + k % 3));
        views[i] = *new_image(t->device, shape_of(&flat), FOV_U8);
        REQUIRE_OK(fov_copy(t->queue, &flat, &views[i]));
    }
    for (int64_t k = 0; k < element_count(&expected); k++)
        set_element(&expected, k, floor((double)k / (5 * 4)));
    REQUIRE_OK(
        fov_preprocess(t->queue, views, COUNT, &dst, WITH(.interpolation = FOV_INTER_NEAREST)));
    expect_pixels(t, &dst, &expected, EXACT);
}

// The sizes and places are worked out by the rules of torchvision and of YOLO's letterbox.
TEST(preprocess_places_images_as_other_libraries_do)
{
    static const struct {
        fov_fit fit;
        int shorter_side, width, height, side;
        int resized_width, resized_height, left, top;
    } cases[] = {
        {FOV_FIT_STRETCH, 0, 500, 375, 224, 224, 224, 0, 0},
        {FOV_FIT_CENTER_CROP, 256, 500, 375, 224, 341, 256, -58, -16},
        {FOV_FIT_CENTER_CROP, 256, 333, 500, 224, 256, 384, -16, -80},
        {FOV_FIT_CENTER_CROP, 0, 640, 427, 224, 335, 224, -56, 0},
        {FOV_FIT_CENTER_CROP, 101, 300, 200, 224, 151, 101, 36, 61},
        {FOV_FIT_LETTERBOX, 0, 1920, 1080, 640, 640, 360, 0, 140},
        {FOV_FIT_LETTERBOX, 0, 333, 500, 416, 277, 416, 69, 0},
        {FOV_FIT_LETTERBOX, 0, 1000, 1, 32, 32, 1, 0, 15},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const fov_image src = host_image((shape){cases[i].width, cases[i].height, 1, 1}, FOV_U8);
        const fov_image dst = host_image((shape){cases[i].side, cases[i].side, 1, 1}, FOV_F32);
        fov_fit_mapping map;
        REQUIRE_OK(fov_preprocess(
            NULL, &src, 1, &dst,
            WITH(.fit = cases[i].fit, .shorter_side = cases[i].shorter_side, .mappings = &map)));
        EXPECT(t,
               map.scale_x == (double)cases[i].resized_width / cases[i].width &&
                   map.scale_y == (double)cases[i].resized_height / cases[i].height &&
                   map.offset_x == cases[i].left && map.offset_y == cases[i].top,
               "case %d has scales %g, %g and offsets %g, %g", i, map.scale_x, map.scale_y,
               map.offset_x, map.offset_y);
    }
}

TEST(preprocess_is_one_launch_and_compiles_nothing_for_new_sizes)
{
    set_variable("FOVEAL_CACHE_DIR", "");
    const fake_gpu *gpu = open_fake_gpu();
    fov_queue *queue = extra_queue(gpu->device);
    const fov_image *whole = new_image(gpu->device, (shape){64, 48, 3, 1}, FOV_U8);
    const fov_image *other = new_image(gpu->device, (shape){16, 16, 4, 2}, FOV_U8);
    const fov_image *dst = new_image(gpu->device, (shape){16, 16, 1, 9}, FOV_F16);
    for (int side = 1; side <= 48; side++) {
        fov_image views[] = {*other, *whole};
        REQUIRE_OK(fov_image_crop(whole, 0, 0, side, side, &views[1]));
        REQUIRE_OK(fov_preprocess(queue, views, 2, dst, WITH(.interpolation = FOV_INTER_AREA)));
    }
    REQUIRE(gpu->launches == 48 && gpu->compiles == 1 && gpu->finishes == 0 && gpu->frees == 0);
}

TEST_TARGETS(preprocess_refuses_bad_arguments_and_leaves_dst)
{
    const fov_image pixels = random_image(t, (shape){6, 5, 1, 6}, FOV_F32),
                    dst = roi_of(t, &pixels);
    const fov_image good = random_roi(t, (shape){9, 7, 3, 1}, FOV_U8);
    const fov_image pairs = random_roi(t, (shape){9, 7, 2, 1}, FOV_U8);
    const fov_image words = random_roi(t, shape_of(&good), FOV_U16);
    const fov_image bytes = random_roi(t, shape_of(&dst), FOV_U8);
    fov_image plane, endless = good, four = good;
    REQUIRE_OK(fov_image_select(&dst, 1, &plane));
    endless.row_stride = four.batch_stride = 0;
    endless.height = 1 << 26;
    endless.width = 1;
    four.batch = 3;

#define REFUSED(first, second, params, status, text)                                               \
    REQUIRE_ERROR(fov_preprocess(t->queue, (fov_image[]){first, second}, 2, &dst, params), status, \
                  text)
    REFUSED(good, pairs, NULL, FOV_ERR_SHAPE, "images[1]: has 2 channels");
    REFUSED(good, words, NULL, FOV_ERR_DEPTH, "images[1]: is u16");
    REFUSED(good, four, NULL, FOV_ERR_SHAPE, "for each of 4 images");
    REFUSED(plane, plane, NULL, FOV_ERR_ARGUMENT, "images[0]: overlaps dst");
    REFUSED(good, endless, WITH(.fit = FOV_FIT_CENTER_CROP), FOV_ERR_UNSUPPORTED,
            "images[1]: would");
    REFUSED(good, good, WITH(.crops = (fov_crop[]){{0}, {5, 0, 5, 7}}), FOV_ERR_ARGUMENT,
            "crops[1]: 5x7 at (5, 0)");
    REFUSED(good, good, WITH(.fit = 3), FOV_ERR_ARGUMENT, "3 is not a fit");
    REFUSED(good, good, WITH(.interpolation = 6), FOV_ERR_ARGUMENT, "6 is not an interpolation");
    REFUSED(good, good, WITH(.shorter_side = 8), FOV_ERR_ARGUMENT, "shorter_side: is only");
    REFUSED(good, good, WITH(.mean = {0, NAN}), FOV_ERR_ARGUMENT, "mean: has nan");
    REQUIRE_ERROR(fov_preprocess(t->queue, NULL, 1, &dst, NULL), FOV_ERR_ARGUMENT,
                  "images: is NULL");
    REQUIRE_ERROR(fov_preprocess(t->queue, &good, 0, &dst, NULL), FOV_ERR_ARGUMENT, "count: ");
    REQUIRE_ERROR(fov_preprocess(t->queue, &good, 1, &bytes, NULL), FOV_ERR_DEPTH, "dst: is u8");
    expect_pixels(t, &dst, &pixels, EXACT);
}
