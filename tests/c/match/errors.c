// What matching refuses.
#include "harness/harness.h"

#include <math.h>

static fov_image rows(int count, int length, fov_depth depth)
{
    return host_image((shape){length, count, 1, 1}, depth);
}

// Three queries of eight floats, with k = 2.
static fov_status match_with(fov_image train, const fov_match_params *params)
{
    const fov_image query = rows(3, 8, FOV_F32);
    const fov_image indices = rows(3, 2, FOV_S32), distances = rows(3, 2, FOV_F32);
    return fov_match(NULL, &query, &train, 1, &indices, &distances, params);
}

#define WITH(...) FOV_PARAMS(fov_match_params, __VA_ARGS__)

TEST(matcher_refuses_descriptors_that_do_not_go_together)
{
    const fov_image train = rows(5, 8, FOV_F32);
    REQUIRE_OK(match_with(train, NULL));
    REQUIRE_ERROR(match_with(rows(5, 9, FOV_F32), NULL), FOV_ERR_SHAPE, "train: its descriptors");
    REQUIRE_ERROR(match_with(rows(5, 8, FOV_U8), NULL), FOV_ERR_DEPTH, "train: is u8");
    REQUIRE_ERROR(match_with(host_image((shape){8, 5, 1, 2}, FOV_F32), NULL), FOV_ERR_SHAPE,
                  "train: is a batch of 2");
    REQUIRE_ERROR(match_with(train, WITH(.norm = FOV_MATCH_HAMMING)), FOV_ERR_DEPTH, "need u8");
    REQUIRE_ERROR(match_with(train, WITH(.norm = FOV_MATCH_HAMMING2)), FOV_ERR_DEPTH, "need u8");

    fov_matches found;
    const fov_image doubles = rows(3, 8, FOV_F64), sets[] = {train, rows(2, 7, FOV_F32)};
    const fov_image too_long = rows(1, FOV_MATCH_MAX_LENGTH + 1, FOV_U8);
    REQUIRE_ERROR(fov_match_radius(NULL, &doubles, &doubles, 1, 1, NULL, &found), FOV_ERR_DEPTH,
                  "query: is f64");
    REQUIRE_ERROR(fov_match_radius(NULL, &train, sets, 2, 1, NULL, &found), FOV_ERR_SHAPE,
                  "train[1]:");
    REQUIRE_ERROR(fov_match_radius(NULL, &too_long, &too_long, 1, 1, NULL, &found), FOV_ERR_SHAPE,
                  "more than 1048576");

    fov_image repeated[] = {train, train};
    repeated[0].height = INT32_MAX;
    repeated[0].row_stride = 0;
    REQUIRE_ERROR(fov_match_radius(NULL, &train, repeated, 2, 1, NULL, &found), FOV_ERR_SHAPE,
                  "train: has 2^31");
}

TEST(matcher_refuses_bad_options)
{
    const fov_image train = rows(5, 8, FOV_F32);
    const fov_image turned = rows(5, 3, FOV_U8), floats = rows(3, 5, FOV_F32);
    const fov_image *masks[] = {&turned, &floats};
    REQUIRE_ERROR(match_with(train, WITH(.masks = masks)), FOV_ERR_SHAPE, "mask: must have");
    REQUIRE_ERROR(match_with(train, WITH(.masks = masks + 1)), FOV_ERR_DEPTH, "mask: is f32");
    REQUIRE_ERROR(match_with(train, WITH(.norm = 5)), FOV_ERR_ARGUMENT, "norm: 5");
    REQUIRE_ERROR(match_with(train, WITH(.ratio = 1.5F)), FOV_ERR_ARGUMENT, "ratio: 1.5");
    REQUIRE_ERROR(match_with(train, WITH(.ratio = NAN)), FOV_ERR_ARGUMENT, "ratio: nan");
    REQUIRE_ERROR(match_with(train, WITH(.ratio = 0.5F)), FOV_ERR_ARGUMENT, "ratio: needs k = 1");
    REQUIRE_ERROR(match_with(train, WITH(.cross_check = true)), FOV_ERR_ARGUMENT,
                  "cross_check: needs k = 1");
    REQUIRE_ERROR(match_with(train, WITH(.has_radius = true, .radius = -1)), FOV_ERR_ARGUMENT,
                  "radius: -1");
    REQUIRE_ERROR(match_with(train, WITH(.radius = 2)), FOV_ERR_ARGUMENT, "has_radius is not");

    fov_matches found;
    REQUIRE_ERROR(fov_match_radius(NULL, &train, &train, 1, NAN, NULL, &found), FOV_ERR_ARGUMENT,
                  "radius: nan");
    REQUIRE_ERROR(fov_match_radius(NULL, &train, &train, 1, 1, WITH(.cross_check = true), &found),
                  FOV_ERR_ARGUMENT, "are for fov_match");
    REQUIRE_ERROR(fov_match_radius(NULL, &train, &train, 1, 1, NULL, NULL), FOV_ERR_ARGUMENT,
                  "matches: is NULL");
    REQUIRE_ERROR(fov_match_radius(NULL, &train, NULL, 1, 1, NULL, &found), FOV_ERR_ARGUMENT,
                  "train: is NULL");
    REQUIRE_ERROR(fov_match_radius(NULL, &train, &train, -1, 1, NULL, &found), FOV_ERR_ARGUMENT,
                  "sets: -1");
}

TEST(matcher_refuses_results_that_do_not_fit)
{
    const fov_image query = rows(3, 2, FOV_F32), indices = rows(3, 2, FOV_S32);
    const fov_image wide = rows(3, 3, FOV_F32), tall = rows(4, 2, FOV_S32);
    REQUIRE_ERROR(fov_match(NULL, &query, &query, 1, NULL, &wide, NULL), FOV_ERR_ARGUMENT,
                  "indices: is NULL");
    REQUIRE_ERROR(fov_match(NULL, &query, &query, 1, &wide, &wide, NULL), FOV_ERR_DEPTH,
                  "indices: is f32");
    REQUIRE_ERROR(fov_match(NULL, &query, &query, 1, &tall, &wide, NULL), FOV_ERR_SHAPE,
                  "indices:");
    REQUIRE_ERROR(fov_match(NULL, &query, &query, 1, &indices, &wide, NULL), FOV_ERR_SHAPE,
                  "distances:");
    REQUIRE_ERROR(fov_match(NULL, &query, &query, 1, &indices, &query, NULL), FOV_ERR_ARGUMENT,
                  "distances:");
}
