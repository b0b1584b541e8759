// Every kind of warp beside plain arithmetic in doubles, and the same on every target.
#include "harness/harness.h"
#include "harness/units.h"

#include <math.h>

#define BLENDED_DEPTHS                                                                             \
    (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_U16) | DEPTH_BIT(FOV_S16) | DEPTH_BIT(FOV_F32) |            \
     DEPTH_BIT(FOV_F64))

typedef enum warp_form {
    AFFINE,
    PERSPECTIVE,
    PLANES,
    PAIRS,
    FIXED,
    WHOLE,
    FORM_COUNT
} warp_form;

// What selects a kernel.
typedef struct variant {
    warp_form form;
    fov_interpolation interpolation;
    int channels;
} variant;

typedef struct trial {
    variant is;
    fov_remap_params params;
    fov_image src, kept;  // On the host. `kept` is what dst held.
    double matrix[9];
    fov_image positions;  // f64 pairs, for one image or for each.
} trial;

static int index_at(int index, int count, fov_border border)
{
    while (index < 0 || index >= count) {
        if (border == FOV_BORDER_CONSTANT)
            return -1;
        if (border == FOV_BORDER_REPLICATE || count == 1)
            return index < 0 ? 0 : count - 1;
        const int shared = border == FOV_BORDER_REFLECT_101;
        if (border == FOV_BORDER_WRAP)
            index += index < 0 ? count : -count;
        else
            index = index < 0 ? shared - 1 - index : 2 * count - 1 - shared - index;
    }
    return index;
}

static double weight_at(double distance, int taps)
{
    const double d = fabs(distance);
    if (taps == 1 || d == 0)
        return 1;
    if (taps == 2)
        return 1 - d;
    if (taps == 4)
        return d < 1 ? (1.25 * d - 2.25) * d * d + 1 : -0.75 * (d - 1) * (d - 2) * (d - 2);
    return sin(M_PI * d) * sin(M_PI_4 * d) / (M_PI * M_PI_4 * d * d);
}

static int taps_of(fov_interpolation interpolation)
{
    static const int taps[] = {[FOV_INTER_NEAREST] = 1,
                               [FOV_INTER_LINEAR] = 2,
                               [FOV_INTER_CUBIC] = 4,
                               [FOV_INTER_LANCZOS4] = 8};
    return taps[interpolation];
}

static bool is_snapped(const trial *w)
{
    const fov_depth depth = w->src.depth;
    if (w->is.form >= FIXED || w->is.interpolation == FOV_INTER_LANCZOS4)
        return true;
    return w->is.interpolation != FOV_INTER_CUBIC &&
           (w->is.channels == 2 || w->is.channels > 4 ||
            (depth != FOV_U8 && depth != FOV_U16 && depth != FOV_F32));
}

// Fills in one pixel of `expected`, which starts as what dst held.
static void sample(const trial *w, const fov_image *fill, int index, double x, double y,
                   const fov_image *expected, int64_t pixel)
{
    const fov_image *src = &w->src;
    const int taps = taps_of(w->is.interpolation), before = (taps - 1) / 2;
    fov_border border = w->params.border;
    if (border == FOV_BORDER_TRANSPARENT) {
        const double slack = is_snapped(w) ? 0.99 : 0;
        if (x < 0 || y < 0 || x > src->width - 1 + slack || y > src->height - 1 + slack)
            return;
        border = taps > 2 ? FOV_BORDER_REFLECT_101 : FOV_BORDER_REPLICATE;
    }
    int columns[8] = {0}, rows[8] = {0};
    double across[8] = {0}, down[8] = {0}, sums[8] = {0}, total = 0;
    for (int i = 0; i < taps; i++) {
        const int column = (int)floor(x) - before + i, row = (int)floor(y) - before + i;
        columns[i] = index_at(column, src->width, border), across[i] = weight_at(x - column, taps);
        rows[i] = index_at(row, src->height, border), down[i] = weight_at(y - row, taps);
    }
    for (int i = 0; i < taps * taps; i++) {
        const int column = columns[i % taps], row = rows[i / taps];
        const double weight = across[i % taps] * down[i / taps];
        const int64_t at =
            (((int64_t)index * src->height + row) * src->width + column) * src->channels;
        for (int c = 0; c < src->channels; c++)
            sums[c] += weight * (column < 0 || row < 0 ? get_element(fill, c % 4)
                                                       : get_element(src, at + c));
        total += weight;
    }
    for (int c = 0; c < src->channels; c++)
        set_element(expected, pixel * src->channels + c,
                    taps == 1 && sums[c] == 0 ? 0 : sums[c] / total);
}

static fov_image reference(const trial *w)
{
    const fov_image expected = host_image(shape_of(&w->kept), w->src.depth);
    const fov_image fill = host_image((shape){4, 1, 1, 1}, w->src.depth);
    REQUIRE_OK(fov_copy(NULL, &w->kept, &expected));
    for (int c = 0; c < 4; c++)
        set_element(&fill, c, w->params.border_value[c]);
    const int64_t area = (int64_t)expected.width * expected.height;
    for (int64_t pixel = 0; pixel < area * expected.batch; pixel++) {
        const double *at = (double *)w->positions.host + pixel % (area * w->positions.batch) * 2;
        const bool picks = w->is.interpolation == FOV_INTER_NEAREST;
        sample(w, &fill, (int)(pixel / area), picks ? rint(at[0]) : at[0],
               picks ? rint(at[1]) : at[1], &expected, pixel);
    }
    return expected;
}

// Positions are whole numbers of 32nds, so that nothing rounds them. For NEAREST none is a tie.
static void choose_positions(test_case *t, trial *w)
{
    const bool picks = w->is.interpolation == FOV_INTER_NEAREST, is_map = w->is.form >= PLANES;
    const int dst_width = w->kept.width, dst_height = w->kept.height;
    const double reach = random_int(t, 0, 4) ? 1 : 4;
    double *m = w->matrix;
    m[0] = 1.0 * w->src.width / dst_width * random_real(t, 0.8, 1.2) * reach;
    m[4] = 1.0 * w->src.height / dst_height * random_real(t, 0.8, 1.2) * reach;
    m[1] = random_real(t, -0.5, 0.5), m[3] = random_real(t, -0.1, 0.1);
    m[2] = random_real(t, -4, 4) * reach * reach, m[5] = random_real(t, -3, 3) * reach * reach;
    for (int i = 0; i < 6; i++)
        m[i] = picks ? rint(m[i] * 16) / 16 + (i % 3 == 2) / 32.0 : rint(m[i] * 32) / 32;

    const int batch = is_map && random_int(t, 0, 1) ? w->kept.batch : 1;
    w->positions = host_image((shape){dst_width, dst_height, 2, batch}, FOV_F64);
    double *at = w->positions.host;
    for (int64_t i = 0; i < element_count(&w->positions); i++) {
        const double *row = m + i % 2 * 3;
        const int x = (int)(i / 2 % dst_width), y = (int)(i / 2 / dst_width % dst_height);
        at[i] = row[0] * x + row[1] * y + row[2] + (is_map ? random_int(t, -16, 16) / 16.0 : 0);
        if (w->is.form == WHOLE || (w->is.form == FIXED && picks))
            at[i] = rint(at[i]);
    }
    // The same warp, by a matrix that needs dividing.
    for (int i = 0; i < 6 && w->is.form == PERSPECTIVE; i++)
        m[i] *= -3;
    m[8] = -3;
}

static void remap(test_case *t, const trial *w, const fov_image *src, const fov_image *dst)
{
    const warp_form form = w->is.form;
    shape size = shape_of(&w->positions);
    size.channels = form == PLANES ? 1 : 2;
    const fov_image first = host_image(size, form >= FIXED ? FOV_S16 : FOV_F32);
    size.channels = 1;
    const fov_image second = host_image(size, form == FIXED ? FOV_U16 : FOV_F32);
    for (int64_t i = 0; i < element_count(&second); i++) {
        const double x = get_element(&w->positions, 2 * i) - w->params.relative * (i % size.width);
        const int64_t row = i / size.width % size.height;
        const double y = get_element(&w->positions, 2 * i + 1) - w->params.relative * row;
        const double fractions = ((y - floor(y)) * 32 + x - floor(x)) * 32;
        // NEAREST stays put from a half on.
        const double kept = w->is.interpolation == FOV_INTER_NEAREST ? 16 * 32 + 31 : fractions;
        set_element(&second, i, form == FIXED ? kept : y);
        set_element(&first, i * first.channels, form == FIXED ? floor(x) : x);
        if (form != PLANES)
            set_element(&first, 2 * i + 1, form == FIXED ? floor(y) : y);
    }
    const fov_image map1 = roi_of(t, &first), map2 = roi_of(t, &second);
    REQUIRE_OK(fov_remap(t->queue, src, &map1, form == PLANES || form == FIXED ? &map2 : NULL, dst,
                         &w->params));
}

static void warp(test_case *t, const trial *w, const fov_image *src, const fov_image *dst)
{
    fov_warp_params params = {sizeof params, w->is.interpolation, w->params.border,
                              .inverse = true};
    for (int c = 0; c < FOV_BORDER_VALUE_COUNT; c++)
        params.border_value[c] = w->params.border_value[c];
    if (w->is.form >= PLANES)
        remap(t, w, src, dst);
    else if (w->is.form == AFFINE)
        REQUIRE_OK(fov_warp_affine(t->queue, src, w->matrix, dst, &params));
    else
        REQUIRE_OK(fov_warp_perspective(t->queue, src, w->matrix, dst, &params));
}

static void try_variant(test_case *t, variant is, fov_border border, bool is_large)
{
    trial w = {is,
               {sizeof w.params, is.interpolation, border, .relative = random_int(t, 0, 3) == 0}};
    for (int c = 0; c < FOV_BORDER_VALUE_COUNT; c++)
        w.params.border_value[c] = random_real(t, -100, 300);
    const int batch = random_int(t, 0, 3) ? 1 : 2, most = random_int(t, 0, 5) ? 60 : 3;
    shape from = {0, 0, is.channels, batch}, to = from;
    from.width = is_large ? 608 : random_int(t, 1, most);
    from.height = is_large ? 30 : random_int(t, 1, most / 2);
    to.width = is_large ? random_int(t, 513, 560) : random_int(t, 1, 70);
    to.height = is_large ? 19 : random_int(t, 1, 7);
    w.src = random_image(t, from, t->depth);
    w.kept = random_image(t, to, t->depth);
    choose_positions(t, &w);

    const fov_image src = roi_of(t, &w.src), dst = roi_of(t, &w.kept), expected = reference(&w);
    warp(t, &w, &src, &dst);
    const double blended = fov_depth_is_float(t->depth) ? 0.02 : 1;
    expect_pixels(t, &dst, &expected, is.interpolation == FOV_INTER_NEAREST ? 1e-30 : blended);
    expect_same_everywhere(t, &dst);

    // Now with positions that have to be rounded.
    for (int i = 0; i < 8; i++)
        w.matrix[i] += random_real(t, -1, 1) * (i < 6 ? 0.1 : 0.01);
    for (int64_t i = 0; i < element_count(&w.positions) && is.form < FIXED; i++)
        ((double *)w.positions.host)[i] += random_real(t, 0, 0.1);
    warp(t, &w, &src, &dst);
    expect_same_everywhere(t, &dst);
}

static void try_borders(test_case *t, variant is)
{
    for (fov_border border = FOV_BORDER_CONSTANT; border <= FOV_BORDER_TRANSPARENT; border++)
        try_variant(t, is, border, false);
}

static const fov_interpolation interpolations[] = {FOV_INTER_LINEAR, FOV_INTER_NEAREST,
                                                   FOV_INTER_CUBIC, FOV_INTER_LANCZOS4};

// A round is an interpolation and a channel count. Forms take turns.
TEST_ROUNDS(warps_match_arithmetic, BLENDED_DEPTHS, 20)
{
    if (wants_few_kernels(t))
        return;
    const int turn = t->round + t->round / 4 * 3 + (int)t->depth;
    try_borders(t, (variant){turn % FORM_COUNT, interpolations[t->round % 4], 1 + t->round / 4});
}

// Few enough to compile everywhere, and between them they reach every line of the kernel.
TEST_ROUNDS(warps_span_groups_and_threads, BLENDED_DEPTHS, 2)
{
    static const variant variants[FOV_DEPTH_COUNT][2] = {
        [FOV_U8] = {{AFFINE, FOV_INTER_LINEAR, 3}, {PAIRS, FOV_INTER_CUBIC, 4}},
        [FOV_U16] = {{PLANES, FOV_INTER_NEAREST, 5}},
        [FOV_S16] = {{PERSPECTIVE, FOV_INTER_LINEAR, 2}},
        [FOV_F32] = {{AFFINE, FOV_INTER_LANCZOS4, 1}},
        [FOV_F64] = {{FIXED, FOV_INTER_LINEAR, 1}},
    };
    const variant is = variants[t->depth][t->round];
    // Without doubles, what matters is the snapped warps, for which OpenCV uses them.
    if (is.channels == 0 || (!t->device->info.has_f64 && t->depth < FOV_S16))
        return;
    try_variant(t, is, FOV_BORDER_CONSTANT, true);
    try_borders(t, is);
}

TEST_ROUNDS(warps_of_bytes_take_every_form, DEPTH_BIT(FOV_U8), 12)
{
    if (!wants_few_kernels(t))
        try_variant(t, (variant){t->round % FORM_COUNT, FOV_INTER_LINEAR, t->round < 6 ? 1 : 3},
                    (fov_border)random_int(t, FOV_BORDER_CONSTANT, FOV_BORDER_TRANSPARENT), true);
}

static void release_buffer(void *thing)
{
    fov_buffer *buffer = thing;
    fov_buffer_release(&buffer);
}

// GPUs copy a tile's source into their own memory when its rows are 16 bytes apart.
TEST_ROUNDS(warps_agree_at_any_angle, DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_S16) | DEPTH_BIT(FOV_F32),
            7)
{
    static const variant variants[] = {
        {AFFINE, FOV_INTER_LINEAR, 3},      {PERSPECTIVE, FOV_INTER_CUBIC, 1},
        {PERSPECTIVE, FOV_INTER_LINEAR, 4}, {AFFINE, FOV_INTER_LINEAR, 1},
        {AFFINE, FOV_INTER_LINEAR, 2},      {PERSPECTIVE, FOV_INTER_NEAREST, 3},
        {AFFINE, FOV_INTER_LANCZOS4, 3}};
    if (wants_few_kernels(t) && (t->depth != (t->round ? FOV_F32 : FOV_U8) || t->round > 1))
        return;
    claim_units(t, t->round % 3 == 1 ? NEVER_FILLED : ALWAYS_FILLED);
    trial w = {variants[t->round], .matrix = {[8] = 1}};
    const fov_image pixels = random_image(t, (shape){400, 80, w.is.channels, 1}, t->depth);
    fov_image whole[2], src, dst;
    for (int i = 0; i < 2; i++) {
        REQUIRE_OK(fov_image_create(t->device, 400, 80, w.is.channels, t->depth, &whole[i]));
        defer(release_buffer, whole[i].buffer);
        REQUIRE_OK(fov_copy(t->queue, &pixels, &whole[i]));
    }
    for (int i = 0; i < 3; i++) {
        const fov_border border = i < 2 ? FOV_BORDER_CONSTANT : FOV_BORDER_REPLICATE + t->round % 4;
        const int left = random_int(t, 0, 15), width = random_int(t, 130, 140);
        REQUIRE_OK(fov_image_crop(&whole[0], left, 1, 380, 77, &src));
        REQUIRE_OK(fov_image_crop(&whole[1], 4, 1, width, 75, &dst));
        const double degrees = random_real(t, 0, 360), scale = random_real(t, 0.5, 1.5);
        REQUIRE_OK(fov_rotation_matrix(60, 40, degrees, scale, w.matrix));
        w.matrix[2] += (i + t->round) % 2 ? 310 : -30;
        w.matrix[6] = random_real(t, -2e-4, 2e-4);
        w.params = (fov_remap_params){.border = border, .border_value = {1.1, 20, 30, 40}};
        warp(t, &w, &src, &dst);
        REQUIRE_OK(fov_image_crop(&whole[1], 0, 0, 148, 78, &dst));  // With what lies around it.
        expect_same_everywhere(t, &dst);
    }
}

TEST_ROUNDS(warps_pick_from_any_depth, FOV_ANY_DEPTH & ~BLENDED_DEPTHS, 3)
{
    if (!wants_few_kernels(t))
        try_borders(t, (variant){2 * t->round, FOV_INTER_NEAREST, 1 + 2 * t->round});
}
