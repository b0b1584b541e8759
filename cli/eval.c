// foveal eval: its arguments and its outputs. The work is in eval/.
#include "cli/eval/plot.h"
#include "cli/options.h"
#include "io/path.h"
#include "io/text_file.h"

#include <stdlib.h>

enum {
    OPTION_TRUTH = OPTION_OWN,
    OPTION_FOUND,
    OPTION_PLOT,
    OPTION_ASPECT,
};

typedef struct eval_job {
    const char *truth, *found;
    const char *plot;  // May be NULL.
    double aspect;
    bool replace;
} eval_job;

static const char help[] =
    "Usage: foveal eval --truth CSV --found CSV [OPTIONS]\n\n"
    "Gives the log-average miss rate from 0.01 to 1 false positives per image. Lower is better.\n"
    "Detect with --threshold -inf, so that the curve is complete.\n\n"
    "  --truth CSV       image,x,y,width,height, and perhaps ignore; an image without objects is\n"
    "                    a row with the box left empty\n"
    "  --found CSV       image,x,y,width,height,score, as from 'foveal detect'\n"
    "  --plot SVG        also write the curve\n"
    "  --aspect A        each box's width becomes A times its height (default: 0.41, a person's);\n"
    "                    0 keeps the widths\n"
    "  -y                replace an existing plot\n";

static const struct option options[] = {
    {"truth", required_argument, NULL, OPTION_TRUTH},
    {"found", required_argument, NULL, OPTION_FOUND},
    {"plot", required_argument, NULL, OPTION_PLOT},
    {"aspect", required_argument, NULL, OPTION_ASPECT},
    COMMON_OPTIONS,
};

static bool take_option(void *settings, int option, const char *value)
{
    eval_job *job = settings;
    switch (option) {
    case OPTION_TRUTH: job->truth = value; return true;
    case OPTION_FOUND: job->found = value; return true;
    case OPTION_PLOT: job->plot = value; return true;
    case OPTION_ASPECT: return parse_real("--aspect", value, 0, 100, &job->aspect);
    case 'y': job->replace = true; return true;
    default: return true;  // -q, which the other subcommands take.
    }
}

static const cli_syntax syntax = {
    .help = help,
    .letters = "yq",
    .options = options,
    .take = take_option,
};

static bool plot(const eval_job *job, const eval_curve *curve)
{
    TRY(io_path_spares(job->plot, job->truth) && io_path_spares(job->plot, job->found));
    const char *name = io_path_is_pipe(job->found) ? "stdin" : io_path_base_name(job->found);
    io_text_file file;
    const bool written = io_text_file_open(job->plot, job->replace, &file) &&
                         eval_write_plot(file.stream, curve, name) && io_text_file_finish(&file) &&
                         io_text_file_publish(&file);
    io_text_file_close(&file);
    return written;
}

static bool present(const eval_job *job, const eval_curve *curve)
{
    if (!curve->objects)
        return FAIL("%s: has no boxes to find", job->truth);
    if (job->plot)
        TRY(plot(job, curve));
    const eval_point *at = curve->references;
    fprintf(job->plot && io_path_is_pipe(job->plot) ? stderr : stdout,
            "log-average miss rate %.2f%% (at FPPI 0.01 / 0.1 / 1: %.1f / %.1f / %.1f%%); "
            "%zu images, %zu objects, %zu found, %zu false positives\n",
            100 * curve->log_average, 100 * at[0].miss_rate,
            100 * at[EVAL_REFERENCES / 2].miss_rate, 100 * at[EVAL_REFERENCES - 1].miss_rate,
            curve->images, curve->objects, curve->hits, curve->false_positives);
    return true;
}

static bool evaluate(const eval_job *job)
{
    eval_images images;
    eval_curve curve = {0};
    const bool done = eval_images_load(job->truth, job->found, &images) &&
                      eval_trace_curve(&images, job->aspect, &curve) && present(job, &curve);
    free(curve.points);
    eval_images_release(&images);
    return done;
}

static exit_status run(int argc, char **argv)
{
    eval_job job = {.aspect = 0.41};
    cli_arguments arguments;
    exit_status status;
    if (!parse_arguments(&syntax, argc, argv, &job, &arguments, &status))
        return status;
    if (!require_option("eval", "--truth CSV", job.truth) ||
        !require_option("eval", "--found CSV", job.found))
        return EXIT_USAGE;
    status = check_unused_device(arguments.device);
    if (status != EXIT_DONE)
        return status;
    return evaluate(&job) ? EXIT_DONE : EXIT_FAILED;
}

const cli_command eval_command = {"eval", "score detections against the true boxes", run};
