#include "harness/options.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define EXIT_USAGE 2

static const char help[] =
    "Usage: foveal-tests [OPTIONS] [NAME,...]\n\n"
    "Runs the C tests, or those with any of these parts in their names, on every target.\n\n"
    "  --seed N           for the random inputs (default: 1)\n"
    "  --target PART,...  only targets with such a name, such as cpu/avx2 or opencl\n"
    "  --depth PART       only such depths, such as u8 or 16\n"
    "  --share I/N        only every Nth case, from the Ith\n"
    "  --gpu-cases N      at most N cases of each test on targets other than the CPU\n"
    "  --cases CASES      only these, each written '[TARGET TEST DEPTH ROUND]'\n"
    "  --require TARGET   fail if this machine lacks it; may be repeated\n"
    "  --tight            views end where their buffers do, for memory checkers\n"
    "  --sparse           views span over 2^32 bytes\n"
    "  --compile-only     fill the kernel cache, and run and check nothing on a GPU\n"
    "  --list-launches    print each launch's case, kernel, variant and threads instead\n"
    "  -h, --help         show this text\n";

static const struct option options[] = {
    {"seed", required_argument, NULL, 's'},
    {"target", required_argument, NULL, 't'},
    {"depth", required_argument, NULL, 'd'},
    {"share", required_argument, NULL, '/'},
    {"gpu-cases", required_argument, NULL, 'g'},
    {"cases", required_argument, NULL, 'c'},
    {"require", required_argument, NULL, 'r'},
    {"tight", no_argument, NULL, 'T'},
    {"sparse", no_argument, NULL, 'S'},
    {"compile-only", no_argument, NULL, 'C'},
    {"list-launches", no_argument, NULL, 'L'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

// Moves `text` past a number and the character that must follow it.
static uint64_t take_number(const char *option, char **text, char next, uint64_t most)
{
    const bool has_digit = isdigit((unsigned char)**text);
    errno = 0;
    const uint64_t number = strtoull(*text, text, 10);
    if (!has_digit || errno || number > most || *(*text)++ != next)
        errx(EXIT_USAGE, "%s cannot take '%s'; see --help", option, optarg);
    return number;
}

static void take_option(int option, char *value, test_options *chosen)
{
    switch (option) {
    case 's': chosen->seed = take_number("--seed", &value, '\0', UINT64_MAX); break;
    case 't': chosen->target = value; break;
    case 'd': chosen->depth = value; break;
    case '/':
        chosen->share = take_number("--share", &value, '/', INT_MAX);
        chosen->shares = take_number("--share", &value, '\0', INT_MAX);
        if (chosen->share >= chosen->shares)
            errx(EXIT_USAGE, "--share takes I/N with I from 0 to N - 1, not '%s'", optarg);
        break;
    case 'g': chosen->gpu_cases = (int)take_number("--gpu-cases", &value, '\0', SHRT_MAX); break;
    case 'c': chosen->cases = value; break;
    case 'r':
        if (chosen->required_count == MAX_REQUIRED)
            errx(EXIT_USAGE, "--require is given over %d times", MAX_REQUIRED);
        chosen->required[chosen->required_count++] = value;
        break;
    case 'T': chosen->layout = VIEWS_TIGHT; break;
    case 'S': chosen->layout = VIEWS_SPARSE; break;
    case 'C': chosen->compile_only = true; break;
    case 'L': chosen->compile_only = chosen->list_launches = true; break;
    case 'h': fputs(help, stdout); exit(EXIT_SUCCESS);
    default: exit(EXIT_USAGE);  // getopt has said why.
    }
}

test_options read_options(int argc, char **argv)
{
    test_options chosen = {.seed = 1, .target = "", .depth = "", .shares = 1};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;)
        take_option(option, optarg, &chosen);
    if (argc - optind > 1)
        errx(EXIT_USAGE, "unexpected argument '%s'; join names with commas", argv[optind + 1]);
    chosen.test = optind < argc ? argv[optind] : "";
    return chosen;
}
