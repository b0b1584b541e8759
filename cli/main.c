#include "cli/command.h"
#include "io/failure.h"
#include "io/log.h"
#include "io/staging.h"

#include <foveal/base.h>

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

static const cli_command *const commands[] = {&superres_command,
                                              &detect_command,
                                              &train_command,
                                              &eval_command,
                                              &calc_command,
                                              &devices_command,
                                              NULL};

static void print_help(void)
{
    puts("Usage: foveal COMMAND [ARGUMENTS]\n\nCommands:");
    for (const cli_command *const *command = commands; *command; command++)
        printf("  %-10s %s\n", (*command)->name, (*command)->summary);
    puts("\n'foveal COMMAND --help' describes one, and 'foveal --version' gives the version.\n"
         "Exit status: 0 done, 1 failed, 2 wrong usage.");
}

static exit_status dispatch(int argc, char **argv)
{
    if (argc < 2) {
        io_set_failure("no command given; see 'foveal --help'");
        return EXIT_USAGE;
    }
    const char *name = argv[1];
    if (!strcmp(name, "--help") || !strcmp(name, "-h")) {
        print_help();
        return EXIT_DONE;
    }
    if (!strcmp(name, "--version")) {
        printf("foveal %s\n", fov_version());
        return EXIT_DONE;
    }
    for (const cli_command *const *command = commands; *command; command++)
        if (!strcmp(name, (*command)->name))
            return (*command)->run(argc - 1, argv + 1);
    io_set_failure("unknown %s '%s'; see 'foveal --help'", name[0] == '-' ? "option" : "command",
                   name);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
#ifdef M_MMAP_THRESHOLD
    // Left to adapt, glibc keeps freed frames in each thread's heap: 20 MB more at 1080p.
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
    io_log_capture();
    exit_status status = io_staging_handle_signals() ? dispatch(argc, argv) : EXIT_FAILED;
    if (status == EXIT_DONE && fflush(stdout)) {
        io_set_failure("standard output: cannot write: %s", strerror(errno));
        status = EXIT_FAILED;
    }
    if (status == EXIT_USAGE && io_had_shortage())
        status = EXIT_FAILED;
    if (status != EXIT_DONE)
        fprintf(stderr, "foveal: %s\n%s", io_failure(), io_failure_place());
    return (int)status;
}
