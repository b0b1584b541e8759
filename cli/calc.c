// foveal calc: its arguments. The work is in calc/.
#include "cli/calc/job.h"
#include "cli/options.h"
#include "io/path.h"

#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>

enum {
    OPTION_CODEC = OPTION_OWN,
};

#define LENGTH AV_STRINGIFY(CALC_MAX_LENGTH)
#define NESTING AV_STRINGIFY(CALC_MAX_NESTING)

static const char help[] =
    "Usage: foveal calc EXPRESSION NAME=VALUE... [-o OUT] [OPTIONS]\n\n"
    "Computes an expression for every pixel of every frame, in one pass.\n\n"
    "  foveal calc 'u8((w*a + (1-w)*b) * 1.2)' a=day.png b=night.png w=0.3 -o dusk.png\n"
    "  foveal calc 'mean(abs(a - b))' a=clip.mp4 b=background.png\n\n"
    "A VALUE is a number, three as r,g,b, a picture, a sequence (f%04d.png), a video, or - for\n"
    "Y4M on a pipe. Samples run to 255, or to 65535 if they have over 8 bits. Arithmetic is in\n"
    "f32, and the result is saturated to the inputs' depth unless the outermost call is a cast.\n"
    "An expression has at most " LENGTH " characters, nested at most " NESTING " deep.\n\n"
    "  -o, --output OUT  a picture, sequence or video; for a reduction, a .csv file\n"
    "  --codec NAME      FFmpeg's encoder for OUT, such as libx264\n"
    "  -y                replace an existing output\n"
    "  -q                show no progress\n";

static const struct option options[] = {
    {"output", required_argument, NULL, 'o'},
    {"codec", required_argument, NULL, OPTION_CODEC},
    COMMON_OPTIONS,
};

static void print_language(void)
{
    puts("\nOperators, tightest first:\n"
         "  **   - ~ !   * /   + -   &   ^   |   < <= > >= == !=   &&   ||   c ? x : y");
    calc_print_functions();
}

static bool take_option(void *settings, int option, const char *value)
{
    calc_job *job = settings;
    switch (option) {
    case OPTION_CODEC: return parse_codec(value, &job->codec);
    case 'o': job->output = value; return true;
    case 'y': job->replace = true; return true;
    default: job->quiet = true; return true;
    }
}

static const cli_syntax syntax = {
    .help = help,
    .letters = "o:yq",
    .options = options,
    .operands = "EXPRESSION and NAME=VALUE",
    .operand_count = 1,
    .takes_more_operands = true,
    .print_more_help = print_language,
    .take = take_option,
};

static bool looks_like_options(const char *argument)
{
    const char *rest = argument + 1 + strspn(argument + 1, "yqh");
    return !*rest || argument[1] == '-' || (*rest == 'o' && !strpbrk(rest, " (+*"));
}

// getopt would take '-a + 255' for options, so the minus is hidden from it. Such an expression is
// known by standing just before the first definition. Returns what is left of it, or NULL.
static const char *hide_leading_minus(int argc, char **argv)
{
    int first = 1;
    while (first < argc && !calc_is_definition(argv[first]))
        first++;
    char **before = &argv[first - 1];
    return first < argc && **before == '-' && !looks_like_options(*before) ? ++*before : NULL;
}

static bool read_operands(calc_job *job, char *const *operands, const char *hidden)
{
    if (hidden && hidden != operands[0])
        return FAIL("unknown option '-%s'; see 'foveal calc --help'", hidden);
    for (char *const *operand = operands + 1; *operand; operand++)
        TRY(calc_define(&job->names, *operand));
    TRY(calc_parse(hidden ? hidden - 1 : operands[0], &job->names, &job->expression));
    TRY(calc_check_all_used(&job->names));
    return job->names.file_count > 0 || FAIL("the expression uses no image or video");
}

static bool check_output_suits(const calc_job *job)
{
    const calc_call *reduction = calc_reduction_of(&job->expression);
    if (!reduction)
        return job->output || FAIL("calc needs -o OUT, unless the outermost function is a "
                                   "reduction such as mean()");
    const char *name = reduction->function.name;
    if (job->codec)
        return FAIL("%s gives numbers, so --codec does not apply", name);
    if (job->output && av_guess_format(NULL, job->output, NULL))
        return FAIL("%s: %s gives numbers; name a .csv file, or leave out -o", job->output, name);
    return true;
}

static bool check_paths_differ(const calc_job *job)
{
    for (int i = 0; job->output && i < job->names.file_count; i++)
        if (io_paths_collide(job->output, job->names.files[i]->path))
            return FAIL("%s: is the same file as the input %s", job->output,
                        job->names.files[i]->name);
    return true;
}

static exit_status run(int argc, char **argv)
{
    static calc_job job;  // Its list of nodes is large for a stack.
    const char *hidden = hide_leading_minus(argc, argv);
    cli_arguments arguments;
    exit_status status;
    if (!parse_arguments(&syntax, argc, argv, &job, &arguments, &status))
        return status;
    if (!read_operands(&job, arguments.operands, hidden) || !check_output_suits(&job))
        return EXIT_USAGE;

    status = find_device(arguments.device, &job.device);
    if (status != EXIT_DONE)
        return status;
    return check_paths_differ(&job) ? run_calc_job(&job) : EXIT_FAILED;
}

const cli_command calc_command = {"calc", "compute an expression over images and videos", run};
