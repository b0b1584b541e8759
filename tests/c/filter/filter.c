// Every filter against its definition, a window at a time.
#include "c/filter/reference.h"
#include "harness/units.h"

enum {
    ROUNDS = 12,
    LONGEST_SIDE = 70,
};

// A call's images and window. The weights are the test's own, one for each pixel of the window.
typedef struct trial {
    fov_image pixels, src, dst;
    int width, height, anchor[2];
    fov_filter_params params;
    double *weights;
} trial;

// Each round has its own kind of window: small ones, then long ones, then one too long for a tile.
static trial *start_trial(test_case *t, fov_depth result_depth, bool odd)
{
    static const int sides[][2] = {{3, 3},
                                   {5, 5},
                                   {1, 4},
                                   {7, 2},
                                   {9, 9},
                                   {19, 3},
                                   {3, 21},
                                   {LONGEST_SIDE - 1, 1},
                                   {2, LONGEST_SIDE - 1}};
    const int *side = sides[(unsigned)t->round % (unsigned)COUNT_OF(sides)];
    static const int units[] = {ALWAYS_FILLED, 1, NEVER_FILLED};
    claim_units(t, units[(unsigned)(t->round + t->round / 3 + (int)t->depth) % 3]);
    trial *c = scratch(sizeof *c);
    c->pixels = random_image(t, filtered_shape(t), t->depth);
    c->src = aligned_or_not(t, &c->pixels);
    const fov_image noise = random_image(t, shape_of(&c->pixels), result_depth);
    c->dst = aligned_or_not(t, &noise);
    c->width = side[0] | odd;
    c->height = side[1] | odd;
    const bool is_centred = odd || random_int(t, 0, 1);
    c->anchor[0] = is_centred ? c->width / 2 : random_int(t, 0, c->width - 1);
    c->anchor[1] = is_centred ? c->height / 2 : random_int(t, 0, c->height - 1);
    c->params = (fov_filter_params){sizeof c->params,
                                    random_int(t, FOV_BORDER_CONSTANT, FOV_BORDER_REFLECT_101),
                                    is_centred ? NULL : c->anchor};
    c->weights = scratch(sizeof(double) * c->width * c->height);
    return c;
}

static double tap_value(const trial *c, int64_t element, int tap, double constant)
{
    place at = place_of(&c->pixels, element);
    at.x += tap % c->width - c->anchor[0];
    at.y += tap / c->width - c->anchor[1];
    return bordered(&c->pixels, at, c->params.border, constant);
}

// The definition is slow, so it is held to a sample of a large result. Targets agree on all of it.
static int64_t next_checked(test_case *t, const trial *c, int64_t element)
{
    const int64_t work = element_count(&c->pixels) * c->width * c->height;
    return element + random_int(t, 1, 1 + (int)(work / 20000));
}

static void expect_element(test_case *t, const fov_image *got, int64_t i, double value,
                           double tolerance)
{
    double room;
    const fov_image rounded = fov_image_wrap(&room, 1, 1, 1, got->depth, 0);
    set_element(&rounded, 0, value);
    const double expected = get_element(&rounded, 0), found = get_element(got, i);
    EXPECT(t, found == expected || fabs(found - expected) <= tolerance,
           "element %lld is %.17g, not %.17g", (long long)i, found, expected);
}

// `error` is relative to the sum of the terms' sizes.
static void expect_sums(test_case *t, const trial *c, double delta, double error)
{
    const fov_image got = fetch(t, &c->dst);
    for (int64_t i = 0; i < element_count(&got); i = next_checked(t, c, i)) {
        double sum = delta, size = fabs(delta);
        for (int tap = 0; tap < c->width * c->height; tap++) {
            const double term = tap_value(c, i, tap, 0) * c->weights[tap];
            sum += term;
            size += fabs(term);
        }
        expect_element(t, &got, i, sum, error * size + (error && !fov_depth_is_float(got.depth)));
    }
    expect_same_everywhere(t, &c->dst);
}

static double rounding_of(const trial *c)
{
    return c->dst.depth == FOV_F64 ? 1e-14 : 1e-6;
}

static void multiply_out(trial *c, const double *across, const double *down)
{
    for (int tap = 0; tap < c->width * c->height; tap++)
        c->weights[tap] = across[tap % c->width] * down[tap / c->width];
}

static fov_depth random_result_depth(test_case *t)
{
    static const fov_depth depths[] = {FOV_U8, FOV_U16, FOV_S16, FOV_S32, FOV_F32, FOV_F64};
    return random_int(t, 0, 1) ? t->depth : depths[random_int(t, 0, COUNT_OF(depths) - 1)];
}

// Whether the call was made. Only the want of doubles excuses it.
static bool ran(const test_case *t, fov_status status)
{
    if (status != FOV_OK && (status != FOV_ERR_UNSUPPORTED || t->device->info.has_f64))
        FAIL_TEST("%s", fov_last_error());
    return status == FOV_OK;
}

static bool lacks_depth(const test_case *t, fov_depth depth)
{
    return depth == FOV_F64 && !t->device->info.has_f64;
}

static void bell(double *weights, int count, double sigma)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += weights[i] = exp(-pow((i - (count - 1) / 2.0) / sigma, 2) / 2);
    for (int i = 0; i < count; i++)
        weights[i] /= total;
}

TEST_ROUNDS(filter_gaussian_is_a_bell, FILTERED_DEPTHS, ROUNDS)
{
    if (is_spared(t, 0, -1))
        return;
    trial *c = start_trial(t, t->depth, true);
    double across[LONGEST_SIDE] = {0.25, 0.5, 0.25}, down[LONGEST_SIDE] = {0.25, 0.5, 0.25};
    const double sigma = c->width == 3 && c->height == 3 ? 0 : random_real(t, 1, 9);
    if (sigma) {
        bell(across, c->width, sigma);
        bell(down, c->height, 2 * sigma);
    }
    multiply_out(c, across, down);
    const double fixed_point = t->depth == FOV_U8 ? 0.08 : t->depth == FOV_U16 ? 1e-3 : 0;
    if (ran(t, fov_gaussian_blur(t->queue, &c->src, c->width, c->height, sigma, 2 * sigma, &c->dst,
                                 &c->params)))
        expect_sums(t, c, 0, rounding_of(c) + (sigma ? fixed_point : 0));
}

TEST_ROUNDS(filter_box_is_a_mean_or_a_sum, FILTERED_DEPTHS | DEPTH_BIT(FOV_S32), ROUNDS)
{
    const fov_depth depth = random_result_depth(t);
    if (is_spared(t, -1, 8) || lacks_depth(t, depth))
        return;
    trial *c = start_trial(t, depth, false);
    const bool is_mean = random_int(t, 0, 2);
    for (int tap = 0; tap < c->width * c->height; tap++)
        c->weights[tap] = is_mean ? 1.0 / (c->width * c->height) : 1;
    if (ran(t, (is_mean ? fov_box_blur : fov_box_sum)(t->queue, &c->src, c->width, c->height,
                                                      &c->dst, &c->params)))
        expect_sums(t, c, 0, is_mean || fov_depth_is_float(t->depth) ? rounding_of(c) : EXACT);
}

static void random_weights(test_case *t, double *weights, int count, bool whole)
{
    for (int i = 0; i < count; i++)
        weights[i] = whole                 ? random_int(t, -2, 3)
                     : random_int(t, 0, 5) ? random_real(t, -1, 2) / count
                                           : 0;
}

TEST_ROUNDS(filter_weights_give_their_sum, FILTERED_DEPTHS, ROUNDS + 6)
{
    const fov_depth depth = random_result_depth(t);
    if (is_spared(t, 3, -1) || lacks_depth(t, depth))
        return;
    trial *c = start_trial(t, depth, false);
    const bool whole = random_int(t, 0, 1);
    const double delta = random_int(t, 0, 2) ? 0 : 17.25;
    fov_status status;
    if (t->round % 4 < 2) {
        double across[LONGEST_SIDE] = {0}, down[LONGEST_SIDE] = {0};
        random_weights(t, across, c->width, whole);
        random_weights(t, down, c->height, whole);
        multiply_out(c, across, down);
        status = fov_separable_filter(t->queue, &c->src, across, c->width, down, c->height, delta,
                                      &c->dst, &c->params);
    } else {
        random_weights(t, c->weights, c->width * c->height, whole);
        status = fov_filter_2d(t->queue, &c->src, c->weights, c->width, c->height, delta, &c->dst,
                               &c->params);
    }
    if (ran(t, status))
        expect_sums(t, c, delta,
                    whole && !delta && !fov_depth_is_float(t->depth) ? EXACT : rounding_of(c));
}

TEST_ROUNDS(filter_derivatives_have_their_weights, DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_F32), 3)
{
    static const double weights[][9] = {{-1, 0, 1, -2, 0, 2, -1, 0, 1},
                                        {-3, -10, -3, 0, 0, 0, 3, 10, 3},
                                        {0, 1, 0, 1, -4, 1, 0, 1, 0}};
    if (is_spared(t, -1, -1))
        return;
    trial *c = start_trial(t, t->depth == FOV_U8 ? FOV_S16 : FOV_F32, true);
    c->width = c->height = 3;
    c->anchor[0] = c->anchor[1] = 1;
    c->weights = (double *)weights[t->round];
    REQUIRE_OK(t->round == 0   ? fov_sobel(t->queue, &c->src, 1, 0, 3, 1, 0, &c->dst, &c->params)
               : t->round == 1 ? fov_scharr(t->queue, &c->src, 0, 1, 1, 0, &c->dst, &c->params)
                               : fov_laplacian(t->queue, &c->src, 1, 1, 0, &c->dst, &c->params));
    expect_sums(t, c, 0, t->depth == FOV_U8 ? EXACT : rounding_of(c));
}

// NaN and zeros of both signs are where minima can differ.
static void add_special_floats(test_case *t, trial *c, bool with_nan)
{
    const double specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN};
    for (int64_t i = 0; fov_depth_is_float(t->depth) && i < element_count(&c->pixels);
         i += random_int(t, 1, 9))
        set_element(&c->pixels, i, specials[random_int(t, 0, 3 + with_nan)]);
    REQUIRE_OK(fov_copy(t->queue, &c->pixels, &c->src));
}

TEST_ROUNDS(filter_morphology_finds_extremes, FILTERED_DEPTHS, ROUNDS)
{
    if (is_spared(t, 6, -1))
        return;
    trial *c = start_trial(t, t->depth, false);
    add_special_floats(t, c, true);
    const bool erodes = random_int(t, 0, 1), is_full = t->round % 3 == 0 || random_int(t, 0, 1),
               has_value = random_int(t, 0, 1);
    const double values[] = {90, 1, 200, 17}, loser = erodes ? INFINITY : -INFINITY;
    uint8_t *element = scratch((size_t)c->width * c->height);
    for (int tap = 0; tap < c->width * c->height; tap++)
        element[tap] = is_full || tap == 1 ? 9 : random_int(t, 0, 1);
    const fov_morphology_params params = {sizeof params, c->params.border,
                                          has_value ? values : NULL, c->params.anchor};
    REQUIRE_OK((erodes ? fov_erode : fov_dilate)(t->queue, &c->src, element, c->width, c->height,
                                                 &c->dst, &params));

    const fov_image got = fetch(t, &c->dst);
    for (int64_t i = 0; i < element_count(&got); i = next_checked(t, c, i)) {
        double best = loser;
        for (int tap = 0; tap < c->width * c->height; tap++)
            if (element[tap])
                best = (erodes ? fmin : fmax)(
                    best, tap_value(c, i, tap, has_value ? values[i % got.channels % 4] : loser));
        expect_element(t, &got, i, best, EXACT);
    }
    expect_same_everywhere(t, &c->dst);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST_ROUNDS(filter_median_is_the_middle, FILTERED_DEPTHS, 6)
{
    if (is_spared(t, 1, -1))
        return;
    trial *c = start_trial(t, t->depth, true);
    const bool with_nan = t->round == 5 && fov_depth_is_float(t->depth);
    add_special_floats(t, c, with_nan);
    c->width = c->height = t->round < 3 ? 3 : 5;
    c->anchor[0] = c->anchor[1] = c->width / 2;
    c->params.border = FOV_BORDER_REPLICATE;
    REQUIRE_OK(fov_median_blur(t->queue, &c->src, c->width, &c->dst));

    const fov_image got = fetch(t, &c->dst);
    for (int64_t i = 0; i < element_count(&got) && !with_nan; i = next_checked(t, c, i)) {
        double window[25];
        const int count = c->width * c->height;
        for (int tap = 0; tap < count; tap++)
            window[tap] = tap_value(c, i, tap, 0);
        qsort(window, (size_t)count, sizeof *window, by_value);
        expect_element(t, &got, i, window[count / 2], EXACT);
    }
    expect_same_everywhere(t, &c->dst);
}
