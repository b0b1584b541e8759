// foveal superres: its arguments. The work is in superres_job.c.
#include "cli/options.h"
#include "cli/superres_job.h"
#include "cli/superres_opencv.h"
#include "io/path.h"

#include <stdlib.h>
#include <string.h>

enum {
    OPTION_SCALE = OPTION_OWN,
    OPTION_PRESET,
    OPTION_BLUR,
    OPTION_ALIGN,
    OPTION_COMPARE,
    OPTION_CODEC,
};

static const char help[] =
    "Usage: foveal superres IN OUT [OPTIONS]\n\n"
    "Enlarges a clip, recovering the detail that neighbouring frames hold between them.\n"
    "IN and OUT are a video, a picture sequence (f%04d.png), a picture, or - for Y4M on a pipe.\n"
    "A .mkv output is lossless.\n\n"
    "  --scale N         2, 3 or 4 (default)\n"
    "  --preset NAME     fast, balanced (default), best or opencv\n"
    "  --blur BLUR       the input's blur: auto (default), bicubic, or a Gaussian's sigma in\n"
    "                    output pixels\n"
    "  --align GRID      center (default), as after a resize, or corner, where input pixel i\n"
    "                    is output pixel scale * i\n"
    "  --compare FILE    also write bicubic (left) beside the result (right): a middle frame\n"
    "                    to a picture, or all frames to a video\n"
    "  --codec NAME      FFmpeg's encoder for OUT, such as libx264\n"
    "  -y                replace existing outputs\n"
    "  -q                show no progress\n";

static const struct option options[] = {
    {"scale", required_argument, NULL, OPTION_SCALE},
    {"preset", required_argument, NULL, OPTION_PRESET},
    {"blur", required_argument, NULL, OPTION_BLUR},
    {"align", required_argument, NULL, OPTION_ALIGN},
    {"compare", required_argument, NULL, OPTION_COMPARE},
    {"codec", required_argument, NULL, OPTION_CODEC},
    OPENCV_OPTIONS,
    COMMON_OPTIONS,
};

typedef struct superres_request {
    superres_job job;
    const char *scale;  // Its range depends on the preset, which may come later.
    opencv_settings opencv;
} superres_request;

static bool parse_preset(const char *text, fov_superres_params *params)
{
    const fov_superres_preset presets[] = {FOV_SUPERRES_FAST, FOV_SUPERRES_BALANCED,
                                           FOV_SUPERRES_BEST, FOV_SUPERRES_OPENCV};
    int index;
    TRY(parse_choice("--preset", text, "fast|balanced|best|opencv", &index));
    params->preset = presets[index];
    return true;
}

static bool parse_align(const char *text, fov_superres_params *params)
{
    int index;
    TRY(parse_choice("--align", text, "center|corner", &index));
    params->align = index ? FOV_ALIGN_CORNER : FOV_ALIGN_CENTER;
    return true;
}

static bool parse_blur(const char *text, fov_superres_params *params)
{
    params->sigma = 0;
    params->blur = !strcmp(text, "auto")      ? FOV_BLUR_AUTO
                   : !strcmp(text, "bicubic") ? FOV_BLUR_BICUBIC
                                              : FOV_BLUR_GAUSSIAN;
    if (params->blur != FOV_BLUR_GAUSSIAN)
        return true;
    char *end;
    params->sigma = strtod(text, &end);
    if (!*end && params->sigma >= FOV_SUPERRES_MIN_SIGMA && params->sigma <= FOV_SUPERRES_MAX_SIGMA)
        return true;
    return FAIL("--blur takes auto, bicubic or a sigma from %g to %g, not '%s'",
                FOV_SUPERRES_MIN_SIGMA, FOV_SUPERRES_MAX_SIGMA, text);
}

static bool take_option(void *settings, int option, const char *value)
{
    superres_request *request = settings;
    if (option >= OPTION_ITERATIONS)
        return take_opencv_option(&request->opencv, option, value);
    superres_job *job = &request->job;
    switch (option) {
    case OPTION_SCALE: request->scale = value; return true;
    case OPTION_PRESET: return parse_preset(value, &job->params);
    case OPTION_BLUR: return parse_blur(value, &job->params);
    case OPTION_ALIGN: return parse_align(value, &job->params);
    case OPTION_CODEC: return parse_codec(value, &job->codec);
    case OPTION_COMPARE: job->compare = value; return true;
    case 'y': job->replace = true; return true;
    default: job->quiet = true; return true;
    }
}

static const cli_syntax syntax = {
    .help = help,
    .letters = "yq",
    .options = options,
    .operands = "IN and OUT",
    .operand_count = 2,
    .print_more_help = print_opencv_help,
    .take = take_option,
};

static bool check_paths_differ(const superres_job *job)
{
    if (io_paths_collide(job->output, job->input))
        return FAIL("%s: is the same file as the input", job->output);
    if (!job->compare)
        return true;
    if (io_paths_collide(job->compare, job->input))
        return FAIL("%s: is the same file as the input", job->compare);
    if (io_path_is_pipe(job->output) ? io_path_is_pipe(job->compare)
                                     : io_paths_collide(job->compare, job->output))
        return FAIL("%s: is the same file as the output", job->compare);
    return true;
}

static exit_status run(int argc, char **argv)
{
    superres_request request = {
        .job.params = {.size = sizeof request.job.params, .order = FOV_ORDER_RGB}, .scale = "4"};
    cli_arguments arguments;
    exit_status status;
    if (!parse_arguments(&syntax, argc, argv, &request, &arguments, &status))
        return status;
    superres_job job = request.job;
    const bool opencv = job.params.preset == FOV_SUPERRES_OPENCV;
    const int largest_scale = opencv ? FOV_SUPERRES_OPENCV_MAX_SCALE : 4;
    if (!parse_integer("--scale", request.scale, 2, largest_scale, &job.params.scale) ||
        !settle_opencv_options(&request.opencv, &job))
        return EXIT_USAGE;
    job.input = arguments.operands[0];
    job.output = arguments.operands[1];

    status = find_device(arguments.device, &job.device);
    if (status != EXIT_DONE)
        return status;
    const bool done =
        check_paths_differ(&job) && (opencv ? run_opencv_job(&job) : run_superres_job(&job));
    return done ? EXIT_DONE : EXIT_FAILED;
}

const cli_command superres_command = {
    "superres", "enlarge a clip, with the detail that its frames hold between them", run};
