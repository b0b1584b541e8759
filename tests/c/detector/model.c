#include "c/detector/reference.h"

#include <math.h>
#include <string.h>

// A file of version 1, which every later release must read. It was written from the documented
// layout, with zlib's checksum.
static const uint8_t version_1[] = {
    0x46, 0x4f, 0x56, 0x45, 0x41, 0x4c, 0x53, 0x43, 0x01, 0x00, 0x00, 0x00, 0x0c, 0x00, 0x00, 0x00,
    0x10, 0x00, 0x00, 0x00, 0x00, 0x00, 0x20, 0x41, 0x00, 0x00, 0x48, 0x41, 0x00, 0x00, 0x00, 0x3f,
    0x01, 0x00, 0x00, 0x00, 0x0a, 0x03, 0x00, 0x00, 0x32, 0x49, 0x00, 0x00, 0x5a, 0x8f, 0x00, 0x00,
    0x82, 0xd5, 0x00, 0x00, 0xaa, 0x1b, 0x01, 0x00, 0xd2, 0x61, 0x01, 0x00, 0xfa, 0xa7, 0x01, 0x00,
    0x81, 0xc0, 0xff, 0x00, 0x01, 0x20, 0x40, 0x7f, 0x00, 0x00, 0xc0, 0xbf, 0x40, 0x1c, 0x4a, 0x90};

TEST(cascade_reads_and_writes_version_1)
{
    static const fov_cascade_node nodes[] = {{3, 10},    {73, 50},   {143, 90}, {213, 130},
                                             {283, 170}, {353, 210}, {423, 250}};
    static const float leaves[] = {-127 / 64.0F, -1,   -1 / 64.0F, 0,
                                   1 / 64.0F,    0.5F, 1,          127 / 64.0F};
    const fov_cascade_octave octave = {0, 1, 0, NULL, nodes, leaves, &(float){-1.5F}};
    const fov_cascade_arrays arrays = {sizeof arrays, FOV_CASCADE_CELLS, 12, 16, 10, 12.5F, 0.5F, 1,
                                       &octave};
    fov_cascade *models[] = {model_of(&arrays), NULL};
    REQUIRE_OK(fov_cascade_decode(version_1, sizeof version_1, &models[1]));
    keep_model(models[1]);
    for (int i = 0; i < 2; i++) {
        const void *bytes;
        size_t size;
        REQUIRE_OK(fov_cascade_encode(models[i], &bytes, &size));
        REQUIRE(size == sizeof version_1 && memcmp(bytes, version_1, size) == 0);
        const fov_cascade_info *info = fov_cascade_describe(models[i]);
        REQUIRE(info->window_width == 12 && info->window_height == 16 && info->trees == 1);
        REQUIRE(info->object_width == 10 && info->object_height == 12.5F &&
                info->threshold == 0.5F);
    }
}

TEST(cascade_refuses_any_cut_or_damaged_file)
{
    fov_cascade *model = NULL;
    for (size_t size = 1; size < sizeof version_1; size++)
        REQUIRE_ERROR(fov_cascade_decode(memcpy(scratch(size), version_1, size), size, &model),
                      FOV_ERR_IO, "truncated");
    uint8_t bytes[sizeof version_1 + 1] = {0};
    for (size_t bit = 0; bit < 8 * sizeof version_1; bit++) {
        const size_t at = bit / 8;
        memcpy(bytes, version_1, sizeof version_1);
        bytes[at] ^= (uint8_t)(1 << bit % 8);
        REQUIRE_ERROR(fov_cascade_decode(bytes, sizeof version_1, &model), FOV_ERR_IO,
                      at < 8        ? "magic"
                      : at < 12     ? "version"
                      : at / 4 == 8 ? "trees"
                                    : "checksum");
    }
    memcpy(bytes, version_1, sizeof version_1);
    REQUIRE_ERROR(fov_cascade_decode(bytes, sizeof bytes, &model), FOV_ERR_IO, "longer");
    REQUIRE_ERROR(fov_cascade_decode(bytes, 0, &model), FOV_ERR_IO, "magic");
    REQUIRE_ERROR(fov_cascade_load("no such model", &model), FOV_ERR_IO, "no such model: No such");
    REQUIRE_ERROR(fov_cascade_load(".", &model), FOV_ERR_IO, "directory");
    REQUIRE(!model);
}

// Sets one field of sound arrays, and puts it back.
#define REFUSES(field, value, text)                                                                \
    do {                                                                                           \
        const __typeof__(field) sound = (field);                                                   \
        (field) = (value);                                                                         \
        REQUIRE_ERROR(fov_cascade_create(&arrays, &model), FOV_ERR_ARGUMENT, text);                \
        (field) = sound;                                                                           \
    } while (0)

TEST(cascade_refuses_fields_out_of_range)
{
    fov_cascade *model = NULL;
    for (fov_cascade_kind kind = 0; kind <= FOV_CASCADE_INTEGRAL; kind++) {
        fov_cascade_arrays arrays = random_arrays(t, kind, 5);
        fov_cascade_octave *octave = (fov_cascade_octave *)arrays.octaves;
        fov_cascade_node *nodes = (fov_cascade_node *)octave->nodes;
        fov_cascade_feature *rect = (fov_cascade_feature *)octave->features + 2;
        const bool cells = kind == FOV_CASCADE_CELLS;
        const int features = cells ? 40 * arrays.window_width * arrays.window_height / 16 : 15;
        REFUSES(arrays.kind, 2, "kind");
        REFUSES(arrays.window_width, 38, "window_width");
        REFUSES(arrays.window_height, FOV_CASCADE_MAX_WINDOW + 4, "window_height");
        REFUSES(arrays.object_width, 37, "object_width");
        REFUSES(arrays.object_height, NAN, "object_height");
        REFUSES(arrays.threshold, INFINITY, "threshold");
        REFUSES(arrays.octave_count, cells ? 2 : FOV_CASCADE_MAX_OCTAVES + 1, "octaves");
        REFUSES(arrays.octaves, NULL, "octaves");
        REFUSES(octave->scale, cells ? 1 : 5, "scale");
        REFUSES(octave->tree_count, 0, "trees");
        REFUSES(octave->tree_count, FOV_CASCADE_MAX_TREES + 1, "trees");
        REFUSES(octave->leaves, NULL, "NULL");
        REFUSES(nodes[cells ? 8 : 4].feature, features, "trees[1]: node 1: feature");
        REFUSES(nodes[0].feature, -1, "feature");
        REFUSES(nodes[0].threshold, NAN, "node 0: threshold");
        REFUSES(((float *)octave->leaves)[3], NAN, "leaf 3");
        REFUSES(((float *)octave->leaves)[3], cells ? 2 : -1001, "leaf 3");
        REFUSES(((float *)octave->rejections)[4], NAN, "trees[4]: rejection");
        if (cells) {
            REFUSES(nodes[0].threshold, 256, "threshold");
            REFUSES(nodes[0].threshold, 1.5F, "threshold");
            continue;
        }
        REFUSES(octave->feature_count, FOV_CASCADE_MAX_FEATURES + 1, "features");
        REFUSES(octave->scale, -3, "rect");
        REFUSES(rect->channel, 10, "octaves[0]: features[2]: channel");
        REFUSES(rect->x, -1, "rect");
        REFUSES(rect->y, INT32_MAX, "rect");
        REFUSES(rect->width, 0, "rect");
        REFUSES(rect->width, arrays.window_width / 4 - rect->x + 1, "rect");
        REFUSES(rect->height, INT32_MAX, "rect");
        REQUIRE_ERROR(fov_cascade_encode(model_of(&arrays), &(const void *){0}, &(size_t){0}),
                      FOV_ERR_UNSUPPORTED, "OpenCV");
    }
    REQUIRE(!model);
}

// A rectangle as large as the window meets the image's corner at some level, whatever the rounding.
TEST_ROUNDS(cascade_rectangles_stay_inside_the_image, DEPTH_BIT(FOV_U8), 6)
{
    fov_cascade_arrays arrays = random_arrays(t, FOV_CASCADE_INTEGRAL, 1);
    fov_cascade_octave *octave = (fov_cascade_octave *)arrays.octaves;
    octave->scale = t->round - 1;
    for (int i = 0; i < 3; i++) {
        ((fov_cascade_feature *)octave->features)[i] =
            (fov_cascade_feature){9, 0, 0, (int)ldexp(arrays.window_width, octave->scale - 2),
                                  (int)ldexp(arrays.window_height, octave->scale - 2)};
        // Grey's last channel is 139, and only a rectangle that wraps round could sum to more.
        const fov_cascade_feature *rect = octave->features;
        ((fov_cascade_node *)octave->nodes)[i].threshold = 139.5F * rect->width * rect->height;
    }
    memcpy((float *)octave->leaves, (float[]){1, -1, -1, -1}, 4 * sizeof(float));
    const fov_image black =
        host_image((shape){random_int(t, 40, 99), random_int(t, 40, 99), 1, 1}, FOV_U8);
    const fov_detections *found;
    REQUIRE_OK(fov_detect(detector_of(t->queue, model_of(&arrays)), &black, NULL, &found));
    EXPECT(t, found->accepted == found->windows, "%d of %d", (int)found->accepted,
           (int)found->windows);
}
