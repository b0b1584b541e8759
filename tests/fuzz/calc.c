// An expression, with any further NAME=VALUE on the lines after it. It gives a cause, or a program
// that runs.
#include "cli/calc/compile.h"
#include "io/failure.h"
#include "tests/fuzz/fuzz.h"

#include <foveal/foveal.h>

#include <string.h>

enum {
    WIDTH = 5,
    HEIGHT = 2,
};

static const char *const definitions[] = {"a=a.png", "b=b.png", "g=g.png",
                                          "f=f.exr", "w=0.3",   "t=1,-2,3e9"};

// Of those files, and then of any that the input adds.
static const io_picture_kind kinds[CALC_MAX_FILES] = {
    {FOV_U8, 3},  {FOV_U16, 3, true}, {FOV_U8, 1}, {FOV_F32, 3},
    {FOV_U16, 1}, {FOV_F32, 1},       {FOV_U8, 1}, {FOV_U8, 3, true}};

static fov_image noise(int width, int height, int channels, fov_depth depth)
{
    fov_image image;
    REQUIRE(fov_image_create(NULL, width, height, channels, depth, &image) == FOV_OK);
    uint8_t *pixels = fov_image_pixels(&image);
    for (int64_t i = 0; i < image.batch_stride; i++)
        pixels[i] = (uint8_t)(i % 11 < 4 ? 0 : i % 11 < 8 ? 255 : i * 37);
    return image;
}

static void run(const calc_program *program, const calc_call *reduction)
{
    const fov_value result = program->result.value;
    int width = WIDTH, channels = result.channels;
    if (reduction)
        REQUIRE(fov_reduction_shape((fov_reduction)reduction->function.variant, channels, &width,
                                    &channels) == FOV_OK);
    else if (!calc_check(fov_program_output(program->steps, result)))
        return;

    fov_image images[FOV_PROGRAM_MAX_INPUTS];
    const fov_image *sources[FOV_PROGRAM_MAX_INPUTS];
    for (int i = 0; i < program->source_count; i++) {
        const fov_value value = program->sources[i].value;
        images[i] = noise(WIDTH, HEIGHT, value.channels, value.depth);
        sources[i] = &images[i];
    }
    fov_image dst = reduction ? noise(width, 1, channels, FOV_F64)
                              : noise(WIDTH, HEIGHT, channels, result.depth);
    REQUIRE(fov_program_run(NULL, program->steps, sources, (const fov_image *[]){&dst}) == FOV_OK);
    fov_image_release(&dst);
    for (int i = 0; i < program->source_count; i++)
        fov_image_release(&images[i]);
}

static bool calculate(char *lines)
{
    static calc_expression expression;
    calc_names names = {0};
    for (size_t i = 0; i < sizeof definitions / sizeof *definitions; i++)
        REQUIRE(calc_define(&names, definitions[i]));
    const char *text = strsep(&lines, "\n");
    while (lines && *lines)
        TRY(calc_define(&names, strsep(&lines, "\n")));
    TRY(calc_parse(text, &names, &expression));

    calc_program program;
    const bool compiled = calc_compile(&expression, kinds, &program);
    if (compiled && program.source_count)
        run(&program, calc_reduction_of(&expression));
    fov_program_destroy(&program.steps);
    return compiled;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    io_cause cause;
    io_divert_failure(&cause);
    char *lines = memcpy(calloc(size + 1, 1), bytes, size);
    REQUIRE(calculate(lines) || cause.text[0]);
    free(lines);
    io_divert_failure(NULL);
    return 0;
}
