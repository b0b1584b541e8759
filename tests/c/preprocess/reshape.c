// Programs with resized inputs and planar outputs, against the separate calls.
#include "harness/programs.h"

#include <string.h>

#define USING(...) FOV_PARAMS(fov_resize_params, .interpolation = __VA_ARGS__)

static fov_image resized_on_host(const fov_image *src, shape size, const fov_resize_params *params)
{
    size.channels = src->channels;
    const fov_image dst = host_image(size, src->depth);
    REQUIRE_OK(fov_resize(NULL, src, &dst, params));
    return dst;
}

static shape planes_shape(shape size)
{
    return (shape){size.width, size.height, 1, size.batch * size.channels};
}

static fov_image as_planes(const fov_image *src)
{
    const fov_image planes = host_image(planes_shape(shape_of(src)), src->depth);
    const int64_t size = depth_bytes(src->depth);
    for (int plane = 0; plane < planes.batch; plane++)
        for (int y = 0; y < src->height; y++)
            for (int64_t x = 0; x < src->width; x++)
                memcpy(fov_row(&planes, plane, y) + x * size,
                       fov_row(src, plane / src->channels, y) +
                           (x * src->channels + plane % src->channels) * size,
                       (size_t)size);
    return planes;
}

// Equal sizes and whole factors have methods of their own.
static shape random_source(test_case *t, shape size, fov_resize_params *params)
{
    const int way = random_int(t, 0, 5);
    shape source = random_shape(t, 1);
    if (way < 4 && size.width * size.height < 20000)
        source = (shape){size.width * (way % 3 + 1), size.height * (way % 3 + 1)};
    if (way == 3 && source.width == size.width && source.height == size.height) {
        source =
            (shape){size.width * 4 - 1, size.height * 4 - 1};  // The last blocks are cut short.
        params->scale_x = params->scale_y = 0.25;
    }
    return (shape){source.width, source.height, size.channels, size.batch};
}

#define RESIZED_DEPTHS                                                                             \
    (DEPTH_BIT(FOV_U8) | DEPTH_BIT(FOV_U16) | DEPTH_BIT(FOV_S16) | DEPTH_BIT(FOV_F32) |            \
     DEPTH_BIT(FOV_F64))

// Takes a resized image from a plain one, and writes the result both ways.
TEST_ROUNDS(reshape_has_the_bits_of_separate_calls, RESIZED_DEPTHS, 36)
{
    const bool few = wants_few_kernels(t);
    if (few && t->depth != FOV_U8 && t->depth != FOV_F32)
        return;
    fov_resize_params *params = USING((fov_interpolation)(t->round % 6));
    shape size = random_shape(t, 4);
    size.channels = 1 + (t->round + t->round / 6 % 2) % 4;
    if (few) {
        params->interpolation = t->depth == FOV_U8 ? FOV_INTER_AREA : FOV_INTER_CUBIC;
        size.channels = 3;
    }
    const fov_image pixels = random_image(t, random_source(t, size, params), t->depth);
    const fov_image other = random_image(t, size, t->depth);
    const fov_image expected = resized_on_host(&pixels, size, params);
    REQUIRE_OK(fov_subtract(NULL, &other, &expected, &expected, NULL));

    fov_program *program = new_program();
    fov_value a, b, gap;
    REQUIRE_OK(fov_program_resized_input(program, t->depth, size.channels, 0, 0, params, &a));
    REQUIRE_OK(fov_program_input(program, t->depth, size.channels, &b));
    REQUIRE_OK(fov_program_apply(program, OP("subtract"), FOV_VALUES(b, a), NULL, t->depth, &gap));
    REQUIRE_OK(fov_program_output(program, gap));
    REQUIRE_OK(fov_program_planar_output(program, gap));
    REQUIRE_OK(fov_program_planar_output(program, b));

    const fov_image src = roi_of(t, &pixels), in_place = roi_of(t, &other);
    const fov_image planes = guarded_roi(t, planes_shape(size), t->depth);
    const fov_image old_planes = guarded_roi(t, planes_shape(size), t->depth);
    REQUIRE_OK(fov_program_run(t->queue, program, IMAGES(&src, &in_place),
                               IMAGES(&in_place, &planes, &old_planes)));
    const fov_image expected_planes = as_planes(&expected), expected_old = as_planes(&other);
    expect_pixels(t, &in_place, &expected, EXACT);
    expect_pixels(t, &planes, &expected_planes, EXACT);
    expect_pixels(t, &old_planes, &expected_old, EXACT);
}

TEST_ROUNDS(reshape_resizes_each_input_in_its_own_way, DEPTH_BIT(FOV_U8), 6)
{
    shape size = random_shape(t, 1);
    size.channels = 3;
    const fov_image picture = random_image(t, random_source(t, size, USING(0)), FOV_U8);
    const fov_image labels = random_image(t, (shape){7, 5, 1, size.batch}, FOV_S32);
    const fov_image table = random_image(t, (shape){256, 1, 1, 1}, FOV_F16);
    const fov_resize_params *nearest = USING(FOV_INTER_NEAREST_EXACT);

    fov_program *program = new_program();
    fov_value a, b;
    REQUIRE_OK(fov_program_resized_input(program, FOV_U8, 3, 0, 0, NULL, &a));
    REQUIRE_OK(fov_program_lookup(program, a, FOV_F16, 1, &a));
    REQUIRE_OK(
        fov_program_resized_input(program, FOV_S32, 1, size.width, size.height, nearest, &b));
    REQUIRE_OK(fov_program_planar_output(program, a));
    REQUIRE_OK(fov_program_planar_output(program, b));
    const fov_image in[] = {roi_of(t, &picture), roi_of(t, &table), roi_of(t, &labels)};
    const fov_image planes = guarded_roi(t, planes_shape(size), FOV_F16);
    const fov_image grown =
        guarded_roi(t, (shape){size.width, size.height, 1, size.batch}, FOV_S32);
    REQUIRE_OK(
        fov_program_run(t->queue, program, IMAGES(in, in + 1, in + 2), IMAGES(&planes, &grown)));

    const fov_image indices = resized_on_host(&picture, size, NULL),
                    found = host_image(size, FOV_F16);
    REQUIRE_OK(fov_lookup(NULL, &indices, &table, &found, NULL));
    const fov_image expected = as_planes(&found),
                    expected_grown = resized_on_host(&labels, size, nearest);
    expect_pixels(t, &planes, &expected, EXACT);
    expect_pixels(t, &grown, &expected_grown, EXACT);
}

TEST_TARGETS(reshape_resizes_wide_pixels_beforehand)
{
    const shape size = {9, 4, 7, 2};
    const fov_image pixels = random_image(t, (shape){5, 11, 7, 2}, FOV_U8),
                    src = roi_of(t, &pixels);
    const fov_image dst = guarded_roi(t, size, FOV_U8),
                    expected = resized_on_host(&pixels, size, NULL);
    fov_program *program = new_program();
    fov_value a;
    REQUIRE_OK(fov_program_resized_input(program, FOV_U8, 7, 0, 0, NULL, &a));
    REQUIRE_ERROR(fov_program_planar_output(program, a), FOV_ERR_UNSUPPORTED, "value: has 7");
    REQUIRE_OK(fov_program_output(program, a));
    REQUIRE_OK(fov_program_run(t->queue, program, IMAGES(&src), IMAGES(&dst)));
    expect_pixels(t, &dst, &expected, EXACT);
}

TEST(reshape_refuses_bad_arguments_and_leaves_outputs)
{
    fov_program *program = new_program(), *reducing = new_program();
    fov_value a, b;
    REQUIRE_ERROR(fov_program_resized_input(program, FOV_S32, 3, 0, 0, NULL, &a), FOV_ERR_DEPTH,
                  "input: is s32");
    REQUIRE_ERROR(fov_program_resized_input(program, FOV_U8, 3, -1, 0, NULL, &a), FOV_ERR_SHAPE,
                  "width: is negative");
    REQUIRE_ERROR(fov_program_resized_input(program, FOV_U8, 3, 0, 0, USING(9), &a),
                  FOV_ERR_ARGUMENT, "not an interpolation");
    REQUIRE_OK(fov_program_input(program, FOV_U8, 3, &a));
    REQUIRE_OK(fov_program_resized_input(program, FOV_U8, 3, 0, 0, USING(0, 2, 2), &b));
    REQUIRE_OK(fov_program_planar_output(program, b));
    REQUIRE_OK(fov_program_resized_input(reducing, FOV_U8, 3, 0, 0, NULL, &b));
    REQUIRE_OK(fov_program_reduce(reducing, FOV_REDUCE_SUM, b, NULL, NULL));

    const fov_image small = random_roi(t, (shape){4, 3, 3, 1}, FOV_U8);
    const fov_image large = random_roi(t, (shape){8, 6, 3, 1}, FOV_U8);
    const fov_image pixels = random_image(t, (shape){8, 6, 1, 3}, FOV_U8), dst = roi_of(t, &pixels);
    fov_image first, inside = small;
    REQUIRE_OK(fov_image_select(&dst, 0, &first));
    inside = fov_image_wrap(fov_image_pixels(&dst), 4, 3, 3, FOV_U8, 0);
    inside.row_stride = 0;
    REQUIRE_ERROR(fov_program_run(NULL, program, IMAGES(&large, &large), IMAGES(&dst)),
                  FOV_ERR_SHAPE, "inputs[1]: is resized to 16x12, but another image is 8x6");
    REQUIRE_ERROR(fov_program_run(NULL, program, IMAGES(&large, &small), IMAGES(&first)),
                  FOV_ERR_SHAPE, "outputs[0]: is a batch of 1");
    REQUIRE_ERROR(fov_program_run(NULL, program, IMAGES(&large, &inside), IMAGES(&dst)),
                  FOV_ERR_ARGUMENT, "outputs[0]: overlaps inputs[1]");
    REQUIRE_ERROR(fov_program_run(NULL, reducing, IMAGES(&small), IMAGES(&dst)), FOV_ERR_SHAPE,
                  "an input must give its size");
    expect_pixels(t, &dst, &pixels, EXACT);
}
