// foveal detect: its arguments. The work is in detect/.
#include "cli/detect/job.h"
#include "cli/options.h"
#include "io/path.h"

#include <math.h>

enum {
    OPTION_CSV = OPTION_OWN,
    OPTION_JSON,
    OPTION_DRAW,
    OPTION_MODEL,
    OPTION_ROI,
    OPTION_MIN_HEIGHT,
    OPTION_THRESHOLD,
};

static const char help[] =
    "Usage: foveal detect IN... [OPTIONS]\n\n"
    "Finds people, or what another model was trained on. IN is a picture, a folder of pictures, a\n"
    "video, a picture sequence (f%04d.png), or - for Y4M on a pipe. Without --csv or --json, CSV\n"
    "goes to standard output.\n\n"
    "  --csv FILE        image,x,y,width,height,score, and frame if an input is a video\n"
    "  --json FILE       an object for each picture or frame\n"
    "  --draw OUT        a picture or video with the boxes, or a folder for one of each input\n"
    "  --model FILE      from 'foveal train', or OpenCV's soft-cascade XML, plain or gzipped\n"
    "  --roi MASK        a picture of the inputs' size; nothing is sought where it is black\n"
    "  --min-height N    of the smallest objects, in pixels (default: 100 for people)\n"
    "  --threshold T     the least score (default: the model's); -inf keeps every survivor\n"
    "  -y                replace existing outputs\n"
    "  -q                show no progress\n";

static const struct option options[] = {
    {"csv", required_argument, NULL, OPTION_CSV},
    {"json", required_argument, NULL, OPTION_JSON},
    {"draw", required_argument, NULL, OPTION_DRAW},
    {"model", required_argument, NULL, OPTION_MODEL},
    {"roi", required_argument, NULL, OPTION_ROI},
    {"min-height", required_argument, NULL, OPTION_MIN_HEIGHT},
    {"threshold", required_argument, NULL, OPTION_THRESHOLD},
    COMMON_OPTIONS,
};

static bool take_option(void *settings, int option, const char *value)
{
    detect_job *job = settings;
    switch (option) {
    case OPTION_CSV: job->csv = value; return true;
    case OPTION_JSON: job->json = value; return true;
    case OPTION_DRAW: job->draw = value; return true;
    case OPTION_MODEL: job->model = value; return true;
    case OPTION_ROI: job->roi = value; return true;
    case OPTION_MIN_HEIGHT:
        return parse_real("--min-height", value, 1, FOV_DETECT_MAX_SIDE, &job->params.min_height);
    case OPTION_THRESHOLD:
        job->params.has_threshold = true;
        return parse_real("--threshold", value, -INFINITY, INFINITY, &job->params.threshold);
    case 'y': job->replace = true; return true;
    default: job->quiet = true; return true;
    }
}

static const cli_syntax syntax = {
    .help = help,
    .letters = "yq",
    .options = options,
    .operands = "a picture, folder or video",
    .operand_count = 1,
    .takes_more_operands = true,
    .take = take_option,
};

static bool is_pipe(const char *path)
{
    return path && io_path_is_pipe(path);
}

static bool settle_pipes(detect_job *job)
{
    if (!job->csv && !job->json && !is_pipe(job->draw))
        job->csv = "-";
    if (is_pipe(job->csv) + is_pipe(job->json) + is_pipe(job->draw) > 1)
        return FAIL("only one of --csv, --json and --draw can go to standard output");
    int readers = is_pipe(job->roi);
    for (char **input = job->inputs; *input; input++)
        readers += is_pipe(*input);
    return readers <= 1 || FAIL("standard input can be read only once");
}

static exit_status run(int argc, char **argv)
{
    detect_job job = {.params = {.size = sizeof job.params, .order = FOV_ORDER_RGB}};
    cli_arguments arguments;
    exit_status status;
    if (!parse_arguments(&syntax, argc, argv, &job, &arguments, &status))
        return status;
    job.inputs = arguments.operands;
    if (!settle_pipes(&job))
        return EXIT_USAGE;
    status = find_device(arguments.device, &job.device);
    return status == EXIT_DONE ? run_detect_job(&job) : status;
}

const cli_command detect_command = {"detect", "find people or other objects in pictures and videos",
                                    run};
