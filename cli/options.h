// Reading a subcommand's arguments, and the options that all of them share.
#ifndef FOV_CLI_OPTIONS_H
#define FOV_CLI_OPTIONS_H

#include "cli/command.h"
#include "io/codecs.h"
#include "io/failure.h"

#include <foveal/device.h>

#include <getopt.h>

// Values for options without a letter. A subcommand's own start at OPTION_OWN.
enum {
    OPTION_DEVICE = 256,
    OPTION_THREADS,
    OPTION_OWN,
};

// A subcommand's table of long options ends with these.
// clang-format off
#define COMMON_OPTIONS                                                                             \
    {"device", required_argument, NULL, OPTION_DEVICE},                                            \
    {"threads", required_argument, NULL, OPTION_THREADS},                                          \
    {"help", no_argument, NULL, 'h'},                                                              \
    {0}
// clang-format on

typedef struct cli_syntax {
    const char *help;     // The common options are listed after it.
    const char *letters;  // Of the subcommand's own short options, as for getopt.
    const struct option *options;
    const char *operands;  // Their names, for messages.
    int operand_count;
    bool takes_more_operands;
    void (*print_more_help)(void);                                // After the options. May be NULL.
    bool (*take)(void *settings, int option, const char *value);  // Gets each own option.
} cli_syntax;

typedef struct cli_arguments {
    char **operands;     // They end with NULL.
    const char *device;  // NULL if not given.
} cli_arguments;

// Applies --threads and answers --help. Returns false if the subcommand is to exit with *status.
bool parse_arguments(const cli_syntax *syntax, int argc, char **argv, void *settings,
                     cli_arguments *arguments, exit_status *status);

// Fails if the value is NULL.
bool require_option(const char *command, const char *option, const char *value);

bool parse_integer(const char *option, const char *text, int least, int most, int *value);

// Takes "inf" and "-inf" if they are in range.
bool parse_real(const char *option, const char *text, double least, double most, double *value);

// The index of `text` in `choices`, which look like "center|corner".
bool parse_choice(const char *option, const char *text, const char *choices, int *index);

bool parse_codec(const char *text, const AVCodec **codec);

// A name that is no device's is wrong usage. A device that this machine lacks is a failure.
exit_status find_device(const char *name, fov_device **device);

// For a subcommand that runs on the CPU whatever the device. `name` may be NULL.
exit_status check_unused_device(const char *name);

#endif
