// The tools, on small pictures.
#include "workloads/workbench.h"

#include <math.h>

enum {
    MAX_SIDE = 64,
    FRAMES = 4,
    QUERIES = 20,
    DESCRIPTOR_LENGTH = 32,
};

static int side(int wanted)
{
    return wanted < MAX_SIDE ? wanted : MAX_SIDE;
}

static const fov_image *picture(workbench *bench, int channels, fov_depth depth)
{
    return sized_image(bench, side(bench->width), side(bench->height), channels, depth);
}

static void flow(workbench *bench, int variant)
{
    const fov_image *from = picture(bench, 1, FOV_U8), *to = picture(bench, 1, FOV_U8);
    const fov_image *field = picture(bench, 2, FOV_F32);
    CALL(variant == 0 ? fov_flow_dis(bench->queue, from, to, field, NULL)
                      : fov_flow_farneback(bench->queue, from, to, field,
                                           FOV_PARAMS(fov_flow_farneback_params, .iterations = 1,
                                                      .pyr_scale = 0.9, .levels = 1,
                                                      .gaussian = variant == 2)));
}

// A resolver that fails part of the way through a clip can only be destroyed.
static void superres(workbench *bench, int variant)
{
    const fov_superres_opencv_params *opencv = FOV_PARAMS(
        fov_superres_opencv_params, .iterations = 1, .kernel_size = 3, .temporal_area_radius = 1,
        .optical_flow = FOV_PARAMS(fov_flow_farneback_params, .iterations = 1));
    const fov_superres_params *params =
        variant ? FOV_PARAMS(fov_superres_params, .scale = 2, .preset = FOV_SUPERRES_OPENCV,
                             .opencv = opencv)
                : FOV_PARAMS(fov_superres_params, .scale = 2, .preset = FOV_SUPERRES_FAST);
    const int width = side(bench->width) / 2, height = side(bench->height) / 2;
    fov_superres *resolver = NULL;
    int result_width = 1, result_height = 1;
    CALL(fov_superres_create(bench->queue, params, &resolver));
    UNCOUNTED(fov_superres_result_size(resolver, width, height, &result_width, &result_height))
    {
    }
    const fov_image *result = sized_image(bench, result_width, result_height, 3, FOV_U8);

    bool (*const should_repeat)(fov_status) = bench->should_repeat;
    bench->should_repeat = NULL;
    for (int i = 0; i <= FRAMES; i++) {
        const fov_image scene = host_noise(bench, width + FRAMES, height, 3, FOV_U8);
        fov_image frame;
        UNCOUNTED(fov_image_crop(&scene, i, 0, width, height, &frame))
        {
        }
        CALL(i < FRAMES ? fov_superres_push(resolver, &frame) : fov_superres_end(resolver));
        while (bench->status == FOV_OK && fov_superres_ready(resolver)) {
            CALL(fov_superres_pull(resolver, result));
            hash_image(bench, result);
        }
    }
    bench->should_repeat = should_repeat;
    fov_superres_destroy(&resolver);
}

// One tree that passes every window.
static fov_status create_model(fov_cascade_kind kind, fov_cascade **model)
{
    static const fov_cascade_feature rect = {0, 0, 0, 2, 2};
    static const fov_cascade_node nodes[7] = {{0, 100}, {0, 50}, {0, 150}};
    static const float leaves[] = {0.25F, 0.5F, 0.75F, 1, 1.25F, 1.5F, 0, 0.125F}, rejection = -1;
    const fov_cascade_octave octave = {
        0, 1, kind == FOV_CASCADE_INTEGRAL, &rect, nodes, leaves, &rejection};
    return fov_cascade_create(
        FOV_PARAMS(fov_cascade_arrays, .kind = kind, .window_width = 24, .window_height = 24,
                   .object_width = 20, .object_height = 20, .octave_count = 1, .octaves = &octave),
        model);
}

// With each kind of model, and with the built-in one. The second size needs new working memory.
static void detect(workbench *bench, int variant)
{
    const fov_image *roi = picture(bench, 1, FOV_U8);
    fov_cascade *model = NULL;
    fov_detector *detector = NULL;
    if (variant <= FOV_CASCADE_INTEGRAL)
        CALL(create_model(variant, &model));
    CALL(fov_detector_create(bench->queue, model, &detector));
    for (int i = 0; i < 2; i++) {
        const fov_image scene = host_noise(bench, side(bench->width),
                                           side(bench->height) + 72 * i * !model + i, 3, FOV_U8);
        const fov_detections *found = &(fov_detections){0};
        CALL(fov_detect(detector, &scene,
                        FOV_PARAMS(fov_detect_params, .has_threshold = true, .threshold = -INFINITY,
                                   .min_height = model ? 18 : 0, .roi = i ? NULL : roi),
                        &found));
        if (bench->status == FOV_OK)
            hash_bytes(bench, found->items, (size_t)found->count * sizeof *found->items);
    }
    fov_detector_destroy(&detector);
    fov_cascade_release(&model);
}

static void train(workbench *bench, int variant)
{
    (void)variant;
    const fov_image scene = host_noise(bench, 9, 9, 3, FOV_U8);
    fov_trainer *trainer = NULL;
    fov_cascade *model = NULL, *copy = NULL;
    const void *bytes = NULL;
    size_t size = 0;
    CALL(fov_trainer_create(FOV_PARAMS(fov_train_params, .object_width = 12, .object_height = 12,
                                       .window_width = 12, .window_height = 12, .no_mirror = true,
                                       .trees = 1),
                            &trainer));
    CALL(fov_trainer_add_object(trainer, &scene, &(fov_box){0, 0, 9, 9}));
    CALL(fov_trainer_add_background(trainer, &scene));
    CALL(fov_trainer_run(trainer, &model));
    CALL(fov_cascade_encode(model, &bytes, &size));
    CALL(fov_cascade_decode(bytes, size, &copy));
    hash_bytes(bench, bytes, size);
    fov_cascade_release(&copy);
    fov_cascade_release(&model);
    fov_trainer_destroy(&trainer);
}

// Codes or floats, in two sets: the 2 nearest, the nearest with both tests, or all in a radius.
static void match(workbench *bench, int variant)
{
    const bool codes = variant % 2, is_tested = variant / 2 == 1;
    const fov_depth depth = codes ? FOV_U8 : FOV_F32;
    const fov_image *query = sized_image(bench, DESCRIPTOR_LENGTH, QUERIES, 1, depth);
    const fov_image *sets = sized_image(bench, DESCRIPTOR_LENGTH, bench->width, 1, depth);
    sized_image(bench, DESCRIPTOR_LENGTH, bench->height, 1, depth);
    const fov_image *mask = sized_image(bench, bench->width, QUERIES, 1, FOV_U8);
    const fov_match_params *params =
        FOV_PARAMS(fov_match_params, .norm = codes ? FOV_MATCH_HAMMING : FOV_MATCH_L2,
                   .masks = is_tested ? (const fov_image *[]){mask, NULL} : NULL,
                   .ratio = is_tested ? 0.99F : 0, .cross_check = is_tested);
    if (variant / 2 < 2) {
        const fov_image *indices = sized_image(bench, 2 - is_tested, QUERIES, 1, FOV_S32);
        const fov_image *distances = sized_image(bench, 2 - is_tested, QUERIES, 1, FOV_F32);
        CALL(fov_match(bench->queue, query, sets, 2, indices, distances, params));
        return;
    }
    fov_matches matches = {0};
    CALL(fov_match_radius(bench->queue, query, sets, 2, codes ? 120 : 520, params, &matches));
    if (matches.count > 0)
        hash_image(bench, &matches.indices);
    fov_matches_release(&matches);
}

const workload tool_workloads[] = {
    {"flow", flow, 3, .is_tool = true},     {"superres", superres, 2, .is_tool = true},
    {"detect", detect, 3, .is_tool = true}, {"train", train, 1, .is_tool = true, .needs_cpu = true},
    {"match", match, 6, .is_tool = true},   {NULL},
};
