#include "c/detector/reference.h"

#include <math.h>
#include <string.h>

#define TRAIN_PARAMS(...) FOV_PARAMS(fov_train_params, __VA_ARGS__)
#define SIGN .object_width = 24, .object_height = 16

static void destroy_trainer(void *trainer)
{
    fov_trainer_destroy((fov_trainer **)&trainer);
}

static fov_trainer *trainer_of(const fov_train_params *params)
{
    fov_trainer *trainer;
    REQUIRE_OK(fov_trainer_create(params, &trainer));
    defer(destroy_trainer, trainer);
    return trainer;
}

// A dark sign with a light L on it, so that its mirror image is something else.
static fov_box draw_sign(test_case *t, const fov_image *scene, int height)
{
    const int width = height * 3 / 2, dark = random_int(t, 0, 60), light = random_int(t, 180, 255);
    const int left = random_int(t, 0, scene->width - width);
    const int top = random_int(t, 0, scene->height - height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const int u = 6 * x / width, v = 5 * y / height;
            const bool lit = (u == 1 && v >= 1 && v <= 3) || (v == 3 && u >= 1 && u <= 4);
            memset(fov_row(scene, 0, top + y) + 3 * (left + x), lit ? light : dark, 3);
        }
    }
    return (fov_box){(float)left, (float)top, (float)width, (float)height};
}

static fov_trainer *with_signs(test_case *t, const fov_train_params *params, int signs, int side)
{
    fov_trainer *trainer = trainer_of(params);
    for (int i = 0; i < signs; i++) {
        const fov_image scene = random_clutter(t, (shape){64, 48, 3, 1});
        const fov_box box = draw_sign(t, &scene, random_int(t, 16, 40));
        REQUIRE_OK(fov_trainer_add_object(trainer, &scene, &box));
        if (i % 8 == 0) {
            const fov_image empty = random_clutter(t, (shape){side, side, 3, 1});
            REQUIRE_OK(fov_trainer_add_background(trainer, &empty));
        }
    }
    return trainer;
}

static fov_cascade *run(fov_trainer *trainer)
{
    fov_cascade *model;
    REQUIRE_OK(fov_trainer_run(trainer, &model));
    return keep_model(model);
}

static fov_image file_of(const fov_cascade *model)
{
    const void *bytes;
    size_t size;
    REQUIRE_OK(fov_cascade_encode(model, &bytes, &size));
    return fov_image_wrap((void *)bytes, (int)size, 1, 1, FOV_U8, 0);
}

TEST(trainer_learns_a_new_object)
{
    fov_cascade *model =
        run(with_signs(t, TRAIN_PARAMS(SIGN, .trees = 48, .no_mirror = true), 64, 40));
    const fov_cascade_info *info = fov_cascade_describe(model);
    REQUIRE(info->window_width == 32 && info->window_height == 24 && info->trees == 48);
    fov_detector *detector = detector_of(NULL, model);
    int right = 0;
    for (int i = 0; i < 20; i++) {
        const fov_image scene = random_clutter(t, (shape){90, 70, 3, 1});
        const fov_box box = draw_sign(t, &scene, random_int(t, 16, 40));
        const fov_detections *found;
        REQUIRE_OK(fov_detect(detector, &scene, NULL, &found));
        right += found->count > 0 && overlap_of_union(found->items->box, box) > 0.6F;
    }
    REQUIRE(right >= 16);
}

// The targets differ in their instruction sets and thread counts.
TEST_TARGETS(trainer_gives_the_same_model_everywhere)
{
    if (!fov_queue_is_cpu(t->queue))
        return;
    const fov_image file = file_of(run(with_signs(t, TRAIN_PARAMS(SIGN, .trees = 3), 24, 24)));
    expect_same_everywhere(t, &file);
}

TEST(trainer_follows_its_seed)
{
    fov_image files[3];
    const uint64_t state = t->random_state;
    fov_trainer *first = with_signs(t, TRAIN_PARAMS(SIGN, .trees = 2), 8, 24);
    t->random_state = state;
    files[0] = file_of(run(first));
    files[1] = file_of(run(first));
    files[2] = file_of(run(with_signs(t, TRAIN_PARAMS(SIGN, .trees = 2, .seed = 1), 8, 24)));
    REQUIRE(memcmp(files[0].host, files[1].host, (size_t)files[0].width) == 0);
    REQUIRE(memcmp(files[0].host, files[2].host, (size_t)files[0].width) != 0);
}

typedef struct watcher {
    int reports, allowed, phases_done;
} watcher;

static bool watch(void *context, const fov_train_progress *progress)
{
    watcher *seen = context;
    REQUIRE(progress->rounds == 4 && progress->positives == 16 && progress->negatives > 0);
    REQUIRE(2 * (progress->round - 1) + (int)progress->phase == seen->phases_done);
    seen->phases_done += progress->done == progress->total;
    return ++seen->reports != seen->allowed;
}

TEST(trainer_reports_each_phase_and_can_be_cancelled)
{
    watcher seen;
    fov_trainer *trainer =
        with_signs(t, TRAIN_PARAMS(SIGN, .trees = 2, .progress = watch, .context = &seen), 8, 24);
    fov_cascade *model = NULL;
    for (int allowed = 1; allowed <= 4; allowed++) {
        seen = (watcher){.allowed = allowed};
        REQUIRE_ERROR(fov_trainer_run(trainer, &model), FOV_ERR_ARGUMENT, "cancelled");
        REQUIRE(seen.reports == allowed && !model);
    }
    seen = (watcher){0};
    run(trainer);
    REQUIRE(seen.phases_done == 8);
}

TEST(trainer_refuses_bad_arguments)
{
    fov_trainer *trainer = NULL;
#define REFUSES(text, ...)                                                                         \
    REQUIRE_ERROR(fov_trainer_create(TRAIN_PARAMS(__VA_ARGS__), &trainer), FOV_ERR_ARGUMENT, text)
    REFUSES("object_height", .object_width = 24);
    REFUSES("object_width", .object_width = INT32_MAX, .object_height = 24);
    REFUSES("object_width: 41", .window_width = 40);
    REFUSES("window_height", .window_height = 126);
    REFUSES("cells", .object_width = 200, .object_height = 200);
    REFUSES("trees", .trees = -1);
    REFUSES("order", .order = 2);

    trainer = trainer_of(TRAIN_PARAMS(SIGN, .trees = 1));
    const fov_image image = random_clutter(t, (shape){40, 30, 1, 1});
    const fov_image tiny = host_image((shape){11, 30, 3, 1}, FOV_U8);
    const fov_image batch = host_image((shape){40, 30, 3, 2}, FOV_U8);
    const fov_box boxes[] = {{NAN, 0, 9, 9}, {0, 0, 9, INFINITY}, {0, 0, 0, 9},   {9, 9, 9, -5},
                             {38, 0, 9, 9},  {0, -6, 9, 9},       {0, -20, 9, 61}};
    for (int i = 0; i < COUNT_OF(boxes); i++)
        REQUIRE_ERROR(fov_trainer_add_object(trainer, &image, &boxes[i]), FOV_ERR_ARGUMENT, "box");
    REQUIRE_ERROR(fov_trainer_add_background(trainer, &batch), FOV_ERR_SHAPE, "batch");
    fov_cascade *model;
    REQUIRE_ERROR(fov_trainer_run(trainer, &model), FOV_ERR_ARGUMENT, "no object");

    // The least and the largest boxes are allowed.
    REQUIRE_OK(fov_trainer_add_object(trainer, &image, &(fov_box){39, 28, 1, 4}));
    REQUIRE_OK(fov_trainer_add_object(trainer, &image, &(fov_box){-40, -30, 80, 60}));
    REQUIRE_OK(fov_trainer_add_background(trainer, &tiny));
    REQUIRE_ERROR(fov_trainer_run(trainer, &model), FOV_ERR_ARGUMENT, "no background");
    REQUIRE_OK(fov_trainer_add_background(trainer, &image));
    run(trainer);
}
