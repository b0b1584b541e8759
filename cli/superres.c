// foveal superres: its arguments. The work is in superres/.
#include "cli/options.h"
#include "cli/superres/frames.h"
#include "cli/superres/opencv.h"
#include "io/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_SCALE = OPTION_OWN,
    OPTION_PRESET,
    OPTION_BLUR,
    OPTION_ALIGN,
    OPTION_COMPARE,
    OPTION_CODEC,
    OPTION_FRAMES,
    OPTION_CROP,
    OPTION_RADIUS,
    OPTION_NO_DEINTERLACE,
};

static const char help[] =
    "Usage: foveal superres IN OUT [OPTIONS]\n\n"
    "Enlarges a clip, recovering the detail that neighbouring frames hold between them.\n"
    "IN and OUT are a video, a picture sequence (f%04d.png), a picture, or - for Y4M on a pipe.\n"
    "IN may also be a folder of pictures, or several. If OUT is a picture, it gets the middle\n"
    "frame, fused with those around it. A .mkv output is lossless. Sound is copied.\n\n"
    "  --scale N         2, 3 or 4 (default)\n"
    "  --preset NAME     fast, balanced (default), best or opencv\n"
    "  --blur BLUR       the input's blur: auto (default), bicubic, or a Gaussian's sigma in\n"
    "                    output pixels\n"
    "  --align GRID      center (default), as after a resize, or corner, where input pixel i\n"
    "                    is output pixel scale * i\n"
    "  --frames A:B      only frames A to B - 1, counted from 0; also A:, :B, or A for one\n"
    "  --crop WxH+X+Y    only this region, as a player shows the input\n"
    "  --radius N        frames on each side to fuse, up to 31 (default: by preset and scale)\n"
    "  --no-deinterlace  take frames as whole even if they are marked as interlaced\n"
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
    {"frames", required_argument, NULL, OPTION_FRAMES},
    {"crop", required_argument, NULL, OPTION_CROP},
    {"radius", required_argument, NULL, OPTION_RADIUS},
    {"no-deinterlace", no_argument, NULL, OPTION_NO_DEINTERLACE},
    OPENCV_OPTIONS,
    COMMON_OPTIONS,
};

typedef struct superres_request {
    superres_job job;
    const char *scale;  // Its range depends on the preset, which may come later.
    bool has_frames;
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
    params->align = index ? FOV_SUPERRES_ALIGN_CORNER : FOV_SUPERRES_ALIGN_CENTER;
    return true;
}

static bool parse_blur(const char *text, fov_superres_params *params)
{
    params->blur_sigma = 0;
    params->blur = !strcmp(text, "auto")      ? FOV_SUPERRES_BLUR_AUTO
                   : !strcmp(text, "bicubic") ? FOV_SUPERRES_BLUR_BICUBIC
                                              : FOV_SUPERRES_BLUR_GAUSSIAN;
    if (params->blur != FOV_SUPERRES_BLUR_GAUSSIAN)
        return true;
    char *end;
    params->blur_sigma = strtod(text, &end);
    if (!*end && params->blur_sigma >= FOV_SUPERRES_MIN_SIGMA &&
        params->blur_sigma <= FOV_SUPERRES_MAX_SIGMA)
        return true;
    return FAIL("--blur takes auto, bicubic or a sigma from %g to %g, not '%s'",
                FOV_SUPERRES_MIN_SIGMA, FOV_SUPERRES_MAX_SIGMA, text);
}

// Moves `text` past a number of digits alone. -1 if there is none, or it is over `most`.
static int64_t take_number(const char **text, int64_t most)
{
    if (!isdigit((unsigned char)**text))
        return -1;
    char *end;
    const int64_t number = strtoll(*text, &end, 10);
    *text = end;
    return number <= most ? number : -1;
}

static bool take_sign(const char **text, char sign)
{
    const bool found = tolower((unsigned char)**text) == sign;
    *text += found;
    return found;
}

static bool parse_frames(const char *text, fov_superres_params *params)
{
    const char *rest = text;
    params->start = *rest == ':' ? 0 : take_number(&rest, INT_MAX);
    const bool is_range = take_sign(&rest, ':'), is_open = is_range && !*rest;
    params->stop = is_open ? 0 : is_range ? take_number(&rest, INT_MAX) : params->start + 1;
    if (*rest || params->start < 0 || params->stop < 0)
        return FAIL("--frames takes A:B, A:, :B or A, with whole numbers from 0, not '%s'", text);
    return is_open || params->stop > params->start ||
           FAIL("--frames %s holds no frame, as B is excluded", text);
}

static bool parse_crop(const char *text, io_region *crop)
{
    const char *rest = text;
    crop->width = (int)take_number(&rest, INT_MAX);
    crop->height = take_sign(&rest, 'x') ? (int)take_number(&rest, INT_MAX) : -1;
    crop->x = take_sign(&rest, '+') ? (int)take_number(&rest, INT_MAX) : -1;
    crop->y = take_sign(&rest, '+') ? (int)take_number(&rest, INT_MAX) : -1;
    return (!*rest && crop->width > 0 && crop->height > 0 && crop->x >= 0 && crop->y >= 0) ||
           FAIL("--crop takes WxH+X+Y, such as 200x80+640+360, not '%s'", text);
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
    case OPTION_FRAMES: request->has_frames = true; return parse_frames(value, &job->params);
    case OPTION_CROP: return parse_crop(value, &job->crop);
    case OPTION_RADIUS:
        return parse_integer("--radius", value, 1, FOV_SUPERRES_MAX_RADIUS, &job->params.radius);
    case OPTION_NO_DEINTERLACE: job->keeps_fields = true; return true;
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
    .takes_more_operands = true,
    .print_more_help = print_opencv_help,
    .take = take_option,
};

// The last operand is OUT. One before it is a video, unless it is a folder.
static bool take_operands(char **operands, superres_job *job, io_sources *pictures)
{
    int inputs = 1;
    while (operands[inputs + 1])
        inputs++;
    job->input = operands[0];
    job->output = operands[inputs];
    if (inputs == 1 && !io_is_folder(job->input))
        return true;
    job->pictures = pictures;
    if (inputs == 1) {
        TRY(io_sources_add_folder(pictures, job->input));
        io_sources_sort_by_number(pictures);
        return true;
    }
    for (int i = 0; i < inputs; i++)
        TRY(io_sources_add(pictures, operands[i], false));
    return true;
}

static bool check_operands(char **operands)
{
    for (char **input = operands; operands[2] && input[1]; input++)
        if (!io_has_picture_extension(*input))
            return FAIL("unexpected argument '%s'; only pictures can be joined into a clip",
                        operands[2]);
    return true;
}

static bool check_paths_differ(const superres_job *job)
{
    if (job->pictures)
        TRY(io_sources_spare(job->pictures, job->output) &&
            io_sources_spare(job->pictures, job->compare));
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
        !settle_opencv_options(&request.opencv, &job) || !check_operands(arguments.operands))
        return EXIT_USAGE;

    status = find_device(arguments.device, &job.device);
    if (status != EXIT_DONE)
        return status;
    io_sources pictures = {0};
    const bool done = take_operands(arguments.operands, &job, &pictures) &&
                      check_paths_differ(&job) && settle_frames(&job, request.has_frames) &&
                      run_superres_job(&job);
    io_index_release(&job.index);
    io_sources_release(&pictures);
    return done ? EXIT_DONE : EXIT_FAILED;
}

const cli_command superres_command = {
    "superres", "enlarge a clip, with the detail that its frames hold between them", run};
