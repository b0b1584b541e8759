// What the super-resolver finds out about each shot.
#include "harness/harness.h"

#include <math.h>

#define PARAMS(...) FOV_PARAMS(fov_superres_params, .preset = FOV_SUPERRES_FAST, __VA_ARGS__)

enum {
    DISCS = 40,
    SHORT_CLIP = 6,  // A probe's frames at x4.
};

// Discs on a plain ground. Their edges are steps, so a camera's blur is all the blur there is.
typedef struct stage_set {
    double ground;
    struct disc {
        double x, y, radius, contrast;
    } discs[DISCS];
} stage_set;

static stage_set random_set(test_case *t, shape size, double ground)
{
    stage_set set = {ground};
    for (int i = 0; i < DISCS; i++)
        set.discs[i] = (struct disc){random_real(t, 0, size.width), random_real(t, 0, size.height),
                                     random_real(t, 2, 6), random_real(t, -50, 50)};
    return set;
}

typedef struct take {
    double blur;  // Sigma, in the frames' pixels.
    double noise;
    int bars;  // The width of a black border.
    double bar_noise;
    bool has_subtitle;
} take;

// Each frame is shaken by up to a pixel.
static fov_image film(test_case *t, const stage_set *set, shape size, take how)
{
    const shape framed = {size.width + 2 * how.bars, size.height + 2 * how.bars, 1, 1};
    const fov_image frame = host_image(framed, FOV_U8);
    for (int64_t i = 0; i < element_count(&frame); i++) {
        const int64_t x = i % framed.width, from_bottom = framed.height - i / framed.width;
        const bool is_letter = how.has_subtitle && from_bottom / 5 == 1 && x % 3 == 0 &&
                               x > how.bars && x < size.width;
        set_element(&frame, i, is_letter ? 235 : how.bar_noise * random_real(t, 0, sqrt(12)));
    }
    const double shake_x = random_real(t, 0, 1), shake_y = random_real(t, 0, 1);
    for (int i = 0; i < size.width * size.height; i++) {
        const int x = i % size.width, y = i / size.width;
        double value = set->ground;
        for (const struct disc *disc = set->discs; disc < set->discs + DISCS; disc++) {
            const double dx = x + shake_x - disc->x, dy = y + shake_y - disc->y;
            const double outside = sqrt(dx * dx + dy * dy) - disc->radius;
            if (outside < 3)  // Each hides those before it.
                value += (set->ground + disc->contrast - value) *
                         erfc(outside / (M_SQRT2 * how.blur)) / 2;
        }
        for (int term = 0; term < 3; term++)  // Their sum has a sigma of 1.
            value += how.noise * random_real(t, -1, 1);
        set_element(&frame, (y + how.bars) * framed.width + x + how.bars, value);
    }
    return frame;
}

typedef struct outcome {
    fov_image result;
    fov_superres_shot shot;
} outcome;

static void destroy_resolver(void *resolver)
{
    fov_superres_destroy((fov_superres **)resolver);
}

static outcome *resolve(test_case *t, const fov_image *frames, int count,
                        const fov_superres_params *params)
{
    fov_superres **resolver = scratch(sizeof(fov_superres *));
    REQUIRE_OK(fov_superres_create(t->queue, params, resolver));
    defer(destroy_resolver, resolver);
    const shape size = {frames->width * params->scale, frames->height * params->scale, 1, 1};
    outcome *outcomes = scratch(sizeof *outcomes * (size_t)count), *next = outcomes;
    for (int i = 0; i <= count; i++) {
        REQUIRE_OK(i < count ? fov_superres_push(*resolver, &frames[i])
                             : fov_superres_end(*resolver));
        REQUIRE((next == outcomes) == !fov_superres_describe(*resolver));
        for (; fov_superres_ready(*resolver); next++) {
            next->result = host_image(size, FOV_U8);
            REQUIRE_OK(fov_superres_pull(*resolver, &next->result));
            next->shot = *fov_superres_describe(*resolver);
        }
    }
    return outcomes;
}

static const shape usual_size = {72, 56, 1, 1};

// Of a short clip in which each picture is shown `showings` times.
static fov_superres_shot estimate(test_case *t, const stage_set *set, take how, int showings)
{
    fov_image frames[SHORT_CLIP];
    for (int i = 0; i < SHORT_CLIP; i++)
        frames[i] = i % showings ? frames[i - 1] : film(t, set, usual_size, how);
    return resolve(t, frames, SHORT_CLIP, PARAMS(.scale = 4))->shot;
}

TEST(superres_estimates_the_blur)
{
    const stage_set set = random_set(t, usual_size, 128);
    const double blurs[] = {0.05, 0.3, 0.5};
    double sharper = 0;
    for (int i = 0; i < COUNT_OF(blurs); i++) {
        const double found = estimate(t, &set, (take){blurs[i], 0.7}, 1).blur / 4;
        // No camera sharper than 0.15 is ever assumed.
        EXPECT(t, found > sharper && fabs(found - fmax(blurs[i], 0.15)) < 0.1, "took %g for %g",
               blurs[i], found);
        sharper = found;
    }
}

TEST(superres_estimates_the_noise)
{
    const stage_set set = random_set(t, usual_size, 128);
    for (int noise = 2; noise <= 8; noise *= 2) {
        const double found = estimate(t, &set, (take){0.4, noise}, 1).noise;
        EXPECT(t, fabs(found / noise - 1) < 0.3, "took %d for %g", noise, found);
    }
    REQUIRE(estimate(t, &set, (take){0.4, 4}, SHORT_CLIP).noise == 0);
}

TEST(superres_is_not_fooled_by_bars_or_repeats)
{
    const stage_set set = random_set(t, usual_size, 128);
    const fov_superres_shot plain = estimate(t, &set, (take){0.5, 3}, 1);
    const fov_superres_shot others[] = {
        estimate(t, &set, (take){0.5, 3, 20}, 1), estimate(t, &set, (take){0.5, 3, 20, 4}, 1),
        estimate(t, &set, (take){0.5, 3, 20, 0, true}, 1), estimate(t, &set, (take){0.5, 3}, 3)};
    for (int i = 0; i < COUNT_OF(others); i++) {
        EXPECT(t, fabs(others[i].blur - plain.blur) < 0.2, "case %d has a blur of %g, not %g", i,
               others[i].blur, plain.blur);
        EXPECT(t, fabs(others[i].noise / plain.noise - 1) < 0.25, "case %d has noise of %g, not %g",
               i, others[i].noise, plain.noise);
    }
}

TEST(superres_describes_a_given_blur)
{
    const stage_set set = random_set(t, usual_size, 128);
    const fov_image frame = film(t, &set, usual_size, (take){0.1});
    const fov_superres_params *given =
        PARAMS(.scale = 3, .blur = FOV_SUPERRES_BLUR_GAUSSIAN, .blur_sigma = 1.25);
    REQUIRE(resolve(t, &frame, 1, given)->shot.blur == 1.25);
    REQUIRE(!fov_superres_describe(NULL));
}

TEST_TARGETS(superres_estimates_each_shot_alike_everywhere)
{
    enum {
        COUNT = 15,  // More than the ring holds.
        CUT = 7,
    };
    const shape size = {51, 38, 1, 1};
    const stage_set sets[] = {random_set(t, size, 90), random_set(t, size, 170)};
    const take takes[] = {{0.05, 0.7, 5}, {0.5, 4, 5}};
    fov_image frames[COUNT];
    for (int i = 0; i < COUNT; i++)
        frames[i] = i == CUT + 2 ? frames[i - 1] : film(t, &sets[i >= CUT], size, takes[i >= CUT]);

    const outcome *got = resolve(t, frames, COUNT, PARAMS(.scale = 4));
    for (int i = 0; i < COUNT; i++) {
        const fov_superres_shot shot = got[i].shot;
        const bool is_right = i < CUT
                                  ? shot.first_frame == 0 && shot.blur < 1.2 && shot.noise < 2
                                  : shot.first_frame == CUT && shot.blur > 1.3 && shot.noise > 3;
        EXPECT(t, is_right, "frame %d is of a shot from %d, with blur %g and noise %g", i,
               (int)shot.first_frame, shot.blur, shot.noise);
        expect_same_everywhere(t, &got[i].result);
    }
}

TEST(superres_of_part_of_a_clip_joins_the_whole)
{
    enum {
        COUNT = 100,
        START = 32,
        JOINED = START + 64,
    };
    const shape size = {30, 24, 1, 1};
    const stage_set set = random_set(t, size, 128);
    fov_image *frames = scratch(sizeof *frames * COUNT);
    for (int i = 0; i < COUNT; i++)
        frames[i] = film(t, &set, size, (take){0.3 + 0.002 * i, 1 + 0.04 * i});
    const outcome *whole = resolve(t, frames, COUNT, PARAMS(.scale = 2));
    const outcome *part = resolve(t, frames + START, COUNT - START, PARAMS(.scale = 2));

    REQUIRE(whole[COUNT - 1].shot.first_frame == 0);
    REQUIRE(whole[JOINED - 1].shot.noise < part[JOINED - 1 - START].shot.noise);
    for (int i = JOINED; i < COUNT; i++)
        expect_pixels(t, &part[i - START].result, &whole[i].result, EXACT);
}
