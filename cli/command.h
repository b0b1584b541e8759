// A subcommand. Each has a file of its own and a line in main.c's table.
#ifndef FOV_CLI_COMMAND_H
#define FOV_CLI_COMMAND_H

typedef enum exit_status {
    EXIT_DONE,
    EXIT_FAILED,
    EXIT_USAGE,
} exit_status;

typedef struct cli_command {
    const char *name;
    const char *summary;
    // argv[0] is the name. Unless it is done, it leaves a cause with FAIL, which main prints.
    exit_status (*run)(int argc, char **argv);
} cli_command;

extern const cli_command calc_command, detect_command, devices_command, eval_command,
    superres_command, train_command;

#endif
