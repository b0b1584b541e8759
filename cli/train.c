// foveal train: its arguments. The work is in train/.
#include "cli/options.h"
#include "cli/train/job.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_BOXES = OPTION_OWN,
    OPTION_IMAGES,
    OPTION_NEGATIVES,
    OPTION_OBJECT,
    OPTION_WINDOW,
    OPTION_TREES,
    OPTION_SEED,
    OPTION_NO_MIRROR,
};

static const char help[] =
    "Usage: foveal train --boxes CSV --images DIR --negatives DIR -o MODEL [OPTIONS]\n\n"
    "Trains a model of one kind of rigid object for 'foveal detect --model', on the CPU.\n\n"
    "  --boxes CSV       the objects, in columns image,x,y,width,height\n"
    "  --images DIR      the folder of the images that it names\n"
    "  --negatives DIR   a folder of pictures without any of the objects\n"
    "  -o, --output FILE the model\n"
    "  --object WxH      the object's shape, at the least size to be found without enlarging\n"
    "                    the image (default: from the boxes)\n"
    "  --window WxH      the object with its margins, in multiples of 4 (default: 11% of the\n"
    "                    longer side on each end)\n"
    "  --trees N         of the last round (default: 2048)\n"
    "  --no-mirror       for an object whose mirror image is not one, such as a letter\n"
    "  --seed N          the same seed and data give the same model (default: 0)\n"
    "  -y                replace an existing model\n"
    "  -q                show no progress\n";

static const struct option options[] = {
    {"boxes", required_argument, NULL, OPTION_BOXES},
    {"images", required_argument, NULL, OPTION_IMAGES},
    {"negatives", required_argument, NULL, OPTION_NEGATIVES},
    {"output", required_argument, NULL, 'o'},
    {"object", required_argument, NULL, OPTION_OBJECT},
    {"window", required_argument, NULL, OPTION_WINDOW},
    {"trees", required_argument, NULL, OPTION_TREES},
    {"seed", required_argument, NULL, OPTION_SEED},
    {"no-mirror", no_argument, NULL, OPTION_NO_MIRROR},
    COMMON_OPTIONS,
};

static bool parse_size(const char *option, const char *text, int most, int *width, int *height)
{
    const int least = FOV_TRAIN_MIN_OBJECT;
    char *end;
    const long across = strtol(text, &end, 10);
    const long down = tolower((unsigned char)*end) == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || across < least || across > most || down < least || down > most)
        return FAIL("%s takes WIDTHxHEIGHT, each from %d to %d, not '%s'", option, least, most,
                    text);
    *width = (int)across;
    *height = (int)down;
    return true;
}

static bool parse_seed(const char *text, uint64_t *seed)
{
    char *end;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    return (isdigit((unsigned char)text[0]) && !*end && !errno) ||
           FAIL("--seed takes a whole number from 0 to 2^64 - 1, not '%s'", text);
}

static bool take_option(void *settings, int option, const char *value)
{
    train_job *job = settings;
    fov_train_params *params = &job->params;
    switch (option) {
    case OPTION_BOXES: job->boxes = value; return true;
    case OPTION_IMAGES: job->images = value; return true;
    case OPTION_NEGATIVES: job->negatives = value; return true;
    case 'o': job->output = value; return true;
    case OPTION_OBJECT:
        return parse_size("--object", value, FOV_TRAIN_MAX_OBJECT, &params->object_width,
                          &params->object_height);
    case OPTION_WINDOW:
        return parse_size("--window", value, FOV_CASCADE_MAX_WINDOW, &params->window_width,
                          &params->window_height);
    case OPTION_TREES:
        return parse_integer("--trees", value, 1, FOV_CASCADE_MAX_TREES, &params->trees);
    case OPTION_SEED: return parse_seed(value, &params->seed);
    case OPTION_NO_MIRROR: params->no_mirror = true; return true;
    case 'y': job->replace = true; return true;
    default: job->quiet = true; return true;
    }
}

static const cli_syntax syntax = {
    .help = help,
    .letters = "o:yq",
    .options = options,
    .take = take_option,
};

static exit_status run(int argc, char **argv)
{
    train_job job = {.params = {.size = sizeof job.params, .order = FOV_ORDER_RGB}};
    cli_arguments arguments;
    exit_status status;
    if (!parse_arguments(&syntax, argc, argv, &job, &arguments, &status))
        return status;
    if (!require_option("train", "--boxes CSV", job.boxes) ||
        !require_option("train", "--images DIR", job.images) ||
        !require_option("train", "--negatives DIR", job.negatives) ||
        !require_option("train", "-o MODEL", job.output))
        return EXIT_USAGE;
    status = check_unused_device(arguments.device);
    return status == EXIT_DONE ? run_train_job(&job) : status;
}

const cli_command train_command = {"train", "make a model for detect from boxes around objects",
                                   run};
