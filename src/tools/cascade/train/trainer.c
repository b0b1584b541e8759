#include "tools/cascade/train/trainer.h"

#include "tools/cascade/search.h"
#include "tools/checks.h"

#include <foveal/resize.h>

#include <stdlib.h>

enum {
    PERSON_WIDTH = 41,
    PERSON_HEIGHT = 100,
    MARGIN_PERCENT = 11,
    DEFAULT_TREES = 2048,
    ROUNDS = 4,
    MIN_ROUND_TREES = 8,
    MAX_BACKGROUND_PIXELS = 1 << 20,
    MAX_BACKGROUND_SIDE = 8192,
};

// A model that only mines may reject sooner.
#define MINING_SLOPE 0.005F
#define FINAL_SLOPE 0.015F

static fov_status settle_side(const char *side, int object, int longer, int *window)
{
    if (object < FOV_TRAIN_MIN_OBJECT || object > FOV_TRAIN_MAX_OBJECT)
        return FAIL(FOV_ERR_ARGUMENT, "object_%s: %d is not from %d to %d", side, object,
                    FOV_TRAIN_MIN_OBJECT, FOV_TRAIN_MAX_OBJECT);
    if (*window == 0)
        *window = ROUND_UP(object + 2 * MARGIN_PERCENT * longer / 100, 8);
    return FOV_OK;
}

static fov_status settle(fov_train_params *params, fov_cascade_info *shape)
{
    if (params->object_width == 0 && params->object_height == 0) {
        params->object_width = PERSON_WIDTH;
        params->object_height = PERSON_HEIGHT;
    }
    const int longer =
        MIN_OF(MAX_OF(params->object_width, params->object_height), FOV_TRAIN_MAX_OBJECT);
    TRY(settle_side("width", params->object_width, longer, &params->window_width));
    TRY(settle_side("height", params->object_height, longer, &params->window_height));
    *shape = (fov_cascade_info){FOV_CASCADE_CELLS, params->window_width, params->window_height,
                                (float)params->object_width, (float)params->object_height};
    TRY(fov_cascade_check_window(shape));
    if (window_columns(shape) * window_rows(shape) > FOV_TRAIN_MAX_CELLS)
        return FAIL(FOV_ERR_ARGUMENT, "window: %dx%d has over %d cells of %dx%d pixels",
                    shape->window_width, shape->window_height, FOV_TRAIN_MAX_CELLS, CELL, CELL);
    if (params->trees < 0 || params->trees > FOV_CASCADE_MAX_TREES)
        return FAIL(FOV_ERR_ARGUMENT, "trees: %d is not from 1 to %d", params->trees,
                    FOV_CASCADE_MAX_TREES);
    if (params->trees == 0)
        params->trees = DEFAULT_TREES;
    return fov_check_order(params->order);
}

fov_status fov_trainer_create(const fov_train_params *params, fov_trainer **trainer)
{
    if (!trainer)
        return FAIL(FOV_ERR_ARGUMENT, "trainer: is NULL");
    fov_trainer settled = {0}, *made;
    TRY(fov_read_params(params, &settled.params, sizeof settled.params));
    TRY(settle(&settled.params, &settled.shape));
    settled.features = PLANES * window_columns(&settled.shape) * window_rows(&settled.shape);
    TRY(ALLOCATE(made, 1));
    *made = settled;
    *trainer = made;
    return FOV_OK;
}

void fov_trainer_destroy(fov_trainer **trainer)
{
    if (!trainer || !*trainer)
        return;
    fov_trainer *gone = *trainer;
    *trainer = NULL;
    fov_samples_free(&gone->positives);
    for (int i = 0; i < gone->background_count; i++)
        fov_image_release(&gone->backgrounds[i]);
    free(gone->backgrounds);
    free(gone);
}

static fov_status check_image(const fov_trainer *trainer, const fov_image *image)
{
    if (!trainer)
        return FAIL(FOV_ERR_ARGUMENT, "trainer: is NULL");
    TRY(fov_check_input(NULL, image, "image"));
    TRY(fov_check_picture(image, "image"));
    return fov_check_shape(image, "image", image->width, image->height, image->channels, 1);
}

static fov_status check_box(const fov_image *image, const fov_box *box)
{
    if (!box)
        return FAIL(FOV_ERR_ARGUMENT, "box: is NULL");
    const double x = box->x + box->width / 2.0, y = box->y + box->height / 2.0;
    const char *fault = NULL;
    if (!isfinite(x) || !isfinite(y))
        fault = "is not finite";
    else if (box->width < 1 || box->height < 4)
        fault = "is under 1 pixel wide or 4 tall";
    else if (x < 0 || y < 0 || x > image->width || y > image->height)
        fault = "has its middle outside the image";
    else if (box->width > 2.0 * image->width || box->height > 2.0 * image->height)
        fault = "is over twice the image's size";
    return fault ? FAIL(FOV_ERR_ARGUMENT, "box: %gx%g at (%g, %g) in %dx%d %s", box->width,
                        box->height, box->x, box->y, image->width, image->height, fault)
                 : FOV_OK;
}

fov_status fov_trainer_add_object(fov_trainer *trainer, const fov_image *image, const fov_box *box)
{
    TRY(check_image(trainer, image));
    TRY(check_box(image, box));
    const int earlier = trainer->positives.count;
    if (earlier / (trainer->params.no_mirror ? 1 : 2) >= FOV_TRAIN_MAX_OBJECTS)
        return FAIL(FOV_ERR_UNSUPPORTED, "box: is one more than %d", FOV_TRAIN_MAX_OBJECTS);
    const fov_status status = fov_samples_of_object(trainer, image, *box);
    if (status != FOV_OK)
        fov_samples_cut(&trainer->positives, earlier);
    return status;
}

fov_status fov_trainer_add_background(fov_trainer *trainer, const fov_image *image)
{
    TRY(check_image(trainer, image));
    int width = image->width, height = image->height;
    while ((int64_t)width * height > MAX_BACKGROUND_PIXELS ||
           MAX_OF(width, height) > MAX_BACKGROUND_SIDE) {
        width = halved(width, 1);
        height = halved(height, 1);
    }
    if (2 * width < trainer->params.object_width || 2 * height < trainer->params.object_height)
        return FOV_OK;

    fov_image *grown =
        realloc(trainer->backgrounds, ((size_t)trainer->background_count + 1) * sizeof *grown);
    if (!grown)
        return FAIL(FOV_ERR_MEMORY, "out of memory for a background");
    trainer->backgrounds = grown;
    fov_image *copy = &grown[trainer->background_count];
    TRY(fov_image_create(NULL, width, height, image->channels, FOV_U8, copy));
    const fov_status status = fov_resize(
        NULL, image, copy, FOV_PARAMS(fov_resize_params, .interpolation = FOV_INTER_AREA));
    if (status == FOV_OK)
        trainer->background_count++;
    else
        fov_image_release(copy);
    return status;
}

// Each round starts afresh, with four times the trees of the one before.
static fov_status run_round(fov_trainer *trainer, int round, sample_list *negatives,
                            fov_cascade **model)
{
    const int most = trainer->params.trees;
    const int trees = MAX_OF(most >> 2 * (ROUNDS - round), MIN_OF(most, MIN_ROUND_TREES));
    trainer->progress = (fov_train_progress){round,
                                             ROUNDS,
                                             FOV_TRAIN_MINING,
                                             .positives = trainer->positives.count,
                                             .negatives = negatives->count,
                                             .loss = 1};
    TRY(fov_samples_mine(trainer, *model, negatives));
    if (negatives->count == 0)
        return FAIL(FOV_ERR_ARGUMENT, "trainer: has no background of over half the object's size");
    fov_cascade_release(model);
    trainer->progress.phase = FOV_TRAIN_BOOSTING;
    return fov_boost(trainer, negatives, trees, round < ROUNDS ? MINING_SLOPE : FINAL_SLOPE, model);
}

fov_status fov_trainer_run(fov_trainer *trainer, fov_cascade **model)
{
    if (!trainer || !model)
        return FAIL(FOV_ERR_ARGUMENT, "%s: is NULL", trainer ? "model" : "trainer");
    if (trainer->positives.count == 0)
        return FAIL(FOV_ERR_ARGUMENT, "trainer: has no object");
    trainer->random_state = trainer->params.seed;
    sample_list negatives = {0};
    fov_cascade *latest = NULL;
    fov_status status = FOV_OK;
    for (int round = 1; round <= ROUNDS && status == FOV_OK; round++)
        status = run_round(trainer, round, &negatives, &latest);
    fov_samples_free(&negatives);
    if (status == FOV_OK)
        *model = latest;
    else
        fov_cascade_release(&latest);
    return status;
}
