#include "cli/options.h"

#include "cli/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_THREADS = 256
};

static const char common_help[] =
    "  --device NAME     auto (default), cpu, cuda[:N] or opencl[:N]\n"
    "  --threads N       CPU threads (default: all that this process may use)\n"
    "  -h, --help        show this text\n";

bool require_option(const char *command, const char *option, const char *value)
{
    return value || FAIL("%s needs %s; see 'foveal %s --help'", command, option, command);
}

bool parse_integer(const char *option, const char *text, int least, int most, int *value)
{
    char *end;
    const long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > most)
        return FAIL("%s takes a whole number from %d to %d, not '%s'", option, least, most, text);
    *value = (int)number;
    return true;
}

bool parse_real(const char *option, const char *text, double least, double most, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return (end != text && !*end && *value >= least && *value <= most) ||
           FAIL("%s takes a number from %g to %g, not '%s'", option, least, most, text);
}

bool parse_choice(const char *option, const char *text, const char *choices, int *index)
{
    const char *choice = choices;
    for (*index = 0; *choice; ++*index) {
        const size_t length = strcspn(choice, "|");
        if (length == strlen(text) && !strncmp(choice, text, length))
            return true;
        choice += length + (choice[length] == '|');
    }
    return FAIL("%s takes %s, not '%s'", option, choices, text);
}

bool parse_codec(const char *text, const AVCodec **codec)
{
    *codec = io_codec_named(text);
    return *codec || FAIL("unknown video codec '%s'; 'ffmpeg -encoders' lists them", text);
}

static bool take_option(const cli_syntax *syntax, char **argv, int option, void *settings,
                        cli_arguments *arguments)
{
    int threads;
    switch (option) {
    case OPTION_DEVICE: arguments->device = optarg; return true;
    case OPTION_THREADS:
        return parse_integer("--threads", optarg, 1, MAX_THREADS, &threads) &&
               succeeded(fov_cpu_set_threads(threads));
    case ':': return FAIL("%s needs a value", argv[optind - 1]);
    case '?':
        if (optopt && strncmp(argv[optind - 1], "--", 2) != 0)
            return FAIL("unknown option '-%c'; see 'foveal %s --help'", optopt, argv[0]);
        return FAIL("unknown option '%s'; see 'foveal %s --help'", argv[optind - 1], argv[0]);
    default: return syntax->take(settings, option, optarg);
    }
}

bool parse_arguments(const cli_syntax *syntax, int argc, char **argv, void *settings,
                     cli_arguments *arguments, exit_status *status)
{
    *arguments = (cli_arguments){0};
    *status = EXIT_USAGE;
    char letters[64];
    snprintf(letters, sizeof letters, ":h%s", syntax->letters);  // The colon keeps getopt quiet.
    for (int option; (option = getopt_long(argc, argv, letters, syntax->options, NULL)) != -1;) {
        if (option == 'h') {
            printf("%s%s", syntax->help, common_help);
            if (syntax->print_more_help)
                syntax->print_more_help();
            *status = EXIT_DONE;
            return false;
        }
        TRY(take_option(syntax, argv, option, settings, arguments));
    }

    arguments->operands = argv + optind;
    if (argc - optind < syntax->operand_count)
        return FAIL("%s needs %s; see 'foveal %s --help'", argv[0], syntax->operands, argv[0]);
    if (argc - optind > syntax->operand_count && !syntax->takes_more_operands)
        return FAIL("unexpected argument '%s'; see 'foveal %s --help'",
                    arguments->operands[syntax->operand_count], argv[0]);
    return true;
}

exit_status find_device(const char *name, fov_device **device)
{
    const fov_status status = fov_device_get(name, device);
    if (succeeded(status))
        return EXIT_DONE;
    return status == FOV_ERR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
}

exit_status check_unused_device(const char *name)
{
    fov_device *device;
    return name ? find_device(name, &device) : EXIT_DONE;
}
