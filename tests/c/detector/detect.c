#include "c/detector/reference.h"

#include <math.h>
#include <string.h>

#define DETECT_PARAMS(...) FOV_PARAMS(fov_detect_params, __VA_ARGS__)
#define ALL .has_threshold = true, .threshold = -INFINITY

static const fov_detections *detect(fov_detector *detector, const fov_image *images,
                                    const fov_detect_params *params)
{
    const fov_detections *found;
    REQUIRE_OK(fov_detect(detector, images, params, &found));
    return found;
}

static void expect_detections(test_case *t, const fov_detections *got, const fov_detections *wanted)
{
    REQUIRE(got->levels == wanted->levels && got->windows == wanted->windows);
    EXPECT(t, got->accepted == wanted->accepted && got->count == wanted->count,
           "%d accepted and %d kept, not %d and %d", (int)got->accepted, (int)got->count,
           (int)wanted->accepted, (int)wanted->count);
    for (int i = 0; i < got->count; i++) {
        const fov_detection a = got->items[i], b = wanted->items[i];
        EXPECT(t,
               a.box.x == b.box.x && a.box.y == b.box.y && a.box.width == b.box.width &&
                   a.box.height == b.box.height && a.score == b.score && a.index == b.index,
               "box %d is at (%g, %g) with %g, not (%g, %g) with %g", i, a.box.x, a.box.y, a.score,
               b.box.x, b.box.y, b.score);
    }
}

// Some rounds are wide or tall enough for several tiles.
static shape scene_shape(test_case *t)
{
    static const int channels[] = {3, 1, 4};
    shape size = {random_int(t, 37, 90), random_int(t, 37, 70), channels[t->round % 3], 1};
    if (t->round == 1)
        size.width = random_int(t, 780, 830);
    else if (t->round == 2)
        size.height = random_int(t, 520, 560);
    else
        size.batch = random_int(t, 1, 3);
    return size;
}

static fov_image random_mask(test_case *t, shape size)
{
    size.channels = 1;
    size.batch = random_int(t, 0, 1) ? size.batch : 1;
    const fov_image mask = random_clutter(t, size);
    for (int64_t i = 0; i < element_count(&mask); i++)
        set_element(&mask, i, fmax(get_element(&mask, i) - 100, 0));
    return mask;
}

TEST_ROUNDS(detector_matches_reference, DEPTH_BIT(FOV_U8), 10)
{
    static const int trees[] = {300, 70, 33, 3, 32, 131};
    const fov_cascade_arrays arrays =
        random_arrays(t, FOV_CASCADE_CELLS, trees[t->round % COUNT_OF(trees)]);
    const shape size = scene_shape(t);
    const fov_image scene = random_clutter(t, size), mask = random_mask(t, size);
    const fov_image images = roi_of(t, &scene), roi = roi_of(t, &mask);
    fov_detect_params params = {sizeof params,
                                t->round % 4 != 3,
                                t->round % 4 == 3 ? 0 : -INFINITY,
                                .roi = t->round > 5 ? &mask : NULL,
                                .order = random_int(t, 0, 1) ? FOV_ORDER_RGB : FOV_ORDER_BGR,
                                .keep_overlaps = t->round < 3 || t->round == 6};
    if (t->round >= 4 && t->round % 2 == 0)
        params.min_height = arrays.object_height * random_real(t, 0.6, 1.5);
    if (t->round == 5 || t->round == 1)
        params.max_height = arrays.object_height * 1.3;
    const fov_detections wanted = reference_detections(&arrays, &scene, &params);

    fov_detector *detector = detector_of(t->queue, model_of(&arrays));
    expect_detections(t, detect(detector, &scene, &params), &wanted);
    params.roi = params.roi ? &roi : NULL;
    expect_detections(t, detect(detector, &images, &params), &wanted);
}

TEST_ROUNDS(detector_of_rectangles_is_the_same_everywhere, DEPTH_BIT(FOV_U8), 6)
{
    const fov_cascade_arrays arrays = random_arrays(t, FOV_CASCADE_INTEGRAL, 3 + 30 * t->round);
    const shape size = scene_shape(t);
    const fov_image scene = random_clutter(t, size), mask = random_mask(t, size);
    const fov_image images = roi_of(t, &scene), roi = roi_of(t, &mask);
    const fov_detections *found =
        detect(detector_of(t->queue, model_of(&arrays)), &images,
               DETECT_PARAMS(ALL, .roi = t->round > 3 ? &roi : NULL, .keep_overlaps = t->round % 2,
                             .order = t->round % 2 ? FOV_ORDER_RGB : FOV_ORDER_BGR,
                             .min_height = t->round == 3 ? 0.3 * arrays.object_height : 0));
    EXPECT(t, found->count > 0, "found nothing to compare");
    expect_detections_everywhere(t, found);
}

TEST_TARGETS(detector_colours_are_nearly_luv)
{
    if (!fov_queue_is_cpu(t->queue))
        return;
    const fov_image pixels = random_image(t, (shape){999, 1, 3, 1}, FOV_U8);
    const fov_image colours = library_colours(&pixels, FOV_ORDER_RGB);
    for (int i = 0; i < pixels.width; i++) {
        const uint8_t *rgb = fov_row(&pixels, 0, 0) + 3 * i;
        const double x = 0.412453 * rgb[0] + 0.357580 * rgb[1] + 0.180423 * rgb[2];
        const double y = 0.212671 * rgb[0] + 0.715160 * rgb[1] + 0.072169 * rgb[2];
        const double z = 0.019334 * rgb[0] + 0.119193 * rgb[1] + 0.950227 * rgb[2];
        const double light = 2.55 * (116 * cbrt(y / 255) - 16), sum = x + 15 * y + 3 * z;
        const double luv[] = {light, 128 + 13 * light * (4 * x / sum - 0.19784),
                              128 + 13 * light * (9 * y / sum - 0.46834)};
        for (int c = 0; c < 3 && y > 3; c++)
            REQUIRE(fabs(fov_row(&colours, c, 0)[i] - fmin(fmax(luv[c], 0), 255)) < 4);
    }
}

// Every window passes, so there are far more than a GPU's lists hold at first.
TEST_TARGETS(detector_loses_no_box_in_a_crowd)
{
    for (fov_cascade_kind kind = 0; kind <= FOV_CASCADE_INTEGRAL; kind++) {
        const fov_cascade_arrays arrays = random_arrays(t, kind, 40);
        for (int i = 0; i < 40; i++)
            ((float *)arrays.octaves->rejections)[i] = -1e30F;
        for (int i = 0; i < 40 * (kind == FOV_CASCADE_CELLS ? 8 : 4); i++)
            ((float *)arrays.octaves->leaves)[i] = 0.25F;
        const fov_image scene = random_clutter(t, (shape){170, 130, 3, 2});
        fov_detector *detector = detector_of(t->queue, model_of(&arrays));
        const fov_detections *found =
            detect(detector, &scene, DETECT_PARAMS(.keep_overlaps = true));
        REQUIRE(found->windows > 4096);
        EXPECT(t, found->count == 2 * found->windows, "kept %d", (int)found->count);
        for (int64_t i = 0; i < found->count; i++)
            REQUIRE(found->items[i].score == 10 && found->items[i].index == i / found->windows);

        found = detect(detector, &scene, NULL);
        EXPECT(t, found->accepted == 2 * found->windows, "accepted %d", (int)found->accepted);
        expect_detections_everywhere(t, found);
    }
}

// More images than a GPU takes at once, and then other sizes from the same detector.
TEST_TARGETS(detector_takes_any_batch_and_size_in_turn)
{
    const fov_cascade_arrays arrays = random_arrays(t, FOV_CASCADE_CELLS, 6);
    fov_detector *detector = detector_of(t->queue, model_of(&arrays));
    const int width = (int)arrays.object_width, height = (int)arrays.object_height;
    const shape sizes[] = {{width, height, 1, 1}, {width, height, 1, 259}, {width - 1, 90, 3, 2},
                           {1, 1, 4, 1},          {50, height - 1, 3, 1},  {41, 43, 3, 1}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const fov_image scene = random_clutter(t, sizes[i]);
        const fov_detections wanted = reference_detections(&arrays, &scene, DETECT_PARAMS(ALL));
        REQUIRE((wanted.windows == 0) == (i >= 2 && i <= 4));
        expect_detections(t, detect(detector, &scene, DETECT_PARAMS(ALL)), &wanted);
    }
}

TEST_TARGETS(detector_of_people_is_the_same_everywhere)
{
    const fov_image scene = random_clutter(t, (shape){211, 183, 3, 1});
    const fov_detections *found = detect(detector_of(t->queue, NULL), &scene, DETECT_PARAMS(ALL));
    REQUIRE(found->levels == 7);
    expect_detections_everywhere(t, found);
}

TEST(detector_reports_whole_windows_about_the_same_middle)
{
    for (fov_cascade_kind kind = 0; kind <= FOV_CASCADE_INTEGRAL; kind++) {
        const fov_cascade_arrays arrays = random_arrays(t, kind, 2);
        const fov_image scene = random_clutter(t, (shape){80, 80, 3, 1});
        fov_detector *detector = detector_of(NULL, model_of(&arrays));
        REQUIRE(detect(detector, &scene, NULL)->count > 0);
        const fov_box box = detect(detector, &scene, NULL)->items->box;
        const fov_box all =
            detect(detector, &scene, DETECT_PARAMS(.whole_windows = true))->items->box;
        REQUIRE(fabsf(box.x + box.width / 2 - all.x - all.width / 2) < 1e-3F);
        REQUIRE(fabsf(box.y + box.height / 2 - all.y - all.height / 2) < 1e-3F);
        REQUIRE(fabsf(all.width / box.width - arrays.window_width / arrays.object_width) < 1e-3F);
        REQUIRE(fabsf(all.height / box.height - arrays.window_height / arrays.object_height) <
                1e-3F);
    }
}

TEST(detector_refuses_bad_arguments)
{
    fov_detector *detector = detector_of(NULL, NULL);
    const fov_image good = host_image((shape){64, 128, 3, 2}, FOV_U8);
    const fov_image floats = host_image((shape){64, 128, 1, 1}, FOV_F32);
    const fov_image pairs = host_image((shape){64, 128, 2, 1}, FOV_U8);
    const fov_image small = host_image((shape){63, 128, 1, 1}, FOV_U8);
    const fov_image three = host_image((shape){64, 128, 1, 3}, FOV_U8);
    fov_image wide = host_image((shape){FOV_DETECT_MAX_SIDE + 1, 1, 1, 1}, FOV_U8), large = wide;
    large.width = large.height = 8000;
    large.row_stride = 0;
    const fov_detections *found = NULL;
#define REFUSES(images, status, text, ...)                                                         \
    REQUIRE_ERROR(fov_detect(detector, images, DETECT_PARAMS(__VA_ARGS__), &found), status, text)
    REFUSES(NULL, FOV_ERR_ARGUMENT, "images", .order = 0);
    REFUSES(&floats, FOV_ERR_DEPTH, "images: is f32", .order = 0);
    REFUSES(&pairs, FOV_ERR_SHAPE, "images: has 2 channels", .order = 0);
    REFUSES(&wide, FOV_ERR_UNSUPPORTED, "images: 32769x1", .order = 0);
    REFUSES(&large, FOV_ERR_UNSUPPORTED, "min_height has enlarged", .min_height = 50);
    REFUSES(&good, FOV_ERR_ARGUMENT, "order", .order = 2);
    REFUSES(&good, FOV_ERR_ARGUMENT, "threshold: is NaN", .has_threshold = true, .threshold = NAN);
    REFUSES(&good, FOV_ERR_ARGUMENT, "has_threshold", .threshold = 3);
    REFUSES(&good, FOV_ERR_ARGUMENT, "min_height", .min_height = 12);
    REFUSES(&good, FOV_ERR_ARGUMENT, "min_height", .min_height = -100);
    REFUSES(&good, FOV_ERR_ARGUMENT, "min_height", .min_height = NAN);
    REFUSES(&good, FOV_ERR_ARGUMENT, "max_height", .min_height = 100, .max_height = 90);
    REFUSES(&good, FOV_ERR_ARGUMENT, "max_height", .max_height = NAN);
    REFUSES(&good, FOV_ERR_DEPTH, "roi", .roi = &floats);
    REFUSES(&good, FOV_ERR_SHAPE, "roi: is 63x128", .roi = &small);
    REFUSES(&good, FOV_ERR_SHAPE, "roi: has 3 channels", .roi = &good);
    REFUSES(&good, FOV_ERR_SHAPE, "roi: is a batch of 3", .roi = &three);
    REQUIRE(!found);
    REQUIRE_ERROR(fov_detect(NULL, &good, NULL, &found), FOV_ERR_ARGUMENT, "detector");
    REQUIRE_ERROR(fov_detect(detector, &good, NULL, NULL), FOV_ERR_ARGUMENT, "found");
    REQUIRE(detect(detector, &good, DETECT_PARAMS(.min_height = 1e30))->levels == 0);
    REQUIRE(detect(detector, &good, NULL)->levels == 3);
}
