#include "harness/programs.h"

#include <math.h>

#define NUMBERS(...) ((const double[]){__VA_ARGS__})

static fov_value input_like(fov_program *program, const fov_image *image)
{
    fov_value value;
    REQUIRE_OK(fov_program_input(program, image->depth, image->channels, &value));
    return value;
}

static fov_value apply(fov_program *program, const char *name, const fov_value *images,
                       const double *numbers, fov_depth depth)
{
    fov_value result;
    REQUIRE_OK(fov_program_apply(program, OP(name), images, numbers, depth, &result));
    return result;
}

enum {
    CHAIN_LENGTH = 7
};

// Any row but those whose operands must have one depth or one channel, or that give one channel.
static const fov_operation *random_operation(test_case *t)
{
    static const char *const names[] = {"convert",
                                        "scale_abs",
                                        "add",
                                        "subtract",
                                        "absdiff",
                                        "min",
                                        "max",
                                        "multiply",
                                        "divide",
                                        "add_weighted",
                                        "accumulate_product",
                                        "greater",
                                        "not_equal",
                                        "threshold_trunc",
                                        "exp",
                                        "log",
                                        "sqrt",
                                        "pow",
                                        "magnitude",
                                        "phase",
                                        "polar_x"};
    return OP(names[random_int(t, 0, COUNT_OF(names) - 1)]);
}

TEST_ROUNDS(program_gives_the_bits_of_separate_calls, DEPTH_BIT(FOV_U8), 60)
{
    if (!fov_queue_is_cpu(t->queue) && t->round >= (wants_few_kernels(t) ? 4 : 20))
        return;
    const fov_depth depths[] = {FOV_U8,  FOV_S8,  FOV_U16, FOV_S16,
                                FOV_F32, FOV_F16, FOV_S32, FOV_F64};
    const int last_depth = COUNT_OF(depths) - (t->round < 2 ? 3 : 1);  // First without doubles.
    const shape size = random_shape(t, 4);
    fov_program *program = new_program();
    fov_image on_host[2 + CHAIN_LENGTH], inputs[2];
    fov_value values[2 + CHAIN_LENGTH];
    for (int i = 0; i < 2; i++) {
        on_host[i] = random_image(t, size, depths[random_int(t, 0, last_depth)]);
        inputs[i] = roi_of(t, &on_host[i]);
        values[i] = input_like(program, &inputs[i]);
    }

    for (int made = 2; made < COUNT_OF(values); made++) {
        const fov_operation *operation = random_operation(t);
        const double numbers[] = {random_int(t, 1, 12) / 4.0, random_real(t, -2, 2), 7};
        const fov_value constant = FOV_CONSTANT(random_real(t, -9, 9));
        const fov_image scalar = fov_scalar(constant.numbers, 1), *images[4];
        fov_value operands[4];
        for (int i = 0; i < operation->image_count; i++) {
            const int from = i == 0 ? made - 1 : random_int(t, -1, made - 1);
            operands[i] = from < 0 ? constant : values[from];
            images[i] = from < 0 ? &scalar : &on_host[from];
        }
        const bool compares = operation == OP("greater") || operation == OP("not_equal");
        on_host[made] = host_image(size, compares ? FOV_U8 : depths[random_int(t, 0, last_depth)]);
        REQUIRE_OK(fov_apply(NULL, operation, images, numbers, &on_host[made], NULL));
        values[made] = apply(program, operation->name, operands, numbers, on_host[made].depth);
    }

    const int kept[] = {COUNT_OF(values) - 1, random_int(t, 0, COUNT_OF(values) - 1)};
    fov_image outputs[2];
    for (int i = 0; i < 2; i++) {
        REQUIRE_OK(fov_program_output(program, values[kept[i]]));
        outputs[i] = guarded_roi(t, size, on_host[kept[i]].depth);
    }
    REQUIRE_OK(fov_program_run(t->queue, program, IMAGES(&inputs[0], &inputs[1]),
                               IMAGES(&outputs[0], &outputs[1])));
    for (int i = 0; i < 2; i++)
        expect_pixels(t, &outputs[i], &on_host[kept[i]], EXACT);
}

// Pixels that are in range get the table's values, and the others a grey image's.
TEST_ROUNDS(program_moves_between_one_channel_and_many, DEPTH_BIT(FOV_U8), 5)
{
    const int channel_counts[] = {3, 7, 1, 4, FOV_MAX_CHANNELS};
    if (wants_few_kernels(t) && t->round > 1)
        return;
    const shape size = {t->round == 4 ? 70 : 300, 3, channel_counts[t->round], 2};
    const fov_image pixels = random_image(t, size, FOV_U8);
    const fov_image greys = random_image(t, (shape){size.width, size.height, 1, 2}, FOV_S16);
    const fov_image entries =
        random_image(t, (shape){256, 1, t->round % 2 ? 1 : size.channels, 1}, FOV_S16);
    const double low = t->round == 4 ? 1 : 20;

    fov_program *program = new_program();
    const fov_value colour = input_like(program, &pixels), grey = input_like(program, &greys);
    const fov_value inside =
        apply(program, "in_range", FOV_VALUES(colour, FOV_CONSTANT(low), FOV_CONSTANT(999)), NULL,
              FOV_U8);
    fov_value looked_up, chosen;
    REQUIRE_OK(fov_program_lookup(program, colour, FOV_S16, entries.channels, &looked_up));
    REQUIRE_OK(fov_program_select(program, inside, looked_up, grey, FOV_S16, &chosen));
    REQUIRE_OK(fov_program_output(program, chosen));

    const fov_image a = roi_of(t, &pixels), b = roi_of(t, &greys), table = roi_of(t, &entries);
    const fov_image dst = guarded_roi(t, size, FOV_S16), expected = host_image(size, FOV_S16);
    REQUIRE_OK(fov_program_run(t->queue, program, IMAGES(&a, &b, &table), IMAGES(&dst)));
    for (int64_t pixel = 0; pixel < element_count(&greys); pixel++) {
        const uint8_t *at = (const uint8_t *)pixels.host + pixel * size.channels;
        bool in_range = true;
        for (int c = 0; c < size.channels; c++)
            in_range &= at[c] >= low;
        for (int c = 0; c < size.channels; c++)
            set_element(&expected, pixel * size.channels + c,
                        in_range
                            ? get_element(&entries, at[c] * entries.channels + c % entries.channels)
                            : get_element(&greys, pixel));
    }
    expect_pixels(t, &dst, &expected, EXACT);
}

TEST_TARGETS(program_may_swap_its_inputs_in_place)
{
    const shape size = {200, 5, 3, 1};
    const fov_image first = random_image(t, size, FOV_U8), second = random_image(t, size, FOV_U8);
    const fov_image a = roi_of(t, &first), b = roi_of(t, &second);
    fov_program *program = new_program();
    const fov_value x = input_like(program, &a), y = input_like(program, &b);
    REQUIRE_OK(fov_program_output(program, apply(program, "assign", &y, NULL, FOV_U8)));
    REQUIRE_OK(fov_program_output(program, x));
    REQUIRE_OK(fov_program_run(t->queue, program, IMAGES(&a, &b), IMAGES(&a, &b)));
    expect_pixels(t, &a, &second, EXACT);
    expect_pixels(t, &b, &first, EXACT);
}

TEST(program_refuses_what_is_past_its_limits_and_stays_whole)
{
    fov_program *program = new_program();
    const fov_image src = host_image((shape){70, 2, 1, 1}, FOV_S16),
                    dst = host_image(shape_of(&src), FOV_S16);
    fov_value value = input_like(program, &src), unused;
    for (int i = 0; i < FOV_PROGRAM_MAX_NUMBERS; i++)
        value = apply(program, "add", FOV_VALUES(value, FOV_CONSTANT(i)), NULL, FOV_S16);
    REQUIRE_ERROR(fov_program_apply(program, OP("add"), FOV_VALUES(value, FOV_CONSTANT(1)), NULL,
                                    FOV_S16, &unused),
                  FOV_ERR_UNSUPPORTED, "64 numbers");
    for (int steps = 1 + 2 * FOV_PROGRAM_MAX_NUMBERS; steps < FOV_PROGRAM_MAX_STEPS; steps++)
        value = apply(program, "bitwise_not", &value, NULL, FOV_S16);
    REQUIRE_ERROR(fov_program_apply(program, OP("bitwise_not"), &value, NULL, FOV_S16, &unused),
                  FOV_ERR_UNSUPPORTED, "250 steps");

    REQUIRE_OK(fov_program_output(program, value));
    REQUIRE_OK(fov_program_run(NULL, program, IMAGES(&src), IMAGES(&dst)));
    REQUIRE(get_element(&dst, 139) == ~(63 * 64 / 2));  // After an odd number of nots.
}

TEST(program_names_the_argument_at_fault)
{
    fov_program *program = new_program();
    const fov_image colour = host_image((shape){4, 4, 3, 1}, FOV_U8),
                    deep = host_image(shape_of(&colour), FOV_F32);
    fov_value value = input_like(program, &colour), unused, stranger = value;
    stranger.id = 9;
    REQUIRE(!OP("divide_for_integers") && !OP(NULL) && !fov_operation_at(-1));
    REQUIRE_ERROR(fov_program_run(NULL, program, IMAGES(&colour), IMAGES(&colour)),
                  FOV_ERR_ARGUMENT, "no output");
    REQUIRE_ERROR(fov_program_input(program, FOV_U8, 2, &unused), FOV_ERR_SHAPE, "1 or 3");
    REQUIRE_ERROR(fov_program_apply(program, NULL, &value, NULL, FOV_U8, &unused), FOV_ERR_ARGUMENT,
                  "operation");
    REQUIRE_ERROR(
        fov_program_apply(program, OP("add"), FOV_VALUES(value, stranger), NULL, FOV_U8, &unused),
        FOV_ERR_ARGUMENT, "b: is not a value");
    REQUIRE_ERROR(fov_program_apply(program, OP("add"), FOV_VALUES(value, FOV_CONSTANT(1, 2)), NULL,
                                    FOV_U8, &unused),
                  FOV_ERR_SHAPE, "b: has 2");
    REQUIRE_ERROR(fov_program_apply(program, OP("pow"), &value, NULL, FOV_U8, &unused),
                  FOV_ERR_ARGUMENT, "numbers");
    REQUIRE_ERROR(fov_program_output(program, FOV_CONSTANT(1)), FOV_ERR_ARGUMENT, "constant");

    REQUIRE_OK(fov_program_output(program, value));
    REQUIRE_ERROR(fov_program_run(NULL, program, IMAGES(&deep), IMAGES(&colour)), FOV_ERR_DEPTH,
                  "inputs[0]");
    REQUIRE_ERROR(fov_program_run(NULL, program, IMAGES(&colour), IMAGES(&deep)), FOV_ERR_DEPTH,
                  "outputs[0]");
    REQUIRE_OK(fov_program_output(program, value));
    REQUIRE_ERROR(fov_program_run(NULL, program, IMAGES(&colour), IMAGES(&colour, &colour)),
                  FOV_ERR_ARGUMENT, "outputs[1]: overlaps outputs[0]");
}

// Nothing would say how many pixels there are to reduce.
TEST(a_program_of_constants_cannot_be_reduced)
{
    for (int has_table = 0; has_table < 2; has_table++) {
        fov_program *program = new_program();
        fov_value value =
            apply(program, "add", FOV_VALUES(FOV_CONSTANT(1), FOV_CONSTANT(2)), NULL, FOV_U8);
        if (has_table)
            REQUIRE_OK(fov_program_lookup(program, value, FOV_U8, 1, &value));
        REQUIRE_ERROR(fov_program_reduce(program, FOV_REDUCE_SUM, value, NULL, NULL), FOV_ERR_SHAPE,
                      "program: reads no image");
    }
}
