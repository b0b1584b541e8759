// Options structs from releases older and newer than this one.
#include "harness/harness.h"

// Doubles {0, 100}, and gives the second pixel: 25 if blended, 0 if picked.
static fov_status second_pixel(const void *params, uint8_t *pixel)
{
    uint8_t in[] = {0, 100}, out[4] = {0, 77};
    const fov_image src = fov_image_wrap(in, 2, 1, 1, FOV_U8, 0);
    const fov_image dst = fov_image_wrap(out, 4, 1, 1, FOV_U8, 0);
    const fov_status status = fov_resize(NULL, &src, &dst, params);
    *pixel = out[1];
    return status;
}

TEST(params_of_an_older_release_get_defaults_for_the_rest)
{
    uint8_t pixel;
    fov_resize_params params = {offsetof(fov_resize_params, scale_x), FOV_INTER_NEAREST, -1, -1};
    REQUIRE(second_pixel(&params, &pixel) == FOV_OK && pixel == 0);
    params.size = sizeof params.size;
    REQUIRE(second_pixel(&params, &pixel) == FOV_OK && pixel == 25);
}

TEST(params_of_a_newer_release_work_unless_they_set_a_new_option)
{
    uint8_t pixel;
    struct {
        fov_resize_params known;
        int64_t added;
    } params = {{sizeof params, FOV_INTER_NEAREST}};
    REQUIRE(second_pixel(&params, &pixel) == FOV_OK && pixel == 0);
    params.added = INT64_MIN;
    REQUIRE_ERROR(second_pixel(&params, &pixel), FOV_ERR_UNSUPPORTED, "params: sets an option");
    REQUIRE(pixel == 77);
}

TEST(params_without_a_size_are_refused)
{
    uint8_t pixel;
    REQUIRE_ERROR(second_pixel(&(fov_resize_params){0}, &pixel), FOV_ERR_ARGUMENT, "FOV_PARAMS");
    REQUIRE_ERROR(second_pixel(&(fov_resize_params){SIZE_MAX}, &pixel), FOV_ERR_ARGUMENT,
                  "size is");
}
