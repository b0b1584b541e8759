#include "harness/scene.h"

#include <math.h>

#define PARAMS(...) FOV_PARAMS(fov_superres_params, __VA_ARGS__)

static void destroy_resolver(void *resolver)
{
    fov_superres_destroy((fov_superres **)resolver);
}

static fov_superres *new_resolver(test_case *t, const fov_superres_params *params)
{
    fov_superres **resolver = scratch(sizeof(fov_superres *));
    REQUIRE_OK(fov_superres_create(t->queue, params, resolver));
    defer(destroy_resolver, resolver);
    return *resolver;
}

static shape times(shape size, int scale)
{
    return (shape){size.width * scale, size.height * scale, size.channels, 1};
}

// One result for each frame. Frames and results lie on the host or on the target, at random.
static fov_image *resolve(test_case *t, const fov_image *frames, int count,
                          const fov_superres_params *params)
{
    fov_superres *resolver = new_resolver(t, params);
    fov_image *results = scratch(sizeof *results * (size_t)count);
    const shape size = times(shape_of(frames), params->scale);
    const uint64_t frames_on_host = random_bits(t), results_on_host = random_bits(t);
    fov_image *outputs = scratch(sizeof *outputs * (size_t)count);
    for (int i = 0; i < count; i++)
        outputs[i] = results_on_host >> i & 1 ? host_image(size, frames->depth)
                                              : guarded_roi(t, size, frames->depth);

    int pulled = 0;
    for (int i = 0; i <= count; i++) {
        if (i < count) {
            const fov_image frame = frames_on_host >> i & 1 ? frames[i] : roi_of(t, &frames[i]);
            REQUIRE_OK(fov_superres_push(resolver, &frame));
        } else {
            REQUIRE_OK(fov_superres_end(resolver));
        }
        for (; fov_superres_ready(resolver); pulled++) {
            REQUIRE(pulled < count);
            REQUIRE_OK(fov_superres_pull(resolver, &outputs[pulled]));
        }
    }
    REQUIRE(pulled == count);
    for (int i = 0; i < count; i++)
        results[i] = fetch(t, &outputs[i]);
    return results;
}

static double keys(double distance)
{
    const double d = fabs(distance);
    return d <= 1  ? 1.5 * d * d * d - 2.5 * d * d + 1
           : d < 2 ? -0.5 * d * d * d + 2.5 * d * d - 4 * d + 2
                   : 0;
}

// As f64, unrounded. The frame's first pixel lies at `phase` in the result.
static fov_image ref_bicubic(const fov_image *frame, int scale, double phase)
{
    const fov_image result = host_image(times(shape_of(frame), scale), FOV_F64);
    for (int64_t i = 0; i < element_count(&result); i++) {
        const int64_t pixel = i / frame->channels, row = pixel / result.width;
        const double x = (pixel % result.width - phase) / scale, y = (row - phase) / scale;
        double sum = 0;
        for (int tap = 0; tap < 16; tap++) {
            const int tap_x = (int)floor(x) - 1 + tap % 4, tap_y = (int)floor(y) - 1 + tap / 4;
            const int64_t at = MIN_OF(MAX_OF(tap_y, 0), frame->height - 1) * frame->width +
                               MIN_OF(MAX_OF(tap_x, 0), frame->width - 1);
            sum += keys(x - tap_x) * keys(y - tap_y) *
                   get_element(frame, at * frame->channels + i % frame->channels);
        }
        set_element(&result, i, sum);
    }
    return result;
}

// Of grey images, without a border.
static double rms_error(const fov_image *image, const fov_image *truth)
{
    const int border = 8;
    double sum = 0;
    for (int y = border; y < truth->height - border; y++)
        for (int x = border; x < truth->width - border; x++)
            sum += pow(get_element(image, y * truth->width + x) -
                           get_element(truth, y * truth->width + x),
                       2);
    return sqrt(sum / ((truth->width - 2 * border) * (truth->height - 2 * border)));
}

enum {
    CLIP_LENGTH = 13,
    MIDDLE = CLIP_LENGTH / 2
};

// In dB over bicubic, for the middle frame of a clip whose camera shakes by up to `shake` pixels.
// Frames after `cut` show another scene. The finest waves are too fine for one frame to hold.
static double gain_of(test_case *t, int scale, fov_superres_preset preset, fov_superres_align align,
                      double shake, int cut)
{
    const scene scenes[] = {random_scene(t, 1.4 * scale, 30 * scale),
                            random_scene(t, 1.4 * scale, 30 * scale)};
    const double blur = 0.33 * scale,
                 phase = align == FOV_SUPERRES_ALIGN_CENTER ? (scale - 1) / 2.0 : 0;
    const shape size = {45, 33, 1, 1};
    fov_image frames[CLIP_LENGTH];
    for (int i = 0; i < CLIP_LENGTH; i++) {
        const double reach = i == MIDDLE ? 0 : shake * scale;
        const double x = random_real(t, -reach, reach), y = random_real(t, -reach, reach);
        frames[i] = photograph(&scenes[i > cut], (camera){phase + x, phase + y, scale, blur}, size);
    }
    const fov_image result =
        resolve(t, frames, CLIP_LENGTH,
                PARAMS(.scale = scale, .preset = preset, .align = align,
                       .blur = FOV_SUPERRES_BLUR_GAUSSIAN, .blur_sigma = blur))[MIDDLE];
    expect_same_everywhere(t, &result);

    const fov_image truth = photograph(scenes, (camera){0, 0, 1}, times(size, scale));
    const fov_image bicubic = ref_bicubic(&frames[MIDDLE], scale, phase);
    return 20 * log10(rms_error(&bicubic, &truth) / rms_error(&result, &truth));
}

TEST_ROUNDS(superres_recovers_what_no_one_frame_holds, DEPTH_BIT(FOV_U8), 3)
{
    const double gain = gain_of(t, 4 - t->round, t->round, t->round % 2, 1, CLIP_LENGTH);
    EXPECT(t, gain > 3, "gained %g dB", gain);
}

TEST(superres_of_a_still_scene_is_no_worse_than_bicubic)
{
    const double gain =
        gain_of(t, 4, FOV_SUPERRES_BALANCED, FOV_SUPERRES_ALIGN_CENTER, 0, CLIP_LENGTH);
    EXPECT(t, gain > 0, "gained %g dB", gain);
}

TEST(superres_lets_nothing_through_a_cut)
{
    const double gain = gain_of(t, 4, FOV_SUPERRES_BALANCED, FOV_SUPERRES_ALIGN_CENTER, 1, MIDDLE);
    EXPECT(t, gain > 2, "gained %g dB", gain);
}

TEST(superres_makes_no_grid_of_a_drifting_exposure)
{
    const scene soft = random_scene(t, 40, 120);
    const shape size = {45, 33, 1, 1};
    fov_image steady[CLIP_LENGTH], drifting[CLIP_LENGTH];
    for (int i = 0; i < CLIP_LENGTH; i++) {
        const camera moved = {1.5 + 0.6 * (i - MIDDLE), 1.5 + 0.45 * (i - MIDDLE), 4, 1};
        steady[i] = photograph(&soft, moved, size);
        drifting[i] = host_image(size, FOV_U8);
        for (int64_t k = 0; k < element_count(&steady[i]); k++)
            set_element(&drifting[i], k, get_element(&steady[i], k) + i - MIDDLE);
    }
    const fov_superres_params *params =
        PARAMS(.scale = 4, .blur = FOV_SUPERRES_BLUR_GAUSSIAN, .blur_sigma = 1);
    const double error = rms_error(&resolve(t, drifting, CLIP_LENGTH, params)[MIDDLE],
                                   &resolve(t, steady, CLIP_LENGTH, params)[MIDDLE]);
    EXPECT(t, error < 0.5, "is %g grey levels from the result of a steady exposure", error);
}

static shape random_frame_shape(test_case *t)
{
    const int channels[] = {1, 3, 4};
    if (t->round == 0)
        return (shape){1, 1, 3, 1};
    const bool wide = t->round == 7;  // More than one of the CPU's tiles.
    return (shape){wide ? 301 : random_int(t, 1, 40), random_int(t, 1, 20), channels[t->round % 3],
                   1};
}

TEST_ROUNDS(superres_of_noise_is_the_same_everywhere, DEPTH_BIT(FOV_U8), 8)
{
    // The longest clip goes round the ring of frames more than once.
    const int count = t->round == 3 ? 30 : 1 + t->round % 4;
    const shape size = random_frame_shape(t);
    fov_image *frames = scratch(sizeof *frames * (size_t)count);
    for (int i = 0; i < count; i++)
        frames[i] = random_image(t, size, FOV_U8);
    const fov_image *results =
        resolve(t, frames, count,
                PARAMS(.scale = t->round % 2 ? 4 : 2, .preset = FOV_SUPERRES_FAST,
                       .align = t->round / 2 % 2));
    for (int i = 0; i < count; i++)
        expect_same_everywhere(t, &results[i]);
}

// The CPU cuts this canvas across as well as down, and a GPU's kernels know nothing of either.
TEST_TARGETS(superres_has_no_seams)
{
    const shape size = {530, 14, 1, 1};
    const fov_image frames[] = {random_image(t, size, FOV_U8), random_image(t, size, FOV_U8)};
    const fov_image *results =
        resolve(t, frames, COUNT_OF(frames), PARAMS(.scale = 4, .preset = FOV_SUPERRES_FAST));
    expect_same_everywhere(t, results);
}

TEST_ROUNDS(superres_keeps_each_flat_frame_flat, DEPTH_BIT(FOV_U8), 3)
{
    const shape size = random_frame_shape(t);
    const uint8_t colours[3][4] = {{0, 0, 0, 255}, {255, 255, 255, 0}, {20, 190, 111, 7}};
    fov_image frames[3], expected[3];
    for (int i = 0; i < 3; i++) {
        frames[i] = host_image(size, FOV_U8);
        expected[i] = host_image(times(size, 4), FOV_U8);
        for (int64_t k = 0; k < element_count(&expected[i]); k++) {
            set_element(&frames[i], k % element_count(&frames[i]),
                        colours[(i + t->round) % 3][k % size.channels]);
            set_element(&expected[i], k, colours[(i + t->round) % 3][k % size.channels]);
        }
    }
    const fov_image *results = resolve(t, frames, 3, PARAMS(.scale = 4));
    for (int i = 0; i < 3; i++)
        expect_pixels(t, &results[i], &expected[i], EXACT);
}

TEST_ROUNDS(superres_enlarges_colour_and_alpha_by_bicubic, DEPTH_BIT(FOV_U8), 2)
{
    const fov_image frame = host_image((shape){21, 10, 4, 1}, FOV_U8);
    for (int64_t i = 0; i < element_count(&frame); i++)
        set_element(&frame, i, random_int(t, 110, 145));  // So that nothing saturates.
    const fov_image *result = resolve(t, &frame, 1, PARAMS(.scale = 4, .align = t->round));

    const fov_image bicubic =
        ref_bicubic(&frame, 4, t->round == FOV_SUPERRES_ALIGN_CENTER ? 1.5 : 0);
    for (int64_t i = 0; i < element_count(result); i++) {
        const int64_t green = i / 4 * 4 + 1;
        const double detail =
            i % 4 == 3 ? 0 : get_element(result, green) - get_element(&bicubic, green);
        const double error = get_element(result, i) - detail - get_element(&bicubic, i);
        EXPECT(t, fabs(error) < (i % 4 == 3 ? 0.501 : 1.001), "element %d is off by %g", (int)i,
               error);
    }
}

static fov_image deepened(const fov_image *image, double white)
{
    const fov_image deep = host_image(shape_of(image), FOV_U16);
    for (int64_t i = 0; i < element_count(image); i++)
        set_element(&deep, i, round(get_element(image, i) * white / 255));
    return deep;
}

TEST_ROUNDS(superres_of_deep_frames_is_that_of_8_bits_unrounded, DEPTH_BIT(FOV_U16), 4)
{
    const int channels[] = {1, 3, 4, 1}, bits = t->round % 2 ? 16 : 12;
    const double white = (1 << bits) - 1;
    const bool still = t->round == 3;  // Then part of the result is bicubic.
    const shape size = {random_int(t, 13, 40), random_int(t, 13, 20), channels[t->round], 1};
    fov_image frames[3], deep[3];
    for (int i = 0; i < 3; i++) {
        frames[i] = still && i ? frames[0] : random_image(t, size, FOV_U8);
        deep[i] = deepened(&frames[i], white);
    }
    const fov_image *narrow = resolve(t, frames, 3, PARAMS(.scale = 2, .order = t->round % 2));
    const fov_image *results =
        resolve(t, deep, 3, PARAMS(.scale = 2, .order = t->round % 2, .bits = bits));
    expect_same_everywhere(t, &results[1]);
    double squares = 0;
    for (int64_t i = 0; i < element_count(&results[1]); i++) {
        const double value = get_element(&results[1], i);
        EXPECT(t, value <= white, "element %d is %g", (int)i, value);
        squares += pow(value * 255 / white - get_element(&narrow[1], i), 2);
    }
    const double error = sqrt(squares / (double)element_count(&results[1]));
    EXPECT(t, error < 0.4, "is %g grey levels from the 8-bit result", error);  // Rounding is 0.29.
}

TEST_ROUNDS(superres_keeps_steps_that_8_bits_cannot_hold, DEPTH_BIT(FOV_U16), 2)
{
    const fov_image ramp = host_image((shape){40, 9, 1 + 2 * t->round, 1}, FOV_U16);
    for (int64_t i = 0; i < element_count(&ramp); i++)
        set_element(&ramp, i, 30000 + 1000 * (i % ramp.channels) + 8 * (i / ramp.channels % 40));
    const fov_image *result =
        resolve(t, &ramp, 1, PARAMS(.scale = 2, .align = FOV_SUPERRES_ALIGN_CORNER));
    for (int64_t i = 0; i < element_count(result); i++) {
        const int64_t x = i / ramp.channels % 80;
        const double error = get_element(result, i) - (30000 + 1000 * (i % ramp.channels) + 4 * x);
        EXPECT(t, x < 16 || x > 64 || fabs(error) <= 1, "element %d is off by %g", (int)i, error);
    }
}

static fov_image with_red_and_blue_swapped(const fov_image *image)
{
    const fov_image swapped = host_image(shape_of(image), FOV_U8);
    for (int64_t i = 0; i < element_count(image); i++)
        set_element(&swapped, i, get_element(image, i + 2 - 2 * (i % 3)));
    return swapped;
}

TEST(superres_takes_either_channel_order)
{
    const fov_image bgr = random_image(t, (shape){19, 12, 3, 1}, FOV_U8);
    const fov_image rgb = with_red_and_blue_swapped(&bgr);
    const fov_image expected = with_red_and_blue_swapped(resolve(t, &bgr, 1, PARAMS(.scale = 3)));
    expect_pixels(t, resolve(t, &rgb, 1, PARAMS(.scale = 3, .order = FOV_ORDER_RGB)), &expected,
                  EXACT);
}

TEST_ROUNDS(superres_takes_the_least_and_the_most_blur, DEPTH_BIT(FOV_U8), 2)
{
    const double sigma = t->round ? FOV_SUPERRES_MAX_SIGMA : FOV_SUPERRES_MIN_SIGMA;
    const scene subject = random_scene(t, 60, 200);
    const shape size = {30, 22, 1, 1};
    const fov_image frame = photograph(&subject, (camera){0, 0, 4, sigma}, size);
    const fov_image truth = photograph(&subject, (camera){0, 0, 1}, times(size, 4));
    const fov_image *result =
        resolve(t, &frame, 1,
                PARAMS(.scale = 4, .align = FOV_SUPERRES_ALIGN_CORNER,
                       .blur = FOV_SUPERRES_BLUR_GAUSSIAN, .blur_sigma = sigma));
    EXPECT(t, rms_error(result, &truth) < 2, "off by %g grey levels", rms_error(result, &truth));
    expect_same_everywhere(t, result);
}

TEST(superres_refuses_bad_options)
{
    fov_superres *resolver = NULL;
#define REFUSES(text, ...)                                                                         \
    REQUIRE_ERROR(fov_superres_create(NULL, PARAMS(__VA_ARGS__), &resolver), FOV_ERR_ARGUMENT, text)
    REFUSES("scale", .scale = 1);
    REFUSES("scale", .scale = 5);
    REFUSES("preset", .preset = FOV_SUPERRES_OPENCV + 1);
    REFUSES("blur", .blur = 3);
    REFUSES("align", .align = 2);
    REFUSES("order", .order = 2);
    REFUSES("blur_sigma", .blur_sigma = 1);
    REFUSES("blur_sigma", .blur = FOV_SUPERRES_BLUR_GAUSSIAN);
    REFUSES("blur_sigma", .blur = FOV_SUPERRES_BLUR_GAUSSIAN, .blur_sigma = 6.1);
    REFUSES("blur_sigma", .blur = FOV_SUPERRES_BLUR_GAUSSIAN, .blur_sigma = NAN);
    REQUIRE(!resolver);
    REQUIRE_ERROR(fov_superres_create(NULL, NULL, NULL), FOV_ERR_ARGUMENT, "resolver");
}

TEST_TARGETS(superres_refuses_bad_frames_and_carries_on)
{
    fov_superres *resolver = new_resolver(t, NULL);
    const fov_image frame = host_image((shape){5, 4, 3, 1}, FOV_U8);
    const fov_image result = host_image((shape){20, 16, 3, 1}, FOV_U8);
    const struct {
        shape size;
        const char *text;
    } misfits[] = {
        {{5, 4, 2, 1}, "2 channels"}, {{5, 4, 3, 2}, "frame"}, {{8193, 1, 3, 1}, "8192"}};
    for (int i = 0; i < COUNT_OF(misfits); i++) {
        const fov_image misfit = host_image(misfits[i].size, FOV_U8);
        REQUIRE_ERROR(fov_superres_push(resolver, &misfit), FOV_ERR_SHAPE, misfits[i].text);
    }
    const fov_image deep = host_image(shape_of(&frame), FOV_S16);
    REQUIRE_ERROR(fov_superres_push(resolver, &deep), FOV_ERR_DEPTH, "frame");
    REQUIRE_ERROR(fov_superres_pull(resolver, &result), FOV_ERR_ARGUMENT, "no result");

    while (!fov_superres_ready(resolver))
        REQUIRE_OK(fov_superres_push(resolver, &frame));
    REQUIRE_ERROR(fov_superres_push(resolver, &frame), FOV_ERR_ARGUMENT, "pulled first");
    REQUIRE_ERROR(fov_superres_pull(resolver, &frame), FOV_ERR_SHAPE, "dst");
    REQUIRE_OK(fov_superres_pull(resolver, &result));
    REQUIRE_ERROR(fov_superres_push(resolver, &result), FOV_ERR_SHAPE, "frame");
    REQUIRE_OK(fov_superres_end(resolver));
    REQUIRE_ERROR(fov_superres_push(resolver, &frame), FOV_ERR_ARGUMENT, "after the end");
    REQUIRE_OK(fov_superres_pull(resolver, &result));
}

TEST(superres_of_no_frames_gives_none)
{
    fov_superres *resolver = new_resolver(t, NULL);
    REQUIRE_OK(fov_superres_end(resolver));
    REQUIRE(!fov_superres_ready(resolver));
    REQUIRE(!fov_superres_ready(NULL));
    fov_superres_destroy(NULL);
}
