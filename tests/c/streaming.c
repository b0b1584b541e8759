// Results that are written past the caches.
#include "core/streaming.h"

#include "harness/harness.h"

#include <string.h>

enum {
    MEGABYTE = 1 << 20,
    WIDTH = 683,  // Pixels of three bytes, or of one float.
    HEIGHT = 520,
};

static void pass_more_than_any_cache(void)
{
    static uint8_t pixel;
    const fov_image other = {.host = &pixel, .width = 1, .height = 1, .channels = 1, .batch = 1};
    REQUIRE(fov_streaming_pays(&other, (int64_t)1 << 40));
}

TEST(streaming_is_for_large_results_that_no_cache_holds)
{
    const fov_image large = host_image((shape){1024, 1024, 1, 1}, FOV_U8);
    const fov_image small = host_image((shape){128, 128, 1, 1}, FOV_U8);
    pass_more_than_any_cache();
    REQUIRE(!fov_streaming_pays(&small, 2 * MEGABYTE));
    REQUIRE(fov_streaming_pays(&large, 2 * MEGABYTE));
    for (int i = 0; i < 1000; i++)  // A buffer that is used again and again stays in the cache.
        REQUIRE(!fov_streaming_pays(&large, 2 * MEGABYTE));
    pass_more_than_any_cache();
    REQUIRE(fov_streaming_pays(&large, 2 * MEGABYTE));
}

TEST(streaming_spares_each_of_many_buffers_in_use)
{
    fov_image result = host_image((shape){256, 128, 1, 1}, FOV_U8);
    pass_more_than_any_cache();
    for (int round = 0; round < 3; round++) {
        for (uintptr_t i = 1; i <= 100; i++) {
            result.host = (void *)(i * i * i * 4096);  // Never read, and the same in every run.
            REQUIRE(fov_streaming_pays(&result, fov_image_bytes(&result)) == (round == 0));
        }
    }
}

TEST(streaming_finds_the_first_step_that_starts_a_line)
{
    static _Alignas(LINE_BYTES) const uint8_t line[LINE_BYTES];
    for (int start = 0; start < LINE_BYTES; start++) {
        for (int size = 1; size <= 3 * LINE_BYTES; size++) {
            int steps = 0;
            while (steps < LINE_BYTES && (start + steps * size) % LINE_BYTES)
                steps++;
            REQUIRE(steps_to_line(line + start, size) == steps % LINE_BYTES);
        }
    }
}

static fov_status add_colour(const fov_image *src, const fov_image *dst)
{
    return fov_add(NULL, src, FOV_SCALAR(10, 20, 30), dst, NULL);
}

static fov_status scale(const fov_image *src, const fov_image *dst)
{
    return fov_convert(NULL, src, 0.3, 2, dst, NULL);
}

static fov_status threshold(const fov_image *src, const fov_image *dst)
{
    return fov_threshold_binary(NULL, src, 50, 200, dst, NULL);
}

static fov_status multiply(const fov_image *src, const fov_image *dst)
{
    return fov_multiply(NULL, src, src, 0.01, dst, NULL);
}

static fov_status mirror(const fov_image *src, const fov_image *dst)
{
    return fov_flip(NULL, src, FOV_FLIP_HORIZONTAL, dst);
}

static fov_status transpose(const fov_image *src, const fov_image *dst)
{
    return fov_transpose(NULL, src, dst);
}

static fov_status pad(const fov_image *src, const fov_image *dst)
{
    return fov_copy_make_border(
        NULL, src, 5, 5, dst,
        FOV_PARAMS(fov_copy_make_border_params, .border = FOV_BORDER_REPLICATE));
}

static fov_status merge(const fov_image *src, const fov_image *dst)
{
    return fov_merge(NULL, (fov_image[]){*src, *src, *src}, 3, dst);
}

static fov_status integrate(const fov_image *src, const fov_image *dst)
{
    return fov_integral(NULL, src, dst, NULL);
}

static fov_status blur(const fov_image *src, const fov_image *dst)
{
    return fov_gaussian_blur(NULL, src, 3, 3, 0, 0, dst, NULL);
}

static fov_status enlarge(const fov_image *src, const fov_image *dst)
{
    return fov_pyramid_up(NULL, src, dst);
}

static fov_status resize(const fov_image *src, const fov_image *dst)
{
    return fov_resize(NULL, src, dst, NULL);
}

static fov_status drop_alpha(const fov_image *src, const fov_image *dst)
{
    return fov_convert_color(NULL, src, FOV_COLOR_BGR, FOV_COLOR_RGB, dst);
}

static fov_status decode(const fov_image *src, const fov_image *dst)
{
    return fov_convert_color(NULL, src, FOV_COLOR_NV12, FOV_COLOR_RGB, dst);
}

static const struct {
    fov_status (*run)(const fov_image *src, const fov_image *dst);
    shape src;
    fov_depth src_depth, dst_depth;
    int width;
} ways[] = {
    {add_colour, {WIDTH, HEIGHT, 3, 1}, FOV_U8, FOV_U8, WIDTH},
    {scale, {WIDTH, HEIGHT, 1, 1}, FOV_U8, FOV_F32, WIDTH},
    {threshold, {WIDTH, HEIGHT, 3, 1}, FOV_U8, FOV_U8, WIDTH},
    {multiply, {WIDTH, HEIGHT, 3, 1}, FOV_U8, FOV_U8, WIDTH},
    {multiply, {WIDTH, HEIGHT, 3, 1}, FOV_F32, FOV_U8, WIDTH},
    {multiply, {WIDTH, HEIGHT, 1, 1}, FOV_U8, FOV_F32, WIDTH},
    {mirror, {WIDTH, HEIGHT, 3, 1}, FOV_U8, FOV_U8, WIDTH},
    {transpose, {HEIGHT, WIDTH, 3, 1}, FOV_U8, FOV_U8, WIDTH},
    {pad, {WIDTH - 9, HEIGHT - 9, 3, 1}, FOV_U8, FOV_U8, WIDTH},
    {merge, {WIDTH, HEIGHT, 1, 1}, FOV_U8, FOV_U8, WIDTH},
    {integrate, {WIDTH - 1, HEIGHT - 1, 1, 1}, FOV_U8, FOV_F32, WIDTH},
    {blur, {WIDTH, HEIGHT, 3, 1}, FOV_U8, FOV_U8, WIDTH},
    {enlarge, {WIDTH / 2 + 1, HEIGHT / 2, 3, 1}, FOV_U8, FOV_U8, WIDTH + 1},
    {resize, {300, 200, 3, 1}, FOV_U8, FOV_U8, WIDTH},
    {resize, {300, 200, 1, 1}, FOV_F32, FOV_F32, WIDTH},
    {resize, {2 * WIDTH, 2 * HEIGHT, 3, 1}, FOV_U8, FOV_U8, WIDTH},
    {drop_alpha, {WIDTH, HEIGHT, 4, 1}, FOV_U8, FOV_U8, WIDTH},
    {decode, {WIDTH + 1, HEIGHT / 2 * 3, 1, 1}, FOV_U8, FOV_U8, WIDTH + 1},
};

// Into a view, whose surroundings must stay as they are too.
TEST_ROUNDS(streaming_changes_no_result, DEPTH_BIT(FOV_U8), COUNT_OF(ways))
{
    if (!fov_queue_is_cpu(t->queue))
        return;
    const int width = ways[t->round].width;
    const fov_depth depth = ways[t->round].dst_depth;
    const fov_image src = host_image(ways[t->round].src, ways[t->round].src_depth);
    for (int64_t i = 0; i < fov_image_bytes(&src); i++)  // No float is a NaN.
        ((uint8_t *)fov_image_pixels(&src))[i] = (uint8_t)((i * i >> 7) % 251 % 127);

    fov_image results[2], view;
    for (int is_cached = 0; is_cached < 2; is_cached++) {
        results[is_cached] =
            host_image((shape){width + 3, HEIGHT, depth == FOV_U8 ? 3 : 1, 1}, depth);
        REQUIRE_OK(fov_image_crop(&results[is_cached], 1, 0, width, HEIGHT, &view));
        pass_more_than_any_cache();
        if (is_cached)
            REQUIRE(fov_streaming_pays(&view, MEGABYTE));
        REQUIRE_OK(ways[t->round].run(&src, &view));
    }
    REQUIRE(!memcmp(fov_image_pixels(&results[0]), fov_image_pixels(&results[1]),
                    (size_t)fov_image_bytes(results)));
}
