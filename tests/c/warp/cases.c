// Warps at their limits, and what they refuse.
#include "harness/harness.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define ROW(depth, ...)                                                                            \
    row_of(t, depth, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

static fov_image row_of(test_case *t, fov_depth depth, const double *values, int count)
{
    const fov_image row = host_image((shape){count, 1, 1, 1}, depth);
    for (int i = 0; i < count; i++)
        set_element(&row, i, values[i]);
    return roi_of(t, &row);
}

static fov_image filled(test_case *t, shape size, fov_depth depth, double value)
{
    const fov_image image = filled_image(size, depth, value);
    return roi_of(t, &image);
}

static void expect_same(test_case *t, const fov_image *got, fov_image expected)
{
    expected = fetch(t, &expected);
    expect_pixels(t, got, &expected, EXACT);
}

TEST_TARGETS(warp_transparent_never_blends_dst_in)
{
    const fov_image src = filled(t, (shape){4, 3, 1, 1}, FOV_U8, 40);
    const fov_image x = ROW(FOV_F32, -5, -0.5, 1, 3, 3.5, NAN), y = ROW(FOV_F32, 1, 1, 1, 2, 1, 1);
    const fov_image dst = filled(t, shape_of(&x), FOV_U8, 200);
    REQUIRE_OK(fov_remap(t->queue, &src, &x, &y, &dst,
                         FOV_PARAMS(fov_remap_params, .border = FOV_BORDER_TRANSPARENT)));
    expect_same(t, &dst, ROW(FOV_U8, 200, 200, 40, 40, 200, 200));
}

TEST_TARGETS(warp_reaches_past_16_bit_coordinates)
{
    const fov_image pixels = host_image((shape){40000, 2, 1, 1}, FOV_U8);
    for (int i = 0; i < element_count(&pixels); i++)
        set_element(&pixels, i, i % 40000 % 251);
    const fov_image src = roi_of(t, &pixels);
    const fov_image x = filled(t, (shape){67, 1, 1, 1}, FOV_F32, 39000);
    const fov_image y = filled(t, shape_of(&x), FOV_F32, 0),
                    dst = guarded_roi(t, shape_of(&x), FOV_U8);
    for (int i = 0; i < (wants_few_kernels(t) ? 1 : FOV_INTER_LANCZOS4 + 1); i++) {
        if (i == FOV_INTER_NEAREST_EXACT)
            continue;
        REQUIRE_OK(fov_remap(t->queue, &src, &x, &y, &dst,
                             FOV_PARAMS(fov_remap_params, .interpolation = i)));
        expect_same(t, &dst, filled(t, shape_of(&x), FOV_U8, 95));
    }
}

TEST_TARGETS(warp_of_one_pixel_is_that_pixel)
{
    const fov_image src = filled(t, (shape){1, 1, 3, 1}, FOV_U8, 93);
    const fov_image dst = guarded_roi(t, (shape){67, 3, 3, 1}, FOV_U8);
    for (int i = 0; i < (wants_few_kernels(t) ? 1 : FOV_INTER_LANCZOS4 + 1); i++) {
        for (int border = 0; border <= FOV_BORDER_TRANSPARENT && i != FOV_INTER_NEAREST_EXACT;
             border++) {
            REQUIRE_OK(fov_warp_affine(t->queue, &src, (const double[]){1, 0, 1.5, 0, 1, 0.5}, &dst,
                                       FOV_PARAMS(fov_warp_params, i, border, {93, 93, 93})));
            expect_same(t, &dst, filled(t, shape_of(&dst), FOV_U8, 93));
        }
    }
}

TEST_TARGETS(warp_gives_the_border_for_nan_and_huge_positions)
{
    const fov_image src = ROW(FOV_U8, 10, 20, 30);
    const fov_image x = ROW(FOV_F32, NAN, INFINITY, -INFINITY, 3e9, -1e30, 65537, 1, 1);
    const fov_image y = ROW(FOV_F32, 0, 0, 0, 0, 0, 0, NAN, 0x1p32);
    const fov_image dst = guarded_roi(t, shape_of(&x), FOV_U8);
    for (int i = 0; i < (wants_few_kernels(t) ? 1 : FOV_INTER_LANCZOS4 + 1); i++) {
        if (i == FOV_INTER_NEAREST_EXACT)
            continue;
        REQUIRE_OK(fov_remap(t->queue, &src, &x, &y, &dst,
                             FOV_PARAMS(fov_remap_params, i, .border_value = {7})));
        expect_same(t, &dst, filled(t, shape_of(&x), FOV_U8, 7));
        REQUIRE_OK(fov_remap(t->queue, &src, &x, &y, &dst,
                             FOV_PARAMS(fov_remap_params, i, FOV_BORDER_REPLICATE)));
        expect_same(t, &dst, ROW(FOV_U8, 10, 30, 10, 30, 10, 30, 20, 20));
    }
}

TEST_TARGETS(warp_through_the_horizon_is_the_same_everywhere)
{
    if (wants_few_kernels(t))
        return;
    const fov_image src = random_roi(t, (shape){40, 30, 1, 1}, FOV_U8);
    const fov_image dst = guarded_roi(t, (shape){70, 40, 1, 1}, FOV_U8);
    const double matrices[][9] = {{1, 0, -32, 0, 1, -8, 0.0625, 0, -2},
                                  {NAN, 1, 1, 1, 1, 1, 1, 1, 1},
                                  {1e300, 0, 0, 0, 1e-300, 0, 0, 0, 1},
                                  {0}};
    for (int i = 0; i < 2 * COUNT_OF(matrices); i++) {
        const fov_border border = i % 2 ? FOV_BORDER_WRAP : FOV_BORDER_CONSTANT;
        REQUIRE_OK(
            fov_warp_perspective(t->queue, &src, matrices[i / 2], &dst,
                                 FOV_PARAMS(fov_warp_params, .border = border, .inverse = true)));
        expect_same_everywhere(t, &dst);
    }
}

TEST_TARGETS(warp_may_overwrite_its_source)
{
    const double matrix[] = {0.9, 0.2, 1, -0.1, 1.1, 2};
    const fov_image image = random_roi(t, (shape){50, 20, 3, 2}, FOV_U8);
    const fov_image apart = guarded_roi(t, shape_of(&image), FOV_U8);
    REQUIRE_OK(fov_warp_affine(t->queue, &image, matrix, &apart, NULL));
    REQUIRE_OK(fov_warp_affine(t->queue, &image, matrix, &image, NULL));
    expect_same(t, &image, apart);
}

TEST_TARGETS(warp_takes_more_rows_and_images_than_one_launch)
{
    if (!t->device->info.is_gpu)
        return;
    const shape sizes[] = {{1, 1, 1, 70000}, {1, 2200000, 1, 1}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const fov_image src = random_roi(t, sizes[i], FOV_U8),
                        dst = guarded_roi(t, sizes[i], FOV_U8);
        REQUIRE_OK(fov_warp_affine(t->queue, &src, (const double[]){1, 0, 0, 0, 1, 0}, &dst, NULL));
        expect_same(t, &dst, src);
    }
}

enum {
    FENCED_ROWS = 10
};

// Each row of dst stays on one column near an end of src's rows.
static void warp_both_ends(test_case *t, const fov_image *src, fov_interpolation interpolation)
{
    const shape size = {16, 48, src->channels, 1};
    const fov_image dst = host_image(size, src->depth), expected = host_image(size, src->depth);
    const fov_image packed = fetch(t, src);
    const fov_warp_params params = {sizeof params, interpolation, .inverse = true};
    for (int end = 0; end < 2; end++) {
        const double matrix[] = {0, 0.25, end * src->width - 6, 0.1, 0, 4};
        REQUIRE_OK(fov_warp_affine(NULL, src, matrix, &dst, &params));
        REQUIRE_OK(fov_warp_affine(NULL, &packed, matrix, &expected, &params));
        REQUIRE(memcmp(dst.host, expected.host, (size_t)fov_image_bytes(&dst)) == 0);
    }
}

// Nothing between the rows can be read, and in the second round they span over 2^31 bytes.
TEST_ROUNDS(warp_reads_nothing_beside_its_rows,
            DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_S16) | DEPTH_BIT(FOV_F32), 2)
{
    if (!fov_queue_is_cpu(t->queue))
        return;
    const int page = (int)sysconf(_SC_PAGESIZE), row_bytes = 3 * page;
    const int64_t stride = t->round ? 1 << 28 : row_bytes + page;
    const size_t bytes = (size_t)(stride * (FENCED_ROWS + 1));
    uint8_t *all = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(all != MAP_FAILED);
    for (int y = 0; y < FENCED_ROWS; y++) {
        uint8_t *row = all + page + y * stride;
        REQUIRE(mprotect(row, (size_t)row_bytes, PROT_READ | PROT_WRITE) == 0);
        for (int i = 0; i < row_bytes; i++)
            row[i] = (uint8_t)random_int(t, 48, 79);  // Floats of such bytes are ordinary.
    }
    for (int channels = 1; channels <= 4; channels++) {
        const int width = row_bytes / channels / (int)depth_bytes(t->depth);
        const fov_image src =
            fov_image_wrap(all + page, width, FENCED_ROWS, channels, t->depth, stride);
        warp_both_ends(t, &src, FOV_INTER_NEAREST);
        warp_both_ends(t, &src, FOV_INTER_LINEAR);
        warp_both_ends(t, &src, FOV_INTER_CUBIC);
        warp_both_ends(t, &src, FOV_INTER_LANCZOS4);
    }
    munmap(all, bytes);
}

TEST(warps_name_the_argument_at_fault)
{
    const double matrix[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const fov_image src = host_image((shape){8, 6, 1, 2}, FOV_F32);
    const fov_image dst = host_image((shape){5, 4, 1, 2}, FOV_F32);
    const fov_image map = host_image((shape){5, 4, 1, 1}, FOV_F32);
    const fov_image pairs = host_image((shape){5, 4, 2, 1}, FOV_F32);
    const fov_image many = host_image((shape){5, 4, 2, 3}, FOV_F32);
    const fov_image ints = host_image((shape){5, 4, 1, 2}, FOV_S32);
    fov_image empty = dst, part = src, wide = src;
    empty.width = 0, part.width = 4, wide.width = (1 << 24) + 1;
    REQUIRE_ERROR(fov_warp_affine(NULL, &src, NULL, &dst, NULL), FOV_ERR_ARGUMENT, "matrix:");
    REQUIRE_ERROR(fov_warp_affine(NULL, &src, matrix, &empty, NULL), FOV_ERR_SHAPE,
                  "dst: is empty");
    REQUIRE_ERROR(fov_warp_affine(NULL, &src, matrix, &part, NULL), FOV_ERR_ARGUMENT, "overlaps");
    REQUIRE_ERROR(fov_warp_affine(NULL, &wide, matrix, &dst, NULL), FOV_ERR_UNSUPPORTED, "src:");
    REQUIRE_ERROR(fov_warp_perspective(NULL, &ints, matrix, &dst, NULL), FOV_ERR_DEPTH, "src:");
    REQUIRE_ERROR(fov_warp_perspective(NULL, &src, matrix, &ints, NULL), FOV_ERR_DEPTH, "dst:");
    REQUIRE_ERROR(fov_warp_affine(NULL, &src, matrix, &dst,
                                  FOV_PARAMS(fov_warp_params, FOV_INTER_NEAREST_EXACT)),
                  FOV_ERR_ARGUMENT, "interpolation");
    REQUIRE_ERROR(fov_remap(NULL, &src, NULL, &map, &dst, NULL), FOV_ERR_ARGUMENT, "map1:");
    REQUIRE_ERROR(fov_remap(NULL, &src, &map, NULL, &dst, NULL), FOV_ERR_ARGUMENT,
                  "map2: is missing");
    REQUIRE_ERROR(fov_remap(NULL, &src, &pairs, &map, &dst, NULL), FOV_ERR_ARGUMENT,
                  "map2: is given");
    REQUIRE_ERROR(fov_remap(NULL, &src, &map, &src, &dst, NULL), FOV_ERR_SHAPE, "map2:");
    REQUIRE_ERROR(fov_remap(NULL, &src, &many, NULL, &dst, NULL), FOV_ERR_SHAPE,
                  "map1: is a batch");
    REQUIRE_ERROR(fov_remap(NULL, &src, &dst, &dst, &dst, NULL), FOV_ERR_ARGUMENT, "overlaps map1");
    REQUIRE_ERROR(fov_convert_maps(NULL, &pairs, NULL, &map, &map), FOV_ERR_ARGUMENT, "dst2:");
    REQUIRE_ERROR(fov_affine_from_points(NULL, matrix, NULL), FOV_ERR_ARGUMENT, "from:");
}
